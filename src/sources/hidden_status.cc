#include "sources/hidden_status.h"

#include <re2/re2.h>

#include <algorithm>
#include <csignal>
#include <optional>

#include "base/text.h"
#include "io/numbers.h"
#include "io/shell.h"

namespace noworse {

// Only bash tells each status of a pipeline. The options make it behave as other shells do.
absl::StatusOr<HiddenStatus> HiddenStatus::Watch(Job& job) {
  static const RE2 kIgnoresStatus(R"((\|\||;|\n)\s*(true|:|exit 0)\s*$)");
  static const RE2 kPipe(R"([^|]\|[^|])");
  std::string line(TrimRight(job.arguments.back()));
  const bool ignores = RE2::Replace(&line, kIgnoresStatus, "");
  const bool has_pipe = RE2::PartialMatch(line, kPipe) && !FindProgram("bash").empty();
  HiddenStatus hidden;
  if (!ignores && !has_pipe) return hidden;
  hidden.is_ignored_ = ignores;
  hidden.has_grep_ = Contains(line, "grep");
  ASSIGN_OR_RETURN(hidden.scratch_, TempFolder::Create());
  job.arguments = {"sh"};
  if (has_pipe) job.arguments = {"bash", "--posix", "-O", "xpg_echo"};
  job.arguments.emplace_back("-c");
  job.arguments.push_back(
      Cat(line, "\nset -- $? ", has_pipe ? "${PIPESTATUS[*]}" : "", "; echo $* >",
          ShellQuoted(JoinPath(hidden.scratch_->path(), "statuses")), ignores ? "" : "; exit $1"));
  return hidden;
}

int HiddenStatus::Highest() const {
  if (!scratch_) return 0;
  const std::string statuses = ReadFile(JoinPath(scratch_->path(), "statuses")).value_or("");
  int highest = 0;
  for (const std::string_view word : Words(statuses)) {
    const auto status = static_cast<int>(ParseUnsigned(word).value_or(0));
    if (status != 128 + SIGPIPE && (status != 1 || !has_grep_)) highest = std::max(highest, status);
  }
  return highest;
}

}  // namespace noworse
