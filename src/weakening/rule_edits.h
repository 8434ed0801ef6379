#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "config/config.h"

// Compares two versions of one rule.
namespace noworse {

// One setting on both sides, each as "key: value".
struct Loosening {
  std::string before;
  std::string after;

  bool operator==(const Loosening&) const = default;
};

// An empty value reads as "unset".
Loosening SettingChanged(std::string_view key, std::string_view before, std::string_view after);

// One value, or "[a, b]"; empty for none.
std::string DescribeList(std::vector<std::string> values);
std::string DescribePatterns(const Patterns& patterns);
// "max: 25, max_regression: 5%".
std::string DescribeLimits(const Limits& limits);

// Every way in which `after` may pass what `before` fails, on one source. When in doubt it says so.
std::vector<Loosening> FindRuleLoosenings(const Rule& before, const Rule& after);

}  // namespace noworse
