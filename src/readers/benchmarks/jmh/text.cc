// JMH's console output. A log gives whole names and each iteration; the closing table is read only
// where the log is not there.

#include <algorithm>

#include "readers/benchmarks/formats.h"
#include "readers/benchmarks/jmh/scores.h"

namespace noworse {
namespace jmh_text {
namespace {

// Each mode as the table and the log spell it.
constexpr std::pair<std::string_view, std::string_view> kModes[] = {
    {"thrpt", "Throughput"}, {"avgt", "Average"}, {"sample", "Sampling"}, {"ss", "Single"}};

// sbt puts its own mark before each line.
std::string_view Bare(std::string_view line) {
  line = Trim(line);
  ConsumePrefix(line, "[info]");
  return TrimLeft(line);
}

bool IsTableHeader(std::string_view line) {
  line = Bare(line);
  return line.starts_with("Benchmark ") && Contains(line, " Mode ") && line.ends_with(" Units");
}

// JMH marks no thousands, so a comma is a decimal one.
std::optional<double> NumberIn(std::string_view word) {
  return ParseNumber(ReplaceAll(word, ",", "."));
}

struct Score {
  double number = 0;
  std::string_view unit;
  bool is_rounded_away = false;  // Printed as "≈ 10⁻⁴".
};

// "≈ 0 B/op" or "≈ 10⁻⁴ B/op", whatever a console's encoding has made of the signs.
bool IsApproximation(std::span<const std::string_view> words) {
  return words.size() == 3 && !NumberIn(words[0]) && !Contains(words[0], "±") &&
         (words[1] == "0" || (words[1].starts_with("10") && !NumberIn(words[1])));
}

// "1.25 us/op", "1.25 ±(99.9%) 0.1 us/op" or "≈ 10⁻⁴ us/op".
std::optional<Score> ParseScore(std::span<const std::string_view> words) {
  if (IsApproximation(words)) return Score{0, words[2], true};
  if (words.size() < 2 || words.size() > 4 || NumberIn(words.back())) return std::nullopt;
  const std::optional<double> number = NumberIn(words[0]);
  return number ? std::optional(Score{*number, words.back()}) : std::nullopt;
}

class Table {
 public:
  Table(const LineReader& lines, std::string_view path) : lines_(lines), results_(path) {}

  size_t benchmarks() const { return benchmarks_; }
  absl::StatusOr<Run> Finish() && { return std::move(results_).Finish(); }

  absl::Status Read(std::string_view line) {
    if (line.starts_with("# ")) header_.clear();
    if (IsTableHeader(line)) {
      header_ = line;
      in_rows_ = true;
      return absl::OkStatus();
    }
    if (header_.empty()) return absl::OkStatus();
    const std::vector<std::string_view> words = Words(line);
    const auto mode = std::find_if(words.rbegin(), words.rend(), [](std::string_view word) {
      return std::ranges::count(kModes, word, [](const auto& each) { return each.first; }) > 0;
    });
    if (mode == words.rend() || *mode == words[0]) {
      // A name alone is the start of a row.
      if (std::exchange(in_rows_, false) && words.size() == 1 && Contains(line, "."))
        return CutOff(lines_, "inside a row");
      return absl::OkStatus();
    }
    const std::optional<Score> score = ParseScore(WithoutCounts({mode.base(), words.end()}));
    if (!score && !in_rows_) return absl::OkStatus();
    if (!score) return lines_.Fail("expected a score and its unit, found %s", Quoted(line));
    const bool is_primary = !Contains(words[0], ":");
    benchmarks_ += is_primary ? 1 : 0;
    const std::string variant =
        jmh::Variant(*mode, ParametersIn(line, {words.begin(), mode.base()}), "");
    return jmh::AddScore(words[0], variant,
                         is_primary && score->is_rounded_away ? NAN : score->number, score->unit,
                         lines_.here(), results_);
  }

 private:
  // The count of iterations is blank when it is 1, and so is the error.
  static std::span<const std::string_view> WithoutCounts(std::span<const std::string_view> words) {
    while (words.size() > 2 && AllDigits(words[0]) &&
           (NumberIn(words[1]) || IsApproximation(words.subspan(1))))
      words = words.subspan(1);
    return words;
  }

  // `words` run from the name to the mode. Values that hold spaces are told by their columns, which
  // are aligned to the right.
  std::string ParametersIn(std::string_view line, std::span<const std::string_view> words) const {
    std::vector<std::string_view> headings = Words(header_);
    const ptrdiff_t shift = (words.back().end() - line.begin()) - (header_.rfind(" Mode ") + 5);
    std::erase_if(headings, [](std::string_view word) { return word[0] != '('; });
    std::vector<std::pair<std::string_view, std::string_view>> parameters;
    size_t start = words[0].size();
    for (const std::string_view heading : headings) {
      const size_t end = std::clamp<ptrdiff_t>(
          heading.data() + heading.size() - header_.data() + shift, start, line.size());
      parameters.emplace_back(heading.substr(1, heading.size() - 2),
                              words.size() == headings.size() + 2
                                  ? words[parameters.size() + 1]
                                  : Trim(line.substr(start, end - start)));
      start = end;
    }
    return jmh::Parameters(parameters);
  }

  const LineReader& lines_;
  Results results_;
  std::string header_;
  bool in_rows_ = false;
  size_t benchmarks_ = 0;
};

class Log {
 public:
  Log(const LineReader& lines, std::string_view path) : lines_(lines), results_(path) {}

  size_t benchmarks() const { return benchmarks_; }

