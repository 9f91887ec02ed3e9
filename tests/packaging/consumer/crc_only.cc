// Calls both forms of crc32c, and nothing else.
#include <tenon/tenon.h>

int main() {
  const char* const digits = "123456789";
  const bool right = tenon::crc32c(digits, 9) == 0xe3069283 &&
                     tenon::crc32c(tenon::view(digits, {9})).value() == 0xe3069283;
  return right ? 0 : 1;
}
