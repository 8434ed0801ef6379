#pragma once

#include <unistd.h>

#include <algorithm>
#include <string>
#include <vector>

#include "base/text.h"

// What the two ways of running a program share.
namespace noworse {

class Descriptor {
 public:
  Descriptor() = default;
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { Reset(); }

  int get() const { return number_; }
  bool open() const { return number_ >= 0; }
  void Reset(int number = -1) {
    if (open()) close(number_);
    number_ = number;
  }

 private:
  int number_ = -1;
};

// This process's environment, where "NAME=value" sets a variable and "NAME" unsets it.
inline std::vector<std::string> EnvironmentWith(const std::vector<std::string>& changes) {
  std::vector<std::string> variables;
  for (char** variable = environ; *variable != nullptr; ++variable)
    variables.emplace_back(*variable);
  for (const std::string& change : changes) {
    const std::string prefix = change.substr(0, change.find('=')) + "=";
    std::erase_if(variables,
                  [&](const std::string& variable) { return variable.starts_with(prefix); });
    if (Contains(change, "=")) variables.push_back(change);
  }
  return variables;
}

inline std::vector<char*> Pointers(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  std::ranges::transform(strings, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

}  // namespace noworse
