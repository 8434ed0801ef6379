#include "store/format/escape.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "base/utf8.h"
#include "io/numbers.h"

namespace noworse {
namespace {

constexpr std::string_view kEmptyEscape = "\\&";

// Whether the text starts as "12:34" or "2026-01-02T03:04" does, with or without a "[" before it.
// Earlier releases would drop such a start from a baseline as a log's timestamp.
bool StartsLikeTimestamp(std::string_view text) {
  ConsumePrefix(text, "[");
  const auto colon_at = [&](size_t at) { return at < text.size() && text[at] == ':'; };
  return !text.empty() && IsDigit(text[0]) && (colon_at(2) || colon_at(13));
}

bool NeedsLeadingGuard(std::string_view text) {
  if (text.empty()) return true;
  const char first = text[0];
  if (IsLetter(first)) return false;
  const bool doubled = text.size() > 1 && text[1] == first;
  return Contains("@= ", {&first, 1}) || (doubled && Contains("<>|:", {&first, 1})) ||
         StartsLikeTimestamp(text);
}

constexpr std::array<bool, 256> kPlainBytes = [] {
  std::array<bool, 256> plain{};
  for (char c = ' '; c <= '~'; ++c) plain[c] = c != '\\' && c != '#';
  return plain;
}();

// Bytes in the leading character if it may stand as it is, else 0. The list is part of the format.
size_t VisibleLength(std::string_view text) {
  const size_t length = Utf8Length(text);
  const char32_t c = ConsumeCodePoint(text);
  const bool hidden = c < 0x20 || (c >= 0x7F && c <= 0x9F) || (c >= 0x2028 && c <= 0x202E) ||
                      (c >= 0x2066 && c <= 0x2069) || c == 0xFEFF || c == 0xFFFE || c == 0xFFFF;
  return hidden ? 0 : length;
}

// Appends the leading character, which is not plain, and returns its length.
size_t AppendSpecial(std::string_view text, std::string& out) {
  if (text[0] == '\\') {
    out += "\\\\";
    return 1;
  }
  if (const size_t length = VisibleLength(text)) {
    out += text.substr(0, length);
    if (text.starts_with("##[")) out += kEmptyEscape;
    return length;
  }
  constexpr std::string_view kHex = "0123456789abcdef";
  const auto byte = static_cast<unsigned char>(text[0]);
  out += {'\\', 'x', kHex[byte >> 4], kHex[byte & 15]};
  return 1;
}

}  // namespace

void AppendEscaped(std::string_view text, std::string& out) {
  if (NeedsLeadingGuard(text)) out += kEmptyEscape;
  while (!text.empty()) {
    const size_t plain =
        std::ranges::find_if_not(text, [](unsigned char c) { return kPlainBytes[c]; }) -
        text.begin();
    out += text.substr(0, plain);
    text.remove_prefix(plain);
    if (!text.empty()) text.remove_prefix(AppendSpecial(text, out));
  }
  if (out.back() == ' ') out += kEmptyEscape;
}

std::optional<std::string_view> Unescape(std::string_view field, std::string& buffer) {
  if (field.find('\\') == std::string_view::npos) return field;
  if (field.ends_with('\\') && (field.size() - field.find_last_not_of('\\')) % 2 == 0) {
    return std::nullopt;
  }
  buffer.clear();
  while (buffer += ConsumeUntil(field, '\\'), !field.empty()) {
    if (ConsumePrefix(field, "\\")) {
      buffer += '\\';
    } else if (!ConsumePrefix(field, "&")) {
      if (!ConsumePrefix(field, "x") || field.size() < 2) return std::nullopt;
      const std::optional<uint64_t> byte = ParseUnsigned(field.substr(0, 2), 16);
      if (!byte) return std::nullopt;
      buffer += static_cast<char>(*byte);
      field.remove_prefix(2);
    }
  }
  return buffer;
}

}  // namespace noworse
