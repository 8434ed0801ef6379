// github-action-benchmark: its custom JSON, and its data.js, of which either the newest results or
// the whole history is read. Both hold lists of {"name", "value", "unit"}.

#include <algorithm>
#include <map>
#include <set>
#include <string_view>

#include "io/numbers.h"
#include "readers/benchmarks/formats.h"
#include "readers/benchmarks/gab_history.h"
#include "readers/benchmarks/gbench/entries.h"
#include "readers/benchmarks/go/parser.h"
#include "readers/benchmarks/jmh/scores.h"

namespace noworse {
namespace gab {
namespace {

constexpr std::string_view kDataKey = "entries";
constexpr std::string_view kValue = "value";

struct Bench {
  std::string_view name;
  std::string_view unit;
  double value = 0;
  Json json;
};

absl::StatusOr<Bench> BenchIn(Json json) {
  ASSIGN_OR_RETURN(const std::string_view name, NameIn(json["name"]));
  ASSIGN_OR_RETURN(const double number, NumberOrNan(json[kValue]));
  return Bench{name, Trim(json["unit"].text()), number, json};
}

// A time is `time` and a rate of operations `throughput`. Anything else is `value`, in its unit.
Measure MeasureForFreeUnit(std::string_view unit) {
  // For Go, the rest of the line follows the first unit.
  unit = TrimRight(unit.substr(0, unit.find('\t')));
  if (unit == "B/op" || unit == "allocs/op") return MeasureForUnit(unit);
  const std::optional<Unit> known = ParseUnit(unit);
  if (!known) return InferMeasure(kValue, EqualsIgnoreCase(unit, "percent") ? kPercent : unit);
  if (known->canonical == kNanoseconds) return MeasureOf(kTime, kNanoseconds, known->scale);
  if (known->canonical == kOpsPerSecond) return MeasureOf(kThroughput, kOpsPerSecond, known->scale);
  // In free text, "MB" may be either of two sizes.
  if (known->scale == 1 || Contains(unit, "iB"))
    return InferMeasure(kValue, known->canonical, known->scale);
  Measure measure = MeasureOf(kValue, known->canonical);
  measure.metric.unit = unit;
  return measure;
}

// Adds the benches under their own names. `bigger_is_better` applies where no unit gives a
// direction.
absl::Status AddBenches(Json benches, std::string_view group, bool bigger_is_better,
                        Results& results) {
  ASSIGN_OR_RETURN(const JsonRange items, benches.Items());
  // A row has one `value`, so a name that has it in several units makes a row for each.
  NameTable names;
  std::vector<std::optional<std::string>> only_units;
  for (const Json item : items) {
    ASSIGN_OR_RETURN(const Bench bench, BenchIn(item));
    const Metric metric = MeasureForFreeUnit(bench.unit).metric;
    if (metric.name != kValue) continue;
    const uint32_t id = names.Intern(bench.name);
    if (id == only_units.size()) only_units.emplace_back(metric.unit);
    if (only_units[id] != metric.unit) only_units[id].reset();
  }
  for (const Json item : items) {
    ASSIGN_OR_RETURN(const Bench bench, BenchIn(item));
    Measure measure = MeasureForFreeUnit(bench.unit);
    Identity identity = {bench.name, group};
    if (measure.metric.name == kValue) {
      if (bigger_is_better) measure.metric.better = Better::kHigher;
      measure.metric.direction_assumed &= !bigger_is_better;
      if (!only_units[names.Find(bench.name)]) identity.variant = measure.metric.unit;
      measure.metric.noisy = measure.metric.noisy || item["range"].present();
    }
    results.Add(results.Row(identity), measure, bench.value, item);
  }
  return absl::OkStatus();
}

absl::Status ReadNewestEntries(Json root, Results& results) {
  ASSIGN_OR_RETURN(const JsonRange suites, root[kDataKey].DistinctMembers());
  for (const Json suite : suites) {
    ASSIGN_OR_RETURN(const JsonRange entries, suite.Items());
    std::optional<Json> newest;
    for (const Json entry : entries) newest = entry;
    if (!newest) continue;
    const bool bigger = (*newest)["tool"].text() == "customBiggerIsBetter";
    RETURN_IF_ERROR(AddBenches((*newest)["benches"], suite.key(), bigger, results));
  }
  return absl::OkStatus();
}

// The rest of the line of "extra" that starts with `label`.
std::string_view Extra(const Bench& bench, std::string_view label) {
  for (std::string_view line : Split(bench.json["extra"].text(), '\n')) {
    if (ConsumePrefix(line, label)) return Trim(line);
  }
  return {};
}

// Writes Go's lines again, so that its parser names them. A line with several units is stored once
// whole, with the rest of the line in its "unit", and may be stored again as "name - unit".
absl::StatusOr<Run> FromGo(std::string_view path, const std::vector<Bench>& benches) {
  std::vector<go::ResultLine> lines;
  std::string_view stored_whole;
  for (const Bench& bench : benches) {
    std::string_view name = bench.name;
    if (ConsumeSuffix(name, Cat(" - ", bench.unit)) && name == stored_whole) continue;
    stored_whole = Words(bench.unit).size() > 1 ? name : std::string_view();
    const std::string_view function = ConsumeWord(name);
    std::string_view package = Trim(name);
    if (!ConsumePrefix(package, "(") || !ConsumeSuffix(package, ")")) package = "";
    std::string_view procs = bench.json["extra"].text();
    ConsumeUntil(procs, '\n');
    const bool has_procs = ConsumeSuffix(procs, " procs") && AllDigits(procs);
    const std::string line = Cat(function, has_procs ? Cat("-", procs) : "", " 1 ",
                                 FormatExact(bench.value), " ", bench.unit);
    if (!go::IsResultLine(line)) return bench.json.Fail("%s is no Go benchmark", Quoted(line));
    lines.push_back({package, line, bench.json.line()});
  }
  return go::ReadResultLines(path, lines);
}

absl::StatusOr<Run> FromGoogleBenchmark(std::string_view path, const std::vector<Bench>& benches) {
  gbench::Entries entries(path);
  for (const Bench& bench : benches) {
    if (gbench::IsCurveFit(bench.name) || bench.name.ends_with("_cv")) continue;
    ASSIGN_OR_RETURN(const double nanoseconds, NanosecondsOrError(bench.unit, bench.json));
    const double iterations = ParseNumber(Extra(bench, "iterations:")).value_or(0);
    entries.Start(bench.name, gbench::Role::kUnmarked, iterations, bench.json.line());
    std::string_view cpu = Extra(bench, "cpu:");
    const std::optional<double> cpu_time = ConsumeNumber(cpu);
    // The action keeps the zeros of a benchmark that was skipped, and not the reason.
    if (bench.value == 0 && cpu_time.value_or(0) == 0) {
      entries.Fail(bench.json.place(), "gave no result");
      continue;
    }
    entries.Add(entries.Time(nanoseconds), bench.value, bench.json);
    if (cpu_time) entries.Add(entries.CpuTime(nanoseconds), *cpu_time, bench.json);
  }
  return std::move(entries).Finish();
}

// `name ( {"size":"10"} )` gives "size=10" and loses its brackets.
absl::StatusOr<std::string> ConsumeJmhParameters(std::string_view& name, Json at) {
  const size_t start = name.find(" ( {");
  if (start == std::string_view::npos) return std::string();
  std::string parameters;
  const std::string_view object = name.substr(start + 3, name.rfind('}') - start - 2);
  const absl::Status read = ParseJson("", std::string(object), [&](Json root) -> absl::Status {
    ASSIGN_OR_RETURN(parameters, ParametersIn(root));
    return absl::OkStatus();
  });
  if (!read.ok()) return at.Fail("cannot read the parameters in %s", Quoted(name));
  name = name.substr(0, start);
  return parameters;
}

// The mode is not stored. Of those that give a time, "avgt" is the usual one.
absl::Status AddJmh(const Bench& bench, Results& results) {
  std::string_view name = bench.name;
  ASSIGN_OR_RETURN(const std::string parameters, ConsumeJmhParameters(name, bench.json));
  ASSIGN_OR_RETURN(const Measure measure, jmh::PrimaryMeasure(bench.unit, bench.json));
  const std::string variant = jmh::Variant(measure.metric.name == kTime ? "avgt" : "thrpt",
                                           parameters, Extra(bench, "threads:"));
  results.Add(results.NumberedRow({.name = name, .variant = variant}), measure, bench.value,
              bench.json);
  return absl::OkStatus();
}

absl::Status AddNative(std::string_view tool, const Bench& bench, Results& results) {
  if (tool == "jmh") return AddJmh(bench, results);
  if (tool == "pytest") {
    results.Add(results.Row(PytestIdentity(bench.name)), MeasureOf(kTime, kNanoseconds),
                kNanosecondsPerSecond / bench.value, bench.json);
  } else {
    const Measure measure =
        tool == "cargo" ? MeasureForUnit(bench.unit) : MeasureForFreeUnit(bench.unit);
    results.Add(results.NumberedRow({bench.name}), measure, bench.value, bench.json);
  }
  return absl::OkStatus();
}

absl::StatusOr<Run> RunOfEntry(std::string_view path, Json entry) {
  constexpr std::string_view kNativeTools[] = {"benchmarkdotnet", "cargo", "catch2", "jmh",
                                               "pytest"};
  const std::string_view tool = entry["tool"].text();
  ASSIGN_OR_RETURN(const JsonRange items, entry["benches"].Items());
  std::vector<Bench> benches;
  for (const Json item : items) {
    // A curve fit has no value.
    if (tool == "googlecpp" && gbench::IsCurveFit(item["name"].text())) continue;
    ASSIGN_OR_RETURN(const Bench bench, BenchIn(item));
    benches.push_back(bench);
  }
  if (tool == "go") return FromGo(path, benches);
  if (tool == "googlecpp") return FromGoogleBenchmark(path, benches);
  Results results(path);
  if (std::ranges::count(kNativeTools, tool) == 0) {
    // The direction is left as gab-custom-json reads it, so that the two pair.
    RETURN_IF_ERROR(AddBenches(entry["benches"], "", false, results));
  } else {
    for (const Bench& bench : benches) RETURN_IF_ERROR(AddNative(tool, bench, results));
  }
  return std::move(results).Finish();
}

// Joins the suites' entries by commit.
class Importer {
 public:
  explicit Importer(std::string_view path) : path_(path) {}

