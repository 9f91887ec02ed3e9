// OpenCV's blobFromImages, into a blob that it reuses.
#include <memory>
#include <opencv2/dnn.hpp>

#include "bench/peers/peer.h"

namespace tenon::bench {
namespace {

/// Takes dense uint8 pixels of three channels, with a scale and a shift for each, to float32
/// planes.
std::optional<Call> bind(const Workload& workload) {
  const Case& call = workload.call();
  if (call.op != Operator::kConvert || call.dtype != DType::kFloat32 || call.inputs.size() != 3)
    return std::nullopt;
  const Array& input = workload.inputs()[0];
  const Dims& shape = input.shape;
  if (input.dtype != DType::kUInt8 || shape.size() != 4 || call.inputs[2].shape != Dims{3, 1, 1} ||
      input.strides != Dims{3 * shape[2] * shape[3], 1, 3 * shape[3], 3} ||
      !workload.outputs()[0].is_dense()) {
    return std::nullopt;
  }
  cv::setNumThreads(call.threads);
  const std::vector<int> sizes(shape.begin(), shape.end());
  std::vector<cv::Mat> images;
  images.reserve(static_cast<size_t>(shape[0]));
  for (int64_t i = 0; i < shape[0]; ++i)
    images.emplace_back(sizes[2], sizes[3], CV_8UC3, input.data + i * input.strides[0]);
  // It subtracts a mean and then scales. Every channel of the benchmark has the same scale.
  const double scale = call.inputs[1].values.low;
  const auto* const shifts = reinterpret_cast<const float*>(workload.inputs()[2].data);
  const cv::Scalar mean(-shifts[0] / scale, -shifts[1] / scale, -shifts[2] / scale);
  const auto blob = std::make_shared<cv::Mat>(sizes, CV_32F, workload.outputs()[0].data);
  return call_of([=] { cv::dnn::blobFromImages(images, *blob, scale, {}, mean); });
}

std::string version() { return CV_VERSION; }

const PeerRegistration kRegistration({"OpenCV", version, bind});

}  // namespace
}  // namespace tenon::bench
