#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// Decodes and encodes UTF-8, and makes users' text safe to print.
namespace noworse {

// Bytes in the valid character that non-empty `text` starts with, or 0 if it starts with none.
size_t Utf8Length(std::string_view text);

bool IsUtf8(std::string_view text);
// Removes and returns the first character of non-empty `text`; U+FFFD for an invalid byte.
char32_t ConsumeCodePoint(std::string_view& text);
void AppendUtf8(char32_t code_point, std::string& out);

// At most `bytes` of the text, not cutting a character.
std::string_view Utf8Prefix(std::string_view text, size_t bytes);

// One line of valid UTF-8 that is inert in a terminal and in a CI log: control and direction
// characters, and bytes that are not UTF-8, are spelled out as \x1b or \u202e, and the command
// markers of GitHub, Azure Pipelines and TeamCity, such as "##[", are broken up.
std::string Printable(std::string_view text);

}  // namespace noworse
