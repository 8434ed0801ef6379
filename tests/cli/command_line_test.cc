#include <algorithm>

#include "base/text.h"
#include "cli/parse.h"
#include "commands/commands.h"
#include "support/cli.h"
#include "support/files.h"

namespace noworse::testing {
namespace {

std::vector<std::string> ArgumentsIn(std::string_view line) {
  const std::vector<std::string_view> words = Words(line);
  return {words.begin(), words.end()};
}

// The command, with its fields filled from the arguments.
CommandSpec ParsedAs(CommandSpec command, std::string_view arguments) {
  const absl::Status status = ParseArguments(command, ArgumentsIn(arguments));
  EXPECT_TRUE(status.ok()) << status;
  return command;
}

template <typename T>
T FieldOf(const CommandSpec& command, std::string_view flag) {
  return *std::get<T*>(std::ranges::find(command.flags, flag, &FlagSpec::name)->field);
}

std::string ListOf(const CommandSpec& command, std::string_view flag) {
  return Join(FieldOf<std::vector<std::string>>(command, flag), " ");
}

TEST(CommandLineTest, HelpNamesEveryCommandFlagAndExample) {
  const CliResult general = RunCli({"--help"});
  EXPECT_EQ(general.status, 0);
  for (const CommandSpec& command : Commands()) {
    const std::string name(command.name);
    EXPECT_TRUE(Contains(general.out, Cat("\n  ", name, " "))) << name;
    const CliResult help = RunCli({name, "--help"});
    EXPECT_EQ(help.status, 0) << name;
    EXPECT_EQ(help.out, RunCli({"help", name}).out);
    EXPECT_EQ(help.out, RunCli({name, "-h"}).out);
    ASSERT_FALSE(command.examples.empty()) << name;
    EXPECT_TRUE(Contains(help.out, command.examples[0].command)) << name;
    for (const FlagSpec& flag : command.flags)
      EXPECT_TRUE(Contains(help.out, Cat("\n  ", flag.name))) << name << " " << flag.name;
    for (const std::string_view line : Split(help.out, '\n')) EXPECT_LE(line.size(), 100) << line;
  }
}

TEST(CommandLineTest, GivesHelpButNoPassWithoutArguments) {
  const CliResult run = RunCli({});
  EXPECT_EQ(run.status, 2);
  EXPECT_EQ(run.err, RunCli({"help"}).out);
}

TEST(CommandLineTest, PrintsTheVersion) {
  EXPECT_EQ(RunCli({"--version"}).out, "noworse " + Contents(SourcePath("VERSION")));
}

TEST(CommandLineTest, RefusesWhatItDoesNotKnow) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"chek", R"(unknown command "chek"; did you mean "check"?)"},
      {"--strict check", R"(expected a command before "--strict")"},
      {"check --strcit", R"(`check` has no flag "--strcit"; did you mean "--strict"?)"},
      {"check --max-regression=5%", R"(`check` has no flag "--max-regression")"},
      {"check -x", R"(`check` has no flag "-x")"},
      {"check rules.yaml", R"(`check` takes no path, but was given "rules.yaml")"},
      {"diff one", "`diff` takes BASE NEW..., but was given 1 path"},
      {"check --format jsno", R"(--format: unknown value "jsno"; did you mean "json"?)"},
      {"check --jobs 0", R"(--jobs: expected a whole number from 1 up, found "0")"},
      {"check --base a --base b", "--base is given more than once"},
      {"check --base", "--base needs a value: REF"},
      {"check --testbed --strict", R"(--testbed needs a value: NAME)"},
      {"check --strict=maybe", "--strict takes no value"},
      {"--generate csh", "--generate takes one of man, bash, zsh and fish"}};
  for (const auto& [line, error] : cases) {
    const CliResult run = RunCli(ArgumentsIn(line));
    EXPECT_EQ(run.status, 2) << line;
    EXPECT_EQ(run.out, "") << line;
    EXPECT_TRUE(run.err.starts_with(Cat("noworse: ", error))) << run.err;
  }
}

TEST(CommandLineTest, TakesFlagsAnywhereAndInBothSpellings) {
  const CommandSpec parsed =
      ParsedAs(DiffCommand(), "--metric a - --metric=b=c --all --jobs=3 --match [x,y] -- --new");
  EXPECT_EQ(Join(*parsed.operands.field, " "), "- --new");
  EXPECT_EQ(ListOf(parsed, "--metric"), "a b=c");
  EXPECT_EQ(ListOf(parsed, "--match"), "[x,y]");
  EXPECT_TRUE(FieldOf<bool>(parsed, "--all"));
  EXPECT_EQ(FieldOf<int>(parsed, "--jobs"), 3);
}

// As from `--testbed="$UNSET"`, which must not swallow the next flag.
TEST(CommandLineTest, TakesAnEmptyValue) {
  const CommandSpec parsed = ParsedAs(CheckCommand(), "--testbed= --strict");
  EXPECT_EQ(FieldOf<std::string>(parsed, "--testbed"), "");
  EXPECT_TRUE(FieldOf<bool>(parsed, "--strict"));
}

TEST(CommandLineTest, AnOptionalValueFollowsAnEqualsSign) {
  const CommandSpec parsed = ParsedAs(
      CheckCommand(), "--allow-missing-baseline --allow-missing-baseline=cpu --reason=--help");
  EXPECT_EQ(ListOf(parsed, "--allow-missing-baseline"), "* cpu");
  EXPECT_EQ(FieldOf<std::string>(parsed, "--reason"), "--help");
}

TEST(CommandLineTest, ManPageAndCompletionsKnowEveryFlag) {
  for (const std::string kind : {"man", "bash", "zsh", "fish"}) {
    const std::string text =
        ReplaceAll(ReplaceAll(RunCli({"--generate", kind}).out, "\\-", "-"), " -l ", " --");
    for (const CommandSpec& command : Commands()) {
      EXPECT_TRUE(Contains(text, command.name)) << kind << " " << command.name;
      for (const FlagSpec& flag : command.flags)
        EXPECT_TRUE(Contains(text, flag.name)) << kind << " " << flag.name;
    }
  }
}

}  // namespace
}  // namespace noworse::testing
