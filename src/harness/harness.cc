#include "harness/harness.h"

#include <algorithm>

#include "base/embedded.h"
#include "base/text.h"
#include "io/files.h"

namespace noworse {

std::span<const EmbeddedFile> EmbeddedHelpers();

std::span<const HarnessType> HarnessTypes() {
  // The plain command takes any program, so it comes last.
  static const HarnessType kTypes[] = {kGoogleBenchmark, kGoTest, kGoCommand, kCatch2,
                                       kCriterion,       kPytest, kVitest,    kPlainCommand};
  return kTypes;
}

const HarnessType& HarnessTypeOf(const Program& program, std::string_view name) {
  // Flags for one of two harnesses would leave the other's benchmarks unjudged.
  const auto is_harness = [](const Program& other) { return !HarnessTypeOf(other).is_plain(); };
  if (name.empty() && std::ranges::any_of(program.Others(), is_harness))
    return HarnessTypes().back();
  return *std::ranges::find_if(HarnessTypes(), [&](const HarnessType& type) {
    return type.is_plain() || (name.empty() ? type.recognizes(program) : type.name == name);
  });
}

RowId Harness::RowOf(const Run& results, std::string_view name) const {
  for (RowId row = 0; row < results.rows.size(); ++row) {
    if (results.rows.name(row) == Trim(name)) return row;
  }
  return kNoRow;
}

RowId RowDescribedAs(const Run& results, std::string_view name) {
  for (RowId row = 0; row < results.rows.size(); ++row) {
    if (Describe(results.rows[row]) == name) return row;
  }
  return kNoRow;
}

absl::StatusOr<std::string> InstallHelper(std::string_view name, const std::string& folder) {
  std::string path = JoinPath(folder, name);
  RETURN_IF_ERROR(WriteFileAtomically(
      path, std::ranges::find(EmbeddedHelpers(), name, &EmbeddedFile::name)->text));
  return path;
}

// A helper that finds no file only lists, so the benchmarks then fail for want of a result.
void TellHelper(std::span<const std::string> names, const std::string& scratch) {
  WriteFileAtomically(JoinPath(scratch, "wanted"), Join(names, "\n")).IgnoreError();
}

absl::StatusOr<std::vector<std::string>> NamesIn(const std::string& path) {
  const std::string listing = ReadFile(path).value_or("");
  std::vector<std::string> names;
  for (const std::string_view name : Split(listing, '\n')) {
    if (!name.empty()) names.emplace_back(name);
  }
  if (names.empty()) return absl::UnimplementedError("");
  return names;
}

std::string ExactPattern(std::string_view text) {
  std::string pattern = "^";
  for (const char c : text) {
    if (Contains(R"(\.[()*+?{|^$)", {&c, 1})) pattern += '\\';
    pattern += c;
  }
  return pattern + "$";
}

}  // namespace noworse
