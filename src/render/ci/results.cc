#include "render/ci/results.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "base/text.h"
#include "render/text/terminal.h"

namespace noworse {
namespace {

// FNV-1a, which unlike the hashes of our tables must never change.
std::string Fingerprint(std::string_view identity) {
  uint64_t hash = 0xCBF29CE484222325;
  for (const char c : identity) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001B3;
  return absl::StrFormat("%016x", hash);
}

TrackedResult::Level LevelOf(Section section, bool strict) {
  using enum TrackedResult::Level;
  if (section == Section::kFailed || (strict && section == Section::kInconclusive)) return kError;
  return section == Section::kWarned ? kWarning : kNote;
}

}  // namespace

std::vector<TrackedResult> TrackedResultsOf(const Report& report) {
  // GitHub keeps no more than this.
  constexpr size_t kMostResults = 5000;
  std::vector<TrackedResult> results;
  const auto add = [&](TrackedResult result) {
    if (result.anchor.file.empty()) result.anchor = {"noworse.yaml", 1};
    result.anchor.line = std::max<uint32_t>(result.anchor.line, 1);
    results.push_back(std::move(result));
  };
  for (const std::string& error : report.errors) {
    if (results.size() == kMostResults) return results;
    add({.rule = kErrorRule,
         .message = Join(PrintableLines(error), "\n"),
         .fingerprint = Fingerprint(error)});
  }
  const Sections sections(report, Sections::kViolations);
  for (const Section section : {Section::kFailed, Section::kWarned, Section::kInconclusive}) {
    for (const Entry& entry : sections[section]) {
      if (results.size() == kMostResults) return results;
      const Finding& f = *entry.finding;
      const std::vector identity = {f.source, f.testbed, f.name, f.group, f.variant, f.metric};
      add({f.rule.empty() ? "noworse" : std::string_view(f.rule), LevelOf(section, report.strict),
           Join(sections.Explanation(entry), "\n"), AnchorOf(report, f),
           Fingerprint(Join(identity, "\n")), &f});
    }
  }
  return results;
}

}  // namespace noworse
