#include "history/commits.h"

#include <algorithm>

#include "base/text.h"
#include "git/commit_details.h"

namespace noworse {

void DescribePoints(const Repository& repository, HistoryReport& history) {
  std::set<std::string> ids;
  for (const SeriesHistory& series : history.series) {
    for (const HistoryPoint& point : series.points) {
      if (IsObjectId(point.commit)) ids.insert(point.commit);
    }
  }
  if (ids.empty() || !repository.Open().ok()) return;
  const std::map<std::string, CommitDetails> details = DescribeCommits(**repository.Open(), ids);
  for (SeriesHistory& series : history.series) {
    for (HistoryPoint& point : series.points) {
      if (const auto found = details.find(point.commit); found != details.end())
        std::tie(point.date, point.subject, point.url) =
            std::tie(found->second.date, found->second.subject, found->second.url);
    }
  }
}

absl::StatusOr<std::map<std::string, std::string>> FindRecordsOf(
    const Repository& repository, const std::string& commit,
    std::span<const RecordedSource> sources, std::vector<std::string>& warnings) {
  ASSIGN_OR_RETURN(const Clone* clone, repository.Open());
  ASSIGN_OR_RETURN(const std::string head, repository.Head());
  ASSIGN_OR_RETURN(const std::string listing,
                   clone->git().Run({"rev-list", "--ancestry-path", Cat(commit, "..", head)}));
  const std::vector<std::string_view> words = Words(listing);
  const std::set<std::string_view> later(words.begin(), words.end());
  std::map<std::string, std::string> labels;
  for (const auto& [source, records, accepted, unread] : sources) {
    const auto first = std::ranges::find_if(records, [&](const Record& record) {
      return record.commit == commit || later.contains(record.commit);
    });
    if (first == records.begin() || first == records.end()) continue;
    labels[source->name] = first->Label();
    if (first->commit != commit) {
      warnings.push_back(Cat(source->name, ": ", ShortId(commit),
                             " has no record, so this is all that moved from ", first[-1].Label(),
                             " to ", first->Label()));
    } else if (first + 1 == records.end()) {
      warnings.push_back(Cat(
          source->name,
          ": this is the newest record, and a timing's step shows only once another confirms it"));
    }
  }
  if (!labels.empty()) return labels;
  return Error(
      "--commit: no source has a record before %s and one from it on; for an old commit, raise "
      "--last",
      ShortId(commit));
}

}  // namespace noworse
