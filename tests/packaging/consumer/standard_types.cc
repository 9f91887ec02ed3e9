// Passes each standard type that crosses the library's boundary.
#include <tenon/tenon.h>

#include <string>

// NOLINTNEXTLINE(bugprone-exception-escape): this is built with -fno-exceptions.
int main() {
  using namespace tenon;
  const std::string text(40, 'x');
  const Tensor texts = full(2, text, DType::kString).value();
  const Tensor number = full(1, 1.5L, DType::kFloat32).value();
  const bool right = texts.span<std::string>()->back() == text &&
                     number.span<float>()->front() == 1.5F && supported_isas().back() == "scalar" &&
                     find_op("Pow")->name == "Pow" && force_isa("?").message().starts_with("force");
  return right ? 0 : 1;
}
