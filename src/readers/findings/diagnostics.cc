// The lines of compilers and linters: "file:line:column: warning: text [rule]", and its kin.

#include <re2/re2.h>

#include <algorithm>
#include <array>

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
  found = {part(1), PositionIn(part(line)), PositionIn(part(line + 1))};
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
bool IsCode(std::string_view word) {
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
        (Contains(code, " ") || (!IsCode(code) && IsLetter(text[severity.size()]))))
      continue;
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

// For a tool that prints no severity: "F401 text", "text (rule)" or only the text.
bool ReadWithoutSeverity(std::string_view& text, Diagnostic& found) {
  const std::string_view code = text.substr(0, text.find_first_of(" :"));
  if (IsCode(code) && found.column > 0) {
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

std::optional<Diagnostic> Parse(std::string_view text) {
  constexpr int kMostTags = 3;
  if (const size_t digits = text.find_first_not_of(" 0123456789");
      text.substr(0, digits + 1).ends_with('>'))
    ConsumeTag(text);
  std::optional<Diagnostic> found = ParseUntagged(text);
  for (int tags = 0; !found && tags < kMostTags && ConsumeTag(text); ++tags) {
    found = ParseUntagged(text);
    if (found && found->severity.empty() && found->column == 0) return std::nullopt;
  }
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
      R"(^(?i:(fatal )?error|usage:|panic:|killed|terminated|aborted)|(?i:segmentation fault)|\*\*\* |)"
      R"(errors prevented further|^Found [1-9]\d* error|^go: .*(requires|not found|cannot)|^pattern |)"
      R"(^tsc: The TypeScript Compiler)");
  return Matches(kBroken, line);
}

// The findings before such a line are not all that there are.
bool SaysUnfinished(std::string_view line) {
  static const RE2 kUnfinished(
      R"(^Traceback \(most recent|^\S+: .*(: (command )?not found|No such file or directory|Permission denied)$|)"
      R"(^\S*: No module named |^(panic|fatal error): |^(Killed|Terminated|Aborted|Segmentation fault)\b|)"
      R"(^\S+: (line )?\d+: +(\d+ +)?(Killed|Terminated|Aborted|Segmentation fault)|^\S+: fatal error: |)"
      R"(errors prevented further|^compilation terminated|(?i:internal compiler error)|INTERNAL ERROR|)"
      R"(^thread '.*' .*panicked at|^Exception in thread |^FATAL ERROR: |^Oops! Something went wrong|)"
      R"(^PLEASE submit a bug report|^Error while processing |^make(\[\d+\])?: \*\*\* .*(Killed|Terminated|Interrupt|Stop\.)$)");
  return Matches(kUnfinished, line);
}

// Whether a line that was not read has a place in a file and a severity all the same.
bool LooksLikeFinding(std::string_view line) {
  static const RE2 kFinding(
      R"(^\S.*\w\.\w+[:(]\[?\d+\b.*\b(warning|error)\b[^:]{0,20}:|^\S*\b(?i:warning|error)\b.*\w\.\w+[:(]\[?\d+[:,]\d)");
  return Matches(kFinding, line);
}

// Notes what the lines that are no findings say of the run.
class OtherLines {
 public:
  explicit OtherLines(absl::Status if_none) : if_none_(std::move(if_none)) {}

  void Take(std::string_view line, const LineReader& lines) {
    if (Trim(line).empty()) return;
    if (unfinished_.ok() && SaysUnfinished(line))
      unfinished_ = lines.Fail(
          "%s says that the tool did not finish, so this is no clean run; fix that, and run it "
          "again",
          Quoted(line));
    if (if_none_.ok() && SaysBroken(line))
      if_none_ =
          lines.Fail("it has no finding, and %s says that this is no clean run", Quoted(line));
    if (unread_.empty() && LooksLikeFinding(line))
      unread_ = Cat(lines.place(), ": ", Quoted(line),
                    " looks like a finding, in a form that is not read");
    if (first_.empty())
      first_ =
          Cat(lines.place(), ": taken for a clean run, since no line is a finding; the first is ",
              Quoted(line));
    says_clean_ = says_clean_ || SaysClean(line);
  }

  absl::Status Conclude(Run& run) const {
    RETURN_IF_ERROR(unfinished_);
    if (run.rows.size() == 0) RETURN_IF_ERROR(if_none_);
    if (!unread_.empty()) return Error("%s", unread_);
    if (run.rows.size() == 0 && !first_.empty() && !says_clean_) run.warnings.push_back(first_);
    return absl::OkStatus();
  }

 private:
  absl::Status unfinished_;
  absl::Status if_none_;
  std::string unread_;
  std::string first_;
  bool says_clean_ = false;
};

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
  diagnostics::OtherLines others(if_none);
  for (std::string_view line; !builder.full() && lines.Next(line);) {
    const std::optional<diagnostics::Diagnostic> found = diagnostics::Parse(line);
    if (!found) others.Take(line, lines);
    if (found &&
        (found->severity == "fatal error" || found->message.starts_with("internal compiler error")))
      return lines.Fail(
          "the compiler stopped at %s, so it has not found all; fix that, and run it again",
          Quoted(found->message));
    if (!found || (found->is_note() && found->rule.empty())) continue;
    // A header's finding is printed for each file that includes it.
    builder.StartPass();
    builder.Add(found->rule, found->file, found->line, found->column, found->message);
  }
  RETURN_IF_ERROR(lines.status());
  ASSIGN_OR_RETURN(Run run, std::move(builder).Finish());
  RETURN_IF_ERROR(others.Conclude(run));
  return run;
}

}  // namespace noworse
