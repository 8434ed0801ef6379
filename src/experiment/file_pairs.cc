#include "experiment/file_pairs.h"

#include <random>

#include "base/text.h"
#include "model/combine.h"
#include "sources/make.h"

namespace noworse {
namespace {

// Enough to see whether a benchmark's seemingly exact metrics vary.
constexpr size_t kLeastBenchmarkPairs = 3;

bool Varies(const Column& column) {
  return column.metric.noisy || column.metric.policy().is_workload;
}

// Two programs on one core stretch each other's wall time, so the CPU time stands for it. Returns
// whether the run had one.
bool UseCpuTime(Run& run) {
  const auto named = [&](std::string_view name) {
    return std::ranges::find(run.columns, name, [](const Column& column) -> std::string_view {
      return column.metric.name;
    });
  };
  const auto wall = named(kTime);
  const auto cpu = named(kCpuTime);
  if (wall == run.columns.end() || cpu == run.columns.end()) return wall == run.columns.end();
  *wall = {wall->metric, cpu->values, cpu->samples, cpu->sample_starts};
  return true;
}

class FilePairs final : public Sampler {
 public:
  FilePairs(const Source& source, PairedBaseline baseline,
            std::array<const Workspace*, 2> workspaces, const Making& making, StrayLoads strays)
      : source_(source),
        strays_(std::move(strays)),
        baseline_(std::move(baseline)),
        commands_{
            {{source, *workspaces[kBaseline], making}, {source, *workspaces[kCurrent], making}}},
        options_(making.measuring) {}

  absl::Status Start(Deadline deadline) override {
    absl::Status status = MeasurePair(deadline);
    if (!absl::IsDeadlineExceeded(status)) return status;
    return Error(
        "%s`run` of source %s did not end on both sides within the budget; give it a longer "
        "--budget",
        source_.place.Prefix(), Quoted(source_.name));
  }

  absl::StatusOr<bool> MeasureMore(const Agenda& agenda, Deadline deadline) override {
    const bool needs_more =
        pairs_ < kLeastBenchmarkPairs && std::ranges::any_of(runs_[kCurrent][0]->columns, Varies);
    if (!has_baseline() || (agenda.unsettled.empty() && !needs_more)) return false;
    // Judging takes longer as the pairs grow, so it is done more seldom.
    const size_t before = pairs_;
    while (pairs_ <= before + before / 8 && pairs_ < kMostPairs &&
           Clock::now() + quickest_ < deadline) {
      const Clock::time_point start = Clock::now();
      const absl::Status status = MeasurePair(deadline);
      if (absl::IsDeadlineExceeded(status) && HasHung(Clock::now() - start, slowest_))
        return Error(
            "%s`run` of source %s hangs: it ended before, but did not within the budget this time",
            source_.place.Prefix(), Quoted(source_.name));
      if (absl::IsDeadlineExceeded(status)) break;
      RETURN_IF_ERROR(status);
    }
    return pairs_ > before;
  }

  absl::Status Update(Sides& sides) const override {
    PairedBaseline baseline = baseline_;
    if (has_baseline()) baseline.record.runs = runs_[kBaseline];
    sides.baseline = std::move(baseline);
    sides.current = runs_[kCurrent];
    return absl::OkStatus();
  }

  size_t pair_count() const override { return pairs_; }

  void Remark(Seconds /*spent*/, Remarks& remarks) const override {
    if (together())
      remarks.notes.push_back(
          Cat(source_.name, ": both sides ran at once on one core, so `time` is CPU time"));
  }

 private:
  bool has_baseline() const { return baseline_.failure.empty(); }
  bool together() const { return source_.together && !options_.in_turns && has_baseline(); }

