#pragma once

#include <optional>
#include <string>
#include <string_view>

// Users' text as a field of a baseline. Any bytes come back as they were, and the field is inert:
// it holds no control character, and cannot pass for a directive, a conflict marker, a CI command
// or a log's timestamp. `\\` is a backslash, `\xHH` a byte, and `\&` nothing at all.
namespace noworse {

// Never appends nothing, nor anything that starts or ends with a space.
void AppendEscaped(std::string_view text, std::string& out);

// The text of a field: the field itself, or a view of `buffer`. Unset for a bad escape.
std::optional<std::string_view> Unescape(std::string_view field, std::string& buffer);

}  // namespace noworse
