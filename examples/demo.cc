// The main job: turns 8-bit images into a padded, checksummed batch of bfloat16 planes. Each step
// is timed beside a plain C++ loop, and their answers are compared.
#include <tenon/tenon.h>

#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <iomanip>
#include <iostream>
#include <random>
#include <string_view>
#include <vector>

namespace {

constexpr size_t kImages = 8;
constexpr size_t kChannels = 3;
constexpr size_t kMaxHeight = 480;
constexpr size_t kMaxWidth = 640;
constexpr float kGamma = 2.2F;
constexpr float kScale = 1 / 255.0F;
constexpr size_t kBatch = kImages * kChannels * kMaxHeight * kMaxWidth;

using Floats = std::vector<float>;
using Halves = std::vector<uint16_t>;  // The bits of bfloat16.

struct Image {
  size_t height;
  size_t width;
  std::vector<uint8_t> pixels;
};

/// What each step leaves behind. It is allocated beforehand, so that only the work is timed.
struct Buffers {
  explicit Buffers(const std::vector<Image>& images) {
    for (const Image& image : images) planes.emplace_back(image.pixels.size());
    linear = planes;
  }

  std::vector<Floats> planes;
  std::vector<Floats> linear;
  Floats batch = Floats(kBatch);
  Halves narrowed = Halves(kBatch);
  Halves stored = Halves(kBatch);
  uint32_t checksum = 0;
};

std::vector<Image> random_images() {
  std::mt19937 random;
  std::vector<Image> images;
  for (size_t i = 0; i < kImages; ++i) {
    Image image{kMaxHeight - 13 * i, kMaxWidth - 21 * (kImages - 1 - i), {}};
    image.pixels.resize(image.height * image.width * kChannels);
    for (uint8_t& value : image.pixels) value = static_cast<uint8_t>(random());
    images.push_back(std::move(image));
  }
  return images;
}

namespace with_tenon {

using tenon::view;

void to_planes(const Image& image, Floats& out) {
  const auto pixels = view(image.pixels, {image.height, image.width, kChannels});
  const auto planes = pixels.permute({2, 0, 1}).value();
  tenon::convert_into(view(out, planes.shape()).value(), planes, kScale, 0).value();
}

void gamma(const Floats& in, Floats& out) { tenon::pow_into(view(out), view(in), kGamma).value(); }

void pad_and_pack(const std::vector<Image>& images, const std::vector<Floats>& in, Floats& out) {
  std::vector<tenon::View> inputs;
  inputs.reserve(images.size());
  for (size_t i = 0; i < images.size(); ++i) {
    inputs.push_back(view(in[i], {kChannels, images[i].height, images[i].width}).value());
  }
  const auto batch = view(out, {images.size(), kChannels, kMaxHeight, kMaxWidth}).value();
  tenon::pack_padded_into(batch, inputs, 0).value();
}

void narrow(const Floats& in, Halves& out) {
  tenon::convert_into(view(out.data(), tenon::DType::kBFloat16, out.size()), view(in)).value();
}

uint32_t store(const Halves& in, Halves& out) {
  uint32_t crc = 0;
  tenon::copy_with_crc32c({view(out)}, {view(in)}, view(&crc, 1)).value();
  return crc;
}

}  // namespace with_tenon

namespace plain {

void to_planes(const Image& image, Floats& out) {
  const size_t area = image.height * image.width;
  for (size_t i = 0; i < area; ++i) {
    for (size_t c = 0; c < kChannels; ++c)
      out[c * area + i] = static_cast<float>(image.pixels[kChannels * i + c]) * kScale;
  }
}

void gamma(const Floats& in, Floats& out) {
  for (size_t i = 0; i < in.size(); ++i) out[i] = std::pow(in[i], kGamma);
}

void pad_and_pack(const std::vector<Image>& images, const std::vector<Floats>& in, Floats& out) {
  float* next = out.data();
  for (size_t i = 0; i < images.size(); ++i) {
    const size_t width = images[i].width;
    const float* row = in[i].data();
    for (size_t c = 0; c < kChannels; ++c) {
      for (size_t y = 0; y < images[i].height; ++y, row += width) {
        next = std::fill_n(std::copy_n(row, width, next), kMaxWidth - width, 0.0F);
      }
      next = std::fill_n(next, (kMaxHeight - images[i].height) * kMaxWidth, 0.0F);
    }
  }
}

// Rounds to nearest even. There are no NaNs to look out for.
void narrow(const Floats& in, Halves& out) {
  for (size_t i = 0; i < in.size(); ++i) {
    const auto bits = std::bit_cast<uint32_t>(in[i]);
    out[i] = static_cast<uint16_t>((bits + 0x7fff + (bits >> 16 & 1)) >> 16);
  }
}

// The usual fast portable CRC, "slicing by 8". tables[k] is for a byte that k more bytes follow.
uint32_t store(const Halves& in, Halves& out) {
  std::array<std::array<uint32_t, 256>, 8> tables;
  for (uint32_t byte = 0; byte < 256; ++byte) {
    uint32_t crc = byte;
    for (auto& table : tables) {
      for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ (crc % 2 * 0x82f63b78);
      table[byte] = crc;
    }
  }
  static_assert(kBatch % 4 == 0 && std::endian::native == std::endian::little);
  uint32_t crc = 0xffffffff;
  for (size_t i = 0; i < in.size(); i += 4) {
    uint64_t word = 0;
    std::memcpy(&word, &in[i], sizeof word);
    std::memcpy(&out[i], &word, sizeof word);
    word ^= crc;
    crc = 0;
    for (size_t k = 0; k < 8; ++k) crc ^= tables[7 - k][(word >> (8 * k)) & 0xff];
  }
  return ~crc;
}

}  // namespace plain

// Two good implementations of pow may round to neighbouring floats.
bool within_one_ulp(const Floats& a, const Floats& b) {
  return std::ranges::equal(a, b, [](float x, float y) { return std::nextafter(x, y) == y; });
}

template <class Step>
double best_milliseconds(Step step) {
  using Clock = std::chrono::steady_clock;
  auto best = Clock::duration::max();
  for (int run = 0; run < 5; ++run) {
    const auto start = Clock::now();
    step();
    best = std::min(best, Clock::now() - start);
  }
  return std::chrono::duration<double, std::milli>(best).count();
}

/// Prints a row for each step, and keeps the totals.
class Table {
 public:
  Table() { std::cout << "step            plain C++       tenon  speed-up  same answer\n"; }

