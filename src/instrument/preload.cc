#include "instrument/preload.h"

#include <absl/strings/str_format.h>

#include <span>

#include "base/embedded.h"
#include "base/text.h"
#include "instrument/ledger_format.h"
#include "io/files.h"
#include "io/numbers.h"

namespace noworse {

std::span<const EmbeddedFile> EmbeddedPreloads();

absl::StatusOr<Preloads> Preloads::Create() {
  ASSIGN_OR_RETURN(TempFolder libraries, TempFolder::Create());
  ASSIGN_OR_RETURN(TempFolder ledgers, TempFolder::Create());
  for (const EmbeddedFile& each : EmbeddedPreloads())
    RETURN_IF_ERROR(WriteFileAtomically(JoinPath(libraries.path(), each.name), each.text));
  return Preloads(std::move(libraries), std::move(ledgers));
}

void Preloads::Add(std::string_view library, Job& job) const {
  const std::string others = VariableOf(job, "LD_PRELOAD");
  job.environment.push_back(
      Cat("LD_PRELOAD=", JoinPath(libraries_.path(), library), others.empty() ? "" : ":", others));
}

void Preloads::ReplaceClock(Time time, int64_t speed, Job& job) const {
  Add("clock.so", job);
  job.environment.push_back(Cat("NOWORSE_CLOCK_SPEED=", std::to_string(speed)));
  const char* nanoseconds = time == Time::kCpu ? "=50000" : "=0";
  job.environment.push_back(Cat("NOWORSE_CPU_CLOCK_AFTER", time == Time::kWall ? "" : nanoseconds));
}

void Preloads::WatchThreads(Job& job) const {
  job.environment.push_back(Cat("NOWORSE_QUEUED=", JoinPath(libraries_.path(), "queued")));
}

double Preloads::QueuedTimeOfThreads() const {
  const std::string text = ReadFile(JoinPath(libraries_.path(), "queued")).value_or("");
  double sum = 0;
  for (const std::string_view each : Words(text)) sum += ParseNumber(each).value_or(0);
  return sum;
}

// On a very fast clock, a harness runs the fewest iterations that it can. A benchmark that waits
// for a deadline needs the true speed. A harness with bursts times its clock, which load must not
// upset. A sample lasts for a thousand readings, so readings that seem slow make it long.
void Preloads::WatchReadings(const Traits& traits, const Conditions& conditions,
                             std::string options, Job& job) const {
  const bool is_long = conditions.at_own_length;
  ReplaceClock(traits.burst > 0 && !is_long ? Time::kCpuAtEachReading : Time::kWall,
               is_long || conditions.habits.mostly_waits ? 1 : 10'000'000, job);
  job.environment.push_back(
      absl::StrFormat("NOWORSE_CLOCK_SLOWER=%.0f", 100 * conditions.Stretch()));
  if (traits.burst > 0 && is_long) job.environment.emplace_back("NOWORSE_CLOCK_STEP=5000");
  if (traits.burst > 0) options += ledger::kCallers;
  // The samples of a long run are a burst too.
  if (traits.burst > 0 && !is_long) options += ledger::kSkipBursts;
  KeepLedger(options, job);
}

void Preloads::KeepLedger(const std::string& options, Job& job) const {
  Add("ledger.so", job);
  job.environment.push_back(Cat(ledger::kFolderVariable, "=", ledgers_.path()));
  job.environment.push_back(Cat(ledger::kOptionsVariable, "=", options));
}

}  // namespace noworse
