#include "judge/compare/function_name.h"

#include <gtest/gtest.h>

namespace noworse {
namespace {

TEST(FunctionNameTest, DropsParametersTemplatesReturnTypesAndSpacing) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"parse", "parse"},
      {"ns::Parser::parse(char const*, int) const", "ns::Parser::parse"},
      {"ns :: parse ( int x )", "ns::parse"},
      {"void sort<std::pair<int, int> >(int*)", "sort"},
      {"(anonymous namespace)::helper(int)", "helper"},
      {"anonymous_namespace::helper", "helper"},
      {"Normalize[abi:cxx11](char const*)", "Normalize"},
      {"Matrix::operator()(int, int)", "Matrix::operator()"},
      {"Matrix::operator < (Matrix const&)", "Matrix::operator<"},
      {"JS:*parse app.js:1:2", "parse"},
      {"JS:parse node:fs", "parse"},
      {"parse lib/app.mjs", "parse"},
      {"parse (app.py:12)", "parse"},
      {"py::Reader.parse:/srv/app.py", "Reader.parse"},
      {"Function::Call(int)", "Function::Call"},
      {"main.parse[go.shape.int]", "main.parse"},
      {"[unknown]", "[unknown]"},
      {"main.(*Server).Serve", "main.(*Server).Serve"},
  };
  for (const auto& [name, bare] : cases) EXPECT_EQ(BareFunctionName(name), bare);
}

TEST(FunctionNameTest, JoinsAcrossMissingNamespaces) {
  FunctionIndex index;
  index.Add("app::Parser::parse(int)", 1);
  index.Add("read", 2);
  ASSERT_EQ(index.Find("Parser::parse").size(), 1U);
  EXPECT_EQ(index.Find("Parser::parse")[0], 1U);
  EXPECT_TRUE(index.Find("Lexer::parse").empty());
  EXPECT_TRUE(index.Find("Parser::read").empty());
}

}  // namespace
}  // namespace noworse
