#include "judge/explain/notes.h"

#include "base/text.h"
#include "model/symbol_name.h"
#include "model/units.h"

namespace noworse {
namespace {

std::string NoteOnBasis(const Evidence& evidence) {
  switch (evidence.basis) {
    case Basis::kCounts:
      return "its count is exact, so it is shown as a share of the baseline's total";
    case Basis::kNoiseUnknown:
      return "the noise is unknown (the baseline is one sample), so the bare limit decided";
    case Basis::kNoSampleCount:
      return "the file gives no sample count, so the bare limit decided";
    case Basis::kMeans:
      return "these are the means, which occasional slow calls have raised";
    case Basis::kPairs:
    case Basis::kUsual:
      break;
  }
  return "";
}

struct NoteOnDoubt {
  std::string_view unit;

  std::string operator()(doubts::BestWithinLimit doubt) const {
    return Cat("its best, ", FormatValue(doubt.best_sample, unit), ", is within the limit");
  }
  std::string operator()(doubts::RecentRunAsBad doubt) const {
    return Cat("recent runs also reached ", FormatValue(doubt.value, unit));
  }
  std::string operator()(doubts::OtherCpu) const {
    return "the baseline is from another CPU model";
  }
  std::string operator()(doubts::NoRunOnThisCpu) const {
    return "no earlier run on this CPU model has it";
  }
  std::string operator()(doubts::FewSamples doubt) const {
    return absl::StrFormat("it rests on about %.0f samples", doubt.count);
  }
  std::string operator()(doubts::SameWork) const {
    return "both sides execute the same instructions, with the same simulated misses, so the "
           "likely reason is code placement";
  }
  std::string operator()(doubts::RareSlowCalls) const {
    return "these are the means, which a few slow calls have raised";
  }
  std::string operator()(doubts::WithinTolerance doubt) const {
    return absl::StrFormat("these counts repeat only within %g%%", doubt.percent);
  }
};

}  // namespace

std::string NoteOn(const Evidence& evidence, const Metric& metric) {
  return evidence.doubt ? std::visit(NoteOnDoubt{metric.unit}, *evidence.doubt)
                        : NoteOnBasis(evidence);
}

std::string NoteOn(const Excuse& excuse, const Values& values) {
  const std::string_view only = excuse.proven ? "only " : "perhaps only ";
  const std::string_view proof = excuse.proven ? "" : ", but the counts do not show that";
  const bool rose = values.gain() > 0;
  const std::string other = BriefSymbol(excuse.other);
  switch (excuse.type) {
    case Excuse::Type::kFromCallee:
      return Cat("the cost ", only, "moved here from its callee ", other,
                 ", which looks inlined now", proof);
    case Excuse::Type::kFromCaller:
      return Cat("the cost ", only, "moved here from its caller ", other,
                 ", in which it looks no longer inlined", proof);
    case Excuse::Type::kWrapper:
      return Cat("it is ", only, "a new caller of ", other, proof);
    case Excuse::Type::kDisplaced:
      break;
  }
  return Cat(rose ? "its share rose " : "its share fell ", only, "because ",
             other.empty() ? "other code" : other, rose ? " got cheaper" : " got dearer",
             other.empty() ? "" : proof);
}

std::string NoteOn(const Outcome& outcome) {
  using enum Outcome::Reason;
  const Evidence& evidence = outcome.violation->evidence;
  if (outcome.reason == kStale ||
      (outcome.reason == kUnjudged && outcome.check->comparison->is_stale()))
    return "the baseline is too far back to blame this change";
  if (outcome.reason == kPastCeiling) return "every sample is far worse than all of the baseline's";
  if (outcome.reason == kLikelyExcuse || outcome.reason == kProvenExcuse)
    return NoteOn(*evidence.excuse, evidence);
  std::string note = NoteOn(evidence, outcome.check->table->metric());
  const bool in_noise = outcome.reason == kNotSignificant && outcome.caused_by() == kNoId;
  if (!note.empty() || !in_noise) return note;
  const Limit* limit = outcome.violation->limit;
  return limit == nullptr || limit->IsCrossed(evidence)
             ? "past the limit, but noise could explain it"
             : "within the limit, but noise could hide a regression";
}

std::string NoteOnSimulation(const Outcome& outcome) {
  const Check& check = *outcome.check;
  const PairedBaseline* paired = (check.pairs ? check.pairs : check.comparison)->sides().paired();
  if (paired == nullptr || !IsOfSpeed(check.table->metric().unit) ||
      outcome.violation->evidence.HasDoubt<doubts::SameWork>())
    return "";
  const auto found = paired->simulated.find((*check.comparison)[outcome.violation->item].name);
  return found != paired->simulated.end() ? found->second : "";
}

std::string NoteOn(const WaiverMatch& match) {
  if (match.waiver == nullptr) return "";
  const Waiver& waiver = *match.waiver;
  switch (match.result) {
    case WaiverMatch::Result::kExpired:
      return Cat("its waiver expired on ", waiver.until);
    case WaiverMatch::Result::kOtherUnit:
      return "its waiver's up_to is in another unit";
    case WaiverMatch::Result::kPastUpTo:
      return Cat("its waiver only goes up to ", waiver.up_to->text);
    case WaiverMatch::Result::kWaives:
      break;
  }
  return Cat("waived", waiver.until.empty() ? "" : " until ", waiver.until, ": ", waiver.reason);
}

}  // namespace noworse