  absl::Status ReadData(Json root, const Patterns& wanted) {
    ASSIGN_OR_RETURN(const JsonRange suites, root[kDataKey].DistinctMembers());
    std::vector<std::string> names;
    std::set<std::string_view> tools;
    for (const Json suite : suites) {
      names.push_back(Quoted(suite.key()));
      if (!wanted.empty() && !MatchesAny(wanted, suite.key())) continue;
      const uint32_t id = suites_.Intern(suite.key());
      std::string_view tool;
      RETURN_IF_ERROR(ForEachItem(suite, [&](Json entry) {
        tool = entry["tool"].text();
        return ReadEntry(id, entry);
      }));
      if (!tool.empty()) tools.insert(tool);
    }
    if (wanted.empty() ? tools.size() <= 1 : suites_.size() > 0) return absl::OkStatus();
    return Error("%s: %s; pick the source's own with --suite, from %s", path_,
                 wanted.empty() ? "its suites are of different tools"
                                : Cat("no suite matches ", ListPatterns(wanted)),
                 Join(names, ", "));
  }

  absl::StatusOr<std::vector<Record>> Finish() && {
    if (commits_.empty()) return Error("%s:1: the history holds no results", path_);
    std::ranges::stable_sort(commits_, {}, &Commit::date);
    std::vector<Record> records;
    for (Commit& commit : commits_) {
      Record& record = records.emplace_back(Record{.commit = commit.id});
      for (const std::vector<Shard>& shards : std::exchange(commit.runs, {})) {
        ASSIGN_OR_RETURN(Run run, Merge(shards));
        record.runs.push_back(std::make_shared<const Run>(std::move(run)));
      }
    }
    return records;
  }

