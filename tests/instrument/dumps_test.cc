#include "instrument/dumps.h"

#include <gtest/gtest.h>

namespace noworse::callgrind {
namespace {

TEST(CapCalls, ACalleeThatWasLeftOutCostsItsCallersNothing) {
  Dump dump;
  dump.functions = {{"clean", 0, 16, {{"path.go", 35, 16}}, {{"getwd", 8}, {"grow", 8}}},
                    {"getwd", 8, 8},
                    {"grow", 0, 8, {}, {{"runtime.growslice", 8}}}};
  CapCalls(dump);
  const FunctionCost& clean = dump.functions[0];
  EXPECT_EQ(clean.total, 8);
  EXPECT_EQ(clean.lines[0].cost, 8);
  EXPECT_EQ(clean.calls[0].cost, 8);
  EXPECT_EQ(clean.calls[1].cost, 0);
}

TEST(CapCalls, RecursionKeepsItsCost) {
  Dump dump;
  dump.functions = {{"even", 5, 12, {}, {{"odd", 20}}},
                    {"main", 1, 13, {}, {{"even", 12}}},
                    {"odd", 7, 11, {}, {{"even", 15}}}};
  CapCalls(dump);
  EXPECT_EQ(dump.functions[0].total, 12);
  EXPECT_EQ(dump.functions[1].calls[0].cost, 12);
  EXPECT_EQ(dump.functions[2].total, 11);
}

}  // namespace
}  // namespace noworse::callgrind
