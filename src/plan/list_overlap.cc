// Three methods, each for the lists that the one before cannot clear:
//
//   regions that follow each other, in memory or along shared rows    one pass
//   regions with equal strides                                        a binary search for each
//   any others                                                        each pair whose spans meet
#include "plan/list_overlap.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory_resource>
#include <vector>

#include "plan/loop.h"
#include "plan/overlap.h"

namespace tenon::detail {
namespace {

using Found = std::optional<OverlappingPair>;

// Addresses and the distances between them can add up to more than 64 bits.
__extension__ using Wide = __int128;

/// The regions that are not empty, by ascending lowest address.
class ByAddress {
 public:
  explicit ByAddress(RegionList regions) : regions_(regions), size_(regions.size()) {
    bool ascending = true;
    std::optional<uintptr_t> previous;
    for (size_t i = 0; i < size_ && (ascending || descending_); ++i) {
      if (regions[i].empty()) continue;
      const uintptr_t address = span_of(regions[i]).begin;
      ascending &= address >= previous.value_or(address);
      descending_ &= address <= previous.value_or(address);
      previous = address;
    }
    if (!ascending && !descending_) sort();
  }

  /// A list that was already in order still has its empty regions, and this counts them.
  size_t size() const { return size_; }

  /// Where the region of this rank is in the caller's list.
  size_t index(size_t rank) const {
    if (!sorted_.empty()) return sorted_[rank].index;
    return descending_ ? size_ - 1 - rank : rank;
  }

  const Region& operator[](size_t rank) const { return regions_[index(rank)]; }

  /// The first rank from this one on whose region is not empty, or size().
  size_t skip_empty(size_t rank) const {
    while (rank < size_ && (*this)[rank].empty()) ++rank;
    return rank;
  }

  /// The first rank whose region starts at or after `address`, or size().
  size_t lower_bound(Wide address) const {
    const auto is_before = [&](size_t rank) {
      if (!sorted_.empty()) return sorted_[rank].address < address;
      rank = skip_empty(rank);
      return rank < size_ && span_of((*this)[rank]).begin < address;
    };
    size_t low = 0;
    for (size_t high = size_; low < high;) {
      const size_t middle = low + (high - low) / 2;
      is_before(middle) ? low = middle + 1 : high = middle;
    }
    return skip_empty(low);
  }

  OverlappingPair pair(size_t a, size_t b) const {
    return {std::min(index(a), index(b)), std::max(index(a), index(b))};
  }

 private:
  struct Entry {
    uintptr_t address;
    size_t index;
  };

  void sort() {
    sorted_.reserve(size_);
    for (size_t i = 0; i < size_; ++i) {
      if (!regions_[i].empty()) sorted_.push_back({span_of(regions_[i]).begin, i});
    }
    std::ranges::sort(sorted_, {}, &Entry::address);
    size_ = sorted_.size();
  }

