#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "model/report.h"
#include "render/places.h"

// Groups a report's findings as people read them: in a few sections, with one entry for each cause.
namespace noworse {

enum class Section : uint8_t {
  kFailed,
  kWarned,
  kInconclusive,
  kWaived,
  kWorse,  // Only where nothing is gated.
  kImproved,
  kWithinLimit,
  kOther,
  kSetAside,
  kNoise,
};
inline constexpr std::array kSections = {
    Section::kFailed,   Section::kWarned,   Section::kInconclusive, Section::kWaived,
    Section::kWorse,    Section::kImproved, Section::kWithinLimit,  Section::kOther,
    Section::kSetAside, Section::kNoise};

std::string_view TitleOf(Section section);

// Whether the section's findings violate a rule.
constexpr bool HoldsViolations(Section section) { return section <= Section::kWaived; }

struct Entry {
  const Finding* finding = nullptr;     // The leading one of a row's findings.
  std::vector<const Finding*> also;     // The row's other findings in the same section.
  std::vector<const Finding*> callers;  // Findings of callers that only inherit this one.
};

// Points into the report, which must outlive it.
class Sections {
 public:
  enum Scope : uint8_t {
    kViolations,    // One entry a cause, in the sections that hold violations.
    kCauses,        // One entry a cause.
    kEveryFinding,  // Nothing is folded.
  };

  Sections(const Report& report, Scope scope);
  // The scope of a list that people read. After an error, changes that violate no rule are left
  // out.
  static Scope ScopeFor(const Report& report, bool all) {
    return all ? kEveryFinding : report.verdict == Verdict::kError ? kViolations : kCauses;
  }

  const std::vector<Entry>& operator[](Section section) const {
    return entries_[static_cast<size_t>(section)];
  }

  // Its entries, with the failing rows that the report only counts.
  size_t CountOf(Section section) const {
    return (*this)[section].size() + (section == Section::kFailed ? unlisted_ : 0);
  }

  // The finding's name, with its source and its testbed where the report has several.
  std::string Label(const Finding& finding) const;
  // "SOURCE: " where the report has several.
  std::string SourcePrefix(const Finding& finding) const;

  // The call path, what was folded in, the noise, the note, the advice and the remedy. If
  // `uncut`, all that was folded in is named.
  std::vector<Detail> DetailsOf(const Entry& entry, bool uncut = false) const;
  // "1 failed, 2 waived", or "passed", which no rule has when the verdict is an error. It counts
  // the entries that the rule leads, so that the rules add up to the headline.
  std::string OutcomeOf(const RuleSummary& rule) const;
  // The story, if the finding is the first to have it, then its sentence and its details, as
  // Printable() lines.
  std::vector<std::string> Explanation(const Entry& entry) const;

 private:
  void Fold(const Report& report);
  void CountOrigins(const Report& report);
  void IndexEntries();

  std::array<std::vector<Entry>, kSections.size()> entries_;
  std::map<std::array<std::string_view, 3>, std::array<size_t, 4>> led_by_rule_;  // By section.
  std::map<std::string_view, const Finding*> first_of_story_;
  std::set<std::string, std::less<>> shared_brief_names_;  // That several symbols have.
  size_t unlisted_ = 0;
  Verdict verdict_;
  Scope scope_;
  bool several_testbeds_ = false;
  bool several_sources_ = false;
};

// The report's stories, each once, those with the most findings first.
std::vector<std::string> StoriesOf(const Report& report);

// "FAIL"; empty for a comparison that has no rules to pass.
std::string VerdictWord(const Report& report);

// What follows that word: "2 failures and 1 warning in 450 checks".
std::string Headline(const Report& report);

// Where to show a finding: at its function, or else at its rule. `file` is empty for neither.
struct Anchor {
  std::string file;  // From the repository's root.
  uint32_t line = 0;
};
Anchor AnchorOf(const Report& report, const Finding& finding);
Anchor AnchorOf(const Report& report, const Location& location);

}  // namespace noworse
