// A library that noworse preloads into a harness that reads only the monotonic clock. It answers
// the main thread with that thread's CPU time, or with a clock that runs faster, or both.

#include <dlfcn.h>

#include <cstdint>
#include <cstdlib>
#include <ctime>

namespace {

constexpr int64_t kSecond = 1'000'000'000;

int (*next)(clockid_t, timespec*) = nullptr;
clockid_t source = CLOCK_MONOTONIC;
int64_t speed = 1;
int64_t source_at_start = 0;
int64_t start = 0;
thread_local bool is_main = false;

int64_t Read(clockid_t clock) {
  timespec time{};
  next(clock, &time);
  return time.tv_sec * kSecond + time.tv_nsec;
}

// A loop is found by its length, and a clock that is merely multiplied gives short stretches few
// different lengths. So each reading also moves it on at random, by less than a true nanosecond.
int64_t Drift() {
  static uint64_t random = 1;
  static int64_t drift = 0;
  random = random * 6364136223846793005U + 1442695040888963407U;
  return drift += static_cast<int64_t>(random >> 33) % speed;
}

void FindNext() { next = reinterpret_cast<decltype(next)>(dlsym(RTLD_NEXT, "clock_gettime")); }

[[gnu::constructor]] void Open() {
  FindNext();
  if (getenv("NOWORSE_CLOCK_IS_CPU") != nullptr) source = CLOCK_THREAD_CPUTIME_ID;
  if (const char* given = getenv("NOWORSE_CLOCK_SPEED")) speed = strtoll(given, nullptr, 10);
  start = Read(CLOCK_MONOTONIC);
  source_at_start = Read(source);
  is_main = true;
}

}  // namespace

extern "C" int clock_gettime(clockid_t clock, timespec* time) noexcept {
  if (next == nullptr) FindNext();
  if (clock != CLOCK_MONOTONIC || !is_main) return next(clock, time);
  const int64_t now = start + speed * (Read(source) - source_at_start) + Drift();
  *time = {now / kSecond, now % kSecond};
  return 0;
}
