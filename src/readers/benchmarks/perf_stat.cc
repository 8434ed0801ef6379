// `perf stat`: its default report, and the forms of -x and -j, which write one event a line.

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

#include "base/limits.h"
#include "io/fields.h"
#include "io/lines.h"
#include "readers/benchmarks/csv_report.h"
#include "readers/benchmarks/formats.h"
#include "readers/benchmarks/results.h"

namespace noworse {
namespace perf_stat {
namespace {

// One event's line.
struct Count {
  std::optional<double> number;  // Unset for "<not supported>" and "<not counted>".
  std::string_view unit;
  std::string_view event;
  std::string_view part;  // The CPU, core, socket or thread, where counts are not summed.
  std::string_view cgroup;
};

Measure MeasureOfCount(const Count& count) {
  const std::string_view event = count.event;
  if (count.unit.empty() && (event.starts_with("task-clock") || event.starts_with("cpu-clock"))) {
    // Old versions print milliseconds without saying so, and some new ones whole nanoseconds.
    return MeasureOf(event, kNanoseconds, *count.number == std::floor(*count.number) ? 1 : 1e6);
  }
  const Unit unit = UnitOrVerbatim(count.unit);
  return Noisy(MeasureOf(event, unit.canonical, unit.scale));
}

// Removes "<not supported>" or "<not counted>" from the front of `text`.
bool ConsumeNoCount(std::string_view& text) {
  return ConsumePrefix(text, "<not supported>") || ConsumePrefix(text, "<not counted>");
}

// Whether the part is a core, die, socket or node, which the number of its CPUs follows.
bool IsCpuSet(std::string_view part) {
  return part.size() > 1 && (part[0] == 'S' || part[0] == 'N') && IsDigit(part[1]);
}

absl::Status RefuseIntervals(std::string_view place) {
  return Error("%s: these counts are per interval; run perf stat without -I", place);
}

// Counters, as the metrics of the row "perf-stat". Its variant is the command, where that is known.
class Counters {
 public:
  explicit Counters(std::string_view path) : path_(path), results_(path) {}

  void SetCommand(std::string_view command) { command_ = command; }

  void Add(const Count& count, const LinePlace& at) {
    constexpr size_t kMostUncountedNamed = 8;
    if (!count.number) {
      if (uncounted_.size() < kMostUncountedNamed) uncounted_.Intern(count.event);
      return;
    }
    const bool has_both = !count.part.empty() && !count.cgroup.empty();
    const RowId row = RowOf(Cat(count.cgroup, has_both ? " " : "", count.part));
    results_.Add(row, MeasureOfCount(count), *count.number, at);
  }

  // For the command as a whole.
  void AddSeconds(const Measure& measure, double seconds, const LinePlace& at) {
    results_.Add(RowOf(""), Measure{measure.metric, kNanosecondsPerSecond}, seconds, at);
  }

  bool full() { return results_.builder().full(); }

  absl::StatusOr<Run> Finish() && {
    std::vector<std::string> events(uncounted_.size());
    for (uint32_t id = 0; id < events.size(); ++id) events[id] = Quoted(uncounted_[id]);
    if (!events.empty()) {
      const std::string note = Cat(path_, ": perf could not count ", Join(events, ", "));
      if (results_.builder().rows().size() == 0)
        return Error("%s; choose other events with -e", note);
      results_.builder().Warn(note);
    }
    return std::move(results_).Finish();
  }

 private:
  RowId RowOf(std::string_view group) { return results_.Row({"perf-stat", group, command_}); }

  std::string_view path_;
  Results results_;
  std::string command_;
  NameTable uncounted_;
};

constexpr std::string_view kTitle = "Performance counter stats for ";
constexpr std::string_view kElapsed = "seconds time elapsed";

bool IsIntervalHeader(std::string_view line) {
  return ConsumeWord(line) == "#" && ConsumeWord(line) == "time" && Contains(line, " counts ");
}

// "'sort words.txt' (5 runs):" gives the command. A process id gives nothing, since it changes from
// run to run.
std::string_view CommandIn(std::string_view title) {
  if (!ConsumePrefix(title, "'")) return {};
  return title.substr(0, title.rfind('\''));
}

// Reads the default report. Its numbers follow the locale, which only the elapsed time at the end
// shows for certain, so its lines are held until then.
class Reports {
 public:
  Reports(Input& input, const ReadOptions& options)
      : input_(input), options_(options), lines_(input), counters_(input.path()) {}

