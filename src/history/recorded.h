#pragma once

#include <vector>

#include "project/project.h"

// The recorded past of a project's sources.
namespace noworse {

struct RecordedSource {
  const Source* source = nullptr;
  std::vector<Record> records;  // Oldest first.
};

inline absl::StatusOr<std::vector<RecordedSource>> LoadRecorded(
    const Project& project, const std::vector<const Source*>& sources, int most_records) {
  std::vector<RecordedSource> recorded;
  for (const Source* source : sources) {
    ASSIGN_OR_RETURN(const auto store, project.StoreOf(*source));
    ASSIGN_OR_RETURN(Baseline history, store->LoadHistory(most_records));
    recorded.push_back({source, std::move(history.records)});
  }
  return recorded;
}

}  // namespace noworse
