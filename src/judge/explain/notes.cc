#include "judge/explain/notes.h"

#include "base/text.h"
#include "model/units.h"

namespace noworse {
namespace {

std::string NoteOnBasis(const Evidence& evidence) {
  switch (evidence.basis) {
    case Basis::kLeastDisturbedRuns:
      return "the figures are those of the least disturbed runs";
    case Basis::kNoiseUnknown:
      return "the noise is unknown (one sample a side, no history), so the bare limit decided";
    case Basis::kNoSampleCount:
      return "the file gives no sample count, so the bare limit decided";
    case Basis::kPairs:
      return absl::StrFormat("%.0f of %s past the limit", evidence.figure,
                             Counted(evidence.noise->current_runs, "pair"));
    case Basis::kUsual:
      break;
  }
  return "";
}

}  // namespace

std::string NoteOn(const Evidence& evidence, const Metric& metric) {
  switch (evidence.doubt) {
    case Doubt::kBestWithinBound:
      return Cat("its best, ", FormatValue(evidence.figure, metric.unit), ", is within the bound");
    case Doubt::kOtherCpu:
      return "the baseline is from another CPU model";
    case Doubt::kNoRunOnThisCpu:
      return "no earlier run on this CPU model has it";
    case Doubt::kFewSamples:
      return absl::StrFormat("it rests on about %.0f samples", evidence.figure);
    case Doubt::kInLineWithNewestRecord:
      return "in line with the newest record, which had itself stepped up";
    case Doubt::kDisplaced:
      return evidence.gain() > 0
                 ? Cat("its share rose only because ", evidence.mover, " got cheaper")
                 : Cat("its share fell only because ", evidence.mover, " got dearer");
    case Doubt::kNone:
    case Doubt::kQuietRunsWithinLimit:
    case Doubt::kNotClearOfNewestRecord:
      break;
  }
  return NoteOnBasis(evidence);
}

std::string NoteOn(const Outcome& outcome) {
  if (outcome.reason == Outcome::Reason::kStale)
    return "the baseline is too many commits back to blame this change";
  if (outcome.reason == Outcome::Reason::kMovedCost) {
    const MovedCost& moved = *outcome.violation->moved;
    const std::string_view name = (*outcome.check->comparison)[moved.from].name;
    return moved.from_callee
               ? Cat("the cost only moved here from its callee ", name, ", which looks inlined now")
               : Cat("the cost only moved here from its caller ", name,
                     ", in which it looks no longer inlined");
  }
  const std::string note = NoteOn(outcome.violation->evidence, outcome.check->table->metric());
  const bool in_noise =
      outcome.reason == Outcome::Reason::kNotSignificant && outcome.caused_by() == kNoId;
  return note.empty() && in_noise ? "past the limit, but noise could explain it" : note;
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
