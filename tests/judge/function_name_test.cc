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
