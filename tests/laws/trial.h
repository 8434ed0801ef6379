#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>

#include "laws/scenario.h"
#include "support/project.h"

// Tries a property on many seeds. Each trial has a folder of its own, and keeps all that it did
// there as a shell script, which is printed with the seed if the property does not hold.
namespace noworse::laws {

class Trial {
 public:
  explicit Trial(uint64_t seed) : dice(seed) {}

  // Stores the rules, the history and the current files, for `check` or for `diff` at random.
  void Stage(const Scenario& scenario);
  // The same for `check`, with the whole history recorded.
  void StageRecords(const Scenario& scenario);
  void WriteRules(const Scenario& scenario) { Write("noworse.yaml", scenario.Yaml()); }
  void WriteCurrent(const Data& data) { WriteRuns("new", data, data.current); }
  // Replaces the files of FOLDER/SOURCE.
  void WriteRuns(std::string_view folder, const Data& data, std::span<const Sheet> runs);
  void Write(std::string_view path, std::string_view text);

  // The command line that gates what was staged.
  const std::string& verb() const { return verb_; }
  Report Judge(std::string_view flags = "") { return Gate(Cat(verb_, flags)); }
  Report Gate(std::string_view line);
  testing::CliResult Run(std::string_view line);
  void Shell(const std::string& line);

  // A trial that requires nothing, as when its random rules are refused, does not count.
  void Require(bool holds, std::string_view what);
  void RequireSame(std::string_view a, std::string_view b, std::string_view what);

  Dice dice;

 private:
  friend void ForSeeds(int count, const std::function<void(Trial&)>& property);

  void Store(const Data& data, bool accept_newest);

  testing::Project project_;
  std::string verb_ = "check";
  std::string script_;
  std::string broken_;
  bool counts_ = false;
};

// Tries the seeds from 1 to `count` times $NOWORSE_LAWS_SCALE, or only $NOWORSE_LAWS_SEED.
void ForSeeds(int count, const std::function<void(Trial&)>& property);

// "r0 time of Parse".
std::string KeyOf(const Finding& finding);
// Whether a rule objects to it, which one that is listed for information may also be.
inline bool IsViolation(const Finding& finding) { return !finding.limit.empty(); }
// The violations with their statuses and figures, a sorted line each. `keep` picks some.
std::string Objections(const Report& report,
                       const std::function<bool(const Finding&)>& keep = nullptr);
// For a caller that is folded under its callee, the callee's.
Status StatusOf(const Finding& finding, const Report& report);

}  // namespace noworse::laws
