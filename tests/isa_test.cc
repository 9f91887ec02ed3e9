// Choosing an instruction set: by default, by force_isa and by TENON_ISA.
#include "support/calls.h"
#include "support/suite.h"

namespace tenon::test {
namespace {

#if defined(__x86_64__)
constexpr bool kIsX86 = true;
#else
constexpr bool kIsX86 = false;
#endif

TEST(Isa, CanBeListedAndForced) {
  const IsaScope scope;
  EXPECT_EQ(supported_isas().back(), "scalar");
  for (const std::string_view isa : supported_isas()) {
    EXPECT_TRUE(succeeds(force_isa(isa)));
    EXPECT_EQ(active_isa(), isa);
    std::cout << "supported: " << isa << "\n";
  }
  for (const std::string_view isa : {"avx512", "avx2", "sse4", "neon", "abacus", ""}) {
    if (std::ranges::count(supported_isas(), isa) != 0) continue;
    const bool is_ours = isa != "abacus" && !isa.empty() && (isa == "neon") != kIsX86;
    EXPECT_TRUE(fails(force_isa(isa), {"force_isa", isa, "scalar"},
                      is_ours ? Code::kUnsupported : Code::kInvalidArgument));
    EXPECT_EQ(active_isa(), "scalar");
  }
}

std::string_view isa_variable() {
  const char* const name = std::getenv("TENON_ISA");
  return name == nullptr ? "" : name;
}

TEST(Isa, IsTheBestByDefault) {
  if (!isa_variable().empty()) GTEST_SKIP() << "TENON_ISA is set";
  EXPECT_EQ(active_isa(), supported_isas().front());
}

// For emulated processors, whose features are known.
TEST(Isa, IsTheOneExpected) {
  const char* const expected = std::getenv("TENON_TEST_EXPECTED_ISA");
  if (expected == nullptr) GTEST_SKIP() << "needs TENON_TEST_EXPECTED_ISA";
  EXPECT_EQ(supported_isas().front(), expected);
}

TEST(IsaVariable, ChoosesTheInstructionSet) {
  if (isa_variable() != "scalar") GTEST_SKIP() << "needs TENON_ISA=scalar";
  EXPECT_EQ(active_isa(), "scalar");
}

TEST(BadIsaVariable, FailsEveryOperator) {
  if (isa_variable() != "abacus") GTEST_SKIP() << "needs TENON_ISA=abacus";
  EXPECT_EQ(active_isa(), "");
  const auto failed = [](const Outcome& outcome) {
    return fails(outcome, {"", "TENON_ISA", "abacus", "scalar"});
  };
  std::vector<uint32_t> out(12, 5);
  const std::vector<uint32_t> input(6, 1);
  for (const Call& call : calls(2, 3)) {
    EXPECT_TRUE(failed(call.run(view(out.data(), call.out), view(input.data(), call.input), {})))
        << call.name;
  }
  EXPECT_TRUE(failed(fill(view(out), 0)));
  EXPECT_TRUE(failed(crc32c(view(input))));
  EXPECT_TRUE(failed(pow(view(input), 2)));
  EXPECT_EQ(out, std::vector<uint32_t>(12, 5));
  // This form cannot fail, so it must still be right.
  EXPECT_EQ(crc32c("123456789", 9), 0xe3069283U);

  EXPECT_TRUE(succeeds(force_isa("scalar")));
  EXPECT_TRUE(succeeds(fill(view(out), 0)));
}

}  // namespace
}  // namespace tenon::test
