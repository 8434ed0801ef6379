#include "cli/help.h"

#include <array>

#include "base/text.h"

namespace noworse {
namespace {

constexpr size_t kHelpWidth = 100;

// Appends the words to the last line, going on at `indent` when it is full.
void AppendWrapped(std::string_view text, size_t indent, std::string& out) {
  bool first = true;
  for (const std::string_view word : Words(text)) {
    const size_t column = out.size() - (out.rfind('\n') + 1);
    if (!first)
      out += column + 1 + word.size() > kHelpWidth ? Cat("\n", std::string(indent, ' ')) : " ";
    out += word;
    first = false;
  }
  out += '\n';
}

void AppendEntry(std::string_view term, std::string_view text, size_t indent, std::string& out) {
  out += Cat("  ", term);
  out += term.size() + 4 > indent ? Cat("\n", std::string(indent, ' '))
                                  : std::string(indent - 2 - term.size(), ' ');
  AppendWrapped(text, indent, out);
}

// A few flags are easier to read as one list.
void AppendFlags(std::span<const FlagSpec> flags, std::string& out) {
  constexpr size_t kIndent = 27;
  constexpr size_t kMostInOneList = 10;
  static constexpr std::array kHeadings = {"Flags",
                                           "Choosing the sources",
                                           "Measuring",
                                           "Choosing the baseline",
                                           "Letting a regression in",
                                           "Reading the files",
                                           "Reporting"};
  for (size_t group = 0; group < kHeadings.size(); ++group) {
    std::string entries;
    for (const FlagSpec& flag : flags) {
      if (group == (flags.size() > kMostInOneList ? static_cast<size_t>(flag.purpose) : 0))
        AppendEntry(Synopsis(flag), Explanation(flag), kIndent, entries);
    }
    if (!entries.empty()) out += Cat("\n", kHeadings[group], ":\n", entries);
  }
}

void AppendExamples(std::span<const Example> examples, std::string& out) {
  out += "\nExamples:\n";
  for (const Example& example : examples)
    out += Cat("  # ", example.purpose, "\n  ", example.command, "\n");
}

}  // namespace

std::span<const Example> GeneralExamples() {
  static constexpr std::array<Example, 3> kExamples = {{
      {"noworse diff old.json new.json --max-regression 5%", "Compare two files, with no set-up"},
      {"noworse init && noworse accept", "Write rules for this project, and store its baselines"},
      {"noworse check", "Fail if anything got worse since"},
  }};
  return kExamples;
}

std::vector<FlagSpec> GeneralFlags() {
  return {{"--help", "", "Print this summary or, after a command, its flags and examples"},
          {"--version", "", "Print the version"},
          {.name = "--generate",
           .value = "KIND",
           .help = "Print the man page or a shell's completions",
           .choices = {"man", "bash", "zsh", "fish"}}};
}

std::string Usage(const CommandSpec& command) {
  return Cat("noworse ", command.name, command.operands.most == 0 ? "" : " ",
             command.operands.names, " [FLAGS]");
}

std::string Synopsis(const FlagSpec& flag) {
  if (!flag.bare_value.empty()) return Cat(flag.name, "[=", flag.value, "]");
  return Cat(flag.name, flag.value.empty() ? "" : " ", flag.value);
}

// A long list of choices is left to the completions, and to the error that a wrong one gets.
std::string Explanation(const FlagSpec& flag) {
  constexpr size_t kMostChoices = 12;
  const bool lists = !flag.choices.empty() && flag.choices.size() <= kMostChoices;
  return Cat(flag.help, lists ? Cat(": ", Join(flag.choices, ", ")) : "",
             IsRepeatable(flag) ? " (repeatable)" : "");
}

std::string GeneralHelp() {
  constexpr size_t kIndent = 13;
  std::string out = Cat("noworse: ", kTagline, "\n\nUsage: noworse COMMAND [FLAGS]\n\nCommands:\n");
  for (const CommandSpec& command : Commands())
    AppendEntry(command.name, command.summary, kIndent, out);
  AppendFlags(GeneralFlags(), out);
  AppendExamples(GeneralExamples(), out);
  return Cat(out, "\nExit status: ", kExitStatuses, ".\n");
}

std::string HelpFor(const CommandSpec& command) {
  std::string out = Cat("Usage: ", Usage(command), "\n\n", command.summary, ".\n\n");
  AppendWrapped(command.description, 0, out);
  AppendFlags(command.flags, out);
  AppendExamples(command.examples, out);
  return out;
}

}  // namespace noworse
