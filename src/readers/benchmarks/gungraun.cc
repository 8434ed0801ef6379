// The console output of Gungraun, and of its forerunners Iai-Callgrind and Iai.

#include <map>

#include "readers/benchmarks/formats.h"
#include "readers/benchmarks/results.h"

namespace noworse {
namespace gungraun {
namespace {

struct Count {
  std::string_view caption;
  double number = 0;
};

// "  Instructions:  1734|1700  (+2%)". The figure after the bar is the tool's own last run.
std::optional<Count> ParseCount(std::string_view line) {
  if (!line.starts_with("  ") || !Contains(line, ":")) return std::nullopt;
  const std::string_view caption = Trim(ConsumeUntil(line, ':'));
  const std::optional<double> number = ParseNumber(Trim(line.substr(0, line.find_first_of("|("))));
  if (!number || caption.empty() || !IsLetter(caption[0])) return std::nullopt;
  return Count{caption, *number};
}

class Parser {
 public:
  explicit Parser(Input& input) : input_(input), lines_(input), results_(input.path()) {}

  absl::StatusOr<Run> Read() && {
    for (std::string_view line; lines_.Next(line);) {
      if (line.starts_with("  Comparison with ")) {
        is_comparing_ = true;
      } else if (const std::optional<Count> count = ParseCount(line)) {
        if (!is_comparing_) RETURN_IF_ERROR(Take(*count, line));
      } else if (line.starts_with("  =======")) {
        StartTool(line);
      } else if (!line.empty() && !IsSpace(line[0])) {
        ReadHeading(line);
      }
    }
    RETURN_IF_ERROR(lines_.status());
    Flush();
    return std::move(results_).Finish();
  }

 private:
  // "file::group::function id:arguments". Iai has only the function, alone on its line.
  void ReadHeading(std::string_view line) {
    const std::string_view name = ConsumeWord(line);
    const bool has_path = Contains(name, "::");
    if (!has_path && (has_paths_ || !Trim(line).empty())) return;
    Flush();
    is_comparing_ = false;
    has_paths_ = has_path;
    name_ = name;
    id_ = Trim(ConsumeUntil(line, ':'));
  }

  // The counts of any further Valgrind tool are named after it.
  void StartTool(std::string_view line) {
    ConsumeWord(line);
    is_comparing_ = false;
    const std::string tool = Lower(ConsumeWord(line));
    const bool is_main =
        tool == "callgrind" || (tool == "cachegrind" && !counts_.contains("instructions"));
    prefix_ = is_main ? "" : Cat(tool, "_");
  }

  // The counts of single processes and threads come before their total, so the last is kept.
  absl::Status Take(const Count& count, std::string_view line) {
    if (name_.empty())
      return lines_.Fail("%s stands under no benchmark's name", Quoted(Trim(line)));
    if (has_paths_ && !Contains(line, "|") && input_.lacked_final_newline())
      return CutOff(lines_, "inside a count");
    counts_[Cat(prefix_, Join(Words(Lower(count.caption)), "_"))] = count.number;
    return absl::OkStatus();
  }

  // Hits move between the levels of the cache with the layout of memory, so they have no direction.
  void Flush() {
    const RowId row =
        counts_.empty() ? kNoRow : results_.NumberedRow({.name = name_, .variant = id_});
    for (const auto& [name, number] : std::exchange(counts_, {})) {
      const Measure measure = MeasureOf(name, "");
      const bool is_of_cache =
          Contains(name, "_hit") || Contains(name, "_accesses") || Contains(name, "_rate");
      results_.Add(row, is_of_cache ? WithoutDirection(measure) : measure, number, lines_);
    }
    prefix_.clear();
  }

  const Input& input_;
  LineReader lines_;
  Results results_;
  bool has_paths_ = false;
  bool is_comparing_ =
      false;  // Under `compare_by_id`, the counts that follow are another function's.
  std::string name_;
  std::string id_;
  std::string prefix_;
  std::map<std::string, double> counts_;  // Of the benchmark that is being read.
};

}  // namespace
}  // namespace gungraun

bool IsGungraun(std::string_view head) {
  if (Contains(head, "\n  ======= ") && Contains(head, "|N/A ")) return true;
  return AnyLineWith(head, "  Instructions: ", [&](std::string_view line) {
    const std::string_view below = head.substr(line.end() - head.begin());
    return gungraun::ParseCount(line) && (Contains(line, "|") || below.starts_with("\n  L1 "));
  });
}

absl::StatusOr<Run> ReadGungraun(Input& input, const ReadOptions& /*options*/) {
  return gungraun::Parser(input).Read();
}

}  // namespace noworse
