#include "project/linter_settings.h"

#include <re2/re2.h>

#include "base/text.h"
#include "io/files.h"
#include "model/file_roles.h"

namespace noworse {
namespace {

// The sections and lines of a TOML or INI file that name a linter, a compiler's options, the
// language's version or the dependencies, whose types a checker reads.
std::string PartForLinters(std::string_view text) {
  static const RE2 kMatters(
      R"((?i)lint|ruff|flake8|pycodestyle|mypy|pyright|clippy|bandit|tool\.ty\b|features|)"
      R"(dependenc|requires|edition|rust-version)",
      RE2::Latin1);
  std::string part;
  bool section_matters = false;
  bool key_matters = false;
  for (const std::string_view line : Split(text, '\n')) {
    const bool matters = RE2::PartialMatch(line, kMatters);
    if (line.starts_with('[')) section_matters = matters;
    if (!line.empty() && !IsSpace(line[0])) key_matters = matters;
    if (!Trim(line).empty() && (section_matters || key_matters || matters)) part += Cat(line, "\n");
  }
  return part;
}

// In other files any line may matter, but for the package's own version.
std::string WithoutVersion(std::string text) {
  static const RE2 kVersion(R"((?i)\bversion\W{1,4}\d[\w.+-]*)", RE2::Latin1);
  RE2::Replace(&text, kVersion, "");
  return text;
}

}  // namespace

bool ChangesLintersSettings(const Git& git, const std::string& commit, const std::string& path) {
  if (IsLintersSettings(path)) return true;
  if (!MayHoldLintersSettings(path)) return false;
  const std::string before = git.ReadFile(commit, path).value_or("");
  const std::string now = ReadFile(JoinPath(git.root(), path)).value_or("");
  const std::string_view extension = ExtensionOf(path);
  if (extension == "toml" || extension == "cfg" || extension == "ini")
    return PartForLinters(before) != PartForLinters(now);
  return WithoutVersion(before) != WithoutVersion(now);
}

}  // namespace noworse