  absl::StatusOr<Run> Read() && {
    for (std::string_view line; !counters_.full() && lines_.Next(line);) {
      RETURN_IF_ERROR(ReadLine(Trim(line)));
    }
    RETURN_IF_ERROR(lines_.status());
    if (in_report_ || (looks_cut_ && input_.lacked_final_newline())) {
      return CutOff(lines_, "in the middle of a report");
    }
    return std::move(counters_).Finish();
  }

 private:
  absl::Status ReadLine(std::string_view line) {
    if (IsIntervalHeader(line)) return RefuseIntervals(lines_.place());
    if (ConsumePrefix(line, kTitle)) {
      if (std::exchange(in_report_, true)) return CutOff(lines_, "where another report starts");
      counters_.SetCommand(CommandIn(line));
      first_line_ = lines_.number() + 1;
      waiting_ = {};
      // A command may run over several lines.
      in_title_ = !line.ends_with(':');
      return absl::OkStatus();
    }
    if (!in_report_) return ReadCpuSeconds(line);
    if (Contains(line, kElapsed)) return ReadReport(line);
    if (waiting_.bytes() + waiting_.size() > limits::kDocumentBytes / 4) {
      return CutOff(lines_, "in the middle of a report");
    }
    waiting_.Append(in_title_ ? "" : line);
    in_title_ = in_title_ && !line.ends_with(':');
    return absl::OkStatus();
  }

  absl::Status ReadReport(std::string_view elapsed_line) {
    if (in_title_) {
      return LinePlace{input_.path(), first_line_ - 1}.Fail(
          "expected a colon after the command; the report is garbled");
    }
    in_report_ = false;
    const std::string_view elapsed = SplitNumberAndUnit(elapsed_line).number;
    const bool has_comma =
        elapsed.find_last_of(".,") == elapsed.rfind(',') && Contains(elapsed, ",");
    mark_ = options_.decimal_mark.value_or(has_comma ? DecimalMark::kComma : DecimalMark::kPoint);
    bool has_runs = false;  // From --table.
    for (size_t i = 0; i < waiting_.size(); ++i) {
      const std::string_view line = waiting_[i];
      const LinePlace at = {input_.path(), first_line_ + i};
      has_runs = has_runs || line.starts_with("# Table of individual measurements");
      if (line.empty() || line[0] == '#') continue;
      RETURN_IF_ERROR(has_runs ? AddTime(SplitNumberAndUnit(line).number, at)
                               : ReadCount(line, at));
    }
    return has_runs ? absl::OkStatus() : AddTime(elapsed, lines_.here());
  }

  absl::StatusOr<double> NumberIn(std::string_view text, const LinePlace& at) const {
    if (const std::optional<double> number = ParseLocalNumber(text, mark_)) return *number;
    return at.Fail("expected a number with a decimal %s, found %s",
                   mark_ == DecimalMark::kComma ? "comma" : "point", Quoted(text));
  }

  absl::Status AddTime(std::string_view text, const LinePlace& at) {
    ASSIGN_OR_RETURN(const double seconds, NumberIn(text, at));
    counters_.AddSeconds(MeasureOf(kTime, kNanoseconds), seconds, at);
    return absl::OkStatus();
  }

  // "[part [cpus]] number [unit] event [cgroup] [# remark] [( +- 1%)] [(50%)]"
  absl::Status ReadCount(std::string_view line, const LinePlace& at) {
    std::string_view text = TrimRight(line.substr(0, line.find(" #")));
    Count count;
    if (!IsDigit(text[0]) && text[0] != '<') {
      count.part = ConsumeWord(text);
      if (IsCpuSet(count.part)) ConsumeWord(text);
      text = TrimLeft(text);
    }
    const NumberAndUnit parts = SplitNumberAndUnit(text);
    if (!ConsumeNoCount(text)) {
      // A derived figure on a line of its own, or the command's output.
      if (parts.number.empty()) return absl::OkStatus();
      ASSIGN_OR_RETURN(count.number, NumberIn(parts.number, at));
      text.remove_prefix(parts.number.size());
    }
    if (!NameEvent(text, count)) {
      return at.Fail("expected a count and an event, found %s", Quoted(line));
    }
    counters_.Add(count, at);
    return absl::OkStatus();
  }

