#include "io/job.h"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <fstream>
#include <optional>
#include <thread>

#include "io/files.h"
#include "io/interrupt.h"
#include "io/shell.h"

namespace noworse {
namespace {

absl::Status CannotStart(int error) {
  return Error("cannot start a process: %s", std::strerror(error));
}

absl::Status OpenPipe(Descriptor& reading, Descriptor& writing) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return CannotStart(errno);
  reading.Reset(ends[0]);
  writing.Reset(ends[1]);
  return absl::OkStatus();
}

// posix_spawn cannot choose a core, and its child would inherit this process's peak memory.
absl::StatusOr<pid_t> Fork(const Job& job, pid_t group, int output) {
  std::vector<std::string> arguments = job.arguments;
  std::vector<std::string> changes = WithoutHookVariables(job.environment);
  changes.push_back(Cat("PWD=", AbsolutePath(job.folder)));
  std::vector<std::string> variables = EnvironmentWith(changes);
  const std::vector<char*> argv = Pointers(arguments);
  const std::vector<char*> envp = Pointers(variables);
  const std::string complaint = Cat("cannot run ", arguments[0], " in ", AbsolutePath(job.folder));
  cpu_set_t cores{};
  if (job.core != kAnyCore) CPU_SET(job.core, &cores);
  const pid_t id = fork();
  if (id != 0) return id > 0 ? absl::StatusOr<pid_t>(id) : CannotStart(errno);
  setpgid(0, group);
  if (job.core != kAnyCore) sched_setaffinity(0, sizeof(cores), &cores);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  if (job.folder.empty() || chdir(job.folder.c_str()) == 0)
    execvpe(argv[0], argv.data(), envp.data());
  constexpr int kNotFound = 127;
  _exit(write(STDERR_FILENO, complaint.data(), complaint.size()) < 0 ? kNotFound - 1 : kNotFound);
}

// Keeps the end of a job's output, and stops the job when that is due.
class Supervisor {
 public:
  Supervisor(const Job& job, pid_t group) : job_(job), group_(group) {}

  // Returns once `ended` is closed.
  void Watch(int output, int ended) {
    constexpr int kMillisecondsBetweenLooks = 20;
    std::array<pollfd, 2> watched = {{{output, POLLIN, 0}, {ended, POLLIN, 0}}};
    while (watched[1].revents == 0) {
      poll(watched.data(), watched.size(), kMillisecondsBetweenLooks);
      if (watched[0].revents != 0 && !Drain(output)) watched[0].fd = -1;
      if (watched[1].revents == 0) StopIfDue();
    }
  }

  absl::StatusOr<Ended> Finish(Ended ended) && {
    if (InterruptGuard::interrupted()) return absl::CancelledError("interrupted");
    if (is_late_) return absl::DeadlineExceededError("ran out of time");
    if (stopped_at_) ended.status = 0;
    ended.output = output_.substr(output_.size() - std::min(output_.size(), job_.kept_bytes));
    return ended;
  }

 private:
  // Takes all that the pipe can hold. Returns whether it is still open.
  bool Drain(int output) {
    const ssize_t count = read(output, buffer_.data(), buffer_.size());
    output_.append(buffer_.data(), std::max<ssize_t>(count, 0));
    if (output_.size() > 2 * job_.kept_bytes) output_.erase(0, output_.size() - job_.kept_bytes);
    return count != 0;
  }

  // SIGTERM comes first, so that a build can remove a file that it has half written.
  void StopIfDue() {
    const Clock::time_point now = Clock::now();
    if (stopped_at_) {
      if (now > *stopped_at_ + std::chrono::seconds(1)) kill(-group_, SIGKILL);
      return;
    }
    is_late_ = now > job_.deadline;
    if (is_late_ || InterruptGuard::interrupted() ||
        (job_.has_done_enough && job_.has_done_enough())) {
      kill(-group_, SIGTERM);
      stopped_at_ = now;
    }
  }

