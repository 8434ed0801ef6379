#include "render/text/terminal.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "base/utf8.h"

namespace noworse {
namespace {

size_t CharacterWidth(char32_t c) {
  return c < 0x80 ? 1 : utf8proc_charwidth(static_cast<utf8proc_int32_t>(c));
}

bool IsInvisible(char32_t c) {
  const utf8proc_property_t* property = utf8proc_get_property(static_cast<utf8proc_int32_t>(c));
  return property->category == UTF8PROC_CATEGORY_ZS || property->ignorable != 0 ||
         CharacterWidth(c) == 0;
}

// Removes and returns as much of the text as fits in `width` columns.
std::string_view ConsumeColumns(std::string_view& text, size_t width) {
  const std::string_view whole = text;
  for (std::string_view rest = text; !rest.empty(); text = rest) {
    const size_t next = CharacterWidth(ConsumeCodePoint(rest));
    if (next > width) break;
    width -= next;
  }
  return whole.substr(0, whole.size() - text.size());
}

std::string_view FromFirstVisible(std::string_view text) {
  for (std::string_view rest = text; !rest.empty(); text = rest) {
    if (!IsInvisible(ConsumeCodePoint(rest))) break;
  }
  return text;
}

// Removes and returns the next word, or the next words up to a closing backtick.
std::string_view ConsumeUnbreakable(std::string_view& text) {
  size_t end = 0;
  for (; end < text.size() && text[end] != ' '; ++end) {
    if (text[end] != '`') continue;
    if (const size_t close = text.find('`', end + 1); close != std::string_view::npos) end = close;
  }
  const std::string_view word = text.substr(0, end);
  text.remove_prefix(std::min(end + 1, text.size()));
  return word;
}

std::vector<std::string> Wrapped(std::string_view text, size_t width) {
  if (DisplayWidth(text) <= width) return {std::string(text)};
  std::vector<std::string> lines;
  size_t used = 0;
  while (!text.empty()) {
    const std::string_view word = ConsumeUnbreakable(text);
    const size_t needed = DisplayWidth(word);
    if (lines.empty() || used + 1 + needed > width) {
      lines.emplace_back(word);
      used = needed;
    } else {
      lines.back().append(" ").append(word);
      used += 1 + needed;
    }
  }
  return lines;
}

std::string_view EscapeCodeFor(Style style) {
  static constexpr std::array kCodes = {"",         "\x1b[1m",  "\x1b[2m", "\x1b[31m",
                                        "\x1b[32m", "\x1b[33m", "\x1b[36m"};
  return kCodes[static_cast<size_t>(style)];
}

}  // namespace

size_t DisplayWidth(std::string_view text) {
  size_t width = 0;
  while (!text.empty()) width += CharacterWidth(ConsumeCodePoint(text));
  return width;
}

std::string Shortened(std::string_view text, size_t width) {
  const size_t whole = DisplayWidth(text);
  if (whole <= width || width == 0) return std::string(text);
  const std::string_view head = ConsumeColumns(text, (width - 1) * 3 / 5);
  const size_t tail = width - 1 - DisplayWidth(head);
  ConsumeColumns(text, DisplayWidth(text) - tail);
  if (DisplayWidth(text) > tail) ConsumeCodePoint(text);
  return Cat(head, "…", text);
}

std::string InertLine(std::string_view line) {
  std::string inert = ReplaceAll(line, "##[", "##\\[");
  const std::string_view visible = FromFirstVisible(inert);
  if (visible.starts_with(':') && FromFirstVisible(visible.substr(1)).starts_with(':')) {
    inert.insert(inert.size() - visible.size(), "\\");
  }
  return inert;
}

std::vector<std::string> PrintableLines(std::string_view text) {
  std::vector<std::string> lines;
  for (std::string_view line : Split(text, '\n')) {
    ConsumeSuffix(line, "\r");
    lines.push_back(Printable(ReplaceAll(line, "\t", "    ")));
  }
  return lines;
}

std::string SafeForLog(std::string_view text) {
  std::vector<std::string> lines = PrintableLines(text);
  for (std::string& line : lines) line = InertLine(line);
  return Join(lines, "\n");
}

size_t Terminal::Shown(size_t count, size_t usual) const {
  // A single row that is left over is shown, since "1 more" would take the same room.
  return options_.all || (usual > 0 && count <= usual + 1) ? count : usual;
}

void Terminal::Line(std::span<const Cell> cells) {
  std::string line;
  for (const Cell& cell : cells) {
    if (options_.colour && cell.style != Style::kPlain && !Trim(cell.text).empty()) {
      line += Cat(EscapeCodeFor(cell.style), Printable(cell.text), "\x1b[0m");
    } else {
      line += Printable(cell.text);
    }
  }
  out_ << (gap_ ? "\n" : "") << InertLine(TrimRight(line)) << '\n';
  started_ = true;
  gap_ = false;
}

void Terminal::Paragraph(const Cell& label, std::string_view text, Style style) {
  constexpr size_t kNarrowest = 20;
  const size_t indent = DisplayWidth(Printable(label.text));
  const size_t room = width() == 0 ? SIZE_MAX : std::max(width(), indent + kNarrowest) - indent;
  Cell lead = label;
  for (const std::string& line : PrintableLines(TrimRight(text))) {
    for (std::string& piece : Wrapped(line, room)) {
      Line({lead, {std::move(piece), style}});
      lead = {std::string(indent, ' ')};
    }
  }
}

void Terminal::Messages(const Cell& label, std::span<const std::string> messages, size_t usual) {
  const size_t shown = Shown(messages.size(), usual);
  for (const std::string& message : messages.first(shown)) Paragraph(label, message);
  More(messages.size() - shown);
}

void Terminal::More(size_t count) {
  if (count > 0) Line({{Cat("  … ", WithThousands(count), " more (--all)"), Style::kDim}});
}

}  // namespace noworse
