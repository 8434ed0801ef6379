// Law 1: making a gated value worse, all else equal, never improves the verdict.

#include <algorithm>
#include <cmath>

#include "laws/trial.h"

namespace noworse::laws {
namespace {

// One cell of a source, or one stack of a profile, moved in every current run.
struct Move {
  const Data* data = nullptr;
  std::string row;
  std::string metric;
  bool rising = true;
};

Move MoveOneValue(Data& data, Dice& dice) {
  auto& [row, cells] = dice.In(data.current[0]);
  Move move = {&data, row, dice.In(cells).first};
  if (!data.is_profile())
    move.rising = data.QuantityOf(move.metric).higher_is_better == dice.OneIn(6);
  const double factor = dice.Of({1.02, 1.1, 1.4, 2.0, 5.0});
  const bool whole = data.is_profile() || !data.QuantityOf(move.metric).noisy;
  for (Sheet& sheet : data.current) {
    for (double& sample : sheet[move.row][move.metric]) {
      sample = move.rising ? sample * factor : sample / factor;
      if (whole) sample = move.rising ? std::floor(sample) + 1 : std::floor(sample);
    }
  }
  return move;
}

// A tight ratchet, `where` and `ignore_below` do what they say, even where a worse value passes.
bool MayReward(const RuleSpec& rule, const Move& move) {
  const bool selects_by_it = rule.where && rule.where->source == move.data->name &&
                             (move.data->is_profile() || rule.where->metric == move.metric);
  const bool sinks = !move.rising || move.data->is_profile();
  return rule.ratchet == "tight" || selects_by_it || (rule.limits.ignore_below && sinks);
}

bool IsWorseFor(const RuleSpec& rule, const Move& move) {
  const Data& data = *move.data;
  if (MayReward(rule, move)) return false;
  if (rule.source != data.name) return true;
  if (data.is_profile()) return rule.better != "higher";
  const Quantity& quantity = data.QuantityOf(move.metric);
  return !rule.Gates(quantity) || rule.RisingIsWorse(quantity) == move.rising;
}

// A dearer stack lowers the shares of all others, so for those not all else is equal. Only exact
// counts under a limit that rests on the baseline do not feel that.
bool IsNoBetter(const Finding& finding, const RuleSpec& rule, const Move& move) {
  const Data& data = *move.data;
  if (!data.is_profile() || finding.source != data.name) return true;
  if (data.is_exact() && !rule.bare && !rule.limits.bound && rule.aggregate.empty()) return true;
  const std::string leaf = LeafOf(move.row);
  return (rule.under.empty() || IsOnStack(rule.under, move.row)) &&
         (finding.name == leaf ||
          (rule.aggregate == "sum" && finding.metric == "self" && rule.Names(leaf)));
}

// A callee's waiver covers a caller that only inherits its regression.
bool HasAsBad(const Report& report, const Finding& before) {
  return std::ranges::any_of(report.findings, [&](const Finding& finding) {
    if (KeyOf(finding) == KeyOf(before) && !finding.caused_by.empty() &&
        StatusOf(finding, report) == Status::kWaived)
      return true;
    return finding.rule == before.rule && finding.source == before.source &&
           (finding.status == Status::kFail || finding.status == before.status);
  });
}

TEST(LawTest, WorseNeverHelps) {
  ForSeeds(200, [](Trial& trial) {
    Dice& dice = trial.dice;
    Scenario scenario = RandomScenario(RandomShapes(dice.OneIn(8) ? 2 : 1, dice), dice);
    trial.Stage(scenario);
    Report before = trial.Judge();
    for (int round = 0; round < 5 && before.verdict != Verdict::kError; ++round) {
      const Move move = MoveOneValue(scenario.sources[0], dice);
      trial.WriteCurrent(scenario.sources[0]);
      const Report after = trial.Judge();
      for (const Finding& finding : before.findings) {
        const RuleSpec* own = scenario.RuleNamed(finding.rule);
        RuleSpec rule = own != nullptr ? *own : RuleSpec{.source = finding.source};
        const bool decides =
            finding.status == Status::kFail || finding.status == Status::kInconclusive;
        if (!decides || !IsWorseFor(rule, move) || !IsNoBetter(finding, rule, move)) continue;
        trial.Require(
            after.verdict == Verdict::kError || HasAsBad(after, finding),
            Cat(KeyOf(finding), " was: ", NameOf(finding.status), ". With a worse ", move.metric,
                " of ", move.row, " its rule does better:\n", Objections(after)));
      }
      before = after;
    }
  });
}

}  // namespace
}  // namespace noworse::laws
