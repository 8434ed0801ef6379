// Describes the process's streams, and hands over to RunCli().

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <iostream>
#include <tuple>
#include <vector>

#include "cli/cli.h"
#include "io/shell.h"

namespace {

bool WantsColour() {
  using noworse::GetEnvironment;
  if (!GetEnvironment("NO_COLOR").empty()) return false;
  const std::string forced = GetEnvironment("CLICOLOR_FORCE");
  return (!forced.empty() && forced != "0") ||
         (isatty(STDOUT_FILENO) != 0 && GetEnvironment("TERM") != "dumb");
}

size_t TerminalWidth() {
  winsize size{};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

bool OutputsShareDestination() {
  struct stat out{};
  struct stat err{};
  return fstat(STDOUT_FILENO, &out) == 0 && fstat(STDERR_FILENO, &err) == 0 &&
         out.st_dev == err.st_dev && out.st_ino == err.st_ino;
}

// A closed standard stream would lend its number to the next pipe.
void OpenClosedStreams() {
  int descriptor = 0;
  do {
    descriptor = open("/dev/null", O_RDONLY);
  } while (descriptor >= 0 && descriptor <= STDERR_FILENO);
  if (descriptor >= 0) close(descriptor);
}

}  // namespace

int main(int argc, char** argv) {
  std::ios::sync_with_stdio(false);
  // A write past `ulimit -f` then fails as on a full disk. Children would inherit SIG_IGN.
  std::ignore = std::signal(SIGXFSZ, [](int) {});
  // While SIGCHLD is ignored, a child's exit status is lost.
  std::ignore = std::signal(SIGCHLD, SIG_DFL);
  OpenClosedStreams();
  const noworse::Console console = {.out = std::cout,
                                    .err = std::cerr,
                                    .colour = WantsColour(),
                                    .width = TerminalWidth(),
                                    .err_is_terminal = isatty(STDERR_FILENO) != 0,
                                    .shared_destination = OutputsShareDestination()};
  return noworse::RunCli(std::vector<std::string>(argv + 1, argv + argc), console);
}
