#pragma once

#include <memory>
#include <string>
#include <vector>

#include "harness/harness.h"
#include "instrument/instrument.h"
#include "sources/options.h"

// Puts a harness and the instruments together: the benchmarks of one program, with what has been
// observed of them.
namespace noworse {

// Each of these runs has one row.
struct Observed {
  std::string name;
  std::vector<RunPtr> samples;  // From the clock.
  std::vector<RunPtr> counts;   // One from each other instrument.
  RunPtr simulation;            // May be null. Only its breakdown reaches the judge.
  std::string failure;          // It reads after the name.
};

class Suite {
 public:
  // Lists the benchmarks that are wanted. The program may have none of those, but must have some.
  static absl::StatusOr<Suite> Open(const Source& source, const Program& program,
                                    const MeasureOptions& options, Deadline deadline);

  const HarnessType& type() const { return *type_; }
  bool has_all() const { return has_all_; }  // No benchmark of the program was unwanted.
  Traits TraitsOf(std::string_view name) const { return harness_->TraitsOf(name); }
  std::vector<Observed>& benchmarks() { return benchmarks_; }
  const std::vector<Observed>& benchmarks() const { return benchmarks_; }

  // Keeps nothing, and may be called from several threads.
  absl::StatusOr<Observation> Observe(const Instrument& instrument, const std::string& name,
                                      const Conditions& conditions) const;

  // Adds a count to each benchmark that has not failed. One that the instrument cannot observe gets
  // a warning, and fails only if it has no samples either.
  absl::Status CountAll(const Instrument& instrument, Deadline deadline, int jobs,
                        std::vector<std::string>& warnings);

  // The first failure, if there are benchmarks and all have failed.
  absl::Status CheckAnyResult() const;

  enum class Failures : uint8_t { kAsFlaws, kLeftOut };

  // So many runs for the judge. The nth has each benchmark's nth sample, and the first has all else
  // too.
  absl::StatusOr<std::vector<RunPtr>> AsRuns(size_t count, Failures failures) const;

 private:
  const HarnessType* type_ = nullptr;
  std::unique_ptr<const Harness> harness_;
  std::string line_;
  std::vector<Observed> benchmarks_;
  bool has_all_ = true;
};

// A benchmark's error becomes its failure. Only an interrupt or the deadline is returned.
absl::Status NoteFailure(const absl::Status& status, Observed& benchmark);

}  // namespace noworse
