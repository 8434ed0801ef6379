#include "readers/ci_log.h"

#include "base/text.h"
#include "readers/read.h"
#include "support/files.h"

namespace noworse::testing {
namespace {

std::string WithoutTimestamps(std::string text) {
  Input input = Input::FromString("f", std::move(text)).value();
  EXPECT_TRUE(DropLogTimestamps(input).ok());
  return input.ReadText().value();
}

// The name of the first row, or the error.
std::string FirstNameIn(std::string text, std::string format = "") {
  Input input = Input::FromString("f", std::move(text)).value();
  const absl::StatusOr<noworse::Run> run = ReadRun(input, {.format = std::move(format)});
  return run.ok() ? std::string(run->rows.name(0)) : ErrorOf(run);
}

TEST(CiLogTest, DropsTheTimestampsOfEachSystem) {
  for (const std::string_view stamp :
       {"2026-01-02T03:04:05.6789012Z ", "[03:04:05] ", "03:04:05 ", "03:04:05  ",
        "[2026-01-02T03:04:05.678Z] ", "2026-01-02 03:04:05+01:00 ",
        "2026-01-02T03:04:05.678901Z 01O ", "build\tRun tests\t2026-01-02T03:04:05.6Z ",
        "build\tRun tests\t\uFEFF2026-01-02T03:04:05.6Z "}) {
    EXPECT_EQ(WithoutTimestamps(Cat(stamp, "  a 1\r\n", stamp, "\r\n", stamp, "b 2\n")),
              "  a 1\n\nb 2\n");
  }
}

TEST(CiLogTest, KeepsTimesThatAreData) {
  for (const std::string text : {"03:04:05,a,1\n03:04:06,b,2\n", "03:04:05 start\na 1\nb 2\n"}) {
    EXPECT_EQ(WithoutTimestamps(text), text);
  }
}

TEST(CiLogTest, ConsoleOutputLosesThemWhetherOrNotItsFormatIsNamed) {
  const std::string log = "03:04:05 main;parse 3\n03:04:06 main;lex 4\n";
  EXPECT_EQ(FirstNameIn(log), "main");
  EXPECT_EQ(FirstNameIn(log, "folded"), "main");
}

TEST(CiLogTest, ATableKeepsNamesThatStartWithATime) {
  const std::string table = "name,size\n03:00:00 backup,1\n04:00:00 backup,2\n";
  EXPECT_EQ(FirstNameIn(table), "03:00:00 backup");
  EXPECT_EQ(FirstNameIn(table, "table"), "03:00:00 backup");
}

}  // namespace
}  // namespace noworse::testing