 private:
  struct Shard {
    uint32_t suite;
    Run run;
  };
  struct Commit {
    std::string id;
    double date = 0;
    std::vector<std::vector<Shard>> runs;
    std::map<uint32_t, size_t> entries_by_suite;
  };

  absl::Status ReadEntry(uint32_t suite, Json entry) {
    const Json id = entry["commit"]["id"];
    if (id.text().empty() || !std::ranges::all_of(id.text(), IsHexDigit)) {
      return id.Expected("a commit's hash");
    }
    ASSIGN_OR_RETURN(const double date, entry["date"].Number());
    if (!std::isfinite(date)) return entry["date"].Expected("a date in milliseconds");
    ASSIGN_OR_RETURN(Run run, RunOfEntry(path_, entry));
    if (run.rows.size() == 0) return absl::OkStatus();
    for (RowId row = 0; row < run.rows.size(); ++row) {
      const RowId known = identities_.FindOrAdd(run.rows[row]);
      if (known == only_suites_.size()) only_suites_.push_back(suite);
      if (only_suites_[known] != suite) only_suites_[known] = kNoId;
    }
    const uint32_t index = commit_ids_.Intern(id.text());
    if (index == commits_.size()) commits_.push_back({std::string(id.text()), date});
    Commit& commit = commits_[index];
    commit.date = std::min(commit.date, date);
    const size_t earlier = commit.entries_by_suite[suite]++;
    if (earlier == commit.runs.size()) commit.runs.emplace_back();
    commit.runs[earlier].push_back({suite, std::move(run)});
    return absl::OkStatus();
  }

