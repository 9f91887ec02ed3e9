#include "platform/pages.h"

#if defined(_WIN32)
#include <windows.h>
#else
#include <sys/mman.h>
#include <unistd.h>
#endif

#include <cstdint>

namespace tenon::detail::platform {

#if defined(_WIN32)

// Large pages need a privilege that few processes have, and can never be paged out.
void* map_huge_pages(size_t bytes) {
  return VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void unmap_pages(void* first, size_t /*bytes*/) { VirtualFree(first, 0, MEM_RELEASE); }

#else

void* map_huge_pages(size_t bytes) {
  constexpr size_t kHugePage = size_t{2} << 20;
  const auto page = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  const size_t size = (bytes + page - 1) / page * page;
  // Only aligned ranges get huge pages, so this maps more than it needs and trims both ends.
  void* const mapping =
      mmap(nullptr, size + kHugePage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) return nullptr;
  const size_t skipped = -reinterpret_cast<uintptr_t>(mapping) % kHugePage;
  std::byte* const first = static_cast<std::byte*>(mapping) + skipped;
  if (skipped > 0) munmap(mapping, skipped);
  munmap(first + size, kHugePage - skipped);
#if defined(MADV_HUGEPAGE)
  madvise(first, size, MADV_HUGEPAGE);  // Only advice, so it may fail.
#endif
  return first;
}

void unmap_pages(void* first, size_t bytes) { munmap(first, bytes); }

#endif

}  // namespace tenon::detail::platform
