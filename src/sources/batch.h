#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "harness/harness.h"
#include "instrument/instrument.h"
#include "io/files.h"

// Benchmarks of a harness, as the instruments see them.
namespace noworse {

// A listing or a report may be far longer than the end of the output that is kept by default.
inline constexpr size_t kMostReportedBytes = size_t{64} << 20;

// How a program's benchmarks are started.
struct Launcher {
  std::optional<TempFolder> home;
  std::unique_ptr<Harness> harness;
  std::optional<Job> prepare;
};

// The arguments must outlive the object.
class HarnessBatch final : public Batch {
 public:
  HarnessBatch(const Launcher& launcher, std::span<const std::string> names, Deadline deadline)
      : launcher_(launcher),
        names_(names),
        traits_(launcher.harness->TraitsOf(names[0])),
        deadline_(deadline) {}

  std::span<const std::string> names() const override { return names_; }
  const Traits& traits() const override { return traits_; }
  absl::StatusOr<Finished> Start(const Request& request,
                                 const std::function<void(Job&)>& wrap) const override;

 private:
  const Launcher& launcher_;
  std::span<const std::string> names_;
  Traits traits_;
  Deadline deadline_;
};

// What a job that has ended reported. An error reads after a benchmark's name.
absl::StatusOr<Run> ReadResults(const Harness& harness, const Invocation& invocation,
                                const Ended& ended, const std::string& scratch);

// Runs the launcher's `prepare`, and then the job. An error reads after a benchmark's name.
absl::StatusOr<Ended> RunPrepared(const Launcher& launcher, const Job& job);

}  // namespace noworse
