// Knowing less about the inputs never makes a valid call invalid, or changes a size or a
// value in its results.
#include "fuzz/input.h"

namespace tenon::test {
namespace {

using Items = std::vector<PartialInt>;

Items any_list(Input& input) {
  Items items;
  for (const int64_t number : input.sizes()) {
    items.push_back(number == 9 ? symbol(input.byte() % 2U) : number);
  }
  return items;
}

/// Forgets some of a shape's dimensions, or some values.
Items vaguer(const PartialValues& known, Input& input) {
  Items items(known.size());
  for (size_t i = 0; i < items.size(); ++i) {
    if (input.byte() % 2 == 0) items[i] = known[i];
  }
  return items;
}

/// A symbol may give way to a number or another symbol that it is forced to equal.
bool allows(const PartialValues& vague, const PartialValues& precise) {
  for (size_t i = 0; i < vague.size(); ++i) {
    if (vague[i].is_number() && vague[i] != precise[i]) return false;
  }
  return vague.empty() || vague.size() == precise.size();
}

}  // namespace

void fuzz(Input& input) {
  const Op& op = ops()[input.byte() % ops().size()];
  const Attributes attributes{input.axis()};
  std::vector<TensorType> types(input.byte() % 5U);
  for (TensorType& type : types) {
    type = {input.dtype(), any_list(input), any_list(input)};
    if (input.byte() % 4 == 3) type.shape = PartialShape::unknown_rank();
  }

  std::vector<TensorType> precise((input.byte() + 1U) % 4U);
  const Result<int> level = nnapi_feature_level(precise, op, types, attributes);
  const Status status = op.validate_all(precise, types, attributes);
  if (!status.ok()) return require(level.status() == status, "NNAPI validates first");

  for (TensorType& type : types) {
    const bool keeps_rank = type.shape.has_rank() && input.byte() % 4 != 3;
    type.shape = keeps_rank ? vaguer(type.shape, input) : PartialShape::unknown_rank();
    type.values = vaguer(type.values, input);
  }
  std::vector<TensorType> vague(precise.size());
  require(op.validate_all(vague, types, attributes).ok(), "the call is still valid");
  for (size_t i = 0; i < vague.size(); ++i) {
    require(infer_crc32c(precise[i]).ok(), "a result can be an input");
    require(vague[i].dtype == precise[i].dtype && allows(vague[i].shape, precise[i].shape) &&
                allows(vague[i].values, precise[i].values),
            "results agree");
  }
}

}  // namespace tenon::test
