#include "readers/benchmarks/go/parser.h"

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/limits.h"
#include "io/lines.h"
#include "readers/benchmarks/formats.h"
#include "readers/benchmarks/go/names.h"
#include "readers/benchmarks/go/readings.h"
#include "readers/benchmarks/results.h"

namespace noworse {
namespace go {
namespace {

constexpr std::string_view kPrefix = "Benchmark";

// A function may be called just "Benchmark".
std::string_view WithoutPrefix(std::string_view name) {
  const std::string_view rest = name.substr(kPrefix.size());
  return rest.empty() || rest[0] == '-' || rest[0] == '/' ? name : rest;
}

// Whether `rest`, after a word that starts with "Benchmark", is meant as a result and not as prose.
bool StartsAResult(std::string_view name, std::string_view rest) {
  const std::string_view gap = rest.substr(0, rest.size() - TrimLeft(rest).size());
  if (name == kPrefix || name.starts_with("Benchmarking") || name.ends_with(':')) return false;
  return Contains(gap, "\t") || !TrailingNumber(name).empty() || Contains(rest, "/op") ||
         AllDigits(ConsumeWord(rest));
}

// The message of "    x_test.go:12: message", or nothing.
std::string_view LoggedMessage(std::string_view line) {
  if (line.empty() || !IsSpace(line[0]) || !Contains(ConsumeWord(line), ".go:")) return {};
  return Trim(line);
}

// Whether the line is "key: value", with a key in lower case.
bool IsSetting(std::string_view line) {
  constexpr size_t kLongestSetting = 200;
  std::string_view value = line;
  const std::string_view key = ConsumeUntil(value, ':');
  if (key.size() == line.size() || line.size() > kLongestSetting) return false;
  if (key.empty() || key[0] < 'a' || key[0] > 'z') return false;
  return (value.empty() || IsSpace(value[0])) &&
         std::ranges::none_of(key, [](char c) { return IsSpace(c) || (c >= 'A' && c <= 'Z'); });
}

// Whether the line is the go command's last for a package, as "ok  \tpkg\t1.2s".
bool IsPackageVerdict(std::string_view line) {
  const std::string_view word = ConsumeWord(line);
  return (word == "ok" || word == "FAIL") && (line.starts_with('\t') || line.starts_with("  "));
}

class Parser {
 public:
  explicit Parser(std::string_view path, bool with_iterations = false) : at_{path}, results_(path) {
    if (with_iterations) iterations_ = results_.SlotFor(MeasureNamed(kIterations));
  }

  // `number` is the line of the file that messages name.
  absl::Status Read(std::string_view line, size_t number) {
    at_.line = number;
    const LastLine previous = std::exchange(last_line_, LastLine::kOther);
    // Most lines repeat the result before them.
    if (previous == LastLine::kResult && line.starts_with(last_name_) &&
        line.size() > last_name_.size() && IsSpace(line[last_name_.size()]) &&
        last_row_ != kNoRow && readings_.Parse(line.substr(last_name_.size()))) {
      StoreReadings(true);
      return absl::OkStatus();
    }
    if (TrimLeft(line).starts_with(kPrefix)) return ReadBenchmarkLine(line);
    return ReadOtherLine(line, previous);
  }

  void SetPackage(std::string_view package) {
    constexpr size_t kLongestPackage = 1000;
    package_ = package.substr(0, kLongestPackage);
    last_row_ = kNoRow;
  }

  // To be called when the last line read had no line end.
  absl::Status CheckLastLineIsWhole() const {
    bool cut = last_line_ == LastLine::kPartOfResult;
    if (last_line_ == LastLine::kResult) {
      const std::string_view unit = last_units_[last_reading_count_ - 1].spelling;
      const auto is_cut_from = [&](std::string_view whole) {
        return whole.size() > unit.size() && whole.starts_with(unit);
      };
      cut = last_result_is_short_ || is_cut_from("ns/op") || is_cut_from("MB/s") ||
            is_cut_from("B/op") || is_cut_from("allocs/op");
      for (uint32_t id = 0; id < unit_spellings_.size(); ++id) {
        const bool is_newest = unit == unit_spellings_[unit_spellings_.size() - 1];
        cut = cut || (is_newest && is_cut_from(unit_spellings_[id]));
      }
    }
    return cut ? CutOff(at_, "in the middle of a result") : absl::OkStatus();
  }

