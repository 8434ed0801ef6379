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
  const int64_t now = start + speed * (Read(source) - source_at_start);
  *time = {now / kSecond, now % kSecond};
  return 0;
}
