#include "measure/retry.h"

#include <set>

#include "measure/once.h"

namespace noworse {

absl::Status Retry(const Gate& gate, int most_attempts, const MeasureOptions& options,
                   Progress& progress, std::vector<GatedSource>& gated,
                   std::vector<std::string>& warnings) {
  const std::unique_ptr<Tree> tree = Tree::Working(gate.config());
  for (int attempt = 1; attempt <= most_attempts; ++attempt) {
    ASSIGN_OR_RETURN(const Judgement judgement, gate.Judge(gated));
    std::set<std::string> in_doubt;
    for (const Outcome& outcome : judgement.decision.outcomes) {
      if (outcome.status == Status::kFail) return absl::OkStatus();
      if (outcome.status == Status::kInconclusive) in_doubt.insert(outcome.source());
    }
    if (in_doubt.empty() || judgement.has_errors()) break;
    for (GatedSource& each : gated) {
      const Source& source = *each.source;
      if (!in_doubt.contains(source.name) || !source.CanBeMeasured()) {
        in_doubt.erase(source.name);
        continue;
      }
      progress.Set(
          absl::StrFormat("measuring %s again, %d of %d", source.name, attempt, most_attempts));
      ASSIGN_OR_RETURN(const auto more, MeasureOnce(source, gate.config().rules, *tree,
                                                    gate.options().input, options, warnings));
      each.sides.current.insert(each.sides.current.end(), more.begin(), more.end());
    }
    if (!in_doubt.empty()) continue;
    warnings.emplace_back(
        "--retry cannot measure again: what is inconclusive has no `run` or `measure`");
    break;
  }
  return absl::OkStatus();
}

}  // namespace noworse
