// A library that noworse preloads into a harness that reads only the monotonic clock. It answers
// the main thread with that thread's CPU time, or with a clock that runs faster, or both. At
// the exit it notes how long the other threads waited for a core, which nobody can learn
// afterwards.

#include <dirent.h>
#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <utility>

namespace {

constexpr int64_t kSecond = 1'000'000'000;

int (*next)(clockid_t, timespec*) = nullptr;
bool is_cpu = false;
int64_t longest_trusted = 0;  // In nanoseconds; see ReadSource().
int64_t speed = 1;
int64_t slower = 100;  // It takes so many percent of the true time to show a second.
int64_t step = 0;      // The nanoseconds that each reading seems to take, beside its true ones.
int64_t source_at_start = 0;
int64_t start = 0;
thread_local bool is_main = false;

int64_t Read(clockid_t clock) {
  timespec time{};
  next(clock, &time);
  return time.tv_sec * kSecond + time.tv_nsec;
}

// To ask for the CPU time takes twenty times as long as to read the wall clock, which would swamp a
// benchmark that reads the clock itself. So the thread is trusted to have run through a short gap
// between two readings. The time never stands still.
int64_t ReadSource() {
  if (is_cpu && longest_trusted == 0) return Read(CLOCK_THREAD_CPUTIME_ID);
  static int64_t last = 0;
  static int64_t away = 0;     // How far the CPU time was behind, when it was last asked for.
  static int64_t skipped = 0;  // What has been left out.
  const int64_t wall = Read(CLOCK_MONOTONIC);
  if (const int64_t gap = wall - std::exchange(last, wall); is_cpu && gap > longest_trusted) {
    const int64_t earlier = std::exchange(away, wall - Read(CLOCK_THREAD_CPUTIME_ID));
    skipped += std::min(away - earlier, gap - 1);
  }
  return wall - skipped;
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
  if (const char* given = getenv("NOWORSE_CPU_CLOCK_AFTER")) {
    is_cpu = true;
    longest_trusted = strtoll(given, nullptr, 10);
  }
  if (const char* given = getenv("NOWORSE_CLOCK_SPEED")) speed = strtoll(given, nullptr, 10);
  if (const char* given = getenv("NOWORSE_CLOCK_SLOWER")) slower = strtoll(given, nullptr, 10);
  if (const char* given = getenv("NOWORSE_CLOCK_STEP")) step = strtoll(given, nullptr, 10);
  start = Read(CLOCK_MONOTONIC);
  source_at_start = ReadSource();
  is_main = true;
}

// The second figure of a thread's "schedstat".
int64_t QueuedTimeOf(const char* thread) {
  std::array<char, PATH_MAX> text{};
  snprintf(text.data(), text.size(), "/proc/self/task/%s/schedstat", thread);
  FILE* file = fopen(text.data(), "re");
  if (file == nullptr) return 0;
  char* rest = fgets(text.data(), text.size(), file);
  fclose(file);
  if (rest == nullptr) return 0;
  strtoll(rest, &rest, 10);
  return strtoll(rest, nullptr, 10);
}

[[gnu::destructor]] void NoteQueuedThreads() {
  const char* path = getenv("NOWORSE_QUEUED");
  DIR* threads = path != nullptr ? opendir("/proc/self/task") : nullptr;
  if (threads == nullptr) return;
  int64_t queued = 0;
  while (const dirent* entry = readdir(threads)) {
    const int64_t thread = strtoll(entry->d_name, nullptr, 10);
    if (thread > 0 && thread != getpid()) queued += QueuedTimeOf(entry->d_name);
  }
  closedir(threads);
  if (FILE* file = queued > 0 ? fopen(path, "ae") : nullptr) {
    fprintf(file, "%lld\n", static_cast<long long>(queued));
    fclose(file);
  }
}

}  // namespace

extern "C" int clock_gettime(clockid_t clock, timespec* time) noexcept {
  if (next == nullptr) FindNext();
  if (clock != CLOCK_MONOTONIC || !is_main) return next(clock, time);
  start += step;
  const int64_t now = start + speed * (100 * (ReadSource() - source_at_start) / slower) + Drift();
  *time = {now / kSecond, now % kSecond};
  return 0;
}
