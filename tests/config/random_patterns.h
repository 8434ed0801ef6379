#pragma once

#include <random>
#include <string>
#include <vector>

#include "model/pattern.h"

namespace noworse::testing {

inline Pattern PatternOf(std::string_view text) { return Pattern::Parse(text).value(); }

class RandomPatterns {
 public:
  std::string Name() { return Text({"a", "b", "c", "ab", "Bc", "[", "]"}); }
  Pattern Next() {
    if (random_() % 3 == 0)
      return PatternOf("/" + Text({"a", "ab", "Bc", ".*", ".*", "|", "(bc)?", "c+", "^", "$"}) +
                       "/");
    return PatternOf(Text({"a", "b", "c", "*", "*", "?", "[ab]"}));
  }

 private:
  std::string Text(const std::vector<std::string>& pieces) {
    std::string text;
    for (size_t left = 1 + random_() % 5; left > 0; --left)
      text += pieces[random_() % pieces.size()];
    return text;
  }
  std::mt19937 random_{7};
};

}  // namespace noworse::testing
