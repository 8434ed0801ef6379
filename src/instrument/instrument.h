#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "io/job.h"
#include "model/run.h"
#include "model/traits.h"

// The interface of a way to observe benchmarks. An instrument wraps their job, and gives a run for
// each. All that it knows of the program is in the Traits.
namespace noworse {

// What came of one start of a program.
struct Finished {
  Ended ended;
  // What it reported of each benchmark, as a run with one row, which has kIterations if that is
  // known. An error reads after the benchmark's name.
  std::vector<absl::StatusOr<Run>> reports;
  std::vector<AllocationSite> allocations;  // Of the whole process, if they were asked for.
  bool is_parallel = false;                 // If Extra::kParallelism was asked for.
};

// Benchmarks that one process runs. An instrument can start them as often as it needs.
class Batch {
 public:
  virtual ~Batch() = default;
  virtual std::span<const std::string> names() const = 0;
  virtual const Traits& traits() const = 0;
  // `wrap` may change the job. Any status but 0 is an error.
  virtual absl::StatusOr<Finished> Start(const Request& request,
                                         const std::function<void(Job&)>& wrap = nullptr) const = 0;
};

// How a benchmark used the machine, in parts of the measured time.
struct Conduct {
  double idle = 0;
  double parallel = 0;  // The time on further cores. It tells nothing if the benchmark had but one.
  double untimed = 0;   // What lay outside the harness's timer, but is in the CPU time.
  // How often the process gave its core up. A busy machine can hide `idle`, but not this.
  double waits = 0;
  double peak_bytes = 0;
  // As `idle`, but with the set-up's waiting. Only a long run has it, and a shared core does not
  // blur it.
  double asleep = 0;
};

// What a first timing learns of a benchmark, so that later observations can be quicker or alike.
struct Habits {
  // What suits both of two programs.
  void Merge(const Habits& other);

  // For a brief sample, and for one of the harness's own length. 0 where the harness chooses.
  uint64_t iterations = 0;
  uint64_t own_iterations = 0;
  double least_seconds = 0;  // A briefer run would change the harness's own count of allocations.
  bool mostly_waits = false;
  bool needs_warm_up = true;    // If not, one iteration is long, and the first is like any other.
  bool is_always_long = false;  // One iteration is as long as the harness's own length.
};

struct Conditions {
  enum class Purpose : uint8_t {
    kSample,
    kConduct,  // To learn how the benchmark uses the machine.
    kCauses,   // To learn where a count comes from, which may take longer.
  };

  static constexpr size_t kMostJitter = 4096;

  // A little more could make a harness run a waiting benchmark for ten times as long.
  double Stretch() const { return at_own_length && !habits.mostly_waits ? stretch : 1; }

  Deadline deadline = Deadline::max();
  Purpose purpose = Purpose::kSample;
  int core = kAnyCore;         // If it is given, the other side runs there too.
  bool at_own_length = false;  // For as long as the harness would by itself, and not briefly.
  Habits habits;               // As an earlier observation found them.
  // It differs between the observations of one benchmark, and is below kMostJitter. They vary what
  // should make no difference by it: where the stack lies, or how long a count runs.
  size_t jitter = 0;
  std::string meeting;     // A folder in which two sides that share a core can keep in step.
  double own_seconds = 0;  // If not 0, the harness is asked for this in place of its own length.
  double stretch = 1;      // See StretchOf().
};

struct Observation {
  RunPtr run;  // One row, with the figures of one iteration. May be null if `why_none` is set.
  // Why some of the instrument's metrics are missing, though the benchmark may be sound. It reads
  // after the name.
  std::string why_none;
  Habits habits;
  Conduct conduct;
};

// One for each benchmark of a batch. An error is the benchmark's failure, and reads after its name.
using Observations = std::vector<absl::StatusOr<Observation>>;

// May be used from several threads.
class Instrument {
 public:
  virtual ~Instrument() = default;

  virtual std::string_view name() const = 0;  // As given to `instruments`.
  // The metrics that this instrument is for. A rule that names one asks for the instrument.
  virtual std::span<const std::string_view> metrics() const = 0;
  // An error that says what to install, if this machine lacks something.
  virtual absl::Status CheckInstalled() const { return absl::OkStatus(); }
  // If not, each batch that it is given has one benchmark.
  virtual bool TakesBatches(const Traits& /*traits*/) const { return false; }
  // Whether two observations of one program are always the same, so that one is enough.
  virtual bool repeats_exactly() const { return false; }
  // Whether a count at the harness's own length could show a rare cost that the usual one misses.
  virtual bool CanCountLonger(const Traits& /*traits*/, const Habits& /*habits*/) const {
    return false;
  }

  virtual absl::StatusOr<Observations> Observe(const Batch& batch,
                                               const Conditions& conditions) const = 0;
};

const Instrument& TheClock();
const Instrument& InstructionCounter();
const Instrument& MemoryCounter();
const Instrument& SystemCallCounter();
// For Loop::kInterpreted. Its run has a breakdown of kTime, in lines that ran. No rule gates it.
const Instrument& LineCounter();
// Every instrument that users can ask for.
std::span<const Instrument* const> Instruments();

// How many times its harness's own length the nth long count is to be. What a growing container
// allocates per iteration rises and falls within each doubling, so the counts are spread over one.
double StretchOf(size_t nth);

// The value in the run's first row; kAbsent if it has none.
double ValueOf(const Run& run, std::string_view metric);

// For the instruments' own files.

// Gives each report to `observe`, with its benchmark's name. One that is an error stays one.
Observations ForEachReport(
    const Batch& batch, const Finished& finished,
    const std::function<absl::StatusOr<Observation>(const std::string&, const Run&)>& observe);

// With fewer iterations, a program of Loop::kFixed may run its set-up once where it otherwise runs
// it twice.
inline constexpr uint64_t kShortRun = 2;
// So brief that a harness runs its first loop and no other.
inline constexpr Request kFirstLoop = {.seconds = 1e-12};

}  // namespace noworse