  bool full() { return results_.builder().full(); }

  absl::StatusOr<Run> Finish() && {
    if (!full()) RETURN_IF_ERROR(CheckEnd());
    ASSIGN_OR_RETURN(Run run, std::move(results_).Finish());
    ApplyUnitMetadata(run);
    NormalizeNames(run, std::move(whole_names_), std::move(failures_));
    return run;
  }

 private:
  // An earlier line that an error may have to quote.
  struct SeenLine {
    std::string text;
    size_t line = 0;
  };
  struct KnownUnit {
    std::string spelling;
    Slot slot;
  };
  enum class LastLine : uint8_t { kOther, kBlank, kSetting, kResult, kPartOfResult };

  absl::Status ReadBenchmarkLine(std::string_view line) {
    std::string_view rest = line;
    const std::string_view name = ConsumeWord(rest);
    if (readings_.Parse(rest)) {
      if (awaited_) return CheckNothingIsAwaited();
      Store(name);
      return absl::OkStatus();
    }
    if (IsSpace(line[0])) return absl::OkStatus();
    last_line_ = LastLine::kPartOfResult;
    if (rest.empty() && !awaited_) {
      announced_ = {std::string(name), at_.line};
      announced_has_ended_ = false;
      last_log_.clear();
    } else if (StartsAResult(name, rest)) {
      RETURN_IF_ERROR(CheckNothingIsAwaited());
      awaited_ = {std::string(line), at_.line};
      if (!ReadFailure(TrimLeft(rest))) ReadLateResult(rest);
    } else {
      last_line_ = LastLine::kOther;
    }
    return absl::OkStatus();
  }

  absl::Status ReadOtherLine(std::string_view line, LastLine previous) {
    const std::string_view text = Trim(line);
    if (text.empty()) {
      last_line_ = LastLine::kBlank;
      return absl::OkStatus();
    }
    if ((awaited_ && ReadLateResult(line)) || ReadFailure(text)) return absl::OkStatus();
    const bool wants_log = std::exchange(failure_wants_log_, false);
    if (const std::string_view message = LoggedMessage(line); !message.empty()) {
      last_log_ = message;
      if (wants_log) failures_.back().cause = Because(failures_.back().cause, message);
    } else if (line.starts_with("panic: ") || line.starts_with("fatal error: ") ||
               Contains(line, "\tpanic: ")) {
      if (!panic_) panic_ = {std::string(text), at_.line};
    } else if (line.starts_with("Unit ")) {
      ReadUnitMetadata(line);
    } else if (Contains(line, " ns/op") && Contains(text, "\t")) {
      return ReadDisplacedResult(line);
    } else if (kPrefix.starts_with(line)) {
      last_line_ = LastLine::kPartOfResult;
    } else {
      ReadSetting(line, previous);
      return ReadVerdict(text);
    }
    return absl::OkStatus();
  }

  // Go prints the name, runs the benchmark, which may print too, and then prints the numbers.
  bool ReadLateResult(std::string_view line) {
    bool found = readings_.Parse(line) && (Contains(line, "\t") || Contains(line, "/op"));
    // After output that lacks a line end, the numbers start at the count before a tab.
    constexpr int kMostTabsInOutput = 4;
    size_t tab = 0;
    for (int tries = 0; !found && tries < kMostTabsInOutput; ++tries) {
      tab = line.find('\t', tab + 1);
      if (tab == std::string_view::npos) return false;
      found = IsDigit(line[tab - 1]) && readings_.Parse(line.substr(tab - 1)) &&
              readings_.all()[0].unit == "ns/op";
    }
    if (!found) return false;
    const std::string first_line = std::exchange(awaited_, std::nullopt)->text;
    std::string_view rest = first_line;
    Store(ConsumeWord(rest));
    return true;
  }

  // Output that lacks a line end runs into the next name. Indented lines are logged ones.
  absl::Status ReadDisplacedResult(std::string_view line) {
    if (readings_.Parse(line)) {
      return at_.Fail("the result %s has no benchmark's name before it; the output is garbled",
                      Quoted(Join(Words(line), " ")));
    }
    const size_t name = line.find(kPrefix);
    const bool is_remark = IsSpace(line[0]) || line.starts_with('#') || line.starts_with("//");
    if (name == std::string_view::npos || is_remark || !IsResultLine(line.substr(name))) {
      return absl::OkStatus();
    }
    return ReadBenchmarkLine(line.substr(name));
  }

