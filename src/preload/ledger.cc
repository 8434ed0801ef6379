// A library that noworse preloads into a benchmark. It counts the allocations, and notes the count
// whenever the harness reads its clock. It runs before and beneath the C++ library, so it uses
// none.

#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>

#include "instrument/ledger_format.h"

// Callgrind is told to write a dump at each call of this.
extern "C" [[gnu::noinline]] void NoworseReadsClock() { asm volatile(""); }

namespace noworse::ledger {
namespace {

File* file = nullptr;
uint64_t most_of_caller = 0;  // 0 if there is no timer.
uint32_t readers[kMostReaders] = {};
bool has_workers = false;
bool wants_stacks = false;
bool wants_callers = false;
bool skips_bursts = false;
uint64_t stretches = 0;  // Each reading starts one, apart from the later ones of a burst.
uint64_t latest_caller = 0;
bool is_stopped = false;  // The main thread has a timer, and it does not run.
thread_local Meters* worker = nullptr;
thread_local bool is_working = false;
thread_local bool is_main = false;
thread_local bool is_inside = false;  // The library's own allocations are not counted.
thread_local bool is_resolving = false;

// The function that this library hides. It is null while dlsym() itself allocates, which it
// survives.
template <typename Function>
Function* Next(Function*& known, const char* name) {
  if (known != nullptr || is_resolving) return known;
  is_resolving = true;
  known = reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
  is_resolving = false;
  return known;
}

// The first allocations of a stretch are all taken, and then ever fewer, at random. One far
// larger than the usual is always taken, since it may be rare and still weigh much.
void TakeSample(uint64_t bytes) {
  constexpr uint64_t kTakenWhole = 256;
  thread_local uint64_t stretch = 0;
  thread_local uint64_t since = 0;
  thread_local uint64_t random = 1;
  if (stretch != stretches) since = 0;
  stretch = stretches;
  const Totals& all = file->header.allocated;
  const uint64_t weight =
      bytes / kTakenWhole > all.bytes / all.count ? 1 : 1 + since++ / kTakenWhole;
  random = random * 6364136223846793005U + 1442695040888963407U;
  if ((random >> 33) % weight != 0) return;
  Sample& sample =
      file->samples[__atomic_fetch_add(&file->header.samples, 1, __ATOMIC_RELAXED) % kMostSamples];
  sample = {file->header.readings,
            worker != nullptr ? kOfWorker : latest_caller,
            {weight, weight * bytes},
            {}};
  is_inside = true;
  backtrace(reinterpret_cast<void**>(sample.return_addresses),
            sizeof(sample.return_addresses) / sizeof(uint64_t));
  is_inside = false;
}

void Count(uint64_t bytes) {
  if (file == nullptr || is_inside || (worker != nullptr && !is_working)) return;
  Totals& all = file->header.allocated;
  __atomic_fetch_add(worker != nullptr ? &worker->count : &all.count, 1, __ATOMIC_RELAXED);
  __atomic_fetch_add(worker != nullptr ? &worker->bytes : &all.bytes, bytes, __ATOMIC_RELAXED);
  if (wants_stacks && (worker != nullptr || !is_stopped)) TakeSample(bytes);
}

// Whether the program has a function of this name, and a call of it is not counted.
bool IsUnseen(const char* name) {
  auto* allocate = reinterpret_cast<void* (*)(size_t)>(dlsym(RTLD_DEFAULT, name));
  const uint64_t before = file->header.allocated.count;
  return allocate != nullptr && allocate(1) != nullptr && file->header.allocated.count == before;
}

constexpr int kCallsOfCaller = 12;

// How many words above this return address the next one lies, or 0. Unwinding takes fifty times as
// long as a reading, so it is done once for each address.
size_t WordsToNextReturn(void* const* slot) {
  constexpr size_t kLargestFrame = 4096;
  constexpr size_t kRoom = 2039;
  static struct {
    void* address;
    size_t words;
  } known[kRoom];
  size_t at = reinterpret_cast<uint64_t>(*slot) % kRoom;
  for (int tries = 0; tries < 8 && known[at].address != nullptr && known[at].address != *slot;
       ++tries)
    at = (at + 1) % kRoom;
  auto& entry = known[at];
  if (entry.address == *slot) return entry.words;
  entry = {*slot, 0};
  void* calls[kCallsOfCaller + 6];
  is_inside = true;
  const int count = backtrace(calls, sizeof(calls) / sizeof(calls[0]));
  is_inside = false;
  int own = 0;
  while (own < count && calls[own] != *slot) ++own;
  for (size_t words = 1; own + 1 < count && words < kLargestFrame; ++words) {
    if (slot[words] == calls[own + 1]) return entry.words = words;
  }
  return 0;
}

uint64_t CallerAt(void* const* slot) {
  auto hash = reinterpret_cast<uint64_t>(slot);
  for (int call = 0; call < kCallsOfCaller; ++call, slot += WordsToNextReturn(slot))
    hash = hash * 31 + reinterpret_cast<uint64_t>(*slot);
  return hash;
}

// The code's place in its page and its next bytes do not depend on where it was loaded. It is never
// 0.
uint32_t ReaderAt(void* const* slot) {
  constexpr uint64_t kPage = 4096;
  uint32_t code = 0;
  memcpy(&code, *slot, sizeof(code));
  return 1 + (code * kPage + reinterpret_cast<uint64_t>(*slot) % kPage) % INT32_MAX;
}

bool IsWanted(clockid_t clock, uint32_t reader) {
  if (most_of_caller == 0) return clock == CLOCK_MONOTONIC;
  bool is_listed = readers[0] == 0;
  for (const uint32_t each : readers) is_listed |= each == reader;
  return is_listed && (clock == CLOCK_THREAD_CPUTIME_ID || clock == CLOCK_PROCESS_CPUTIME_ID);
}

// Returns how many readings the caller has taken, or 0 if there is no room for its tally.
uint64_t AddToTally(uint64_t caller, const Meters& now) {
  for (size_t tries = 0; tries < kMostTallies; ++tries) {
    Tally& tally = file->tallies[(caller + tries) % kMostTallies];
    if (tally.readings > 0 && tally.caller != caller) continue;
    tally = {caller, tally.readings + 1, tally.sum + now, file->header.readings};
    return tally.readings;
  }
  return 0;
}

bool ComesAgain(uint64_t caller) {
  static uint64_t recent[kCallersOfBurst];
  static uint64_t count = 0;
  bool is_recent = false;
  for (const uint64_t each : recent) is_recent |= each == caller;
  recent[count++ % kCallersOfBurst] = caller;
  return is_recent;
}

void SwitchWorker(int64_t nanoseconds) {
  if (worker == nullptr) {
    const uint64_t index = __atomic_fetch_add(&file->header.workers, 1, __ATOMIC_RELAXED);
    worker = &file->workers[index % kMostWorkers];
    *worker = {};
  }
  is_working = !is_working;
  worker->nanoseconds += is_working ? -nanoseconds : nanoseconds;
}

// Returns the sum of the stretches that the main thread has timed.
Meters SwitchTimer(const Meters& now) {
  static Meters timed = {};
  static Meters started = {};
  is_stopped = !is_stopped;
  if (is_stopped) timed = timed + now - started;
  started = now;
  ++file->header.switches;
  return timed;
}

// `frame` is that of clock_gettime(), and has the return address one word above it.
void NoteReading(clockid_t clock, const timespec& time, void* const* frame) {
  const uint32_t reader = ReaderAt(frame + 1);
  if (file == nullptr || is_inside || !IsWanted(clock, reader)) return;
  const int64_t nanoseconds = time.tv_sec * 1'000'000'000 + time.tv_nsec;
  if (nanoseconds > file->header.clock) file->header.clock = nanoseconds;
  if (!is_main && has_workers) SwitchWorker(nanoseconds);
  if (!is_main) return;
  static uint64_t repeats = 0;
  const uint64_t earlier = repeats;
  const uint64_t caller = wants_callers ? CallerAt(frame + 1) : 0;
  repeats = ComesAgain(caller) ? repeats + 1 : 0;
  latest_caller = caller;
  if (skips_bursts && repeats >= 2) return;
  Header& header = file->header;
  // To sample each of very many stretches afresh would slow the loop, and overrun the ring.
  if (stretches < kMostSamples) ++stretches;
  // By now the program's own allocator is set up, so it can be tried.
  if (header.readings == 0)
    header.has_own_allocator = IsUnseen("malloc") || IsUnseen("_Znwm") ? 1 : 0;
  Meters now = {static_cast<uint64_t>(nanoseconds), header.allocated.count, header.allocated.bytes};
  const uint64_t of_caller = wants_callers ? AddToTally(caller, now) : 0;
  if (most_of_caller > 0) {
    now = SwitchTimer(now);
    if (of_caller > most_of_caller) return;
  }
  file->readings[header.readings++ % kMostReadings] = {static_cast<int64_t>(now.nanoseconds),
                                                       reinterpret_cast<uint64_t>(frame),
                                                       repeats == 0 ? earlier + 1 : 0,
                                                       {now.count, now.bytes},
                                                       caller,
                                                       reader,
                                                       is_stopped};
  NoworseReadsClock();
}

int NoteObject(dl_phdr_info* info, size_t /*size*/, void* /*data*/) {
  if (file->header.objects == kMostObjects) return 1;
  Object& object = file->objects[file->header.objects++];
  object.load_address = info->dlpi_addr;
  for (const ElfW(Phdr)* part = info->dlpi_phdr; part != info->dlpi_phdr + info->dlpi_phnum;
       ++part) {
    if (part->p_type == PT_LOAD) object.end = info->dlpi_addr + part->p_vaddr + part->p_memsz;
  }
  char path[PATH_MAX];
  if (realpath(info->dlpi_name[0] == '\0' ? "/proc/self/exe" : info->dlpi_name, path) != nullptr)
    strncat(object.path, path, sizeof(object.path) - 1);
  return 0;
}

[[gnu::constructor]] void Open() {
  const char* folder = getenv(kFolderVariable);
  const char* options = getenv(kOptionsVariable);
  if (folder == nullptr || options == nullptr) return;
  if (const char* given = getenv(kTimerVariable)) most_of_caller = strtoull(given, nullptr, 10);
  is_stopped = most_of_caller > 0;
  if (char* given = getenv(kReadersVariable)) {
    for (uint32_t& reader : readers) reader = strtoul(given, &given, 10);
  }
  has_workers = strchr(options, kWorkers) != nullptr;
  wants_stacks = strchr(options, kStacks) != nullptr;
  wants_callers = strchr(options, kCallers) != nullptr;
  skips_bursts = strchr(options, kSkipBursts) != nullptr;
  char path[PATH_MAX];
  snprintf(path, sizeof(path), "%s/%d", folder, getpid());
  const int descriptor = open(path, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (descriptor < 0) return;
  void* memory =
      ftruncate(descriptor, sizeof(File)) == 0
          ? mmap(nullptr, sizeof(File), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0)
          : MAP_FAILED;
  close(descriptor);
  if (memory == MAP_FAILED) return;
  // Pages that are read ahead would count as its memory.
  madvise(memory, sizeof(File), MADV_RANDOM);
  is_main = is_inside = true;
  file = static_cast<File*>(memory);
  pthread_atfork(nullptr, nullptr, [] { is_main = has_workers = false; });
  if (wants_stacks || wants_callers) backtrace(&memory, 1);  // The first call loads the unwinder.
  if (wants_stacks) dl_iterate_phdr(NoteObject, nullptr);
  is_inside = false;
}

}  // namespace
}  // namespace noworse::ledger

extern "C" [[gnu::noinline]] void NoworseNotesReading(clockid_t clock, const timespec* time,
                                                      void* const* frame) {
  noworse::ledger::NoteReading(clock, *time, frame);
  asm volatile("");  // Callgrind must see this function return.
}

using noworse::ledger::Count;
using noworse::ledger::Next;

extern "C" {

void* malloc(size_t bytes) noexcept {
  static void* (*next)(size_t) = nullptr;
  Count(bytes);
  return Next(next, "malloc") != nullptr ? next(bytes) : nullptr;
}

void* calloc(size_t count, size_t bytes) noexcept {
  static void* (*next)(size_t, size_t) = nullptr;
  Count(count * bytes);
  return Next(next, "calloc") != nullptr ? next(count, bytes) : nullptr;
}

void* realloc(void* block, size_t bytes) noexcept {
  static void* (*next)(void*, size_t) = nullptr;
  if (bytes > 0) Count(bytes);
  return Next(next, "realloc")(block, bytes);
}

void* aligned_alloc(size_t alignment, size_t bytes) noexcept {
  static void* (*next)(size_t, size_t) = nullptr;
  Count(bytes);
  return Next(next, "aligned_alloc")(alignment, bytes);
}

void* memalign(size_t alignment, size_t bytes) noexcept {
  static void* (*next)(size_t, size_t) = nullptr;
  Count(bytes);
  return Next(next, "memalign")(alignment, bytes);
}

int posix_memalign(void** block, size_t alignment, size_t bytes) noexcept {
  static int (*next)(void**, size_t, size_t) = nullptr;
  Count(bytes);
  return Next(next, "posix_memalign")(block, alignment, bytes);
}

int clock_gettime(clockid_t clock, timespec* time) noexcept {
  static int (*next)(clockid_t, timespec*) = nullptr;
  const int result = Next(next, "clock_gettime")(clock, time);
  if (result == 0)
    NoworseNotesReading(clock, time, static_cast<void**>(__builtin_frame_address(0)));
  return result;
}
}
