// The benchmark tables of Catch2's console reporter:
//
//   benchmark name     samples     iterations    est run time
//                      mean        low mean      high mean
//                      std dev     low std dev   high std dev
//   ----------------------------------------------------------
//   a name that was
//   wrapped                 100           233    1.08112 ms
//                    974.336 ns    97.9363 ns    4.46433 us
//                    3.79368 us    31.3431 ns    6.97175 us

#include <algorithm>

#include "io/lines.h"
#include "readers/benchmarks/formats.h"
#include "readers/benchmarks/results.h"

namespace noworse {
namespace catch2_console {
namespace {

struct Duration {
  double number = 0;
  std::string_view unit;
};

std::string_view ConsumeLastWord(std::string_view& text) {
  text = TrimRight(text);
  const std::string_view word = text.substr(text.find_last_of(" \t") + 1);
  text.remove_suffix(word.size());
  return word;
}

std::optional<Duration> ConsumeLastDuration(std::string_view& text) {
  const std::string_view unit = ConsumeLastWord(text);
  const std::optional<double> number = ParseNumber(ConsumeLastWord(text));
  if (!number || ParseNumber(unit)) return std::nullopt;
  return Duration{*number, unit};
}

// A line of a row: its piece of the name, and its first duration.
struct Cells {
  std::string_view name;
  Duration duration;
};

// The samples, the iterations and one duration.
std::optional<Cells> ParseCountsLine(std::string_view line) {
  const std::optional<Duration> duration = ConsumeLastDuration(line);
  if (!duration || !AllDigits(ConsumeLastWord(line)) || !AllDigits(ConsumeLastWord(line))) {
    return std::nullopt;
  }
  return Cells{TrimRight(line), *duration};
}

// An estimate and its two bounds.
std::optional<Cells> ParseEstimateLine(std::string_view line) {
  if (!ConsumeLastDuration(line) || !ConsumeLastDuration(line)) return std::nullopt;
  const std::optional<Duration> duration = ConsumeLastDuration(line);
  if (!duration) return std::nullopt;
  return Cells{TrimRight(line), *duration};
}

bool IsHeader(std::string_view line) {
  return ConsumeWord(line) == "benchmark" && ConsumeWord(line) == "name" &&
         ConsumeWord(line) == "samples" && ConsumeWord(line) == "iterations";
}

bool IsRuleOf(std::string_view line, char stroke) {
  constexpr size_t kShortestRule = 20;
  return line.size() >= kShortestRule && line.find_first_not_of(stroke) == std::string_view::npos;
}

// Catch2 wraps at a space, before and after these marks, or failing that with a hyphen of its own.
constexpr std::string_view kBreaksBefore = "[({<|";
constexpr std::string_view kBreaksAfter = "])}>.,:;*+-=&/\\";

// Undoes the wrapping after `last`, the piece that ends `name`. Whether a space stood at a mark is
// lost, so the usual spelling is taken.
void AppendPiece(std::string& name, std::string_view last, std::string_view piece, size_t width) {
  if (!last.empty()) {
    const std::string_view body = last.substr(0, last.size() - 1);
    const bool has_no_break = body.find_first_of(kBreaksAfter) == std::string_view::npos &&
                              body.find_first_of(kBreaksBefore, 1) == std::string_view::npos &&
                              !Contains(body, " ");
    const bool binds_to_next = Contains(".:*+-=&/\\", last.substr(body.size())) &&
                               !body.ends_with(' ') &&
                               (last.back() != ':' || body.ends_with(':') || piece[0] == ':');
    if (last.size() == width && last.back() == '-' && has_no_break) {
      name.pop_back();
    } else if (!binds_to_next && piece[0] != '<') {
      name += ' ';
    }
  }
  name += piece;
}

class Report {
 public:
  explicit Report(Input& input) : input_(input), lines_(input), results_(input.path()) {}

  absl::StatusOr<Run> Read() && {
    for (std::string_view line; !results_.builder().full() && lines_.Next(line);) {
      RETURN_IF_ERROR(ReadLine(TrimRight(line)));
    }
    RETURN_IF_ERROR(lines_.status());
    const bool in_row = state_ == State::kMean || state_ == State::kHeader ||
                        (state_ == State::kName && !name_.empty()) ||
                        (state_ == State::kSpread && input_.lacked_final_newline());
    if (!results_.builder().full() && (awaits_totals_ || in_row)) {
      return CutOff(lines_, in_row ? "in the middle of a benchmark" : "before Catch2's totals");
    }
    if (state_ == State::kSpread) Store();
    return std::move(results_).Finish();
  }

 private:
  // What the next line should be.
  enum class State : uint8_t { kOutside, kTitle, kHeader, kName, kMean, kSpread };

  absl::Status ReadLine(std::string_view line) {
    const bool is_rule = IsRuleOf(line, '-');
    const bool is_totals = IsRuleOf(line, '=');
    const bool is_banner = line.ends_with(" host application.");
    const bool is_header = IsHeader(line);
    if (!is_rule && !is_totals && !is_banner && !is_header) return ReadText(line);
    if (state_ == State::kMean) return MissingMean();
    if (state_ == State::kSpread) Store();
    ClearName();
    if (is_header) {
      ReadHeader(line);
    } else if (is_rule) {
      ReadRule();
    } else {
      if (is_banner && awaits_totals_) return CutOff(lines_, "where another report starts");
      results_.StartReport();
      awaits_totals_ = is_banner;
      state_ = State::kOutside;
    }
    return absl::OkStatus();
  }

