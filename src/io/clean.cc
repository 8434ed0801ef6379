#include "io/clean.h"

#include <algorithm>
#include <bit>
#include <locale>

#include "base/text.h"
#include "base/utf8.h"
#include "io/scan.h"

namespace noworse {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr std::string_view kNoBreakSpace = "\u00A0";

// The offset of the first byte from `at` on that scan::Unusual() marks, or the size.
size_t NextUnusual(std::string_view text, size_t at) {
  while (at + scan::kBlock <= text.size()) {
    // The nearest bytes are tested block by block, and after them whole stretches are skipped.
    const size_t end = std::min(at + scan::kStretch, text.size() + 1 - scan::kBlock);
    for (; at < end; at += scan::kBlock) {
      if (const uint32_t mask = scan::Unusual(text.data() + at)) return at + std::countr_zero(mask);
    }
    while (at + scan::kStretch <= text.size() && !scan::AnyUnusual(text.data() + at))
      at += scan::kStretch;
  }
  while (at < text.size() &&
         (static_cast<signed char>(text[at]) >= ' ' || text[at] == '\n' || text[at] == '\t')) {
    ++at;
  }
  return at;
}

// Bytes in the escape sequence that `text` starts with. It never runs past its line.
size_t EscapeLength(std::string_view text) {
  if (text.size() < 2 || static_cast<signed char>(text[1]) < ' ') return 1;
  size_t at = 2;
  if (text[1] == ']') {
    at = std::min(text.find_first_of("\a\x1b\n\r", at), text.size());
    return at < text.size() && text[at] == '\a' ? at + 1 : at;
  }
  if (text[1] != '[' && text[1] != '(') return at;
  while (at < text.size() && text[at] >= ' ' && text[at] < '@') ++at;
  return at < text.size() && text[at] >= '@' && text[at] <= '~' ? at + 1 : at;
}

// Appends the clean form of the unusual thing that `text` starts with, and returns its length.
size_t AppendUnusual(std::string_view text, std::string& out, bool& is_utf8) {
  const auto byte = static_cast<unsigned char>(text[0]);
  if (byte == '\x1b') return EscapeLength(text);
  if (byte == '\r') {
    const size_t end = std::min(text.find_first_not_of('\r'), text.size());
    if (end == text.size() || text[end] != '\n') out.append(end, '\n');
    return end;
  }
  if (byte == '\0') out += "\uFFFD";
  if (byte < ' ') return 1;
  if (text.starts_with(kByteOrderMark)) return kByteOrderMark.size();
  if (text.starts_with(kNoBreakSpace)) {
    const size_t length = kNoBreakSpace.size();
    const bool in_number =
        !out.empty() && IsDigit(out.back()) && length < text.size() && IsDigit(text[length]);
    out += in_number ? kNoBreakSpace : " ";
    return length;
  }
  const size_t length = Utf8Length(text);
  is_utf8 = is_utf8 && length > 0;
  out += text.substr(0, std::max<size_t>(length, 1));
  return std::max<size_t>(length, 1);
}

}  // namespace

bool IsCleanText(std::string_view text) {
  for (size_t at = NextUnusual(text, 0); at < text.size(); at = NextUnusual(text, at)) {
    const std::string_view rest = text.substr(at);
    // Every row of a function table has a full-width colon, which is spared the decoder.
    const size_t length = rest.starts_with("：") ? std::string_view("：").size() : Utf8Length(rest);
    if (length < 2 || rest.starts_with(kByteOrderMark) || rest.starts_with(kNoBreakSpace))
      return false;
    at += length;
  }
  return true;
}

bool AppendCleanText(std::string_view text, std::string& out) {
  bool is_utf8 = true;
  while (!text.empty()) {
    const size_t usual = NextUnusual(text, 0);
    out += text.substr(0, usual);
    text.remove_prefix(usual);
    if (!text.empty()) text.remove_prefix(AppendUnusual(text, out, is_utf8));
  }
  return is_utf8;
}

absl::StatusOr<std::string> Utf16ToUtf8(std::string_view bytes) {
  const size_t high = bytes.starts_with("\xFE") ? 0 : 1;
  std::u16string units(bytes.size() / 2, u'\0');
  for (size_t i = 0; i < units.size(); ++i) {
    units[i] = static_cast<uint8_t>(bytes[2 * i + high]) << 8 |
               static_cast<uint8_t>(bytes[2 * i + 1 - high]);
  }
  // Unlike iconv, this facet loads no module, so it works in a static binary.
  using Facet = std::codecvt<char16_t, char8_t, std::mbstate_t>;
  std::u8string text(3 * units.size(), u8'\0');
  std::mbstate_t state{};
  const char16_t* const end = units.data() + units.size();
  const char16_t* read = nullptr;
  char8_t* written = nullptr;
  std::use_facet<Facet>(std::locale::classic())
      .out(state, units.data(), end, read, text.data(), text.data() + text.size(), written);
  if (read != end || bytes.size() % 2 != 0) {
    return Error("the UTF-16 text is cut off or damaged at byte %d", 2 * (read - units.data()));
  }
  return std::string(text.data(), written);
}

bool HoldsUtf16(std::string_view text) {
  constexpr size_t kLeastBytes = 16;
  for (size_t at = text.find('\0'); at != std::string_view::npos; at = text.find('\0', at + 1)) {
    size_t length = 1;
    for (; length < kLeastBytes && at + length < text.size(); ++length) {
      const char c = text[at + length];
      if (length % 2 == 0 ? c != '\0' : c < ' ' && !IsSpace(c)) break;
    }
    if (length == kLeastBytes) return true;
  }
  return false;
}

}  // namespace noworse
