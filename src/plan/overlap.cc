#include "plan/overlap.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <numeric>

#include "plan/plans.h"

namespace tenon::detail {
namespace {

// Two regions' extents can add up to more than 63 bits.
__extension__ using Wide = __int128;

/// The numbers that are a sum of multiples of some strides, each multiple up to its own limit.
class Sums {
 public:
  void add(int64_t stride, Wide limit) {
    if (stride == 0) return;
    size_t at = 0;
    while (at < count_ && terms_[at].stride < stride) ++at;
    if (at < count_ && terms_[at].stride == stride) {
      terms_[at].limit += limit;
      return;
    }
    for (size_t i = count_++; i > at; --i) terms_[i] = terms_[i - 1];
    terms_[at] = {stride, limit};
  }

  /// False only if no sum lies in [low, high].
  bool may_reach(Wide low, Wide high) {
    for (size_t i = 0; i < count_; ++i) {
      reach_[i + 1] = reach_[i] + terms_[i].stride * terms_[i].limit;
      divisor_[i + 1] = std::gcd(divisor_[i], terms_[i].stride);
    }
    return search(count_, low, high);
  }

 private:
  static constexpr size_t kMostTerms = size_t{2} * kMaxRank;

  struct Term {
    int64_t stride;
    Wide limit;
  };

  // Tries each useful multiple of the largest of the first `terms` strides. In a layout cut from
  // one dense buffer, there are at most two.
  bool search(size_t terms, Wide low, Wide high) {
    low = std::max<Wide>(low, 0);
    high = std::min(high, reach_[terms]);
    if (low > high) return false;
    if (low == 0 || --budget_ < 0) return true;
    if (high - high % divisor_[terms] < low) return false;
    const Term& term = terms_[terms - 1];
    for (Wide taken = std::min(term.limit, high / term.stride) * term.stride;
         taken >= 0 && taken + reach_[terms - 1] >= low; taken -= term.stride) {
      if (search(terms - 1, low - taken, high - taken)) return true;
    }
    return false;
  }

  std::array<Term, kMostTerms> terms_;                // By ascending stride.
  std::array<Wide, kMostTerms + 1> reach_ = {};       // The largest sum of the first i terms,
  std::array<int64_t, kMostTerms + 1> divisor_ = {};  // and what divides every such sum.
  size_t count_ = 0;
  int budget_ = 1 << 14;
};

}  // namespace

bool may_overlap_itself(const Region& region) {
  if (region.dense) return false;
  Loop<1> loop = row_major_loop(region);
  loop.follow_first_operand();
  const int64_t element = region.element_size();
  int64_t inner_reach = 0;
  for (int i = 0; i < loop.rank; ++i) {
    const auto [size, stride] = loop.axes[i];
    if (stride[0] == 0) return true;
    if (stride[0] <= inner_reach) {
      // Can one or more steps along this axis be undone by steps either way along inner ones?
      Sums sums;
      sums.add(stride[0] / element, size - 2);
      for (int j = 0; j < i; ++j) {
        sums.add(loop.axes[j].stride[0] / element, Wide{2} * (loop.axes[j].size - 1));
      }
      const int64_t target = (inner_reach - stride[0]) / element;
      if (sums.may_reach(target, target)) return true;
    }
    inner_reach += (size - 1) * stride[0];
  }
  return false;
}

bool elements_may_meet(const Region& a, const Region& b) {
  if (a.empty() || b.empty()) return false;
  // Steps up from a's lowest element and down from b's highest must cover the distance between.
  Sums sums;
  for (const Region* region : {&a, &b}) {
    const Loop<1> loop = row_major_loop(*region);
    for (int i = 0; i < loop.rank; ++i) {
      sums.add(std::abs(loop.axes[i].stride[0]), loop.axes[i].size - 1);
    }
  }
  const Wide lowest = reinterpret_cast<uintptr_t>(a.data - a.below);
  const Wide highest = reinterpret_cast<uintptr_t>(b.data + b.above - b.element_size());
  const Wide distance = highest - lowest;
  return sums.may_reach(distance - a.element_size() + 1, distance + b.element_size() - 1);
}

}  // namespace tenon::detail
