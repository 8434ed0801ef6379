#pragma once

#include <cstddef>
#include <cstdint>

// The file in which src/preload/ledger.cc notes a process's allocations and its readings of a
// clock. The process maps it, so it is whole however the process ends. Most of it is never touched.
namespace noworse::ledger {

// The variables that the library reads. The folder gets a file for each process.
inline constexpr const char* kFolderVariable = "NOWORSE_LEDGER";
inline constexpr const char* kOptionsVariable = "NOWORSE_LEDGER_OPTIONS";
// If this is set, the readings are those of a CPU clock, and not of the monotonic one. They start
// and stop a timer in turn, and their meters stand still while it is stopped. A loop may pause
// millions of times, so the number says how many readings of each caller are noted.
inline constexpr const char* kTimerVariable = "NOWORSE_LEDGER_TIMER";
// If this lists any readers, the readings of the others are ignored.
inline constexpr const char* kReadersVariable = "NOWORSE_LEDGER_READERS";
inline constexpr size_t kMostReaders = 10;

// The letters of the options.
inline constexpr char kWorkers = 'w';  // Each thread that reads the clock has a timer of its own.
inline constexpr char kStacks = 's';   // Take samples of the allocations' call stacks.
inline constexpr char kCallers = 'r';  // Note who takes each reading, and keep a tally for each.
inline constexpr char kSkipBursts = 'b';  // Note only the start of each burst.

// In a burst, each caller comes again within so many readings. A compiler may unroll the loop.
inline constexpr uint64_t kCallersOfBurst = 8;

inline constexpr const char* kMarkOfReading = "NoworseReadsClock";  // Called at each noted reading.
inline constexpr const char* kBookkeeping = "NoworseNotesReading";  // Its cost is no benchmark's.

struct Totals {
  uint64_t count;
  uint64_t bytes;
};

// Of the main thread.
struct Reading {
  int64_t nanoseconds;
  uint64_t place;         // The depth of the stack.
  uint64_t burst_before;  // The length of the burst that came just before it, less a few.
  Totals allocated;
  uint64_t caller;  // A hash of the depth and of the innermost calls.
  uint32_t reader;  // A hash of the innermost call alone, which is the same in every process.
  bool stops_timer;
};

// The clock and the allocations, or sums and differences of them. Those may wrap around.
struct Meters {
  uint64_t nanoseconds;
  uint64_t count;
  uint64_t bytes;

  Meters operator+(const Meters& more) const {
    return {nanoseconds + more.nanoseconds, count + more.count, bytes + more.bytes};
  }
  Meters operator-(const Meters& less) const {
    return {nanoseconds - less.nanoseconds, count - less.count, bytes - less.bytes};
  }
};

// All the readings of one caller. It outlasts those that the ring loses.
struct Tally {
  uint64_t caller;
  uint64_t readings;  // 0 if the tally is not in use.
  Meters sum;
  uint64_t latest;  // The number of its latest reading.
};

inline constexpr uint64_t kOfWorker = 1;

struct Sample {
  uint64_t readings;  // How many came before it.
  uint64_t caller;    // Of the last of those, or kOfWorker.
  Totals stands_for;
  uint64_t return_addresses[28];  // The innermost first, and 0 after the last.
};

struct Object {
  uint64_t load_address;
  uint64_t end;
  char path[1008];
};

struct Header {
  Totals allocated;
  uint64_t readings;
  uint64_t samples;
  uint64_t objects;
  uint64_t workers;
  uint64_t switches;           // How often the main thread started or stopped its timer.
  int64_t clock;               // About the highest reading of any thread, in nanoseconds.
  uint64_t has_own_allocator;  // The program's `malloc` or `new` does not come through the library.
};

inline constexpr size_t kMostObjects = 128;
inline constexpr size_t kMostTallies = 509;
inline constexpr size_t kMostSamples = size_t{1} << 14;
inline constexpr size_t kMostWorkers = size_t{1} << 18;
inline constexpr size_t kMostReadings = size_t{1} << 20;

// The workers, the samples and the readings are rings, which keep the newest.
struct File {
  Header header;
  Object objects[kMostObjects];
  Tally tallies[kMostTallies];
  // What each thread but the main one did while its timer ran. The header leaves that out.
  Meters workers[kMostWorkers];
  Sample samples[kMostSamples];
  Reading readings[kMostReadings];
};

}  // namespace noworse::ledger
