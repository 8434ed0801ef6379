#include "render/text/terminal.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "base/utf8.h"

namespace noworse {
namespace {

struct CodeRange {
  char32_t first;
  char32_t last;
};

// wcwidth() needs a UTF-8 locale, which neither a CI job nor a static binary can count on.
constexpr CodeRange kZeroWidthRanges[] = {
    {0x00AD, 0x00AD}, {0x0300, 0x036F}, {0x0483, 0x0489}, {0x0591, 0x05BD}, {0x0610, 0x061A},
    {0x064B, 0x065F}, {0x0E31, 0x0E31}, {0x0E34, 0x0E3A}, {0x0E47, 0x0E4E}, {0x1160, 0x11FF},
    {0x1AB0, 0x1AFF}, {0x1DC0, 0x1DFF}, {0x200B, 0x200F}, {0x2060, 0x2064}, {0x20D0, 0x20FF},
    {0x3099, 0x309A}, {0xFE00, 0xFE0F}, {0xFE20, 0xFE2F}, {0xFEFF, 0xFEFF}, {0xE0000, 0xE01EF}};
constexpr CodeRange kWideRanges[] = {{0x1100, 0x115F},   {0x231A, 0x231B},   {0x23E9, 0x23EC},
                                     {0x26A1, 0x26A1},   {0x2705, 0x2705},   {0x2728, 0x2728},
                                     {0x274C, 0x274C},   {0x2753, 0x2755},   {0x2B50, 0x2B50},
                                     {0x2E80, 0x303E},   {0x3041, 0xA4CF},   {0xAC00, 0xD7A3},
                                     {0xF900, 0xFAFF},   {0xFE30, 0xFE6F},   {0xFF01, 0xFF60},
                                     {0xFFE0, 0xFFE6},   {0x1F300, 0x1F64F}, {0x1F680, 0x1F6FF},
                                     {0x1F7E0, 0x1F7EB}, {0x1F900, 0x1FAFF}, {0x20000, 0x3FFFD}};
constexpr CodeRange kBlankRanges[] = {{0x20, 0x20},     {0xA0, 0xA0},     {0x1680, 0x1680},
                                      {0x2000, 0x200A}, {0x202F, 0x202F}, {0x205F, 0x205F},
                                      {0x3000, 0x3000}};

bool InRanges(std::span<const CodeRange> ranges, char32_t c) {
  return std::ranges::any_of(ranges, [c](CodeRange r) { return c >= r.first && c <= r.last; });
}

size_t CharacterWidth(char32_t c) {
  if (c < 0x80) return 1;
  return InRanges(kZeroWidthRanges, c) ? 0 : InRanges(kWideRanges, c) ? 2 : 1;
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
    const char32_t c = ConsumeCodePoint(rest);
    if (CharacterWidth(c) > 0 && !InRanges(kBlankRanges, c)) break;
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
  // Saying "1 more" would take the room of that one.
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
