#include "sources/measure_alone.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "base/parallel.h"
#include "base/text.h"
#include "model/combine.h"
#include "model/report.h"

namespace noworse {
namespace {

constexpr size_t kStoredSamples = 5;
constexpr size_t kStoredCounts = 3;  // Of an instrument that may not repeat.
// Brief samples that are further than this from one of the harness's own length do not stand for
// it.
constexpr double kMostDisagreement = 1.08;
constexpr double kMostForWaiting = 1.25;  // Waits vary far more than work does.
// In a larger suite, what nobody asked for would take minutes.
constexpr size_t kMostForExtras = 100;
constexpr Seconds kLongestExtras = std::chrono::minutes(1);
constexpr double kSlowestCountedUnasked = 50e6;  // Nanoseconds.

struct Subject {
  Observed* benchmark;
  Habits habits;
  bool has_rare_cost = false;  // By the instrument in use, which must then count at its own length.
};

class Sitting {
 public:
  Sitting(Suite& suite, const std::string& source, int jobs, Deadline deadline, Progress& progress)
      : suite_(suite),
        source_(source),
        jobs_(suite.may_overlap() ? jobs : 1),
        deadline_(deadline),
        progress_(progress) {
    for (Observed& each : suite.benchmarks()) subjects_.push_back({&each});
  }

  // Each round takes one sample of every benchmark, so that a disturbance spoils few of each.
  absl::Status Time() {
    const auto lacks_samples = [](const Subject& each) {
      return each.benchmark->samples.size() < kStoredSamples;
    };
    for (size_t round = 0; round < kStoredSamples; ++round)
      RETURN_IF_ERROR(Sweep(TheClock(), {}, lacks_samples, TakeSample));
    RETURN_IF_ERROR(Sweep(
        TheClock(), {.at_own_length = true},
        [](const Subject& each) {
          return !each.benchmark->traits.sets_own_length && !each.habits.is_always_long;
        },
        TakeCheck));
    for (size_t round = 1; round < kStoredSamples; ++round)
      RETURN_IF_ERROR(Sweep(TheClock(), {.at_own_length = true}, lacks_samples, TakeSample));
    return absl::OkStatus();
  }

  absl::Status Take(const Count& count) {
    const Instrument& instrument = *count.instrument;
    RETURN_IF_ERROR(instrument.CheckInstalled());
    for (Subject& each : subjects_) each.has_rare_cost = false;
    RETURN_IF_ERROR(CountAndExplain(count, false));
    RETURN_IF_ERROR(Sweep(
        instrument, {.at_own_length = true},
        [&](const Subject& each) {
          return IsWorthTaking(count, *each.benchmark) &&
                 instrument.CanCountLonger(each.benchmark->traits, each.habits);
        },
        [&](Subject& each, const absl::StatusOr<Observation>& longer) {
          each.has_rare_cost = each.benchmark->ShowsRareCost(instrument, longer);
          if (each.has_rare_cost) each.benchmark->Forget(instrument);
        }));
    return CountAndExplain(count, true);
  }

  // It is all or nothing, so that a slow machine does not change which benchmarks have a count.
  absl::Status CountInstructionsUnasked(std::vector<std::string>& warnings) {
    const Count count = {&InstructionCounter()};
    const auto is_due = [](const Subject& each) {
      const Traits::Loop loop = each.benchmark->traits.loop;
      return loop != Traits::Loop::kProcess && loop != Traits::Loop::kHidden &&
             loop != Traits::Loop::kInterpreted &&
             each.benchmark->Typical(TheClock(), kCpuTime) < kSlowestCountedUnasked;
    };
    if (std::ranges::none_of(subjects_, is_due)) return absl::OkStatus();
    const std::vector<Observed> before = suite_.benchmarks();
    deadline_ = std::min(deadline_, After(kLongestExtras));
    absl::Status status = count.instrument->CheckInstalled();
    if (subjects_.size() > kMostForExtras) status = absl::DeadlineExceededError("");
    if (status.ok()) status = Sweep(*count.instrument, {}, is_due, TakerOf(count));
    if (status.ok() || absl::IsCancelled(status)) return status;
    std::ranges::copy(before, suite_.benchmarks().begin());
    AddOnce(warnings, Cat(source_, ": instructions were not counted: ",
                          absl::IsDeadlineExceeded(status)
                              ? "that would take minutes; name them in `instruments` to have them"
                              : Message(status)));
    return absl::OkStatus();
  }

 private:
  using Taker = std::function<void(Subject&, const absl::StatusOr<Observation>&)>;

  absl::Status CountAndExplain(const Count& count, bool at_own_length) {
    const Instrument& instrument = *count.instrument;
    const auto is_due = [&](const Subject& each) {
      return each.has_rare_cost == at_own_length && IsWorthTaking(count, *each.benchmark);
    };
    for (size_t round = 0; round < (instrument.repeats_exactly() ? 1 : kStoredCounts); ++round)
      RETURN_IF_ERROR(Sweep(
          instrument,
          {.at_own_length = at_own_length, .jitter = 1500 * round, .stretch = StretchOf(round)},
          is_due, TakerOf(count)));
    if (instrument.repeats_exactly() || subjects_.size() > kMostForExtras) return absl::OkStatus();
    return Sweep(
        instrument, {.purpose = Conditions::Purpose::kCauses, .at_own_length = at_own_length},
        [&](const Subject& each) {
          return is_due(each) && each.benchmark->Typical(instrument, instrument.metrics()[0]) > 0;
        },
        [](Subject& each, const absl::StatusOr<Observation>& result) {
          if (result.ok() && result->run) each.benchmark->explanations.push_back(result->run);
        });
  }

