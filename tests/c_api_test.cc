// The C API, against the C++ calls that it stands for.
#include "tenon/c_api.h"

#include <deque>

#include "c_api/boundary.h"
#include "support/suite.h"

namespace tenon::test {
namespace {

using enum DType;

TEST(CApi, StructsHaveTheirLayoutForGood) {
  using Offsets = std::vector<size_t>;
  EXPECT_EQ((Offsets{offsetof(tenon_error, message), sizeof(tenon_error)}), (Offsets{4, 1024}));
  EXPECT_EQ((Offsets{offsetof(tenon_tensor, dtype), offsetof(tenon_tensor, rank),
                     offsetof(tenon_tensor, shape), offsetof(tenon_tensor, strides),
                     offsetof(tenon_tensor, device), offsetof(tenon_tensor, device_index),
                     sizeof(tenon_tensor)}),
            (Offsets{8, 12, 16, 24, 32, 36, 40}));
  EXPECT_EQ((Offsets{offsetof(tenon_scalar, dtype), sizeof(tenon_scalar)}), (Offsets{16, 20}));
  EXPECT_EQ((Offsets{offsetof(tenon_partial_int, kind), sizeof(tenon_partial_int)}),
            (Offsets{8, 16}));
  EXPECT_EQ((Offsets{offsetof(tenon_type, rank), offsetof(tenon_type, dims),
                     offsetof(tenon_type, value_count), offsetof(tenon_type, values),
                     sizeof(tenon_type)}),
            (Offsets{4, 8, 136, 144, 400}));
  EXPECT_EQ((Offsets{offsetof(tenon_spec, rank), offsetof(tenon_spec, shape), sizeof(tenon_spec)}),
            (Offsets{4, 8, 72}));
  EXPECT_EQ((Offsets{offsetof(tenon_attributes, dtype), offsetof(tenon_attributes, sizes),
                     offsetof(tenon_attributes, size_count), offsetof(tenon_attributes, padding),
                     offsetof(tenon_attributes, side), sizeof(tenon_attributes)}),
            (Offsets{4, 8, 16, 24, 32, 40}));
}

TEST(CApi, NumbersAreFixedForGood) {
  // clang-format off
  const std::vector<std::pair<int, DType>> dtypes{
      {TENON_BOOL, kBool}, {TENON_INT8, kInt8}, {TENON_UINT8, kUInt8}, {TENON_INT16, kInt16},
      {TENON_UINT16, kUInt16}, {TENON_INT32, kInt32}, {TENON_UINT32, kUInt32},
      {TENON_INT64, kInt64}, {TENON_UINT64, kUInt64}, {TENON_FLOAT8_E4M3FN, kFloat8E4M3FN},
      {TENON_FLOAT8_E5M2, kFloat8E5M2}, {TENON_FLOAT16, kFloat16}, {TENON_BFLOAT16, kBFloat16},
      {TENON_FLOAT32, kFloat32}, {TENON_FLOAT64, kFloat64}, {TENON_COMPLEX64, kComplex64},
      {TENON_COMPLEX128, kComplex128}, {TENON_QINT8, kQInt8}, {TENON_QUINT8, kQUInt8},
      {TENON_QINT32, kQInt32}, {20, kString}, {TENON_FLOAT8_E3M4, kFloat8E3M4},
      {TENON_FLOAT8_E4M3, kFloat8E4M3}, {TENON_FLOAT8_E4M3B11FNUZ, kFloat8E4M3B11FNUZ},
      {TENON_FLOAT8_E4M3FNUZ, kFloat8E4M3FNUZ}, {TENON_FLOAT8_E5M2FNUZ, kFloat8E5M2FNUZ},
      {TENON_FLOAT8_E8M0FNU, kFloat8E8M0FNU}};
  // clang-format on
  ASSERT_EQ(dtypes.size(), static_cast<size_t>(detail::kNoDType));
  for (int position = 0; const auto& [number, dtype] : dtypes) {
    EXPECT_EQ(number, position++);
    EXPECT_EQ(number, static_cast<int>(dtype));
    EXPECT_EQ(tenon_size_of(number), dtype == kString ? 0 : size_of(dtype));
  }
  const auto count_up = [](auto... numbers) {
    int position = 0;
    return ((static_cast<int>(numbers) == position++) && ...);
  };
  EXPECT_TRUE(count_up(TENON_OK, TENON_INVALID_ARGUMENT, TENON_UNSUPPORTED, TENON_OUT_OF_MEMORY,
                       TENON_DEVICE_ERROR));
  EXPECT_TRUE(count_up(Code::kOk, Code::kInvalidArgument, Code::kUnsupported, Code::kOutOfMemory,
                       Code::kDeviceError));
  EXPECT_TRUE(count_up(TENON_CPU, TENON_CUDA, TENON_MANAGED) &&
              count_up(Device::kCpu, Device::kCuda, Device::kManaged));
  EXPECT_TRUE(count_up(TENON_SIDE_END, TENON_SIDE_START) && count_up(Side::kEnd, Side::kStart));
  EXPECT_TRUE(count_up(TENON_NUMBER, TENON_SYMBOL, TENON_UNKNOWN));
}

TEST(CApi, ChecksumsBytes) {
  const uint32_t head = tenon_crc32c("1234", 4);
  EXPECT_EQ(tenon_crc32c_extend(head, "56789", 5), 0xe3069283);
  EXPECT_EQ(tenon_crc32c_combine(head, tenon_crc32c("56789", 5), 5), 0xe3069283);
  EXPECT_EQ(tenon_crc32c_mask(0xe3069283), 0xc78ab0e5);
  EXPECT_EQ(tenon_crc32c_unmask(0xc78ab0e5), 0xe3069283);
}

/// Describes views to C, for as long as it lasts.
class Describer {
 public:
  const tenon_tensor* operator()(const View& tensor) { return list({tensor}); }

