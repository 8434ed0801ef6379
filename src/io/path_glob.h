#pragma once

#include <string>
#include <string_view>
#include <vector>

// The globs that name files. `*`, `?` and `[a-z]` stay within a folder, and `**` crosses folders.
namespace noworse {

// Globs that together match the same, and in which `**` is always a whole part of the path. For
// "src/**.c" those are "src/*.c" and "src/*/**/*.c".
std::vector<std::string> SpellOutDoubleStars(const std::string& glob);

// A set of paths. Of the globs that cover a path, the last decides.
class PathGlobs {
 public:
  // A glob also covers all below the folders that it matches. An empty one covers everything.
  void Add(const std::string& glob, bool excludes = false);
  bool Covers(std::string_view path) const;
  // Whether it covers any of the paths, which are sorted.
  bool CoversAny(const std::vector<std::string>& paths) const;

 private:
  struct Glob {
    std::string prefix;  // What stands before its first wildcard.
    std::vector<std::string> parts;
    bool excludes;
  };
  std::vector<Glob> globs_;
};

}  // namespace noworse
