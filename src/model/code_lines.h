#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// Reads source code just far enough to tell its comments, strings and statements, in any language
// that is punctuated like C or like Python.
namespace noworse {

// The line without a closing comment or white space outside strings, and with one kind of quotes.
std::string Squeezed(std::string_view line);
// Whether it has a letter or a digit, and so is more than punctuation.
bool IsWordy(std::string_view line);

struct CodeLine {
  std::string code;        // Trimmed, without comments, and with each string as "s".
  bool continues = false;  // It belongs to the statement of the line before.
  uint32_t depth = 0;      // The brackets that are open at its start.
};

// `path` tells the language.
std::vector<CodeLine> ScanCode(std::string_view path, std::string_view text);
// Whether a coverage tool could be expected to list the line.
bool StartsStatement(const CodeLine& line);
// Whether nothing in the file runs: it has only imports, types and the like.
bool HasOnlyDeclarations(std::string_view path, const std::vector<CodeLine>& lines);

}  // namespace noworse
