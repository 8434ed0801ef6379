#include "model/symbol_name.h"

#include <gtest/gtest.h>

namespace noworse {
namespace {

TEST(SymbolNameTest, LosesOnlyWhatPeopleDoNotWrite) {
  for (const auto& [symbol, plain] :
       std::initializer_list<std::pair<std::string_view, std::string_view>>{
           {"Normalize[abi:cxx11](std::string_view)", "Normalize(std::string_view)"},
           {"void ns::Sort<int>(int*, int*)", "ns::Sort<int>(int*, int*)"},
           {"std::pair<int, long> const* Find<char const*>", "Find<char const*>"},
           {"unsigned long (anonymous namespace)::Sum<int>(int)",
            "(anonymous namespace)::Sum<int>(int)"},
           {"bool Less::operator()<int>(int, int) const", "Less::operator()<int>(int, int) const"}})
    EXPECT_EQ(PlainSymbol(symbol), plain);
  for (const std::string_view same :
       {"operator new(unsigned long)", "non-virtual thunk to Box<int>::Get()",
        "<Vec<T> as Drop>::drop", "pkg.(*Parser).Next", "parse app.js:1:2", "Box<int>::Get() const",
        "run <anonymous>", ""})
    EXPECT_EQ(PlainSymbol(same), same);
}

TEST(SymbolNameTest, ShortensTemplatesAndThenParameters) {
  EXPECT_EQ(BriefName("std::map<int, int>::find(int)"), "std::map<int, int>::find(int)");
  EXPECT_EQ(BriefName("std::map<int, int, std::less<int>, std::allocator<int>>::find(int)"),
            "std::map<…>::find(int)");
  EXPECT_EQ(BriefName("Parse(char const*, unsigned long, Options const&, bool)"), "Parse(…)");
}

}  // namespace
}  // namespace noworse
