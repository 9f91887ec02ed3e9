#include "tenon/ops/pack.h"

#include "cpu/strings.h"
#include "ops/result.h"
#include "ops/rules.h"

namespace tenon {
namespace {

using namespace detail;

// Outputs are compared in pairs, so only a list this short is checked for overlap within itself.
constexpr size_t kMostOutputsCompared = 32;

/// One call of pack, concat, unpack or split.
template <const JoinKind& kKind>
class JoinCall {
 public:
  JoinCall(const RegionList& parts, int axis, const Context& context)
      : parts_(parts), context_(context), rule_(kKind, axis) {}

  Result<Tensor> allocating() {
    TENON_TRY(check_context(kKind.op, context_));
    TENON_TRY(check_parts(nullptr));
    return make_result(
        kKind.op, Shape(rule_.dims().span()), rule_.dtype(), context_,
        [this](const Region& whole, cpu::Options options) { return run(plan(whole), options); });
  }

  Status with(const Region& whole) {
    TENON_TRY(check_context(kKind.op, context_));
    TENON_TRY(kKind.splitting ? check_view(kKind.op, "input", whole, context_.device)
                              : check_output(kKind.op, "out", whole, context_.device));
    TENON_TRY(check_parts(&whole));
    TENON_TRY(kKind.splitting ? check_split(whole)
                              : check_result(kKind.op, whole, rule_.dtype(), rule_.dims()));
    const JoinPlan join = plan(whole);
    if (near_whole_) TENON_TRY(check_apart_from_whole(join));
    return run(join, {context_.executor});
  }

 private:
  // With many small parts this pass is most of the cost, so it learns all that later steps need,
  // and checks only the first of a batch of alike parts.
  Status check_parts(const Region* whole) {
    const RegionList parts = parts_;
    bool near_whole = false;
    for (size_t i = 0, end = 0; i < parts.size(); i = end) {
      const Region& first = parts[i];
      const Argument argument(kKind.parts, i);
      TENON_TRY(kKind.splitting ? check_output(kKind.op, argument, first, context_.device)
                                : check_view(kKind.op, argument, first, context_.device));

      const Reach reach = whole != nullptr ? Reach(first, *whole) : Reach();
      end = end_of_batch(parts, i, parts.size(),
                         [&](const std::byte* data) { near_whole |= reach.has(data); });
      TENON_TRY(rule_.add(first.dtype, &first.shape.raw(), end - i));
      dense_ &= first.dense;
      alike_ = i == 0;
    }
    near_whole_ = near_whole;
    return rule_.finish();
  }

  Status check_split(const Region& input) const {
    if (input.dtype != rule_.dtype()) {
      return wrong_dtype(kKind.op, {kKind.parts, 0}, rule_.dtype(), "input", input.dtype);
    }
    if (input.shape.raw() != rule_.dims()) {
      return invalid(kKind.op, ": input has shape ", input.shape, ", but the ", parts_.size(),
                     " outs make up ", rule_.dims());
    }
    for (size_t i = 1; i < parts_.size() && parts_.size() <= kMostOutputsCompared; ++i) {
      for (size_t j = 0; j < i; ++j) {
        if (may_overlap(parts_[i], parts_[j])) {
          return overlapping(kKind.op, {kKind.parts, i}, {kKind.parts, j});
        }
      }
    }
    return {};
  }

  // A part may overlap the whole only by sitting exactly in its own place.
  Status check_apart_from_whole(const JoinPlan& join) const {
    int64_t start = 0;
    for (size_t i = 0; i < parts_.size(); start += join.length(parts_[i++])) {
      const Region& part = parts_[i];
      if (join.is_in_place(part, start) || !may_overlap(part, join.whole)) continue;
      return kKind.splitting ? overlapping(kKind.op, {kKind.parts, i}, "input")
                             : overlapping(kKind.op, "out", {kKind.parts, i});
    }
    return {};
  }

  JoinPlan plan(const Region& whole) const {
    return {whole, parts_, rule_.axis(), kKind.stacked, kKind.splitting, dense_, alike_};
  }

  Status run(const JoinPlan& join, cpu::Options options) const {
    if (join.whole.empty()) return {};
    if (context_.backend != nullptr) return context_.backend->join(join, context_);
    if (join.whole.dtype == DType::kString) return cpu::join_strings(kKind.op, join);
    cpu::join(join, options);
    return {};
  }

  const RegionList& parts_;
  const Context& context_;
  JoinRule rule_;
  bool dense_ = true;
  bool alike_ = false;
  bool near_whole_ = false;
};

}  // namespace

Result<Tensor> pack(ViewList inputs, int axis, const Context& context) {
  return JoinCall<kPack>(inputs.raw(), axis, context).allocating();
}

Status pack_into(const MutableView& out, ViewList inputs, int axis, const Context& context) {
  return JoinCall<kPack>(inputs.raw(), axis, context).with(out.raw());
}

Result<Tensor> concat(ViewList inputs, int axis, const Context& context) {
  return JoinCall<kConcat>(inputs.raw(), axis, context).allocating();
}

Status concat_into(const MutableView& out, ViewList inputs, int axis, const Context& context) {
  return JoinCall<kConcat>(inputs.raw(), axis, context).with(out.raw());
}

Status unpack_into(MutableViewList outs, const View& input, int axis, const Context& context) {
  return JoinCall<kUnpack>(outs.raw(), axis, context).with(input.raw());
}

Status split_into(MutableViewList outs, const View& input, int axis, const Context& context) {
  return JoinCall<kSplit>(outs.raw(), axis, context).with(input.raw());
}

}  // namespace tenon
