#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "config/json_layout.h"
#include "io/json.h"

// Follows paths through a JSON document.
namespace noworse {

// A value, with the way that led to it. It is valid during a visitor's call.
struct JsonCursor {
  Json value;
  const JsonCursor* parent = nullptr;
  bool by_pattern = false;  // A pattern matched its key, or it is one of all an array's items.
  bool is_key = false;      // The path ends in `@`, so it is the value's key that is meant.
};

using CursorVisitor = std::function<absl::Status(const JsonCursor&)>;

// Visits the values of the first alternative that finds more than null, or of the last. Where a
// pattern's match lacks the rest of the path, `missing`, if given, is visited instead.
absl::Status Follow(const JsonPath& path, const JsonCursor& from, const CursorVisitor& visit,
                    const CursorVisitor& missing = nullptr);

// The text of the first value that the path finds, or the key if the path ends in `@`.
std::optional<std::string_view> TextAt(const JsonPath& path, const JsonCursor& from);

}  // namespace noworse
