// Memory, transfers, devices, graphs and errors.
#include <array>
#include <functional>

#include "cuda/fixtures.h"

namespace tenon::test {
namespace {

using testing::Each;
using testing::ElementsAre;

TEST_P(Cuda, AllocatesOnItsDevice) {
  const Tensor tensor = full({3, 5}, 7, DType::kInt32, context).value();
  EXPECT_EQ(tensor.device(), context.device);
  EXPECT_EQ(reinterpret_cast<uintptr_t>(tensor.data()) % Tensor::kAlignment, 0U);
  EXPECT_THAT(download<int32_t>(tensor), Each(7));
  EXPECT_EQ(empty({3, 0}, DType::kInt32, context)->device(), context.device);
}

TEST_P(Cuda, CarriesOnAfterRunningOutOfMemory) {
  EXPECT_THAT(empty(int64_t{1} << 50, DType::kUInt8, context).status(),
              Fails(Code::kDeviceError, "out of memory"));
  EXPECT_EQ(download<int32_t>(upload(counting(9))), counting(9));
}

TEST_P(Cuda, TransfersBetweenAnyTwoLayouts) {
  const Shape shape(5, 70, 33);
  const auto layouts = [&](const MutableView& room) {
    const auto with = [&](List<int64_t> strides) {
      return view(room.data(), room.dtype(), shape, strides, room.device()).value();
    };
    const MutableView dense = with({2310, 33, 1});
    return std::array{dense,
                      with({1, 5, 350}),
                      with({2800, 40, 1}),
                      with({2, 330, 10}),
                      dense.flip(1).value(),
                      with({33, 200, 1}).flip(2).value()};
  };
  const std::vector<int32_t> untouched(24'000, -1);
  std::vector<int32_t> source = counting(untouched.size());
  Tensor device_source = upload(source);

  for (size_t from = 0; from < 6; ++from) {
    for (size_t to = 0; to < 6; ++to) {
      SCOPED_TRACE(testing::Message() << "layout " << from << " to " << to);
      std::vector<int32_t> expected = untouched;
      copy_into(layouts(view(expected))[to], layouts(view(source))[from]).value();

      Tensor uploaded = upload(untouched);
      copy_into(layouts(uploaded)[to], layouts(view(source))[from], context).value();
      EXPECT_TRUE(download<int32_t>(uploaded) == expected);

      std::vector<int32_t> downloaded = untouched;
      copy_into(layouts(view(downloaded))[to], layouts(device_source)[from], context).value();
      EXPECT_TRUE(downloaded == expected);
    }
  }
}

TEST_P(Cuda, TransfersBroadcastViews) {
  const std::vector<int32_t> row = {4, 5, 6};
  const Tensor uploaded = copy(view(row).broadcast_to({2, 3}).value(), context).value();
  EXPECT_THAT(download<int32_t>(uploaded), ElementsAre(4, 5, 6, 4, 5, 6));
  const View column = uploaded.select(0, 0).unsqueeze(1).broadcast_to({3, 2}).value();
  EXPECT_THAT(download<int32_t>(column), ElementsAre(4, 4, 5, 5, 6, 6));
}

TEST_P(Cuda, RefusesAViewOnAnotherDevice) {
  std::vector<int32_t> host = counting(4);
  Tensor tensor = upload(host);
  const Device next = {Device::kCuda, context.device.index + 1};
  const MutableView elsewhere(tensor.data(), DType::kInt32, 4, next);
  const auto is_refused = Fails(Code::kInvalidArgument, "but must be on");

  EXPECT_THAT(fill(view(host), 9, context), is_refused);
  EXPECT_THAT(fill(elsewhere, 9, context), is_refused);
  EXPECT_THAT(fill(tensor, 9), is_refused);
  EXPECT_THAT(copy_into(elsewhere, view(host), context), is_refused);
  EXPECT_THAT(pow_into(tensor, tensor, view(host), context), is_refused);
  EXPECT_THAT(pack({tensor, elsewhere}, 0, context).status(), is_refused);
  EXPECT_THAT(crc32c(view(host), context).status(), is_refused);
  EXPECT_EQ(host, counting(4));
  EXPECT_EQ(download<int32_t>(tensor), counting(4));
}

TEST_P(Cuda, ReplaysACapturedJobOnNewInputs) {
  constexpr int64_t kPixels = 1001;
  const auto job = [](const View& planes, const MutableView& batch, const MutableView& pixels,
                      const MutableView& crc, const Context& where) {
    pack_into(pixels, {*planes.select(0, 0), *planes.select(0, 1)}, -1, where).value();
    pow_into(pixels, pixels, 2.2, where).value();
    pack_padded_into(batch, {pixels, *pixels.slice(0, 0, 500)}, -1, where).value();
    fill(*batch.select(1, 0), 3, where).value();
    crc32c_into(crc, batch, where).value();
  };
  const auto buffers = [](const Context& where) {
    return std::array{*empty({2, kPixels}, DType::kFloat32, where),
                      *empty({2, kPixels, 2}, DType::kFloat32, where),
                      *empty({kPixels, 2}, DType::kFloat32, where),
                      *full({}, 0, DType::kUInt32, where)};
  };
  auto host = buffers({});
  auto device = buffers(context);
  const Replay replay =
      GetParam().capture([&] { job(device[0], device[1], device[2], device[3], context); }).value();
  EXPECT_THAT(download<uint32_t>(device[3]), ElementsAre(0)) << "capturing ran the work";

  for (const float first : {0.5F, 7.0F}) {
    const std::span planes = host[0].span<float>().value();
    std::iota(planes.begin(), planes.end(), first);
    copy_into(device[0], host[0], context).value();
    replay().value();
    job(host[0], host[1], host[2], host[3], {});
    EXPECT_THAT(download<uint32_t>(device[3]), ElementsAre((*host[3].span<uint32_t>())[0]));
  }
}

TEST_P(Cuda, RefusesToWaitDuringACaptureAndKeepsItValid) {
  std::vector<int32_t> host = counting(4);
  Tensor tensor = upload(host);
  const Tensor root = full({}, 0.5, DType::kFloat32, context).value();
  const auto cannot_wait = Fails(Code::kUnsupported, "cannot be captured");
  const auto work = [&] {
    EXPECT_THAT(pow_into(tensor, tensor, root, context), cannot_wait);
    EXPECT_THAT(crc32c(tensor, context).status(), cannot_wait);
    EXPECT_THAT(pow_into(tensor, tensor, tensor, context), cannot_wait);
    EXPECT_THAT(copy_into(tensor, view(host), context), cannot_wait);
    EXPECT_THAT(copy_into(view(host), tensor, context), cannot_wait);
    EXPECT_EQ(GetParam().backend.open().value(), context);
    pow_into(tensor, tensor, 2, context).value();
  };
  GetParam().capture(work).value()().value();
  EXPECT_THAT(download<int32_t>(tensor), ElementsAre(0, 1, 4, 9));
}

TEST_P(Cuda, WritesAChecksumAtAnyAddress) {
  const Tensor digits = upload(std::vector<uint8_t>{'1', '2', '3', '4', '5', '6', '7', '8', '9'});
  Tensor bytes = full(6, 0, DType::kUInt8, context).value();
  const MutableView out(bytes.slice(0, 1, 5)->data(), DType::kUInt32, {}, context.device);
  GetParam().capture([&] { crc32c_into(out, digits, context).value(); }).value()().value();
  EXPECT_THAT(download<uint8_t>(bytes), ElementsAre(0, 0x83, 0x92, 0x06, 0xe3, 0));
}

// It calls the backend's table, so that no check of the operator's comes first.
TEST_P(Cuda, RaisesAndSearchesElementsAtAnyAddress) {
  const std::vector<int32_t> values = {0, 1, 2, 3, 4, 5, -6, 7, 8};
  Tensor bytes = empty(64, DType::kUInt8, context).value();
  for (const int skew : {1, 2, 3}) {
    const MutableView odd(bytes.slice(0, skew, 64)->data(), DType::kInt32, 9, context.device);
    copy_into(odd, view(values), context).value();
    const detail::Negative negative =
        context.backend->find_negative(detail::ScanPlan(odd.raw()), context).value();
    EXPECT_EQ(negative.index, 6);
    EXPECT_EQ(negative.value, -6);
    context.backend->pow(detail::PowPlan(odd.raw(), &odd.raw(), nullptr, 3), context).value();
    EXPECT_THAT(download<int32_t>(odd), ElementsAre(0, 1, 8, 27, 64, 125, -216, 343, 512));
  }
}

TEST_F(OnHost, FreesATensorOnItsStream) {
  Tensor tensor = empty(8, DType::kInt8, context).value();
  EXPECT_EQ(runtime.live_allocations(), 1);
  tensor = empty(0, DType::kInt8, context).value();
  EXPECT_EQ(runtime.live_allocations(), 0);
}

TEST_F(OnHost, DoesNotWaitUnlessItMust) {
  const Tensor floats = full(100, 2, DType::kFloat32, context).value();
  const Tensor naturals = full(100, 2, DType::kUInt32, context).value();
  Tensor crc = empty({}, DType::kUInt32, context).value();
  crc32c_into(crc, *pack({floats, *pow(floats, floats, context)}, 1, context), context).value();
  crc32c_into(crc, *pow(naturals, naturals, context), context).value();
  crc32c_into(crc, *pow(floats, naturals, context), context).value();
  EXPECT_EQ(stream.waits, 0);
  crc32c(floats, context).value();
  EXPECT_EQ(stream.waits, 1);
}

TEST_F(OnHost, LeavesTheCallersDeviceCurrentAndDoesNotStartIt) {
  stream.device = 2;
  context = runtime.context(&stream).value();
  {
    Tensor tensor = upload(counting(5));
    EXPECT_EQ(tensor.device(), (Device{Device::kCuda, 2}));
    EXPECT_EQ(download<int32_t>(tensor), counting(5));
    stream.calls_until_failure = 0;
    EXPECT_FALSE(fill(tensor, 1, context).ok());
    EXPECT_EQ(*runtime.current_device(), 0);
  }
  EXPECT_EQ(*runtime.current_device(), 0);
  EXPECT_EQ(runtime.started_devices, 1U << 2);
}

TEST_F(OnHost, ReportsTheFailureOfEachRuntimeCallAndLeaksNothing) {
  std::vector<int32_t> host = counting(8192);
  Tensor tensor = upload(host);
  const Tensor negative = upload(std::vector<int32_t>{1, -1});
  const MutableView matrix = tensor.reshape({64, 128}).value();
  const MutableView odd(static_cast<std::byte*>(tensor.data()) + 1, DType::kUInt32, {},
                        context.device);
  const std::vector<View> many(1100, *matrix.slice(0, 0, 1));
  const std::vector<View> columns(130, *tensor.slice(0, 0, 40));
  const std::function<Status()> calls[] = {
      [&] { return full(9, 1, DType::kInt8, context).status(); },
      [&] {
        return copy(*matrix.permute({1, 0}), context).status();
      },
      [&] { return copy_into(*tensor.slice(0, 0, 8, 2), *view(host).slice(0, 0, 12, 3), context); },
      [&] { return copy_into(*view(host).slice(0, 0, 8, 2), *tensor.slice(0, 0, 12, 3), context); },
      [&] { return pack(many, 0, context).status(); },
      [&] { return pack(columns, 1, context).status(); },
      [&] {
        return pack_padded({matrix, *matrix.slice(1, 0, 5)}, 0, context).status();
      },
      [&] { return pow(tensor, tensor, context).status(); },
      [&] { return pow(negative, negative, context).status(); },
      [&] { return crc32c(*tensor.slice(0, 1, 99), context).status(); },
      [&] { return crc32c_into(odd, negative, context); },
      [&] { return convert(tensor, DType::kFloat16, context).status(); },
      [&] { return copy_into(*tensor.slice(0, 1, 9), *tensor.slice(0, 0, 8), context); },
      [&] {
        return copy_with_crc32c({*view(host).slice(0, 0, 2)}, {negative}, *odd.unsqueeze(0),
                                context);
      },
  };
  for (const auto& call : calls) {
    SCOPED_TRACE(testing::Message() << "call " << &call - calls);
    int successes = 0;
    for (;; ++successes) {
      stream.calls_until_failure = successes;
      const Status status = call();
      EXPECT_EQ(runtime.live_allocations(), 2);
      if (stream.calls_until_failure.exchange(-1) >= 0) break;
      EXPECT_THAT(status, Fails(Code::kDeviceError, "planted failure"));
    }
    EXPECT_GE(successes, 2);
  }
}

}  // namespace

INSTANTIATE_TEST_SUITE_P(, Cuda, testing::Values(host_launcher_target(), gpu_target()),
                         testing::PrintToStringParamName());

}  // namespace tenon::test
