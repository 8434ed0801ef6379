// A report as text: the verdict, the findings, the rules and the baselines.

#include <algorithm>
#include <array>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/text.h"
#include "base/utf8.h"
#include "model/units.h"
#include "render/formats.h"
#include "render/sections.h"
#include "render/side_by_side.h"
#include "render/text/table.h"
#include "render/text/terminal.h"
#include "render/text/tree.h"
#include "render/wording.h"

namespace noworse::text_report {
namespace {

constexpr size_t kUsualMessages = 10;
constexpr size_t kUsualRules = 12;

struct Look {
  std::string_view mark;
  Style style;
  size_t usual_rows;
};

Look LookOf(Section section, const Report& report) {
  const size_t brief = report.gated ? 3 : 10;
  const size_t unless_failed = report.verdict == Verdict::kFail ? 0 : brief;
  const size_t unless_gated = report.gated ? 0 : 5;
  const std::array<Look, kSections.size()> looks = {{{"✗ ", Style::kRed, 25},
                                                     {"! ", Style::kYellow, 10},
                                                     {"? ", Style::kYellow, 10},
                                                     {"~ ", Style::kCyan, 10},
                                                     {"  ", Style::kRed, 15},
                                                     {"  ", Style::kGreen, brief},
                                                     {"  ", Style::kPlain, unless_failed},
                                                     {"  ", Style::kPlain, brief},
                                                     {"  ", Style::kDim, unless_gated},
                                                     {"  ", Style::kDim, unless_gated}}};
  return looks[static_cast<size_t>(section)];
}

// One table over all sections, so that their columns line up.
class FindingsTable {
 public:
  // The source lines that are `quoted` already are not quoted again.
  FindingsTable(const Report& report, bool all, std::set<std::string> quoted, Terminal& terminal)
      : report_(report),
        sections_(report, Sections::ScopeFor(report, all)),
        terminal_(terminal),
        table_(Measured()),
        said_(std::move(quoted)) {
    if (terminal.width() > 0 && table_.LeastWidth() > terminal.width()) {
      narrow_ = true;
      table_ = Measured();
    }
    table_.Fit(terminal.width());
  }

  void Print() {
    size_t other_changes = report_.omitted_findings;
    bool first = true;
    for (const Section section : kSections) {
      const size_t rest = sections_.CountOf(section) - Shown(section).size();
      if (!HoldsViolations(section)) other_changes += rest;
      if (Shown(section).empty()) continue;
      terminal_.Gap();
      table_.Print(HeadingOf(section, std::exchange(first, false)), terminal_);
      PrintEntries(section);
      if (HoldsViolations(section)) terminal_.More(rest);
    }
    if (other_changes == 0 || report_.verdict == Verdict::kError) return;
    terminal_.Gap();
    terminal_.Line({{Cat("--all lists ", Counted(other_changes, first ? "change" : "more change"),
                         first ? " within the limits or the noise." : "."),
                     Style::kDim}});
  }

 private:
  std::span<const Entry> Shown(Section section) const {
    const std::span<const Entry> entries = sections_[section];
    return entries.first(terminal_.Shown(entries.size(), LookOf(section, report_).usual_rows));
  }

  Table Measured() const {
    Table table("llrrrll");
    for (const Section section : kSections) {
      if (!Shown(section).empty()) table.Measure(HeadingOf(section, /*first=*/true));
      for (const Entry& entry : Shown(section)) table.Measure(RowOf(*entry.finding, section));
    }
    return table;
  }

  static Table::Row HeadingOf(Section section, bool first) {
    const std::array<std::string_view, 7> titles = {TitleOf(section), "metric", "baseline", "new",
                                                    "change",         "limit",  "rule"};
    return Table::Heading(std::span(titles).first(first ? titles.size() : 1));
  }

  Table::Row RowOf(const Finding& finding, Section section) const {
    const Look look = LookOf(section, report_);
    Figures figures = FiguresOf(finding);
    std::string label = sections_.Label(finding);
    Table::Row row{.mark = {std::string(look.mark), look.style},
                   .cells = {{std::move(label)},
                             {finding.metric},
                             {std::move(figures.baseline)},
                             {std::move(figures.current)},
                             {std::move(figures.change), look.style}}};
    if (!narrow_ && (finding.status != Status::kInfo || !finding.limit.empty())) {
      row.cells.push_back({finding.limit});
      row.cells.push_back({finding.rule, Style::kDim});
    }
    return row;
  }