  absl::StatusOr<Run> Merge(const std::vector<Shard>& shards) const {
    RunBuilder builder(path_);
    for (const Shard& shard : shards) {
      const Rows& rows = shard.run.rows;
      for (const Column& column : shard.run.columns) {
        const ColumnId merged = builder.AddColumn(column.metric);
        for (RowId row = 0; row < column.values.size(); ++row) {
          if (!std::isfinite(column.At(row))) continue;
          const RowId to = RowIn(builder, rows[row], shard.suite);
          for (const double sample : column.SamplesAt(row)) builder.Add(to, merged, sample);
        }
      }
    }
    ASSIGN_OR_RETURN(Run run, std::move(builder).Finish());
    run.format = "gab-data-js";
    return run;
  }

  RowId RowIn(RunBuilder& builder, const Identity& identity, uint32_t suite) const {
    if (only_suites_[identities_.Find(identity)] == suite) return builder.Row(identity);
    const std::string group =
        Cat(suites_[suite], identity.group.empty() ? "" : "/", identity.group);
    return builder.Row({identity.name, group, identity.variant});
  }

  std::string_view path_;
  NameTable suites_;
  NameTable commit_ids_;
  std::vector<Commit> commits_;
  Rows identities_;
  std::vector<uint32_t> only_suites_;  // By identity; kNoId where several have it.
};

}  // namespace
}  // namespace gab

bool IsGabCustomJson(std::string_view head) {
  head = SkipToJson(head);
  return HasJsonKey(head, "name", "\"") && HasJsonKey(head, "value") &&
         HasJsonKey(head, "unit", "\"") &&
         AnyJsonStart(head, [](std::string_view text) { return text.starts_with('['); });
}

absl::StatusOr<Run> ReadGabCustomJson(Input& input, const ReadOptions& /*options*/) {
  return ReadJsonReports(input, "value", [](Json root, Results& results) {
    return gab::AddBenches(root, "", false, results);
  });
}

bool IsGabDataJs(std::string_view head) {
  const std::string_view json = SkipToJson(head);
  return HasJsonKey(json, gab::kDataKey, "{") &&
         (HasJsonKey(json, "benches", "[") || TrimLeft(head).starts_with("window.BENCHMARK_DATA"));
}

absl::StatusOr<Run> ReadGabDataJs(Input& input, const ReadOptions& /*options*/) {
  return ReadJsonReports(input, gab::kDataKey, gab::ReadNewestEntries);
}

absl::StatusOr<std::vector<Record>> ReadGabHistory(Input& input, const Patterns& suites) {
  gab::Importer importer(input.path());
  RETURN_IF_ERROR(
      VisitJson(input, gab::kDataKey, [&](Json root) { return importer.ReadData(root, suites); }));
  return std::move(importer).Finish();
}

}  // namespace noworse
