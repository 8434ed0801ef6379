#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/status.h"
#include "io/job.h"
#include "model/run.h"
#include "model/traits.h"

// The interface of a way to observe a benchmark. An instrument wraps the benchmark's job, and gives
// a run. All that it knows of the program is in the Traits.
namespace noworse {

// One benchmark, which an instrument can start as often and for as long as it needs.
class Benchmark {
 public:
  virtual ~Benchmark() = default;

  virtual const std::string& name() const = 0;
  virtual const Traits& traits() const = 0;
  // `scratch` is an empty folder, which must be the same in both calls.
  virtual Job JobFor(Length length, const std::string& scratch) const = 0;
  // What the program itself reported, as a run with one row, which has kIterations if that is
  // known.
  virtual absl::StatusOr<Run> ReportOf(const Ended& ended, const std::string& scratch) const = 0;
};

struct Conditions {
  Deadline deadline = Deadline::max();
  int core = kAnyCore;
  uint64_t iterations = 0;  // As an earlier observation gave them, or 0.
  size_t padding = 0;       // Bytes to add to the environment, which moves the stack.
};

// How a benchmark used the machine. It means something only if the benchmark ran alone.
struct Conduct {
  // The time spent waiting, and the time spent on further cores, as parts of the measured time.
  double idle = 0;
  double parallel = 0;
  // How often the process gave its core up. A busy machine can hide `idle`, but not this.
  double waits = 0;
  double process_wall = 0;  // The nanoseconds that the observation took.
};

struct Observation {
  RunPtr run;  // One row, with the figures of one iteration. Null if `why_none` is set.
  // Why the instrument cannot observe this benchmark, which may be sound. It reads after the name.
  std::string why_none;
  uint64_t iterations = 0;
  Conduct conduct;
};

// May be used from several threads.
class Instrument {
 public:
  virtual ~Instrument() = default;

  virtual std::string_view name() const = 0;  // As given to `instruments`.
  // The metrics that only this instrument gives. A rule that names one asks for the instrument.
  virtual std::span<const std::string_view> metrics() const = 0;
  // An error that says what to install, if this machine lacks something.
  virtual absl::Status CheckInstalled() const { return absl::OkStatus(); }

  // An error is the benchmark's failure, and reads after its name.
  virtual absl::StatusOr<Observation> Observe(const Benchmark& benchmark,
                                              const Conditions& conditions) const = 0;
};

// The clock's figures vary, so it is asked many times. All other instruments count, and are asked
// once.
const Instrument& TheClock();
const Instrument& InstructionCounter();

// Every instrument that users can ask for.
std::span<const Instrument* const> Instruments();

// For the instruments' own files.

// With fewer iterations, a program of Loop::kFixed may run its set-up once where it otherwise runs
// it twice.
inline constexpr uint64_t kShortRun = 2;

// The value in the run's first row; kAbsent if it has none.
double ValueOf(const Run& run, std::string_view metric);

}  // namespace noworse
