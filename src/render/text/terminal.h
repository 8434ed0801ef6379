#pragma once

#include <cstddef>
#include <cstdint>
#include <ostream>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "render/render.h"

// The terminal that the text formats write to. It wraps and colours lines, and escapes whatever a
// terminal or a CI log would act on.
namespace noworse {

enum class Style : uint8_t { kPlain, kBold, kDim, kRed, kGreen, kYellow, kCyan };

// A piece of a line. Its text is as the user gave it; whoever prints it makes it inert.
struct Cell {
  std::string text;
  Style style = Style::kPlain;
};

// The columns that Printable() text takes in a terminal.
size_t DisplayWidth(std::string_view text);

// Printable() text in at most `width` columns, with "…" for its middle if need be.
std::string Shortened(std::string_view text, size_t width);

// A whole line made of Printable() pieces, changed so that no CI runner takes it for a command.
std::string InertLine(std::string_view line);

// The lines of a message, each Printable().
std::vector<std::string> PrintableLines(std::string_view text);

class Terminal {
 public:
  Terminal(std::ostream& out, const RenderOptions& options) : out_(out), options_(options) {}

  size_t width() const { return options_.width; }
  // How many of `count` rows to show when `usual` is enough.
  size_t Shown(size_t count, size_t usual) const;

  void Line(std::span<const Cell> cells);
  void Line(std::initializer_list<Cell> cells) { Line(std::span(cells.begin(), cells.size())); }
  // A blank line, if anything has been written and more follows.
  void Gap() { gap_ = started_; }
  // `label`, then the text wrapped to the width and aligned under itself. A `command in backticks`
  // is not broken, so that it can be copied.
  void Paragraph(const Cell& label, std::string_view text, Style style = Style::kPlain);
  // A paragraph for each of the first `usual` messages, and a count of the rest.
  void Messages(const Cell& label, std::span<const std::string> messages, size_t usual);
  // Says that `count` rows were left out, unless there were none.
  void More(size_t count);

 private:
  std::ostream& out_;
  RenderOptions options_;
  bool started_ = false;
  bool gap_ = false;
};

}  // namespace noworse
