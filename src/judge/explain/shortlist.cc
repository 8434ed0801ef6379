#include "judge/explain/shortlist.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

namespace noworse {
namespace {

constexpr ptrdiff_t kWorstOfACheck = 1000;

using Ranked = std::pair<double, const Outcome*>;

// As a report orders its findings.
bool IsWorse(const Ranked& a, const Ranked& b) {
  const auto row = [](const Outcome* each) {
    return (*each->check->comparison)[each->violation->item];
  };
  if (a.second->status != b.second->status) return a.second->status < b.second->status;
  return a.first != b.first ? a.first > b.first : row(a.second) < row(b.second);
}

// The stories and the folding of callers need every finding of a profile or a benchmark.
bool MayBeLeftOut(const Outcome& outcome) {
  const MetricTable& table = *outcome.check->table;
  return outcome.status == Status::kFail && !table.is_profile() &&
         !table.metric().policy().is_workload;
}

auto OrderInEntry(const Outcome& outcome) {
  const std::string_view metric = outcome.check->table->metric().name;
  return std::tuple(!LeadsEntry(metric), -RankOf(outcome), metric,
                    std::string_view(outcome.check->rule->id));
}

}  // namespace

double RankOf(const Outcome& outcome) {
  const Limit* limit = outcome.violation->limit;
  if (limit == nullptr) return 0;
  const Values& values = outcome.violation->evidence;
  const double threshold = limit->Threshold(values.baseline);
  const double start = limit->type == Limit::Type::kRegression ? values.baseline : threshold;
  const double change =
      outcome.inheritance ? outcome.inheritance->own_gain : std::abs(values.current - start);
  const double allowed = std::abs(threshold - start);
  constexpr double kUsualAllowance = 0.1;
  // Among the changes that are listed for information, those past a limit come first.
  constexpr double kPastLimit = 1e6;
  return change / (allowed > 0 ? allowed : kUsualAllowance * std::max(std::abs(start), 1.0)) +
         (outcome.found == Status::kInfo ? kPastLimit : 0);
}

Shortlist::Shortlist(std::span<const Outcome> outcomes, bool only_worst) {
  if (only_worst && std::ssize(outcomes) > kWorstOfACheck) LeaveOutTails(outcomes);
  std::vector<Ranked> ranked;
  for (const Outcome& each : outcomes) {
    if (!LeavesOut(*each.check->comparison, each.violation->item))
      ranked.emplace_back(RankOf(each), &each);
  }
  std::ranges::stable_sort(ranked, IsWorse);
  listed_.reserve(ranked.size());
  for (const auto& [rank, outcome] : ranked) listed_.push_back(outcome);
}

// A row is listed or left out with all its outcomes. It is known by its item, so that takes a
// source whose outcomes are all of one comparison.
void Shortlist::LeaveOutTails(std::span<const Outcome> outcomes) {
  std::map<const Check*, std::vector<Ranked>> by_check;
  for (const Outcome& each : outcomes) by_check[each.check].emplace_back(RankOf(each), &each);
  std::map<std::string_view, std::set<const Comparison*>> comparisons;
  for (const auto& [check, all] : by_check) {
    if (!check->parts)
      comparisons[check->comparison->sides().source].insert(check->comparison.get());
  }
  for (auto& [check, all] : by_check) {
    if (std::ssize(all) <= kWorstOfACheck ||
        comparisons[check->comparison->sides().source].size() > 1)
      continue;
    std::ranges::nth_element(all, all.begin() + kWorstOfACheck, IsWorse);
    std::vector<const Outcome*>& leads = left_out_[check->comparison.get()];
    leads.resize(check->comparison->size());
    for (const auto& [rank, outcome] : all) {
      const Outcome*& lead = leads[outcome->violation->item];
      if (lead == nullptr || OrderInEntry(*outcome) < OrderInEntry(*lead)) lead = outcome;
    }
  }
  for (const auto& [check, all] : by_check) {
    const auto leads = left_out_.find(check->comparison.get());
    for (ptrdiff_t i = 0; leads != left_out_.end() && i < std::ssize(all); ++i) {
      if (i < kWorstOfACheck || !MayBeLeftOut(*all[i].second))
        leads->second[all[i].second->violation->item] = nullptr;
    }
  }
}

bool Shortlist::LeavesOut(const Comparison& comparison, Item item) const {
  const auto leads = left_out_.find(&comparison);
  return leads != left_out_.end() && leads->second[item] != nullptr;
}

std::map<size_t, size_t> Shortlist::CountLeftOut() const {
  std::map<size_t, size_t> counts;
  for (const auto& [comparison, leads] : left_out_) {
    for (const Outcome* lead : leads) {
      if (lead != nullptr) ++counts[lead->check->application];
    }
  }
  return counts;
}

}  // namespace noworse
