// The table that Google Benchmark prints by default.

#include <algorithm>

#include "io/lines.h"
#include "readers/benchmarks/formats.h"
#include "readers/benchmarks/gbench/entries.h"

namespace noworse {
namespace gbench_console {
namespace {

// "BM_Copy/64   11.0 ns   2.62 ns   5279710 counters and label"
struct Timing {
  std::string_view name;
  double time = 0;
  double cpu_time = 0;
  std::string_view unit;
  std::string_view iterations;  // Empty in a curve fit's row.
  std::string_view rest;
};

std::optional<Timing> ParseTimes(std::string_view text) {
  const std::optional<double> time = ParseNumber(ConsumeWord(text));
  if (!time) return std::nullopt;
  const std::string_view unit = ConsumeWord(text);
  const std::optional<double> cpu_time = ParseNumber(ConsumeWord(text));
  if (!cpu_time || ParseNumber(unit) || ConsumeWord(text) != unit) return std::nullopt;
  const std::string_view iterations = ConsumeWord(text);
  return Timing{{}, *time, *cpu_time, unit, iterations, text};
}

// A name may hold spaces, so it ends where the times start.
std::optional<Timing> ParseTiming(std::string_view line) {
  for (std::string_view rest = line; !ConsumeWord(rest).empty();) {
    if (std::optional<Timing> timing = ParseTimes(rest)) {
      timing->name = Trim(line.substr(0, line.size() - rest.size()));
      return timing;
    }
  }
  return std::nullopt;
}

// What follows the header's fixed columns; unset for any other line.
std::optional<std::string_view> AfterHeader(std::string_view line) {
  for (const std::string_view heading : {"Benchmark", "Time", "CPU", "Iterations"}) {
    if (!EqualsIgnoreCase(ConsumeWord(line), heading)) return std::nullopt;
  }
  return line;
}

// Whether a line that is no row has a row's padded time, as one that was cut or garbled does.
bool HasPaddedTime(std::string_view line) {
  if (line.empty() || IsSpace(line[0])) return false;
  for (ConsumeWord(line); !line.empty();) {
    const bool padded = line.starts_with("  ");
    if (!ParseNumber(ConsumeWord(line)) || !padded) continue;
    std::string_view rest = line;
    const std::string_view unit = ConsumeWord(rest);
    if (unit == "ns" || unit == "us" || unit == "ms" || unit == "s") return true;
  }
  return false;
}

// A counter's value, such as "1.536k", "26.3Gi/s" or "29.4ns".
struct Count {
  double number = 0;
  bool is_rate = false;
  bool is_inverse_rate = false;
};

std::optional<Count> ParseCount(std::string_view text, bool binary) {
  const std::optional<double> number = ConsumeNumber(text);
  if (!number) return std::nullopt;
  Count count = {*number, ConsumeSuffix(text, "/s")};
  count.is_inverse_rate = !count.is_rate && ConsumeSuffix(text, "s");
  if (text.empty() || text == "%") return count;
  const double base = (text.size() == 2 && ConsumeSuffix(text, "i")) || binary ? 1024 : 1000;
  const size_t large = std::string_view("kMGTPEZY").find(text == "K" ? "k" : text);
  const size_t small = std::string_view("munpfazy").find(text);
  if (text.size() != 1 || large == small) return std::nullopt;
  const double power = large < small ? 1.0 + large : -1.0 - small;
  count.number = Unit{.scale = std::pow(base, power)}.Convert(*number);
  return count;
}

bool IsPlainName(std::string_view name) {
  return std::ranges::all_of(
      name, [](char c) { return IsLetter(c) || IsDigit(c) || Contains(" _-/()%", {&c, 1}); });
}

class Table {
 public:
  explicit Table(Input& input) : input_(input), lines_(input), entries_(input.path()) {}

  absl::StatusOr<Run> Read() && {
    for (std::string_view line; !entries_.full() && lines_.Next(line);) {
      RETURN_IF_ERROR(ReadLine(line));
    }
    RETURN_IF_ERROR(lines_.status());
    if (awaits_rows_ || (input_.lacked_final_newline() && looks_cut_)) {
      return CutOff(lines_, "in the middle of the table");
    }
    return std::move(entries_).Finish();
  }

 private:
  absl::Status ReadLine(std::string_view line) {
    const bool after_row = std::exchange(after_row_, false);
    looks_cut_ = false;
    if (const std::optional<std::string_view> rest = AfterHeader(line)) {
      ReadHeader(line, *rest);
      return absl::OkStatus();
    }
    if (ReadFailure(line, " ERROR OCCURRED: '", "failed") ||
        ReadFailure(line, " SKIPPED: '", "was skipped")) {
      return absl::OkStatus();
    }
    const std::optional<Timing> timing = ParseTiming(line);
    if (timing && (AllDigits(timing->iterations) || gbench::IsCurveFit(timing->name))) {
      return ReadTiming(line, *timing);
    }
    if (has_started_ && HasPaddedTime(line)) {
      return lines_.Fail(
          "expected a name, two times and a count, found %s; the row is cut off or garbled",
          Quoted(Join(Words(line), " ")));
    }
    entries_.ReadContextLine(line);
    std::string_view rest = line;
    looks_cut_ = after_row && !ConsumeWord(rest).empty() && (rest.size() < 2 || rest[1] == ' ');
    return absl::OkStatus();
  }

  void ReadHeader(std::string_view line, std::string_view rest) {
    has_started_ = awaits_rows_ = true;
    iterations_end_ = line.size() - rest.size();
    header_size_ = TrimRight(line).size();
    headings_ = Trim(rest) == "UserCounters..." ? "" : Trim(rest);
  }