  void ReadHeader(std::string_view line) {
    constexpr size_t kColumnGap = 2;
    width_ = line.find("samples") - kColumnGap;
    // With --benchmark-no-analysis a row is one line, which ends in the mean.
    has_analysis_ = !line.ends_with("mean");
    state_ = State::kHeader;
  }

  // Rules enclose the title of a test case, and end the header of a table.
  void ReadRule() {
    if (state_ == State::kHeader) {
      state_ = State::kName;
    } else if (state_ == State::kTitle && !title_.empty()) {
      group_ = title_;
      state_ = State::kOutside;
    } else {
      title_.clear();
      state_ = State::kTitle;
    }
  }

  absl::Status ReadText(std::string_view line) {
    constexpr size_t kLongestTitle = 4096;
    if (state_ == State::kTitle && !line.empty() && title_.size() < kLongestTitle) {
      const bool is_section = line.size() - TrimLeft(line).size() == 2;
      title_ += Cat(title_.empty() ? "" : is_section ? "/" : " ", TrimLeft(line));
    }
    if (state_ < State::kName) return absl::OkStatus();
    if (const size_t at = line.find("Benchmark failed ("); at != std::string_view::npos) {
      return ReadFailure(TrimRight(line.substr(0, at)), line.substr(line.find('(', at) + 1));
    }
    return state_ == State::kName ? ReadFirstLine(line) : ReadLaterLine(line);
  }

  absl::Status ReadFailure(std::string_view piece, std::string_view message) {
    if (state_ == State::kSpread) Store();
    if (state_ == State::kName) AddLeadingPiece(piece);
    if (name_.empty()) return LostName();
    ConsumeSuffix(message, ")");
    results_.Fail(results_.NumberedRow({name_, group_}), lines_.place(),
                  Because("failed", message));
    ClearName();
    state_ = State::kName;
    return absl::OkStatus();
  }

  absl::Status ReadFirstLine(std::string_view line) {
    const std::optional<Cells> cells = ParseCountsLine(line);
    if (!cells) {
      if (ParseEstimateLine(line)) return LostName();
      const bool may_be_name = !line.empty() && !IsSpace(line[0]) && line.size() <= width_;
      may_be_name ? AddLeadingPiece(line) : ClearName();
      return absl::OkStatus();
    }
    if (cells->name.empty()) return LostName();
    AddLeadingPiece(TrimLeft(cells->name));
    RETURN_IF_ERROR(TakeDuration(cells->duration));
    if (has_analysis_) {
      state_ = State::kMean;
    } else {
      Store();
    }
    return absl::OkStatus();
  }

  // Some versions let a name run on beside the mean and the spread.
  absl::Status ReadLaterLine(std::string_view line) {
    const std::optional<Cells> cells = ParseEstimateLine(line);
    if (!cells) {
      if (!ParseCountsLine(line)) return absl::OkStatus();  // The benchmark's own output.
      if (state_ == State::kMean) return MissingMean();
      Store();
      return ReadFirstLine(line);
    }
    if (cells->name.size() > width_) return LostName();
    if (!cells->name.empty()) AddPiece(TrimLeft(cells->name));
    if (state_ == State::kSpread) {
      Store();
      return absl::OkStatus();
    }
    state_ = State::kSpread;
    return TakeDuration(cells->duration);
  }

  // If the piece's first word would have fitted on the line before, that line was the program's
  // output.
  void AddLeadingPiece(std::string_view piece) {
    constexpr size_t kLongestName = 4096;
    if (piece.empty()) return;
    std::string_view rest = piece;
    if (last_piece_.size() + 1 + ConsumeWord(rest).size() < width_ || name_.size() > kLongestName)
      ClearName();
    AddPiece(piece);
  }

  void AddPiece(std::string_view piece) {
    AppendPiece(name_, last_piece_, piece, width_);
    last_piece_ = piece;
  }

  void ClearName() {
    name_.clear();
    last_piece_.clear();
  }

  absl::Status TakeDuration(const Duration& duration) {
    const std::string_view unit = duration.unit == "m" ? "min" : duration.unit;
    ASSIGN_OR_RETURN(nanoseconds_, NanosecondsOrError(unit, lines_));
    mean_ = duration.number;
    mean_line_ = lines_.number();
    return absl::OkStatus();
  }

  void Store() {
    results_.Add(results_.NumberedRow({name_, group_}),
                 MeasureOf(kTime, kNanoseconds, nanoseconds_), mean_,
                 LinePlace{input_.path(), mean_line_});
    ClearName();
    state_ = State::kName;
  }

  absl::Status MissingMean() const {
    return lines_.Fail("the mean of %s is missing; the table is cut off or garbled", Quoted(name_));
  }
  absl::Status LostName() const {
    return lines_.Fail("other output has parted a result from its name; use --reporter xml");
  }

  Input& input_;
  LineReader lines_;
  Results results_;
  State state_ = State::kOutside;
  bool awaits_totals_ = false;
  bool has_analysis_ = true;
  size_t width_ = 0;
  std::string title_;
  std::string group_;
  std::string name_;
  std::string last_piece_;
  double mean_ = 0;
  double nanoseconds_ = 1;
  size_t mean_line_ = 0;
};

}  // namespace
}  // namespace catch2_console

bool IsCatch2Console(std::string_view head) {
  return AnyLineWith(head, "benchmark name", catch2_console::IsHeader);
}

absl::StatusOr<Run> ReadCatch2Console(Input& input, const ReadOptions& /*options*/) {
  return catch2_console::Report(input).Read();
}

}  // namespace noworse
