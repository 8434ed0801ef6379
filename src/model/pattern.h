#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"

// Patterns over names: globs and regular expressions.
namespace noworse {

// A glob over the whole name (`*` crosses `/`), or a /regular expression/ found anywhere in it. A
// name typed in full always matches itself. Cheap to copy, and safe to share between threads.
class Pattern {
 public:
  // The error gives the cause but no place.
  static absl::StatusOr<Pattern> Parse(std::string_view text);

  const std::string& text() const { return text_; }
  bool Matches(std::string_view name) const;
  // Instructions in its automaton; 0 when it needs none.
  size_t CompiledSize() const;

  bool operator==(const Pattern& other) const { return text_ == other.text_; }

 private:
  friend class PatternIndex;
  struct Compiled;

  std::string text_;
  std::shared_ptr<const Compiled> compiled_;
};

using Patterns = std::vector<Pattern>;

// The patterns given to a flag. An error starts with its name.
absl::StatusOr<Patterns> ParsePatterns(std::string_view flag,
                                       const std::vector<std::string>& texts);

// The texts of the patterns, quoted, for a message.
std::string ListPatterns(const Patterns& patterns);

// The text of a pattern that matches this name and no other. It is one line, and has no backtick.
std::string LiteralPattern(std::string_view name);

// False for an empty list.
bool MatchesAny(const Patterns& patterns, std::string_view name);

// Many patterns tried in one pass over a name. Safe to share between threads.
class PatternIndex {
 public:
  explicit PatternIndex(std::span<const Pattern> patterns);
  ~PatternIndex();

  // Replaces `hits` with the position of each pattern that matches, once, in no given order.
  void Match(std::string_view name, std::vector<int>& hits) const;

 private:
  struct Tables;
  std::unique_ptr<const Tables> tables_;
};

}  // namespace noworse
