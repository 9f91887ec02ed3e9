// Calls both forms of crc32c, and nothing else. Such a program gathers strided tensors in a way of
// its own.
#include <tenon/tenon.h>

#include <vector>

// NOLINTNEXTLINE(bugprone-exception-escape): this is built with -fno-exceptions.
int main() {
  const char* const digits = "123456789";
  bool right = tenon::crc32c(digits, 9) == 0xe3069283 &&
               tenon::crc32c(tenon::view(digits, {9})).value() == 0xe3069283;

  std::vector<char> bytes(size_t{16} * 70 * 600);
  for (size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<char>(i % 127);
  for (const int64_t cell : {1, 2, 3, 4, 8, 16}) {
    const auto transposed =
        tenon::view(bytes.data(), tenon::DType::kInt8, {70, 600, cell}, {cell, 70 * cell, 1});
    uint32_t crc = 0;
    for (int64_t i = 0; i < int64_t{70} * 600; ++i) {
      crc = tenon::crc32c_extend(crc, bytes.data() + (i % 600 * 70 + i / 600) * cell,
                                 static_cast<size_t>(cell));
    }
    right &= tenon::crc32c(transposed.value()).value() == crc;
  }
  return right ? 0 : 1;
}