  // A unit stands right after its number, and an event without one further off.
  static bool NameEvent(std::string_view text, Count& count) {
    std::vector<std::string_view> words = Words(text);
    const auto remark =
        std::ranges::find_if(words, [](auto word) { return word[0] == '(' || word[0] == '['; });
    if (remark != words.end() && *remark == "(msec)") count.unit = "msec";
    words.erase(remark, words.end());
    if (words.empty() || text[0] != ' ') return false;
    const bool has_unit = words.size() > 1 && (text[1] != ' ' || ParseUnit(words[0]));
    if (has_unit) count.unit = words[0];
    const std::span<const std::string_view> names = std::span(words).subspan(has_unit ? 1 : 0);
    count.event = names[0];
    if (names.size() > 1) count.cgroup = names[1];
    return names.size() <= 2;
  }

  absl::Status ReadCpuSeconds(std::string_view line) {
    const auto [number, label] = SplitNumberAndUnit(line);
    const bool is_user = label == "seconds user";
    looks_cut_ =
        !number.empty() && label != "seconds sys" && first_line_ > 0 &&
        (std::string_view("seconds user").starts_with(label) || label.starts_with("seconds s"));
    if (number.empty() || first_line_ == 0 || (!is_user && label != "seconds sys"))
      return absl::OkStatus();
    const LinePlace at = lines_.here();
    ASSIGN_OR_RETURN(const double seconds, NumberIn(number, at));
    // The kernel shares the time out between the two by sampling, so only their sum is steady.
    counters_.AddSeconds(WithoutDirection(MeasureOf(is_user ? "user" : "sys", kNanoseconds)),
                         seconds, at);
    if (is_user) {
      user_seconds_ = seconds;
    } else if (const std::optional<double> user = std::exchange(user_seconds_, std::nullopt)) {
      counters_.AddSeconds(MeasureOf(kCpuTime, kNanoseconds), *user + seconds, at);
    }
    return absl::OkStatus();
  }

  Input& input_;
  const ReadOptions& options_;
  LineReader lines_;
  Counters counters_;
  TextColumn waiting_;
  size_t first_line_ = 0;  // Of `waiting_`.
  DecimalMark mark_ = DecimalMark::kPoint;
  std::optional<double> user_seconds_;
  bool in_report_ = false;
  bool in_title_ = false;
  bool looks_cut_ = false;
};

// perf writes no thousands marks here, and never three decimals. So a mark before three digits is a
// spreadsheet's, and any other is the locale's decimal one.
std::optional<double> ParsePlainNumber(std::string_view text) {
  if (text.empty() || !IsDigit(text[0])) return std::nullopt;
  if (text.find_first_of("eE") != std::string_view::npos) {
    return ParseNumber(ReplaceAll(text, ",", "."));
  }
  if (const std::optional<DecimalMark> mark = ImpliedDecimalMark(text))
    return ParseLocalNumber(text, *mark);
  return ParseLocalNumber(text, Contains(text, ".") ? DecimalMark::kComma : DecimalMark::kPoint);
}

bool IsNoCount(std::string_view text) { return ConsumeNoCount(text) && text.empty(); }

// The fields are "[interval] [part [cpus]] value unit event [cgroup] [variance] runtime percent",
// and then a derived figure.
class CsvLine {
 public:
  enum class Shape : uint8_t { kOther, kGarbled, kInterval, kCount };

  explicit CsvLine(char separator) : separator_(separator), splitter_(separator) {}

  const Count& count() const { return count_; }

  Shape Parse(std::string_view line) {
    count_ = {};
    // A quote that is never closed must not hide the count before it.
    if (!splitter_.Split(line) && !splitter_.Split(line.substr(0, line.rfind('"')))) {
      return Shape::kOther;
    }
    fields_ = splitter_.fields();
    const bool is_interval = ConsumeInterval();
    const bool has_value = ConsumeValue();
    const bool has_rest = ConsumeEvent() && ConsumeRunningTime();
    if (!has_value || !has_rest) return has_value || has_rest ? Shape::kGarbled : Shape::kOther;
    return is_interval ? Shape::kInterval : Shape::kCount;
  }

