#include "cpu/elementwise.h"

#include <algorithm>

#include "cpu/stage.h"
#include "cpu/tiles.h"
#include "platform/float_modes.h"

namespace tenon::detail::cpu {
namespace {

template <size_t kInputs>
class Elementwise {
 public:
  Elementwise(const ElementwisePlan<kInputs>& plan, const KernelTraits& traits,
              RowKernel<kInputs> kernel)
      : plan_(plan), traits_(traits), kernel_(kernel) {
    data_[0] = plan.out;
    for (size_t k = 1; k < kOperands; ++k)
      data_[k] = const_cast<std::byte*>(plan.inputs[k - 1].data);
  }

  void run(Options options) const {
    const Nest& loop = plan_.loop;
    const int64_t count = loop.count();
    const int64_t row = loop.axis(0).size;
    Schedule schedule{options.executor, task_count(options.executor, count, traits_.cost)};
    const int64_t staged = largest_staged(loop);
    if (staged == 0 && (row == count || row >= traits_.long_row)) {
      schedule.stores = stores_for(row, options);
      const Tiles pieces(loop, schedule.tasks == 1 ? count : std::min(row, count / schedule.tasks));
      return schedule.run(pieces.count(), 1, [&](Range some) {
        const platform::DefaultFloatModes modes;
        pieces.for_each(some, [&](const Offsets& at, const Nest& piece) {
          run_rows(moved(data_, at), piece, schedule.stores);
        });
      });
    }
    // If a tile's rows are long, only some operands need room in a stage. If not, all may.
    const Tiles by_rows = tiles_for(std::max<int64_t>(staged, 1));
    const bool has_long_rows = by_rows.row_size() >= traits_.long_row;
    const Tiles tiles = has_long_rows ? by_rows : tiles_for(std::ranges::max(plan_.element));
    if (has_long_rows && is_flat(loop, 0)) schedule.stores = stores_for(tiles.row_size(), options);
    schedule.run(tiles.count(), 1,
                 [&](Range some) { run_tiles(tiles, some, has_long_rows, schedule.stores); });
  }

 private:
  static constexpr size_t kOperands = kInputs + 1;
  using Nest = Loop<kOperands>;
  using Offsets = PerOperand<kOperands>;
  using Pointers = std::array<std::byte*, kOperands>;

  static Pointers moved(Pointers pointers, const Offsets& bytes) {
    for (size_t k = 0; k < kOperands; ++k) pointers[k] += bytes[k];
    return pointers;
  }

  bool may_repeat(size_t k) const { return k > traits_.first_repeating; }

  /// Whether the kernel can take an operand where it is, along each row.
  bool is_flat(const Nest& loop, size_t k) const {
    const int64_t stride = loop.axis(0).stride[k];
    return loop.rank == 0 || stride == plan_.element[k] || (stride == 0 && may_repeat(k));
  }

  /// The largest element of an operand that is not flat, or 0.
  int64_t largest_staged(const Nest& loop) const {
    int64_t largest = 0;
    for (size_t k = 0; k < kOperands; ++k) {
      if (!is_flat(loop, k)) largest = std::max(largest, plan_.element[k]);
    }
    return largest;
  }

  Tiles<kOperands> tiles_for(int64_t element) const {
    int across = 0;
    int64_t depth = 1;
    for (size_t k = 1; k < kOperands; ++k) {
      const int axis = plan_.loop.fastest_axis(k);
      if (axis <= across || plan_.loop.axes[0].stride[k] == 0) continue;
      across = axis;
      depth = 2 * kCacheLine / plan_.element[k];
    }
    return {plan_.loop, tuning::kElementwiseTile / element, across, depth};
  }

  Stores stores_for(int64_t row, Options options) const {
    const bool in_place = std::count(data_.begin(), data_.end(), plan_.out) > 1;
    if (in_place || row * plan_.element[0] < 8 * tuning::kLeastStreamed) return Stores::kInL1;
    // As for a copy that touches as much memory as the output and the first input that is a tensor.
    const int64_t read = plan_.element[plan_.element[1] != 0 ? 1 : 2];
    return choose_stores({plan_.loop.count() * (plan_.element[0] + read) / 2, true},
                         options.fresh_output, 1);
  }

  /// Every operand is flat.
  void run_rows(const Pointers& first, const Nest& rows, Stores stores) const {
    const typename Nest::Axis row = rows.axis(0);
    for_each_point(rows, 1, [&](const Offsets& at) {
      std::array<RowInput, kInputs> inputs;
      for (size_t k = 1; k < kOperands; ++k) {
        inputs[k - 1] = {first[k] + at[k], row.stride[k] == 0 && may_repeat(k)};
      }
      kernel_(DenseOutput{first[0] + at[0], static_cast<size_t>(row.size), stores}, inputs);
    });
  }

  /// Stages the operands that are not flat; or, to make each tile one row, those that are not
  /// dense.
  [[gnu::noinline]] void run_tiles(const Tiles<kOperands>& tiles, Range some, bool by_rows,
                                   Stores stores) const {
    std::array<Stage<tuning::kElementwiseTile>, kOperands> stages;
    const platform::DefaultFloatModes modes;
    tiles.for_each(some, [&](const Offsets& at, const Nest& tile) {
      Pointers first = moved(data_, at);
      std::array<bool, kOperands> is_dense;
      for (size_t k = 0; k < kOperands; ++k) {
        is_dense[k] = by_rows ? !is_flat(plan_.loop, k) || !is_flat(tile, k)
                              : !(may_repeat(k) && tile.repeats(k));
        if (k == 0 || !is_dense[k]) continue;
        first[k] =
            const_cast<std::byte*>(stages[k].read(first[k], plan_.element[k], loop_of(tile, k)));
      }
      Nest rows;
      int64_t pitch = 1;
      for (int i = 0; i < tile.rank; pitch *= tile.axes[i++].size) {
        typename Nest::Axis axis = tile.axes[i];
        for (size_t k = 0; k < kOperands; ++k) {
          if (is_dense[k]) axis.stride[k] = pitch * plan_.element[k];
        }
        rows.add(axis);
      }
      if (!is_dense[0]) return run_rows(first, rows, stores);
      stages[0].write(first[0], plan_.element[0], loop_of(tile, 0), [&](std::byte* results) {
        first[0] = results;
        run_rows(first, rows, Stores::kInL1);
      });
    });
  }

  const ElementwisePlan<kInputs>& plan_;
  KernelTraits traits_;
  RowKernel<kInputs> kernel_;
  Pointers data_;
};

}  // namespace

template <size_t kInputs>
void for_each_row(const ElementwisePlan<kInputs>& plan, const KernelTraits& traits, Options options,
                  std::type_identity_t<RowKernel<kInputs>> kernel) {
  Elementwise<kInputs>(plan, traits, kernel).run(options);
}

template void for_each_row(const ElementwisePlan<2>&, const KernelTraits&, Options, RowKernel<2>);
template void for_each_row(const ElementwisePlan<3>&, const KernelTraits&, Options, RowKernel<3>);

}  // namespace tenon::detail::cpu
