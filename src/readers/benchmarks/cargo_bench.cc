// What `cargo bench` prints: the lines of libtest and of Criterion, with cargo's own between them.

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/limits.h"
#include "io/lines.h"
#include "io/numbers.h"
#include "readers/benchmarks/formats.h"
#include "readers/benchmarks/results.h"

namespace noworse {
namespace cargo {
namespace {

struct Estimate {
  double number = 0;
  std::string_view unit;
};

// The middle of "[45.083 µs 51.332 µs 56.029 µs]".
std::optional<Estimate> ParseInterval(std::string_view text) {
  text = Trim(text);
  if (!ConsumePrefix(text, "[") || !ConsumeSuffix(text, "]")) return std::nullopt;
  const std::vector<std::string_view> words = Words(text);
  if (words.size() != 6 || !ParseNumber(words[0]) || !ParseNumber(words[4])) return std::nullopt;
  const std::optional<double> number = ParseNumber(words[2]);
  if (!number) return std::nullopt;
  return Estimate{*number, words[3]};
}

absl::StatusOr<Estimate> EstimateIn(std::string_view interval, const LineReader& at) {
  if (const std::optional<Estimate> estimate = ParseInterval(interval)) return *estimate;
  return at.Fail(
      "expected [low estimate high], each with a unit, found %s; the line is cut off or garbled",
      Quoted(interval));
}

// A line with a label, as "name   time:   [...]".
struct Labelled {
  std::string_view before;
  std::string_view interval;
};

// The percentages under "change:" also give nothing.
std::optional<Labelled> SplitAtLabel(std::string_view line, std::string_view label) {
  const size_t at = line.rfind(label);
  if (at == std::string_view::npos || (at > 0 && !IsSpace(line[at - 1]))) return std::nullopt;
  const std::string_view interval = TrimLeft(line.substr(at + label.size()));
  if (!interval.starts_with('[') || Contains(interval, "%")) return std::nullopt;
  return Labelled{Trim(line.substr(0, at)), interval};
}

// "GiB/s", "Kelem/s", "Mb/s".
std::optional<Measure> ThroughputMeasure(std::string_view unit) {
  if (unit.ends_with("B/s")) {
    const std::optional<Unit> bytes = ParseUnit(unit);
    if (!bytes || bytes->canonical != kBytesPerSecond) return std::nullopt;
    return MeasureOf(kByteRate, kBytesPerSecond, bytes->scale);
  }
  const bool of_items = ConsumeSuffix(unit, "elem/s");
  if (!of_items && !ConsumeSuffix(unit, "b/s")) return std::nullopt;
  const size_t prefix = std::string_view("KMGT").find(unit);
  if (unit.size() > 1 || prefix == std::string_view::npos) return std::nullopt;
  const double scale = unit.empty() ? 1 : std::pow(1000, prefix + 1);
  return of_items ? MeasureOf(kItemRate, kItemsPerSecond, scale)
                  : MeasureOf("bits_per_second", "bits/s", scale);
}

bool IsCriterionTime(std::string_view line) {
  const std::optional<Labelled> time = SplitAtLabel(line, "time:");
  return time && ParseInterval(time->interval);
}

// Refuses a name that Criterion cut short, since it numbers those that then look alike.
absl::Status CheckTitleIsWhole(std::string_view name, const LineReader& at) {
  constexpr size_t kLongestTitle = 100;
  if (name.find("...", kLongestTitle - 3) == std::string_view::npos) return absl::OkStatus();
  return at.Fail("Criterion cut the name %s short; give it one of at most 100 characters",
                 Quoted(name));
}

// Reads the lines that Criterion prints.
class CriterionLines {
 public:
  // `target` is the group of the rows. All three outlive the object.
  CriterionLines(const LineReader& lines, const std::string& target, Results& results)
      : lines_(lines), target_(target), results_(results) {}

  // False for a line that is not Criterion's.
  absl::StatusOr<bool> Read(std::string_view line) {
    line = TrimLeft(line);
    if (const std::optional<Labelled> time = SplitAtLabel(line, "time:")) {
      RETURN_IF_ERROR(ReadTime(time->before, time->interval));
    } else if (const std::optional<Labelled> rate = SplitAtLabel(line, "thrpt:")) {
      if (rate->before.empty()) RETURN_IF_ERROR(ReadThroughput(rate->interval));
    } else if (ConsumePrefix(line, "Benchmarking ")) {
      const size_t end = line.rfind(": Warming up for ");
      if (end != std::string_view::npos) ++unfinished_[std::string(Trim(line.substr(0, end)))];
    } else {
      return false;
    }
    return true;
  }

