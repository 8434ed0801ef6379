// An allocator that never calls malloc().

#include <cstddef>

alignas(16) static char pool[1 << 28];
static std::size_t used = 0;

void* operator new(std::size_t bytes) {
  void* block = pool + used;
  used += (bytes + 15) / 16 * 16;
  return block;
}
void operator delete(void* /*block*/) noexcept {}
void operator delete(void* /*block*/, std::size_t /*bytes*/) noexcept {}
