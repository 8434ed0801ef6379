#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "judge/check/violations.h"
#include "judge/check/waivers.h"
#include "judge/profile/inheritance.h"

// Sets the status of every violation. Nothing else in noworse does.
namespace noworse {

struct Outcome {
  // What settled the status.
  enum class Reason : uint8_t {
    kSignificant,
    kNotSignificant,
    kStale,
    kLikelyStory,  // It may be no regression, but the counts do not show that.
    kProvenStory,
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
};

struct Waivers {
  std::span<const Waiver> all;
  std::string today;          // YYYY-MM-DD, in UTC.
  bool warn_of_idle = false;  // Everything was judged, so one that names nothing has no use.
};

// The violations and the waivers must outlive the result.
Decision Decide(const Violations& violations, const Waivers& waivers);

}  // namespace noworse