  // A long name has a line of its own, which looks like any other.
  void NoteOtherLine(std::string_view line) {
    if (!IsSpace(line[0])) long_name_ = line;
  }

  absl::Status Finish() const {
    for (const auto& [name, count] : unfinished_) {
      if (count > 0) return CutOff(lines_, Cat("before the time of ", Quoted(name)));
    }
    return absl::OkStatus();
  }

 private:
  absl::Status ReadTime(std::string_view name, std::string_view interval) {
    ASSIGN_OR_RETURN(const Estimate estimate, EstimateIn(interval, lines_));
    const std::string title = name.empty() ? long_name_ : std::string(name);
    long_name_.clear();
    if (title.empty()) return lines_.Fail("a time has no benchmark's name before it");
    RETURN_IF_ERROR(CheckTitleIsWhole(title, lines_));
    last_row_ = results_.Row({title, target_});
    --unfinished_[title];
    // The one other measurement in wide use, from criterion-cycles-per-byte.
    if (estimate.unit == "cycles") {
      results_.Add(last_row_, MeasureForUnit(estimate.unit), estimate.number, lines_);
      return absl::OkStatus();
    }
    ASSIGN_OR_RETURN(const double scale, NanosecondsOrError(estimate.unit, lines_));
    results_.Add(last_row_, MeasureOf(kTime, kNanoseconds, scale), estimate.number, lines_);
    return absl::OkStatus();
  }

  absl::Status ReadThroughput(std::string_view interval) {
    if (last_row_ == kNoRow) return absl::OkStatus();
    ASSIGN_OR_RETURN(const Estimate estimate, EstimateIn(interval, lines_));
    const std::optional<Measure> measure =
        estimate.unit == "cpb" ? Noisy(MeasureForUnit("cpb")) : ThroughputMeasure(estimate.unit);
    if (!measure) {
      return lines_.Fail("unknown unit of throughput %s; expected one like MiB/s or Kelem/s",
                         Quoted(estimate.unit));
    }
    results_.Add(last_row_, *measure, estimate.number, lines_);
    return absl::OkStatus();
  }

  const LineReader& lines_;
  const std::string& target_;
  Results& results_;
  std::string long_name_;
  // The benchmarks that started, less those that ended. The two come on different streams, so a log
  // may have them in either order.
  std::map<std::string, int> unfinished_;
  RowId last_row_ = kNoRow;
};

// "test NAME ... OUTCOME"
struct TestLine {
  std::string_view padded_name;
  std::string_view outcome;
};

std::optional<TestLine> SplitTestLine(std::string_view line) {
  constexpr std::string_view kDots = " ...";
  if (!ConsumePrefix(line, "test ")) return std::nullopt;
  size_t dots = line.find(" ... bench:");
  if (dots == std::string_view::npos) dots = line.find(kDots);
  if (dots == std::string_view::npos || Trim(line.substr(0, dots)).empty()) return std::nullopt;
  return TestLine{line.substr(0, dots), Trim(line.substr(dots + kDots.size()))};
}

bool StartsARun(std::string_view line) {
  return ConsumeWord(line) == "running" && AllDigits(ConsumeWord(line)) &&
         ConsumeWord(line).starts_with("test");
}

bool IsLibtestResult(std::string_view line) {
  line = TrimLeft(line);
  return (SplitTestLine(line) || line.starts_with("bench:")) && Contains(line, "(+/-");
}

// Reads the lines of libtest, Rust's own harness, which Criterion's bencher format copies.
class LibtestLines {
 public:
  // `target` is the group of the rows. All three outlive the object.
  LibtestLines(const LineReader& lines, const std::string& target, Results& results)
      : lines_(lines), target_(target), results_(results) {}