  RegionList regions_;
  size_t size_;
  bool descending_ = true;
  alignas(Entry) std::array<std::byte, 1024 * sizeof(Entry)> room_;  // A longer list uses the heap.
  std::pmr::monotonic_buffer_resource memory_{room_.data(), room_.size(),
                                              std::pmr::new_delete_resource()};
  std::pmr::vector<Entry> sorted_{&memory_};
};

/// The longest region, if every other has its dtype, its strides, and its size on other axes.
const Region* common_layout(RegionList regions, int ragged_axis) {
  const Region* longest = &regions[0];
  for (size_t i = 1; ragged_axis >= 0 && i < regions.size(); ++i) {
    if (regions[i].size(ragged_axis) > longest->size(ragged_axis)) longest = &regions[i];
  }
  for (size_t i = 0; i < regions.size(); ++i) {
    const Region& region = regions[i];
    if (region.empty()) continue;
    if (region.dtype != longest->dtype || region.rank() != longest->rank()) return nullptr;
    for (int axis = 0; axis < region.rank(); ++axis) {
      if (axis != ragged_axis && region.size(axis) != longest->size(axis)) return nullptr;
      if (region.size(axis) > 1 && region.strides[axis] != longest->strides[axis]) return nullptr;
    }
  }
  return longest;
}

/// Whether each region's share of a row ends before the next one's starts, and the rows are apart,
/// as with bands of columns in a matrix. The regions have the strides of `model`.
bool share_rows_in_order(const ByAddress& regions, const Region& model, int ragged_axis) {
  const Wide first = span_of(regions[regions.skip_empty(0)]).begin;
  size_t last = regions.size() - 1;
  while (regions[last].empty()) --last;
  // An axis steps from row to row if its stride passes the start of every region.
  const Wide spread = span_of(regions[last]).begin - first;
  int64_t fixed_width = model.element_size();
  int64_t ragged_step = 0;
  Loop<1> rows;
  for (int axis = 0; axis < model.rank(); ++axis) {
    const int64_t step = std::abs(model.byte_stride(axis));
    if (step > spread) {
      rows.add({model.size(axis), {step}});
    } else if (axis == ragged_axis) {
      ragged_step = step;
    } else {
      fixed_width += (model.size(axis) - 1) * step;
    }
  }

  Wide end = first;
  for (size_t i = regions.skip_empty(0); i <= last; i = regions.skip_empty(i + 1)) {
    const Wide begin = span_of(regions[i]).begin;
    if (begin < end) return false;
    end = begin + fixed_width;
    if (ragged_step != 0) end += Wide{regions[i].size(ragged_axis) - 1} * ragged_step;
  }
  rows.follow_first_operand();
  for (int i = 0; i < rows.rank; ++i) {
    if (rows.axes[i].stride[0] < end - first) return false;
    end += Wide{rows.axes[i].size - 1} * rows.axes[i].stride[0];
  }
  return true;
}

/// Finds a region that overlaps a given one, where all have equal strides.
///
/// Of two that overlap, one has its lowest slice along the ragged axis inside the other. So its
/// start differs from the other's by a number of steps along each axis: either way along the axes
/// that they share, and forward along the ragged one. Those addresses make a lattice, and the
/// search visits only the parts of it that have some region's start nearby.
class LatticeSearch {
 public:
  LatticeSearch(const ByAddress& regions, size_t self, int ragged_axis)
      : regions_(regions), self_(self) {
    const Region& region = regions[self];
    origin_ = Wide{span_of(region).begin} - (region.element_size() - 1);
    for (int axis = 0; axis < region.rank(); ++axis) {
      const int64_t steps = region.size(axis) - 1;
      const int64_t stride = std::abs(region.byte_stride(axis));
      if (steps == 0) continue;
      if (axis != ragged_axis) origin_ -= Wide{steps} * stride;
      int at = rank_++;
      for (; at > 0 && axes_[at - 1].stride > stride; --at) axes_[at] = axes_[at - 1];
      axes_[at] = {stride, axis == ragged_axis ? Wide{steps} : Wide{2} * steps, 0};
    }
    Wide reach = Wide{2} * (region.element_size() - 1);
    for (int i = 0; i < rank_; ++i) {
      axes_[i].inner_reach = reach;
      reach += axes_[i].steps * axes_[i].stride;
    }
    reach_ = reach;
  }

  /// The rank of such a region.
  std::optional<size_t> find() const { return find(rank_, origin_, reach_); }

 private:
  struct Axis {
    int64_t stride;
    Wide steps;
    Wide inner_reach;  // How far the axes before this one go.
  };

  /// Searches the part of the lattice from `origin` to `origin + reach`, made by the first `rank`.
  std::optional<size_t> find(int rank, Wide origin, Wide reach) const {
    for (Wide step = 0;; ++step) {
      size_t next = regions_.lower_bound(origin + (step == 0 ? 0 : step * axes_[rank - 1].stride));
      if (next == self_) next = regions_.skip_empty(next + 1);
      if (next == regions_.size()) return std::nullopt;
      const Wide distance = span_of(regions_[next]).begin - origin;
      if (distance > reach) return std::nullopt;
      if (rank == 0) return next;
      const Axis& axis = axes_[rank - 1];
      step = std::max(step, (distance - axis.inner_reach + axis.stride - 1) / axis.stride);
      if (step > axis.steps) return std::nullopt;
      if (const auto found = find(rank - 1, origin + step * axis.stride, axis.inner_reach)) {
        return found;
      }
    }
  }

