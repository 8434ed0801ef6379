#pragma once

#include <functional>
#include <memory>
#include <span>

#include "io/progress.h"
#include "judge/check/judgement.h"
#include "measure/subject.h"

// The loop of pairs: it measures, judges, and measures again what is not settled, until nothing is
// left or the budget is spent.
namespace noworse {

struct NamedSubject {
  std::string source;
  std::unique_ptr<Subject> subject;
};

// Judges the subjects' runs so far.
using JudgeSoFar = std::function<absl::StatusOr<Judgement>()>;

// The last call of `judge` sees all that was measured.
absl::StatusOr<Remarks> MeasureUntilSettled(std::span<const NamedSubject> subjects,
                                            const JudgeSoFar& judge, Seconds budget,
                                            Progress& progress);

// Gives `sides` the subject's runs. The baseline is one record, like `baseline`.
absl::Status FillSides(const Subject& subject, Baseline baseline, Sides& sides);

}  // namespace noworse
