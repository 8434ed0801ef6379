#include "git/network.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <thread>

#include "base/status.h"
#include "base/text.h"
#include "io/numbers.h"
#include "io/shell.h"

namespace noworse {
namespace {

bool MayPass(const Ended& failure) {
  constexpr std::array kSigns = {"error: 5",         "error: 408",        "error: 429",
                                 "RPC failed",       "early EOF",         "unexpected disconnect",
                                 "Connection reset", "timed out",         "Could not resolve host",
                                 "Empty reply",      "Failed to connect", "Recv failure"};
  return std::ranges::any_of(kSigns, [&](const char* sign) { return Contains(failure.err, sign); });
}

std::chrono::seconds MostSilence() {
  constexpr uint64_t kUsual = 60;
  constexpr uint64_t kDay = 86'400;
  return std::chrono::seconds(
      std::min(ParseUnsigned(GetEnvironment("NOWORSE_GIT_TIMEOUT")).value_or(kUsual), kDay));
}

}  // namespace

absl::StatusOr<Ended> Network::Try(std::vector<std::string> arguments, std::string_view input,
                                   const std::string& setting) const {
  using std::chrono_literals::operator""ms;
  constexpr std::array kWaits = {500ms, 3000ms};
  const bool attended = isatty(STDERR_FILENO) != 0;
  // Progress tells a long transfer from a hang. Git reports it only on a pack that it keeps.
  if (arguments[0] != "ls-remote") arguments.insert(arguments.begin() + 1, "--progress");
  if (!attended) arguments.insert(arguments.begin(), {"-c", "fetch.unpackLimit=1"});
  if (!setting.empty()) arguments.insert(arguments.begin(), {"-c", setting});
  if (attended) return git_.Try(std::move(arguments), input);

  for (size_t attempt = 0; !hung_; ++attempt) {
    ASSIGN_OR_RETURN(Ended ended, git_.Try(arguments, input, MostSilence()));
    if (ended.fell_silent) {
      hung_ = true;
    } else if (ended.status == 0 || attempt == kWaits.size() || !MayPass(ended)) {
      return ended;
    } else {
      std::this_thread::sleep_for(kWaits[attempt]);
    }
  }
  return absl::UnavailableError(absl::StrFormat(
      "the remote said nothing for %d s, which NOWORSE_GIT_TIMEOUT sets", MostSilence().count()));
}

absl::StatusOr<std::string> Network::Run(std::vector<std::string> arguments) const {
  ASSIGN_OR_RETURN(Ended ended, Try(std::move(arguments)));
  if (ended.status != 0) return Error("%s", GitComplaint(ended));
  return std::move(ended.out);
}

}  // namespace noworse
