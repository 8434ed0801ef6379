#include "render/markdown/document.h"

#include <algorithm>
#include <numeric>

#include "base/text.h"
#include "base/utf8.h"

namespace noworse::markdown {
namespace {

// This much room is kept for the closing count, and for what a caller adds.
constexpr size_t kSpareBytes = 1500;
// For a block's <details> tags and its count of rows left out.
constexpr size_t kFrameBytes = 100;

std::string PrintableStart(std::string_view text, size_t most_bytes) {
  const std::string printable = Printable(text);
  const std::string_view start = Utf8Prefix(printable, most_bytes);
  return Cat(start, start.size() < printable.size() ? "…" : "");
}

size_t LongestRunOfTicks(std::string_view printable) {
  size_t longest = 0;
  size_t run = 0;
  for (const char c : printable) {
    run = c == '`' ? run + 1 : 0;
    longest = std::max(longest, run);
  }
  return longest;
}

std::string Span(std::string_view printable) {
  const size_t longest = LongestRunOfTicks(printable);
  const std::string fence(longest + 1, '`');
  const std::string_view padding = longest > 0 ? " " : "";
  return Cat(fence, padding, printable, padding, fence);
}

bool IsPlainWord(std::string_view word) {
  constexpr std::string_view kHarmless = ".,;()'\"%+-/=?!";
  const auto in_word = [&](size_t i) {
    return i < word.size() && (IsLetter(word[i]) || IsDigit(word[i]));
  };
  for (size_t i = 0; i < word.size(); ++i) {
    const bool inner_underscore = word[i] == '_' && i > 0 && in_word(i - 1) && in_word(i + 1);
    const bool harmless = (word[i] & 0x80) != 0 || Contains(kHarmless, word.substr(i, 1));
    if (!in_word(i) && !inner_underscore && !harmless) return false;
  }
  const std::string lower = Lower(word);
  return !Contains(lower, "www.") && !Contains(lower, "gh-");
}

// Removes the next word, or `words in backticks`, and returns it as Markdown.
std::string ConsumePhrase(std::string_view& text, const Link& link) {
  constexpr std::string_view kPunctuation = ".,;:";
  if (text.starts_with("(`")) {
    text.remove_prefix(1);
    return Cat("(", ConsumePhrase(text, link));
  }
  const size_t close = text.starts_with('`') ? text.find('`', 1) : std::string_view::npos;
  if (close != std::string_view::npos && close > 1) {
    const std::string_view after = text.substr(close + 1, text.find(' ', close) - close - 1);
    if (after.find_first_not_of(".,;:)") == std::string_view::npos) {
      const std::string_view code = text.substr(1, close - 1);
      const std::string phrase = Cat(code == link.text ? Linked(link) : Span(code), after);
      text.remove_prefix(close + 1 + after.size());
      return phrase;
    }
  }
  const std::string_view word = ConsumeWord(text);
  const std::string_view core = word.substr(0, word.find_last_not_of(kPunctuation) + 1);
  if (core.empty()) return Contains(word, "::") ? Span(word) : std::string(word);
  return IsPlainWord(core) ? std::string(word) : Cat(Span(core), word.substr(core.size()));
}

std::string BlockText(const Block& block, size_t rows) {
  std::string text = block.opening;
  for (size_t i = 0; i < rows; ++i) text += Cat(block.rows[i], "\n");
  if (const size_t rest = block.rows.size() - rows + block.left_out; rest > 0) {
    text += Cat("\n… and ", WithThousands(rest), " more\n");
  }
  if (block.summary.empty()) return text;
  return Cat("<details><summary>", block.summary, "</summary>\n\n", text, "\n</details>\n");
}

}  // namespace

std::string Code(std::string_view text) {
  constexpr size_t kLongestName = 600;
  return text.empty() ? "" : Span(PrintableStart(text, kLongestName));
}

std::string DiffBlock(const std::vector<std::string>& lines) {
  constexpr size_t kMostLines = 40;
  constexpr size_t kLongestLine = 200;
  std::string text;
  for (size_t i = 0; i < std::min(lines.size(), kMostLines); ++i)
    text += Cat(PrintableStart(ReplaceAll(lines[i], "\t", "    "), kLongestLine), "\n");
  const std::string fence(LongestRunOfTicks(text) + 3, '`');
  return Cat(fence, "diff\n", text, fence);
}

std::string Linked(const Link& link) {
  return link.address.empty() ? Code(link.text)
                              : Cat("[", Code(link.text), "](", link.address, ")");
}

std::string Prose(std::string_view text, const Link& link) {
  constexpr size_t kLongestSentence = 1200;
  const std::string line = PrintableStart(ReplaceAll(Trim(text), "\n", " "), kLongestSentence);
  std::vector<std::string> phrases;
  for (std::string_view rest = line; !rest.empty(); rest = TrimLeft(rest)) {
    phrases.push_back(ConsumePhrase(rest, link));
  }
  return Join(phrases, " ");
}

std::string TableRow(std::initializer_list<std::string_view> cells) {
  std::string row = "|";
  for (const std::string_view cell : cells) row += Cat(" ", ReplaceAll(cell, "|", "\\|"), " |");
  return row;
}

std::vector<size_t> Document::RowsThatFit() const {
  std::vector<size_t> by_rank(blocks_.size());
  std::iota(by_rank.begin(), by_rank.end(), 0);
  std::ranges::stable_sort(by_rank, {}, [&](size_t index) { return blocks_[index].rank; });
  std::vector<size_t> kept(blocks_.size());
  size_t used = title_.size() + kSpareBytes;
  for (const size_t index : by_rank) {
    const Block& block = blocks_[index];
    if (!block.rows.empty()) used += block.opening.size() + block.summary.size() + kFrameBytes;
    for (const std::string& row : block.rows) {
      used += row.size() + 1;
      if (used > most_bytes_) return kept;
      ++kept[index];
    }
  }
  return kept;
}

std::string Document::Text() const {
  const std::vector<size_t> kept = RowsThatFit();
  std::string text = Cat(title_, "\n");
  size_t rows = 0;
  size_t asides = 0;
  for (size_t index = 0; index < blocks_.size(); ++index) {
    const Block& block = blocks_[index];
    if (kept[index] > 0) text += Cat("\n", BlockText(block, kept[index]));
    (block.aside ? asides : rows) += block.rows.size() - kept[index] + block.left_out;
  }
  std::vector<std::string> counts;
  if (rows > 0) counts.push_back(Counted(rows, "row"));
  if (asides > 0) counts.push_back(Counted(asides, "note"));
  if (!counts.empty()) {
    text += Cat("\n<sub>", Join(counts, " and "),
                " left out. The full report: `--all --report html=FILE`.</sub>\n");
  }
  return text;
}

}  // namespace noworse::markdown
