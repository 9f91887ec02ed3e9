#include "support/suite.h"

#include <cstdlib>
#include <new>
#include <sstream>

#if defined(__x86_64__)
#include <cpuid.h>
#endif

namespace tenon::test {
namespace {

using testing::AssertionFailure;
using testing::AssertionSuccess;

Backend cpu_backend(std::string name, std::function<Result<Context>()> open) {
  static constexpr std::align_val_t kAlignment{64};
  return {std::move(name), std::move(open),
          [](size_t bytes) { return ::operator new(bytes, kAlignment); },
          [](void* memory) { ::operator delete(memory, kAlignment); }, [] {}};
}

std::vector<Target> isa_targets(Placement placement, const std::string& suffix) {
  std::vector<Target> targets;
  for (const std::string_view isa : supported_isas()) {
    std::string name(isa);
    std::replace_if(
        name.begin(), name.end(), [](char c) { return std::isalnum(c) == 0; }, '_');
    const auto open = [isa] {
      force_isa(isa).value();
      return Context();
    };
    targets.push_back({cpu_backend(name + suffix, open), placement});
  }
  return targets;
}

/// Splits all that can be split, where a ThreadPool alone would go by the clock.
class EagerPool final : public Executor {
 public:
  int concurrency() const override { return pool_.concurrency(); }
  bool is_worth_splitting(size_t /*bytes*/) override { return true; }
  void run(size_t count, void (*task)(void*, size_t), void* state) override {
    pool_.run(count, task, state);
  }

