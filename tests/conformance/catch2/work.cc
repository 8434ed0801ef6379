#include <unistd.h>

#include <ctime>
#include <vector>

unsigned Work(unsigned x, long size) {
  for (long i = 0; i < 1000 * size; ++i) asm volatile("" : "+r"(x = x * 1664525U + 1013904223U));
  // Planted code goes here.
  return x;
}
