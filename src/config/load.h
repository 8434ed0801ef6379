#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/status.h"
#include "config/config.h"

// Loads a rules file.
namespace noworse {

// Gives the bytes of a rules file by its path: from the working tree, or as it is at some commit.
using ConfigFileReader = std::function<absl::StatusOr<std::string>(const std::string& path)>;

enum class ConfigUse : uint8_t {
  kWhole,
  kRulesOnly,  // For `diff --rules`: sources are not needed, and each rule's is ignored.
};

// Loads the file and all that it includes. Errors give `file:line`.
absl::StatusOr<Config> LoadConfig(const std::string& path, const ConfigFileReader& read,
                                  ConfigUse use = ConfigUse::kWhole);

}  // namespace noworse