  // Several files with the same benchmarks count as one run. Profiles cannot be pooled.
  absl::StatusOr<std::vector<RunPtr>> MeasureSide(size_t side, Deadline deadline, int core) {
    ASSIGN_OR_RETURN(std::vector<RunPtr> runs, commands_[side].RunAndRead(deadline, core));
    if (!runs.back()->profiles.empty()) return runs;
    ASSIGN_OR_RETURN(const RunPtr pooled, Pool(runs));
    if (!together() && options_.WantsAll(source_)) return std::vector{pooled};
    const RunPart part = {pooled.get(), [&](RowId row, const Column* column) {
                            return (column != nullptr && !Varies(*column)) ||
                                   options_.Wants(source_, pooled->rows.name(row));
                          }};
    ASSIGN_OR_RETURN(Run run, Combine({&part, 1}));
    if (together() && !UseCpuTime(run)) {
      return Error(
          "%ssource %s: `together` compares CPU times, and %s has only wall times; remove it",
          source_.place.Prefix(), Quoted(source_.name), run.path);
    }
    return std::vector{std::make_shared<const Run>(std::move(run))};
  }

  absl::Status MeasurePair(Deadline deadline) {
    // Every two pairs have both orders, so that neither side is favoured by going first.
    first_ = pairs_ % 2 == 0 ? random_() % 2 : 1 - first_;
    const Clock::time_point start = Clock::now();
    std::array<absl::StatusOr<std::vector<RunPtr>>, 2> sides = {std::vector<RunPtr>(),
                                                                std::vector<RunPtr>()};
    const auto run_base = [&] { sides[kBaseline] = MeasureSide(kBaseline, deadline, kAnyCore); };
    const bool is_watched = pairs_ == 0 && has_baseline() && !strays_.is_idle();
    if (is_watched) RETURN_IF_ERROR(strays_.Check(run_base));
    if (together()) {
      const int core = UsableCores().back();
      sides = BothAtOnce(first_, [&](size_t side) { return MeasureSide(side, deadline, core); });
    } else {
      for (const size_t side : {first_, 1 - first_}) {
        if (side == kCurrent || (has_baseline() && !is_watched))
          sides[side] = MeasureSide(side, deadline, kAnyCore);
      }
    }
    RETURN_IF_ERROR(sides[kCurrent].status());
    if (IsCutShort(sides[kBaseline].status())) return sides[kBaseline].status();
    if (!sides[kBaseline].ok()) baseline_.failure = Message(sides[kBaseline].status());
    AddPair(sides[kBaseline].value_or(std::vector<RunPtr>()), *sides[kCurrent]);
    slowest_ = std::max(slowest_, Clock::now() - start);
    quickest_ = pairs_++ == 0 ? Clock::now() - start : std::min(quickest_, Clock::now() - start);
    return absl::OkStatus();
  }

  // A side that wrote fewer profiles than the other has its own used again.
  void AddPair(const std::vector<RunPtr>& baseline, const std::vector<RunPtr>& current) {
    for (size_t i = 0; i < std::max(baseline.size(), current.size()); ++i) {
      if (!baseline.empty()) runs_[kBaseline].push_back(baseline[i % baseline.size()]);
      runs_[kCurrent].push_back(current[i % current.size()]);
    }
  }

  const Source& source_;
  StrayLoads strays_;
  PairedBaseline baseline_;
  std::array<SourceCommand, 2> commands_;
  const MeasureOptions& options_;
  std::array<std::vector<RunPtr>, 2> runs_;
  size_t pairs_ = 0;
  size_t first_ = kBaseline;
  Clock::duration quickest_{};
  Clock::duration slowest_{};
  std::mt19937 random_{std::random_device()()};
};

}  // namespace

std::unique_ptr<Sampler> MakeFilePairs(const Source& source, PairedBaseline baseline,
                                       std::array<const Workspace*, 2> workspaces,
                                       const Making& making, StrayLoads strays) {
  return std::make_unique<FilePairs>(source, std::move(baseline), workspaces, making,
                                     std::move(strays));
}

}  // namespace noworse
