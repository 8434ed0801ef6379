// The lines of compilers and linters: "file:line:column: warning: text [rule]", and its kin.

#include <re2/re2.h>

#include <algorithm>

#include "io/json.h"
#include "io/lines.h"
#include "model/findings.h"
#include "readers/findings/formats.h"
#include "readers/findings/position.h"
#include "readers/other_tools.h"

namespace noworse {
namespace diagnostics {
namespace {

struct Diagnostic {
  std::string_view file;
  uint32_t line = 0;
  uint32_t column = 0;
  std::string_view severity;  // Empty where the tool prints none.
  std::string_view rule;
  std::string_view message;

  bool is_note() const { return severity == "note" || severity == "remark" || severity == "help"; }
};

std::string_view ConsumeDigits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

// Removes "file:12:5: ", "file:12:5:13:1: ", "file:12.5-9: " or "file(12,5): ".
bool ConsumePlace(std::string_view& text, Diagnostic& found) {
  for (size_t at = text.find_first_of(":(", 1); at < text.size();
       at = text.find_first_of(":(", at + 1)) {
    std::string_view rest = text.substr(at + 1);
    if (rest.starts_with(' ')) return false;
    const std::string_view line = ConsumeDigits(rest);
    const size_t end = std::min(rest.find_first_not_of("0123456789:.,-)"), rest.size());
    std::string_view position = rest.substr(0, end);
    if (line.empty() || !position.ends_with(':') || !rest.substr(end).starts_with(' ')) continue;
    position.remove_prefix(1);
    found = {text.substr(0, at), PositionIn(line), PositionIn(ConsumeDigits(position))};
    text = rest.substr(end + 1);
    return true;
  }
  return false;
}

// As "F401", "TS2322" and "E0308" are.
bool IsCode(std::string_view word) {
  const size_t letters = word.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ");
  return letters >= 1 && letters < word.size() - 1 && AllDigits(word.substr(letters));
}

// Removes "warning: ", "error TS2322: " or "error[E0308]: ".
void ConsumeSeverity(std::string_view& text, Diagnostic& found) {
  for (const std::string_view severity :
       {"warning", "error", "fatal error", "note", "remark", "help", "info", "information", "style",
        "performance", "portability"}) {
    std::string_view rest = text;
    if (!ConsumePrefix(rest, severity) || !Contains(rest, ":")) continue;
    std::string_view code = Trim(ConsumeUntil(rest, ':'));
    if (ConsumePrefix(code, "[")) ConsumeSuffix(code, "]");
    if (!code.empty() && !IsCode(code)) continue;
    found.severity = severity;
    found.rule = code;
    text = TrimLeft(rest);
    return;
  }
}

// Removes a closing " [rule]". Of a list, the rule is the first that is not -Werror.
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
  Diagnostic found;
  // What is indented quotes the source, or tells how a template came to be instantiated.
  if (text.empty() || IsSpace(text[0]) || !ConsumePlace(text, found) || text.starts_with(' '))
    return std::nullopt;
  text = TrimRight(text);
  ConsumeSeverity(text, found);
  if (!found.severity.empty()) {
    if (found.rule.empty()) found.rule = ConsumeRule(text, " [", ']');
  } else if (!Contains(found.file, ".") || std::ranges::none_of(found.file, IsLetter) ||
             (found.column == 0 && Contains(found.file, " "))) {
    return std::nullopt;
  } else if (std::string_view code = text.substr(0, text.find_first_of(" :")); IsCode(code)) {
    found.rule = code;
    text = TrimLeft(text.substr(std::min(code.size() + 1, text.size())));
  } else {
    found.rule = ConsumeRule(text, " (", ')');
  }
  found.message = text;
  return found;
}

bool Matches(const RE2& expression, std::string_view line) {
  return RE2::PartialMatch({line.data(), line.size()}, expression);
}

bool SaysClean(std::string_view line) {
  return line.starts_with("Success: no issues found") || line == "All checks passed!";
}

// A tool that did not run finds nothing, which must not pass for a clean run.
bool SaysBroken(std::string_view line) {
  static const RE2 kBroken(
      R"(^Traceback \(most recent|: (command )?not found$|No module named |^[^:\s][^:]*: (fatal )?error: |)"
      R"(^(?i:(fatal )?error)\b|errors prevented further|^usage: |^Found [1-9]\d* error)");
  return Matches(kBroken, line);
}

}  // namespace
}  // namespace diagnostics

bool IsDiagnostics(std::string_view head) {
  constexpr size_t kLinesToJudgeBy = 20'000;
  size_t bare = 0;
  size_t others = 0;
  while (!head.empty() && others < kLinesToJudgeBy) {
    const std::string_view line = ConsumeUntil(head, '\n');
    const std::optional<diagnostics::Diagnostic> found = diagnostics::Parse(line);
    if (diagnostics::SaysClean(line) ||
        (found && !(found->severity.empty() && found->rule.empty())))
      return true;
    if (found && found->column > 0 && Contains(found->message, " ") &&
        IsLetter(found->message[0])) {
      ++bare;
    } else if (!line.empty() && line[0] != '#') {
      ++others;
    }
  }
  // `go vet` prints neither a severity nor a rule, and nothing else.
  return bare > 0 && others == 0;
}

absl::StatusOr<Run> ReadDiagnostics(Input& input, const ReadOptions& /*options*/) {
  ASSIGN_OR_RETURN(const std::string_view head, input.Head(size_t{64} << 10));
  absl::Status if_none = CheckIsOfNoOtherTool(input.path(), head);
  if (IsSarif(head) || IsEslintJson(head) || TrimLeft(head).starts_with("<?xml") || OpensJson(head))
    if_none.Update(
        Error("%s:1: this is JSON or XML, not lines of diagnostics; check `format`", input.path()));
  FindingsBuilder builder(input.path());
  LineReader lines(input);
  bool any = false;
  for (std::string_view line; !builder.full() && lines.Next(line);) {
    const std::optional<diagnostics::Diagnostic> found = diagnostics::Parse(line);
    if (found && (!found->is_note() || !found->rule.empty())) {
      // A header's finding is printed for each file that includes it.
      builder.StartPass();
      builder.Add(found->rule, found->file, found->line, found->column, found->message);
      any = true;
    } else if (!any && if_none.ok() && diagnostics::SaysBroken(line)) {
      if_none =
          lines.Fail("it has no finding, and %s says that this is no clean run", Quoted(line));
    }
  }
  RETURN_IF_ERROR(lines.status());
  if (!any) RETURN_IF_ERROR(if_none);
  return std::move(builder).Finish();
}

}  // namespace noworse
