// The main job on CUDA: colour planes become a padded, checksummed batch of images. One function
// does it on either device, and the two checksums must be equal.
#include <tenon/cuda.h>
#include <tenon/tenon.h>

#include <cstdint>
#include <iostream>
#include <random>
#include <vector>

namespace {

using tenon::Tensor;

/// Each has the shape [3, height, width].
std::vector<Tensor> random_images() {
  std::mt19937 random;
  std::vector<Tensor> images;
  for (int i = 0; i < 8; ++i) {
    Tensor image = tenon::empty({3, 480 - 13 * i, 500 + 20 * i}, tenon::DType::kFloat32).value();
    for (float& value : image.span<float>().value()) {
      value = static_cast<float>(random() % 65536) / 65535;
    }
    images.push_back(std::move(image));
  }
  return images;
}

uint32_t checksum_of_batch(const std::vector<Tensor>& images, const tenon::Context& context) {
  std::vector<Tensor> corrected;
  for (const Tensor& image : images) {
    const Tensor planes = tenon::copy(image, context).value();
    const auto plane = [&](int colour) { return planes.select(0, colour).value(); };
    Tensor pixels = tenon::pack({plane(0), plane(1), plane(2)}, -1, context).value();
    tenon::pow_into(pixels, pixels, 1 / 2.2, context).value();
    corrected.push_back(std::move(pixels));
  }
  const Tensor batch = tenon::pack_padded(corrected, 0, context).value();
  const uint32_t checksum = tenon::crc32c(batch, context).value();
  std::cout << batch.device() << ": batch " << batch.shape() << ", checksum " << std::hex
            << checksum << std::dec << '\n';
  return checksum;
}

}  // namespace

int main() try {
  const tenon::Result<tenon::Context> gpu = tenon::cuda::context();
  if (!gpu.ok()) {
    std::cerr << "No GPU to run on: " << gpu.status() << '\n';
    return 77;
  }
  const std::vector<Tensor> images = random_images();
  const uint32_t on_cpu = checksum_of_batch(images, {});
  return checksum_of_batch(images, *gpu) == on_cpu ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
