#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "judge/check/violations.h"

// Matches waivers to violations, and finds the waivers that have no use.
namespace noworse {

struct WaiverMatch {
  enum class Result : uint8_t { kWaives, kExpired, kOtherUnit, kPastUpTo };

  const Waiver* waiver = nullptr;  // Null if none names the violation.
  Result result = Result::kWaives;

  bool waives() const { return waiver != nullptr && result == Result::kWaives; }
};

// YYYY-MM-DD, as `until` is written.
std::string TodayInUtc();

class WaiverMatcher {
 public:
  // `today` is YYYY-MM-DD, in UTC.
  WaiverMatcher(std::span<const Waiver> waivers, std::string_view today)
      : waivers_(waivers), today_(today), uses_(waivers.size()) {}

  // The first waiver that covers the violation, or else the last that names it.
  WaiverMatch Match(const Check& check, const Violation& violation);

  // Warns of each waiver that has expired and, with `idle_too`, of each that named nothing. An
  // `up_to` in the unit of none of its violations is an error.
  void ReportUnused(bool idle_too, std::vector<std::string>& warnings,
                    std::vector<std::string>& errors) const;

 private:
  struct Use {
    bool named = false;   // It named a violation.
    bool fitted = false;  // It named one in the unit of its `up_to`.
    std::string misfit;
  };

  bool HasExpired(const Waiver& waiver) const {
    return !waiver.until.empty() && waiver.until < today_;
  }

  std::span<const Waiver> waivers_;
  std::string_view today_;
  std::vector<Use> uses_;
};

}  // namespace noworse
