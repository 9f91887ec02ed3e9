// Pages that cannot be touched until they are opened, on any system.
#pragma once

#include <cstddef>

namespace tenon::test {

size_t page_size();

/// They stay reserved until the program ends. Both throw std::bad_alloc.
std::byte* reserve_pages(size_t bytes);
void open_pages(std::byte* first, size_t bytes);

}  // namespace tenon::test
