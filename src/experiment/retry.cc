#include "experiment/retry.h"

#include <algorithm>

#include "base/text.h"
#include "experiment/experiment.h"
#include "sources/make.h"

namespace noworse {
namespace {

// Samples the current side alone, by making the source's files again.
class Repeats final : public Sampler {
 public:
  Repeats(const GatedSource& gated, int attempts, Workspace& workspace, const Making& making)
      : source_(*gated.source),
        runs_(gated.sides.current),
        attempts_left_(attempts),
        workspace_(workspace),
        making_(making) {}

  absl::Status Start(Deadline /*deadline*/) override { return absl::OkStatus(); }

  absl::StatusOr<bool> MeasureMore(const Agenda& agenda, Deadline /*deadline*/) override {
    if (!agenda.holds_up_verdict || attempts_left_-- <= 0) return false;
    if (!source_.CanBeMeasured()) {
      AddOnce(warnings_,
              "--retry cannot measure again: what is inconclusive has no `run` or `measure`");
      return false;
    }
    const auto more = MakeSource(source_, workspace_, making_, warnings_,
                                 making_.measuring.BudgetFor(runs_[0]->rows.size()));
    if (absl::IsDeadlineExceeded(more.status()))
      return Error(
          "--retry: source %s was not measured within the budget; it hangs, or needs a longer "
          "--budget",
          Quoted(source_.name));
    RETURN_IF_ERROR(more.status());
    runs_.insert(runs_.end(), more->begin(), more->end());
    return true;
  }

  absl::Status Update(Sides& sides) const override {
    sides.current = runs_;
    return absl::OkStatus();
  }

  void Remark(Seconds /*spent*/, Remarks& remarks) const override {
    remarks.Add({.warnings = warnings_});
  }

 private:
  const Source& source_;
  std::vector<RunPtr> runs_;
  int attempts_left_;
  Workspace& workspace_;
  const Making& making_;
  std::vector<std::string> warnings_;
};

}  // namespace

absl::Status Retry(const Gate& gate, int most_attempts, Workspace& workspace,
                   const MeasureOptions& options, Progress& progress, GateInput& input) {
  const Making making = {gate.config(), gate.options().input, options, progress};
  std::vector<SampledSides> sampled;
  sampled.reserve(input.sources.size());
  for (GatedSource& gated : input.sources)
    sampled.push_back(
        {std::make_unique<Repeats>(gated, most_attempts, workspace, making), &gated.sides});
  ASSIGN_OR_RETURN(const Remarks remarks,
                   RunExperiment(sampled, [&] { return gate.Judge(input); }, options, progress));
  input.remarks.Add(remarks);
  return absl::OkStatus();
}

}  // namespace noworse
