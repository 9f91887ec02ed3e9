// Memory straight from the operating system.
#pragma once

#include <cstddef>

namespace tenon::detail::platform {

/// Maps memory of its own, and asks for huge pages for it where the system has them. Null if there
/// is not enough.
void* map_huge_pages(size_t bytes);

/// Takes what map_huge_pages gave, and the same size.
void unmap_pages(void* first, size_t bytes);

}  // namespace tenon::detail::platform