  const Job& job_;
  pid_t group_;
  std::vector<char> buffer_ = std::vector<char>(size_t{64} << 10);
  std::string output_;
  std::optional<Clock::time_point> stopped_at_;
  bool is_late_ = false;
};

double Nanoseconds(timeval time) {
  return 1e9 * static_cast<double>(time.tv_sec) + 1e3 * static_cast<double>(time.tv_usec);
}

// The scheduler's figures can be read only until the process is reaped.
Ended AwaitEnd(pid_t id, Clock::time_point start) {
  siginfo_t info{};
  while (waitid(P_PID, id, &info, WEXITED | WNOWAIT) < 0 && errno == EINTR) {
  }
  Usage usage = {.wall = 1e9 * Seconds(Clock::now() - start).count()};
  std::ifstream(absl::StrFormat("/proc/%d/schedstat", id)) >> usage.main_cpu >> usage.queued;
  int raw = 0;
  rusage used{};
  wait4(id, &raw, 0, &used);
  usage.cpu = Nanoseconds(used.ru_utime) + Nanoseconds(used.ru_stime);
  usage.peak_bytes = 1024 * static_cast<double>(used.ru_maxrss);
  usage.voluntary_switches = static_cast<double>(used.ru_nvcsw);
  usage.involuntary_switches = static_cast<double>(used.ru_nivcsw);
  return {.status = WIFSIGNALED(raw) ? 128 + WTERMSIG(raw) : WEXITSTATUS(raw), .usage = usage};
}

}  // namespace

Deadline After(Seconds time) {
  constexpr Seconds kLongest = std::chrono::years(10);
  return Clock::now() + std::chrono::duration_cast<Clock::duration>(std::min(time, kLongest));
}

// The leader is a shell that reads a pipe from noworse, and ends the group when that closes.
absl::StatusOr<std::unique_ptr<ProcessGroup>> ProcessGroup::Create() {
  std::unique_ptr<ProcessGroup> group(new ProcessGroup);
  Descriptor theirs;
  RETURN_IF_ERROR(OpenPipe(theirs, group->lifeline_));
  std::vector<std::string> arguments = {
      "sh", "-c", "trap '' TERM HUP; exec >/dev/null 2>&1; read _; kill 0; sleep 1; kill -9 0"};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, theirs.get(), STDIN_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const int failure = posix_spawn(&group->leader_, "/bin/sh", &actions, &attributes,
                                  Pointers(arguments).data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) return CannotStart(failure);
  return group;
}

ProcessGroup::~ProcessGroup() {
  if (leader_ <= 0) return;
  kill(-leader_, SIGKILL);
  waitpid(leader_, nullptr, 0);
}

std::vector<int> UsableCores() {
  cpu_set_t set{};
  if (sched_getaffinity(0, sizeof(set), &set) != 0) return {kAnyCore};
  std::vector<int> cores;
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &set)) cores.push_back(core);
  }
  return cores;
}

std::string Ended::Complaint() const {
  constexpr int kMostLines = 30;
  constexpr size_t kMostBytes = 8000;
  const std::string_view end =
      Trim(std::string_view(output).substr(output.size() - std::min(output.size(), kMostBytes)));
  size_t start = end.size();
  for (int lines = 0; lines < kMostLines && start != std::string_view::npos && start > 0; ++lines)
    start = end.rfind('\n', start - 1);
  return absl::StrFormat("exited with status %d%s%s", status, end.empty() ? "" : ":\n",
                         start == std::string_view::npos ? end : TrimLeft(end.substr(start)));
}

absl::StatusOr<Ended> RunJob(const Job& job) {
  if (InterruptGuard::interrupted()) return absl::CancelledError("interrupted");
  if (Clock::now() > job.deadline) return absl::DeadlineExceededError("ran out of time");
  std::unique_ptr<ProcessGroup> own;
  if (job.group == nullptr) {
    ASSIGN_OR_RETURN(own, ProcessGroup::Create());
  }
  const pid_t group = own ? own->id() : job.group->id();
  std::array<Descriptor, 2> output;
  std::array<Descriptor, 2> end;
  RETURN_IF_ERROR(OpenPipe(output[0], output[1]));
  RETURN_IF_ERROR(OpenPipe(end[0], end[1]));
  Supervisor supervisor(job, group);
  const Clock::time_point start = Clock::now();
  ASSIGN_OR_RETURN(const pid_t id, Fork(job, group, output[1].get()));
  setpgid(id, group);
  output[1].Reset();
  std::thread watcher(&Supervisor::Watch, &supervisor, output[0].get(), end[0].get());
  Ended ended = AwaitEnd(id, start);
  end[1].Reset();
  watcher.join();
  return std::move(supervisor).Finish(std::move(ended));
}

}  // namespace noworse