  bool ReadFailure(std::string_view line) {
    const bool failed = ConsumePrefix(line, "--- FAIL: ");
    if (!failed && !ConsumePrefix(line, "--- SKIP: ")) return false;
    const std::string_view name = ConsumeWord(line);
    if (!name.starts_with(kPrefix)) return true;
    has_failures_ = has_failures_ || failed;
    awaited_.reset();
    announced_has_ended_ = true;
    if (failures_.size() > limits::kFlaws) return true;
    const std::string_view message = announced_ ? last_log_ : std::string_view();
    failures_.push_back({std::string(WithoutPrefix(name)), package_, at_.place(),
                         Because(failed ? "failed" : "was skipped", message)});
    failure_wants_log_ = !announced_;
    last_log_.clear();
    return true;
  }

  // The test binary ends with "PASS" or "FAIL", and the go command adds a line for the package.
  absl::Status ReadVerdict(std::string_view line) {
    std::string_view rest = line;
    const std::string_view word = ConsumeWord(rest);
    const bool of_binary = rest.empty() && (word == "PASS" || word == "FAIL");
    const bool of_package = IsPackageVerdict(line);
    if (!of_binary && !of_package) return absl::OkStatus();
    if (of_binary) {
      ran_to_its_end_ = word == "PASS" || has_failures_;
    } else if (word == "FAIL" && !ran_to_its_end_) {
      const LinePlace place = {at_.path, panic_ ? panic_->line : at_.line};
      return place.Fail("the package %s stopped before all its benchmarks had run%s; fix it first",
                        Quoted(ConsumeWord(rest)),
                        panic_ ? Cat(", at ", Quoted(panic_->text)) : "");
    }
    RETURN_IF_ERROR(CheckNothingIsAwaited());
    file_has_verdicts_ = file_has_verdicts_ || has_results_;
    has_header_ = has_results_ = has_failures_ = false;
    if (of_package) ran_to_its_end_ = false;
    announced_.reset();
    panic_.reset();
    return absl::OkStatus();
  }

  void ReadSetting(std::string_view line, LastLine previous) {
    constexpr size_t kMostSettings = 32;
    if (!IsSetting(line)) return;
    const std::string_view key = ConsumeUntil(line, ':');
    const std::string_view value = Trim(line);
    // Among the results of `go test`, such a line is the program's output.
    const bool running = awaited_ || (has_header_ && (has_results_ || announced_));
    const bool stands_apart = previous == LastLine::kBlank || previous == LastLine::kSetting;
    if (running && !stands_apart && key != "goos" && key != "pkg") return;
    last_line_ = LastLine::kSetting;
    if (key == "pkg") return SetPackage(value);
    if (key == "goos") has_header_ = true;
    if (key == "cpu") results_.builder().SetCpuModel(value);
    if (settings_.size() == kMostSettings && !settings_.contains(key)) return;
    settings_[std::string(key)] = value;
    configuration_.clear();
    last_row_ = kNoRow;
  }

  // "Unit ns/op better=lower assume=exact"
  void ReadUnitMetadata(std::string_view line) {
    ConsumeWord(line);
    const std::string metric = MeasureForUnit(ConsumeWord(line)).metric.name;
    if (directions_.size() + exact_metrics_.size() > 2 * limits::kMetrics) return;
    for (const std::string_view word : Words(line)) {
      if (word == "better=higher") directions_[metric] = Better::kHigher;
      if (word == "better=lower") directions_[metric] = Better::kLower;
      if (word == "assume=exact") exact_metrics_.Intern(metric);
    }
  }

  void Store(std::string_view name) {
    const bool repeats = last_row_ != kNoRow && name == last_name_;
    if (!repeats) {
      if (configuration_.empty()) {
        for (const auto& [key, value] : settings_) configuration_ += Cat(key, "=", value, "\n");
      }
      last_name_ = name;
      last_row_ = results_.Row({WithoutPrefix(name), package_, configuration_});
      if (announced_ && announced_->text == name) {
        whole_names_.resize(std::max<size_t>(whole_names_.size(), last_row_ + 1));
        whole_names_[last_row_] = true;
      }
    }
    StoreReadings(repeats);
  }

