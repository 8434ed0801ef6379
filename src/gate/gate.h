#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "gate/remarks.h"
#include "gate/source_files.h"
#include "gate/unreported.h"
#include "judge/explain/explain.h"
#include "project/project.h"
#include "project/scope.h"
#include "sources/sources.h"
#include "sources/supply.h"

// A project's gate, which `check` and `run` share: the sources to judge, their two sides, and the
// verdict on them.
namespace noworse {

struct GateOptions {
  ProjectOptions project = {.event = EventUse::kAlways};
  InputOptions input;
  std::vector<std::string> sources;
  std::vector<std::string> waive;  // [SOURCE/]RULE[:GLOB]
  std::string reason;
  std::vector<std::string> waived;  // FROM..TO: commits before the base that let a regression in.
  std::string accept_label;         // What the advice offers in place of --waive.
  std::vector<std::string> allow_missing_baseline;  // Globs over sources.
};

struct GatedSource {
  const Source* source = nullptr;
  Sides sides;
  std::map<Against, Baseline> against;  // For each `against` of its rules.
  std::optional<Sides> pairs;  // Beside a stored baseline: the series that were measured again.
};

// All that a verdict rests on.
struct GateInput {
  std::vector<GatedSource> sources;
  Remarks remarks;  // Its errors tell of the sources that could not be had.
  ChangeScope change;
  std::string shard;  // As "2/4", if the benchmarks are shared with other jobs.
};

struct Ruling {
  Judgement judgement;
  Report report;
};

class Gate {
 public:
  static absl::StatusOr<Gate> Open(const GateOptions& options);

  const GateOptions& options() const { return options_; }
  const Project& project() const { return *project_; }
  const Config& config() const { return project_->config(); }
  // Those that --source selects and the change can affect, and those that their rules' `where`
  // needs.
  const std::vector<const Source*>& sources() const { return sources_; }
  const std::vector<const Source*>& skipped() const { return scope_.skipped; }
  // Whether the source's being new, or a flag, lets it do without a baseline.
  bool MayLackBaseline(const Source& source) const;
  bool IsAllowedToLackBaseline(const Source& source) const;  // By a flag.

  // The source with its fixed points of comparison, but neither of its sides.
  absl::StatusOr<GatedSource> Prepare(const Source& source) const;
  // Reads every source's files and stored baselines. One that cannot be read is left out.
  GateInput LoadStored(const Supply& supply, Progress& progress) const;
  Supply MakeSupply() const;

  // The statuses alone, for an experiment that is still measuring.
  absl::StatusOr<Judgement> Judge(const GateInput& input) const;

  // The verdict and its report, which also says how the change loosens its gate and what to do
  // next.
  absl::StatusOr<Ruling> RuleOn(const GateInput& input, ExplainOptions options) const;

 private:
  Gate(GateOptions options, std::unique_ptr<const Project> project)
      : options_(std::move(options)), project_(std::move(project)) {}
  bool IsSelected(const Source& source) const;
  bool LacksOnlyWhatPredatesIt(const GatedSource& gated) const;
  absl::StatusOr<GatedSource> LoadBaselines(const Source& source) const;
  absl::StatusOr<ComparedSource> Compare(const GatedSource& gated, const CoverageContext& context,
                                         const std::string& commit) const;
  ChangeScope ScopeOf(const GateInput& input) const;
  std::vector<RunPtr> RunsOfBase(const Sides& sides) const;
  void RemarkOnScope(Remarks& remarks) const;
  // Returns whether rules were skipped because the source is new.
  bool RemarkOnRules(const GatedSource& gated, Remarks& remarks) const;

  GateOptions options_;
  std::unique_ptr<const Project> project_;
  SourceScope scope_;
  std::vector<const Source*> may_lack_baseline_;
  std::vector<const Source*> sources_;
  std::vector<Waiver> waivers_;
};

}  // namespace noworse
