#include "support/heap.h"

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <new>

namespace {

using Alignment = std::align_val_t;
using Nothrow = const std::nothrow_t&;

constexpr Alignment kUsual{alignof(std::max_align_t)};
constexpr size_t kLargest = size_t{1} << 30;

std::atomic<int64_t> requests;
std::atomic<int64_t> bytes_given;
std::atomic<int64_t> live_blocks;
std::atomic<int64_t> first_failure = INT64_MAX;
std::atomic<int64_t> last_failure = INT64_MAX;

void* try_take(size_t bytes, Alignment alignment) {
  const int64_t request = requests++;
  if (bytes > kLargest || (request >= first_failure && request <= last_failure)) return nullptr;
  void* block = nullptr;
  if (posix_memalign(&block, static_cast<size_t>(std::max(alignment, kUsual)), bytes) != 0) {
    return nullptr;
  }
  bytes_given += static_cast<int64_t>(bytes);
  ++live_blocks;
  return block;
}

void* take(size_t bytes, Alignment alignment) {
  void* const block = try_take(bytes, alignment);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

void give_back(void* block) {
  if (block != nullptr) --live_blocks;
  std::free(block);
}

}  // namespace

// The sanitizers define each form on its own, so none can be left to forward to another.
// NOLINTBEGIN(readability-named-parameter, readability-inconsistent-declaration-parameter-name)
void* operator new(size_t n) { return take(n, kUsual); }
void* operator new[](size_t n) { return take(n, kUsual); }
void* operator new(size_t n, Alignment a) { return take(n, a); }
void* operator new[](size_t n, Alignment a) { return take(n, a); }
void* operator new(size_t n, Nothrow) noexcept { return try_take(n, kUsual); }
void* operator new[](size_t n, Nothrow) noexcept { return try_take(n, kUsual); }
void* operator new(size_t n, Alignment a, Nothrow) noexcept { return try_take(n, a); }
void* operator new[](size_t n, Alignment a, Nothrow) noexcept { return try_take(n, a); }
void operator delete(void* p) noexcept { give_back(p); }
void operator delete[](void* p) noexcept { give_back(p); }
void operator delete(void* p, size_t) noexcept { give_back(p); }
void operator delete[](void* p, size_t) noexcept { give_back(p); }
void operator delete(void* p, Alignment) noexcept { give_back(p); }
void operator delete[](void* p, Alignment) noexcept { give_back(p); }
void operator delete(void* p, size_t, Alignment) noexcept { give_back(p); }
void operator delete[](void* p, size_t, Alignment) noexcept { give_back(p); }
void operator delete(void* p, Nothrow) noexcept { give_back(p); }
void operator delete[](void* p, Nothrow) noexcept { give_back(p); }
void operator delete(void* p, Alignment, Nothrow) noexcept { give_back(p); }
void operator delete[](void* p, Alignment, Nothrow) noexcept { give_back(p); }
// NOLINTEND(readability-named-parameter, readability-inconsistent-declaration-parameter-name)

namespace tenon::test {

HeapUse watch_heap(const std::function<void()>& work, Failures failures) {
  requests = bytes_given = live_blocks = 0;
  first_failure = failures.first;
  last_failure = failures.last;
  work();
  first_failure = INT64_MAX;
  return {requests, bytes_given, live_blocks};
}

}  // namespace tenon::test
