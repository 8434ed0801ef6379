#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/status.h"
#include "commands/console.h"

// A verb as data, from which parsing, --help, the man page and the shell completions are all made.
namespace noworse {

// What a flag is for. `--help` lists them in this order.
enum class Purpose : uint8_t { kOwn, kScope, kMeasuring, kBase, kWaiving, kReading, kOutput };

struct FlagSpec {
  std::string_view name;   // With its dashes.
  std::string_view value;  // "FILE", "REF"; empty for a switch.
  std::string_view help;
  // Where its value goes. A list takes the flag several times.
  std::variant<bool*, int*, std::string*, std::vector<std::string>*> field;
  std::vector<std::string_view> choices;  // Every value that it takes, if they are few.
  // What the flag means when given bare. Its value must then follow an equals sign.
  std::string_view bare_value;
  int least = 1;  // For a number.
  Purpose purpose = Purpose::kOwn;
};

inline bool NeedsValue(const FlagSpec& flag) {
  return !flag.value.empty() && flag.bare_value.empty();
}
inline bool IsRepeatable(const FlagSpec& flag) {
  return std::holds_alternative<std::vector<std::string>*>(flag.field);
}

struct Example {
  std::string_view command;
  std::string_view purpose;
};

struct Operands {
  std::string_view names;  // "BASE NEW".
  size_t least = 0;
  size_t most = 0;
  std::vector<std::string>* field = nullptr;
};

// The fields that its flags and operands point to belong to `run`.
struct CommandSpec {
  std::string_view name;
  Operands operands;
  std::string_view summary;      // One line, with no full stop.
  std::string_view description;  // Whole sentences.
  std::vector<FlagSpec> flags;
  std::vector<Example> examples;
  // Returns the exit status. An error is printed by the caller, and is status 2.
  std::function<absl::StatusOr<int>(const Console&)> run;
};

// A CommandSpec::run that calls the verb with its options.
template <typename Options>
auto Bind(const std::shared_ptr<Options>& options,
          absl::StatusOr<int> (*verb)(const Options&, const Console&)) {
  return [options, verb](const Console& console) { return verb(*options, console); };
}

}  // namespace noworse
