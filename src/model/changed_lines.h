#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

// The lines that a change added or edited, numbered as they are after it.
namespace noworse {

struct ChangedLines {
  // Where lines were only deleted, `first` is the line after them and `last` the one before.
  struct Range {
    uint32_t first;
    uint32_t last;
  };

  // By their paths from the repository's root. Each file's ranges are in rising order.
  std::map<std::string, std::vector<Range>, std::less<>> files;

  // Whether one of the lines, both ends included, was touched, or any between them deleted.
  bool Touches(std::string_view file, uint32_t first, uint32_t last) const {
    const auto found = files.find(file);
    if (found == files.end()) return false;
    const auto range = std::ranges::lower_bound(found->second, first, {}, &Range::last);
    return range != found->second.end() && range->first <= last;
  }
};

}  // namespace noworse
