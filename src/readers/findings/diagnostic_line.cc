#include "readers/findings/diagnostic_line.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"
#include "readers/findings/position.h"

namespace noworse::diagnostics {
namespace {

// Removes "file:12:5: ", "file:12:5:13:1: ", "file:12.5-9: ", "file(12,5): " or "file:[12,5] ".
bool ConsumePlace(std::string_view& text, Diagnostic& found) {
  static const RE2 kPlace(
      R"(((?:[A-Za-z]:)?[^:]+?)(?::(\d+)(?:[:.](\d+))?[\d:.-]*:| ?\((\d+)(?:,(\d+))?[\d,]*\) ?:|:\[(\d+),(\d+)\]) )");
  std::array<re2::StringPiece, 8> parts;
  // Most lines of a log are spared the expression.
  if (!Contains(text, ": ") && !Contains(text, "] ")) return false;
  if (!kPlace.Match({text.data(), text.size()}, 0, text.size(), RE2::ANCHOR_START, parts.data(),
                    parts.size()))
    return false;
  const auto part = [&](size_t i) { return std::string_view(parts[i].data(), parts[i].size()); };
  const size_t line = !parts[2].empty() ? 2 : !parts[4].empty() ? 4 : 6;
  found = {part(1), PositionIn(part(line)), PositionIn(part(line + 1)), !part(line + 1).empty()};
  text.remove_prefix(parts[0].size());
  return true;
}

// Removes what a build tool puts before a line: "1>", "[javac] ", "[WARNING] ", "vet: ", "web:lint:
// ".
bool ConsumeTag(std::string_view& text) {
  static const RE2 kTag(R"(\s*\d+>|\s*\[[\w:-]+\]:? +|[\w@/+:-]+: +)");
  re2::StringPiece rest(text.data(), text.size());
  if (!RE2::Consume(&rest, kTag)) return false;
  text = {rest.data(), rest.size()};
  return true;
}

// As "F401", "TS2322" and "E0308" are.
bool IsRuleCode(std::string_view word) {
  const size_t letters = word.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ");
  return letters >= 1 && letters < word.size() - 1 && AllDigits(word.substr(letters));
}

// Removes "warning: ", "error TS2322: " or "error[E0308]: ".
void ConsumeSeverity(std::string_view& text, Diagnostic& found) {
  for (const std::string_view severity :
       {"warning", "error", "fatal error", "note", "remark", "help", "info", "Info", "information",
        "style", "performance", "portability"}) {
    std::string_view rest = text;
    if (!ConsumePrefix(rest, severity) || !Contains(rest, ":")) continue;
    std::string_view code = Trim(ConsumeUntil(rest, ':'));
    if (ConsumePrefix(code, "[")) ConsumeSuffix(code, "]");
    if (!code.empty() &&
        (Contains(code, " ") || (!IsRuleCode(code) && IsLetter(text[severity.size()]))))
      continue;
    found.severity = severity;
    found.rule = code;
    text = TrimLeft(rest);
    return;
  }
}

// For a tool that prints no severity: "F401 text", "text (rule)" or only the text.
bool ReadWithoutSeverity(std::string_view& text, Diagnostic& found) {
  const std::string_view code = text.substr(0, text.find_first_of(" :"));
  if (IsRuleCode(code) && found.has_column) {
    found.rule = code;
    text = TrimLeft(text.substr(std::min(code.size() + 1, text.size())));
    return true;
  }
  found.rule = ConsumeRule(text, " (", ')');
  return Contains(found.file, ".") && std::ranges::any_of(found.file, IsLetter) &&
         (found.column > 0 || !Contains(found.file, " "));
}

std::optional<Diagnostic> ParseUntagged(std::string_view text) {
  Diagnostic found;
  // What is indented quotes the source, or tells how a template came to be instantiated.
  if (text.empty() || IsSpace(text[0]) || text[0] == '[' || !ConsumePlace(text, found))
    return std::nullopt;
  const bool is_indented = text.starts_with(' ');
  text = Trim(text);
  ConsumeSeverity(text, found);
  if (found.severity.empty() && (is_indented || !ReadWithoutSeverity(text, found)))
    return std::nullopt;
  if (!found.severity.empty() && found.rule.empty()) found.rule = ConsumeRule(text, " [", ']');
  found.message = text;
  return found;
}

std::string_view ViewOf(re2::StringPiece text) { return {text.data(), text.size()}; }

// The forms that do not start with "file:line:" or "file(line):". Each has a mark that spares most
// lines its expression, and gives a file, a line, a column, a severity, a rule and a message.
std::optional<Diagnostic> ParseOtherForm(std::string_view text) {
  struct Form {
    std::string_view mark;
    RE2 expression;
  };
  static const Form kForms[] = {
      // Pyright, and tsc with --pretty.
      {" - ", R"(\s*(\S.*?):(\d+):(\d+) - (error|warning|information)(?: (TS\d+))?: (.*))"},
      // Ruff in a notebook, whose lines are those of a cell.
      {":cell ", R"((.+\.ipynb):cell \d+:()\d+:(\d+): ()([A-Z]+\d+|[\w-]+):? (.*))"},
      // MSBuild, where a tool or a project stands in place of a line.
      {" : ", R"((?:\s*\d+>)?(\S[^(]*?)()() : (warning|error) ([A-Z]+\d+): (.*))"},
      // Kotlin.
      {": file:", R"([we]: file://(\S+):(\d+):(\d+) ()()(.*))"}};
  for (const auto& [mark, form] : kForms) {
    re2::StringPiece file, line, column, severity, rule,
        message;  // NOLINT(readability-isolate-declaration)
    if (!Contains(text, mark) ||
        !RE2::FullMatch(text, form, &file, &line, &column, &severity, &rule, &message))
      continue;
    Diagnostic found = {ViewOf(file),
                        PositionIn(ViewOf(line)),
                        PositionIn(ViewOf(column)),
                        true,
                        severity.empty() ? "warning" : ViewOf(severity),
                        ViewOf(rule),
                        TrimRight(ViewOf(message))};
    if (found.rule.empty()) found.rule = ConsumeRule(found.message, " (", ')');
    return found;
  }
  return std::nullopt;
}

// Maven puts the severity first, and the compiler's rule before the message.
std::optional<Diagnostic> ParseMavens(std::string_view text) {
  Diagnostic found;
  if (!(ConsumePrefix(text, "[WARNING] ") || ConsumePrefix(text, "[WARN] ") ||
        ConsumePrefix(text, "[ERROR] ")) ||
      !ConsumePlace(text, found))
    return std::nullopt;
  text = Trim(text);
  ConsumeSeverity(text, found);
  if (found.severity.empty()) found.severity = "warning";
  if (found.rule.empty() && Contains(text, "] ") && ConsumePrefix(text, "["))
    found.rule = ConsumeUntil(text, ']');
  if (found.rule.empty()) found.rule = ConsumeRule(text, " [", ']');
  if (found.rule.empty()) found.rule = ConsumeRule(text, " (", ')');
  found.message = TrimLeft(text);
  return found;
}

}  // namespace

std::string_view ConsumeRule(std::string_view& text, std::string_view open, char close) {
  const size_t at = text.rfind(open);
  if (!text.ends_with(close) || at == std::string_view::npos) return {};
  std::string_view list = text.substr(at + open.size());
  list.remove_suffix(1);
  if (list.empty() || list.find_first_of(" '\"[]()") != std::string_view::npos || IsDigit(list[0]))
    return {};
  text = TrimRight(text.substr(0, at));
  if (list.starts_with("-Werror,")) ConsumeUntil(list, ',');
  return ConsumeUntil(list, ',');
}

std::optional<Diagnostic> Parse(std::string_view text) {
  constexpr int kMostTags = 3;
  if (const size_t digits = text.find_first_not_of(" 0123456789");
      text.substr(0, digits + 1).ends_with('>'))
    ConsumeTag(text);
  std::optional<Diagnostic> found = ParseOtherForm(text);
  if (!found) found = ParseMavens(text);
  if (!found) found = ParseUntagged(text);
  for (int tags = 0; !found && tags < kMostTags && ConsumeTag(text); ++tags) {
    found = ParseUntagged(text);
    if (found && found->severity.empty() && found->column == 0) return std::nullopt;
  }
  return found;
}

std::optional<Diagnostic> ParseLonePlace(std::string_view text) {
  static const RE2 kPlace(R"((\S[^:]*\.\w+):(\d+):(\d+)(?:-\d+)?:)");
  re2::StringPiece file;
  Diagnostic found;
  if (!text.ends_with(':') || !RE2::FullMatch(text, kPlace, &file, &found.line, &found.column))
    return std::nullopt;
  found.file = ViewOf(file);
  return found;
}

bool ParseLoneMessage(std::string_view text, Diagnostic& found) {
  if (!ConsumePrefix(text, "Warning: ") && !ConsumePrefix(text, "Error: ")) return false;
  text = TrimRight(text);
  found.rule = ConsumeRule(text, " [", ']');
  found.message = text;
  return true;
}

}  // namespace noworse::diagnostics
