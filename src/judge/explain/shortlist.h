#pragma once

#include <map>
#include <span>
#include <vector>

#include "judge/check/decide.h"

// Chooses the outcomes that a report puts into words. A finding takes about a kilobyte, so a report
// that shows only the worst rows of a long list merely counts the others.
namespace noworse {

// The outcomes must outlive it.
class Shortlist {
 public:
  Shortlist(std::span<const Outcome> outcomes, bool only_worst);

  // The worst first.
  const std::vector<const Outcome*>& outcomes() const { return listed_; }
  // Whether the row fails, and none of its outcomes is listed.
  bool LeavesOut(const Comparison& comparison, Item item) const;
  // How many such rows there are, by the application of the rule that would lead their entries.
  std::map<size_t, size_t> CountLeftOut() const;

 private:
  void LeaveOutTails(std::span<const Outcome> outcomes);

  std::vector<const Outcome*> listed_;
  // By item, the leading outcome of each row that is left out.
  std::map<const Comparison*, std::vector<const Outcome*>> left_out_;
};

// How many times its allowance the change is; for a bound, how far past it. Callers rank by their
// own gain, so that the frame where a regression enters comes first.
double RankOf(const Outcome& outcome);

}  // namespace noworse
