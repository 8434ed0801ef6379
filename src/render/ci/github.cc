// The annotations and step outputs of GitHub Actions.

#include <algorithm>
#include <string>
#include <vector>

#include "base/text.h"
#include "base/utf8.h"
#include "render/formats.h"
#include "render/sections.h"
#include "render/text/terminal.h"
#include "render/wording.h"

namespace noworse {
namespace {

struct Annotation {
  std::string title;
  std::string message;
  Anchor anchor;
  uint32_t last_line = 0;
};

std::string EscapedCommandMessage(std::string_view text) {
  // The runner cuts a message at 4,096 characters.
  constexpr size_t kLongestMessage = 4000;
  const std::string lines = Join(PrintableLines(TrimRight(text)), "\n");
  return ReplaceAll(ReplaceAll(Utf8Prefix(lines, kLongestMessage), "%", "%25"), "\n", "%0A");
}

std::string EscapedCommandProperty(std::string_view text) {
  const std::string escaped = ReplaceAll(Printable(text), "%", "%25");
  return ReplaceAll(ReplaceAll(escaped, ":", "%3A"), ",", "%2C");
}

// The annotations of one level, of which GitHub shows ten a step.
class AnnotationList {
 public:
  explicit AnnotationList(std::string_view level) : level_(level) {}

  void AddMessages(std::string_view title, const std::vector<std::string>& messages) {
    for (const std::string& message : messages) {
      if (CountAndKeep()) kept_.push_back({std::string(title), message});
    }
  }

  void AddFindings(const Report& report, const Sections& sections, Section section) {
    constexpr size_t kLongestName = 120;
    for (const Entry& entry : sections[section]) {
      if (!CountAndKeep()) continue;
      const Finding& finding = *entry.finding;
      kept_.push_back({Cat(TitleOf(section), " ", finding.rule, ": ",
                           Shortened(Printable(Cat(sections.SourcePrefix(finding),
                                                   OnTestbed(IsProfileMetric(finding.metric)
                                                                 ? BriefSymbol(finding.name)
                                                                 : finding.name,
                                                             finding.testbed))),
                                     kLongestName)),
                       Join(sections.Explanation(entry), "\n"), AnchorOf(report, finding),
                       finding.locations.empty() ? 0 : finding.locations[0].last_line});
    }
  }

  // A finding's own annotation is on its first location, so these come after all findings.
  void AddFurtherLocations(const Report& report, const Sections& sections, Section section) {
    for (const Entry& entry : sections[section]) {
      const Finding& finding = *entry.finding;
      for (size_t i = 1; i < finding.locations.size(); ++i) {
        const Location& at = finding.locations[i];
        if (CountAndKeep())
          kept_.push_back({finding.rule, at.message, AnchorOf(report, at), at.last_line});
      }
    }
  }

  void Write(std::ostream& out) {
    if (count_ > kMost) {
      kept_.back() = {"noworse", Cat(WithThousands(count_ - kMost + 1), " more: see the report")};
    }
    for (const auto& [title, message, anchor, last_line] : kept_) {
      out << "::" << level_ << ' ';
      if (!anchor.file.empty()) out << "file=" << EscapedCommandProperty(anchor.file) << ',';
      if (!anchor.file.empty() && anchor.line > 0) out << "line=" << anchor.line << ',';
      if (!anchor.file.empty() && last_line > anchor.line) out << "endLine=" << last_line << ',';
      out << "title=" << EscapedCommandProperty(title) << "::" << EscapedCommandMessage(message)
          << '\n';
    }
  }

 private:
  static constexpr size_t kMost = 10;

  bool CountAndKeep() { return ++count_ <= kMost; }

  std::string_view level_;
  std::vector<Annotation> kept_;
  size_t count_ = 0;
};

}  // namespace

void WriteAnnotations(const Report& report, std::ostream& out) {
  const Sections sections(report, Sections::kViolations);
  AnnotationList errors("error");
  AnnotationList warnings("warning");
  AnnotationList notices("notice");
  errors.AddMessages("noworse could not judge", report.errors);
  errors.AddFindings(report, sections, Section::kFailed);
  errors.AddFurtherLocations(report, sections, Section::kFailed);
  warnings.AddMessages("noworse", report.alerts);
  warnings.AddMessages(kLooseningsTitle, Loosenings(report, /*all=*/false));
  warnings.AddFindings(report, sections, Section::kWarned);
  (report.strict ? errors : warnings).AddFindings(report, sections, Section::kInconclusive);
  warnings.AddMessages("noworse", report.warnings);
  warnings.AddFurtherLocations(report, sections, Section::kWarned);
  notices.AddFindings(report, sections, Section::kWaived);
  errors.Write(out);
  warnings.Write(out);
  notices.Write(out);
}

std::string GithubOutputs(const Report& report) {
  const Sections sections(report, Sections::kViolations);
  size_t findings = 0;
  for (const Section section : kSections) {
    if (HoldsViolations(section)) findings += sections[section].size();
  }
  return absl::StrFormat("verdict=%s\nfailures=%d\nfindings=%d\nerrors=%d\npolicy_changes=%d\n",
                         NameOf(report.verdict), sections[Section::kFailed].size(), findings,
                         report.errors.size(), report.policy_changes.size());
}

}  // namespace noworse
