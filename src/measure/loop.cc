#include "measure/loop.h"

#include "base/text.h"
#include "model/units.h"

namespace noworse {
namespace {

// Timing stops this much before the budget's end, so that a late failure can still be counted.
constexpr double kPartForCounting = 0.15;
constexpr Seconds kMostForCounting = std::chrono::seconds(20);
constexpr Seconds kBetweenAnnouncements = std::chrono::seconds(20);

std::map<std::string, Doubts> DoubtsOf(const Judgement& judgement) {
  std::map<std::string, Doubts> all;
  for (const Outcome& outcome : judgement.decision.outcomes) {
    const Violation& violation = *outcome.violation;
    if (violation.evidence.basis != Basis::kPairs) continue;
    Doubts& doubts = all[outcome.source()];
    const std::string name((*outcome.check->comparison)[violation.item].name);
    if (outcome.is_unsettled())
      doubts.unsettled[name] |= violation.limit->IsCrossed(violation.evidence);
    if (outcome.found <= Status::kWarn && outcome.check->table->metric().unit == kNanoseconds)
      doubts.slower.insert(name);
  }
  return all;
}

class Loop {
 public:
  Loop(std::span<const NamedSubject> subjects, Seconds budget, Progress& progress)
      : subjects_(subjects), progress_(progress), end_(After(budget)), end_of_timing_(end_) {
    if (std::ranges::any_of(subjects,
                            [](const NamedSubject& each) { return each.subject->may_count(); }))
      end_of_timing_ = After(budget - std::min(kPartForCounting * budget, kMostForCounting));
  }

  absl::StatusOr<Remarks> Run(const JudgeSoFar& judge) && {
    for (const auto& [source, subject] : subjects_) {
      progress_.Set(Cat("measuring ", source));
      RETURN_IF_ERROR(subject->Start(end_));
    }
    for (bool goes_on = true; goes_on;) {
      ASSIGN_OR_RETURN(const Judgement judgement, judge());
      doubts_ = DoubtsOf(judgement);
      if (judgement.has_errors()) break;
      ASSIGN_OR_RETURN(goes_on, Step());
    }
    Remarks remarks;
    if (Pairs() > 0) {
      remarks.notes.push_back(absl::StrFormat(
          "measured %s in %.1f s%s", Counted(Pairs(), "pair"),
          Seconds(Clock::now() - start_).count(),
          Unsettled() == 0 ? ""
                           : Cat(", which left ", Counted(Unsettled(), "series", "series"),
                                 " not clear of a limit")));
    }
    for (const NamedSubject& each : subjects_) each.subject->Remark(remarks);
    return remarks;
  }

 private:
  // Counting comes first, since it may settle what more pairs would only confirm.
  absl::StatusOr<bool> Step() {
    bool did_some = false;
    for (const auto& [source, subject] : subjects_) {
      if (!doubts_[source].slower.empty())
        progress_.Set(Cat("counting what is slower in ", source));
      ASSIGN_OR_RETURN(const bool counted, subject->CountSlower(doubts_[source], end_));
      did_some |= counted;
    }
    if (did_some) return true;
    if (Unsettled() > 0) Tell();
    for (const auto& [source, subject] : subjects_) {
      ASSIGN_OR_RETURN(const bool measured, subject->MeasureMore(doubts_[source], end_of_timing_));
      did_some |= measured;
    }
    return did_some;
  }

  void Tell() {
    const std::string state = Cat("after ", Counted(Pairs(), "pair"), ", ",
                                  Counted(Unsettled(), "series is", "series are"), " not settled");
    if (Clock::now() - announced_ < kBetweenAnnouncements) return progress_.Set(state);
    progress_.Announce(state);
    announced_ = Clock::now();
  }

  size_t Pairs() const {
    size_t pairs = 0;
    for (const NamedSubject& each : subjects_) pairs += each.subject->pair_count();
    return pairs;
  }
  size_t Unsettled() const {
    size_t series = 0;
    for (const auto& [source, doubts] : doubts_) series += doubts.unsettled.size();
    return series;
  }

  std::span<const NamedSubject> subjects_;
  Progress& progress_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point announced_ = start_;
  Deadline end_;
  Deadline end_of_timing_;
  std::map<std::string, Doubts> doubts_;
};

}  // namespace

absl::StatusOr<Remarks> MeasureUntilSettled(std::span<const NamedSubject> subjects,
                                            const JudgeSoFar& judge, Seconds budget,
                                            Progress& progress) {
  return Loop(subjects, budget, progress).Run(judge);
}

absl::Status FillSides(const Subject& subject, Baseline baseline, Sides& sides) {
  ASSIGN_OR_RETURN(auto runs, subject.Runs());
  baseline.records[0].runs = std::move(runs[kBaseline]);
  sides.baseline = subject.baseline_status().ok() ? std::move(baseline) : Baseline();
  sides.current = std::move(runs[kCurrent]);
  sides.paired = true;
  sides.same_work = subject.SameWork();
  return absl::OkStatus();
}

}  // namespace noworse
