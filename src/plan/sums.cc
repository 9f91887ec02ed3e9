// The search splits the terms into two groups, lists the ways in which they can share the target,
// and solves each group alone. A group's share is a multiple of its strides' common divisor and at
// most its largest sum, which usually leaves one or two ways.
#include "plan/sums.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <span>
#include <utility>

namespace tenon::detail {
namespace {

__extension__ using UnsignedWide = unsigned __int128;

/// Some of the terms, one bit for each.
using TermSet = uint32_t;

/// The x below `modulus` for which a * x % modulus is 1. The two have no common factor.
uint64_t inverse(uint64_t a, uint64_t modulus) {
  auto remainder = static_cast<int64_t>(modulus);
  auto next_remainder = static_cast<int64_t>(a % modulus);
  int64_t x = 0;
  for (int64_t next_x = 1; next_remainder != 0;) {
    const int64_t quotient = remainder / next_remainder;
    x = std::exchange(next_x, x - quotient * next_x);
    remainder = std::exchange(next_remainder, remainder - quotient * next_remainder);
  }
  return static_cast<uint64_t>(x) + (x < 0 ? modulus : 0);
}

struct Group {
  TermSet terms = 0;
  uint64_t divisor = 0;  // Of every sum.
  uint64_t largest = 0;
};

/// The shares of a target that one group could take, if another takes the rest.
class Shares {
 public:
  /// The target is at most the two groups' largest sum.
  Shares(const Group& taker, const Group& rest, uint64_t target) {
    const uint64_t common = std::gcd(taker.divisor, rest.divisor);
    if (target % common != 0) return;
    // A share is n * taker.divisor. The rest can be made only if n is `phase` modulo `period`.
    const uint64_t period = rest.divisor / common;
    const auto phase = static_cast<uint64_t>(UnsignedWide{target / common % period} *
                                             inverse(taker.divisor / common, period) % period);
    const uint64_t most = std::min(target, taker.largest) / taker.divisor;
    const uint64_t least =
        target > rest.largest ? (target - rest.largest - 1) / taker.divisor + 1 : 0;
    if (most < phase) return;
    const uint64_t top = most - (most - phase) % period;
    if (top < least) return;
    count_ = (top - least) / period + 1;
    first_ = top * taker.divisor;
    step_ = period * taker.divisor;
  }

  uint64_t count() const { return count_; }
  uint64_t operator[](uint64_t i) const { return first_ - i * step_; }

 private:
  uint64_t count_ = 0;
  uint64_t first_ = 0;
  uint64_t step_ = 0;
};

class Search {
 public:
  explicit Search(std::span<const Sums::Term> terms) : terms_(terms) {}

  Group group_of(TermSet terms) const {
    Group group{terms};
    for (; terms != 0; terms &= terms - 1) {
      const auto [stride, limit] = terms_[static_cast<size_t>(std::countr_zero(terms))];
      group.divisor = std::gcd(group.divisor, stride);
      group.largest += stride * limit;
    }
    return group;
  }

  bool may_reach(const Group& group, uint64_t target) {
    if (target == 0 || target > group.largest) return target == 0;
    if (std::has_single_bit(group.terms)) return target % group.divisor == 0;
    if (--budget_ < 0) return true;
    const Split split = best_split(group.terms, target);
    for (uint64_t i = 0; i < split.shares.count(); ++i) {
      const uint64_t share = split.shares[i];
      if (may_reach(split.taker, share) && may_reach(split.rest, target - share)) return true;
    }
    return false;
  }

 private:
  struct Split {
    Group taker;
    Group rest;
    Shares shares;
  };

  Split split_off(TermSet taken, TermSet terms, uint64_t target) const {
    const Group taker = group_of(taken);
    const Group rest = group_of(terms & ~taken);
    return {taker, rest, Shares(taker, rest, target)};
  }

  /// Tries each term alone, and each together with all larger ones, as one buffer's axes would be.
  Split best_split(TermSet terms, uint64_t target) const {
    TermSet taken = std::bit_floor(terms);
    Split best = split_off(taken, terms, target);
    while (taken != terms && best.shares.count() > 2) {
      const TermSet next = std::bit_floor(terms & ~taken);
      taken |= next;
      for (const TermSet candidate : {taken, next}) {
        if (candidate == terms) continue;
        const Split split = split_off(candidate, terms, target);
        if (split.shares.count() < best.shares.count()) best = split;
      }
    }
    return best;
  }

  std::span<const Sums::Term> terms_;
  int budget_ = 1 << 14;
};

}  // namespace

void Sums::add(uint64_t stride, uint64_t limit) {
  if (stride == 0 || limit == 0) return;
  size_t at = count_++;
  for (; at > 0 && terms_[at - 1].stride > stride; --at) terms_[at] = terms_[at - 1];
  terms_[at] = {stride, limit};
}

bool Sums::may_reach(uint64_t target) const {
  // A term whose steps a finer one can fill in only extends that one.
  std::array<Term, kMostTerms> merged;
  size_t count = 0;
  for (const Term& term : std::span(terms_.data(), count_)) {
    Term* const finer = count == 0 ? nullptr : &merged[count - 1];
    if (finer != nullptr && term.stride - finer->stride <= finer->stride * finer->limit &&
        term.stride % finer->stride == 0) {
      finer->limit += term.stride / finer->stride * term.limit;
    } else {
      merged[count++] = term;
    }
  }
  Search search({merged.data(), count});
  return search.may_reach(search.group_of((TermSet{1} << count) - 1), target);
}

}  // namespace tenon::detail
