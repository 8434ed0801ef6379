#pragma once

#include <cstddef>
#include <utility>
#include <vector>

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

// push_back() for a vector that mostly stays short, but may get `most` elements. A long one makes
// room for them all at once, since each doubling would copy it to fresh pages.
template <typename T>
void AppendLarge(std::vector<T>& list, T element, size_t most) {
  constexpr size_t kLong = 1024;
  if (list.size() == kLong) ReserveLarge(list, most);
  list.push_back(std::move(element));
}

}  // namespace noworse