  // False for a line that is not libtest's.
  absl::StatusOr<bool> Read(std::string_view line) {
    line = TrimLeft(line);
    if (line.starts_with("test result:")) {
      RETURN_IF_ERROR(EndRun());
    } else if (const std::optional<TestLine> test = SplitTestLine(line)) {
      RETURN_IF_ERROR(CheckNothingIsAwaited());
      awaited_ = Trim(test->padded_name);
      awaited_width_ = test->padded_name.size();
      if (test->padded_name.ends_with(' ')) benchmark_width_ = awaited_width_;
      RETURN_IF_ERROR(ReadOutcome(test->outcome));
    } else if (!awaited_.empty()) {
      RETURN_IF_ERROR(ReadOutcome(line));
    } else if (IsLibtestResult(line)) {
      return lines_.Fail(
          "the result has no \"test NAME ...\" before it; if this is Criterion, run it without "
          "--quick");
    } else if (StartsARun(line)) {
      if (std::exchange(in_run_, true)) return CutOff(lines_, "where another run starts");
    } else if (in_run_ && ConsumeSuffix(line, " --- FAILED")) {  // Under --quiet.
      AddFailure(line);
    } else {
      return false;
    }
    return true;
  }

  absl::Status Finish() {
    RETURN_IF_ERROR(CheckNothingIsAwaited());
    return in_run_ ? CutOff(lines_, "before \"test result:\"") : EndRun();
  }

  bool has_failures() const { return has_failures_; }

 private:
  struct Ignored {
    std::string name;
    size_t width;  // Of the name and its padding.
    std::string place;
    std::string cause;
  };

  // With --nocapture or Criterion's warnings, other output comes between a name and its outcome.
  absl::Status ReadOutcome(std::string_view text) {
    if (ConsumePrefix(text, "bench:")) return ReadBench(text);
    if (text.starts_with("FAILED")) {
      AddFailure(awaited_);
    } else if (text == "ignored" || text.starts_with("ignored, ")) {
      if (ignored_.size() == limits::kFlaws) {
        return lines_.Fail("more than %s ignored tests, which is the limit",
                           WithThousands(limits::kFlaws));
      }
      ConsumeUntil(text, ',');
      ignored_.push_back({awaited_, awaited_width_, lines_.place(), Because("was ignored", text)});
    } else if (text != "ok") {
      return absl::OkStatus();
    }
    awaited_.clear();
    return absl::OkStatus();
  }

  // "15,975.05 ns/iter (+/- 3,755.80) = 6259 MB/s"
  absl::Status ReadBench(std::string_view text) {
    const auto garbled = [&, whole = Trim(text)] {
      return lines_.Fail(
          "expected a result like \"1,250 ns/iter (+/- 30)\", found %s; the line is cut off or "
          "garbled",
          Quoted(whole));
    };
    const std::optional<double> number = ParseLocalNumber(ConsumeWord(text), DecimalMark::kPoint);
    const std::string_view unit = ConsumeWord(text);
    if (!number || ConsumeWord(text) != "(+/-" || !ConsumeWord(text).ends_with(')'))
      return garbled();
    RETURN_IF_ERROR(CheckTitleIsWhole(awaited_, lines_));
    const RowId row = results_.Row({std::exchange(awaited_, ""), target_});
    benchmark_width_ = awaited_width_;
    const std::optional<double> nanoseconds = NanosecondsIn(unit);
    const Measure measure =
        nanoseconds ? MeasureOf(kTime, kNanoseconds, *nanoseconds) : Noisy(MeasureForUnit(unit));
    results_.Add(row, measure, *number, lines_);
    if (*number == 0 && nanoseconds) {
      results_.builder().Warn(
          Cat(lines_.place(), ": a time under 1 ns is printed as 0 in this format"));
    }
    if (ConsumeWord(text) != "=") return absl::OkStatus();
    const std::optional<double> rate = ParseLocalNumber(ConsumeWord(text), DecimalMark::kPoint);
    if (!rate || ConsumeWord(text) != "MB/s") return garbled();
    results_.Add(row, MeasureForUnit("MB/s"), *rate, lines_);
    return absl::OkStatus();
  }

  void AddFailure(std::string_view name) {
    has_failures_ = true;
    results_.Fail(results_.Row({name, target_}), lines_.place(), "failed");
  }

  // `cargo bench` lists every unit test as ignored. Only benchmarks are padded to one width, which
  // tells an ignored one from the tests. Where no line shows that width, a lone name may be either.
  absl::Status EndRun() {
    RETURN_IF_ERROR(CheckNothingIsAwaited());
    for (Ignored& test : ignored_) {
      if (benchmark_width_ == 0 ? ignored_.size() > 1 : test.width != benchmark_width_) continue;
      results_.Fail(results_.Row({test.name, target_}), std::move(test.place),
                    std::move(test.cause));
    }
    ignored_.clear();
    benchmark_width_ = 0;
    in_run_ = false;
    return absl::OkStatus();
  }