  static Taker TakerOf(const Count& count) {
    return [&count](Subject& subject, const absl::StatusOr<Observation>& result) {
      subject.benchmark->Take(count, result);
    };
  }

  static void TakeSample(Subject& subject, const absl::StatusOr<Observation>& sample) {
    subject.benchmark->failure = Message(sample.status());
    if (!sample.ok()) return;
    if (subject.benchmark->samples.empty()) subject.habits = sample->habits;
    subject.benchmark->samples.push_back(sample->run);
  }

  static void TakeCheck(Subject& subject, const absl::StatusOr<Observation>& sample) {
    subject.benchmark->failure = Message(sample.status());
    if (!sample.ok()) return;
    const double ratio =
        ValueOf(*sample->run, kTime) / subject.benchmark->Typical(TheClock(), kTime);
    if (std::max(ratio, 1 / ratio) >
        (subject.habits.mostly_waits ? kMostForWaiting : kMostDisagreement))
      subject.benchmark->samples = {sample->run};
  }

  Observations Observe(const Instrument& instrument, const std::vector<Subject*>& batch,
                       Conditions conditions) const {
    std::vector<std::string> names;
    names.reserve(batch.size());
    for (const Subject* each : batch) names.push_back(each->benchmark->name);
    conditions.deadline = deadline_;
    conditions.habits = batch[0]->habits;
    return suite_.Observe(instrument, names, conditions);
  }

  // Observes each benchmark that is due once. Only an interrupt or the deadline is an error. A
  // timing has the machine to itself.
  absl::Status Sweep(const Instrument& instrument, const Conditions& conditions,
                     const std::function<bool(const Subject&)>& is_due, const Taker& take) {
    std::vector<Subject*> due;
    for (Subject& each : subjects_) {
      if (each.benchmark->failure.empty() && is_due(each)) due.push_back(&each);
    }
    const auto batches = InBatches(due, [&](const Subject* each) {
      return instrument.TakesBatches(each->benchmark->traits) ? each->benchmark->traits.batch : "";
    });
    const size_t at_once = &instrument == &TheClock() ? 1 : 4 * jobs_;
    const Clock::time_point start = Clock::now();
    for (size_t done = 0; done < batches.size(); done += at_once) {
      Tell(instrument, conditions, done, batches.size(), Clock::now() - start);
      std::vector<Observations> results(std::min(at_once, batches.size() - done));
      ParallelFor(results.size(), jobs_, [&](size_t i) {
        results[i] = Observe(instrument, batches[done + i], conditions);
      });
      for (size_t i = 0; i < results.size(); ++i) {
        for (size_t j = 0; j < results[i].size(); ++j) {
          if (IsCutShort(results[i][j].status())) return results[i][j].status();
          take(*batches[done + i][j], results[i][j]);
        }
      }
    }
    return absl::OkStatus();
  }

  void Tell(const Instrument& instrument, const Conditions& conditions, size_t done, size_t all,
            Seconds spent) {
    if (done == 0) return;
    progress_.Update(absl::StrFormat(
        "%s: %s%s, %d of %d, %s left in this round", source_, instrument.name(),
        conditions.at_own_length ? " at full length" : "", done, all,
        RoughTime(spent.count() * static_cast<double>(all - done) / static_cast<double>(done))));
  }

  Suite& suite_;
  const std::string& source_;
  int jobs_;
  Deadline deadline_;
  Progress& progress_;
  std::vector<Subject> subjects_;
};

}  // namespace

absl::StatusOr<Run> MeasureAlone(Suite& suite, const std::string& source,
                                 const InstrumentChoice& instruments, int jobs, Deadline deadline,
                                 Progress& progress, std::vector<std::string>& warnings) {
  Sitting sitting(suite, source, jobs, deadline, progress);
  if (instruments.times) RETURN_IF_ERROR(sitting.Time());
  for (const Count& count : instruments.counts) RETURN_IF_ERROR(sitting.Take(count));
  if (instruments.is_default) RETURN_IF_ERROR(sitting.CountInstructionsUnasked(warnings));
  RETURN_IF_ERROR(suite.CheckAnyResult());
  for (std::string& warning : WarningsOnGaps(suite.benchmarks(), source))
    AddOnce(warnings, std::move(warning));
  ASSIGN_OR_RETURN(const std::vector<RunPtr> runs,
                   AsRuns(suite.benchmarks(), kStoredSamples, Failures::kAsFlaws, suite.line()));
  ASSIGN_OR_RETURN(const RunPtr pooled, Pool(runs));
  return *pooled;
}

}  // namespace noworse
