#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

// GitHub's Markdown, in which users' text breaks no table, makes no link and mentions nobody.
namespace noworse::markdown {

// The most that GitHub takes in a comment.
inline constexpr size_t kCommentBytes = 65536;

// A name, as a code span. Nothing for empty text.
std::string Code(std::string_view text);

// The lines of a diff, as a block of code.
std::string DiffBlock(const std::vector<std::string>& lines);

struct Link {
  std::string text;
  std::string address;  // It must have no character that Markdown acts on. May be empty.
};
std::string Linked(const Link& link);

// A sentence that may hold names, on one line. Each word that Markdown or GitHub could act on
// becomes a code span, since a backslash does not stop a mention. The link's `text in backticks`
// becomes that link.
std::string Prose(std::string_view text, const Link& link = {});

// A table's row, from the results of Code() and Prose().
std::string TableRow(std::initializer_list<std::string_view> cells);

// A table or a list. When the document is too long, rows go from the end of the least important.
struct Block {
  int rank = 0;  // 0 is the most important.
  std::string opening;
  std::vector<std::string> rows;
  size_t left_out = 0;  // Rows that were never added.
  std::string summary;  // If set, the block is folded under it. Never users' text.
  bool aside = false;   // Its rows are counted as notes, not as findings or series.
};

class Document {
 public:
  // `title` is always kept.
  Document(std::string title, size_t most_bytes)
      : title_(std::move(title)), most_bytes_(most_bytes) {}

  // Blocks appear in the order added. One without rows does not appear.
  void Add(Block block) { blocks_.push_back(std::move(block)); }

  // Under `most_bytes`, with room left for a caller's marker line and link.
  std::string Text() const;

 private:
  std::vector<size_t> RowsThatFit() const;

  std::string title_;
  size_t most_bytes_;
  std::vector<Block> blocks_;
};

}  // namespace noworse::markdown
