#pragma once

#include <map>
#include <vector>

#include "project/project.h"

// The recorded past of a project's sources.
namespace noworse {

struct RecordedSource {
  const Source* source = nullptr;
  std::vector<Record> records;  // Oldest first.
  // By record, if it was loaded: the accepted file that was its baseline, if there was one.
  std::map<size_t, Record> accepted;
  std::vector<std::string> warnings;
};

inline absl::StatusOr<std::vector<RecordedSource>> LoadRecorded(
    const Project& project, const std::vector<const Source*>& sources, int most_records) {
  std::vector<RecordedSource> recorded;
  for (const Source* source : sources) {
    ASSIGN_OR_RETURN(const auto store, project.StoreOf(*source));
    ASSIGN_OR_RETURN(Baseline history, store->LoadHistory(most_records));
    recorded.push_back({source, std::move(history.records), {}, std::move(history.warnings)});
  }
  return recorded;
}

// Fills `accepted`, for a folder of baselines. A record takes the file of its own commit; one of
// HEAD or of no commit takes the working tree's.
absl::Status LoadAccepted(const Project& project, RecordedSource& recorded);

}  // namespace noworse
