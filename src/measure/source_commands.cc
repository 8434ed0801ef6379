#include "measure/source_commands.h"

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "base/text.h"
#include "io/files.h"
#include "io/interrupt.h"
#include "io/process.h"
#include "io/shell.h"

namespace noworse {
namespace {

std::string_view LastLines(std::string_view output) {
  constexpr int kMostLines = 30;
  constexpr size_t kMostBytes = 8000;
  output = TrimRight(output.substr(output.size() - std::min(output.size(), kMostBytes)));
  size_t start = output.size();
  for (int lines = 0; lines < kMostLines && start != std::string_view::npos && start > 0; ++lines)
    start = output.rfind('\n', start - 1);
  return start == std::string_view::npos ? output : TrimLeft(output.substr(start));
}

absl::Status RunShell(const Source& source, std::string_view key, const std::string& line,
                      const std::string& folder) {
  ASSIGN_OR_RETURN(const Completed completed, RunCommand({.arguments = {"sh", "-c", line},
                                                          .folder = folder,
                                                          .environment = WithoutHookVariables(),
                                                          .merge_output = true,
                                                          .stop = &InterruptGuard::interrupted()}));
  if (InterruptGuard::interrupted()) return absl::CancelledError("interrupted");
  if (completed.status == 0) return absl::OkStatus();
  const std::string_view output = LastLines(completed.out);
  return Error("%s`%s` of source %s exited with status %d%s%s", source.place.Prefix(), key,
               Quoted(source.name), completed.status, output.empty() ? "" : ":\n", output);
}

// Moves files out of sight, and puts back those that nothing has replaced.
class SetAside {
 public:
  SetAside() = default;
  SetAside(const SetAside&) = delete;
  SetAside& operator=(const SetAside&) = delete;
  ~SetAside() {
    for (const std::string& path : paths_) {
      // NOLINTNEXTLINE(bugprone-unused-return-value): there is nobody left to tell.
      PathExists(path) ? std::remove(Hidden(path).c_str())
                       : std::rename(Hidden(path).c_str(), path.c_str());
    }
  }

  absl::Status Add(const std::string& path) {
    if (std::rename(path.c_str(), Hidden(path).c_str()) != 0)
      return Error("%s: cannot move the old output aside: %s", path, std::strerror(errno));
    paths_.push_back(path);
    return absl::OkStatus();
  }

 private:
  static std::string Hidden(const std::string& path) {
    return JoinPath(FolderOf(path), Cat(".", FileNameOf(path), ".noworse-old"));
  }

  std::vector<std::string> paths_;
};

}  // namespace

absl::Status SetUp(const Source& source, const std::string& folder) {
  return source.setup.empty() ? absl::OkStatus() : RunShell(source, "setup", source.setup, folder);
}

absl::StatusOr<std::vector<RunPtr>> Measure(const Source& source, const std::string& folder,
                                            const InputOptions& options) {
  SetAside old_outputs;
  for (const std::string& path : FilesOf(source, folder)) RETURN_IF_ERROR(old_outputs.Add(path));
  RETURN_IF_ERROR(RunShell(source, "run", source.run, folder));
  if (FilesOf(source, folder).empty()) {
    return Error(
        "%s`run` of source %s did not write %s; a file from before is not taken for a new one",
        source.place.Prefix(), Quoted(source.name), Join(source.files, ", "));
  }
  return ReadSource(source, folder, options);
}

}  // namespace noworse
