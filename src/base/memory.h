#pragma once

#include <cstddef>

// Reserves large arrays on huge pages.
namespace noworse {

// Asks the system to back a large block, not yet written to, with huge pages. Filling it then takes
// a five-hundredth of the page faults. Only a hint, and ignored for a block under a few MiB.
void PreferHugePages(const void* block, size_t bytes);

// reserve() for a vector or string that will be filled, or nearly so.
template <typename Container>
void ReserveLarge(Container& container, size_t count) {
  container.reserve(count);
  PreferHugePages(container.data(), container.capacity() * sizeof(*container.data()));
}

}  // namespace noworse
