#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "judge/check/violations.h"
#include "judge/check/waivers.h"
#include "judge/profile/inheritance.h"

// Sets the status of every violation, and says which other changes are real. Nothing else in
// noworse decides what is significant.
namespace noworse {

struct Outcome {
  // What settled the status.
  enum class Reason : uint8_t {
    kSignificant,
    kNotSignificant,
    kPastCeiling,  // Noise could explain it by its model, but it is too large for that.
    kStale,
    // It is too clear to pass, but its baseline is stale or from another CPU, so it cannot be
    // blamed.
    kUnjudged,
    kLikelyExcuse,  // It may be no regression, but the counts do not show that.
    kProvenExcuse,
  };

  const Check* check = nullptr;
  const Violation* violation = nullptr;
  Reason reason = Reason::kSignificant;
  Status found = Status::kFail;  // Before waivers.
  Status status = Status::kFail;
  bool is_open = false;  // Its interval is not clear of the limit.
  std::optional<Inheritance> inheritance;
  WaiverMatch waiver;

  const std::string& source() const { return check->comparison->sides().source; }
  Item caused_by() const { return inheritance ? inheritance->cause : kNoId; }
  // Whether more pairs could still change what it is.
  bool is_unsettled() const { return is_open && status != Status::kWaived && caused_by() == kNoId; }
};

struct Decision {
  std::vector<Outcome> outcomes;
  std::vector<std::string> warnings;
  std::vector<std::string> errors;
  std::vector<std::string> unjudged;  // Errors too, unless pairs settle what they are about.
};

struct Waivers {
  std::span<const Waiver> all;
  std::string today;          // YYYY-MM-DD, in UTC.
  bool warn_of_idle = false;  // Everything was judged, so one that names nothing has no use.
};

// The violations and the waivers must outlive the result.
Decision Decide(const Violations& violations, const Waivers& waivers);

// What is made of a change that breaks no rule.
struct ChangeOutcome {
  enum class Weight : uint8_t {
    kNoise,
    kNegligible,  // It is beyond the measured noise, but two recordings differ by as much anyway.
    kExcused,     // Another symbol's change explains it.
    kReal,
  };

  Weight weight = Weight::kNoise;
  std::optional<Evidence> evidence;
  bool in_doubt = false;  // It is not shown to be real, but the two sides' samples do differ.

  bool is_beyond_noise() const { return weight == Weight::kNegligible || weight == Weight::kReal; }
};

// `interval` is the 95% interval of the change in percent, where one is known.
ChangeOutcome DecideChange(const Selection& selection, const SeriesChange& change, double alpha,
                           const std::optional<Interval>& interval = std::nullopt);

}  // namespace noworse
