#include "sources/full_build.h"

#include <absl/time/clock.h>
#include <re2/re2.h>

#include <optional>

#include "model/file_roles.h"

namespace noworse {
namespace {

// The build tools of other languages go by content, and most repeat the warnings that they kept.
bool IsBuiltByDate(std::string_view path) {
  const std::string_view language = LanguageOf(path);
  return language == "c" || language == "f" || language == "java";
}

}  // namespace

// Compilers warn on the standard error, which a command has no other reason to keep of a build.
bool LogsABuild(const Source& source) {
  static const RE2 kKeepsErrors(
      R"(\b(g?make|ninja|cmake +--build|meson +compile|mvnw?)\b[^;&|\n]*(2>|&>|\|&))", RE2::Latin1);
  if (!source.measure.command.empty()) return false;
  return source.format == "diagnostics" ||
         (source.format.empty() &&
          RE2::PartialMatch(source.run.empty() ? source.setup : source.run, kKeepsErrors));
}

// All dates are read before any is set, since a link and its target share one.
FullBuild::FullBuild(const WorkingTree& tree) {
  const auto note = [&](const std::string& path) {
    if (!IsBuiltByDate(path)) return;
    const std::string place = tree.Locate(path);
    if (const std::optional<Stamp> stamp = StampOf(place)) files_[place] = {stamp->modified, {}};
  };
  for (const std::string& path : tree.tracked()) note(path);
  for (const auto& [path, id] : tree.state().edits) note(path);
  const int64_t now = absl::GetCurrentTimeNanos();
  for (auto& [path, dates] : files_) {
    SetModified(path, now);
    dates.lent = StampOf(path).value_or(Stamp());
  }
}

FullBuild::~FullBuild() {
  for (const auto& [path, dates] : files_) {
    if (StampOf(path) == dates.lent) SetModified(path, dates.own);
  }
}

}  // namespace noworse
