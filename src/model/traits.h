#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// What a benchmark program offers to whatever observes it. The stages `harness` and `instrument`
// know each other only through these types.
namespace noworse {

// What a benchmark is asked to do. With neither `seconds` nor `iterations`, it runs for as long as
// it does when it is left to itself.
struct Request {
  // What the harness is to report beside the times, if it can.
  enum class Extra : uint8_t { kNothing, kAllocationSites, kParallelism, kHotLines };

  double seconds = 0;
  double clock_speed = 1;   // The seconds are by a clock that runs so many times too fast.
  uint64_t iterations = 0;  // Only for Traits::Loop::kFixed.
  bool warms_up = true;
  bool with_allocations = false;
  Extra extra = Extra::kNothing;

  bool is_own_length() const { return seconds == 0 && iterations == 0; }
};

// Columns of a harness's report that are for the instruments alone.
inline constexpr std::string_view kLoopTime = "loop_time";
inline constexpr std::string_view kLoopIterations = "loop_iterations";
inline constexpr std::string_view kLoopSamples = "loop_samples";  // The two above are of so many.
// The total time after each of the loops, which have kIterations in all.
inline constexpr std::string_view kRunningTimes = "running_times";
inline constexpr std::string_view kLaterLoops = "later_loops";  // See Traits::burst.
inline constexpr std::string_view kIdlePart = "idle";
inline constexpr std::string_view kParallelPart = "parallel";
inline constexpr std::string_view kWaitCount = "waits";

struct Traits {
  // How the benchmark's own work is told from the rest of its process.
  enum class Loop : uint8_t {
    kProcess,  // The whole process is one iteration.
    // The program runs loops of growing length, each between two of the `marks`. While a loop is
    // far too short, the next has ten times its iterations.
    kMarked,
    kFixed,  // The program runs as many iterations as it is told, so two lengths can be subtracted.
    // The loop lies between readings of the monotonic clock, and the report has kLoopTime and
    // kLoopIterations of one.
    kBetweenReadings,
    kInterpreted,  // The harness can count the lines that run, which Extra::kHotLines asks for.
    kHidden,       // Only the harness knows.
  };
  // The times that the program reports by itself.
  enum class Clocks : uint8_t {
    kNone,
    kWall,         // The program also runs as many iterations as it is told.
    kWallAndCpu,   // The CPU time is that of the benchmark's own thread.
    kManual,       // The same, but the benchmark sets its wall time by any means that it likes.
    kMonotonic,    // The wall time, read through the C library, so another clock can stand in.
    kWithConduct,  // Wall and CPU time, with kIdlePart, kParallelPart and kWaitCount of each
                   // benchmark.
    kUnknown,      // Its figures must be taken as they are, so it needs the machine to itself.
  };
  // How its allocations can be known.
  enum class Heap : uint8_t {
    kUnknown,
    kMalloc,
    kReported,
    kReportedFromLedger,  // The harness reads the preloaded count of malloc() around each
                          // iteration.
  };
  // The demangled names of the functions that the harness calls around what it times.
  struct Marks {
    std::string start;
    std::string finish;
    std::string pause;
    std::string resume;
  };

  Loop loop = Loop::kProcess;
  Clocks clocks = Clocks::kNone;
  Heap heap = Heap::kUnknown;
  Marks marks;
  // Benchmarks with the same text here are best run by one process. Empty if each gets its own.
  std::string batch;

  // How many times the usual length a brief sample has. Where a process takes long to start, a
  // longer one costs little more.
  double brief_length = 1;
  double own_seconds = 0;    // How long it runs when left to itself, if that is known.
  uint64_t own_samples = 0;  // It then runs at least so many iterations, however long that takes.
  bool sets_own_length = false;   // The benchmark ignores the length that it is given.
  uint64_t fixed_iterations = 0;  // Set if every loop has just so many.
  // For Clocks::kMonotonic: how many times too fast its clock must run for a sample to be brief. A
  // benchmark may set its own length, of many seconds.
  double clock_speed = 20;
  // For Loop::kBetweenReadings, if the report's time is not exact: the harness reads its clock so
  // many times in a row before each benchmark's loop. kLaterLoops tells how many benchmarks follow.
  uint64_t burst = 0;
  size_t warm_up_loops = 0;      // They come before the first of the growing loops.
  size_t repetitions = 1;        // The last loop is run so many times.
  int threads = 1;               // So many run the loop, and share the reported iterations.
  bool may_report_mean = false;  // The CPU time may be their mean, and not their sum.
  bool rates_use_wall = false;   // Its throughput is by the wall time, and not by the CPU time.

  // Why its work cannot be counted, to read after its name. Empty if it can.
  std::string why_uncountable;
  // The variables that keep its runtime from doing work of its own.
  std::vector<std::string> quiet_environment;
  // The further variables that make its work repeat, and within how many percent it then does.
  std::vector<std::string> steady_environment;
  double tolerance = 0;

  bool is_behind_shell = false;  // The job's first process is a shell, and not the program.
  bool may_collide = false;      // Further copies of it may fight over a port or a file.
};

}  // namespace noworse
