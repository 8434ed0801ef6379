#pragma once

#include <atomic>
#include <csignal>
#include <vector>

// Turns the signals that would end the process into a flag, so that destructors can clean up.
namespace noworse {

// While one lives, SIGINT, SIGTERM and SIGHUP only set the flag.
class InterruptGuard {
 public:
  InterruptGuard();
  InterruptGuard(const InterruptGuard&) = delete;
  InterruptGuard& operator=(const InterruptGuard&) = delete;
  ~InterruptGuard();

  static const std::atomic<bool>& interrupted();

 private:
  std::vector<struct sigaction> replaced_;
};

}  // namespace noworse
