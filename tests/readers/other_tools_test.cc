#include "readers/tables/reading.h"

namespace noworse::testing::tables {
namespace {

TEST(OtherToolsTest, AreRefusedWithTheWayToAReadableFile) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"| Method | Mean | Error |\n|---|---|---|\n| Join | 75 ns | 1 ns |\n", "--exporters json"},
      {"Method,Job,Mean,Error\nJoin,DefaultJob,75 ns,1 ns\n", "--exporters json"},
      {"| ns/op | op/s | err% | benchmark\n|--|--|--|--\n| 20 | 5 | 0.1% | `f`\n", "nanobench"},
      {"  name  hz  min  max\n  · f  900  1  2\n", "--outputJson"},
      {"Name  Stmts  Miss  Cover\na.py  14  3  79%\n", "coverage lcov"},
      {"File | % Stmts | % Lines\na.js | 50 | 50\n", "`lcov`"},
      {"ok  \texample.com/a\t0.1s\tcoverage: 80.0% of statements\n", "-coverprofile"},
      {"# ninja log v5\n0\t10\t17\ta.o\tab12\n", "Ninja"},
      {"\nreal\t0m1.20s\nuser\t0m1.10s\nsys\t0m0.10s\n", "`time`"},
      {"0000000000001130 T main\n", "nm -S"},
      {"/a.js\n  3:7  error  unused  no-unused-vars\n\n✖ 1 problem (1 error)\n", "-f json"},
      {"F401 [*] `os` imported but unused\n --> a.py:1:8\n", "--output-format sarif"},
  };
  for (const auto& [text, advice] : cases) {
    EXPECT_THAT(RowsOf(text), ::testing::HasSubstr("which noworse does not read")) << text;
    EXPECT_THAT(RowsOf(text), ::testing::HasSubstr(std::string(advice)));
  }
  EXPECT_EQ(RowsOf("Name  Stmts  Miss\na.py  14  3\n", {.format = "table"}),
            "a.py: stmts=14 miss=3\n");
}

}  // namespace
}  // namespace noworse::testing::tables
