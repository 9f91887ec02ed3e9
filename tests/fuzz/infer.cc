// Knowing less about the inputs never makes a valid call invalid, or changes a size in its result.
#include "fuzz/input.h"

namespace tenon::test {
namespace {

PartialShape any_shape(Input& input) {
  return input.byte() % 4 == 3 ? PartialShape::unknown_rank() : input.sizes();
}

PartialShape vaguer(const PartialShape& shape, Input& input) {
  if (!shape.has_rank() || input.byte() % 4 == 3) return PartialShape::unknown_rank();
  Sizes sizes(shape.dims().begin(), shape.dims().end());
  for (int64_t& size : sizes) size = input.byte() % 2 == 1 ? kUnknown : size;
  return sizes;
}

bool allows(const PartialShape& vague, const PartialShape& precise) {
  const auto fits = [](int64_t a, int64_t b) { return a == kUnknown || a == b; };
  return !vague.has_rank() ||
         (precise.has_rank() && std::ranges::equal(vague.dims(), precise.dims(), fits));
}

}  // namespace

void fuzz(Input& input) {
  const Op& op = ops()[input.byte() % ops().size()];
  const Attributes attributes{input.axis()};
  std::vector<TensorType> types(input.byte() % 5U);
  for (TensorType& type : types) type = {input.dtype(), any_shape(input), any_shape(input)};

  const Result<TensorType> precise = op.validate(types, attributes);
  const Result<int> level = nnapi_feature_level(op, types, attributes);
  if (!precise.ok()) return require(level.status() == precise.status(), "NNAPI validates first");
  require(infer_crc32c(*precise).ok(), "a result can be an input");

  for (TensorType& type : types) {
    type = {type.dtype, vaguer(type.shape, input), vaguer(type.values, input)};
  }
  const Result<TensorType> vague = op.validate(types, attributes);
  require(vague.ok(), "the call is still valid");
  require(vague->dtype == precise->dtype && allows(vague->shape, precise->shape), "results agree");
}

}  // namespace tenon::test
