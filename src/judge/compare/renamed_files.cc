#include "judge/compare/renamed_files.h"

#include <algorithm>
#include <iterator>
#include <map>

#include "base/text.h"
#include "model/findings.h"

namespace noworse {
namespace renamed_files {
namespace {

constexpr size_t kMostComparisons = 250'000;

struct File {
  std::vector<RowId> rows;
  std::vector<std::string> findings;  // Each as its rule and its gist, sorted.
};

// The files in which `run` has findings and `other` has none.
std::map<std::string_view, File> FilesOnlyIn(const Run& run, const Run& other) {
  absl::flat_hash_set<std::string_view> others;
  for (RowId row = 0; row < other.rows.size(); ++row) others.insert(other.rows.group(row));
  std::map<std::string_view, File> files;
  for (RowId row = 0; row < run.occurrences.size(); ++row) {
    if (others.contains(run.rows.group(row))) continue;
    File& file = files[run.rows.group(row)];
    file.rows.push_back(row);
    for (const Occurrence& each : run.occurrences[row])
      file.findings.push_back(Cat(run.rows.name(row), "\n", GistOf(each.message)));
  }
  for (auto& [name, file] : files) std::ranges::sort(file.findings);
  return files;
}

size_t CountShared(const File& a, const File& b) {
  std::vector<std::string_view> shared;
  std::ranges::set_intersection(a.findings, b.findings, std::back_inserter(shared));
  return shared.size();
}

}  // namespace
}  // namespace renamed_files

std::vector<std::pair<RowId, RowId>> FindRenamedFindings(const Run& baseline, const Run& current) {
  using renamed_files::File;
  std::map<std::string_view, File> fresh = renamed_files::FilesOnlyIn(current, baseline);
  std::multimap<std::vector<std::string>, std::pair<std::string_view, File>> gone;
  for (const auto& [name, file] : renamed_files::FilesOnlyIn(baseline, current)) {
    if (!IsInProject(current, name)) gone.insert({file.findings, {name, file}});
  }
  std::vector<std::pair<RowId, RowId>> pairs;
  const auto link = [&](auto old, const File& file) {
    for (const RowId row : file.rows) {
      const RowId before = baseline.rows.Find({current.rows.name(row), old->second.first});
      if (before != kNoRow) pairs.emplace_back(before, row);
    }
    gone.erase(old);
    return true;
  };
  std::erase_if(fresh, [&](const auto& entry) {
    const auto same = gone.lower_bound(entry.second.findings);
    return same != gone.end() && same->first == entry.second.findings && link(same, entry.second);
  });
  if (gone.size() * fresh.size() > renamed_files::kMostComparisons) return pairs;
  for (const auto& entry : fresh) {
    const auto shared = [&](const auto& old) {
      return renamed_files::CountShared(old.second.second, entry.second);
    };
    const auto best = std::ranges::max_element(gone, {}, shared);
    if (best != gone.end() && 2 * shared(*best) > entry.second.findings.size())
      link(best, entry.second);
  }
  return pairs;
}

}  // namespace noworse