  const ByAddress& regions_;
  size_t self_;
  Wide origin_;
  Wide reach_;
  int rank_ = 0;
  PerAxis<Axis> axes_;  // By ascending stride.
};

Found search_lattices(const ByAddress& regions, int ragged_axis) {
  for (size_t i = regions.skip_empty(0); i < regions.size(); i = regions.skip_empty(i + 1)) {
    if (const auto other = LatticeSearch(regions, i, ragged_axis).find()) {
      return regions.pair(i, *other);
    }
  }
  return std::nullopt;
}

/// For a short list, comparing every two spans is quicker than sorting.
bool are_few_and_far_apart(RegionList regions) {
  std::array<Span, 32> spans;
  if (regions.size() > spans.size()) return false;
  bool apart = true;
  for (size_t i = 0; i < regions.size(); ++i) {
    spans[i] = span_of(regions[i]);
    for (size_t j = 0; j < i; ++j) apart &= !spans[i].meets(spans[j]);
  }
  return apart;
}

/// The least span that holds every region.
Span hull_of(RegionList regions) {
  Span hull{UINTPTR_MAX, 0};
  for (size_t i = 0; i < regions.size(); ++i) {
    if (regions[i].empty()) continue;
    const Span span = span_of(regions[i]);
    hull = {std::min(hull.begin, span.begin), std::max(hull.end, span.end)};
  }
  return hull;
}

/// The first pair whose spans meet, and for which overlap(a, b) is true.
template <class Overlap>
Found find_pair(const ByAddress& regions, Overlap overlap) {
  for (size_t i = regions.skip_empty(0); i < regions.size(); i = regions.skip_empty(i + 1)) {
    for (size_t j = regions.skip_empty(i + 1);
         j < regions.size() && spans_meet(regions[i], regions[j]); j = regions.skip_empty(j + 1)) {
      if (overlap(regions[i], regions[j])) return regions.pair(i, j);
    }
  }
  return std::nullopt;
}

}  // namespace

Found find_overlap(RegionList regions, int ragged_axis) {
  if (are_few_and_far_apart(regions)) return std::nullopt;
  const ByAddress sorted(regions);
  if (!find_pair(sorted, [](const Region&, const Region&) { return true; })) return std::nullopt;
  const Region* const model = common_layout(regions, ragged_axis);
  if (model == nullptr) return find_pair(sorted, elements_may_meet);
  if (share_rows_in_order(sorted, *model, ragged_axis)) return std::nullopt;
  return search_lattices(sorted, ragged_axis);
}

std::optional<OutputAndInput> find_overwritten_input(RegionList outs, RegionList inputs) {
  if (!hull_of(outs).meets(hull_of(inputs))) return std::nullopt;
  const ByAddress written(outs);
  const ByAddress read(inputs);
  // Whichever of the two lists' next regions starts first meets those of the other that start in
  // it.
  for (size_t w = written.skip_empty(0), r = read.skip_empty(0);
       w < written.size() && r < read.size();) {
    const bool output_first = span_of(written[w]).begin <= span_of(read[r]).begin;
    const auto step = [&](bool output, size_t& i, size_t& j) {
      output ? i = written.skip_empty(i + 1) : j = read.skip_empty(j + 1);
    };
    for (size_t i = w, j = r;
         i < written.size() && j < read.size() && spans_meet(written[i], read[j]);
         step(!output_first, i, j)) {
      const OutputAndInput pair{written.index(i), read.index(j)};
      const bool in_place = pair.out == pair.input && is_in_place(written[i], read[j]);
      if (!in_place && elements_may_meet(written[i], read[j])) return pair;
    }
    step(output_first, w, r);
  }
  return std::nullopt;
}

}  // namespace tenon::detail