 private:
  ThreadPool pool_{3};
};

std::vector<Target> cpu_targets() {
  std::vector<Target> targets = isa_targets(Placement::kMargins, "");
  targets.push_back({cpu_backend("pool", [] {
    static EagerPool pool;
    return Context{.executor = &pool};
  })});
  return targets;
}

std::vector<Target> all_targets() {
  std::vector<Target> targets = cpu_targets();
  for (const Backend& backend : cuda_backends()) targets.push_back({backend});
  return targets;
}

/// Splitting work does not depend on the instruction set, so the best one stands for all.
std::vector<Target> large_targets() {
  std::vector<Target> targets = all_targets();
  targets.erase(targets.begin() + 1, targets.begin() + std::ssize(supported_isas()));
  return targets;
}

std::vector<Target> guarded_targets() {
  std::vector<Target> targets;
  for (const auto& [placement, suffix] :
       {std::pair(Placement::kPageStart, "_start"), std::pair(Placement::kPageEnd, "_end"),
        std::pair(Placement::kMixed, "_mixed")}) {
    for (const Target& target : isa_targets(placement, suffix)) targets.push_back(target);
  }
  return targets;
}

/// Adds the layouts of a call's tensors to a failure.
AssertionResult with_layouts(AssertionResult result, std::vector<View> views,
                             const std::vector<View>& more = {}) {
  if (result) return result;
  views.insert(views.end(), more.begin(), more.end());
  views.resize(std::min<size_t>(views.size(), 6));
  for (const View& view : views) {
    result << "\n  " << view.dtype() << view.shape() << " at " << view.data() << ", strides";
    for (const int64_t stride : view.strides()) result << " " << stride;
  }
  return result;
}

/// Call it straight after an operator, before anything else has cleared them.
void expect_clean_registers() { EXPECT_FALSE(upper_halves_are_dirty().value_or(false)); }

int from_front(int axis, const View& whole) {
  return axis < 0 ? axis + whole.shape().rank() : axis;
}

}  // namespace

// The second argument is the name of a suite, so this cannot be a loop.
#define TENON_RUN_ON(prefix, suite, targets)                          \
  INSTANTIATE_TEST_SUITE_P(prefix, suite, testing::ValuesIn(targets), \
                           testing::PrintToStringParamName())

TENON_RUN_ON(, CApiOperators, large_targets());
TENON_RUN_ON(, Convert, all_targets());
TENON_RUN_ON(, Crc32c, all_targets());
TENON_RUN_ON(, Fill, all_targets());
TENON_RUN_ON(, Pack, all_targets());
TENON_RUN_ON(, Pow, all_targets());
TENON_RUN_ON(, Ragged, all_targets());
TENON_RUN_ON(, Shift, all_targets());
TENON_RUN_ON(, Refusals, all_targets());
TENON_RUN_ON(, OpTable, all_targets());
TENON_RUN_ON(, Properties, all_targets());
TENON_RUN_ON(, Large, large_targets());
TENON_RUN_ON(, Layouts, all_targets());
TENON_RUN_ON(GuardPages, Layouts, guarded_targets());
TENON_RUN_ON(, Cpu, cpu_targets());
TENON_RUN_ON(, Strings, cpu_targets());
TENON_RUN_ON(, Streaming, cpu_targets());

AssertionResult succeeds(const Outcome& outcome) {
  return AssertionResult(outcome.status.ok()) << outcome.status.message();
}

AssertionResult fails(const Outcome& outcome, Words words, Code code) {
  const std::string_view message = outcome.status.message();
  if (outcome.status.ok()) return AssertionFailure() << "the call succeeded";
  if (outcome.status.code() != code) {
    return AssertionFailure() << "code " << static_cast<int>(outcome.status.code()) << ": "
                              << message;
  }
  for (const std::string_view& word : words) {
    const size_t at = message.find(word);
    if (&word == words.begin() ? at != 0 : at == std::string_view::npos) {
      return AssertionFailure() << "\"" << word << "\" is missing from: " << message;
    }
  }
  return AssertionSuccess();
}

#if defined(__x86_64__)

std::optional<bool> upper_halves_are_dirty() {
  const auto dirty = [] {
    constexpr unsigned kUpperHalves = 0x44;  // Of the 256-bit and the 512-bit registers.
    unsigned in_use = 0;
    asm volatile("xgetbv" : "=a"(in_use) : "c"(1) : "edx");
    return (in_use & kUpperHalves) != 0;
  };
  // Emulators report every register as in use, even straight after vzeroupper.
  static const bool can_tell = [&] {
    std::array<unsigned, 4> leaf = {};
    __get_cpuid_count(0xd, 1, leaf.data(), &leaf[1], &leaf[2], &leaf[3]);
    if ((leaf[0] & 4) == 0 || !supported_isas().front().starts_with("avx")) return false;
    asm volatile("vzeroupper");
    return !dirty();
  }();
  return can_tell ? std::optional(dirty()) : std::nullopt;
}

#else

std::optional<bool> upper_halves_are_dirty() { return std::nullopt; }

#endif

uint64_t seed() {
  const char* const text = std::getenv("TENON_TEST_SEED");
  return text == nullptr ? 0 : std::stoull(text);
}

Bytes expected_pow(DType dtype, const Bytes& bases, const Bytes& exponents) {
  if (!is_float(dtype)) return reference::integer_pow(dtype, bases, exponents);
  const Shape shape(bases.size() / size_of(dtype));
  return gather(*pow(*view_bytes(bases, dtype, shape), *view_bytes(exponents, dtype, shape)));
}

void OperatorTest::SetUp() {
  const Result<Context> opened = GetParam().backend.open();
  if (!opened.ok()) GTEST_SKIP() << opened.status().message();
  context = *opened;
  memory_.emplace(GetParam().backend, context.device, GetParam().placement, random);
}

Bytes OperatorTest::random_bytes(const Shape& shape, DType dtype) {
  Bytes bytes(*byte_size(shape, dtype));
  random.fill(bytes);
  return bytes;
}

Bytes OperatorTest::download(const View& tensor) {
  if (tensor.device() == Device()) return gather(tensor);
  Bytes bytes(*byte_size(tensor.shape(), tensor.dtype()));
  copy_into(*view_bytes(bytes, tensor.dtype(), tensor.shape()), tensor, context).value();
  return bytes;
}

AssertionResult OperatorTest::matches_model(const Status& status) {
  expect_clean_registers();
  const std::string difference = memory().difference();
  if (!status.ok()) return AssertionFailure() << status.message();
  return difference.empty() ? AssertionSuccess() : AssertionFailure() << difference;
}

AssertionResult OperatorTest::refuses(const Outcome& outcome, Words words, Code code) {
  const AssertionResult failed = fails(outcome, words, code);
  return failed ? matches_model({}) : failed;
}

AssertionResult OperatorTest::writes(const Status& status, const View& out, const Bytes& values) {
  expect_clean_registers();
  memory().expect(out, values);
  return with_layouts(matches_model(status), {out});
}

AssertionResult OperatorTest::gives(const Result<Tensor>& result, DType dtype, const Shape& shape,
                                    const Bytes& values) {
  if (AssertionResult intact = matches_model(result.status()); !intact) return intact;
  if (result->dtype() != dtype || result->shape() != shape || result->device() != context.device) {
    return AssertionFailure() << "got " << result->dtype() << result->shape() << " on "
                              << result->device() << ", not " << dtype << shape;
  }
  const Bytes actual = download(*result);
  if (actual.size() == values.size() &&
      (actual.empty() || std::memcmp(actual.data(), values.data(), values.size()) == 0)) {
    return AssertionSuccess();
  }
  const auto wrong = std::mismatch(actual.begin(), actual.end(), values.begin(), values.end());
  return AssertionFailure() << "byte " << wrong.first - actual.begin() << " differs: got "
                            << to_string(*view_bytes(actual, dtype, shape)) << ", not "
                            << to_string(*view_bytes(values, dtype, shape));
}

AssertionResult OperatorTest::checksums(const View& input) {
  const uint32_t expected = reference::crc32c(gather(input));
  const Result<uint32_t> crc = crc32c(input, context);
  expect_clean_registers();
  if (!crc.ok()) return succeeds(crc);
  if (*crc != expected) return with_layouts(AssertionFailure() << "wrong checksum", {input});
  const MutableView out = memory().dense({}, DType::kUInt32);
  return with_layouts(writes(crc32c_into(out, input, context), out, bytes_of({expected})), {input});
}

AssertionResult OperatorTest::fills(const MutableView& out) {
  Bytes value = random_bytes({}, out.dtype());
  // A value of one repeated byte can take a path of its own.
  if (random.one_in(4)) std::fill(value.begin(), value.end(), value[0]);
  if (out.dtype() == DType::kBool) value[0] &= std::byte{1};
  const Bytes expected = reference::repeat(value, out.shape().numel());
  return writes(fill(out, Scalar::load(out.dtype(), value.data()), context), out, expected);
}

AssertionResult OperatorTest::copies(const MutableView& out, const View& input) {
  memory().expect(out, gather(input));
  return with_layouts(matches_model(copy_into(out, input, context)), {out, input});
}

AssertionResult OperatorTest::packs(const MutableView& out, const std::vector<View>& inputs,
                                    int axis) {
  memory().expect(out, reference::join(inputs, from_front(axis, out)));
  return with_layouts(matches_model(pack_into(out, inputs, axis, context)), {out}, inputs);
}

AssertionResult OperatorTest::concats(const MutableView& out, const std::vector<View>& inputs,
                                      int axis) {
  memory().expect(out, reference::join(inputs, from_front(axis, out)));
  return with_layouts(matches_model(concat_into(out, inputs, axis, context)), {out}, inputs);
}

AssertionResult OperatorTest::unpacks(const std::vector<MutableView>& outs, const View& input,
                                      int axis) {
  const std::vector<Bytes> parts = reference::cut(outs, input, from_front(axis, input));
  for (size_t i = 0; i < outs.size(); ++i) memory().expect(outs[i], parts[i]);
  return with_layouts(matches_model(unpack_into(outs, input, axis, context)), {input},
                      {outs.begin(), outs.end()});
}

AssertionResult OperatorTest::splits(const std::vector<MutableView>& outs, const View& input,
                                     int axis) {
  const std::vector<Bytes> parts = reference::cut(outs, input, from_front(axis, input));
  for (size_t i = 0; i < outs.size(); ++i) memory().expect(outs[i], parts[i]);
  return with_layouts(matches_model(split_into(outs, input, axis, context)), {input},
                      {outs.begin(), outs.end()});
}

AssertionResult OperatorTest::packs_and_unpacks(const MutableView& whole,
                                                const std::vector<MutableView>& parts, int axis) {
  if (AssertionResult packed = packs(whole, {parts.begin(), parts.end()}, axis); !packed) {
    return packed << "\n  in pack";
  }
  memory().write(whole, random_bytes(whole.shape(), whole.dtype()));
  return unpacks(parts, whole, axis);
}

AssertionResult OperatorTest::concats_and_splits(const MutableView& whole,
                                                 const std::vector<MutableView>& parts, int axis) {
  if (AssertionResult joined = concats(whole, {parts.begin(), parts.end()}, axis); !joined) {
    return joined << "\n  in concat";
  }
  memory().write(whole, random_bytes(whole.shape(), whole.dtype()));
  return splits(parts, whole, axis);
}

AssertionResult OperatorTest::pads(const MutableView& out, const std::vector<View>& inputs,
                                   Side side) {
  Bytes padding = random_bytes({}, out.dtype());
  if (out.dtype() == DType::kBool) padding[0] &= std::byte{1};
  memory().expect(out, reference::pad(out.shape(), inputs, padding, side));
  const Scalar value = Scalar::load(out.dtype(), padding.data());
  return with_layouts(matches_model(pack_padded_into(out, inputs, value, side, context)), {out},
                      inputs);
}

AssertionResult OperatorTest::raises(const MutableView& out, const View& base,
                                     const View& exponent) {
  memory().expect(out, expected_pow(out.dtype(), reference::broadcast(base, out.shape()),
                                    reference::broadcast(exponent, out.shape())));
  return with_layouts(matches_model(pow_into(out, base, exponent, context)), {out, base, exponent});
}

AssertionResult OperatorTest::raises_samples(const MutableView& out, const MutableView& base,
                                             const MutableView& exponent, Place place) {
  const DType dtype = out.dtype();
  auto [bases, exponents] =
      pow_samples(dtype, place, std::max(base.shape().numel(), exponent.shape().numel()), random);
  bases.resize(*byte_size(base.shape(), dtype));
  exponents.resize(*byte_size(exponent.shape(), dtype));
  memory().write(base, bases);
  memory().write(exponent, exponents);
  return raises(out, base, exponent);
}

}  // namespace tenon::test
