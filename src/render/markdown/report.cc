// A report as Markdown, for a pull request's comment or a job's summary.

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "base/text.h"
#include "model/coverage.h"
#include "model/units.h"
#include "render/formats.h"
#include "render/markdown/document.h"
#include "render/markdown/links.h"
#include "render/sections.h"
#include "render/side_by_side.h"
#include "render/wording.h"

namespace noworse::markdown {
namespace {

// A document that is too long loses its last ranks first. Errors and alerts qualify the verdict, so
// they have its rank.
enum Rank : uint8_t { kVerdict, kFailures, kPolicy, kExplanations, kDoubts, kContext, kTheRest };

std::string Title(const Report& report) {
  static constexpr std::array kIcons = {"⛔", "❌", "❔", "✅"};
  const std::string word = VerdictWord(report);
  if (word.empty()) return Cat("### ", Headline(report));
  return Cat("### ", kIcons[static_cast<size_t>(report.verdict)], " noworse ", word, ": ",
             Headline(report));
}

// A comment is brief: what noise could explain is one line, or is left out.
enum class Length : uint8_t { kBrief, kUsual, kAll };

class ReportWriter {
 public:
  ReportWriter(const Report& report, const RenderOptions& options, Length length, size_t most_bytes)
      : report_(report),
        files_address_(options.files_address),
        all_(length == Length::kAll),
        brief_(length == Length::kBrief && report.gated),
        sections_(report, Sections::ScopeFor(report, all_)),
        document_(Title(report), most_bytes) {}

  std::string Text() && {
    AddMessages(kVerdict, "> [!WARNING]\n", "> - ", report_.alerts, 3);
    AddMessages(kVerdict, "> [!CAUTION]\n", "> - ", report_.errors, 8);
    AddStories();
    if (!report_.inputs.empty()) AddSideBySide();
    for (const Section section : kSections) {
      if (!report_.inputs.empty()) break;
      if (brief_ && section == Section::kInconclusive && !report_.strict) {
        AddLineOnInconclusive();
      } else if (!brief_ || section < Section::kSetAside) {
        AddFindings(section);
      }
      if (section != Section::kFailed) continue;
      AddFailureDetails();
      AddPolicyChanges();
    }
    AddCoverage();
    if (!brief_) document_.Add({.left_out = report_.omitted_findings});
    AddRules();
    AddBaselines();
    AddMessages(kDoubts, "**Warnings**\n\n", "- ", report_.warnings, 10);
    AddMessages(kContext, "**Notes**\n\n", "- ", report_.notes, 10);
    AddNextSteps();
    return document_.Text();
  }

 private:
  // Adds a block with a row for each of the first `most` items.
  void Add(Block block, const auto& items, size_t most, const auto& row_of) {
    const size_t count = std::min(items.size(), most);
    for (size_t i = 0; i < count; ++i) block.rows.push_back(row_of(items[i]));
    block.left_out = items.size() - count;
    document_.Add(std::move(block));
  }

  void AddMessages(Rank rank, std::string opening, std::string_view bullet,
                   const std::vector<std::string>& messages, size_t most) {
    Add({.rank = rank, .opening = std::move(opening), .aside = true}, messages, most,
        [&](const std::string& message) { return Cat(bullet, Prose(message)); });
  }

  Link LinkTo(const Location& place) const {
    return {PlaceText(place), AddressOf(place, report_, files_address_)};
  }

  void AddStories() {
    for (const std::string& story : StoriesOf(report_)) {
      const Cause* cause = CauseOfStory(report_, story);
      const auto told = std::ranges::find(report_.findings, story, &Finding::story);
      std::string text = Prose(
          story, LinkTo(cause != nullptr ? PlaceOf(*cause) : Location{told->file, told->line}));
      if (cause != nullptr) {
        quoted_.insert(QuoteOf(*cause));
        text += Cat("\n> ", Code(QuoteOf(*cause)), IncreaseOf(*cause).empty() ? "" : "<br>",
                    Prose(IncreaseOf(*cause)));
      }
      document_.Add({.rank = kVerdict, .rows = {text}, .aside = true});
      if (cause != nullptr && !cause->patch.empty())
        document_.Add({.rank = kExplanations,
                       .opening = "What changed:\n\n",
                       .rows = {DiffBlock(cause->patch)},
                       .aside = true});
    }
  }

