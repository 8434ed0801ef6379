#include "history/recorded.h"

namespace noworse {

absl::Status LoadAccepted(const Project& project, RecordedSource& recorded) {
  ASSIGN_OR_RETURN(const auto store, project.StoreOf(*recorded.source));
  if (!store->in_working_tree()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Baseline today, store->Load(1));
  if (today.empty() || !today.records.back().accepted) return absl::OkStatus();
  const std::string head = project.repository().Head().value_or("");
  for (size_t i = 0; i < recorded.records.size(); ++i) {
    const Record& record = recorded.records[i];
    if (record.accepted) continue;
    // A commit that the clone lacks tells of no file.
    const Baseline then = record.commit.empty() || head.starts_with(record.commit)
                              ? today
                              : store->LoadAt({record.commit}, 1).value_or(Baseline());
    if (!then.empty() && then.records.back().accepted) recorded.accepted[i] = then.records.back();
  }
  return absl::OkStatus();
}

}  // namespace noworse
