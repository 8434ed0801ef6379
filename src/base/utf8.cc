#include "base/utf8.h"

#include <utf8proc.h>

#include <algorithm>
#include <cstdint>

#include "absl/strings/str_format.h"

namespace noworse {
namespace {

// Returns the length of the first character, or 0 if it is invalid.
size_t Decode(std::string_view text, utf8proc_int32_t& code) {
  const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
  return std::max<utf8proc_ssize_t>(utf8proc_iterate(bytes, std::ssize(text), &code), 0);
}

bool ControlsLayout(char32_t c) {
  return (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069) || c == 0xFFFE || c == 0xFFFF;
}

}  // namespace

size_t Utf8Length(std::string_view text) {
  utf8proc_int32_t code = 0;
  return Decode(text, code);
}

bool IsUtf8(std::string_view text) {
  for (size_t length = 1; !text.empty() && length > 0; text.remove_prefix(length))
    length = Utf8Length(text);
  return text.empty();
}

char32_t ConsumeCodePoint(std::string_view& text) {
  utf8proc_int32_t code = static_cast<unsigned char>(text[0]);
  const size_t length = code < 0x80 ? 1 : Decode(text, code);
  text.remove_prefix(std::max<size_t>(length, 1));
  return length == 0 ? 0xFFFD : code;
}

void AppendUtf8(char32_t code_point, std::string& out) {
  utf8proc_uint8_t bytes[4];
  const size_t length = utf8proc_encode_char(static_cast<utf8proc_int32_t>(code_point), bytes);
  out.append(reinterpret_cast<const char*>(bytes), length);
}

std::string_view Utf8Prefix(std::string_view text, size_t bytes) {
  if (text.size() <= bytes) return text;
  while (bytes > 0 && (text[bytes] & 0xC0) == 0x80) --bytes;
  return text.substr(0, bytes);
}

std::string Printable(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  while (!text.empty()) {
    const auto byte = static_cast<unsigned char>(text[0]);
    const bool is_valid = byte < 0x80 || Utf8Length(text) > 0;
    const char32_t c = ConsumeCodePoint(text);
    if (!is_valid) {
      absl::StrAppendFormat(&out, "\\x%02x", byte);
    } else if (c < 0x20 || (c >= 0x7F && c <= 0x9F)) {
      absl::StrAppendFormat(&out, "\\x%02x", static_cast<uint32_t>(c));
    } else if (ControlsLayout(c)) {
      absl::StrAppendFormat(&out, "\\u%04x", static_cast<uint32_t>(c));
    } else {
      if (c == '[' &&
          (out.ends_with("##") || out.ends_with("##vso") || out.ends_with("##teamcity")))
        out += '\\';
      c < 0x80 ? out.push_back(static_cast<char>(c)) : AppendUtf8(c, out);
    }
  }
  return out;
}

}  // namespace noworse
