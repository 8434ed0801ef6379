#include "model/combine.h"

#include <algorithm>
#include <set>

#include "model/run_builder.h"

namespace noworse {
namespace {

bool Keeps(const RunPart& part, RowId row, const Column* column) {
  return !part.keep_series || part.keep_series(row, column);
}

class Combiner {
 public:
  explicit Combiner(std::span<const RunPart> parts) : parts_(parts), builder_(parts[0].run->path) {}

  absl::StatusOr<Run> Finish() && {
    for (const RunPart& part : parts_) rows_.push_back(AddRows(part));
    for (size_t i = 0; i < parts_.size(); ++i) {
      AddSeries(parts_[i], rows_[i]);
      AddProfiles(parts_[i], rows_[i]);
      AddBreakdowns(parts_[i], rows_[i]);
      for (const std::string& warning : parts_[i].run->warnings) builder_.Warn(warning);
      if (!parts_[i].run->cpu_model.empty()) builder_.SetCpuModel(parts_[i].run->cpu_model);
    }
    ASSIGN_OR_RETURN(Run run, std::move(builder_).Finish());
    run.format = parts_[0].run->format;
    run.project = parts_[0].run->project;
    for (const RunPart& part : parts_) {
      run.extent = std::max(run.extent, part.run->extent);
      if (!part.run->share.shard.is_whole()) run.share = part.run->share;
      if (run.may_be_cut.empty()) run.may_be_cut = part.run->may_be_cut;
    }
    CopyByRow(&Run::coverage, run);
    CopyByRow(&Run::occurrences, run);
    return run;
  }

 private:
  template <typename Detail>
  void CopyByRow(std::vector<Detail> Run::* details, Run& run) const {
    for (size_t i = 0; i < parts_.size(); ++i) {
      const std::vector<Detail>& from = parts_[i].run->*details;
      if (!from.empty()) (run.*details).resize(run.rows.size());
      for (RowId row = 0; row < from.size(); ++row) {
        if (rows_[i][row] != kNoRow) (run.*details)[rows_[i][row]] = from[row];
      }
    }
  }

  RowId AddRow(const Rows& from, RowId row) {
    const size_t before = builder_.rows().size();
    const RowId added = builder_.Row(from[row]);
    repeated_ = repeated_ || added < before;
    if (!from.file(row).empty())
      builder_.SetPlace(added, from.file(row), from.line(row), from.last_line(row));
    return added;
  }

  // Where each of the part's rows went; kNoRow for one with nothing to keep.
  std::vector<RowId> AddRows(const RunPart& part) {
    const Run& run = *part.run;
    std::vector<RowId> rows(run.rows.size(), kNoRow);
    for (RowId row = 0; row < rows.size(); ++row) {
      const bool kept = std::ranges::any_of(run.columns, [&](const Column& column) {
        return column.Has(row) && Keeps(part, row, &column);
      });
      if (kept) rows[row] = AddRow(run.rows, row);
    }
    repeated_ = repeated_ || std::ranges::any_of(run.columns, [](const Column& column) {
                  return !column.samples.empty();
                });
    return rows;
  }

  void AddSeries(const RunPart& part, std::vector<RowId>& rows) {
    std::vector<ColumnId> columns;
    for (const Column& column : part.run->columns) {
      const ColumnId to = columns.emplace_back(builder_.AddColumn(column.metric));
      for (RowId row = 0; row < column.values.size() && !builder_.full(); ++row) {
        if (!column.Has(row) || !Keeps(part, row, &column)) continue;
        if (!repeated_) {
          builder_.Set(rows[row], to, column.values[row]);
          continue;
        }
        for (const double sample : column.SamplesAt(row)) builder_.Add(rows[row], to, sample);
      }
    }
    for (const Flaw& flaw : part.run->flaws) {
      const bool whole_row = flaw.column == Flaw::kWholeRow;
      if (!Keeps(part, flaw.row, whole_row ? nullptr : &part.run->columns[flaw.column])) continue;
      builder_.AddFlaw(builder_.Row(part.run->rows[flaw.row]),
                       whole_row ? flaw.column : columns[flaw.column], flaw.place, flaw.cause);
    }
  }

  void AddProfiles(const RunPart& part, std::vector<RowId>& rows) {
    for (const Profile& profile : part.run->profiles) {
      if (part.keep_profile && !part.keep_profile(profile)) continue;
      if (!profile_groups_.insert(profile.group).second) continue;
      Profile copy = profile;
      for (CallTree* tree : {&copy.tree, &copy.callees}) {
        for (RowId& symbol : std::span(tree->symbol).subspan(1)) {
          if (rows[symbol] == kNoRow) rows[symbol] = builder_.Row(part.run->rows[symbol]);
          symbol = rows[symbol];
        }
      }
      builder_.AddProfile(std::move(copy));
    }
  }

  void AddBreakdowns(const RunPart& part, const std::vector<RowId>& rows) {
    for (const Breakdown& breakdown : part.run->breakdowns) {
      const Column* column = part.run->FindColumn(breakdown.metric, breakdown.row);
      if (column == nullptr || !Keeps(part, breakdown.row, column)) continue;
      if (broken_down_.emplace(rows[breakdown.row], breakdown.metric).second)
        builder_.AddBreakdown(
            {rows[breakdown.row], breakdown.metric, breakdown.functions, breakdown.is_simulated});
    }
  }

  std::span<const RunPart> parts_;
  RunBuilder builder_;
  std::vector<std::vector<RowId>> rows_;
  std::set<std::string> profile_groups_;
  std::set<std::pair<RowId, std::string_view>> broken_down_;
  bool repeated_ = false;  // Some series may have several samples.
};

}  // namespace

absl::StatusOr<Run> Combine(std::span<const RunPart> parts) { return Combiner(parts).Finish(); }

absl::StatusOr<RunPtr> Pool(std::span<const RunPtr> runs) {
  if (runs.size() == 1) return runs[0];
  std::vector<RunPart> parts;
  for (const RunPtr& run : runs) {
    parts.push_back({.run = run.get(), .keep_profile = [](const Profile&) { return false; }});
  }
  ASSIGN_OR_RETURN(Run pooled, Combine(parts));
  return std::make_shared<const Run>(std::move(pooled));
}

}  // namespace noworse
