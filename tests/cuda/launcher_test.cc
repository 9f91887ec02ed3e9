// The host launcher must catch what a GPU would punish. Each kernel here has a planted fault.
#include <array>

#include "cuda/fixtures.h"
#include "cuda/host_block.h"

namespace tenon::test {
namespace {

using namespace detail::cuda;

template <class Kernel>
Status launch(const Kernel& kernel, uint64_t blocks = 1) {
  return HostKernel::of<Kernel>().run(&kernel, blocks);
}

/// Each thread reads what its neighbour wrote, which ascending order would get right by luck.
template <bool kBarrier>
struct PassAlong {
  struct Shared {
    uint32_t values[kThreads];
  };

  void run(HostBlock& block, Shared& shared) const {
    const auto write = [&](uint32_t thread) { shared.values[thread] = thread; };
    const auto read = [&](uint32_t thread) {
      if (thread > 0 && shared.values[thread - 1] != thread - 1) ++*mistakes;
    };
    if (kBarrier) block.phase(write);
    block.phase([&](uint32_t thread) {
      if (!kBarrier) write(thread);
      read(thread);
    });
  }

  int* mistakes;
};

struct CopyVector {
  using Shared = NoShared;
  void run(HostBlock& /*block*/, Shared& /*shared*/) const {
    store(to, load<Vector<uint8_t>>(from));
  }

  std::byte* to;
  const std::byte* from;
};

template <size_t kParameterBytes, size_t kSharedBytes>
struct Sized {
  using Shared = std::array<char, kSharedBytes>;
  void run(HostBlock& /*block*/, Shared& /*shared*/) const {}

  std::array<char, kParameterBytes> parameters = {};
};

struct CountVisits {
  using Shared = NoShared;
  void run(HostBlock& block, Shared& /*shared*/) const {
    block.phase([&](uint32_t thread) { ++visits[block.index() * kThreads + thread]; });
  }

  int* visits;
};

TEST(HostLauncher, RunsEachThreadOnce) {
  std::vector<int> visits(size_t{5} * kThreads);
  launch(CountVisits{visits.data()}, 5).value();
  EXPECT_THAT(visits, testing::Each(1));
}

TEST(HostLauncher, ShowsAMissingBarrier) {
  int mistakes = 0;
  launch(PassAlong<true>{&mistakes}, 4).value();
  EXPECT_EQ(mistakes, 0);
  launch(PassAlong<false>{&mistakes}, 4).value();
  EXPECT_GT(mistakes, 0);
}

TEST(HostLauncher, CatchesAMisalignedAccess) {
  alignas(16) std::byte bytes[64] = {};
  const auto is_caught = Fails(Code::kDeviceError, "misaligned access of 16 bytes");
  EXPECT_THAT(launch(CopyVector{bytes + 32, bytes + 8}), is_caught);
  EXPECT_THAT(launch(CopyVector{bytes + 36, bytes}), is_caught);
  EXPECT_TRUE(launch(CopyVector{bytes + 32, bytes}).ok());
}

TEST(HostLauncher, EnforcesTheLimitsOfALaunch) {
  EXPECT_TRUE(launch(Sized<32'764, 49'152>()).ok());
  EXPECT_THAT(launch(Sized<32'765, 1>()), Fails(Code::kDeviceError, "parameters"));
  EXPECT_THAT(launch(Sized<1, 49'153>()), Fails(Code::kDeviceError, "shared memory"));
  EXPECT_THAT(launch(Sized<1, 1>(), 0), Fails(Code::kDeviceError, "grid"));
  EXPECT_THAT(launch(Sized<1, 1>(), uint64_t{1} << 31), Fails(Code::kDeviceError, "grid"));
}

}  // namespace
}  // namespace tenon::test
