#include "cli/parse.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "io/numbers.h"

namespace noworse {
namespace {

// Stores a flag's value in its field.
struct FlagSetter {
  const FlagSpec& flag;
  std::string_view value;

  absl::Status operator()(bool* field) const {
    *field = true;
    return absl::OkStatus();
  }
  absl::Status operator()(int* field) const {
    constexpr uint64_t kLargest = 1'000'000;
    const std::optional<uint64_t> number = ParseUnsigned(value);
    if (!number || *number < static_cast<uint64_t>(flag.least) || *number > kLargest) {
      return Error("%s: expected a whole number from %d up, found %s", flag.name, flag.least,
                   Quoted(value));
    }
    *field = static_cast<int>(*number);
    return absl::OkStatus();
  }
  absl::Status operator()(std::string* field) const {
    *field = value;
    return absl::OkStatus();
  }
  absl::Status operator()(std::vector<std::string>* field) const {
    field->emplace_back(value);
    return absl::OkStatus();
  }
};

std::string_view FlagNameIn(std::string_view argument) { return ConsumeUntil(argument, '='); }

// Null if the command has none of that name.
const FlagSpec* FindFlag(const CommandSpec& command, std::string_view argument) {
  const auto found = std::ranges::find(command.flags, FlagNameIn(argument), &FlagSpec::name);
  return found == command.flags.end() ? nullptr : &*found;
}

absl::Status NoSuchFlag(const CommandSpec& command, std::string_view name) {
  std::vector<std::string_view> names;
  names.reserve(command.flags.size());
  for (const FlagSpec& flag : command.flags) names.push_back(flag.name);
  return Error("`%s` has no flag %s%s", command.name, Quoted(name), DidYouMean(name, names));
}

// The value of the flag that `argument` names, which may be the first of `rest`. Another flag is
// never taken for it: after `--testbed $UNSET`, a `--strict` would be lost.
absl::StatusOr<std::string_view> TakeValue(const CommandSpec& command, const FlagSpec& flag,
                                           std::string_view argument,
                                           std::span<const std::string>& rest) {
  if (argument != flag.name) {
    if (flag.value.empty()) return Error("%s takes no value", flag.name);
    return argument.substr(flag.name.size() + 1);
  }
  if (!NeedsValue(flag)) return flag.bare_value;
  if (rest.empty() || FindFlag(command, rest[0]) != nullptr)
    return Error("%s needs a value: %s", flag.name, flag.value);
  return std::exchange(rest, rest.subspan(1))[0];
}

absl::Status CheckOperands(const CommandSpec& command, const std::vector<std::string>& paths) {
  if (paths.size() >= command.operands.least && paths.size() <= command.operands.most)
    return absl::OkStatus();
  if (command.operands.most == 0)
    return Error("`%s` takes no path, but was given %s", command.name, Quoted(paths[0]));
  return Error("`%s` takes %s, but was given %s", command.name, command.operands.names,
               Counted(paths.size(), "path"));
}

}  // namespace

absl::Status ParseArguments(const CommandSpec& command, std::span<const std::string> arguments) {
  std::vector<std::string> paths;
  std::set<std::string_view> given;
  while (!arguments.empty()) {
    const std::string& argument = std::exchange(arguments, arguments.subspan(1))[0];
    if (argument == "--") break;
    if (argument == "-" || !argument.starts_with('-')) {
      paths.push_back(argument);
      continue;
    }
    const FlagSpec* flag = FindFlag(command, argument);
    if (flag == nullptr) return NoSuchFlag(command, FlagNameIn(argument));
    if (!given.insert(flag->name).second && NeedsValue(*flag) && !IsRepeatable(*flag))
      return Error("%s is given more than once", flag->name);
    ASSIGN_OR_RETURN(const std::string_view value, TakeValue(command, *flag, argument, arguments));
    if (!flag->choices.empty() && std::ranges::count(flag->choices, value) == 0) {
      return Error("%s: unknown value %s%s (it takes %s)", flag->name, Quoted(value),
                   DidYouMean(value, flag->choices), Join(flag->choices, ", "));
    }
    RETURN_IF_ERROR(std::visit(FlagSetter{*flag, value}, flag->field));
  }
  paths.insert(paths.end(), arguments.begin(), arguments.end());
  RETURN_IF_ERROR(CheckOperands(command, paths));
  if (!paths.empty()) *command.operands.field = std::move(paths);
  return absl::OkStatus();
}

}  // namespace noworse
