#pragma once

#include <memory>
#include <string>
#include <vector>

#include "measure/options.h"
#include "measure/results.h"

// The benchmarks of one program, with what has been measured of them.
namespace noworse {

class Suite {
 public:
  // Lists the benchmarks that are wanted. The program may have none of those, but must have some.
  static absl::StatusOr<Suite> Open(const Source& source, const Program& program,
                                    const MeasureOptions& options, Deadline deadline);

  HarnessKind kind() const { return kind_; }
  const Harness& harness() const { return *harness_; }
  std::vector<BenchmarkResults>& benchmarks() { return benchmarks_; }
  const std::vector<BenchmarkResults>& benchmarks() const { return benchmarks_; }

  // The first failure, if there are benchmarks and all have failed.
  absl::Status CheckAnyResult() const;

  // A benchmark's error becomes its failure; only an interrupt or the deadline is returned.
  static absl::Status NoteFailure(const absl::Status& status, BenchmarkResults& benchmark);

  // Counts the instructions of each benchmark that has not failed. One that cannot be counted by
  // its nature gets a warning, and only fails if it has no samples either.
  absl::Status CountAll(Deadline deadline, int jobs, std::vector<std::string>& warnings);

 private:
  HarnessKind kind_ = HarnessKind::kCommand;
  std::unique_ptr<const Harness> harness_;
  std::vector<BenchmarkResults> benchmarks_;
};

}  // namespace noworse
