#include "judge/explain/work_story.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "absl/strings/str_format.h"
#include "base/text.h"
#include "judge/compare/function_name.h"
#include "judge/explain/causes.h"
#include "judge/explain/notes.h"
#include "model/symbol_name.h"
#include "model/units.h"
#include "model/work.h"

namespace noworse {
namespace {

constexpr double kMostOfIt = 50;

// "`f` (`a.cc:16`, changed)".
std::string Named(const Cause& cause) {
  std::string name = InCode(PlainSymbol(cause.name));
  if (cause.file.empty()) return name;
  return Cat(name, " (`", cause.file, ":", std::to_string(cause.line), "`",
             cause.changed ? ", changed)" : ")");
}

// "makes 16 allocations where it made 1".
std::string WhatItDoes(const Cause& cause) {
  const WorkWords words = WordsFor(cause.metric);
  return Cat(words.does, " ", AmountOfWork(cause.current.value_or(0), cause.metric), " where it ",
             words.did, " ", cause.baseline > 0 ? FigureOfWork(*cause.baseline) : "none");
}

bool IsAtOnePlace(const Cause& a, const Cause& b) {
  return (!a.file.empty() && a.file == b.file && a.line == b.line) ||
         BareFunctionName(a.name) == BareFunctionName(b.name);
}

// The function that has most more of each kind of event, whether a rule looks at those or not.
std::vector<Cause> CausesOfEvents(const Outcome& outcome, const SourceFiles& files) {
  const Check& check = *outcome.check;
  std::vector<Cause> causes;
  for (const std::string_view metric : {kAllocsPerOp, kSyscallsPerOp}) {
    const auto breakdowns =
        BreakdownsOf(*check.comparison, (*check.comparison)[outcome.violation->item], metric);
    const std::vector<Blame> blamed =
        breakdowns ? BlameFor(*breakdowns, files) : std::vector<Blame>();
    if (!blamed.empty() && blamed[0].cause.share && blamed[0].charge.gain() >= 0.5)
      causes.push_back(blamed[0].cause);
  }
  return causes;
}

bool IsExplainedByWork(const Outcome& outcome) {
  const auto breakdowns = BreakdownsOf(*outcome.check, outcome.violation->item);
  return !breakdowns || WorkExplains(*breakdowns);
}

// The sentence and the quoted line must name one place. That of the event is the more telling,
// unless the change touched only the other.
void AgreeOnLine(Cause& cause, Cause& event, const SourceFiles& files) {
  event.changed = cause.changed = event.changed || cause.changed;
  if (event.file.empty() || std::tie(event.file, event.line) == std::tie(cause.file, cause.line))
    return;
  if (files.touches(cause.file, cause.line, cause.line) &&
      !files.touches(event.file, event.line, event.line)) {
    std::tie(event.file, event.line) = std::tie(cause.file, cause.line);
    return;
  }
  std::tie(cause.file, cause.line, cause.text) = std::tie(event.file, event.line, event.text);
  cause.line_increase.reset();
}

std::string WhereItWasTouched(const Cause& cause) {
  return Cat(" The change touched ", Named({cause.name, cause.file, cause.line}), ".");
}

std::string ThoughTheWorkIsAlike(const Outcome& outcome, const Cause& cause) {
  const std::string simulation = NoteOnSimulation(outcome);
  std::string text = Cat(", though ",
                         simulation.empty() ? Cat("it ", WordsFor(cause.metric).does,
                                                  " hardly more ", WordsFor(cause.metric).many)
                                            : simulation,
                         ". ");
  text += cause.metric == kLinesRun
              ? "So its lines, or the libraries that they call, take longer."
              : "So either its instructions take longer, as when each waits for the one before, or "
                "the cost comes too seldom for a brief simulation to meet it.";
  return cause.changed ? Cat(text, WhereItWasTouched(cause)) : text;
}

}  // namespace

std::string InCode(std::string_view name) { return Cat("`", BriefName(name), "`"); }

std::string RoundedPercent(double percent) {
  if (percent >= 1000 && percent < 1e15) return Cat(WithThousands(std::llround(percent)), "%");
  return absl::StrFormat("%.*f%%", percent < 9.95 && percent != std::round(percent) ? 1 : 0,
                         percent);
}

std::string WhatGotWorse(const Finding& finding) {
  const std::string name = InCode(Describe({finding.name, "", finding.variant}));
  if (!finding.change_percent)
    return Cat(name, " has ", finding.metric, " of ",
               FormatValue(finding.current.value_or(0), finding.unit), ", up from 0");
  const double percent = std::abs(*finding.change_percent);
  const std::string amount = percent < 0.05 ? "slightly" : RoundedPercent(percent);
  if (finding.unit != kNanoseconds)
    return Cat(name, " has ", amount, *finding.change_percent > 0 ? " more " : " less ",
               finding.metric);
  const double times = 1 + percent / 100;
  if (times < 2) return Cat(name, " is ", amount, " slower");
  return Cat(name, " is ",
             times < 9.95 ? absl::StrFormat("%.1f", times) : FormatValue(std::round(times), ""),
             " times slower");
}

std::string StoryOfWork(const Outcome& outcome, const Finding& finding, Finding& lead,
                        const SourceFiles& files) {
  Cause& cause = lead.causes[0];
  lead.leads_story = cause.changed || IsExplainedByWork(outcome);
  std::vector<Cause> events = CausesOfEvents(outcome, files);
  std::string story = WhatGotWorse(finding);
  // An allocation or a system call says more to a reader than the instructions that it takes.
  const auto there = std::ranges::find_if(events, std::bind_front(IsAtOnePlace, cause));
  if (there != events.end() && cause.share >= kMostOfIt && IsOfSpeed(finding.unit)) {
    AgreeOnLine(cause, *there, files);
    story += Cat(": ", Named(*there), " ", WhatItDoes(*there), ".");
    events.erase(there);
  } else if (!cause.share || !IsExplainedByWork(outcome)) {
    story += ThoughTheWorkIsAlike(outcome, cause);
  } else if (*cause.share >= kMostOfIt) {
    story += Cat(": ", Named(cause), " ", WhatItDoes(cause),
                 cause.via.empty()
                     ? ""
                     : Cat(", with most of the increase in ", InCode(PlainSymbol(cause.via))),
                 ".");
  } else {
    story += Cat(". The increase is spread over several functions. The largest part, ",
                 RoundedPercent(*cause.share), ", is in ", Named(cause), ".");
  }
  if (const auto touched = std::ranges::find_if(lead.causes, &Cause::changed);
      touched != lead.causes.end()) {
    cause.patch = files.patch(touched->file, touched->line);
    if (!cause.changed) story += WhereItWasTouched(*touched);
  }
  for (const Cause& each : events) {
    if (each.metric != cause.metric)
      story += Cat(" ", Named(each), " also ", WhatItDoes(each), ".");
  }
  return story;
}

std::string StoryOfWaiting(const Outcome& outcome, const Finding& finding) {
  const Check& check = *outcome.check;
  const Comparison& pairs = check.pairs ? *check.pairs : *check.comparison;
  const MetricTable* wall = pairs.FindTable(kTime);
  const MetricTable* cpu = pairs.FindTable(kCpuTime);
  const Item item = pairs.current().rows.Find((*check.comparison)[outcome.violation->item]);
  if (finding.metric != kTime || !pairs.paired() || wall == nullptr || cpu == nullptr ||
      item == kNoRow)
    return "";
  const double waited = wall->At(item).gain() - std::max(0.0, cpu->At(item).gain());
  if (!std::isfinite(cpu->At(item).gain()) || !(100 * waited > kMostOfIt * wall->At(item).gain()))
    return "";
  return Cat(WhatGotWorse(finding), ": it waits for ", FormatValue(waited, kNanoseconds),
             " longer, as for a lock, a timer or input. Its CPU time went from ",
             FormatValue(cpu->At(item).baseline, kNanoseconds), " to ",
             FormatValue(cpu->At(item).current, kNanoseconds), ".");
}

}  // namespace noworse
