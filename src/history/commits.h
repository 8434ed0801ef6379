#pragma once

// Ties a history's points to the repository's commits.

#include <map>
#include <span>
#include <string>

#include "git/repository.h"
#include "history/recorded.h"
#include "model/report.h"

namespace noworse {

// Adds the date, subject and link of each point's commit, as far as the clone has it.
void DescribePoints(const Repository& repository, HistoryReport& history);

// For each source, the label of the first record that has the commit in it. Where that is of a
// later commit, a warning says so. An error if no source has a record on both sides of it.
absl::StatusOr<std::map<std::string, std::string>> FindRecordsOf(
    const Repository& repository, const std::string& commit,
    std::span<const RecordedSource> sources, std::vector<std::string>& warnings);

}  // namespace noworse
