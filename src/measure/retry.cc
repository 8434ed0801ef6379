#include "measure/retry.h"

#include <set>

#include "io/interrupt.h"
#include "measure/source_commands.h"

namespace noworse {

absl::Status Retry(const Gate& gate, int most_attempts, Progress& progress,
                   std::vector<GatedSource>& gated, std::vector<std::string>& warnings) {
  const InterruptGuard guard;
  const std::string& folder = gate.config().folder;
  std::set<std::string> set_up;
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
      if (!in_doubt.contains(source.name) || source.run.empty()) {
        in_doubt.erase(source.name);
        continue;
      }
      progress.Set(
          absl::StrFormat("measuring %s again, %d of %d", source.name, attempt, most_attempts));
      if (set_up.insert(source.name).second) RETURN_IF_ERROR(SetUp(source, folder));
      ASSIGN_OR_RETURN(const auto more, Measure(source, folder, gate.options().input));
      each.sides.current.insert(each.sides.current.end(), more.begin(), more.end());
    }
    if (!in_doubt.empty()) continue;
    warnings.emplace_back(
        "--retry cannot measure again: what is inconclusive has no `run` command");
    break;
  }
  return absl::OkStatus();
}

}  // namespace noworse
