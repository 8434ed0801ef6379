#include "cli/completions.h"

#include "base/text.h"
#include "commands/commands.h"
#include "io/shell.h"

namespace noworse {
namespace {

constexpr std::string_view kListRefs = "git for-each-ref --format='%(refname:short)' 2>/dev/null";

bool TakesFile(const FlagSpec& flag) { return flag.value == "FILE"; }
bool TakesRef(const FlagSpec& flag) { return flag.value == "REF"; }

// What `compgen` offers for the flag's value.
std::string BashOffer(const FlagSpec& flag) {
  if (TakesFile(flag)) return "-f";
  if (TakesRef(flag)) return "refs";
  return Cat("-W ", ShellQuoted(Join(flag.choices, " ")));
}

std::string BashCases(const CommandSpec& command) {
  std::string cases;
  std::vector<std::string_view> names;
  for (const FlagSpec& flag : command.flags) {
    names.push_back(flag.name);
    if (NeedsValue(flag))
      cases += Cat("    ", command.name, ":", flag.name, ":*) offer=(", BashOffer(flag), ") ;;\n");
  }
  cases += Cat("    ", command.name, ":*:-*) offer=(-W '", Join(names, " "), " --help') ;;\n");
  if (command.operands.most > 0) cases += Cat("    ", command.name, ":*) offer=(-f) ;;\n");
  return cases;
}

std::string ZshSpec(const FlagSpec& flag) {
  const std::string name = Cat(IsRepeatable(flag) ? "*" : "", flag.name);
  const std::string help = Cat("[", flag.help, "]");
  if (flag.value.empty()) return Cat(name, help);
  std::string offer = flag.choices.empty() ? " " : Cat("(", Join(flag.choices, " "), ")");
  if (TakesFile(flag)) offer = "_files";
  if (TakesRef(flag)) offer = "_noworse_refs";
  return Cat(name, NeedsValue(flag) ? "=" : "=-", help,
             NeedsValue(flag) ? ":" : "::", ReplaceAll(flag.value, ":", "\\:"), ":", offer);
}

std::string FishOffer(const FlagSpec& flag) {
  if (!NeedsValue(flag)) return "";
  if (TakesFile(flag)) return " -r -F";
  if (TakesRef(flag)) return Cat(" -x -a \"(", kListRefs, ")\"");
  return flag.choices.empty() ? " -x" : Cat(" -x -a ", ShellQuoted(Join(flag.choices, " ")));
}

}  // namespace

std::string BashCompletions() {
  std::vector<std::string_view> names;
  std::string cases;
  for (const CommandSpec& command : Commands()) {
    names.push_back(command.name);
    cases += BashCases(command);
  }
  return Cat(R"bash(_noworse() {
  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} offer=(-W '') match
  # Bash splits --flag=value into three words.
  [[ $word == = ]] && word=
  [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}
  case ${COMP_WORDS[1]}:$before:$word in
)bash",
             cases, "  esac\n  ((COMP_CWORD == 1)) && offer=(-W '", Join(names, " "),
             " --help --version')\n  [[ ${offer[0]} == refs ]] && offer=(-W '${refs[@]}') &&\n",
             "    local refs=($(", kListRefs, "))\n",
             R"bash(  [[ ${offer[0]} == -f ]] && compopt -o filenames 2>/dev/null
  COMPREPLY=()
  while IFS= read -r match; do COMPREPLY+=("$match"); done < <(compgen "${offer[@]}" -- "$word")
}
complete -F _noworse noworse
)bash");
}

std::string ZshCompletions() {
  std::string commands;
  std::string cases;
  for (const CommandSpec& command : Commands()) {
    commands += Cat("  ", ShellQuoted(Cat(command.name, ":", command.summary)), "\n");
    cases += Cat("  ", command.name, ") _arguments '--help[Explain this command]'");
    for (const FlagSpec& flag : command.flags)
      cases += Cat(" \\\n    ", ShellQuoted(ZshSpec(flag)));
    cases += command.operands.most > 0 ? " '*:path:_files' ;;\n" : " ;;\n";
  }
  return Cat("#compdef noworse\n\n_noworse_refs() { compadd -- $(", kListRefs,
             ") }\n\nlocal -a verbs=(\n", commands, R"zsh()
if ((CURRENT == 2)); then
  _describe command verbs
  return
fi
shift words
((CURRENT--))
case $words[1] in
)zsh",
             cases, "esac\n");
}

std::string FishCompletions() {
  std::string script = "complete -c noworse -f\n";
  for (const CommandSpec& command : Commands()) {
    script += Cat("\ncomplete -c noworse -n __fish_use_subcommand -a ", command.name, " -d ",
                  ShellQuoted(command.summary), "\n");
    const std::string start =
        Cat("complete -c noworse -n '__fish_seen_subcommand_from ", command.name, "'");
    if (command.operands.most > 0) script += Cat(start, " -F\n");
    for (const FlagSpec& flag : command.flags) {
      script += Cat(start, " -l ", flag.name.substr(2), FishOffer(flag), " -d ",
                    ShellQuoted(flag.help), "\n");
    }
  }
  return script;
}

}  // namespace noworse
