#pragma once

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
// It runs nothing, and reads no results.
namespace noworse {

struct Invocation {
  Job job;
  std::string format;   // The reader that takes the results. Empty if the program reports none.
  std::string results;  // The file that they are written to. Empty for the job's output.
};

// May be used from several threads.
class Harness {
 public:
  explicit Harness(Program program) : program_(std::move(program)) {}
  virtual ~Harness() = default;

  virtual Traits TraitsOf(std::string_view name) const = 0;

  // The job whose output names the benchmarks. Unset if the program is one benchmark.
  virtual std::optional<Job> List() const = 0;
  virtual std::vector<std::string> NamesIn(std::string_view listing) const = 0;

  // Runs these benchmarks and no others. `scratch` is an empty folder that the job may write to.
  // The format and the file of results must not depend on `length`.
  virtual Invocation Invoke(std::span<const std::string> names, Length length,
                            const std::string& scratch) const = 0;

  // The part of the job's output, or of its file of results, that the reader is to see.
  virtual std::string ReportIn(std::string_view output) const { return std::string(output); }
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
  std::unique_ptr<const Harness> (*make)(Program program);

  bool is_plain() const { return recognizes == nullptr; }
};

std::span<const HarnessType> HarnessTypes();

// The harness with that name or, if the name is empty, the one that recognises the program.
const HarnessType& HarnessTypeOf(const Program& program, std::string_view name = "");

// For the harnesses' own files.

extern const HarnessType kGoogleBenchmark, kGoTest, kPlainCommand;

template <typename Subclass>
std::unique_ptr<const Harness> MakeHarness(Program program) {
  return std::make_unique<Subclass>(std::move(program));
}

// Matches only the text, in the regular expressions of both C++ and Go.
std::string ExactPattern(std::string_view text);

}  // namespace noworse