  void StoreReadings(bool repeats) {
    if (units_version_ != readings_.units_version()) LearnUnits();
    const std::span<const Readings::Reading> readings = readings_.all();
    for (size_t i = 0; i < readings.size(); ++i) {
      results_.Add(last_row_, last_units_[i].slot, readings[i].number, at_);
    }
    if (iterations_)
      results_.Add(last_row_, *iterations_, static_cast<double>(readings_.iterations()), at_);
    last_result_is_short_ = repeats && readings.size() < last_reading_count_;
    last_reading_count_ = readings.size();
    last_line_ = LastLine::kResult;
    has_results_ = announced_has_ended_ = true;
    ran_to_its_end_ = false;
  }

  void LearnUnits() {
    units_version_ = readings_.units_version();
    last_units_.resize(readings_.all().size());
    for (size_t i = 0; i < last_units_.size(); ++i) {
      const std::string_view unit = readings_.all()[i].unit;
      if (last_units_[i].spelling == unit) continue;
      const uint32_t id = unit_spellings_.Intern(unit);
      if (id == unit_slots_.size()) unit_slots_.push_back(results_.SlotFor(MeasureForUnit(unit)));
      last_units_[i] = {std::string(unit), unit_slots_[id]};
    }
  }

  absl::Status CheckNothingIsAwaited() const {
    if (!awaited_) return absl::OkStatus();
    std::vector<std::string_view> words = Words(awaited_->text);
    return LinePlace{at_.path, awaited_->line}.Fail(
        "expected a count and pairs of a number and a unit after %s, found %s; the result is cut "
        "off or garbled",
        Quoted(words[0]), Quoted(Join(std::span(words).subspan(1), " ")));
  }

  absl::Status CheckEnd() {
    if (panic_) {
      return LinePlace{at_.path, panic_->line}.Fail("the benchmarks stopped at %s; fix that first",
                                                    Quoted(panic_->text));
    }
    RETURN_IF_ERROR(CheckNothingIsAwaited());
    if (failures_.size() > limits::kFlaws) {
      return at_.Fail("more than %s failures, which is the limit", WithThousands(limits::kFlaws));
    }
    if (!has_header_) return absl::OkStatus();
    if (announced_ && !announced_has_ended_) {
      return CutOff(at_, Cat("during ", Quoted(announced_->text)));
    }
    // People also keep results with the closing lines filtered out. Missing ones show a cut only if
    // an earlier package has them, or if the whole header of `go test` is there.
    if (file_has_verdicts_ || (!package_.empty() && settings_.contains("cpu")))
      return CutOff(at_, "before the last package's PASS or FAIL");
    results_.builder().WarnOfCut(
        Cat(at_.place(), ": no PASS or FAIL follows the results, so some may be missing"));
    return absl::OkStatus();
  }

  void ApplyUnitMetadata(Run& run) const {
    for (Column& column : run.columns) {
      Metric& metric = column.metric;
      if (const auto found = directions_.find(metric.name); found != directions_.end()) {
        metric.better = found->second;
      }
      if (exact_metrics_.Find(metric.name) != kNoId) metric.noisy = false;
    }
  }

  LinePlace at_;
  Results results_;
  Readings readings_;
  std::optional<Slot> iterations_;
  uint64_t units_version_ = 0;
  std::vector<KnownUnit> last_units_;  // By position in the line.
  NameTable unit_spellings_;
  std::vector<Slot> unit_slots_;
  std::map<std::string, std::string, std::less<>> settings_;
  std::string configuration_;  // The settings, as NormalizeNames() takes them.
  std::string package_;
  std::map<std::string, Better> directions_;  // By metric, from "Unit" lines.
  NameTable exact_metrics_;
  std::vector<bool> whole_names_;
  std::vector<Failure> failures_;

  // The last result, so that its repetitions need no look-up.
  std::string last_name_;
  RowId last_row_ = kNoRow;
  size_t last_reading_count_ = 0;
  bool last_result_is_short_ = false;

  std::optional<SeenLine> awaited_;    // A name whose numbers have not come yet.
  std::optional<SeenLine> announced_;  // The name that -v prints before a benchmark runs.
  bool announced_has_ended_ = false;
  std::optional<SeenLine> panic_;
  std::string last_log_;  // The message of b.Skip() or b.Fatal(), which -v prints first.
  bool failure_wants_log_ = false;
  LastLine last_line_ = LastLine::kBlank;

