#include "support/pages.h"

#if defined(_WIN32)
#include <windows.h>
#else
#include <sys/mman.h>
#include <unistd.h>
#endif

#include <new>

namespace tenon::test {

#if defined(_WIN32)

size_t page_size() { return 4096; }

std::byte* reserve_pages(size_t bytes) {
  void* const first = VirtualAlloc(nullptr, bytes, MEM_RESERVE, PAGE_NOACCESS);
  return first == nullptr ? throw std::bad_alloc() : static_cast<std::byte*>(first);
}

void open_pages(std::byte* first, size_t bytes) {
  if (VirtualAlloc(first, bytes, MEM_COMMIT, PAGE_READWRITE) == nullptr) throw std::bad_alloc();
}

#else

size_t page_size() { return static_cast<size_t>(sysconf(_SC_PAGESIZE)); }

std::byte* reserve_pages(size_t bytes) {
  void* const first = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return first == MAP_FAILED ? throw std::bad_alloc() : static_cast<std::byte*>(first);
}

void open_pages(std::byte* first, size_t bytes) {
  if (mprotect(first, bytes, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc();
}

#endif

}  // namespace tenon::test
