#include "sources/fingerprints.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/parallel.h"
#include "base/text.h"
#include "io/checksum.h"
#include "io/files.h"
#include "model/code_lines.h"
#include "model/fingerprint.h"

namespace noworse {
namespace {

uint32_t FingerprintOf(std::string_view text) { return FingerprintFrom(Crc32(text)); }

uint32_t FingerprintOf(std::string_view code, std::string_view hint) {
  return std::max(1U, OwnCodeOf(FingerprintOf(code)) | HintOf(Crc32(hint)));
}

bool IsOfWord(char c) { return IsLetter(c) || IsDigit(c) || c == '_'; }

std::string_view FirstWordOf(std::string_view code) {
  const auto first = std::ranges::find_if(code, IsOfWord);
  return {first, std::find_if_not(first, code.end(), IsOfWord)};
}

// Lines of mere punctuation are passed over as neighbours, since they tell no place from another.
// The text must outlive the object.
class SourceText {
 public:
  explicit SourceText(std::string_view text) {
    ConsumePrefix(text, "\xEF\xBB\xBF");
    text_ = text;
    while (!text.empty()) {
      const std::string& line =
          lines_.emplace_back(Squeezed(written_.emplace_back(ConsumeUntil(text, '\n'))));
      if (IsWordy(line)) wordy_.push_back(lines_.size());
    }
  }

  CodeFingerprint OfFinding(uint32_t line, uint32_t column) const {
    if (line == 0 || line > lines_.size()) return {};
    const std::string& own = lines_[line - 1];
    const std::string before = Before(line);
    const std::string after = After(line);
    return {FingerprintOf(IsWordy(own) ? own : before + own, FirstWordOf(written_[line - 1])),
            before.empty() ? 0 : FingerprintOf(before), after.empty() ? 0 : FingerprintOf(after),
            FingerprintOf(Around(line, column))};
  }

  // Many lines read alike, so those before one tell it from the others.
  uint32_t OfStatement(uint32_t line) const {
    return line == 0 || line > lines_.size() ? FingerprintOf(absl::StrCat(line))
                                             : FingerprintOf(lines_[line - 1], Before(line));
  }

 private:
  std::string Between(ptrdiff_t first, ptrdiff_t end) const {
    std::string text;
    for (ptrdiff_t i = std::max<ptrdiff_t>(first, 0); i < std::min(end, std::ssize(wordy_)); ++i)
      text += Cat(lines_[wordy_[i] - 1], "\n");
    return text;
  }
  std::string Before(uint32_t line) const {
    const ptrdiff_t at = std::ranges::lower_bound(wordy_, line) - wordy_.begin();
    return Between(at - 2, at);
  }
  std::string After(uint32_t line) const {
    const ptrdiff_t at = std::ranges::upper_bound(wordy_, line) - wordy_.begin();
    return Between(at, at + 2);
  }

  // The text before the place is reversed.
  std::string Around(uint32_t line, uint32_t column) const {
    constexpr size_t kLetters = 32;
    const std::string_view own = written_[line - 1];
    const size_t at =
        own.data() - text_.data() + std::min<size_t>(std::max(column, 1U) - 1, own.size());
    std::string before;
    std::string after;
    for (size_t i = at; i > 0 && before.size() < kLetters; --i) {
      if (IsOfWord(text_[i - 1])) before += text_[i - 1];
    }
    for (size_t i = at; i < text_.size() && after.size() < kLetters; ++i) {
      if (IsOfWord(text_[i])) after += text_[i];
    }
    return Cat(before, " ", after);
  }

  std::string_view text_;
  std::vector<std::string_view> written_;
  std::vector<std::string> lines_;  // Squeezed.
  std::vector<uint32_t> wordy_;     // Their numbers.
};

}  // namespace

void AddFingerprints(std::string_view text, FileCoverage& file) {
  const SourceText source(text);
  file.fingerprints.clear();
  for (const Probe& line : file.lines) file.fingerprints.push_back(source.OfStatement(line.line));
  for (const StatementBlock& block : file.blocks)
    file.fingerprints.push_back(source.OfStatement(block.line));
}

// A notebook's findings count the lines of a cell, and not those of its file.
void AddFingerprints(Run& run, int jobs) {
  if (!run.project || (run.coverage.empty() && run.occurrences.empty())) return;
  std::unordered_map<std::string_view, std::vector<RowId>> rows_by_file;
  for (RowId row = 0; row < run.rows.size(); ++row) rows_by_file[run.rows.file(row)].push_back(row);
  const std::vector<std::pair<std::string_view, std::vector<RowId>>> files(rows_by_file.begin(),
                                                                           rows_by_file.end());
  ParallelFor(files.size(), jobs, [&](size_t i) {
    const std::string_view file = files[i].first;
    if (file.ends_with(".ipynb") || !run.project->Exists(file)) return;
    const absl::StatusOr<std::string> text = ReadFile(JoinPath(run.project->root, file));
    if (!text.ok()) return;
    if (!run.coverage.empty()) return AddFingerprints(*text, run.coverage[files[i].second[0]]);
    const SourceText source(*text);
    for (const RowId row : files[i].second) {
      for (Occurrence& each : run.occurrences[row])
        each.code = source.OfFinding(each.line, each.column);
    }
  });
}

}  // namespace noworse
