#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "render/json/fields.h"
#include "render/json/writer.h"

namespace noworse {

// Writes one member of a JSON object, of any type that json_fields.h describes.
class FieldWriter {
 public:
  explicit FieldWriter(JsonWriter& json) : json_(json) {}

  template <typename T>
  void operator()(std::string_view key, const T& value,
                  json_fields::Presence presence = json_fields::kOptional) const {
    json_.Key(key);
    presence == json_fields::kNullIfEmpty&& IsEmpty(value) ? json_.Null() : Write(value);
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

  template <typename T>
  void Write(const std::optional<T>& value) const {
    value ? Write(*value) : json_.Null();
  }

  template <typename T>
  void Write(const std::vector<T>& list) const {
    json_.Array([&] {
      for (const T& element : list) Write(element);
    });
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
