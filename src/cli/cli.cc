#include "cli/cli.h"

#include <algorithm>
#include <exception>

#include "base/text.h"
#include "base/version.h"
#include "cli/completions.h"
#include "cli/help.h"
#include "cli/man_page.h"
#include "cli/parse.h"

namespace noworse {
namespace {

constexpr int kCouldNotJudge = 2;

bool AsksForHelp(const std::string& argument) { return argument == "--help" || argument == "-h"; }

absl::StatusOr<CommandSpec> FindCommand(const std::string& name) {
  if (name.starts_with('-'))
    return Error("expected a command before %s (see `noworse --help`)", Quoted(name));
  std::vector<std::string_view> names;
  for (const CommandSpec& command : Commands()) {
    if (command.name == name) return command;
    names.push_back(command.name);
  }
  return Error("unknown command %s%s (see `noworse --help`)", Quoted(name),
               DidYouMean(name, names));
}

absl::StatusOr<std::string> Generate(std::span<const std::string> arguments) {
  const std::string request = Join(arguments, "=");
  if (request == "--generate=man") return ManPage();
  if (request == "--generate=bash") return BashCompletions();
  if (request == "--generate=zsh") return ZshCompletions();
  if (request == "--generate=fish") return FishCompletions();
  return Error("--generate takes one of man, bash, zsh and fish");
}

absl::StatusOr<int> Dispatch(std::span<const std::string> arguments, const Console& console) {
  if (arguments.empty()) {
    console.err << GeneralHelp();
    return kCouldNotJudge;
  }
  if (arguments[0] == "--version") {
    console.out << "noworse " << Version() << '\n';
    return 0;
  }
  if (arguments[0].starts_with("--generate")) {
    ASSIGN_OR_RETURN(const std::string text, Generate(arguments));
    console.out << text;
    return 0;
  }
  const bool help_first = arguments[0] == "help" || AsksForHelp(arguments[0]);
  if (help_first && arguments.size() == 1) {
    console.out << GeneralHelp();
    return 0;
  }
  ASSIGN_OR_RETURN(const CommandSpec command, FindCommand(arguments[help_first ? 1 : 0]));
  const absl::Status parsed = ParseArguments(command, arguments.subspan(1));
  // "--help" that parses as a flag's value, such as a reason, asks for nothing.
  if (help_first || (!parsed.ok() && std::ranges::any_of(arguments, AsksForHelp))) {
    console.out << HelpFor(command);
    return 0;
  }
  if (!parsed.ok()) return Error("%s (see `noworse %s --help`)", Message(parsed), command.name);
  return command.run(console);
}

}  // namespace

int RunCli(std::span<const std::string> arguments, const Console& console) {
  absl::StatusOr<int> status;
  try {
    status = Dispatch(arguments, console);
  } catch (const std::bad_alloc&) {
    status = Error("out of memory");
  } catch (const std::exception& error) {
    status = Error("internal error: %s", error.what());
  }
  if (!console.out.flush()) status = Error("cannot write to standard output");
  if (!status.ok()) console.Warn(Message(status.status()));
  return status.value_or(kCouldNotJudge);
}

}  // namespace noworse
