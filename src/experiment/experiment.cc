#include "experiment/experiment.h"

#include "base/text.h"
#include "model/units.h"

namespace noworse {
namespace {

// Timing stops this much before the budget's end, so that a late failure can still be counted.
constexpr double kPartForCounting = 0.15;
constexpr Seconds kMostForCounting = std::chrono::seconds(20);

std::map<std::string, Agenda> AgendasOf(const Judgement& judgement) {
  std::map<std::string, Agenda> all;
  for (const Check& check : judgement.resolution.checks)
    all[check.comparison->sides().source].gated.insert(check.table->metric().name);
  const std::vector<Outcome>& outcomes = judgement.decision.outcomes;
  const bool any_fails = std::ranges::count(outcomes, Status::kFail, &Outcome::status) > 0;
  const bool has_verdict = std::ranges::any_of(outcomes, [](const Outcome& outcome) {
    return outcome.status == Status::kFail && !outcome.is_unsettled();
  });
  for (const Outcome& outcome : outcomes) {
    const Violation& violation = *outcome.violation;
    if (outcome.status == Status::kInconclusive && !any_fails)
      all[outcome.source()].holds_up_verdict = true;
    if (violation.evidence.basis != Basis::kPairs) continue;
    Agenda& agenda = all[outcome.source()];
    const std::string name((*outcome.check->comparison)[violation.item].name);
    agenda.has_verdict = has_verdict;
    if (outcome.is_unsettled()) {
      const std::string& metric = outcome.check->table->metric().name;
      const double baseline = violation.evidence.baseline;
      Agenda::Unsettled& open = agenda.unsettled[name];
      open.metrics.insert(metric);
      open.is_suspect |= violation.limit->IsCrossed(violation.evidence);
      if ((metric == kTime || metric == kCpuTime) && violation.limit->rising)
        open.allowed_ratio =
            std::fmin(open.allowed_ratio, violation.limit->Threshold(baseline) / baseline);
    }
    if (outcome.found <= Status::kWarn && IsOfSpeed(outcome.check->table->metric().unit))
      agenda.slower.insert(name);
  }
  return all;
}

class Experiment {
 public:
  Experiment(std::span<const SampledSides> sampled, const MeasureOptions& options,
             Progress& progress)
      : sampled_(sampled), options_(options), progress_(progress) {
    SetDeadlines();
  }

  absl::StatusOr<Remarks> Run(const JudgeSoFar& judge) && {
    for (const auto& [sampler, sides] : sampled_) {
      progress_.Set(Cat("measuring ", sides->source));
      RETURN_IF_ERROR(sampler->Start(end_));
      SetDeadlines();
    }
    for (bool goes_on = true; goes_on;) {
      for (const auto& [sampler, sides] : sampled_) RETURN_IF_ERROR(sampler->Update(*sides));
      ASSIGN_OR_RETURN(const Judgement judgement, judge());
      agendas_ = AgendasOf(judgement);
      has_verdict_ =
          std::ranges::any_of(agendas_, [](const auto& each) { return each.second.has_verdict; });
      if (judgement.has_errors()) break;
      ASSIGN_OR_RETURN(goes_on, Step());
    }
    Remarks remarks;
    if (Pairs() > 0) {
      remarks.notes.push_back(absl::StrFormat(
          "measured %s in %.1f s%s", Counted(Pairs(), "pair"),
          Seconds(Clock::now() - start_).count(),
          Unsettled() == 0
              ? ""
              : Cat(", which left ", Counted(Unsettled(), "series", "series"),
                    " not clear of a limit",
                    has_verdict_ && Clock::now() < end_of_timing_ ? ", since the gate fails anyway"
                                                                  : "")));
    }
    for (const SampledSides& each : sampled_) each.sampler->Remark(Clock::now() - start_, remarks);
    return remarks;
  }

 private:
  void SetDeadlines() {
    size_t benchmarks = 0;
    for (const SampledSides& each : sampled_) benchmarks += each.sampler->size();
    const Seconds budget = options_.BudgetFor(benchmarks);
    const Seconds left = budget - (Clock::now() - start_);
    const bool may_simulate = std::ranges::any_of(
        sampled_, [](const SampledSides& each) { return each.sampler->may_simulate(); });
    end_ = After(left);
    end_of_timing_ =
        may_simulate ? After(left - std::min(kPartForCounting * budget, kMostForCounting)) : end_;
  }

  // Counting comes first, since it may settle what more pairs would only confirm.
  absl::StatusOr<bool> Step() {
    bool did_some = false;
    for (const auto& [sampler, sides] : sampled_) {
      if (!agendas_[sides->source].slower.empty())
        progress_.Set(Cat("counting what is slower in ", sides->source));
      ASSIGN_OR_RETURN(const bool counted, sampler->SimulateSlower(agendas_[sides->source], end_));
      did_some |= counted;
    }
    if (did_some) return true;
    Tell();
    for (const auto& [sampler, sides] : sampled_) {
      ASSIGN_OR_RETURN(const bool measured,
                       sampler->MeasureMore(agendas_[sides->source], end_of_timing_));
      did_some |= measured;
    }
    return did_some;
  }

  void Tell() {
    Seconds needed{};
    for (const SampledSides& each : sampled_) needed += each.sampler->TimeStillNeeded();
    const double most = Seconds(end_ - Clock::now()).count();
    if ((Unsettled() == 0 && needed.count() == 0) || most <= 0) return;
    progress_.Update(
        Cat("after ", Counted(Pairs(), "pair"), ", ", WithThousands(Unsettled()), " not settled; ",
            needed.count() > 0 && needed.count() < most ? Cat(RoughTime(needed.count()), " to ")
                                                        : "at most ",
            RoughTime(most), " left"));
  }

  size_t Pairs() const {
    size_t pairs = 0;
    for (const SampledSides& each : sampled_) pairs += each.sampler->pair_count();
    return pairs;
  }
  size_t Unsettled() const {
    size_t series = 0;
    for (const auto& [source, agenda] : agendas_) series += agenda.unsettled.size();
    return series;
  }

  std::span<const SampledSides> sampled_;
  const MeasureOptions& options_;
  Progress& progress_;
  Clock::time_point start_ = Clock::now();
  Deadline end_;
  Deadline end_of_timing_;
  std::map<std::string, Agenda> agendas_;
  bool has_verdict_ = false;
};

}  // namespace

absl::StatusOr<Remarks> RunExperiment(std::span<const SampledSides> sampled,
                                      const JudgeSoFar& judge, const MeasureOptions& options,
                                      Progress& progress) {
  return Experiment(sampled, options, progress).Run(judge);
}

}  // namespace noworse
