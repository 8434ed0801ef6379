#include "io/spawn.h"

#include <absl/strings/numbers.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <mutex>
#include <string>
#include <vector>

#include "base/text.h"
#include "io/files.h"

namespace noworse {
namespace {

std::vector<std::string> EnvironmentWith(const std::vector<std::string>& changes) {
  std::vector<std::string> variables;
  for (char** variable = environ; *variable != nullptr; ++variable)
    variables.emplace_back(*variable);
  for (const std::string& change : changes) {
    const std::string prefix = change.substr(0, change.find('=')) + "=";
    std::erase_if(variables,
                  [&](const std::string& variable) { return variable.starts_with(prefix); });
    if (Contains(change, "=")) variables.push_back(change);
  }
  return variables;
}

std::vector<char*> Pointers(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  std::ranges::transform(strings, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

// All that the child needs. It is made beforehand, since the child may not allocate.
struct Launch {
  const Job& job;
  std::string program;
  pid_t group;
  std::array<int, 3> streams;
  std::vector<char*> arguments;
  std::vector<char*> variables;
  int failures;  // The child writes its errno here if it cannot start the program.
};

[[noreturn]] void BecomeProgram(const Launch& launch) {
  if (launch.group != kOurGroup) setpgid(0, launch.group);
  if (launch.job.core != kAnyCore) {
    cpu_set_t cores{};
    CPU_SET(launch.job.core, &cores);
    sched_setaffinity(0, sizeof(cores), &cores);
  }
  for (int number = 0; const int stream : launch.streams)
    dup2(stream >= 0 ? stream : open("/dev/null", O_RDWR | O_CLOEXEC), number++);
  if (launch.job.folder.empty() || chdir(launch.job.folder.c_str()) == 0)
    execvpe(launch.program.c_str(), launch.arguments.data(), launch.variables.data());
  const int error = errno;
  _exit(write(launch.failures, &error, sizeof(error)) < 0 ? 2 : 1);
}

[[gnu::noinline]] pid_t StartChild(const Launch& launch) {
  // NOLINTNEXTLINE(bugprone-unsafe-functions): posix_spawn() cannot choose the core.
  const pid_t id = vfork();
  if (id == 0) BecomeProgram(launch);
  return id;
}

// While one of these lives, the orphans of noworse's children become its own children.
class Adoption {
 public:
  Adoption() { Count(1); }
  Adoption(const Adoption&) = delete;
  Adoption& operator=(const Adoption&) = delete;
  ~Adoption() { Count(-1); }

 private:
  static void Count(int more) {
    static std::mutex mutex;
    static int count = 0;
    const std::lock_guard guard(mutex);
    count += more;
    prctl(PR_SET_CHILD_SUBREAPER, count > 0 ? 1UL : 0UL);
  }
};

}  // namespace

absl::Status OpenPipe(Descriptor& reading, Descriptor& writing) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    return Error("cannot start a process: %s", std::strerror(errno));
  reading.Reset(ends[0]);
  writing.Reset(ends[1]);
  return absl::OkStatus();
}

absl::StatusOr<pid_t> Spawn(const Job& job, pid_t group, const std::array<int, 3>& streams) {
  std::vector<std::string> arguments = job.arguments;
  if (!job.folder.empty() && !IsFolder(job.folder))
    return Error("cannot run %s: there is no folder %s", arguments.at(0), job.folder);
  std::vector<std::string> variables = EnvironmentWith(job.environment);
  std::array<Descriptor, 2> failures;
  RETURN_IF_ERROR(OpenPipe(failures[0], failures[1]));

  // execvpe() would search noworse's own PATH, and not the job's.
  const std::string found = FindProgram(arguments.at(0), AbsolutePath(job.folder), job.environment);
  const pid_t id =
      StartChild({job, found.empty() || Contains(arguments[0], "/") ? arguments[0] : found, group,
                  streams, Pointers(arguments), Pointers(variables), failures[1].get()});
  int error = id < 0 ? errno : 0;
  failures[1].Reset();
  while (read(failures[0].get(), &error, sizeof(error)) < 0 && errno == EINTR) {
  }
  if (error == 0) return id;
  if (id > 0) waitpid(id, nullptr, 0);
  const std::string message = Cat("cannot run ", arguments[0], ": ", std::strerror(error));
  return error == ENOENT ? absl::NotFoundError(message) : Error("%s", message);
}

absl::StatusOr<pid_t> SpawnHeld(const Job& job, pid_t group, const std::array<int, 3>& streams,
                                Descriptor& hold) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    return Error("cannot start a process: %s", std::strerror(errno));
  hold.Reset(ends[0]);
  Descriptor theirs;
  theirs.Reset(ends[1]);
  Job shell = job;
  shell.arguments.insert(
      shell.arguments.begin(),
      {"/bin/sh", "-c", R"(exec 3<&0; { read -r _ <&3; exec "$@" 3<&-; } & echo $! >&3)", "sh"});
  const Adoption adoption;
  ASSIGN_OR_RETURN(const pid_t parent, Spawn(shell, group, {theirs.get(), streams[1], streams[2]}));
  theirs.Reset();
  while (waitpid(parent, nullptr, 0) < 0 && errno == EINTR) {
  }
  std::array<char, 32> text{};
  pid_t id = 0;
  if (recv(hold.get(), text.data(), text.size() - 1, MSG_DONTWAIT) <= 0 ||
      !absl::SimpleAtoi(text.data(), &id))
    return Error("cannot run %s: its shell did not start it", job.arguments.at(0));
  return id;
}

}  // namespace noworse