  std::vector<Detail> DetailsOf(const Entry& entry) const {
    const Finding& finding = *entry.finding;
    std::vector<Detail> details = sections_.DetailsOf(entry);
    if (narrow_ && finding.status != Status::kInfo) {
      details.insert(details.begin(),
                     {"rule", Cat(finding.rule, finding.limit.empty() ? "" : ": ", finding.limit)});
    }
    return details;
  }

  // The details that all the entries share, which are printed once.
  std::vector<Detail> SharedDetails(std::span<const Entry> entries) const {
    constexpr size_t kLeastEntries = 3;
    if (entries.size() < kLeastEntries) return {};
    std::vector<Detail> shared = DetailsOf(entries[0]);
    for (size_t i = 1; i < entries.size() && !shared.empty(); ++i) {
      const std::vector<Detail> own = DetailsOf(entries[i]);
      std::erase_if(shared, [&](const Detail& each) { return std::ranges::count(own, each) == 0; });
    }
    return shared;
  }

  void PrintEntries(Section section) {
    std::vector<Detail> shared = SharedDetails(Shown(section));
    for (const Entry& entry : Shown(section)) {
      table_.Print(RowOf(*entry.finding, section), terminal_);
      for (const Detail& detail : DetailsOf(entry)) {
        if (std::ranges::count(shared, detail) == 0) PrintDetail(detail);
      }
    }
    std::erase_if(shared, [&](const Detail& each) { return said_.contains(each.text); });
    if (!shared.empty()) terminal_.Line({{"  for each of these", Style::kDim}});
    for (const Detail& detail : shared) PrintDetail(detail);
  }

  void PrintDetail(const Detail& detail) {
    if ((detail.label == "advice" || detail.label == kQuote) && !said_.insert(detail.text).second)
      return;
    terminal_.Paragraph({absl::StrFormat("    %-7s", detail.label), Style::kDim}, detail.text);
  }