  // It is given where it held too, since reviewers look for it.
  void AddCoverage() {
    std::map<std::string, std::vector<std::string>> by_source;
    for (const CoverageTotal& total : report_.coverage) {
      const std::string_view what = total.metric == kBranchCoverage ? "branches" : "code";
      std::string text = Cat(FormatValue(total.current, kPercent), " of ",
                             total.of_change ? "the changed " : "the ", what);
      if (total.baseline) {
        const std::string change = FiguresOf(*total.baseline, total.current, kPercent).change;
        text += Cat(" (", change == "0" || change == "~" ? "unchanged" : change, ")");
      }
      by_source[OnTestbed(total.source, total.testbed)].push_back(std::move(text));
    }
    constexpr size_t kMostSources = 20;
    const bool several = by_source.size() > 1;
    Add({.rank = kDoubts, .aside = true},
        std::vector<std::pair<std::string, std::vector<std::string>>>(by_source.begin(),
                                                                      by_source.end()),
        kMostSources, [&](const auto& each) {
          return Cat(several ? Cat("- **Coverage** of ", Code(each.first)) : "**Coverage**", ": ",
                     Join(each.second, ", "), ".");
        });
  }

  // After a failure these are the ways to let it in, which come second to mending it.
  void AddNextSteps() {
    constexpr size_t kMostSteps = 10;
    const bool folds = !sections_[Section::kFailed].empty();
    Add({.rank = kExplanations,
         .opening = folds ? "" : "**Next**\n\n",
         .summary = folds ? "If this is intended" : "",
         .aside = true},
        report_.next_steps, kMostSteps,
        [](const std::string& step) { return Cat("- ", Prose(step)); });
  }

  std::vector<std::string> DetailLines(const Entry& entry) const {
    std::vector<std::string> lines;
    for (const Detail& detail : sections_.DetailsOf(entry)) {
      if (detail.label == kQuote && quoted_.contains(detail.text)) continue;
      const bool is_code = detail.label == "path" || detail.label == "was" ||
                           detail.label == kQuote ||
                           detail.text == BriefSymbol(entry.finding->caused_by);
      lines.push_back(Cat(detail.label, ": ",
                          is_code ? Code(detail.text)
                                  : Prose(detail.marked.empty() ? detail.text : detail.marked,
                                          LinkTo(detail.place))));
    }
    return lines;
  }

  // A failure's details are in a separate list, so that they are dropped before any failure is.
  std::string FindingRow(const Entry& entry, bool with_rule) const {
    const Finding& finding = *entry.finding;
    const bool failed = finding.status == Status::kFail;
    const std::string details = failed ? "" : Join(DetailLines(entry), "<br>");
    const Figures figures = FiguresOf(finding);
    const std::string change = Prose(figures.change);
    std::string row = TableRow(
        {Cat(Linked({sections_.Label(finding), LinkTo({finding.file, finding.line}).address}),
             details.empty() ? "" : Cat("<br><sub>", details, "</sub>")),
         Prose(finding.metric), Prose(figures.baseline), Prose(figures.current),
         failed && !change.empty() ? Cat("**", change, "**") : change});
    if (with_rule) row += TableRow({Prose(finding.limit), Prose(finding.rule)}).substr(1);
    return row;
  }

  void AddFindings(Section section) {
    // No document has room for more.
    constexpr size_t kMostRows = 10000;
    const size_t usual_rows = section >= Section::kSetAside ? 10 : 30;
    const std::vector<Entry>& entries = sections_[section];
    Block table{.rank = section == Section::kFailed ? kFailures
                        : HoldsViolations(section)  ? kDoubts
                                                    : kTheRest};
    table.opening =
        Cat("| ", TitleOf(section), " | metric | baseline | new | change |",
            HoldsViolations(section) ? " limit | rule |" : "", "\n|:--|:--|--:|--:|--:|",
            HoldsViolations(section) ? ":--|:--|" : "", "\n");
    // The section that decides the verdict is never folded.
    const bool folded = HoldsViolations(section)
                            ? section != Section::kFailed && !sections_[Section::kFailed].empty()
                            : report_.gated || section >= Section::kSetAside;
    if (folded) table.summary = Cat(TitleOf(section), " (", WithThousands(entries.size()), ")");
    Add(std::move(table), entries, all_ || section == Section::kFailed ? kMostRows : usual_rows,
        [&](const Entry& entry) { return FindingRow(entry, HoldsViolations(section)); });
  }

