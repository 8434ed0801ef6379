#include "judge/compare/comparison.h"

#include <algorithm>
#include <array>

#include "model/combine.h"

namespace noworse {
namespace {

// Each profile's events come from its dearest symbol, whose share is least blurred by rounding.
std::map<std::string_view, AlignedRun::Workload> WorkloadsOf(const Run& run) {
  std::map<std::string_view, AlignedRun::Workload> workloads;
  for (const Profile& profile : run.profiles) workloads[profile.group] = {&profile, profile.events};
  std::map<std::string_view, double> dearest;
  for (const Column& costs : run.columns) {
    for (RowId row = 0; costs.metric.name == kSelfCost && row < costs.values.size(); ++row) {
      double& largest = dearest[run.rows.group(row)];
      const Column* shares = costs.At(row) > largest ? run.FindColumn(kSelf, row) : nullptr;
      if (shares == nullptr || !(shares->At(row) > 0)) continue;
      largest = costs.At(row);
      if (const auto found = workloads.find(run.rows.group(row)); found != workloads.end())
        found->second.events = 100 * largest / shares->At(row);
    }
  }
  return workloads;
}

bool HasSeries(const Run& run, const Identity& identity, const Metric& metric) {
  const RowId row = run.rows.Find(identity);
  return row != kNoRow && run.FindColumn(metric.name, row) != nullptr;
}

// Whether `other` lacks a benchmark's series of `run`.
bool IsMissingFrom(const Run& other, const Run& run, RowId row, const Column& column) {
  return column.metric.policy().is_workload && column.Has(row) &&
         !HasSeries(other, run.rows[row], column.metric);
}

bool LacksSome(const Run& baseline, const Run& current) {
  return std::ranges::any_of(current.columns, [&](const Column& column) {
    for (RowId row = 0; column.metric.policy().is_workload && row < column.values.size(); ++row) {
      if (IsMissingFrom(baseline, current, row, column)) return true;
    }
    return false;
  });
}

// The newest record. A benchmark that it lacks, as after a failed run, comes from the records
// before it, back to the last that was accepted.
absl::StatusOr<RunPtr> NewestValues(std::span<const Record> records, const Run& current) {
  if (records.empty()) return std::make_shared<const Run>();
  // Lines do not vary from run to run, so a later report of one commit corrects an earlier one.
  if (current.Has(&KindPolicy::has_lines)) return records.back().runs.back();
  ASSIGN_OR_RETURN(RunPtr newest, Pool(records.back().runs));
  for (size_t i = records.size() - 1; i > 0 && !records[i].accepted && LacksSome(*newest, current);
       --i) {
    ASSIGN_OR_RETURN(const RunPtr earlier, Pool(records[i - 1].runs));
    const auto fills_gap = [&](RowId row, const Column* column) {
      return column != nullptr && IsMissingFrom(*newest, *earlier, row, *column) &&
             HasSeries(current, earlier->rows[row], column->metric);
    };
    const std::array<RunPart, 2> parts = {{
        {newest.get(), [](RowId, const Column* column) { return column != nullptr; }},
        {earlier.get(), fills_gap, [](const Profile&) { return false; }},
    }};
    ASSIGN_OR_RETURN(Run filled, Combine(parts));
    filled.path = newest->path;
    filled.cpu_model = newest->cpu_model;
    filled.warnings = newest->warnings;
    newest = std::make_shared<const Run>(std::move(filled));
  }
  return newest;
}

}  // namespace

std::span<const Record> Sides::records() const {
  if (stored() != nullptr) return stored()->records;
  return {&paired()->record, paired()->record.runs.empty() ? 0U : 1U};
}

std::vector<Item> AlignedRun::Items() const {
  std::vector<Item> items(run->rows.size(), kNoId);
  for (Item item = 0; item < rows.size(); ++item) {
    if (rows[item] != kNoRow) items[rows[item]] = item;
  }
  return items;
}

absl::StatusOr<ComparisonPtr> Comparison::Make(Sides sides, int jobs) {
  std::shared_ptr<Comparison> made(new Comparison(std::move(sides), jobs));
  const Sides& kept = made->sides_;
  ASSIGN_OR_RETURN(made->current_, Pool(kept.current));
  ASSIGN_OR_RETURN(made->baseline_, NewestValues(kept.records(), *made->current_));
  if (made->current_->HasKind(Kind::kFinding) && made->baseline_->HasKind(Kind::kFinding) &&
      made->current_->occurrences.size() == made->current_->rows.size() &&
      made->baseline_->occurrences.size() == made->baseline_->rows.size()) {
    ASSIGN_OR_RETURN(made->findings_,
                     MatchFindings(made->baseline_, *made->current_, kept.renamed_files,
                                   kept.changes, kept.partial));
    made->baseline_ = made->findings_.baseline;
  }
  for (const Record& record : kept.records()) {
    made->first_of_newest_ = made->baseline_run_count_;
    if (record.accepted) made->first_of_accepted_ = made->baseline_run_count_;
    made->baseline_run_count_ += record.runs.size();
  }
  for (const Flaw& flaw : made->current_->flaws) {
    if (flaw.column == Flaw::kWholeRow) made->failures_.emplace(flaw.row, &flaw);
  }
  Pairing pairing = PairRows(*made->baseline_, *made->current_,
                             {kept.rename, &kept.renamed_files, kept.partial, jobs, &kept.share});
  made->baseline_rows_ = std::move(pairing.baseline_of);
  std::ranges::copy(pairing.removed, std::back_inserter(made->baseline_rows_));
  made->suggested_ = std::move(pairing.suggested);
  made->renamed_ = ItemSet(std::move(pairing.renamed));
  made->PairColumns();
  return made;
}

// Columns with the same name and unit pair up, those that agree in the most first.
void Comparison::PairColumns() {
  const std::vector<Column>& columns = current_->columns;
  std::vector<const Column*> partners(columns.size());
  std::vector<const Column*> unpaired;
  for (const Column& old : baseline_->columns) {
    if (old.metric.name.ends_with(kBeforeSlack)) continue;
    size_t best = 0;
    int most = 0;
    for (size_t i = 0; i < columns.size(); ++i) {
      const Metric& metric = columns[i].metric;
      if (partners[i] != nullptr || metric.name != old.metric.name ||
          metric.unit != old.metric.unit)
        continue;
      const int agreement = metric == old.metric ? 3 : metric.better == old.metric.better ? 2 : 1;
      if (agreement > most) std::tie(best, most) = std::pair(i, agreement);
    }
    (most > 0 ? partners[best] : unpaired.emplace_back()) = &old;
  }
  for (size_t i = 0; i < columns.size(); ++i) tables_.emplace_back(*this, partners[i], &columns[i]);
  for (const Column* old : unpaired) tables_.emplace_back(*this, old, nullptr);
}

bool Comparison::is_from_other_cpu() const {
  const std::string& model = current_->cpu_model;
  const auto is_alike = [&](const RunPtr& run) {
    return run->cpu_model.empty() || run->cpu_model == model;
  };
  return has_baseline() && !model.empty() &&
         std::ranges::none_of(sides_.records(), [&](const Record& record) {
           return std::ranges::any_of(record.runs, is_alike);
         });
}

size_t Comparison::CountSeries() const {
  return series_.Get([&] { return current_->CountSeries(); });
}

const Flaw* Comparison::FailureOf(Item item) const {
  const auto found = failures_.find(item);
  return found == failures_.end() ? nullptr : found->second;
}

const MetricTable* Comparison::FindTable(std::string_view metric) const {
  const auto found = std::ranges::find(
      tables_, metric, [](const MetricTable& table) -> auto& { return table.metric().name; });
  return found == tables_.end() ? nullptr : &*found;
}

std::vector<RowId> Comparison::RowsIn(const Run& run, bool is_current) const {
  if (!is_current && &run == baseline_.get()) return baseline_rows_;
  std::vector<RowId> rows = run.rows.FindAll(current_->rows, 1);
  rows.resize(size(), kNoRow);
  if (is_current) return rows;
  // An older run may have the item under its baseline's identity, or else under its current one.
  const std::vector<RowId> by_baseline = run.rows.FindAll(baseline_->rows, 1);
  for (Item item = 0; item < size(); ++item) {
    if (BaselineRow(item) != kNoRow && by_baseline[BaselineRow(item)] != kNoRow)
      rows[item] = by_baseline[BaselineRow(item)];
  }
  return rows;
}

Runs Comparison::all_runs() const {
  return runs_.Get([&] {
    std::vector<AlignedRun> all;
    const std::span<const Record> records = sides_.records();
    for (size_t record = 0; record <= records.size(); ++record) {
      const bool is_current = record == records.size();
      for (const RunPtr& stored : is_current ? sides_.current : records[record].runs) {
        const RunPtr& run = findings_.baseline && record + 1 == records.size() ? baseline_ : stored;
        all.push_back({run.get(), is_current ? "" : records[record].Label(), all.size(), record,
                       is_current, RowsIn(*run, is_current), WorkloadsOf(*run)});
      }
    }
    return all;
  });
}

}  // namespace noworse