  const Report& report_;
  const Sections sections_;
  Terminal& terminal_;
  bool narrow_ = false;  // The limit and the rule go under a row, not in it.
  Table table_;
  std::set<std::string> said_;  // Advice and source lines, each of which is printed once.
};

void PrintSideBySide(const Report& report, bool all, Terminal& terminal) {
  const SideBySide tables = SideBySideOf(report, all);
  for (const SideBySide::Table& each : tables.tables) {
    std::vector<Table::Row> rows = {
        Table::Heading(std::vector<std::string_view>(each.titles.begin(), each.titles.end()))};
    for (const std::vector<SideBySide::Cell>& cells : each.rows) {
      Table::Row& row = rows.emplace_back();
      for (const auto& [text, change] : cells) {
        row.cells.push_back({text, change == Change::kRegressed  ? Style::kRed
                                   : change == Change::kImproved ? Style::kGreen
                                                                 : Style::kPlain});
      }
    }
    terminal.Gap();
    Table::PrintAll(each.alignment, rows, terminal);
    terminal.More(each.left_out);
  }
  terminal.Gap();
  if (!tables.legend.empty()) terminal.Paragraph({}, tables.legend, Style::kDim);
}

void PrintVerdict(const Report& report, Terminal& terminal) {
  static constexpr std::array kStyles = {Style::kRed, Style::kRed, Style::kYellow, Style::kGreen};
  const std::string word = VerdictWord(report);
  terminal.Paragraph(
      {word.empty() ? "" : Cat(word, "  "), kStyles[static_cast<size_t>(report.verdict)]},
      Headline(report), Style::kBold);
}

void PrintPolicyChanges(const Report& report, bool all, Terminal& terminal) {
  constexpr size_t kUsualChanges = 20;
  if (report.policy_changes.empty()) return;
  terminal.Gap();
  terminal.Line({{std::string(kLooseningsTitle), Style::kBold}});
  terminal.Messages({"! ", Style::kYellow}, Loosenings(report, all), kUsualChanges);
}

Cell MarkOf(const RuleSummary& rule, Verdict verdict) {
  if (rule.failed > 0) return {"✗ ", Style::kRed};
  if (rule.warned > 0) return {"! ", Style::kYellow};
  if (rule.inconclusive > 0) return {"? ", Style::kYellow};
  return rule.checked > 0 && verdict != Verdict::kError ? Cell{"✓ ", Style::kGreen} : Cell{"  "};
}

void PrintRules(const Report& report, Terminal& terminal) {
  if (report.rules.empty()) return;
  std::vector<const RuleSummary*> rules;
  std::set<std::string_view> sources;
  for (const RuleSummary& rule : report.rules) {
    rules.push_back(&rule);
    sources.insert(rule.source);
  }
  std::ranges::stable_sort(rules, std::greater(), [](const RuleSummary* rule) {
    return std::pair(rule->failed > 0, rule->warned + rule->inconclusive > 0);
  });
  rules.resize(terminal.Shown(rules.size(), kUsualRules));
  static constexpr std::string_view kTitles[] = {"Rules", "source", "limit", "checked", ""};
  std::vector<Table::Row> rows = {Table::Heading(kTitles)};
  constexpr size_t kWidthForAllCounts = 100;
  const bool narrow = terminal.width() > 0 && terminal.width() < kWidthForAllCounts;
  const Sections sections(report, Sections::kViolations);
  for (const RuleSummary* rule : rules) {
    std::string outcome = sections.OutcomeOf(*rule);
    if (narrow) outcome = outcome.substr(0, outcome.find(", "));
    const Cell mark = MarkOf(*rule, report.verdict);
    rows.push_back({.mark = mark,
                    .cells = {{OnTestbed(rule->id, rule->testbed)},
                              {sources.size() > 1 ? rule->source : ""},
                              {rule->limit},
                              {Counted(rule->checked, "series", "series")},
                              {outcome, mark.style}}});
  }
  terminal.Gap();
  Table::PrintAll("lllrl", rows, terminal);
  terminal.More(report.rules.size() - rules.size());
}

void PrintBaselines(const Report& report, Terminal& terminal) {
  std::vector<std::string> lines;
  for (const SourceSummary& source : report.sources) {
    // An error has already reported the missing baseline.
    if (report.verdict == Verdict::kError && source.baseline_origin.empty()) continue;
    std::string line = BaselineText(source);
    if (report.sources.size() > 1) line = Cat(OnTestbed(source.name, source.testbed), ": ", line);
    if (source.profiles.size() == 1 && !SamplingText(source.profiles[0]).empty()) {
      line += Cat(" (", SamplingText(source.profiles[0]), ")");
    }
    lines.push_back(std::move(line));
  }
  terminal.Messages({"baseline  ", Style::kDim}, lines, kUsualMessages);
}

// Returns the source lines that it quoted.
std::set<std::string> PrintStories(const Report& report, Terminal& terminal) {
  std::set<std::string> quoted;
  for (const std::string& story : StoriesOf(report)) {
    terminal.Gap();
    terminal.Paragraph({}, Printable(story));
    const Cause* cause = CauseOfStory(report, story);
    if (cause == nullptr) continue;
    quoted.insert(QuoteOf(*cause));
    const std::string increase = IncreaseOf(*cause);
    terminal.Paragraph({"    "}, Cat(QuoteOf(*cause), increase.empty() ? "" : "    ", increase));
    if (!cause->patch.empty()) terminal.Line({{"    What changed:", Style::kDim}});
    for (const std::string& line : cause->patch) {
      const Style style = line.starts_with('+')   ? Style::kGreen
                          : line.starts_with('-') ? Style::kRed
                                                  : Style::kDim;
      terminal.Line({{"    "}, {ReplaceAll(line, "\t", "    "), style}});
    }
  }
  return quoted;
}

void Print(const Report& report, const RenderOptions& options, Terminal& terminal) {
  PrintVerdict(report, terminal);
  terminal.Gap();
  terminal.Messages({"alert: ", Style::kYellow}, report.alerts, kUsualMessages);
  terminal.Messages({"error: ", Style::kRed}, report.errors, 2 * kUsualMessages);
  std::set<std::string> quoted = PrintStories(report, terminal);
  if (report.inputs.empty()) {
    FindingsTable(report, options.all, std::move(quoted), terminal).Print();
  } else {
    PrintSideBySide(report, options.all, terminal);
  }
  // After an error, the baseline and the current profile may not even count the same event.
  if (options.tree && (options.all || report.verdict != Verdict::kError)) {
    PrintCallTrees(report, options.all, terminal);
  }
  PrintPolicyChanges(report, options.all, terminal);
  PrintRules(report, terminal);
  terminal.Gap();
  if (report.inputs.empty()) PrintBaselines(report, terminal);
  terminal.Messages({"warning   ", Style::kYellow}, report.warnings, kUsualMessages);
  terminal.Messages({"note      ", Style::kDim}, report.notes, kUsualMessages);
  terminal.Messages({"next      ", Style::kBold}, report.next_steps, kUsualMessages);
}

}  // namespace
}  // namespace noworse::text_report

namespace noworse {

void WriteText(const Report& report, const RenderOptions& options, std::ostream& out) {
  Terminal terminal(out, options);
  text_report::Print(report, options, terminal);
}

}  // namespace noworse
