#pragma once

#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "judge/noise/model.h"
#include "stats/shares.h"

// The noise of a profile: sampling error, and shares that move only because another did.
// stats/shares.h has the arithmetic.
namespace noworse {

// A symbol got cheaper or dearer, which moves the shares of all others the other way.
struct Displacement {
  double ratio = 1;  // By which the share of an unchanged symbol moved.
  Item mover = kNoId;
};

class ShareModel final : public NoiseModel {
 public:
  using NoiseModel::NoiseModel;

  // An exact profile has no sampling error, but its shares can still be displaced.
  bool Covers(Item /*item*/) const override { return true; }
  Values Estimate(Item item) const override;
  std::optional<Evidence> Test(Item item, const Limit& limit,
                               const CallPaths* paths) const override;
  Runs Window(Item item) const override;
  bool CountsAsTest(Item item) const override;

  // The path to the symbol that gained most beyond any displacement.
  CallPaths::Path Blame(Item item, const CallPaths& paths) const;
  // Whether the share moved only because others did. `symbol` tells the profile, and `values` are
  // those of the series, which may be an aggregate.
  std::optional<Excuse> FindDisplaced(Item symbol, const Limit& limit, const Values& values) const;

 private:
  // None, if the shares were not pushed in that direction.
  Displacement DisplacementIn(std::string_view group, bool rising) const;
  std::map<std::string_view, Displacement> FindDisplacements() const;
  Displacement FindExactDisplacement(const std::vector<std::pair<double, Item>>& symbols) const;
  Displacement FindDisplacement(std::string_view group,
                                const std::vector<std::pair<double, Item>>& largest) const;

  // Of the runs that have the series, divided by `ratio`.
  std::vector<stats::Share> Shares(Runs runs, Item item, double ratio = 1) const;
  double WholeOf(Item item) const;
  bool AnyProfile(Item item, const std::function<bool(const Profile*)>& holds) const;
  std::optional<Evidence> TestCounts(Item item, const Limit& limit) const;
  // Whether the share is within the limit of the newest record's, or the counts prove it displaced.
  bool PassesNewest(Item item, const Limit& limit) const;
  std::optional<Evidence> TestNewest(Item item, const Limit& limit, double usual) const;
  void TestSymbol(Item item, const Limit& limit, Evidence& evidence) const;
  double PValueOfPath(Item item, const CallPaths& paths, const Evidence& evidence) const;

  Lazy<std::map<std::string_view, Displacement>> displacements_;
};

}  // namespace noworse
