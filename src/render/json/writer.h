#pragma once

#include <cstdint>
#include <ostream>
#include <string>
#include <string_view>

namespace noworse {

// Streams strict JSON in valid UTF-8, with the two outer levels on lines of their own. Unlike a
// library's writer it also escapes whatever a terminal, a CI log or an HTML <script> would act on.
class JsonWriter {
 public:
  // What a parser gets for a control character: the character, or its spelling by Printable().
  enum Controls : uint8_t { kKept, kSpelledOut };

  explicit JsonWriter(std::ostream& out, Controls controls = kKept)
      : out_(out), controls_(controls) {}

  // `members` writes pairs of Key() and a value. The text is flushed when the outermost one ends.
  void Object(const auto& members) {
    Open('{');
    members();
    Close('}');
  }
  void Array(const auto& elements) {
    Open('[');
    elements();
    Close(']');
  }
  // `key` must need no escaping.
  JsonWriter& Key(std::string_view key);

  void String(std::string_view text);
  void StringOrNull(std::string_view text) { text.empty() ? Null() : String(text); }
  // Null unless finite.
  void Number(double value);
  void Bool(bool value) { Literal(value ? "true" : "false"); }
  void Null() { Literal("null"); }

 private:
  void Open(char bracket);
  void Close(char bracket);
  void StartValue();
  void Literal(std::string_view text);
  void AppendCharacter(char32_t c);
  void Flush();

  std::ostream& out_;
  Controls controls_;
  std::string buffer_;
  size_t depth_ = 0;
  bool first_ = true;  // In the innermost object or array.
  bool after_key_ = false;
};

}  // namespace noworse
