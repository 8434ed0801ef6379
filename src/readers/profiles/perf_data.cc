// perf.data holds addresses, not names, so perf itself reads it, where the binaries are.

#include <optional>
#include <utility>
#include <vector>

#include "base/text.h"
#include "io/files.h"
#include "io/job.h"
#include "readers/profiles/formats.h"

namespace noworse {
namespace {

constexpr size_t kHeaderBytes = size_t{256} << 10;

// perf cannot read standard input again, nor a file that was compressed afterwards.
bool IsPerfDataOnDisk(const Input& input) {
  if (input.path() == "-" || input.size_hint() == 0) return false;
  absl::StatusOr<ByteSourcePtr> bytes = OpenBytes(input.path());
  if (!bytes.ok()) return false;
  const absl::StatusOr<std::string> first = Peek(*bytes, input.first_bytes().size());
  return first.ok() && *first == input.first_bytes();
}

// The event that was asked for first, as `perf report` shows it. Which one is sampled first
// differs from run to run. Empty if there is no choice to make.
std::string FirstEventIn(std::string_view header) {
  std::vector<std::string_view> events;
  while (!header.empty()) {
    std::string_view line = ConsumeUntil(header, '\n');
    if (ConsumePrefix(line, "# event : name = ") && !line.starts_with("dummy")) {
      events.push_back(line.substr(0, line.find(", ")));
    }
  }
  return std::string(events.size() > 1 ? events[0] : "");
}

}  // namespace

bool IsPerfData(std::string_view first_bytes) {
  return first_bytes.starts_with("PERFILE2") || first_bytes.starts_with("2ELIFREP");
}

absl::StatusOr<Run> ReadPerfData(Input& input, const ReadOptions& options) {
  if (!IsPerfData(input.first_bytes())) {
    return Error("%s:1: not a perf.data file; for perf's text, leave out --input-format",
                 input.path());
  }
  std::string path = input.path();
  std::optional<TempFolder> folder;
  if (!IsPerfDataOnDisk(input)) {
    ASSIGN_OR_RETURN(const std::string bytes, input.ReadBytes());
    ASSIGN_OR_RETURN(folder, TempFolder::Create());
    path = JoinPath(folder->path(), "perf.data");
    RETURN_IF_ERROR(WriteFileAtomically(path, bytes));
  }
  // Without DEBUGINFOD_URLS, perf stays off the network.
  absl::StatusOr<ByteSourcePtr> output =
      StreamJob({.arguments = {"perf", "script", "--header", "--no-inline", "--input", path},
                 .environment = {"LC_ALL=C", "DEBUGINFOD_URLS"}});
  if (absl::IsNotFound(output.status())) {
    return Error(
        "%s: only perf can read perf.data, and it is not on the PATH; install it, or give noworse "
        "the output of `perf script` from the machine that recorded",
        input.path());
  }
  if (!output.ok()) return Error("%s: %s", input.path(), Message(output.status()));
  ASSIGN_OR_RETURN(Input script, Input::FromSource(input.path(), *std::move(output)));
  ASSIGN_OR_RETURN(const std::string_view header, script.Head(kHeaderBytes));
  return ReadPerfScript(script,
                        {.event = options.event.empty() ? FirstEventIn(header) : options.event});
}

}  // namespace noworse
