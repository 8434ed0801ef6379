#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "harness/counting.h"
#include "harness/program.h"

// A kind of benchmark program: how to list its benchmarks, and how to time or count one of them.
namespace noworse {

// How long a harness is asked to repeat a benchmark for one sample.
inline constexpr double kSampleSeconds = 0.03;

struct Sampling {
  Deadline deadline;
  int core = kAnyCore;
  uint64_t iterations = 0;  // As an earlier sample gave them, or 0.
  size_t padding = 0;       // Bytes added to the environment, which moves the stack.

  Job Applied(Job job) const;
};

// Times are in nanoseconds an iteration.
struct Sample {
  double wall = 0;
  double cpu = 0;
  std::optional<double> peak_bytes;
  uint64_t iterations = 0;
  // As parts of the time that was measured: what was spent waiting, and on further cores. They mean
  // something only for a sample that ran alone.
  double idle = 0;
  double parallel = 0;
  double process_wall = 0;  // Of taking the sample.
  // How often the process gave its core up, for a harness whose `idle` a busy machine can hide.
  double waits = 0;
};

// May be used from several threads. The error of one benchmark reads after its name.
class Harness {
 public:
  explicit Harness(Program program) : program_(std::move(program)) {}
  virtual ~Harness() = default;

  virtual absl::StatusOr<std::vector<std::string>> List(Deadline deadline) const = 0;
  virtual absl::StatusOr<Sample> Time(const std::string& name, const Sampling& sampling) const = 0;
  virtual absl::StatusOr<Count> CountWork(const std::string& name,
                                          const Counting& counting) const = 0;

 protected:
  const Program program_;
};

// `name` is that of a plain command's one benchmark.
std::unique_ptr<const Harness> MakeHarness(HarnessKind kind, Program program, std::string name);

// For the harnesses' own files.
std::unique_ptr<const Harness> MakeGoogleBenchmark(Program program);
std::unique_ptr<const Harness> MakeGoTest(Program program);
// RunJob(), where a status other than 0 is an error.
absl::StatusOr<Ended> RunToSuccess(const Job& job);
// A sample's `idle` and `parallel`, from a process whose measured part took `measured` nanoseconds.
double IdlePart(const Usage& usage, double measured);
double ParallelPart(const Usage& usage, double measured);
// Matches only the text, in the regular expressions of both C++ and Go.
std::string ExactPattern(std::string_view text);

}  // namespace noworse
