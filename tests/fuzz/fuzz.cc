// libFuzzer targets for all that parses a file. --target=NAME picks one, and --list names them.

#include <cstdint>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <map>
#include <sstream>

#include "base/text.h"
#include "config/load.h"
#include "judge/explain/explain.h"
#include "readers/benchmarks/gab_history.h"
#include "readers/profiles/formats.h"
#include "readers/read.h"
#include "render/render.h"
#include "store/format/format.h"

namespace noworse {
namespace {

using Target = std::function<void(const std::string& bytes)>;

void Require(bool holds, std::string_view promise) {
  if (holds) return;
  std::cerr << "broken promise: " << promise << "\n";
  std::abort();
}

void CheckTree(const CallTree& tree, size_t rows) {
  Require(tree.symbol.size() == tree.size() && tree.weight.size() == tree.size(),
          "a call tree's columns are of one length");
  for (size_t node = 1; node < tree.size(); ++node) {
    Require(tree.parent[node] < node, "a parent comes before its children");
    Require(tree.symbol[node] < rows, "a node's symbol is a row");
  }
}

// What later stages take for granted.
void CheckRun(const Run& run) {
  const size_t rows = run.rows.size();
  for (RowId row = 0; row < rows; ++row) {
    Require(run.rows.Find(run.rows[row]) == row, "each row has an identity of its own");
  }
  for (const Column& column : run.columns) {
    Require(column.values.size() <= rows, "each value has a row");
    Require(
        column.sample_starts.empty() || (column.sample_starts.size() == column.values.size() + 1 &&
                                         column.sample_starts.back() == column.samples.size()),
        "the samples are indexed by row");
  }
  for (const Flaw& flaw : run.flaws) {
    Require(flaw.row < rows && (flaw.column == Flaw::kWholeRow || flaw.column < run.columns.size()),
            "a flaw is in a cell or a row");
  }
  for (const Profile& profile : run.profiles) {
    CheckTree(profile.tree, rows);
    CheckTree(profile.callees, rows);
  }
}

const Config& StrictestRules() {
  static const Config kConfig =
      LoadConfig(
          "rules.yaml",
          [](const std::string&) { return "version: 1\nrules: [{id: all, max_regression: 1%}]"; },
          ConfigUse::kRulesOnly)
          .value();
  return kConfig;
}

void CheckAgainstItself(const Record& record) {
  const absl::StatusOr<std::vector<std::string>> pieces = WriteRecord(record, 1);
  if (!pieces.ok()) return;
  absl::StatusOr<Input> input = Input::FromString("stored", Join(*pieces, ""));
  const absl::StatusOr<Record> stored = ReadRecord(*input);
  Require(stored.ok(), Cat("a stored record can be read: ", Message(stored.status())));
  if (record.runs.empty()) return;
  const absl::StatusOr<ComparisonPtr> comparison =
      Comparison::Make({"input", Baseline{.records = {*stored}}, record.runs}, 1);
  if (!comparison.ok()) return;
  const Report report =
      Explain(Judgement(StrictestRules().rules, {{*comparison}}, {}, {}), {.pictures = true});
  Require(report.verdict != Verdict::kFail, "nothing regresses against its own baseline");
}

void FuzzReader(const std::string& bytes, std::string_view format, const JsonLayout& json = {}) {
  absl::StatusOr<Input> input = Input::FromString("input", bytes);
  // perf.data is only handed to perf.
  if (!input.ok() || IsPerfData(input->first_bytes())) return;
  absl::StatusOr<Run> run = ReadRun(*input, {.format = std::string(format), .json = json});
  if (!run.ok()) {
    const std::string message = Message(run.status());
    return Require(message.starts_with("input:"), Cat("an error names its file: ", message));
  }
  CheckRun(*run);
  CheckAgainstItself({.runs = {std::make_shared<const Run>(*std::move(run))}});
}

// The layout comes before a form feed, and the JSON after it.
void FuzzJsonByPath(const std::string& bytes) {
  std::string_view json = bytes;
  const absl::StatusOr<JsonLayout> layout =
      ParseJsonLayout("layout", std::string(ConsumeUntil(json, '\f')));
  if (layout.ok()) FuzzReader(std::string(json), "", *layout);
}

void FuzzBaseline(const std::string& bytes) {
  absl::StatusOr<Input> input = Input::FromString("input", bytes);
  if (!input.ok()) return;
  const absl::StatusOr<Record> record = ReadRecord(*input);
  if (!record.ok()) return;
  for (const RunPtr& run : record->runs) CheckRun(*run);
  CheckAgainstItself(*record);
}

void FuzzGabHistory(const std::string& bytes) {
  absl::StatusOr<Input> input = Input::FromString("input", bytes);
  if (!input.ok()) return;
  for (const Record& record : ReadGabHistory(*input).value_or(std::vector<Record>())) {
    for (const RunPtr& run : record.runs) CheckRun(*run);
  }
}

// Any file that the rules include is the part of the input after a form feed.
void FuzzRules(const std::string& bytes) {
  const auto read = [&](const std::string& path) -> absl::StatusOr<std::string> {
    std::string_view included = bytes;
    const std::string_view main = ConsumeUntil(included, '\f');
    return std::string(path == "noworse.yaml" ? main : included);
  };
  for (const ConfigUse use : {ConfigUse::kWhole, ConfigUse::kRulesOnly}) {
    LoadConfig("noworse.yaml", read, use).IgnoreError();
  }
}

// A saved report is untrusted, and is rendered again in any format.
void FuzzReport(const std::string& bytes) {
  const absl::StatusOr<Report> report = ParseJsonReport("input", bytes);
  if (!report.ok()) return;
  for (const std::string_view name : OutputFormatNames()) {
    std::ostringstream out;
    Render(*report, ParseOutputFormat(name).value(), {}, out);
  }
}

std::map<std::string_view, Target> Targets() {
  std::map<std::string_view, Target> targets = {
      {"any-format", [](const std::string& bytes) { FuzzReader(bytes, ""); }},
      {"baseline", FuzzBaseline},
      {"gab-history", FuzzGabHistory},
      {"json", FuzzJsonByPath},
      {"report", FuzzReport},
      {"rules", FuzzRules},
  };
  for (const std::string_view format : FormatNames()) {
    if (format == "perf-data" || format == "file-size") continue;
    targets[format] = [format](const std::string& bytes) { FuzzReader(bytes, format); };
  }
  return targets;
}

// libFuzzer's entry point takes no context.
Target& ChosenTarget() {
  static Target chosen;
  return chosen;
}

}  // namespace
}  // namespace noworse

extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  const auto targets = noworse::Targets();
  bool list = false;
  for (std::string_view argument : std::span(*arguments, *count)) {
    list = list || argument == "--list";
    if (!noworse::ConsumePrefix(argument, "--target=") || !targets.contains(argument)) continue;
    noworse::ChosenTarget() = targets.at(argument);
    return 0;
  }
  if (!list) std::cerr << "give --target=NAME, with one of:\n";
  for (const auto& [name, target] : targets) std::cout << name << "\n";
  std::exit(list ? 0 : 2);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  noworse::ChosenTarget()(std::string(data, data + size));
  return 0;
}
