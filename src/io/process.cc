#include "io/process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include "base/text.h"
#include "io/files.h"
#include "io/spawning.h"

namespace noworse {
namespace {

// Input goes through a socket, since a write to one can decline SIGPIPE.
bool Connect(Descriptor& ours, Descriptor& theirs, bool for_input) {
  std::array<int, 2> ends{};
  const int result = for_input ? socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data())
                               : pipe2(ends.data(), O_CLOEXEC);
  if (result != 0) return false;
  ours.Reset(ends[0]);
  theirs.Reset(ends[1]);
  return true;
}

// A running program, whose input is fed and whose standard error is kept while its output is read.
class Child final : public ByteSource {
 public:
  Child() = default;
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() override {
    if (id_ > 0) kill(id_, SIGTERM);
    out_.Reset();
    err_.Reset();
    Wait();
  }

  absl::Status Start(const Command& command) {
    program_ = command.arguments.at(0);
    input_ = command.input;
    most_silence_ = command.most_silence;
    if (!command.folder.empty() && !IsFolder(command.folder)) {
      return Error("cannot run %s: there is no folder %s", program_, command.folder);
    }
    std::array<Descriptor, 3> theirs;
    if (!Connect(in_, theirs[0], true) || !Connect(out_, theirs[1], false) ||
        !Connect(err_, theirs[2], false)) {
      return Error("cannot run %s: %s", program_, std::strerror(errno));
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (input_.empty()) {
      in_.Reset();
      posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    } else {
      posix_spawn_file_actions_adddup2(&actions, theirs[0].get(), STDIN_FILENO);
    }
    posix_spawn_file_actions_adddup2(&actions, theirs[1].get(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, theirs[command.merge_output ? 1 : 2].get(),
                                     STDERR_FILENO);
    if (!command.folder.empty())
      posix_spawn_file_actions_addchdir_np(&actions, command.folder.c_str());
    std::vector<std::string> arguments = command.arguments;
    std::vector<std::string> variables = EnvironmentWith(command.environment);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    if (most_silence_.count() > 0) posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    const int failure = posix_spawnp(&id_, program_.c_str(), &actions, &attributes,
                                     Pointers(arguments).data(), Pointers(variables).data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (failure == 0) return absl::OkStatus();
    id_ = 0;
    return {failure == ENOENT ? absl::StatusCode::kNotFound : absl::StatusCode::kInvalidArgument,
            Cat("cannot run ", program_, ": ", std::strerror(failure))};
  }

  // Returns 0 once both of the program's outputs are closed.
  size_t Pump(std::span<char> into) {
    while (out_.open() || err_.open()) {
      std::array<pollfd, 3> watched = {
          {{in_.get(), POLLOUT, 0}, {err_.get(), POLLIN, 0}, {out_.get(), POLLIN, 0}}};
      const int ready =
          poll(watched.data(), watched.size(),
               most_silence_.count() > 0 ? static_cast<int>(most_silence_.count()) : -1);
      if (ready == 0) {
        kill(-id_, SIGTERM);
        timed_out_ = true;
        return 0;
      }
      if (ready < 0) continue;
      if (watched[0].revents != 0) Feed();
      if (watched[1].revents != 0) errors_.append(into.data(), ReadSome(err_, into));
      if (watched[2].revents == 0) continue;
      if (const size_t count = ReadSome(out_, into)) return count;
    }
    return 0;
  }

  int Wait() {
    in_.Reset();
    if (id_ <= 0) return status_;
    int raw = 0;
    while (waitpid(id_, &raw, 0) < 0 && errno == EINTR) {
    }
    id_ = 0;
    return status_ = WIFSIGNALED(raw) ? 128 + WTERMSIG(raw) : WEXITSTATUS(raw);
  }

  absl::StatusOr<size_t> Read(std::span<char> into) override {
    const size_t count = Pump(into);
    if (count > 0 || Wait() == 0) return count;
    return Error("%s exited with status %d: %s", program_, status_, Trim(errors_));
  }

  std::string& errors() { return errors_; }
  bool timed_out() const { return timed_out_; }

 private:
  void Feed() {
    const ssize_t count =
        send(in_.get(), input_.data(), input_.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    if (count > 0) input_.remove_prefix(count);
    if (input_.empty() || (count < 0 && errno != EAGAIN && errno != EINTR)) in_.Reset();
  }

  static size_t ReadSome(Descriptor& from, std::span<char> into) {
    const ssize_t count = read(from.get(), into.data(), into.size());
    if (count == 0 || (count < 0 && errno != EINTR)) from.Reset();
    return std::max<ssize_t>(count, 0);
  }

  std::string program_;
  std::string_view input_;
  std::chrono::milliseconds most_silence_{0};
  bool timed_out_ = false;
  pid_t id_ = 0;
  int status_ = 0;
  Descriptor in_;
  Descriptor out_;
  Descriptor err_;
  std::string errors_;
};

}  // namespace

absl::StatusOr<Completed> RunCommand(const Command& command) {
  Child child;
  RETURN_IF_ERROR(child.Start(command));
  Completed completed;
  std::vector<char> buffer(size_t{64} << 10);
  while (const size_t count = child.Pump(buffer)) completed.out.append(buffer.data(), count);
  completed.status = child.Wait();
  completed.err = std::move(child.errors());
  completed.timed_out = child.timed_out();
  return completed;
}

absl::StatusOr<ByteSourcePtr> StreamCommand(const Command& command) {
  auto child = std::make_unique<Child>();
  RETURN_IF_ERROR(child->Start(command));
  return child;
}

std::string GetEnvironment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace noworse
