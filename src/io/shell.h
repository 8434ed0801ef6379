#pragma once

#include <algorithm>
#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"

// Words and environments for the commands that noworse runs or prints.
namespace noworse {

// `text` as one word of a POSIX shell, or of fish, always in single quotes.
inline std::string ShellQuoted(std::string_view text) {
  return Cat("'", ReplaceAll(text, "'", R"('\'')"), "'");
}

// As ShellQuoted(), for a command that people read: without the quotes where none are needed.
inline std::string ShellWord(std::string_view text) {
  const bool plain = !text.empty() && std::ranges::all_of(text, [](char c) {
    return IsLetter(c) || IsDigit(c) || Contains("_-./:@", {&c, 1});
  });
  return plain ? std::string(text) : ShellQuoted(text);
}

// The variable's value, or nothing.
inline std::string GetEnvironment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

// A Job's environment that also unsets what git gives a hook. If a hook started us, those
// variables would point the command at the wrong working tree.
inline std::vector<std::string> WithoutHookVariables(std::vector<std::string> environment = {}) {
  environment.insert(environment.end(), {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX",
                                         "GIT_COMMON_DIR"});
  return environment;
}

}  // namespace noworse
