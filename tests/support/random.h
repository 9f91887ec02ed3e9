// Seeded random numbers that, unlike <random>'s distributions, are the same on every platform.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <span>
#include <vector>

namespace tenon::test {

class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  /// SplitMix64.
  uint64_t bits() {
    uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
    return mixed ^ (mixed >> 31);
  }

  template <class T>
  T below(T limit) {
    return static_cast<T>(bits() % static_cast<uint64_t>(limit));
  }

  /// Both ends are included.
  int64_t between(int64_t low, int64_t high) { return low + below(high - low + 1); }

  double uniform(double low, double high) {
    return low + (high - low) * (static_cast<double>(bits() >> 11) * 0x1p-53);
  }

  bool one_in(int count) { return below(count) == 0; }

  template <class List>
  auto pick(const List& list) {
    return std::data(list)[below(std::size(list))];
  }

  template <class T>
  T pick(std::initializer_list<T> list) {
    return list.begin()[below(list.size())];
  }

  template <class T>
  void shuffle(std::vector<T>& items) {
    for (size_t left = items.size(); left > 1; --left) {
      std::swap(items[left - 1], items[below(left)]);
    }
  }

  /// `axis`, counted from either end.
  int spelling(int axis, int rank) { return one_in(2) ? axis : axis - rank; }

  /// At most `budget` elements, and now and then none.
  std::vector<int64_t> dims(int rank, int64_t budget) {
    std::vector<int64_t> sizes(static_cast<size_t>(rank));
    for (int64_t& size : sizes) {
      size = between(1, std::min(budget, pick<int64_t>({2, 3, 5, 9, 40, 300})));
      budget /= size;
      if (one_in(60)) size = 0;
    }
    shuffle(sizes);
    return sizes;
  }

  void fill(std::span<std::byte> bytes) {
    std::byte* at = bytes.data();
    size_t left = bytes.size();
    for (; left >= 8; left -= 8, at += 8) {
      const uint64_t word = bits();
      std::memcpy(at, &word, 8);
    }
    for (; left > 0; --left) *at++ = static_cast<std::byte>(bits());
  }

 private:
  uint64_t state_;
};

}  // namespace tenon::test