  const tenon_tensor* list(const std::vector<View>& tensors) {
    std::vector<tenon_tensor>& described = lists_.emplace_back();
    for (const View& given : tensors) {
      const View& kept = views_.emplace_back(given);
      described.push_back({const_cast<void*>(kept.data()), static_cast<tenon_dtype>(kept.dtype()),
                           kept.shape().rank(), kept.shape().dims().data(),
                           kept.is_dense() ? nullptr : kept.strides().data(), kept.device().kind,
                           kept.device().index});
    }
    return described.data();
  }

 private:
  std::deque<View> views_;
  std::deque<std::vector<tenon_tensor>> lists_;
};

/// Runs call(tenon_error*), and gives its outcome as a Status.
template <class Call>
Status status_of(Call call) {
  tenon_error error = {};
  const tenon_code code = call(&error);
  EXPECT_EQ(error.code, code);
  return {static_cast<Code>(code), error.message};
}

#define TENON_C(function, ...) \
  status_of([&](tenon_error* error) { return tenon_##function(__VA_ARGS__, error); })

TEST_P(CApiOperators, ComputeElementByElement) {
  Describer c;
  const tenon_context on{context, {}};
  const MutableView out = *memory().dense(2, kFloat32).flip(0);
  const View x = memory().of({2.0F, 3.0F});
  const View y = memory().of({3.0F, 2.0F});
  const auto holds = [&](const Status& status, float first, float second) {
    return writes(status, out, bytes_of({first, second}));
  };
  const std::vector<int64_t> dims{2};
  EXPECT_TRUE(holds(TENON_C(fill, c(out), tenon_real(1.5), &on), 1.5, 1.5));
  EXPECT_TRUE(
      holds(TENON_C(full_into, c(out), c(view(dims)), c(memory().scalar(7.0F)), &on), 7, 7));
  EXPECT_TRUE(holds(TENON_C(pow_into, c(out), c(x), c(y), &on), 8, 9));
  EXPECT_TRUE(
      holds(TENON_C(pow_scalar_exponent_into, c(out), c(x), tenon_integer(4), &on), 16, 81));
  EXPECT_TRUE(holds(TENON_C(pow_scalar_base_into, c(out), tenon_integer(4), c(x), &on), 16, 64));
  EXPECT_TRUE(holds(TENON_C(copy_into, c(out), c(x), &on), 2, 3));
  EXPECT_TRUE(holds(TENON_C(copy_async_into, c(out), c(y), &on), 3, 2));
  const View bytes = memory().of<int8_t>({-1, 5});
  EXPECT_TRUE(holds(TENON_C(convert_into, c(out), c(bytes), &on), -1, 5));
  EXPECT_TRUE(holds(TENON_C(convert_scaled_into, c(out), c(bytes), c(x), c(y), &on), 1, 17));
  EXPECT_TRUE(holds(
      TENON_C(convert_scalar_scaled_into, c(out), c(bytes), tenon_real(2), tenon_integer(1), &on),
      -1, 11));
}

TEST_P(CApiOperators, JoinPadAndChecksum) {
  Describer c;
  const tenon_context on{context, {}};
  const MutableView square = memory().dense({2, 2}, kInt32);
  const MutableView flat = *square.reshape(4);
  const View a = memory().of({1, 2});
  const View b = memory().of({3, 4});
  const MutableView back = memory().dense({2, 2}, kInt32);
  const tenon_tensor* const rows = c.list({*back.select(0, 1), *back.select(0, 0)});
  EXPECT_TRUE(writes(TENON_C(pack_into, c(square), c.list({a, b}), 2, -1, &on), square,
                     bytes_of({1, 3, 2, 4})));
  EXPECT_TRUE(
      writes(TENON_C(unpack_into, rows, 2, c(square), 1, &on), back, bytes_of({3, 4, 1, 2})));
  EXPECT_TRUE(writes(TENON_C(concat_into, c(flat), c.list({b, a}), 2, 0, &on), square,
                     bytes_of({3, 4, 1, 2})));
  EXPECT_TRUE(writes(TENON_C(split_into, rows, 2, c(flat), 0, &on), back, bytes_of({1, 2, 3, 4})));
  EXPECT_TRUE(writes(TENON_C(pack_padded_into, c(square), c.list({memory().of({5}), a}), 2,
                             tenon_integer(9), TENON_SIDE_START, &on),
                     square, bytes_of({9, 5, 1, 2})));

  const std::vector<int32_t> offsets{0, 1, 2};
  const tenon_tensor* const cuts = c(view(offsets));
  const MutableView values = memory().dense(2, kInt32);
  EXPECT_TRUE(writes(
      TENON_C(pad_ragged_into, c(square), c(a), cuts, tenon_integer(8), TENON_SIDE_START, &on),
      square, bytes_of({8, 1, 8, 2})));
  EXPECT_TRUE(writes(TENON_C(unpad_ragged_into, c(values), c(square), cuts, TENON_SIDE_START, &on),
                     values, bytes_of({1, 2})));
  EXPECT_TRUE(writes(TENON_C(ragged_mask_into, c(square), cuts, TENON_SIDE_END, &on), square,
                     bytes_of({1, 0, 1, 0})));

  const MutableView crcs = memory().dense(2, kUInt32);
  const uint32_t of_a = reference::crc32c(gather(a));
  const uint32_t of_b = reference::crc32c(gather(b));
  EXPECT_TRUE(writes(TENON_C(crc32c_into, c(*crcs.select(0, 1)), c(a), &on), *crcs.select(0, 1),
                     bytes_of({of_a})));
  EXPECT_TRUE(writes(TENON_C(crc32c_each_into, c(crcs), c.list({b, a}), 2, &on), crcs,
                     bytes_of({of_b, of_a})));
  memory().expect(back, bytes_of({3, 4, 1, 2}));
  EXPECT_TRUE(writes(TENON_C(copy_with_crc32c, rows, c.list({a, b}), 2, c(crcs), &on), crcs,
                     bytes_of({of_a, of_b})));
}

TEST(CApi, TakesLongListsOnAPool) {
  Describer c;
  tenon_context* pool = nullptr;
  EXPECT_TRUE(fails(TENON_C(context_with_threads, &pool, 0), {"ThreadPool", "0"}));
  EXPECT_EQ(pool, nullptr);
  ASSERT_TRUE(succeeds(TENON_C(context_with_threads, &pool, 3)));
  EXPECT_EQ(pool->context.executor->concurrency(), 3);
  const Tensor row = *full(20'000, 7, kInt32);
  for (const size_t count : {size_t{64}, size_t{65}}) {
    const std::vector<View> inputs(count, row);
    const Tensor out = *full({count, 20'000}, 0, kInt32);
    EXPECT_TRUE(succeeds(TENON_C(pack_into, c(out), c.list(inputs), count, 0, pool)));
    EXPECT_EQ(*crc32c(out), *crc32c(*pack(inputs)));
  }
  tenon_context_free(pool);
  tenon_context_free(nullptr);
}

TEST(CApi, NamesWhatIsWrongWithAnArgument) {
  int32_t number = 5;
  const int64_t negative = -1;
  const tenon_tensor good{&number, TENON_INT32, 0, nullptr, nullptr, TENON_CPU, 0};
  const auto refused = [&](auto spoil, std::string_view reason) {
    std::array list{good, good};
    spoil(list[1]);
    EXPECT_TRUE(fails(TENON_C(fill, &list[1], tenon_integer(1), nullptr), {"fill: out", reason}));
    EXPECT_TRUE(
        fails(TENON_C(pack_into, &good, list.data(), 2, 0, nullptr), {"pack: inputs[1]", reason}));
  };
  refused([](tenon_tensor& t) { t.dtype += 256; }, "dtype 261");
  refused([](tenon_tensor& t) { t.dtype = 20; }, "dtype 20");
  refused([](tenon_tensor& t) { t.rank = 9; }, "rank 9");
  refused([](tenon_tensor& t) { t.rank = -1; }, "rank -1");
  refused([](tenon_tensor& t) { t.rank = 1; }, "shape is null");
  refused([](tenon_tensor& t) { t.device = 3; }, "device 3");
  refused([](tenon_tensor& t) { t.device = TENON_CUDA; }, "cuda:0");
  refused([](tenon_tensor& t) { t.data = nullptr; }, "data is null");
  refused([&](tenon_tensor& t) { t.rank = 1, t.shape = t.strides = &negative; }, "negative");
  EXPECT_TRUE(fails(TENON_C(copy_into, &good, nullptr, nullptr), {"copy", "input is null"}));
  EXPECT_TRUE(
      fails(TENON_C(concat_into, &good, nullptr, 1, 0, nullptr), {"concat", "inputs is null"}));
  EXPECT_TRUE(
      fails(TENON_C(fill, &good, (tenon_scalar{{}, 20}), nullptr), {"fill", "value", "dtype 20"}));
  EXPECT_TRUE(
      fails(TENON_C(ragged_mask_into, &good, &good, 2, nullptr), {"ragged_mask", "side is 2"}));
  EXPECT_TRUE(fails(TENON_C(convert_into, &good, &good, nullptr), {"convert"}, Code::kUnsupported));
  EXPECT_EQ(tenon_fill(&good, tenon_real(0.5), nullptr, nullptr), TENON_INVALID_ARGUMENT);
  EXPECT_EQ(number, 5);
}

TEST(CApi, ListsTheOpTable) {
  for (size_t i = 0; i < ops().size(); ++i) {
    EXPECT_EQ(tenon_op_name(tenon_op_at(i)), ops()[i].name);
    EXPECT_EQ(tenon_find_op(tenon_op_name(tenon_op_at(i))), tenon_op_at(i));
  }
  EXPECT_EQ(tenon_op_at(ops().size()), nullptr);
  EXPECT_EQ(tenon_find_op("Softmax"), nullptr);
  EXPECT_TRUE(fails(TENON_C(op_execute, nullptr, nullptr, 0, nullptr, 0, nullptr, nullptr),
                    {"op_execute", "op is null"}));
}

TEST(CApi, InfersSymbolsAndValues) {
  std::array<tenon_type, 2> inputs{{{TENON_INT64,
                                     1,
                                     {{3, TENON_NUMBER}},
                                     3,
                                     {{4, TENON_SYMBOL}, {0, TENON_UNKNOWN}, {-1, TENON_NUMBER}}},
                                    {TENON_INT64, 1, {{1, TENON_NUMBER}}, 1, {{8, TENON_NUMBER}}}}};
  const auto text = [](const tenon_partial_int* first, int count) {
    std::string joined;
    for (const auto& [number, kind] : std::span(first, static_cast<size_t>(count))) {
      joined += kind == TENON_UNKNOWN
                    ? "? "
                    : (kind == TENON_SYMBOL ? "s" : "") + std::to_string(number) + " ";
    }
    return joined;
  };
  const tenon_op* const concat = tenon_find_op("Concat");
  tenon_type result = {};
  ASSERT_TRUE(succeeds(TENON_C(op_validate, concat, &result, 1, inputs.data(), 2, nullptr)));
  EXPECT_EQ(text(result.dims, result.rank), "4 ");
  EXPECT_EQ(text(result.values, result.value_count), "s4 ? -1 8 ");

  inputs = {{{TENON_FLOAT32, 2, {{7, TENON_SYMBOL}, {3, TENON_NUMBER}}, 0, {}},
             {TENON_FLOAT32, -1, {}, 0, {}}}};
  tenon_attributes attributes = {};
  attributes.axis = 1;
  int32_t level = 0;
  ASSERT_TRUE(succeeds(
      TENON_C(op_nnapi_feature_level, concat, &level, &result, 1, inputs.data(), 2, &attributes)));
  EXPECT_EQ(text(result.dims, result.rank), "s7 ? ");
  EXPECT_EQ(level, 3);

  inputs[0].dims[1].kind = 3;
  EXPECT_TRUE(fails(TENON_C(op_validate, concat, &result, 1, inputs.data(), 2, nullptr),
                    {"op_validate", "inputs[0].dims[1]", "kind 3"}));
  inputs[0].value_count = 17;
  EXPECT_TRUE(fails(TENON_C(op_validate, concat, &result, 1, inputs.data(), 2, nullptr),
                    {"op_validate", "inputs[0]", "17"}));
}

TEST_P(CApiOperators, RunThroughTheOpTable) {
  Describer c;
  const tenon_context on{context, {}};
  const tenon_op* const split = tenon_find_op("Split");
  const View input = memory().holding(bytes_of({1, 2, 3}), kInt32, {1, 3});
  const std::array<int64_t, 2> sizes{1, 2};
  const tenon_scalar padding = tenon_integer(9);
  const tenon_attributes attributes{1, TENON_FLOAT16, sizes.data(), 2, &padding, TENON_SIDE_START};
  std::array<tenon_spec, 2> specs = {};
  ASSERT_TRUE(succeeds(TENON_C(op_prepare, split, specs.data(), 2, c(input), 1, &attributes)));
  EXPECT_EQ(std::tuple(specs[1].dtype, specs[1].rank, specs[1].shape[0], specs[1].shape[1]),
            std::tuple(+TENON_INT32, 2, 1, 2));
  const MutableView head = memory().dense({1, 1}, kInt32);
  const MutableView tail = memory().dense({1, 2}, kInt32);
  memory().expect(head, bytes_of({1}));
  EXPECT_TRUE(
      writes(TENON_C(op_execute, split, c.list({head, tail}), 2, c(input), 1, &attributes, &on),
             tail, bytes_of({2, 3})));

  ASSERT_TRUE(succeeds(
      TENON_C(op_prepare, tenon_find_op("Convert"), specs.data(), 1, c(input), 1, &attributes)));
  EXPECT_EQ(specs[0].dtype, TENON_FLOAT16);
  const MutableView padded = memory().dense({2, 2}, kInt32);
  EXPECT_TRUE(writes(TENON_C(op_execute, tenon_find_op("PackPadded"), c(padded), 1,
                             c.list({*head.select(0, 0), *tail.select(0, 0)}), 2, &attributes, &on),
                     padded, bytes_of({9, 1, 2, 3})));
}

}  // namespace
}  // namespace tenon::test
