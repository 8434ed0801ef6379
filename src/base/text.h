#pragma once

#include <cstddef>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Helpers over std::string_view, which Abseil's own do not accept in Debian's build of it.
namespace noworse {

constexpr bool IsDigit(char c) { return c >= '0' && c <= '9'; }
constexpr bool IsLetter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
constexpr bool IsHexDigit(char c) {
  return IsDigit(c) || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F');
}
constexpr bool IsSpace(char c) { return c == ' ' || c == '\t' || c == '\n' || c == '\r'; }

constexpr std::string_view TrimLeft(std::string_view text) {
  while (!text.empty() && IsSpace(text.front())) text.remove_prefix(1);
  return text;
}
constexpr std::string_view TrimRight(std::string_view text) {
  while (!text.empty() && IsSpace(text.back())) text.remove_suffix(1);
  return text;
}
constexpr std::string_view Trim(std::string_view text) { return TrimRight(TrimLeft(text)); }

constexpr bool Contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}
constexpr bool ConsumePrefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}
constexpr bool ConsumeSuffix(std::string_view& text, std::string_view suffix) {
  if (!text.ends_with(suffix)) return false;
  text.remove_suffix(suffix.size());
  return true;
}
// Removes and returns the text before the first `separator`, or all of it. Drops the separator.
constexpr std::string_view ConsumeUntil(std::string_view& text, char separator) {
  const size_t end = text.find(separator);
  const std::string_view taken = text.substr(0, end);
  text.remove_prefix(end == std::string_view::npos ? text.size() : end + 1);
  return taken;
}
// Removes and returns the next run of non-blank characters; empty at the end.
constexpr std::string_view ConsumeWord(std::string_view& text) {
  text = TrimLeft(text);
  size_t end = 0;
  while (end < text.size() && !IsSpace(text[end])) ++end;
  const std::string_view word = text.substr(0, end);
  text.remove_prefix(end);
  return word;
}

// False for empty text.
bool AllDigits(std::string_view text);
bool EqualsIgnoreCase(std::string_view a, std::string_view b);
std::string Lower(std::string_view text);
std::vector<std::string_view> Split(std::string_view text, char separator);
std::vector<std::string_view> Words(std::string_view text);
std::string ReplaceAll(std::string_view text, std::string_view from, std::string_view to);

std::string CatPieces(std::initializer_list<std::string_view> pieces);
template <typename... Pieces>
std::string Cat(const Pieces&... pieces) {
  return CatPieces({std::string_view(pieces)...});
}

template <typename Range>
std::string Join(const Range& pieces, std::string_view separator) {
  std::string joined;
  std::string_view between;
  for (const auto& piece : pieces) {
    joined.append(between).append(piece);
    between = separator;
  }
  return joined;
}

// "1 run", "1,200 runs". `plural` defaults to the singular with an "s".
std::string Counted(size_t count, std::string_view singular, std::string_view plural = {});
std::string WithThousands(size_t count);

// The start of users' text in double quotes, made Printable(), for a message.
std::string Quoted(std::string_view text);

// The name with every run of digits padded, so that plain comparison puts numbers in order.
std::string NaturalKey(std::string_view name);

size_t EditDistance(std::string_view a, std::string_view b);

// `; did you mean "x"?` for the nearest candidate, or nothing when none is near.
std::string DidYouMean(std::string_view word, std::span<const std::string_view> candidates);

}  // namespace noworse