  bool ReadFailure(std::string_view line, std::string_view marker, std::string_view cause) {
    const size_t at = line.find(marker);
    if (at == std::string_view::npos || Trim(line.substr(0, at)).empty()) return false;
    std::string_view message = Trim(line.substr(at + marker.size()));
    looks_cut_ = !ConsumeSuffix(message, "'");
    entries_.Start(Trim(line.substr(0, at)), gbench::Role::kRepetition, 0);
    entries_.Fail(lines_.place(), Because(cause, message));
    awaits_rows_ = false;
    after_row_ = true;
    return true;
  }

  absl::Status ReadTiming(std::string_view line, const Timing& timing) {
    has_started_ = after_row_ = true;
    awaits_rows_ = false;
    if (!AllDigits(timing.iterations) || timing.unit == kPercent) return absl::OkStatus();
    ASSIGN_OR_RETURN(const double nanoseconds, NanosecondsOrError(timing.unit, lines_));
    entries_.Start(timing.name, gbench::Role::kUnmarked, *ParseNumber(timing.iterations),
                   lines_.number());
    entries_.Add(entries_.Time(nanoseconds), timing.time, lines_);
    entries_.Add(entries_.CpuTime(nanoseconds), timing.cpu_time, lines_);
    looks_cut_ = timing.rest.empty() && line.size() < iterations_end_;
    if (headings_.empty()) {
      ReadNamedCounters(ReadOldRates(timing.rest));
      return absl::OkStatus();
    }
    RETURN_IF_ERROR(ReadTabularCounters(timing.rest));
    looks_cut_ = looks_cut_ || line.size() < header_size_;
    return absl::OkStatus();
  }

  bool AddCounter(std::string_view name, std::string_view text) {
    // Older versions write no "i" after a binary prefix, and only this counter is sure to have one.
    const std::optional<Count> count = ParseCount(text, name == kByteRate);
    if (!count) return false;
    Measure measure = MeasureForCounter(name);
    looks_cut_ = (name == kByteRate || name == kItemRate) && !count->is_rate;
    if (count->is_rate && !IsRate(measure.metric.unit)) measure = InferMeasure(name, "/s");
    if (count->is_inverse_rate) measure = Noisy(MeasureOf(name, ""));
    entries_.Add(entries_.Counter(std::move(measure)), count->number, lines_);
    return true;
  }

  // Counters come sorted by name, and then a label, which may look like more of them.
  void ReadNamedCounters(std::string_view text) {
    for (std::string_view previous; Contains(text, "=") && !entries_.full();) {
      const std::string_view name = TrimLeft(ConsumeUntil(text, '='));
      if (name <= previous || (Contains(name, " ") && !IsPlainName(name))) return;
      looks_cut_ = text.empty();
      if (text.starts_with(' ')) return;
      const std::string_view value = ConsumeWord(text);
      const bool is_counter = AddCounter(name, value);
      // "37.6" may be the start of "37.66M/s".
      if (text.empty() && !value.ends_with('s') && !value.ends_with('%')) {
        looks_cut_ = is_counter || value.empty() || IsDigit(value[0]);
      }
      if (!is_counter) return;
      previous = name;
    }
  }

  // In old versions: "1.2GB/s  3.4M items/s", both in powers of 1024.
  std::string_view ReadOldRates(std::string_view text) {
    std::string_view rest = text;
    std::string_view word = ConsumeWord(rest);
    if (ConsumeSuffix(word, "B/s") && AddCounter(kByteRate, Cat(word, "/s"))) {
      text = rest;
      word = ConsumeWord(rest);
    }
    const std::optional<Count> items = ParseCount(word, true);
    if (!items || ConsumeWord(rest) != "items/s") return text;
    entries_.Add(entries_.Counter(kItemRate), items->number, lines_);
    return rest;
  }

  // --benchmark_counters_tabular names the counters in the header.
  absl::Status ReadTabularCounters(std::string_view text) {
    for (std::string_view names = headings_; !names.empty() && !entries_.full();) {
      const std::string_view name = ConsumeWord(names);
      const std::string_view value = ConsumeWord(text);
      if (AddCounter(name, value)) continue;
      return lines_.Fail(
          "expected a value for the counter %s, found %s; if a counter's name has spaces, use "
          "--benchmark_format=json",
          Quoted(name), Quoted(value));
    }
    return absl::OkStatus();
  }

  Input& input_;
  LineReader lines_;
  gbench::Entries entries_;
  std::string headings_;
  size_t iterations_end_ = 0;
  size_t header_size_ = 0;
  bool has_started_ = false;
  bool awaits_rows_ = false;
  bool after_row_ = false;
  bool looks_cut_ = false;  // Of the last line, should it prove to have no line end.
};

}  // namespace
}  // namespace gbench_console

bool IsGbenchConsole(std::string_view head) {
  const auto is_header = [](auto line) { return gbench_console::AfterHeader(line).has_value(); };
  const auto is_row = [](std::string_view line) {
    const auto timing = gbench_console::ParseTiming(line);
    return timing && line.starts_with("BM_") && AllDigits(timing->iterations) &&
           NanosecondsIn(timing->unit);
  };
  return AnyLineWith(head, "Iterations", is_header) || AnyLineWith(head, "BM_", is_row);
}

absl::StatusOr<Run> ReadGbenchConsole(Input& input, const ReadOptions& /*options*/) {
  return gbench_console::Table(input).Read();
}

}  // namespace noworse