  absl::Status CheckNothingIsAwaited() const {
    if (awaited_.empty()) return absl::OkStatus();
    return lines_.Fail("%s has no result; the output is cut off or garbled", Quoted(awaited_));
  }

  const LineReader& lines_;
  const std::string& target_;
  Results& results_;
  std::string awaited_;  // The test whose outcome has not come yet.
  size_t awaited_width_ = 0;
  size_t benchmark_width_ = 0;  // 0 until a line of this run shows it.
  std::vector<Ignored> ignored_;
  bool in_run_ = false;
  bool has_failures_ = false;
};

// "Running benches/a.rs (target/release/deps/a-2623d8e4f9140428)" gives "a".
std::optional<std::string_view> TargetIn(std::string_view line) {
  constexpr size_t kLongestTarget = 255;
  if (ConsumeWord(line) != "Running" || !Contains(line, "deps")) return std::nullopt;
  line = line.substr(line.find_last_of("/\\") + 1);
  const size_t hash = line.rfind('-');
  if (hash > kLongestTarget) return std::nullopt;
  return line.substr(0, hash);
}

// Whether a line that neither harness claims could be the start of one of theirs.
bool MayStartAResult(std::string_view line) {
  if (Contains(line, "%]")) return false;
  if (line.ends_with("time:")) return true;
  const std::string_view first = ConsumeWord(line);
  return first == "test" || first == "time:" || first == "thrpt:";
}

class Output {
 public:
  explicit Output(Input& input) : input_(input), lines_(input), results_(input.path()) {}

  absl::StatusOr<Run> Read() && {
    for (std::string_view line; !results_.builder().full() && lines_.Next(line);) {
      RETURN_IF_ERROR(ReadLine(TrimRight(line)));
    }
    RETURN_IF_ERROR(lines_.status());
    if (!results_.builder().full()) RETURN_IF_ERROR(CheckEnd());
    return std::move(results_).Finish();
  }

 private:
  absl::Status ReadLine(std::string_view line) {
    looks_cut_ = line.starts_with("Benchmarking ");
    if (line.empty()) return absl::OkStatus();
    ASSIGN_OR_RETURN(const bool of_criterion, criterion_.Read(line));
    if (of_criterion) return absl::OkStatus();
    ASSIGN_OR_RETURN(const bool of_libtest, libtest_.Read(line));
    if (of_libtest) return absl::OkStatus();
    if (line.starts_with("error: bench failed") && !libtest_.has_failures()) {
      return lines_.Fail("the benchmarks stopped early, at %s; fix that first", Quoted(line));
    }
    if (const std::optional<std::string_view> target = TargetIn(line)) target_ = *target;
    criterion_.NoteOtherLine(line);
    looks_cut_ = MayStartAResult(line);
    return absl::OkStatus();
  }

  absl::Status CheckEnd() {
    RETURN_IF_ERROR(libtest_.Finish());
    RETURN_IF_ERROR(criterion_.Finish());
    if (!looks_cut_ || !input_.lacked_final_newline()) return absl::OkStatus();
    return CutOff(lines_, "in the middle of a line");
  }

  Input& input_;
  LineReader lines_;
  Results results_;
  std::string target_;
  LibtestLines libtest_{lines_, target_, results_};
  CriterionLines criterion_{lines_, target_, results_};
  bool looks_cut_ = false;
};

}  // namespace
}  // namespace cargo

bool IsCriterion(std::string_view head) {
  const auto is_start = [](std::string_view line) { return line.starts_with("Benchmarking "); };
  return AnyLineWith(head, "time: ", cargo::IsCriterionTime) ||
         AnyLineWith(head, ": Warming up for ", is_start);
}

bool IsLibtest(std::string_view head) {
  const auto is_summary = [](std::string_view line) { return line.starts_with("test result: "); };
  // Tests alone may be the start of a long log, whose results are still to come.
  constexpr size_t kShortLog = 8192;
  return AnyLineWith(head, "bench: ", cargo::IsLibtestResult) ||
         (head.size() < kShortLog && AnyLineWith(head, " measured", is_summary));
}

absl::StatusOr<Run> ReadCargoBench(Input& input, const ReadOptions& /*options*/) {
  return cargo::Output(input).Read();
}

}  // namespace noworse
