#pragma once

#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "judge/check/selection.h"

// Picks the changes that a report lists for information: the largest, unless all are asked for.
namespace noworse {

class ChangeList {
 public:
  struct Entry : SeriesChange {
    const Selection* selection = nullptr;
    std::string_view rule;  // Empty where nothing is gated.
    double size = 0;
  };

  explicit ChangeList(bool all) : all_(all) {}

  bool wants_all() const { return all_; }

  // Each series is kept once, whichever rules offer it; each added, removed or renamed row too.
  void Offer(const Selection& selection, std::string_view rule, const SeriesChange& change);

  // The entries, and how many were left out.
  std::pair<std::vector<Entry>, size_t> Finish() &&;

 private:
  void KeepLargest();

  bool all_;
  std::vector<Entry> entries_;
  size_t offered_ = 0;
  double least_kept_ = 0;
  std::map<const void*, std::vector<bool>> seen_;  // By table, or by comparison for whole rows.
};

}  // namespace noworse