  template <class Plain, class Tenon, class Agree>
  void compare(std::string_view step, Plain plain, Tenon with_tenon, Agree agree) {
    Row row{best_milliseconds(plain), best_milliseconds(with_tenon), agree()};
    print(step, row);
    total_ = {total_.plain + row.plain, total_.tenon + row.tenon, total_.agree && row.agree};
  }

  void print_total() const { print("whole job", total_); }
  bool all_agree() const { return total_.agree; }

 private:
  struct Row {
    double plain = 0;
    double tenon = 0;
    bool agree = true;
  };

  static void print(std::string_view step, const Row& row) {
    std::cout << std::left << std::setw(13) << step << std::right << std::fixed
              << std::setprecision(2) << std::setw(9) << row.plain << " ms" << std::setw(9)
              << row.tenon << " ms" << std::setprecision(1) << std::setw(9) << row.plain / row.tenon
              << "x  " << (row.agree ? "yes" : "NO") << '\n';
  }

  Row total_;
};

bool run(const std::vector<Image>& images) {
  Buffers ours(images);
  Buffers loops(images);
  const auto each_image = [&](auto step) {
    return [&images, step] {
      for (size_t i = 0; i < images.size(); ++i) step(i);
    };
  };

  // Both sides of a step read tenon's result from the step before, so they get the same input.
  Table table;
  table.compare("to planes",
                each_image([&](size_t i) { plain::to_planes(images[i], loops.planes[i]); }),
                each_image([&](size_t i) { with_tenon::to_planes(images[i], ours.planes[i]); }),
                [&] { return loops.planes == ours.planes; });
  table.compare("gamma",
                each_image([&](size_t i) { plain::gamma(ours.planes[i], loops.linear[i]); }),
                each_image([&](size_t i) { with_tenon::gamma(ours.planes[i], ours.linear[i]); }),
                [&] { return std::ranges::equal(loops.linear, ours.linear, within_one_ulp); });
  std::ranges::fill(ours.batch, -1.0F);  // So that padding that was not written would show.
  table.compare(
      "pad and pack", [&] { plain::pad_and_pack(images, ours.linear, loops.batch); },
      [&] { with_tenon::pad_and_pack(images, ours.linear, ours.batch); },
      [&] { return loops.batch == ours.batch; });
  table.compare(
      "to bfloat16", [&] { plain::narrow(ours.batch, loops.narrowed); },
      [&] { with_tenon::narrow(ours.batch, ours.narrowed); },
      [&] { return loops.narrowed == ours.narrowed; });
  table.compare(
      "copy and CRC", [&] { loops.checksum = plain::store(ours.narrowed, loops.stored); },
      [&] { ours.checksum = with_tenon::store(ours.narrowed, ours.stored); },
      [&] { return loops.checksum == ours.checksum && loops.stored == ours.stored; });
  table.print_total();

  std::cout << "\nchecksum         " << std::hex << std::right << std::setfill('0') << std::setw(8)
            << ours.checksum << '\n';
  return table.all_agree();
}

}  // namespace

int main() try {
  const std::vector<Image> images = random_images();
  std::cout << "input            " << images.size() << " uint8 RGB images, from "
            << tenon::Shape(images.front().height, images.front().width) << " to "
            << tenon::Shape(images.back().height, images.back().width) << '\n'
            << "batch            " << tenon::Shape(kImages, kChannels, kMaxHeight, kMaxWidth)
            << '\n'
            << "instruction set  " << tenon::active_isa() << ", on one thread\n\n";
  return run(images) ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
