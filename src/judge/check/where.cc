#include "judge/check/where.h"

#include <algorithm>

#include "base/text.h"
#include "judge/check/terms.h"
#include "judge/compare/faults.h"
#include "judge/compare/function_name.h"

namespace noworse {
namespace {

bool ConditionHolds(const Condition& condition, double value) {
  if (IsAbsent(value)) return false;
  const bool above = Exceeds(value, condition.amount.value);
  const bool below = Exceeds(condition.amount.value, value);
  switch (condition.comparison) {
    case Condition::Comparison::kLess:
      return below;
    case Condition::Comparison::kAtMost:
      return !above;
    case Condition::Comparison::kEqual:
      return !above && !below;
    case Condition::Comparison::kNotEqual:
      return above || below;
    case Condition::Comparison::kAtLeast:
      return !below;
    case Condition::Comparison::kGreater:
      return above;
  }
  return false;
}

// The columns of the metric that the condition names, in the units that fit it.
absl::StatusOr<std::vector<const MetricTable*>> TablesOf(const Condition& condition,
                                                         const Comparison& comparison) {
  std::vector<const MetricTable*> tables;
  std::string why_none = NoSuchMetric(comparison, condition.metric);
  for (const MetricTable& table : comparison.tables()) {
    if (table.metric().name != condition.metric) continue;
    if (Fits(condition.amount, table.metric())) tables.push_back(&table);
    why_none = WrongUnit(condition.amount, table.metric());
  }
  if (tables.empty()) return Error("where: %s: %s", condition.text, why_none);
  return tables;
}

// An error if only the baseline has the metric, since the condition would then hold for no new
// row. A part of a suite may lack it, if none of its rows had it.
absl::Status CheckStillThere(const Condition& condition,
                             const std::vector<const MetricTable*>& tables) {
  const Comparison& comparison = tables[0]->comparison();
  bool lost = !comparison.sides().partial;
  for (const MetricTable* table : tables) {
    if (table->current_column() != nullptr) return absl::OkStatus();
    for (Item item = 0; !lost && item < comparison.current().rows.size(); ++item)
      lost = table->InBaseline(item);
  }
  if (!lost) return absl::OkStatus();
  return Error("where: %s: %s no longer has the metric %s as the baseline does", condition.text,
               comparison.current().path, Quoted(condition.metric));
}

// The sides on which the condition holds for any of some items.
struct SidesHolding {
  bool baseline = false;
  bool current = false;
};

absl::StatusOr<SidesHolding> Evaluate(const Condition& condition,
                                      const std::vector<const MetricTable*>& tables,
                                      std::span<const Item> items) {
  // A function that a profile lacks cost nothing.
  const bool of_nothing = items.empty() && tables[0]->is_profile() && ConditionHolds(condition, 0);
  SidesHolding sides = {of_nothing, of_nothing};
  for (const MetricTable* table : tables) {
    for (const Item item : items) {
      if (table->FaultOf(item) == Fault::kNotFinite) return CheckSeries(*table, item);
      const Values values = table->At(item);
      sides.baseline = sides.baseline || ConditionHolds(condition, values.baseline);
      sides.current = sides.current || ConditionHolds(condition, values.current);
    }
  }
  return sides;
}

absl::StatusOr<FunctionIndex> IndexForJoin(const Comparison& own, const Comparison& other) {
  FunctionIndex index;
  for (Item item = 0; item < other.size(); ++item) index.Add(other[item].name, item);
  for (Item item = 0; item < own.size(); ++item) {
    if (!index.Find(own[item].name).empty()) return index;
  }
  return Error(
      "its `where` joins nothing: no name of source %s is in source %s; are they from the same "
      "program?",
      Quoted(own.sides().source), Quoted(other.sides().source));
}

}  // namespace

absl::Status Narrow(const Condition& condition, const Comparison& own, const Comparison& other,
                    const ItemSet& items, Holding& holding) {
  ASSIGN_OR_RETURN(const std::vector<const MetricTable*> tables, TablesOf(condition, other));
  RETURN_IF_ERROR(CheckStillThere(condition, tables));
  const bool joins = &own != &other;
  ASSIGN_OR_RETURN(const FunctionIndex index, joins ? IndexForJoin(own, other) : FunctionIndex());
  std::vector<Item> in_baseline;
  std::vector<Item> in_current;
  for (size_t i = 0; i < items.size(); ++i) {
    const Item item = items[i];
    ASSIGN_OR_RETURN(
        const SidesHolding sides,
        Evaluate(condition, tables, joins ? index.Find(own[item].name) : std::span(&item, 1)));
    if (sides.baseline || (joins && !other.has_baseline() && sides.current))
      in_baseline.push_back(item);
    if (sides.current) in_current.push_back(item);
  }
  holding = {holding.in_baseline.Intersect(ItemSet(std::move(in_baseline))),
             holding.in_current.Intersect(ItemSet(std::move(in_current)))};
  return absl::OkStatus();
}

}  // namespace noworse
