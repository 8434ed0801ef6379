#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "harness/program.h"
#include "model/run.h"
#include "model/traits.h"

// The interface of a tool that benchmarks are written with. A harness says how to invoke a program.
// It starts nothing itself, and reads no results.
namespace noworse {

struct Invocation {
  Job job;
  std::string format;   // The reader that takes the results. Empty if the program reports none.
  std::string results;  // A glob of the one file in the scratch folder that has them. Empty for the
                        // job's output.
  std::string heap_profile;  // The file in pprof's format that Extra::kAllocationSites gives.
};

// Runs jobs for a harness. Any status but 0 is an error.
struct Runner {
  OutputOf output_of;
  // The scratch folder is the harness's home. The run is empty if the job had no results.
  std::function<absl::StatusOr<Run>(const Invocation& invocation)> results_of;
};

// May be used from several threads.
class Harness {
 public:
  explicit Harness(Program program) : program_(std::move(program)) {}
  virtual ~Harness() = default;

  virtual Traits TraitsOf(std::string_view name) const = 0;

  // The names of the benchmarks. It is called once, before all else. `home` is an empty folder that
  // lasts as long as the object. Unimplemented means that the program is only a plain command after
  // all.
  virtual absl::StatusOr<std::vector<std::string>> List(const Runner& run,
                                                        const std::string& home) = 0;

  // Runs these benchmarks, which are of one batch, and as few others as it can. `scratch` is an
  // empty folder that the job may write to.
  virtual Invocation Invoke(std::span<const std::string> names, const Request& request,
                            const std::string& scratch) const = 0;

  // The part of the job's output, or of its file of results, that the reader is to see.
  virtual std::string ReportIn(std::string_view output) const { return std::string(output); }
  // After Extra::kParallelism: whether the benchmark would keep several cores busy if it had them.
  virtual bool IsParallel(const Ended& /*ended*/) const { return false; }
  // The benchmark's row in what the reader made of the results, or kNoRow.
  virtual RowId RowOf(const Run& results, std::string_view name) const;

 protected:
  const Program program_;
};

// One line of the table of harnesses.
struct HarnessType {
  std::string_view name;   // As given to `harness`. The formats of its readers start with it too.
  std::string_view title;  // For people: "a Go test binary".
  // Tells from the program's files, without running it. Null for the plain command.
  bool (*recognizes)(const Program& program);
  std::unique_ptr<Harness> (*make)(Program program);
  // The command starts a tool that is the same for both sides, and that may first build for
  // minutes.
  bool is_tool = false;

  bool is_plain() const { return recognizes == nullptr; }
};

std::span<const HarnessType> HarnessTypes();

// The harness with that name or, if the name is empty, the one that recognises the program.
const HarnessType& HarnessTypeOf(const Program& program, std::string_view name = "");

// For a plain command that turned out to print these results. It is run whole, and is read again.
std::unique_ptr<Harness> HarnessOfResults(Program program, const Run& printed);

// For the harnesses' own files.

extern const HarnessType kGoogleBenchmark, kGoTest, kGoCommand, kCatch2, kCriterion, kPytest,
    kVitest, kPlainCommand;

template <typename Subclass>
std::unique_ptr<Harness> MakeHarness(Program program) {
  return std::make_unique<Subclass>(std::move(program));
}

// For results whose rows have groups: the row that Describe() gives this name, or kNoRow.
RowId RowDescribedAs(const Run& results, std::string_view name);

// Writes one of the helpers in src/harness/helpers into the folder, and gives its path.
absl::StatusOr<std::string> InstallHelper(std::string_view name, const std::string& folder);

// Writes the names that a helper is to run into a file, since there may be more than a command line
// holds.
void TellHelper(std::span<const std::string> names, const std::string& scratch);

// The lines of a helper's listing, as List() gives them.
absl::StatusOr<std::vector<std::string>> NamesIn(const std::string& path);

// Matches only the text, in the regular expressions of both C++ and Go.
std::string ExactPattern(std::string_view text);

}  // namespace noworse
