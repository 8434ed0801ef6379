#include "cli/man_page.h"

#include "base/text.h"
#include "base/version.h"
#include "cli/help.h"
#include "commands/commands.h"

namespace noworse {
namespace {

// Dashes and quotes stay ASCII, so that a command copied from the page runs.
std::string Roff(std::string_view text) {
  std::string roff = ReplaceAll(text, "\\", "\\e");
  roff = ReplaceAll(ReplaceAll(roff, "-", "\\-"), "'", "\\(aq");
  return roff.starts_with('.') ? Cat("\\&", roff) : roff;
}

std::string RoffEntry(std::string_view term, std::string_view text) {
  return Cat(".TP\n\\fB", Roff(term), "\\fR\n", Roff(text), ".\n");
}

std::string RoffExamples(std::span<const Example> examples) {
  std::string roff;
  for (const Example& example : examples) {
    roff += Cat(".PP\n", Roff(example.purpose), ":\n.IP\n.EX\n", Roff(example.command), "\n.EE\n");
  }
  return roff;
}

std::string RoffSection(const CommandSpec& command) {
  std::string roff = Cat(".SS \"", Roff(Usage(command)), "\"\n", Roff(command.summary), ".\n",
                         Roff(command.description), "\n");
  for (const FlagSpec& flag : command.flags) roff += RoffEntry(Synopsis(flag), Explanation(flag));
  return roff + RoffExamples(command.examples);
}

}  // namespace

std::string ManPage() {
  std::string page =
      Cat(".TH NOWORSE 1 \"\" \"noworse ", Version(), "\" \"User Commands\"\n.nh\n.ad l\n",
          ".SH NAME\nnoworse \\- ", kTagline, "\n",
          ".SH SYNOPSIS\n.B noworse\n.I COMMAND\n.RI [ FLAGS ]\n",
          ".SH DESCRIPTION\nnoworse reads the files that benchmarks, profilers and code analysers "
          "write, compares them with a baseline under rules in YAML, and says pass or fail, with "
          "the cause.\n",
          RoffExamples(GeneralExamples()), ".SH OPTIONS\n");
  for (const FlagSpec& flag : GeneralFlags()) page += RoffEntry(Synopsis(flag), Explanation(flag));
  page += ".SH COMMANDS\n";
  for (const CommandSpec& command : Commands()) page += RoffSection(command);
  return Cat(page, ".SH \"EXIT STATUS\"\n", kExitStatuses, ".\n.SH ENVIRONMENT\n",
             RoffEntry("NO_COLOR", "Turns colour off"),
             RoffEntry("CLICOLOR_FORCE", "Turns colour on, even where there is no terminal"),
             ".SH FILES\n", RoffEntry("noworse.yaml", "The sources and the rules"),
             RoffEntry("baselines/", "The accepted values, unless the rules name another place"),
             ".SH \"SEE ALSO\"\nThe manual: https://github.com/noworse/noworse/tree/main/docs\n");
}

}  // namespace noworse
