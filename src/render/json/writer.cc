#include "render/json/writer.h"

#include <cmath>
#include <cstdint>

#include "absl/strings/str_format.h"
#include "base/utf8.h"
#include "model/units.h"

namespace noworse {
namespace {

constexpr size_t kJsonBufferBytes = size_t{64} * 1024;
constexpr size_t kDepthOnOwnLines = 2;

constexpr bool IsPlainInJson(char c) {
  return c >= ' ' && c < 0x7F && c != '"' && c != '\\' && c != '<' && c != '[';
}

}  // namespace

JsonWriter& JsonWriter::Key(std::string_view key) {
  StartValue();
  buffer_ += '"';
  buffer_.append(key).append("\": ");
  after_key_ = true;
  return *this;
}

void JsonWriter::String(std::string_view text) {
  StartValue();
  buffer_ += '"';
  while (!text.empty()) {
    size_t plain = 0;
    while (plain < text.size() && IsPlainInJson(text[plain])) ++plain;
    buffer_.append(text.substr(0, plain));
    text.remove_prefix(plain);
    if (text.empty()) break;
    if (Utf8Length(text) > 0) {
      AppendCharacter(ConsumeCodePoint(text));
    } else {
      buffer_.append("\\").append(Printable(text.substr(0, 1)));
      text.remove_prefix(1);
    }
  }
  buffer_ += '"';
}

void JsonWriter::AppendCharacter(char32_t c) {
  std::string character;
  AppendUtf8(c, character);
  const std::string printable = Printable(character);
  const bool control = printable != character;
  if (c == '"' || c == '\\') {
    buffer_.append("\\").append(character);
  } else if (c == '\n' || c == '\t') {
    buffer_.append(c == '\n' ? "\\n" : "\\t");
  } else if (control && controls_ == kSpelledOut) {
    buffer_.append("\\").append(printable);
  } else if (control || c == '<' || (c == '[' && buffer_.ends_with("##"))) {
    absl::StrAppendFormat(&buffer_, "\\u%04x", static_cast<uint32_t>(c));
  } else {
    buffer_.append(character);
  }
}

void JsonWriter::Number(double value) {
  std::isfinite(value) ? Literal(FormatExact(value)) : Null();
}

void JsonWriter::Literal(std::string_view text) {
  StartValue();
  buffer_.append(text);
}

void JsonWriter::StartValue() {
  if (after_key_ || depth_ == 0) {
    after_key_ = false;
    return;
  }
  if (buffer_.size() >= kJsonBufferBytes) Flush();
  if (depth_ <= kDepthOnOwnLines) {
    buffer_.append(first_ ? "\n" : ",\n").append(2 * depth_, ' ');
  } else if (!first_) {
    buffer_.append(", ");
  }
  first_ = false;
}

void JsonWriter::Open(char bracket) {
  StartValue();
  buffer_ += bracket;
  ++depth_;
  first_ = true;
}

void JsonWriter::Close(char bracket) {
  if (!first_ && depth_ <= kDepthOnOwnLines) buffer_.append("\n").append(2 * (depth_ - 1), ' ');
  buffer_ += bracket;
  first_ = false;
  if (--depth_ > 0) return;
  buffer_ += '\n';
  Flush();
}

void JsonWriter::Flush() {
  out_ << buffer_;
  buffer_.clear();
}

}  // namespace noworse
