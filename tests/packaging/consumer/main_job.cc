// Runs the main job on two small images, then checks the results of pow that fast-math would spoil.
#include <tenon/tenon.h>

#include <array>
#include <cstdint>
#include <iostream>
#include <vector>

namespace {

template <class T>
bool same(const char* what, T got, T expected) {
  if (got != expected) std::cerr << what << ": got " << got << ", expected " << expected << '\n';
  return got == expected;
}

bool main_job_is_right() {
  tenon::ThreadPool pool(2);
  const tenon::Context context{.executor = &pool};
  const std::vector<float> red = {0, 1};
  const std::vector<float> green = {4, 9};
  const std::vector<float> blue = {16, 0.25};

  tenon::Tensor wide =
      tenon::pack({tenon::view(red), tenon::view(green), tenon::view(blue)}, -1, context).value();
  tenon::pow_into(wide, wide, 1.5, context).value();
  const tenon::View narrow = wide.slice(0, 1, 2).value();
  const tenon::Tensor batch = tenon::pack_padded({wide, narrow}, -1, context).value();

  const std::array<float, 12> expected = {0, 8, 64, 1, 27, 0.125, 1, 27, 0.125, -1, -1, -1};
  return same("shape", batch.shape(), tenon::Shape(2, 2, 3)) &&
         same("checksum", tenon::crc32c(batch, context).value(),
              tenon::crc32c(expected.data(), sizeof expected)) &&
         same("CRC32C's check value", tenon::crc32c("123456789", 9), 0xe3069283);
}

// As bits, because this file too may be compiled with -ffast-math.
template <class Bits>
bool pow_gives(const char* what, tenon::DType dtype, Bits base, Bits exponent, Bits expected) {
  Bits result = 0;
  tenon::pow_into({&result, dtype, {}, {}}, tenon::View(&base, dtype, {}, {}),
                  tenon::View(&exponent, dtype, {}, {}))
      .value();
  return same(what, result, expected);
}

bool hard_powers_are_right() {
  const auto f32 = [](const char* what, uint32_t base, uint32_t exponent, uint32_t expected) {
    return pow_gives(what, tenon::DType::kFloat32, base, exponent, expected);
  };
  const auto f64 = [](const char* what, uint64_t base, uint64_t exponent, uint64_t expected) {
    return pow_gives(what, tenon::DType::kFloat64, base, exponent, expected);
  };
  return f32("1.7 ^ 3", 0x3fd9999a, 0x40400000, 0x409d374d) &&
         f32("1.7 ^ 2.3", 0x3fd9999a, 0x40133333, 0x4058e063) &&
         f32("2 ^ -133", 0x40000000, 0xc3050000, 0x00010000) &&
         f32("2^-148 ^ 0.5", 0x00000002, 0x3f000000, 0x1a800000) &&
         f32("-0 ^ 0.5", 0x80000000, 0x3f000000, 0) &&
         f32("-inf ^ 0.5", 0xff800000, 0x3f000000, 0x7f800000) &&
         f32("-4 ^ 1.5", 0xc0800000, 0x3fc00000, 0x7fc00000) &&
         f32("NaN ^ 0", 0x7fc00000, 0, 0x3f800000) &&
         f64("3 ^ 33", 0x4008000000000000, 0x4040800000000000, 0x4333bfefa65abb83) &&
         f64("10 ^ 22", 0x4024000000000000, 0x4036000000000000, 0x4480f0cf064dd592);
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): this is also built with -fno-exceptions.
int main() { return main_job_is_right() && hard_powers_are_right() ? 0 : 1; }
