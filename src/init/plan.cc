#include "init/plan.h"

#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "absl/container/flat_hash_set.h"
#include "base/text.h"
#include "base/utf8.h"
#include "config/slug.h"
#include "init/harness.h"
#include "io/files.h"
#include "model/units.h"
#include "readers/list.h"

namespace noworse {
namespace {

using FileGroup = std::vector<const SurveyedFile*>;

// A pack fits a file that has one of these.
struct PackFit {
  std::string_view pack;
  std::string_view source_name;
  std::string_view metric;
  std::string_view unit;
};

constexpr PackFit kPackFits[] = {{"profile", "profile", kSelf, kPercent},
                                 {"profile", "profile", kTotal, kPercent},
                                 {"coverage", "coverage", "coverage", kPercent},
                                 {"findings", "lint", "findings", ""},
                                 {"complexity", "code", "complexity", ""},
                                 {"binary-size", "size", "text", kBytes},
                                 {"binary-size", "size", "vmsize", kBytes},
                                 {"benchmarks", "bench", "time", kNanoseconds},
                                 {"benchmarks", "bench", "throughput", kOpsPerSecond},
                                 {"benchmarks", "bench", "instructions", ""}};

template <typename Test>
bool AnyMetric(const FileGroup& group, const Test& test) {
  return std::ranges::any_of(group, [&](const SurveyedFile* file) {
    return std::ranges::any_of(file->run->columns, test, &Column::metric);
  });
}

bool HasMetricNamed(const FileGroup& group, std::string_view name) {
  return AnyMetric(group, [&](const Metric& metric) { return metric.name == name; });
}

bool RepeatsAName(const FileGroup& group) {
  absl::flat_hash_set<std::tuple<std::string_view, std::string_view, std::string_view>> seen;
  for (const SurveyedFile* file : group) {
    const Rows& rows = file->run->rows;
    for (RowId row = 0; row < rows.size(); ++row) {
      if (!seen.emplace(rows.name(row), rows.group(row), rows.variant(row)).second) return true;
    }
  }
  return false;
}

std::string WithoutDigits(std::string text) {
  std::erase_if(text, IsDigit);
  return text;
}

// As run1.json and run2.json are.
bool AreNumberedRuns(const FileGroup& group) {
  std::set<std::string> names;
  for (const SurveyedFile* file : group) names.insert(WithoutDigits(FileNameOf(file->path)));
  return names.size() == 1 && Contains(Lower(group.front()->path), "run");
}

bool NeedsGroupByFile(const FileGroup& group) {
  if (group.size() == 1) return false;
  const auto has_kind = [&](Kind kind) {
    return AnyMetric(group, [&](const Metric& metric) { return metric.kind == kind; });
  };
  if (has_kind(Kind::kCoverage) || has_kind(Kind::kFinding)) return false;
  if (!has_kind(Kind::kCode) && AreNumberedRuns(group)) return false;
  return has_kind(Kind::kProfile) || HasMetricNamed(group, "complexity") || RepeatsAName(group);
}

std::vector<PlannedGroup> GroupsOf(const FileGroup& group) {
  std::vector<PlannedGroup> groups;
  if (!NeedsGroupByFile(group)) return groups;
  for (const SurveyedFile* file : group)
    groups.push_back({file->path, !file->run->rows.group(0).empty()});
  return groups;
}

bool TakesAnyOutput(const std::string& folder) {
  return folder.empty() || RE2::PartialMatch(FileNameOf(folder), "(?i)build|^(out|target|tmp)");
}

// A glob over the whole words with which the files' names all start and end. Empty if those say too
// little: `build/*.txt` would one day take in CMakeCache.txt.
std::string GlobFor(const std::vector<std::string>& paths) {
  const std::string folder = FolderOf(paths.front());
  const std::string first = FileNameOf(paths.front());
  std::string_view start = first;
  std::string_view end = first;
  for (const std::string& path : paths) {
    const std::string name = FileNameOf(path);
    const auto cuts_a_word = [&](size_t at) {
      return at > 0 && at < name.size() && IsLetter(name[at - 1]) && IsLetter(name[at]);
    };
    while (!name.starts_with(start) || cuts_a_word(start.size())) start.remove_suffix(1);
    while (!name.ends_with(end) || cuts_a_word(name.size() - end.size())) end.remove_prefix(1);
  }
  while (!start.empty() && IsDigit(start.back())) start.remove_suffix(1);
  while (!end.empty() && IsDigit(end.front())) end.remove_prefix(1);
  const bool has_word = std::ranges::any_of(Cat(start, end.substr(0, end.rfind('.'))), IsLetter);
  const bool has_own_extension =
      end.ends_with(".folded") || end.ends_with("prof") || end.ends_with(".cpuprofile");
  if (!has_word && !has_own_extension && TakesAnyOutput(folder)) return "";
  return JoinPath(folder, Cat(start, "*", end));
}

// A glob takes in the files to come. It leaves out the others that it takes in today, if they are
// the fewer.
std::vector<std::string> FilesOrGlob(const std::string& root, const FileGroup& group) {
  std::vector<std::string> paths;
  for (const SurveyedFile* file : group) paths.push_back(file->path);
  const std::string glob = paths.size() > 1 ? GlobFor(paths) : "";
  if (glob.empty()) return paths;
  std::vector<std::string> globs = {glob};
  const std::vector<std::string> found = FindFiles(root, glob);
  for (const std::string& each : found) {
    const std::string path = RelativePath(each, root);
    if (!std::ranges::binary_search(paths, path)) globs.push_back(Cat("!", path));
  }
  const std::string all = Join(globs, "");
  const bool takes_all = found.size() + 1 == paths.size() + globs.size();
  return takes_all && globs.size() <= paths.size() && Printable(all) == all ? globs : paths;
}

std::string SummaryOf(const FileGroup& group) {
  size_t rows = 0;
  for (const SurveyedFile* file : group) rows += file->run->rows.size();
  return Cat(group.front()->run->format, ", ", Counted(rows, "row"),
             group.size() > 1 ? Cat(" in ", Counted(group.size(), "file")) : "");
}

// Whether some row is measured only by metrics of the user's own, which no pack would see.
bool HasOwnMetrics(const FileGroup& group) {
  for (const SurveyedFile* file : group) {
    const Run& run = *file->run;
    for (RowId row = 0; row < run.rows.size(); ++row) {
      const auto is_packed = [&](const PackFit& fit) {
        return run.FindColumn(fit.metric, row) != nullptr;
      };
      const auto is_measured = [&](const Column& column) { return column.Has(row); };
      if (std::ranges::none_of(kPackFits, is_packed) &&
          std::ranges::any_of(run.columns, is_measured)) {
        return true;
      }
    }
  }
  return false;
}

std::map<std::string, Better> AssumedDirections(const FileGroup& group) {
  std::map<std::string, Better> assumed;
  for (const SurveyedFile* file : group) {
    for (const Column& column : file->run->columns) {
      if (column.metric.direction_assumed)
        assumed.emplace(column.metric.name, column.metric.better);
    }
  }
  return assumed;
}

// The formats that their metrics alone do not place.
void PlanByFormat(const Run& run, PlannedSource& source) {
  if (run.format == "esbuild-json" || run.format == "size-limit-json") {
    source.name = "bundle";
    source.packs = {"bundle-size"};
  } else if (run.format == "nm") {
    source.name = "symbols";
    source.has_symbols = true;
  } else if (run.format == "size") {
    source.may_have_archives = run.rows.size() > 0 && Contains(run.rows.name(0), "(ex ");
  } else if (run.format == "junit-xml") {
    source.name = "tests";
    source.packs.clear();
    source.is_test_durations = true;
  } else if (run.format == "diagnostics") {
    source.format = run.format;
  } else if (run.format == "table" && !source.packs.empty() && source.packs[0] == "coverage") {
    source.packs.erase(source.packs.begin());
  }
}

PlannedSource PlanOneSource(const std::string& root, const FileGroup& group) {
  const auto is_timing = [](const Metric& metric) {
    return metric.noisy && metric.kind != Kind::kProfile;
  };
  const auto is_exact_cost = [](const Metric& metric) {
    return !metric.noisy && metric.kind == Kind::kProfile && metric.name == kSelfCost;
  };
  PlannedSource source{.files = FilesOrGlob(root, group),
                       .groups = GroupsOf(group),
                       .summary = SummaryOf(group),
                       .is_timed = AnyMetric(group, is_timing),
                       .is_exact_profile = AnyMetric(group, is_exact_cost),
                       .is_harness_profile = IsProfileOfHarness(*group.front()->run),
                       .has_functions = HasMetricNamed(group, "complexity"),
                       .has_halstead_effort = HasMetricNamed(group, "halstead_effort")};
  for (const SurveyedFile* file : group) {
    source.excluded.insert(file->unmeasured.begin(), file->unmeasured.end());
  }
  for (const PackFit& fit : kPackFits) {
    const bool fits = AnyMetric(group, [&](const Metric& metric) {
      return metric.name == fit.metric && metric.unit == fit.unit;
    });
    if (!fits || std::ranges::find(source.packs, fit.pack) != source.packs.end()) continue;
    if (source.name.empty()) source.name = fit.source_name;
    source.packs.push_back(fit.pack);
  }
  if (source.name.empty()) source.name = "metrics";
  if (source.packs == std::vector<std::string_view>{"benchmarks"} && HasOwnMetrics(group)) {
    source.packs.clear();
  }
  PlanByFormat(*group.front()->run, source);
  if (source.packs.empty()) source.assumed = AssumedDirections(group);
  return source;
}

// One source for each package's dist/.
void AddBundles(const Survey& survey, std::vector<PlannedSource>& sources) {
  std::map<std::string, std::vector<std::string>> by_folder;
  for (const std::string& glob : survey.bundles) by_folder[FolderOf(glob)].push_back(glob);
  for (auto& [folder, globs] : by_folder) {
    sources.push_back({.name = "bundle",
                       .files = std::move(globs),
                       .format = "file-size",
                       .summary = "the files' own sizes",
                       .packs = {"bundle-size"}});
  }
}

}  // namespace

std::vector<PlannedSource> PlanSources(const std::string& root, const Survey& survey) {
  std::map<std::pair<std::string, std::string>, FileGroup> groups;
  for (const SurveyedFile& file : survey.files) {
    if (!AnyMetric({&file}, [](const Metric& metric) { return metric.better != Better::kNone; })) {
      continue;
    }
    // Tables of unknown meaning need not have the same columns.
    const std::string& format = file.run->format;
    std::string likeness = Cat(format, IsProfileOfHarness(*file.run) ? "\nharness" : "");
    for (const Column& column : file.run->columns) {
      if (format == AnyTableReader().name)
        likeness += Cat("\n", column.metric.name, "\n", column.metric.unit);
    }
    // Two linters are two sources, whatever their format.
    if (file.run->HasKind(Kind::kFinding)) likeness += Cat("\n", WithoutDigits(file.path));
    groups[{FolderOf(file.path), likeness}].push_back(&file);
  }
  std::vector<PlannedSource> sources;
  sources.reserve(groups.size());
  for (const auto& [place, group] : groups) sources.push_back(PlanOneSource(root, group));
  AddBundles(survey, sources);
  for (const SurveyedProgram& program : survey.programs) {
    const auto is_of_harness = [&](const SurveyedFile& file) {
      return file.run->format.starts_with(Cat(program.harness->name, "-"));
    };
    if (std::ranges::any_of(survey.files, is_of_harness)) continue;
    sources.push_back({.name = "bench",
                       .files = {program.path},
                       .is_program = true,
                       .summary = std::string(program.harness->title),
                       .packs = {"benchmarks"}});
  }
  return sources;
}

}  // namespace noworse
