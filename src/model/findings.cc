#include "model/findings.h"

#include <algorithm>

#include "base/text.h"
#include "base/utf8.h"

namespace noworse {

std::string GistOf(std::string_view message) {
  std::string gist;
  bool is_in_name = false;
  for (const char c : message) {
    if (!IsDigit(c)) is_in_name = IsLetter(c) || c == '_';
    if (!IsDigit(c) || is_in_name) gist += c;
  }
  return gist;
}

bool StopsLinter(std::string_view rule, std::string_view message) {
  // Those of Ruff, Flake8, mypy and Pylint.
  constexpr std::string_view kOfSyntax[] = {"invalid-syntax", "E999", "syntax", "E0001"};
  return rule == kToolError || std::ranges::count(kOfSyntax, rule) > 0 ||
         message.starts_with("SyntaxError");
}

void FindingsBuilder::Add(std::string_view rule, std::string_view file, uint32_t line,
                          uint32_t column, std::string_view message, uint32_t last_line) {
  constexpr size_t kLongestMessage = 200;
  message = TrimLeft(message);
  message = Utf8Prefix(TrimRight(ConsumeUntil(message, '\n')), kLongestMessage);
  Add({rule.empty() ? "(no rule)" : rule, file},
      {line, column, std::string(message), {}, last_line > line});
}

void FindingsBuilder::Add(const Identity& row, Occurrence occurrence) {
  const RowId id = builder_.Row(row);
  if (++count_; full()) return;
  rows_.resize(builder_.rows().size());
  rows_[id].push_back({std::move(occurrence), pass_});
}

// Each occurrence is kept as often as the pass with most of it has it.
std::vector<Occurrence> FindingsBuilder::WithoutRepeatedPasses(std::vector<Reported> all) {
  std::ranges::sort(all);
  std::vector<Occurrence> kept;
  kept.reserve(all.size());
  size_t in_pass = 0;
  size_t most = 0;
  for (size_t i = 0; i < all.size(); ++i) {
    const bool repeats = i > 0 && all[i].occurrence == kept.back();
    in_pass = repeats && all[i].pass == all[i - 1].pass ? in_pass + 1 : 1;
    if (repeats && in_pass <= most) continue;
    most = in_pass;
    kept.push_back(std::move(all[i].occurrence));
  }
  return kept;
}

absl::StatusOr<Run> FindingsBuilder::Finish() && {
  if (count_ > limits::kFindings) {
    return Error("%s: more than %s findings, which is the limit; split the file", path_,
                 WithThousands(limits::kFindings));
  }
  const ColumnId column =
      builder_.AddColumn({.name = std::string(kFindings), .kind = Kind::kFinding});
  std::vector<std::vector<Occurrence>> occurrences(rows_.size());
  std::string file;
  for (RowId row = 0; row < rows_.size(); ++row) {
    occurrences[row] = WithoutRepeatedPasses(std::move(rows_[row]));
    builder_.Set(row, column, static_cast<double>(occurrences[row].size()));
    builder_.SetPlace(row, file.assign(builder_.rows().group(row)), occurrences[row][0].line);
  }
  ASSIGN_OR_RETURN(Run run, std::move(builder_).Finish());
  run.occurrences = std::move(occurrences);
  return run;
}

}  // namespace noworse
