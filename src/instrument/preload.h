#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "instrument/instrument.h"
#include "io/files.h"
#include "io/job.h"

// Has a program load the libraries of src/preload, which are compiled into noworse.
namespace noworse {

// Each comes before any library that the job already preloads. A static program ignores them.
class Preloads {
 public:
  static absl::StatusOr<Preloads> Create();

  // What the monotonic clock shows.
  enum class Time : uint8_t {
    kWall,
    kCpu,
    // Each reading asks the kernel, which is slow. A harness with bursts then takes longer loops,
    // but a benchmark that reads the clock itself is distorted.
    kCpuAtEachReading,
  };

  // The clock runs `speed` times as fast.
  void ReplaceClock(Time time, int64_t speed, Job& job) const;
  // To be called after that. Once the job has ended, QueuedTimeOfThreads() gives the nanoseconds
  // that its threads waited for a core, apart from the main ones.
  void WatchThreads(Job& job) const;
  double QueuedTimeOfThreads() const;
  // `options` has the letters of ledger_format.h. It sees a clock that was replaced before.
  void KeepLedger(const std::string& options, Job& job) const;
  // Does both, so that the ledger shows the loops of Traits::Loop::kBetweenReadings. They are as
  // short as can be, unless `at_own_length` is set.
  void WatchReadings(const Traits& traits, const Conditions& conditions, std::string options,
                     Job& job) const;
  // Whether a program's shared object is one of these, by whatever path it was loaded.
  bool Holds(std::string_view object) const {
    return FileNameOf(FolderOf(object)) == FileNameOf(libraries_.path());
  }
  // The file of each process that kept one, in the order in which they started.
  absl::StatusOr<std::vector<std::string>> LedgerPaths() const {
    return ListFiles(ledgers_.path());
  }

 private:
  Preloads(TempFolder libraries, TempFolder ledgers)
      : libraries_(std::move(libraries)), ledgers_(std::move(ledgers)) {}
  void Add(std::string_view library, Job& job) const;

  TempFolder libraries_;
  TempFolder ledgers_;
};

}  // namespace noworse
