#include "tenon/ops/pack.h"

#include <optional>

#include "ops/dispatch.h"
#include "ops/rules.h"
#include "plan/list_overlap.h"

namespace tenon {
namespace {

using namespace detail;

/// One call of pack, concat, unpack or split.
template <const JoinKind& kKind>
class JoinCall {
 public:
  JoinCall(RegionList parts, int axis, const Context& context)
      : parts_(parts), context_(context), rule_(kKind, axis) {}

  Result<Tensor> allocating() {
    TENON_TRY(check_context(kKind.op, context_));
    TENON_TRY(check_parts(nullptr));
    return make_result(kKind.op, Shape(rule_.dims().span()), rule_.dtype(), context_,
                       [this](const Region& whole, const Dispatcher& dispatcher) {
                         return dispatcher.join(plan(whole));
                       });
  }

  [[gnu::flatten]] Status with(const Region& whole) {
    TENON_TRY(check_context(kKind.op, context_));
    TENON_TRY(kKind.splitting ? check_view(kKind.op, "input", whole, context_.device)
                              : check_output(kKind.op, "out", whole, context_.device));
    TENON_TRY(check_parts(&whole));
    TENON_TRY(kKind.splitting ? check_split(whole)
                              : check_result(kKind.op, whole, rule_.dtype(), rule_.dims()));
    const JoinPlan join = plan(whole);
    if (near_whole_) TENON_TRY(check_apart_from_whole(join));
    return Dispatcher(kKind.op, context_).join(join);
  }

 private:
  // With many small parts this pass is most of the cost, so it learns all that later steps need,
  // and checks in full only a part that is not like those before it.
  Status check_parts(const Region* whole) {
    for (size_t i = 0; i < parts_.size(); i = skip_like(i, whole)) {
      const Region& part = parts_[i];
      const Argument argument(kKind.parts, i);
      TENON_TRY(kKind.splitting ? check_output(kKind.op, argument, part, context_.device)
                                : check_view(kKind.op, argument, part, context_.device));
      TENON_TRY(rule_.add(part.dtype, &part.shape.raw()));
      dense_ &= part.dense;
      alike_ = i == 0;
    }
    return rule_.finish();
  }

  // Takes in the parts that are like parts[first], and returns the index of the next.
  size_t skip_like(size_t first, const Region* whole) {
    const RegionList parts = parts_;
    const Region& model = parts[first];
    const int axis = kKind.stacked ? -1 : rule_.axis();
    int64_t length = rule_.length();
    bool ragged = false;
    bool near = whole != nullptr && spans_meet(model, *whole);
    SpanOrder outputs = outputs_;
    if (kKind.splitting) outputs.add(model);
    size_t i = first + 1;
    for (; i < parts.size() && is_like(parts[i], model, axis); ++i) {
      const int64_t size = kKind.stacked ? 1 : parts[i].size(axis);
      if (!kKind.stacked && size > INT64_MAX - length) break;  // The rule will say so.
      length += size;
      ragged |= !kKind.stacked && size != model.size(axis);
      if (whole != nullptr && spans_meet(parts[i], *whole)) near = true;
      if (kKind.splitting) outputs.add(parts[i]);
    }
    rule_.skip_to(i, length);
    alike_ &= !ragged;
    near_whole_ |= near;
    if (kKind.splitting) outputs_ = outputs;
    return i;
  }

  Status check_split(const Region& input) const {
    if (input.dtype != rule_.dtype()) {
      return wrong_dtype(kKind.op, {kKind.parts, 0}, rule_.dtype(), "input", input.dtype);
    }
    if (input.shape.raw() != rule_.dims()) {
      return invalid(kKind.op, ": input has shape ", input.shape, ", but the ", parts_.size(),
                     " outs make up ", rule_.dims());
    }
    return outputs_.is_ascending() ? Status() : check_outputs_apart();
  }

  [[gnu::noinline]] Status check_outputs_apart() const {
    std::optional<OverlappingPair> pair;
    TENON_TRY(catch_bad_alloc(
        kKind.op, [&] { pair = find_overlap(parts_, kKind.stacked ? -1 : rule_.axis()); }));
    if (!pair) return {};
    return overlapping(kKind.op, {kKind.parts, pair->later}, {kKind.parts, pair->earlier});
  }

  // A part may overlap the whole only by sitting exactly in its own place.
  [[gnu::noinline]] Status check_apart_from_whole(const JoinPlan& join) const {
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

  RegionList parts_;
  const Context& context_;
  JoinRule rule_;
  bool dense_ = true;
  bool alike_ = false;
  bool near_whole_ = false;
  SpanOrder outputs_;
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
