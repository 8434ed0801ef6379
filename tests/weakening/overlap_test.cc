#include "weakening/overlap.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "config/random_patterns.h"

namespace noworse::testing {
namespace {

TEST(OverlapTest, IsNeverSureOfWhatIsFalse) {
  RandomPatterns random;
  std::vector<std::string> names(200);
  std::ranges::generate(names, [&] { return random.Name(); });
  int sure = 0;
  for (int round = 0; round < 1000; ++round) {
    const Pattern a = random.Next();
    const Pattern b = random.Next();
    const bool covers = Covers(a, b);
    const bool disjoint = AreDisjoint({a}, {b});
    if (!covers && !disjoint) continue;
    ++sure;
    for (const std::string& name : names) {
      if (!b.Matches(name)) continue;
      ASSERT_EQ(a.Matches(name), covers) << a.text() << " and " << b.text() << " on " << name;
    }
  }
  EXPECT_GT(sure, 100);
}

}  // namespace
}  // namespace noworse::testing
