// The main job: turns colour planes into a padded, checksummed batch of images. Each step is timed
// beside a plain C++ loop, and their answers are compared.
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
constexpr float kGamma = 1 / 2.2F;

using Floats = std::vector<float>;

struct Image {
  size_t height;
  size_t width;
  std::array<Floats, kChannels> planes;
};

/// What each step leaves behind. It is allocated beforehand, so that only the work is timed.
struct Buffers {
  explicit Buffers(const std::vector<Image>& images)
      : batch(images.size() * kMaxHeight * kMaxWidth * kChannels) {
    for (const Image& image : images) {
      interleaved.emplace_back(image.height * image.width * kChannels);
    }
    corrected = interleaved;
  }

  std::vector<Floats> interleaved;
  std::vector<Floats> corrected;
  Floats batch;
  uint32_t checksum = 0;
};

std::vector<Image> random_images() {
  std::mt19937 random;
  std::vector<Image> images;
  for (size_t i = 0; i < kImages; ++i) {
    Image image{kMaxHeight - 13 * i, kMaxWidth - 21 * (kImages - 1 - i), {}};
    for (Floats& plane : image.planes) {
      plane.resize(image.height * image.width);
      for (float& value : plane) value = static_cast<float>(random() % 65536) / 65535;
    }
    images.push_back(std::move(image));
  }
  return images;
}

namespace with_tenon {

using tenon::view;

void interleave(const Image& image, Floats& out) {
  const auto& [red, green, blue] = image.planes;
  const auto pixels = view(out, {red.size(), kChannels}).value();
  tenon::pack_into(pixels, {view(red), view(green), view(blue)}, -1).value();
}

void gamma(const Floats& in, Floats& out) { tenon::pow_into(view(out), view(in), kGamma).value(); }

void pad_and_pack(const std::vector<Image>& images, const std::vector<Floats>& in, Floats& out) {
  std::vector<tenon::View> inputs;
  for (size_t i = 0; i < images.size(); ++i) {
    inputs.push_back(view(in[i], {images[i].height, images[i].width, kChannels}).value());
  }
  const auto batch = view(out, {images.size(), kMaxHeight, kMaxWidth, kChannels}).value();
  tenon::pack_padded_into(batch, inputs, 0).value();
}

uint32_t checksum(const Floats& batch) { return tenon::crc32c(view(batch)).value(); }

}  // namespace with_tenon

namespace plain {

void interleave(const Image& image, Floats& out) {
  const auto& [red, green, blue] = image.planes;
  for (size_t i = 0; i < red.size(); ++i) {
    out[kChannels * i] = red[i];
    out[kChannels * i + 1] = green[i];
    out[kChannels * i + 2] = blue[i];
  }
}

void gamma(const Floats& in, Floats& out) {
  for (size_t i = 0; i < in.size(); ++i) out[i] = std::pow(in[i], kGamma);
}

void pad_and_pack(const std::vector<Image>& images, const std::vector<Floats>& in, Floats& out) {
  float* next = out.data();
  for (size_t i = 0; i < images.size(); ++i) {
    const size_t row = images[i].width * kChannels;
    for (size_t y = 0; y < images[i].height; ++y) {
      next = std::copy_n(in[i].data() + y * row, row, next);
      next = std::fill_n(next, kMaxWidth * kChannels - row, 0.0F);
    }
    next = std::fill_n(next, (kMaxHeight - images[i].height) * kMaxWidth * kChannels, 0.0F);
  }
}

// The usual fast portable CRC, "slicing by 8". tables[k] is for a byte that k more bytes follow.
uint32_t checksum(const Floats& batch) {
  std::array<std::array<uint32_t, 256>, 8> tables;
  for (uint32_t byte = 0; byte < 256; ++byte) {
    uint32_t crc = byte;
    for (auto& table : tables) {
      for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ (crc % 2 * 0x82f63b78);
      table[byte] = crc;
    }
  }
  static_assert(kMaxWidth % 2 == 0 && std::endian::native == std::endian::little);
  uint32_t crc = 0xffffffff;
  for (size_t i = 0; i < batch.size(); i += 2) {
    uint64_t word = 0;
    std::memcpy(&word, &batch[i], sizeof word);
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
  table.compare(
      "interleave",
      each_image([&](size_t i) { plain::interleave(images[i], loops.interleaved[i]); }),
      each_image([&](size_t i) { with_tenon::interleave(images[i], ours.interleaved[i]); }),
      [&] { return loops.interleaved == ours.interleaved; });
  table.compare(
      "gamma", each_image([&](size_t i) { plain::gamma(ours.interleaved[i], loops.corrected[i]); }),
      each_image([&](size_t i) { with_tenon::gamma(ours.interleaved[i], ours.corrected[i]); }),
      [&] { return std::ranges::equal(loops.corrected, ours.corrected, within_one_ulp); });
  std::ranges::fill(ours.batch, -1.0F);  // So that padding that was not written would show.
  table.compare(
      "pad and pack", [&] { plain::pad_and_pack(images, ours.corrected, loops.batch); },
      [&] { with_tenon::pad_and_pack(images, ours.corrected, ours.batch); },
      [&] { return loops.batch == ours.batch; });
  table.compare(
      "checksum", [&] { loops.checksum = plain::checksum(ours.batch); },
      [&] { ours.checksum = with_tenon::checksum(ours.batch); },
      [&] { return loops.checksum == ours.checksum; });
  table.print_total();

  std::cout << "\nchecksum         " << std::hex << std::right << std::setfill('0') << std::setw(8)
            << ours.checksum << '\n';
  return table.all_agree();
}

}  // namespace

int main() try {
  const std::vector<Image> images = random_images();
  std::cout << "input            " << images.size() << " images of 3 float32 planes, from "
            << tenon::Shape(images.front().height, images.front().width) << " to "
            << tenon::Shape(images.back().height, images.back().width) << '\n'
            << "batch            " << tenon::Shape(kImages, kMaxHeight, kMaxWidth, kChannels)
            << '\n'
            << "instruction set  " << tenon::active_isa() << ", on one thread\n\n";
  return run(images) ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
