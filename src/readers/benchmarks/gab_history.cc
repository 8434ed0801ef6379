#include "readers/benchmarks/gab_history.h"

#include <algorithm>
#include <map>

#include "io/numbers.h"
#include "readers/benchmarks/gab_benches.h"
#include "readers/benchmarks/gbench_entries.h"
#include "readers/benchmarks/go_parser.h"
#include "readers/benchmarks/identities.h"

namespace noworse {
namespace gab_history {
namespace {

using gab::Bench;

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
  go::Parser parser(path);
  std::string_view stored_whole;
  for (const Bench& bench : benches) {
    std::string_view name = bench.name;
    if (ConsumeSuffix(name, Cat(" - ", bench.unit)) && name == stored_whole) continue;
    stored_whole = Words(bench.unit).size() > 1 ? name : std::string_view();
    const std::string_view function = ConsumeWord(name);
    std::string_view package = Trim(name);
    parser.SetPackage(ConsumePrefix(package, "(") && ConsumeSuffix(package, ")") ? package : "");
    std::string_view procs = bench.json["extra"].text();
    ConsumeUntil(procs, '\n');
    const bool has_procs = ConsumeSuffix(procs, " procs") && AllDigits(procs);
    const std::string line = Cat(function, has_procs ? Cat("-", procs) : "", " 1 ",
                                 FormatExact(bench.value), " ", bench.unit);
    if (!go::IsResultLine(line)) return bench.json.Fail("%s is no Go benchmark", Quoted(line));
    RETURN_IF_ERROR(parser.Read(line, bench.json.line()));
  }
  return std::move(parser).Finish();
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
  ASSIGN_OR_RETURN(const Measure measure, JmhMeasure(bench.unit, bench.json));
  const std::string variant = JmhVariant(measure.metric.name == kTime ? "avgt" : "thrpt",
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
        tool == "cargo" ? MeasureForUnit(bench.unit) : gab::MeasureForFreeUnit(bench.unit);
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
    ASSIGN_OR_RETURN(const Bench bench, gab::BenchIn(item));
    benches.push_back(bench);
  }
  if (tool == "go") return FromGo(path, benches);
  if (tool == "googlecpp") return FromGoogleBenchmark(path, benches);
  Results results(path);
  if (std::ranges::count(kNativeTools, tool) == 0) {
    // As gab-custom-json, which cannot know that bigger is better.
    RETURN_IF_ERROR(gab::AddBenches(entry["benches"], "", false, results));
  } else {
    for (const Bench& bench : benches) RETURN_IF_ERROR(AddNative(tool, bench, results));
  }
  return std::move(results).Finish();
}

// Joins the suites' entries by commit.
class Importer {
 public:
  explicit Importer(std::string_view path) : path_(path) {}

  absl::Status ReadData(Json root) {
    ASSIGN_OR_RETURN(const JsonRange suites, root[gab::kDataKey].DistinctMembers());
    for (const Json suite : suites) {
      const uint32_t id = suites_.Intern(suite.key());
      RETURN_IF_ERROR(ForEachItem(suite, [&](Json entry) { return ReadEntry(id, entry); }));
    }
    return absl::OkStatus();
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
}  // namespace gab_history

absl::StatusOr<std::vector<Record>> ReadGabHistory(Input& input) {
  gab_history::Importer importer(input.path());
  RETURN_IF_ERROR(
      VisitJson(input, gab::kDataKey, [&](Json root) { return importer.ReadData(root); }));
  return std::move(importer).Finish();
}

}  // namespace noworse
