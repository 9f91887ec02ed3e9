#include "tenon/ops/pow.h"

#include "ops/dispatch.h"
#include "ops/rules.h"
#include "ops/scalars.h"

namespace tenon {
namespace {

using namespace detail;

TENON_COLD Status does_not_fit(const PowPlan& plan, const Misfit& misfit) {
  return invalid("pow: ", Scalar::load(plan.dtype, &misfit.base), " to the power ",
                 Scalar::load(plan.exponent_dtype, &misfit.exponent),
                 " is not a number that the base's dtype, ", plan.dtype, ", can hold");
}

Status check_powers_fit(const PowPlan& plan, const Dispatcher& dispatcher) {
  const Result<Misfit> misfit = dispatcher.find_misfit(plan);
  TENON_TRY(misfit);
  return misfit->found ? does_not_fit(plan, *misfit) : Status();
}

/// One call, in any of its forms. Whichever of `base` and `exponent` is null is the scalar.
class PowCall {
 public:
  PowCall(const Region* base, const Region* exponent, const Scalar* scalar, const Context& context)
      : base_(base), exponent_(exponent), scalar_(scalar), context_(context) {}

  Result<Tensor> allocating() {
    TENON_TRY(check_inputs());
    return make_result(
        "pow", Shape(shape_->span()), dtype_, context_,
        [this](const Region& out, const Dispatcher& dispatcher) { return run(out, dispatcher); });
  }

  [[gnu::flatten]] Status into(const Region& out) {
    TENON_TRY(check_inputs());
    TENON_TRY(check_output("pow", "out", out, context_.device));
    TENON_TRY(check_result("pow", out, dtype_, *shape_));
    if (base_ != nullptr) TENON_TRY(check_apart_or_in_place("pow", out, "base", *base_));
    if (exponent_ != nullptr) {
      TENON_TRY(check_apart_or_in_place("pow", out, "exponent", *exponent_));
    }
    return run(out, Dispatcher("pow", context_));
  }

 private:
  Status check_inputs() {
    TENON_TRY(check_context("pow", context_));
    const Region& first = base_ != nullptr ? *base_ : *exponent_;
    const Region& last = exponent_ != nullptr ? *exponent_ : *base_;
    if (base_ != nullptr) TENON_TRY(check_view("pow", "base", first, context_.device));
    if (exponent_ != nullptr) TENON_TRY(check_view("pow", "exponent", last, context_.device));
    TENON_TRY(pow_dtype_rule(first.dtype, last.dtype));
    dtype_ = first.dtype;
    exponent_dtype_ = last.dtype;
    shape_ = &first.shape.raw();
    if (scalar_ != nullptr) {
      return to_pow_operand(base_ == nullptr ? "base" : "exponent", *scalar_, dtype_, scalar_bits_);
    }
    if (*shape_ == last.shape.raw()) return {};
    shape_ = &broadcast_shape_;
    return pow_shape_rule(first.shape.raw(), last.shape.raw(), broadcast_shape_);
  }

  Status check_exponent_signs(const Dispatcher& dispatcher) const {
    if (exponent_ == nullptr) {
      const auto widened = static_cast<int64_t>(scalar_bits_ << (64 - 8 * size_of(dtype_)));
      if (widened >= 0) return {};
      return negative_exponent({}, 0, widened >> (64 - 8 * size_of(dtype_)));
    }
    const Result<Negative> negative = dispatcher.find_negative(*exponent_);
    TENON_TRY(negative);
    if (negative->index < 0) return {};
    return negative_exponent(exponent_->shape.raw(), negative->index, negative->value);
  }

  Status run(const Region& out, const Dispatcher& dispatcher) const {
    if (out.empty()) return {};
    const PowPlan plan(out, base_, exponent_, scalar_bits_);
    if (is_integer(dtype_)) {
      const Family family = traits_of(exponent_dtype_).family;
      if (family == Family::kSigned) TENON_TRY(check_exponent_signs(dispatcher));
      if (family == Family::kFloat) TENON_TRY(check_powers_fit(plan, dispatcher));
    }
    return dispatcher.pow(plan);
  }

  const Region* base_;
  const Region* exponent_;
  const Scalar* scalar_;
  const Context& context_;
  DType dtype_ = kNoDType;
  DType exponent_dtype_ = kNoDType;
  const Dims* shape_ = nullptr;
  Dims broadcast_shape_;
  uint64_t scalar_bits_ = 0;
};

}  // namespace

Result<Tensor> pow(const View& base, const View& exponent, const Context& context) {
  return PowCall(&base.raw(), &exponent.raw(), nullptr, context).allocating();
}

Result<Tensor> pow(const View& base, const Scalar& exponent, const Context& context) {
  return PowCall(&base.raw(), nullptr, &exponent, context).allocating();
}

Result<Tensor> pow(const Scalar& base, const View& exponent, const Context& context) {
  return PowCall(nullptr, &exponent.raw(), &base, context).allocating();
}

Status pow_into(const MutableView& out, const View& base, const View& exponent,
                const Context& context) {
  return PowCall(&base.raw(), &exponent.raw(), nullptr, context).into(out.raw());
}

Status pow_into(const MutableView& out, const View& base, const Scalar& exponent,
                const Context& context) {
  return PowCall(&base.raw(), nullptr, &exponent, context).into(out.raw());
}

Status pow_into(const MutableView& out, const Scalar& base, const View& exponent,
                const Context& context) {
  return PowCall(nullptr, &exponent.raw(), &base, context).into(out.raw());
}

}  // namespace tenon
