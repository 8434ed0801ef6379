#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "laws/data.h"

// A random project: its measurements, and rules that combine the keys at random. Amounts are in the
// unit of the rule's metric. An empty string is a key that is left out.
namespace noworse::laws {

struct LimitSpec {
  std::optional<double> percent;  // This and `amount` are the max_regression.
  std::optional<double> amount;
  std::optional<double> bound;  // A max, or a min where higher is better.
  std::optional<double> slack;
  std::optional<double> ignore_below;
  std::string severity;
};

struct OverrideSpec {
  std::string match;
  LimitSpec limits;
};

// METRIC > `above`, in the rule's own source or in another.
struct WhereSpec {
  std::string source;
  std::string metric;
  double above = 0;
};

struct RuleSpec {
  std::string id;
  std::string source;
  bool names_source = true;
  std::string metric;
  std::string match;
  std::string exclude;
  std::string under;
  std::optional<WhereSpec> where;
  std::string aggregate;
  std::string better;
  std::string ratchet;
  LimitSpec limits;
  std::vector<OverrideSpec> overrides;
  bool bare = false;  // noise: none
  std::string other_keys;

  bool Names(std::string_view name) const;
  bool Gates(const Quantity& quantity) const { return metric.empty() || metric == quantity.name; }
  bool RisingIsWorse(const Quantity& quantity) const {
    return better.empty() ? !quantity.higher_is_better : better == "lower";
  }
  // With the last override that matches.
  LimitSpec LimitsFor(std::string_view name) const;
};

struct Scenario {
  std::vector<Data> sources;
  std::vector<RuleSpec> rules;
  std::vector<std::string> includes;  // Each as YAML.
  std::vector<std::string> waivers;

  const Data& SourceNamed(std::string_view name) const;
  // Null for a rule of a pack.
  const RuleSpec* RuleNamed(std::string_view id) const;
  bool Joins(std::string_view source, std::string_view other) const;
  std::string Yaml() const;
};

// With one source of each shape that is given.
Scenario RandomScenario(const std::vector<Shape>& shapes, Dice& dice);
std::vector<Shape> RandomShapes(size_t count, Dice& dice);

// Whether a pattern, which is a name or a prefix and a star, matches.
bool Globs(std::string_view pattern, std::string_view name);

}  // namespace noworse::laws
