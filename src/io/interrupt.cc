#include "io/interrupt.h"

#include <array>

namespace noworse {
namespace {

constexpr std::array kStoppingSignals = {SIGINT, SIGTERM, SIGHUP};

// A signal handler can reach nothing but a global.
std::atomic<bool> interrupt_flag = false;

void NoteInterrupt(int /*signal*/) { interrupt_flag = true; }

}  // namespace

InterruptGuard::InterruptGuard() : replaced_(kStoppingSignals.size()) {
  struct sigaction action{};
  action.sa_handler = NoteInterrupt;
  action.sa_flags = SA_RESTART;
  for (size_t i = 0; i < kStoppingSignals.size(); ++i)
    sigaction(kStoppingSignals[i], &action, &replaced_[i]);
}

InterruptGuard::~InterruptGuard() {
  for (size_t i = 0; i < kStoppingSignals.size(); ++i)
    sigaction(kStoppingSignals[i], &replaced_[i], nullptr);
  interrupt_flag = false;
}

const std::atomic<bool>& InterruptGuard::interrupted() { return interrupt_flag; }

}  // namespace noworse
