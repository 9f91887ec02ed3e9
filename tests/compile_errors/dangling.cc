// Ways to keep a view of a temporary Tensor. Each would dangle, so none may compile.
#include <optional>
#include <vector>

#include "tenon/ops/pow.h"

using namespace tenon;

View keep_a_power(const View& base, std::vector<View>& parts) {
  const auto power = [&] { return pow(base, 2); };
  const Tensor kept = power().value();
  parts.push_back(kept);
#if CASE == 1
  parts.push_back(power().value());
#elif CASE == 2
  parts.emplace_back(*power());
#elif CASE == 3
  const View copied = power().value();
#elif CASE == 4
  const View copied(power().value());
#elif CASE == 5
  const View copied{power().value()};
#elif CASE == 6
  parts[0] = power().value();
#elif CASE == 7
  parts = {base, power().value()};
#elif CASE == 8
  const std::optional<View> maybe = power().value();
#elif CASE == 9
  const Result<View> result = power().value();
#elif CASE == 10
  return power().value();
#elif CASE == 11
  const MutableView writable = power().value();
#elif CASE == 12
  parts.push_back(view(power().value().shape().dims()));
#elif CASE == 13
  parts.push_back(static_cast<View>(power().value()));
#endif
  parts.clear();
  return base;
}