  // Of the package that is running.
  bool has_header_ = false;
  bool has_results_ = false;
  bool has_failures_ = false;
  bool ran_to_its_end_ = false;
  bool file_has_verdicts_ = false;
};

// One package's output. An event may hold part of a line, and packages may interleave.
struct PackageOutput {
  std::string text;
  std::vector<size_t> event_lines;  // For each line of `text`, where the file ends it.
  size_t last_line = 0;
  bool has_ended = false;
};

absl::Status CollectEvent(Json event, PackageOutput& package) {
  ASSIGN_OR_RETURN(const std::string_view action, event["Action"].String());
  package.last_line = event.line();
  if (action == "output" || action == "bench") {
    const std::string_view output = event["Output"].text();
    package.text += output;
    package.event_lines.insert(package.event_lines.end(), std::ranges::count(output, '\n'),
                               package.last_line);
  } else if (!event["Test"].present()) {
    package.has_ended = action == "pass" || action == "fail" || action == "skip";
  }
  return absl::OkStatus();
}

absl::Status Replay(const PackageOutput& package, Parser& parser) {
  std::string_view text = package.text;
  for (size_t i = 0; !text.empty() && !parser.full(); ++i) {
    const size_t line = i < package.event_lines.size() ? package.event_lines[i] : package.last_line;
    RETURN_IF_ERROR(parser.Read(ConsumeUntil(text, '\n'), line));
  }
  return absl::OkStatus();
}

}  // namespace

bool IsResultLine(std::string_view line) {
  return ConsumeWord(line).starts_with(kPrefix) && Readings().Parse(line);
}

absl::StatusOr<Run> ReadResultLines(std::string_view path, std::span<const ResultLine> lines) {
  Parser parser(path);
  for (const ResultLine& line : lines) {
    parser.SetPackage(line.package);
    RETURN_IF_ERROR(parser.Read(line.text, line.number));
  }
  return std::move(parser).Finish();
}

}  // namespace go

bool IsGoBench(std::string_view head) {
  const auto is_failure = [](std::string_view line) { return line.starts_with("--- FAIL: Bench"); };
  const auto is_header = [](std::string_view line) { return line.starts_with("goarch: "); };
  return AnyLineWith(head, "Benchmark", go::IsResultLine) ||
         AnyLineWith(head, "Benchmark", is_failure) ||
         (AnyLineWith(head, "goarch: ", is_header) && Contains(head, "goos: "));
}

absl::StatusOr<Run> ReadGoBench(Input& input, const ReadOptions& options) {
  go::Parser parser(input.path(), options.with_iterations);
  LineReader lines(input);
  for (std::string_view line; !parser.full() && lines.Next(line);) {
    RETURN_IF_ERROR(parser.Read(line, lines.number()));
  }
  RETURN_IF_ERROR(lines.status());
  if (input.lacked_final_newline()) RETURN_IF_ERROR(parser.CheckLastLineIsWhole());
  return std::move(parser).Finish();
}

bool IsGoJson(std::string_view head) {
  head = SkipToJson(head);
  return HasJsonKey(head, "Action", "\"") &&
         (HasJsonKey(head, "Package", "\"") || HasJsonKey(head, "Output", "\""));
}

absl::StatusOr<Run> ReadGoJson(Input& input, const ReadOptions& /*options*/) {
  NameTable names;
  std::vector<go::PackageOutput> packages;
  RETURN_IF_ERROR(VisitJsonLines(input, "Action", [&](Json event) {
    // A build's events have an ImportPath instead, and the package's own output sums them up.
    if (event["ImportPath"].present()) return absl::OkStatus();
    const uint32_t id = names.Intern(event["Package"].text());
    if (id == packages.size()) packages.emplace_back();
    return go::CollectEvent(event, packages[id]);
  }));
  go::Parser parser(input.path());
  for (uint32_t id = 0; id < packages.size(); ++id) {
    parser.SetPackage(names[id]);
    RETURN_IF_ERROR(go::Replay(packages[id], parser));
    if (!packages[id].has_ended) {
      return CutOff(LinePlace{input.path(), packages[id].last_line},
                    Cat("before the end of the package ", Quoted(names[id])));
    }
  }
  return std::move(parser).Finish();
}

}  // namespace noworse