 private:
  std::string_view Peek(size_t ahead = 0) const {
    return ahead < fields_.size() ? fields_[ahead] : "";
  }
  std::string_view Take() {
    const std::string_view field = Peek();
    if (!fields_.empty()) fields_ = fields_.subspan(1);
    return field;
  }
  static bool IsValue(std::string_view field) {
    return ParsePlainNumber(field) || IsNoCount(field);
  }

  bool ConsumeInterval() {
    constexpr size_t kDecimals = 9;
    const size_t point = Peek().find('.');
    if (point == std::string_view::npos || Peek().size() - point - 1 != kDecimals) return false;
    if (!ParsePlainNumber(Peek()) || !(IsValue(Peek(1)) || IsValue(Peek(2)))) return false;
    Take();
    return true;
  }

  bool ConsumeValue() {
    if (fields_.size() < 2) return false;
    const bool is_thread = Contains(Peek(), "-") && IsDigit(Peek().back()) && !IsValue(Peek());
    if (IsCpuSet(Peek()) || Peek().starts_with("CPU") || is_thread) {
      count_.part = Take();
      if (IsCpuSet(count_.part)) Take();
    }
    std::string value(Take());
    // A decimal comma splits the value in two under -x,
    if (separator_ == ',' && AllDigits(value) && AllDigits(Peek())) value += Cat(".", Take());
    count_.number = ParsePlainNumber(value);
    return IsValue(value);
  }

  bool ConsumeEvent() {
    constexpr size_t kLongestUnit = 10;
    count_.unit = Take();
    event_ = Take();
    // The terms in "cpu/event=0x3c,umask=0/" are not quoted.
    bool in_terms = separator_ == ',' && std::ranges::count(event_, '/') % 2 == 1;
    while (in_terms && !fields_.empty()) {
      in_terms = !Contains(Peek(), "/");
      event_ += Cat(",", Take());
    }
    count_.event = event_;
    return !event_.empty() && !ParsePlainNumber(event_) && !Contains(event_, " ") &&
           count_.unit.size() <= kLongestUnit && std::ranges::none_of(count_.unit, IsDigit);
  }

  bool ConsumeRunningTime() {
    if (!Peek().ends_with('%') && !ParsePlainNumber(Peek())) count_.cgroup = Take();
    if (Peek(1).ends_with('%') && AllDigits(Peek())) Take();
    if (Peek().ends_with('%')) Take();
    const std::optional<double> nanoseconds = ParsePlainNumber(Take());
    const std::optional<double> percent = ParsePlainNumber(Take());
    return nanoseconds && *nanoseconds == std::floor(*nanoseconds) && percent && *percent <= 100;
  }

