#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "git/git.h"

// The lines that a change added or edited, numbered as they are after it.
namespace noworse {

class ChangedLines {
 public:
  // From the commit `base` to the commit `current`, or to the working tree if that is empty. A file
  // that git neither tracks nor ignores is new as a whole, and a renamed one keeps its lines.
  static absl::StatusOr<ChangedLines> Between(const Git& git, const std::string& base,
                                              const std::string& current = "");

  // Whether one of the lines, both ends included, was touched. `file` is from the repository's
  // root.
  bool Touches(std::string_view file, uint32_t first, uint32_t last) const;

 private:
  struct Range {
    uint32_t first;
    uint32_t last;
  };

  void AddPatch(std::string_view patch);

  std::map<std::string, std::vector<Range>, std::less<>> files_;  // Each in rising order.
};

}  // namespace noworse
