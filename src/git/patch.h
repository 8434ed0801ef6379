#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "git/git.h"

// Asks git for the text of a change.
namespace noworse {

// The diff of one file. The sides are as for FindChangedLines(), and the path is from the root.
class Patch {
 public:
  Patch(const Git& git, const std::string& base, const std::string& current,
        const std::string& path);

  // A few lines of the hunk that is nearest to a line of the current file. "…" marks a cut.
  std::vector<std::string> Near(uint32_t line) const;
  // The line's number in the base. An edited line has that of the line that it replaced, and one
  // that was only added has 0.
  uint32_t LineBefore(uint32_t line) const;

 private:
  struct Line {
    std::string text;
    size_t hunk = 0;
    // On each side. A line that the side lacks has the number of the next.
    int64_t before = 0;
    int64_t now = 0;
  };
  std::vector<Line> lines_;
};

}  // namespace noworse