  void AddSideBySide() {
    const SideBySide tables = SideBySideOf(report_, all_);
    for (const SideBySide::Table& table : tables.tables) {
      Block block{.rank = kFailures, .opening = "|", .left_out = table.left_out};
      for (const std::string& title : table.titles)
        block.opening += TableRow({Prose(title)}).substr(1);
      block.opening += "\n|";
      for (const char side : table.alignment) block.opening += side == 'l' ? ":--|" : "--:|";
      block.opening += "\n";
      for (const std::vector<SideBySide::Cell>& cells : table.rows) {
        std::string& row = block.rows.emplace_back(TableRow({Code(cells[0].text)}));
        for (const auto& [text, change] : std::span(cells).subspan(1))
          row +=
              TableRow({change <= Change::kImproved ? Cat("**", Prose(text), "**") : Prose(text)})
                  .substr(1);
      }
      document_.Add(std::move(block));
    }
    if (!tables.legend.empty())
      document_.Add({.rank = kContext, .rows = {Prose(tables.legend)}, .aside = true});
  }

  void AddLineOnInconclusive() {
    const std::vector<Entry>& entries = sections_[Section::kInconclusive];
    if (entries.empty()) return;
    const Finding& largest = *std::ranges::max_element(entries, {}, [](const Entry& entry) {
                                return std::abs(entry.finding->change_percent.value_or(0));
                              })->finding;
    const std::string line = Cat(
        "❔ ",
        entries.size() == 1 ? "Inconclusive: "
                            : Cat(WithThousands(entries.size()), " inconclusive; the largest is "),
        Code(sections_.Label(largest)), " ", Prose(largest.metric), " ",
        Prose(Cat(FiguresOf(largest).change, largest.note.empty() ? "" : ": ", largest.note, ".")),
        largest.remedy.empty() ? ""
                               : Prose(Cat("To settle it, ", largest.remedy, ".")).insert(0, " "));
    document_.Add({.rank = kDoubts, .rows = {line}});
  }

  void AddFailureDetails() {
    constexpr size_t kMostEntries = 10;
    constexpr size_t kMostUnfolded = 3;
    const std::vector<Entry>& entries = sections_[Section::kFailed];
    Block list{.rank = kExplanations, .aside = true};
    for (const Entry& entry : std::span(entries).first(std::min(entries.size(), kMostEntries))) {
      const std::string lines = Join(DetailLines(entry), "\n  - ");
      if (lines.empty()) continue;
      list.rows.push_back(Cat("- ", Code(sections_.Label(*entry.finding)), "\n  - ", lines));
    }
    if (list.rows.size() > kMostUnfolded) list.summary = "Details of the worst";
    document_.Add(std::move(list));
  }

  void AddPolicyChanges() {
    constexpr size_t kMostChanges = 100;
    AddMessages(kPolicy, Cat("**⚠️ ", kLooseningsTitle, "**\n\n"), "- ", Loosenings(report_, all_),
                kMostChanges);
  }

  void AddRules() {
    constexpr size_t kMostRules = 100;
    const Sections violations(report_, Sections::kViolations);
    Add({.rank = kContext,
         .opening = "| Rule | source | limit | checked | |\n|:--|:--|:--|--:|:--|\n",
         .summary = Cat("Rules (", WithThousands(report_.rules.size()), ")"),
         .aside = true},
        report_.rules, kMostRules, [&](const RuleSummary& rule) {
          return TableRow({Code(rule.id), Code(OnTestbed(rule.source, rule.testbed)),
                           Prose(rule.limit), WithThousands(rule.checked),
                           violations.OutcomeOf(rule)});
        });
  }

  void AddBaselines() {
    constexpr size_t kMostSources = 50;
    Add({.rank = kContext, .summary = "Baselines", .aside = true}, report_.sources, kMostSources,
        [](const SourceSummary& source) {
          const std::string name = Code(OnTestbed(source.name, source.testbed));
          return Cat("- ", name, name.empty() ? "" : ": ", Prose(BaselineText(source)));
        });
  }

  const Report& report_;
  const std::string& files_address_;
  std::set<std::string> quoted_;  // The lines under the stories.
  bool all_;
  bool brief_;
  Sections sections_;
  Document document_;
};

}  // namespace
}  // namespace noworse::markdown

namespace noworse {

void WriteMarkdown(const Report& report, const RenderOptions& options, std::ostream& out) {
  out << markdown::ReportWriter(report, options,
                                options.all ? markdown::Length::kAll : markdown::Length::kBrief,
                                markdown::kCommentBytes)
             .Text();
}

std::string GithubSummary(const Report& report, const RenderOptions& options) {
  // GitHub drops a step's whole summary past 1 MiB, and a step may run several gates.
  constexpr size_t kSummaryBytes = size_t{256} * 1024;
  return markdown::ReportWriter(report, options, markdown::Length::kUsual, kSummaryBytes).Text();
}

}  // namespace noworse
