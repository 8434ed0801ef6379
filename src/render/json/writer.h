#pragma once

#include <cstdint>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "render/json/fields.h"

// Streams strict JSON in valid UTF-8, with the two outer medians on lines of their own. Unlike a
// library's writer it also escapes whatever a terminal, a CI log or an HTML <script> would act on.
namespace noworse {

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
  // An array in which `write` gives the elements for each of the items.
  void List(const auto& items, const auto& write) {
    Array([&] {
      for (const auto& item : items) write(item);
    });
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

// Writes one member of a JSON object, of any type that fields.h describes.
class FieldWriter {
 public:
  explicit FieldWriter(JsonWriter& json) : json_(json) {}

  template <typename T>
  void operator()(std::string_view key, const T& value,
                  json_fields::Presence presence = json_fields::kOptional) const {
    json_.Key(key);
    const bool is_null = presence == json_fields::kNullIfEmpty && IsEmpty(value);
    is_null ? json_.Null() : Write(value);
  }

 private:
  template <typename T>
  static bool IsEmpty(const T& value) {
    if constexpr (std::is_arithmetic_v<T>) return value == T{};
    if constexpr (requires { value.empty(); }) return value.empty();
    return false;
  }

  void Write(const std::string& text) const { json_.String(text); }
  void Write(bool flag) const { json_.Bool(flag); }
  void Write(const Interval& interval) const { Write(std::vector{interval.low, interval.high}); }

  template <typename T>
  void Write(const std::optional<T>& value) const {
    value ? Write(*value) : json_.Null();
  }

  template <typename T>
  void Write(const std::vector<T>& list) const {
    json_.List(list, [&](const T& element) { Write(element); });
  }

  template <typename T>
  void Write(const T& value) const {
    if constexpr (std::is_arithmetic_v<T>) {
      json_.Number(static_cast<double>(value));
    } else if constexpr (std::is_enum_v<T>) {
      json_.String(NameOf(value));
    } else {
      json_.Object([&] { json_fields::Fields(value, *this); });
    }
  }

  JsonWriter& json_;
};

}  // namespace noworse
