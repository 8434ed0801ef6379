// The log of a compiler or a linter, with a finding on some of its lines.

#include <re2/re2.h>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "io/json.h"
#include "io/lines.h"
#include "model/findings.h"
#include "model/names.h"
#include "readers/findings/diagnostic_line.h"
#include "readers/findings/formats.h"
#include "readers/other_tools.h"

namespace noworse {
namespace diagnostics {
namespace {

bool Matches(const RE2& expression, std::string_view line) {
  return RE2::PartialMatch({line.data(), line.size()}, expression);
}

bool SaysClean(std::string_view line) {
  return line.starts_with("Success: no issues found") || line == "All checks passed!" ||
         line.starts_with("0 errors, 0 warnings, 0 ");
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
      R"(^\[ERROR\] COMPILATION ERROR|^Fatal Error: |^PLEASE submit a bug report|^Error while processing |^make(\[\d+\])?: \*\*\* .*(Killed|Terminated|Interrupt|Stop\.)$)");
  return Matches(kUnfinished, line);
}

// Whether a line that was not read has a place in a file and a severity all the same.
bool LooksLikeFinding(std::string_view line) {
  static const RE2 kFinding(
      R"(^\S.*\w\.\w+[:(]\[?\d+\b.*\b(warning|error)\b[^:]{0,20}:|^\S*\b(?i:warning|error)\b.*\w\.\w+[:(]\[?\d+[:,]\d|)"
      R"(^\s*\S+\.\w+:\d+(:\d+)?:? +\W{0,3}(?i:warning|error)\b|^\S+\.\w+:\S*\d:\d+:? \S|^\s*--> \S+:\d+:\d+$|^\s+\d+:\d+\s+(warning|error)\s|)"
      R"(^[^:]+ : (warning|error) ?:|^::(warning|error) .*\bfile=)");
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
    run.says_clean = says_clean_;
    return absl::OkStatus();
  }

 private:
  absl::Status unfinished_;
  absl::Status if_none_;
  std::string unread_;
  std::string first_;
  bool says_clean_ = false;
};

// Some tools spread a finding over several lines, so each is kept until the next begins.
class LogReader {
 public:
  LogReader(Input& input, absl::Status if_none)
      : lines_(input), builder_(input.path()), others_(std::move(if_none)) {}

  absl::StatusOr<Run> Read() && {
    for (std::string_view line; !builder_.full() && lines_.Next(line);) RETURN_IF_ERROR(Take(line));
    RETURN_IF_ERROR(lines_.status());
    Flush();
    ASSIGN_OR_RETURN(Run run, std::move(builder_).Finish());
    RETURN_IF_ERROR(others_.Conclude(run));
    return run;
  }

 private:
  enum class Awaited : uint8_t { kNothing, kMessage, kRule };

  absl::Status Take(std::string_view line) {
    if (Continues(line)) return absl::OkStatus();
    const std::optional<Diagnostic> found = Parse(line);
    if (!found) {
      const bool is_place = ParseLonePlace(line).has_value();
      if (is_place) Keep(line, Awaited::kMessage);
      if (!is_place) others_.Take(line, lines_);
      return absl::OkStatus();
    }
    if (found->severity == "fatal error" || found->message.starts_with("internal compiler error"))
      return lines_.Fail(
          "the compiler stopped at %s, so it has not found all; fix that, and run it again",
          Quoted(found->message));
    Flush();
    if (found->rule.empty() && IsSpace(line[0])) {
      Keep(line, Awaited::kRule);
    } else if (!found->is_note() || !found->rule.empty()) {
      Add(*found, line);
    }
    return absl::OkStatus();
  }

  // Pyright names the rule at the end of a message's last line. gfortran may give two places first.
  bool Continues(std::string_view line) {
    if (awaited_ == Awaited::kMessage && ParseLonePlace(line)) return true;
    const bool is_rest = awaited_ == Awaited::kMessage
                             ? ParseLoneMessage(line, kept_)
                             : awaited_ == Awaited::kRule &&
                                   (line.starts_with("    ") || line.starts_with("  \u00a0"));
    if (!is_rest) return false;
    if (awaited_ == Awaited::kRule) kept_.rule = ConsumeRule(line, " (", ')');
    if (awaited_ == Awaited::kMessage || !kept_.rule.empty()) {
      Add(kept_, kept_line_);
      awaited_ = Awaited::kNothing;
    }
    return true;
  }

  void Keep(std::string_view line, Awaited awaited) {
    Flush();
    kept_line_ = line;
    kept_ = *(awaited == Awaited::kRule ? Parse(kept_line_) : ParseLonePlace(kept_line_));
    awaited_ = awaited;
  }

  void Flush() {
    if (std::exchange(awaited_, Awaited::kNothing) == Awaited::kRule) Add(kept_, kept_line_);
  }

  // A header's finding is printed for each file that includes it, and counts once. In a notebook
  // only the text of the line tells two places apart.
  void Add(const Diagnostic& found, std::string_view line) {
    if (found.file.ends_with(".ipynb") && found.line == 0 && !cells_.emplace(line).second) return;
    if (!found.file.ends_with(".ipynb")) builder_.StartPass();
    builder_.Add(found.rule, found.file, found.line, found.column, found.message);
  }

  LineReader lines_;
  FindingsBuilder builder_;
  OtherLines others_;
  Awaited awaited_ = Awaited::kNothing;
  std::string kept_line_;
  Diagnostic kept_;  // It points into that line.
  Names cells_;
};

bool ReadsAsSentence(const Diagnostic& found) {
  return found.column > 0 && Contains(found.message, " ") && IsLetter(found.message[0]);
}

}  // namespace
}  // namespace diagnostics

bool IsDiagnostics(std::string_view head) {
  constexpr size_t kLinesToJudgeBy = 20'000;
  size_t bare = 0;
  size_t others = 0;
  bool has_place = false;
  while (!head.empty() && others < kLinesToJudgeBy) {
    const std::string_view line = ConsumeUntil(head, '\n');
    const std::optional<diagnostics::Diagnostic> found = diagnostics::Parse(line);
    has_place = has_place || diagnostics::ParseLonePlace(line);
    if (diagnostics::SaysClean(line) || (has_place && line.starts_with("Warning: ")) ||
        (found && !(found->severity.empty() && found->rule.empty())))
      return true;
    if (found && diagnostics::ReadsAsSentence(*found)) {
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
  return diagnostics::LogReader(input, if_none).Read();
}

}  // namespace noworse
