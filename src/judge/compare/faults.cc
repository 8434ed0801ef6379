#include "judge/compare/faults.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "model/units.h"
#include "stats/shares.h"

namespace noworse {
namespace {

// The event without its processor type and without the modifiers that only set the precision.
std::string PlainEvent(std::string_view event) {
  if ((ConsumePrefix(event, "cpu_core/") || ConsumePrefix(event, "cpu_atom/") ||
       ConsumePrefix(event, "cpu/")) &&
      Contains(event, "/")) {
    return PlainEvent(ReplaceAll(event, "/", ":"));
  }
  const size_t colon = event.rfind(':');
  if (colon == std::string_view::npos ||
      event.find_first_not_of("pPHhGIukSDWe", colon + 1) != std::string_view::npos) {
    return std::string(event == "cpu-cycles" ? "cycles" : event);
  }
  const bool user = Contains(event.substr(colon), "u");
  const bool kernel = Contains(event.substr(colon), "k");
  return Cat(PlainEvent(event.substr(0, colon)), user == kernel ? "" : user ? ":u" : ":k");
}

struct Loss {
  double whole = 0;
  double gone = 0;
  Item example = kNoId;
};

// The baseline's rows, over those of them that this shard judges.
double SuiteOverShard(const Comparison& comparison) {
  const PairedBaseline* paired = comparison.sides().paired();
  const size_t all =
      comparison.baseline().rows.size() + (paired != nullptr ? paired->in_other_shards : 0);
  size_t here = 0;
  for (Item item = 0; item < comparison.size(); ++item)
    here += comparison.BaselineRow(item) != kNoRow ? 1 : 0;
  return here > 0 ? static_cast<double>(all) / static_cast<double>(here) : 1;
}

// How many of the baseline's series are gone; for profiles, how much of its self share.
Loss MeasureLoss(const Comparison& comparison, bool profiles) {
  Loss loss;
  for (const MetricTable& table : comparison.tables()) {
    const Column* baseline = table.baseline_column();
    if (baseline == nullptr || table.is_profile() != profiles || table.counts_findings() ||
        (profiles && table.metric().name != kSelf))
      continue;
    for (Item item = 0; item < comparison.size(); ++item) {
      const RowId old = comparison.BaselineRow(item);
      if (!baseline->Has(old)) continue;
      const double weight = profiles ? baseline->At(old) : 1;
      loss.whole += weight;
      if (table.InCurrent(item)) continue;
      if (comparison.current().FindColumn(table.metric().name, item) != nullptr) continue;
      loss.gone += weight;
      if (loss.example == kNoId) loss.example = item;
    }
  }
  if (!profiles) loss.whole *= SuiteOverShard(comparison);
  return loss;
}

// A quick way to see that nothing can be gone.
bool KeepsEverySeries(const Comparison& comparison) {
  const Run& current = comparison.current();
  return comparison.size() == current.rows.size() &&
         comparison.tables().size() == current.columns.size() &&
         comparison.CountSeries() == comparison.size() * current.columns.size();
}

absl::Status NotFinite(const Run& run, RowId row, const Column& column) {
  const auto flaw = std::ranges::find_if(run.flaws, [&](const Flaw& each) {
    return each.row == row && each.column != Flaw::kWholeRow &&
           run.columns[each.column].metric.name == column.metric.name;
  });
  const Flaw found =
      flaw != run.flaws.end()
          ? *flaw
          : Flaw{.place = run.path,
                 .cause = Cat("expected a finite number, found ", FormatExact(column.At(row)))};
  return Error("%s: %s of %s: %s; fix that, or exclude it from the rule", found.place,
               column.metric.name, Quoted(Describe(run.rows[row])), found.cause);
}

absl::Status OtherUnit(const Comparison& comparison, const std::string& metric, Item item) {
  const Metric& old =
      comparison.baseline().FindColumn(metric, comparison.BaselineRow(item))->metric;
  const Metric& current = comparison.current().FindColumn(metric, item)->metric;
  return Error(
      "%s: %s of %s is in %s (%s is better), but the baseline's is in %s (%s is better); measure "
      "both alike, or run `noworse accept --force`",
      comparison.current().path, metric, Quoted(Describe(comparison[item])), UnitName(current.unit),
      NameOf(current.better), UnitName(old.unit), NameOf(old.better));
}

std::string DescribeFailure(const Comparison& comparison, Item item) {
  const Flaw& failure = *comparison.FailureOf(item);
  return Cat(failure.place, ": ", Quoted(Describe(comparison[item])), " ", failure.cause);
}

absl::Status CheckSameEvents(const Comparison& comparison) {
  std::map<std::string_view, const Profile*> first_by_group;
  for (const Runs side : {comparison.newest_record(), comparison.current_runs()}) {
    for (const AlignedRun& run : side) {
      for (const Profile& profile : run.run->profiles) {
        if (profile.event.empty()) continue;
        const Profile* first = first_by_group.try_emplace(profile.group, &profile).first->second;
        if (PlainEvent(profile.event) == PlainEvent(first->event)) continue;
        return Error(
            "%s: counts the event %s, but is compared with a profile of %s; record the same event, "
            "pick it with --event, or run `noworse accept --force`",
            run.run->path, Quoted(profile.event), Quoted(first->event));
      }
    }
  }
  return absl::OkStatus();
}

double ListedPercent(const Run& run, std::string_view group) {
  double sum = 0;
  for (RowId row = 0; row < run.rows.size(); ++row) {
    const Column* self = run.rows.group(row) == group ? run.FindColumn(kSelf, row) : nullptr;
    if (self != nullptr) sum += self->At(row);
  }
  return sum;
}

// A profile that could hide a regression is refused, unless its baseline is no better.
absl::Status CheckShowsEnough(const Run& run, const Profile& profile, const Run& baseline) {
  constexpr double kMostUnlistedPercent = 2;
  constexpr double kWholeButForRounding = 99;
  const Profile* old = baseline.FindProfile(profile.group);
  if (old == nullptr) return absl::OkStatus();
  if (profile.samples > 0 && profile.samples < stats::kHandfulOfSamples &&
      old->samples >= 10 * stats::kHandfulOfSamples) {
    return Error(
        "%s: it is worth only %s, where the baseline has %s, so no function could fail; the "
        "recording is too short, or a few samples outweigh the rest",
        run.path, Counted(static_cast<size_t>(profile.samples), "sample"),
        FormatValue(old->samples, ""));
  }
  if (profile.unlisted_percent <= kMostUnlistedPercent ||
      ListedPercent(baseline, profile.group) < kWholeButForRounding)
    return absl::OkStatus();
  return Error(
      "%s: its rows could leave out a function of %.1f%%, and the baseline's add up to the whole; "
      "write the report again with no filter or limit, or run `noworse accept --force`",
      run.path, profile.unlisted_percent);
}

// Even exact counts vary a little with the environment and the loader.
absl::Status CheckRepeatsAgree(const MetricTable& table) {
  constexpr double kLeeway = 0.001;  // Of the whole profile.
  const Comparison& comparison = table.comparison();
  const AlignedRun& first = comparison.current_runs().front();
  for (const AlignedRun& run : comparison.current_runs().subspan(1)) {
    for (Item item = 0; item < comparison.size(); ++item) {
      const Values values = {table.ValueIn(first, item), table.ValueIn(run, item)};
      if (!(std::abs(values.gain()) > kLeeway * table.WholeIn(first, comparison[item].group)))
        continue;
      return Error(
          "%s: its counts are exact, yet %s has %s here and %s in %s, so the two are no repeats of "
          "one run; to judge each file apart, give the source `group_by: file` (or `diff` "
          "--group-by file)",
          run.run->path, Quoted(comparison[item].name),
          FormatValue(values.current, table.metric().unit),
          FormatValue(values.baseline, table.metric().unit), first.run->path);
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckProfiles(const Comparison& comparison) {
  if (!comparison.has_profiles()) return absl::OkStatus();
  RETURN_IF_ERROR(CheckSameEvents(comparison));
  for (const AlignedRun& each : comparison.current_runs()) {
    for (const Profile& profile : each.run->profiles) {
      if (comparison.has_baseline())
        RETURN_IF_ERROR(
            CheckShowsEnough(*each.run, profile, *comparison.newest_record().back().run));
    }
  }
  for (const MetricTable& table : comparison.tables()) {
    if (table.is_profile() && !table.metric().noisy && !table.is_inclusive())
      RETURN_IF_ERROR(CheckRepeatsAgree(table));
  }
  return absl::OkStatus();
}

absl::Status CheckSameProgram(const Comparison& comparison) {
  if (KeepsEverySeries(comparison)) return absl::OkStatus();
  const bool partial = comparison.sides().partial;
  for (const bool profiles : {false, true}) {
    const Loss loss = MeasureLoss(comparison, profiles);
    if (const std::string& cut = comparison.current().may_be_cut;
        !cut.empty() && !partial && loss.gone > (profiles ? 0.1 * loss.whole : 0)) {
      return Error(
          "%s; the baseline's %s is missing, so is it whole? If it is, run `noworse accept "
          "--force`",
          cut, Quoted(Describe(comparison[loss.example])));
    }
    const double allowed = partial ? 1 - 1e-9 : profiles ? 0.9 : 0.5;
    if (loss.gone <= allowed * loss.whole) continue;
    const std::string how_much =
        profiles ? absl::StrFormat("symbols holding %.0f%% of the baseline's samples are",
                                   100 * loss.gone / loss.whole)
                 : absl::StrFormat("%.0f of the baseline's %.0f series are", loss.gone, loss.whole);
    return Error("%s: %s gone, such as %s; is this the output of another program? %s",
                 comparison.current().path, how_much, Quoted(Describe(comparison[loss.example])),
                 partial ? "Nothing is left to compare"
                         : "If only a part was measured, pass --partial; if it is meant, run "
                           "`noworse accept --force` or set on_removed");
  }
  return absl::OkStatus();
}

absl::Status CheckSeries(const MetricTable& table, Item item) {
  const Fault fault = table.FaultOf(item);
  if (fault == Fault::kNone || (!table.InBaseline(item) && !table.InCurrent(item)))
    return absl::OkStatus();
  const Comparison& comparison = table.comparison();
  if (fault == Fault::kOtherUnit) return OtherUnit(comparison, table.metric().name, item);
  if (fault == Fault::kEmptied) {
    return Error(
        "%s: %s of %s fell from %s to 0, so its build seems to have failed; if it is meant, run "
        "`noworse accept --force`",
        comparison.current().path, table.metric().name, Quoted(Describe(comparison[item])),
        FormatValue(table.At(item).baseline, kBytes));
  }
  if (fault == Fault::kBenchmarkFailed) {
    return Error("%s, so it cannot be judged; fix it, or exclude it from the rule",
                 DescribeFailure(comparison, item));
  }
  const Column* current = table.current_column();
  return current != nullptr && IsUnreadable(current->At(item))
             ? NotFinite(comparison.current(), item, *current)
             : NotFinite(comparison.baseline(), comparison.BaselineRow(item),
                         *table.baseline_column());
}

Faults FindFaults(const MetricTable& table, const ItemSet& items) {
  // Finding a fault's place takes time, and a few are enough to act on.
  constexpr size_t kMostErrors = 10;
  const Comparison& comparison = table.comparison();
  Faults faults;
  items.Intersect(table.MayDiffer()).ForEach([&](Item item) {
    if (table.FaultOf(item) == Fault::kNone || faults.errors.size() > kMostErrors) return;
    const absl::Status status = CheckSeries(table, item);
    if (!status.ok()) {
      faults.errors.push_back(Message(status));
    } else if (comparison.FailureOf(item) != nullptr) {
      faults.warnings.push_back(DescribeFailure(comparison, item));
    }
    if (faults.errors.size() == kMostErrors)
      faults.errors.push_back(Cat(comparison.current().path, ": there may be more like these"));
  });
  return faults;
}

bool MayHaveFaults(const Comparison& comparison) {
  const auto is_suspect = [&](const MetricTable& table) {
    return comparison.FindTable(table.metric().name) != &table || IsSizeOfBuild(table.metric());
  };
  return !comparison.current().flaws.empty() || comparison.current().HasUnreadableValue() ||
         std::ranges::any_of(comparison.tables(), is_suspect);
}

std::string NoSuchMetric(const Comparison& comparison, std::string_view metric) {
  for (const RunPtr& run : comparison.sides().current) {
    for (const Profile& profile : run->profiles) {
      if ((metric == kTotal || metric == kTotalCost) && !profile.advice_for_totals.empty()) {
        return Cat(run->path, " has no totals: ", profile.advice_for_totals);
      }
    }
  }
  constexpr size_t kMostMetrics = 20;
  std::vector<std::string_view> names;
  for (const Column& column : comparison.current().columns) {
    if (std::ranges::find(names, column.metric.name) == names.end())
      names.push_back(column.metric.name);
  }
  const std::string hint = DidYouMean(metric, names);
  if (names.size() > kMostMetrics) {
    names.resize(kMostMetrics);
    names.emplace_back("…");
  }
  return Cat(comparison.current().path, " has no metric ", Quoted(metric),
             hint.empty() ? Cat(" (it has ", Join(names, ", "), ")") : hint);
}

}  // namespace noworse