  char separator_;
  FieldSplitter splitter_;
  std::span<const std::string_view> fields_;
  std::string event_;
  Count count_;
};

// A row of another table may look like a count, but is unlikely to name a well-known event.
bool NamesAKnownEvent(std::string_view event) {
  constexpr std::string_view kParts[] = {
      "-clock",  "cycles",    "instructions", "branch",        "cache",
      "-faults", "-switches", "-migrations",  "duration_time", "-load",
      "-store",  "cpu/",      "power/",       "syscalls:",     "sched:"};
  return std::ranges::any_of(kParts, [&](std::string_view part) { return Contains(event, part); });
}

// The separator of the text's first count. Unless `lenient`, the count must be surely perf's.
std::optional<char> FindSeparator(std::string_view text, bool lenient) {
  constexpr size_t kLongestLine = 1000;
  constexpr ptrdiff_t kFewestSeparators = 4;
  // A text with this many rows that are not counts is a table of another kind.
  constexpr int kMostTries = 1000;
  for (int tries = 0; !text.empty() && tries < kMostTries;) {
    const std::string_view line = ConsumeUntil(text, '\n');
    lenient = lenient || line.starts_with("# started on ");
    if (line.size() > kLongestLine) continue;
    for (const char separator : kCsvSeparators) {
      if (!Contains(line, {&separator, 1}) ||
          std::ranges::count(line, separator) < kFewestSeparators)
        continue;
      ++tries;
      CsvLine parser(separator);
      if (parser.Parse(line) < CsvLine::Shape::kInterval) continue;
      const bool ran_throughout = parser.count().unit.empty() && Contains(line, "100.00");
      if (lenient || ran_throughout || NamesAKnownEvent(parser.count().event)) return separator;
    }
  }
  return std::nullopt;
}

absl::Status ReadCsvCounts(std::string_view text, std::string_view path, Counters& counters) {
  const std::optional<char> separator = FindSeparator(text, true);
  if (!separator)
    return Error("%s:1: expected the lines of perf stat -x with , ; | or a tab", path);
  CsvLine parser(*separator);
  const bool has_final_newline = text.ends_with('\n');
  for (LinePlace at = {path, 1}; !text.empty() && !counters.full(); ++at.line) {
    const std::string_view line = ConsumeUntil(text, '\n');
    const CsvLine::Shape shape = parser.Parse(line);
    const bool looks_cut = text.empty() && !has_final_newline && shape == CsvLine::Shape::kOther &&
                           (IsDigit(line[0]) || line[0] == '<');
    if (shape == CsvLine::Shape::kInterval) return RefuseIntervals(at.place());
    if (shape == CsvLine::Shape::kGarbled || looks_cut) {
      return at.Fail(
          "expected a count, a unit, an event and its running time, found %s; the line is cut off "
          "or garbled",
          Quoted(line));
    }
    if (shape == CsvLine::Shape::kCount) counters.Add(parser.count(), at);
  }
  return absl::OkStatus();
}

absl::Status ReadJsonCount(Json record, std::string_view path, Counters& counters) {
  if (record["interval"].present()) return RefuseIntervals(record.place());
  const Json value = record["counter-value"];
  Count count = {ParseNumber(ReplaceAll(Trim(value.text()), ",", ".")), record["unit"].text()};
  if (!count.number && !IsNoCount(Trim(value.text()))) return value.Expected("a count");
  ASSIGN_OR_RETURN(count.event, NameIn(record["event"]));
  count.cgroup = record["cgroup"].text();
  const std::string cpu = Cat("CPU", record["cpu"].text());
  if (record["cpu"].present()) count.part = cpu;
  for (const std::string_view key :
       {"core", "cache", "cluster", "die", "socket", "node", "thread"}) {
    if (record[key].present()) count.part = record[key].text();
  }
  counters.Add(count, {path, record.line()});
  return absl::OkStatus();
}

}  // namespace
}  // namespace perf_stat

bool IsPerfStat(std::string_view head) {
  using perf_stat::kTitle;
  const auto is_title = [](std::string_view line) { return TrimLeft(line).starts_with(kTitle); };
  return AnyLineWith(head, kTitle, is_title) ||
         AnyLineWith(head, " counts ", perf_stat::IsIntervalHeader);
}

absl::StatusOr<Run> ReadPerfStat(Input& input, const ReadOptions& options) {
  return perf_stat::Reports(input, options).Read();
}

bool IsPerfStatCsv(std::string_view head) {
  return perf_stat::FindSeparator(head, false).has_value();
}

absl::StatusOr<Run> ReadPerfStatCsv(Input& input, const ReadOptions& /*options*/) {
  ASSIGN_OR_RETURN(const std::string text, input.ReadText());
  perf_stat::Counters counters(input.path());
  RETURN_IF_ERROR(perf_stat::ReadCsvCounts(text, input.path(), counters));
  return std::move(counters).Finish();
}

bool IsPerfStatJson(std::string_view head) {
  head = SkipToJson(head);
  return HasJsonKey(head, "counter-value") && HasJsonKey(head, "event", "\"");
}

absl::StatusOr<Run> ReadPerfStatJson(Input& input, const ReadOptions& /*options*/) {
  perf_stat::Counters counters(input.path());
  RETURN_IF_ERROR(VisitJsonLines(input, "counter-value", [&](Json record) {
    return perf_stat::ReadJsonCount(record, input.path(), counters);
  }));
  return std::move(counters).Finish();
}

}  // namespace noworse