  absl::StatusOr<Run> Finish() && {
    if (state_ != State::kDone) return CutOff(lines_, Cat("before the result of ", Quoted(name_)));
    return std::move(results_).Finish();
  }

  void Read(std::string_view line) {
    if (ConsumePrefix(line, "# ")) {
      ReadComment(line);
    } else if (state_ == State::kDone) {
      return;
    } else if (line.starts_with("<failure") || line.starts_with("<forked VM failed")) {
      results_.Fail(Row(), lines_.place(), "failed");
      state_ = State::kDone;
    } else if (line.starts_with("Result")) {
      state_ = State::kDone;
    } else if (line.starts_with("Iteration ") && !in_warmup_fork_) {
      state_ = State::kAwaitingScore;
      ConsumeUntil(line, ':');
      ReadPrimary(line);
    } else if (state_ == State::kAwaitingScore) {
      ReadPrimary(line);
    } else if (state_ == State::kAfterScore) {
      ReadSecondary(line);
    }
  }

 private:
  enum class State : uint8_t { kWarmingUp, kAwaitingScore, kAfterScore, kDone };

  RowId Row() {
    return results_.Row({.name = name_, .variant = jmh::Variant(mode_, parameters_, threads_)});
  }

  void ReadComment(std::string_view line) {
    if (state_ != State::kDone) state_ = State::kWarmingUp;
    if (ConsumePrefix(line, "Benchmark: ")) {
      name_ = Trim(line);
      parameters_.clear();
      state_ = State::kWarmingUp;
      in_warmup_fork_ = false;
      ++benchmarks_;
    } else if (ConsumePrefix(line, "Benchmark mode: ")) {
      for (const auto& [mode, spelling] : kModes) {
        if (line.starts_with(spelling)) mode_ = mode;
      }
    } else if (ConsumePrefix(line, "Threads: ")) {
      threads_ = ConsumeWord(line);
    } else if (ConsumePrefix(line, "Parameters: (") && ConsumeSuffix(line, ")")) {
      ReadParameters(line);
    } else if (line.starts_with("Fork: ") || line.starts_with("Warmup Fork: ")) {
      in_warmup_fork_ = line[0] == 'W';
    }
  }

  // "size = 10, text = a, b"
  void ReadParameters(std::string_view text) {
    std::vector<std::pair<std::string_view, std::string_view>> parameters;
    for (size_t equals = text.find(" = "); equals != std::string_view::npos;
         equals = text.find(" = ")) {
      const std::string_view name = text.substr(0, equals);
      text.remove_prefix(equals + 3);
      const size_t next = text.find(" = ");
      const size_t end = next == std::string_view::npos ? next : text.rfind(", ", next);
      parameters.emplace_back(name, text.substr(0, end));
      text.remove_prefix(end == std::string_view::npos ? text.size() : end + 2);
    }
    parameters_ = jmh::Parameters(parameters);
  }

  // What the benchmark prints may come between "Iteration 1:" and its score.
  void ReadPrimary(std::string_view text) {
    // An iteration that timed out says so first, and still counts.
    if (TrimLeft(text).starts_with('(') && Contains(text, "interrupt")) ConsumeUntil(text, ')');
    // Old versions print a sampled iteration as "n = 9, mean = 12 us/op, p{…".
    if (const size_t mean = text.find(", mean = "); mean != std::string_view::npos) {
      text.remove_prefix(mean + std::string_view(", mean = ").size());
      text = text.substr(0, text.find(", "));
    }
    const std::optional<Score> score = ParseScore(Words(text));
    const absl::StatusOr<Measure> measure = jmh::PrimaryMeasure(score ? score->unit : "", lines_);
    if (!score || !measure.ok() || !Contains(score->unit, "op")) return;
    results_.Add(Row(), *measure, score->is_rounded_away ? NAN : score->number, lines_);
    state_ = State::kAfterScore;
  }

  // "gc.alloc.rate.norm: 24.000 B/op"
  void ReadSecondary(std::string_view line) {
    const std::vector<std::string_view> words = Words(line);
    const std::optional<Score> score = words.size() > 2 && words[0].ends_with(':')
                                           ? ParseScore(std::span(words).subspan(1))
                                           : std::nullopt;
    if (line.empty()) state_ = State::kWarmingUp;
    if (!score) return;
    const std::string_view key = words[0].substr(0, words[0].size() - 1);
    results_.Add(Row(), jmh::SecondaryMeasure(key, score->unit), score->number, lines_);
  }

  const LineReader& lines_;
  Results results_;
  State state_ = State::kDone;
  bool in_warmup_fork_ = false;
  std::string name_;
  std::string_view mode_;
  std::string parameters_;
  std::string threads_;
  size_t benchmarks_ = 0;
};

}  // namespace
}  // namespace jmh_text

bool IsJmhText(std::string_view head) {
  const auto is_mode = [](std::string_view line) {
    return jmh_text::Bare(line).starts_with("# Benchmark mode: ");
  };
  return AnyLineWith(head, " Units", jmh_text::IsTableHeader) ||
         AnyLineWith(head, "# Benchmark mode: ", is_mode);
}

absl::StatusOr<Run> ReadJmhText(Input& input, const ReadOptions& /*options*/) {
  LineReader lines(input);
  jmh_text::Log log(lines, input.path());
  jmh_text::Table table(lines, input.path());
  for (std::string_view line; lines.Next(line);) {
    line = jmh_text::Bare(line);
    log.Read(line);
    RETURN_IF_ERROR(table.Read(line));
  }
  RETURN_IF_ERROR(lines.status());
  return table.benchmarks() > log.benchmarks() ? std::move(table).Finish()
                                               : std::move(log).Finish();
}

}  // namespace noworse
