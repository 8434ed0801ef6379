#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "base/lazy.h"
#include "base/status.h"
#include "judge/compare/finding_identity.h"
#include "judge/compare/metric_table.h"
#include "judge/compare/pairing.h"
#include "model/history.h"

// The first step of judging: lines a source's current runs up with its baseline, row by row and
// metric by metric.
namespace noworse {

class Comparison;
using ComparisonPtr = std::shared_ptr<const Comparison>;

struct Sides {
  std::string source;
  std::variant<Baseline, PairedBaseline> baseline;
  std::vector<RunPtr> current;  // At least one.
  std::vector<std::pair<std::string, std::string>> rename;
  bool partial = false;  // A subset was measured, so what is missing was not removed.

  Renames renamed_files;  // As git tells them.
  // The coverage has been given a row for each file of the project that should have one, so a file
  // that it lacks was deleted.
  bool is_complete = false;
  Share share;
  ChangesSince changes;

  // One of these two is null.
  const Baseline* stored() const { return std::get_if<Baseline>(&baseline); }
  const PairedBaseline* paired() const { return std::get_if<PairedBaseline>(&baseline); }

  // The baseline's records, oldest first. Empty if there is no baseline.
  std::span<const Record> records() const;
  const std::string& origin() const { return stored() ? stored()->origin : paired()->origin; }
};

// One run of either side, addressed by item.
struct AlignedRun {
  struct Workload {
    const Profile* profile = nullptr;
    double events = 0;  // The cost that is 100%; 0 when the file does not tell.
  };

  const Run* run = nullptr;
  std::string label;  // Its commit or file.
  size_t index = 0;   // In Comparison::all_runs().
  size_t record = 0;  // Of the baseline.
  bool is_current = false;
  std::vector<RowId> rows;                         // By item.
  std::map<std::string_view, Workload> workloads;  // By group.

  // By row: its item, or kNoId.
  std::vector<Item> Items() const;
  // Its profile is null if the run has none of that group.
  Workload WorkloadOf(std::string_view group) const {
    const auto found = workloads.find(group);
    return found == workloads.end() ? Workload() : found->second;
  }
};

class Comparison {
 public:
  static absl::StatusOr<ComparisonPtr> Make(Sides sides, int jobs);

  const Sides& sides() const { return sides_; }
  int jobs() const { return jobs_; }
  bool has_baseline() const { return !sides_.records().empty(); }
  bool paired() const { return sides_.paired() != nullptr && has_baseline(); }
  bool is_stale() const { return sides_.stored() != nullptr && sides_.stored()->is_stale(); }

  // Whether no run of the baseline is from the CPU model of the current ones.
  bool is_from_other_cpu() const;
  // Each side's runs pooled. The baseline is its newest record, and is empty if there is none.
  const Run& current() const { return *current_; }
  const Run& baseline() const { return *baseline_; }
  size_t CountSeries() const;

  size_t size() const { return baseline_rows_.size(); }
  RowId BaselineRow(Item item) const { return baseline_rows_[item]; }
  RowId CurrentRow(Item item) const { return item < current_->rows.size() ? item : kNoRow; }
  Identity operator[](Item item) const {
    return CurrentRow(item) != kNoRow ? current_->rows[item] : baseline_->rows[BaselineRow(item)];
  }
  // The items that had another name, group or signature in the baseline.
  const ItemSet& renamed() const { return renamed_; }
  std::span<const std::pair<RowId, RowId>> suggested_renames() const { return suggested_; }
  const FindingMatch& findings() const { return findings_; }
  // Why the benchmark skipped, erred or exited non-zero; null for any other item.
  const Flaw* FailureOf(Item item) const;
  bool has_failures() const { return !failures_.empty(); }

  // One for each metric of either side.
  const std::deque<MetricTable>& tables() const { return tables_; }
  bool has_profiles() const { return std::ranges::any_of(tables_, &MetricTable::is_profile); }
  const MetricTable* FindTable(std::string_view metric) const;

  // The baseline's runs, oldest first, then the current ones. They are aligned on first use, since
  // exact series do not need them.
  Runs all_runs() const;
  Runs baseline_runs() const { return all_runs().first(baseline_run_count_); }
  Runs current_runs() const { return all_runs().subspan(baseline_run_count_); }
  Runs newest_record() const { return baseline_runs().subspan(first_of_newest_); }
  // From the last record that was accepted, which earlier ones no longer speak for.
  Runs since_accepted() const { return baseline_runs().subspan(first_of_accepted_); }
  size_t baseline_run_count() const { return baseline_run_count_; }

 private:
  Comparison(Sides sides, int jobs) : sides_(std::move(sides)), jobs_(jobs) {}
  void PairColumns();
  std::vector<RowId> RowsIn(const Run& run, bool is_current) const;

  Sides sides_;
  int jobs_;
  RunPtr current_;
  RunPtr baseline_;
  std::vector<RowId> baseline_rows_;  // By item.
  ItemSet renamed_;
  FindingMatch findings_;
  std::vector<std::pair<RowId, RowId>> suggested_;
  absl::flat_hash_map<Item, const Flaw*> failures_;
  std::deque<MetricTable> tables_;
  size_t baseline_run_count_ = 0;
  size_t first_of_newest_ = 0;
  size_t first_of_accepted_ = 0;
  Lazy<size_t> series_;
  Lazy<std::vector<AlignedRun>> runs_;
};

}  // namespace noworse
