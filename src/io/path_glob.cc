#include "io/path_glob.h"

#include <fnmatch.h>

#include <algorithm>
#include <ranges>
#include <span>

#include "base/text.h"

namespace noworse {
namespace {

void SpellOutFrom(const std::string& glob, size_t from, std::vector<std::string>& globs) {
  constexpr size_t kMostGlobs = 64;
  const size_t first = glob.find("**", from);
  if (first == std::string::npos || globs.size() >= kMostGlobs) return globs.push_back(glob);
  const size_t end = std::min(glob.find_first_not_of('*', first), glob.size());
  const std::string before = glob.substr(0, first);
  const std::string after = glob.substr(end);
  if ((before.empty() || before.ends_with('/')) && (after.empty() || after.starts_with('/')))
    return SpellOutFrom(Cat(before, "**", after), first + 2, globs);
  for (const std::string_view stars : {"*", "*/**/*"}) {
    if (globs.size() < kMostGlobs)
      SpellOutFrom(Cat(before, stars, after), first + stars.size(), globs);
  }
}

// A name with brackets, such as "[id].js", also stands for itself.
bool CoversParts(std::span<const std::string> parts, std::string_view path) {
  for (; !parts.empty() && parts[0] != "**"; parts = parts.subspan(1)) {
    const std::string name(ConsumeUntil(path, '/'));
    if (name.empty() || (name != parts[0] && fnmatch(parts[0].c_str(), name.c_str(), 0) != 0))
      return false;
  }
  if (parts.empty()) return true;
  for (; !path.empty(); ConsumeUntil(path, '/')) {
    if (CoversParts(parts.subspan(1), path)) return true;
  }
  return false;
}

}  // namespace

std::vector<std::string> SpellOutDoubleStars(const std::string& glob) {
  std::vector<std::string> globs;
  SpellOutFrom(glob, 0, globs);
  return globs;
}

void PathGlobs::Add(const std::string& glob, bool excludes) {
  for (const std::string& each : SpellOutDoubleStars(glob == "." ? "" : glob)) {
    Glob& added =
        globs_.emplace_back(Glob{each.substr(0, each.find_first_of("*?[\\")), {}, excludes});
    for (const std::string_view part : Split(each, '/')) {
      if (!part.empty()) added.parts.emplace_back(part);
    }
  }
}

bool PathGlobs::Covers(std::string_view path) const {
  const auto last = std::find_if(globs_.rbegin(), globs_.rend(), [&](const Glob& glob) {
    return path.starts_with(glob.prefix) && CoversParts(glob.parts, path);
  });
  return last != globs_.rend() && !last->excludes;
}

bool PathGlobs::CoversAny(const std::vector<std::string>& paths) const {
  return std::ranges::any_of(globs_, [&](const Glob& glob) {
    for (auto path = std::ranges::lower_bound(paths, glob.prefix);
         !glob.excludes && path != paths.end() && path->starts_with(glob.prefix); ++path) {
      if (Covers(*path)) return true;
    }
    return false;
  });
}

}  // namespace noworse
