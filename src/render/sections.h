#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/report.h"

// A report's findings as people read them: one entry a cause, under a few headings.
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
  kNoise,
};
inline constexpr std::array kSections = {
    Section::kFailed,      Section::kWarned, Section::kInconclusive,
    Section::kWaived,      Section::kWorse,  Section::kImproved,
    Section::kWithinLimit, Section::kOther,  Section::kNoise};

std::string_view TitleOf(Section section);
// Whether a rule objected to what the section holds.
constexpr bool IsJudged(Section section) { return section <= Section::kWaived; }

struct Entry {
  const Finding* finding = nullptr;     // Speaks for those on one thing.
  std::vector<const Finding*> also;     // The others in the same section.
  std::vector<const Finding*> callers;  // Those that only inherit it.
};

// A line to show under an entry.
struct Detail {
  std::string_view label;
  std::string text;

  bool operator==(const Detail&) const = default;
};

// Points into the report, which must outlive it.
class Digest {
 public:
  enum Scope : uint8_t {
    kObjections,    // One entry a cause, in the judged sections only.
    kCauses,        // One entry a cause.
    kEveryFinding,  // Nothing is folded.
  };

  Digest(const Report& report, Scope scope);
  // For a list that people read. Where noworse could not judge, mere changes mean little.
  static Scope ScopeFor(const Report& report, bool all) {
    return all ? kEveryFinding : report.verdict == Verdict::kError ? kObjections : kCauses;
  }

  const std::vector<Entry>& operator[](Section section) const {
    return sections_[static_cast<size_t>(section)];
  }

  // The finding's name, with its testbed and source where the report has namesakes in others.
  std::string Label(const Finding& finding) const;

  // The call path, what was folded in, the noise, the note, the advice and the remedy.
  std::vector<Detail> DetailsOf(const Entry& entry) const;
  // The finding's sentence and then its details, as Printable() lines.
  std::vector<std::string> Explanation(const Entry& entry) const;

 private:
  void Fold(const Report& report);
  void FindNamesakes(const Report& report);

  std::array<std::vector<Entry>, kSections.size()> sections_;
  Scope scope_;
  bool several_testbeds_ = false;
  bool namesakes_across_sources_ = false;
};

// "FAIL"; empty for a comparison that has no rules to pass.
std::string VerdictWord(const Report& report);

// What follows that word: "2 failures and 1 warning in 450 checks".
std::string Headline(const Report& report);

// Where to show a finding: at its function, or else at its rule. `file` is empty for neither.
struct Anchor {
  std::string_view file;
  uint32_t line = 0;
};
Anchor AnchorOf(const Report& report, const Finding& finding);

}  // namespace noworse
