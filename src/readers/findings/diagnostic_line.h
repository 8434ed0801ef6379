#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

// One line of a compiler or a linter: "file:line:column: warning: text [rule]", and its kin.
namespace noworse::diagnostics {

struct Diagnostic {
  std::string_view file;
  uint32_t line = 0;
  uint32_t column = 0;
  bool has_column = false;    // Pylint counts them from 0.
  std::string_view severity;  // Empty where the tool prints none.
  std::string_view rule;
  std::string_view message;

  bool is_note() const { return severity == "note" || severity == "remark" || severity == "help"; }
};

// Unset for a line that is no diagnostic.
std::optional<Diagnostic> Parse(std::string_view text);

// gfortran gives a place a line of its own, and the message below the code.
std::optional<Diagnostic> ParseLonePlace(std::string_view text);
bool ParseLoneMessage(std::string_view text, Diagnostic& found);

// Removes a closing " [rule]" or " (rule)". Of a list, the rule is the first that is not -Werror.
std::string_view ConsumeRule(std::string_view& text, std::string_view open, char close);

}  // namespace noworse::diagnostics
