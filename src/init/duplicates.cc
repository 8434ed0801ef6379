#include "init/duplicates.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "absl/container/flat_hash_map.h"
#include "readers/list.h"

namespace noworse {
namespace {

// A file, with the values of its main metric added up by name.
struct Fingerprint {
  explicit Fingerprint(const SurveyedFile& surveyed)
      : path(surveyed.path),
        run(surveyed.run),
        reader(&*std::ranges::find(Readers(), run->format, &Reader::name)) {
    if (run->columns.empty()) return;
    const Column& column = run->columns.front();
    metric = column.metric;
    for (RowId row = 0; row < run->rows.size(); ++row) {
      if (std::isfinite(column.At(row))) values[run->rows.name(row)] += column.At(row);
    }
  }

  bool is_profile() const { return !run->profiles.empty(); }
  // Without its modifiers. Empty if the file does not say.
  std::string_view event() const {
    const std::string_view name = run->profiles.front().event;
    return name.substr(0, name.find(':'));
  }

  // The lowest is best. perf.data can be read only beside its binaries, and the next `perf record`
  // overwrites it. Then whole stacks count, and then the order of the readers, which has the exact
  // formats first.
  auto rank() const {
    return std::tuple(run->format == "perf-data",
                      is_profile() && !run->profiles.front().complete_stacks, reader);
  }

  std::string path;
  RunPtr run;
  const Reader* reader;
  Metric metric;
  absl::flat_hash_map<std::string_view, double> values;
};

// Reports round their shares, leave out small symbols and spell some names in their own way.
bool HaveSameShares(const Fingerprint& a, const Fingerprint& b) {
  constexpr double kLeastSharedPercent = 50;
  constexpr double kMostDifferingPercent = 2;
  if (!a.event().empty() && !b.event().empty() && a.event() != b.event()) return false;
  double shared = 0;
  double differing = 0;
  for (const auto& [name, share] : a.values) {
    const auto other = b.values.find(name);
    if (other == b.values.end()) continue;
    shared += share;
    differing += std::abs(share - other->second);
  }
  return shared >= kLeastSharedPercent && differing <= kMostDifferingPercent;
}

// A console rounds to three digits.
bool HasEveryValueOf(const Fingerprint& original, const Fingerprint& copy) {
  constexpr double kRounding = 0.01;
  return std::ranges::all_of(copy.values, [&](const auto& entry) {
    const auto found = original.values.find(entry.first);
    return found != original.values.end() &&
           std::abs(found->second - entry.second) <= kRounding * std::abs(entry.second);
  });
}

// Formats spell a file's folder in different ways.
bool HaveSameFiles(const Fingerprint& a, const Fingerprint& b) {
  const auto files = [](const Fingerprint& report) {
    std::multiset<std::pair<std::string_view, double>> all;
    for (const auto& [path, share] : report.values)
      all.emplace(path.substr(path.rfind('/') + 1), share);
    return all;
  };
  return files(a) == files(b);
}

bool Repeats(const Fingerprint& copy, const Fingerprint& original) {
  if (copy.reader == original.reader || copy.values.empty() || copy.metric != original.metric)
    return false;
  if (copy.is_profile()) return HaveSameShares(copy, original);
  if (copy.metric.kind == Kind::kCoverage) return HaveSameFiles(copy, original);
  return AreOfOneTool(*copy.reader, *original.reader) && HasEveryValueOf(original, copy);
}

}  // namespace

std::vector<Duplicate> RemoveDuplicates(std::vector<SurveyedFile>& files) {
  std::vector<Fingerprint> candidates(files.begin(), files.end());
  std::ranges::stable_sort(candidates, {}, &Fingerprint::rank);
  std::vector<const Fingerprint*> kept;
  std::vector<Duplicate> duplicates;
  for (const Fingerprint& candidate : candidates) {
    const auto original = std::ranges::find_if(
        kept, [&](const Fingerprint* other) { return Repeats(candidate, *other); });
    if (original == kept.end()) {
      kept.push_back(&candidate);
    } else {
      duplicates.push_back({candidate.path, (*original)->path});
    }
  }
  std::erase_if(files, [&](const SurveyedFile& file) {
    return std::ranges::count(duplicates, file.path, &Duplicate::path) > 0;
  });
  return duplicates;
}

}  // namespace noworse
