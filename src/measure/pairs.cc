#include "measure/pairs.h"

#include <algorithm>
#include <random>

#include "base/text.h"
#include "git/worktree.h"
#include "io/interrupt.h"
#include "measure/source_commands.h"
#include "model/combine.h"

namespace noworse {
namespace {

// The verdict is looked at after this many pairs, and then whenever there are half as many again.
// Looking seldom keeps the total rate of false alarms small.
constexpr size_t kPairsAtFirstLook = 10;
// Enough to see whether a benchmark's seemingly exact metrics vary.
constexpr size_t kLeastBenchmarkPairs = 3;

class PairedRun {
 public:
  PairedRun(const Gate& gate, Progress& progress, std::string commit, std::string base_folder)
      : gate_(gate),
        progress_(progress),
        commit_(std::move(commit)),
        base_folder_(std::move(base_folder)) {}

  absl::StatusOr<Measured> Finish(Seconds budget) && {
    for (const Source* source : gate_.sources()) RETURN_IF_ERROR(Prepare(*source));
    const auto start = std::chrono::steady_clock::now();
    size_t pairs = 0;
    for (size_t next_look = 1; !unsettled_.empty();) {
      RETURN_IF_ERROR(MeasurePair(pairs++));
      const Seconds spent = std::chrono::steady_clock::now() - start;
      if (spent + spent / pairs > budget) break;
      if (pairs < next_look) continue;
      RETURN_IF_ERROR(Look(pairs));
      next_look = pairs < kLeastBenchmarkPairs ? kLeastBenchmarkPairs
                                               : std::max(kPairsAtFirstLook, pairs * 3 / 2);
    }
    const Seconds spent = std::chrono::steady_clock::now() - start;
    if (pairs > 0) {
      measured_.notes.push_back(
          absl::StrFormat("measured %s in %.1f s%s", Counted(pairs, "pair"), spent.count(),
                          unsettled_.empty() ? "" : ", until the budget was spent"));
    }
    return std::move(measured_);
  }

 private:
  // A base that cannot be measured is a missing baseline, and an error unless that is allowed.
  absl::Status LoseBase(GatedSource& gated, const absl::Status& why) {
    if (absl::IsCancelled(why)) return why;
    const std::string cause =
        Cat("the base, ", ShortId(commit_), ", could not be measured: ", Message(why));
    if (!gate_.MayLackBaseline(*gated.source))
      return Error("%s\nIf this change mends that, pass --allow-missing-baseline=%s", cause,
                   gated.source->name);
    measured_.warnings.push_back(cause);
    gated.sides.baseline = {};
    return absl::OkStatus();
  }

  absl::Status Prepare(const Source& source) {
    ASSIGN_OR_RETURN(measured_.sources.emplace_back(), gate_.Prepare(source));
    GatedSource& gated = measured_.sources.back();
    gated.sides.baseline = {.records = {{.commit = commit_}}, .origin = "the base, measured here"};
    if (!source.setup.empty())
      progress_.Announce(Cat("setting up ", source.name, " on both sides"));
    RETURN_IF_ERROR(SetUp(source, gate_.config().folder));
    if (const absl::Status status = SetUp(source, base_folder_); !status.ok())
      RETURN_IF_ERROR(LoseBase(gated, status));
    if (source.run.empty()) return ReadAsTheyAre(gated);
    gated.sides.paired = true;
    unsettled_.push_back(measured_.sources.size() - 1);
    return absl::OkStatus();
  }

  // A source with no `run` has its files from `setup` or from git; failing that, its stored
  // baseline.
  absl::Status ReadAsTheyAre(GatedSource& gated) {
    const Source& source = *gated.source;
    const InputOptions& input = gate_.options().input;
    ASSIGN_OR_RETURN(gated.sides.current, ReadSource(source, gate_.config().folder, input));
    if (gated.sides.baseline.empty()) return absl::OkStatus();
    if (FilesOf(source, base_folder_).empty()) {
      measured_.warnings.push_back(
          Cat(source.name, ": it has no `run` command, so its stored baseline is used"));
      ASSIGN_OR_RETURN(gated.sides.baseline, gate_.project().LoadBaseline(source));
      return absl::OkStatus();
    }
    absl::StatusOr<std::vector<RunPtr>> runs = ReadSource(source, base_folder_, input);
    if (!runs.ok()) return LoseBase(gated, runs.status());
    gated.sides.baseline.records[0].runs = *std::move(runs);
    return absl::OkStatus();
  }

  // Several files with the same series count as one side of one pair.
  absl::StatusOr<RunPtr> MeasureOnce(const Source& source, const std::string& folder) const {
    ASSIGN_OR_RETURN(const auto runs, Measure(source, folder, gate_.options().input));
    return runs.back()->profiles.empty() ? Pool(runs) : runs.back();
  }

  absl::Status MeasurePair(size_t index) {
    // Every two pairs have both orders, so that neither side is favoured by going first.
    base_first_ = index % 2 == 0 ? std::bernoulli_distribution()(random_) : !base_first_;
    for (const size_t which : unsettled_) {
      GatedSource& gated = measured_.sources[which];
      Sides& sides = gated.sides;
      progress_.Set(absl::StrFormat("measuring %s, pair %d", sides.source, index + 1));
      for (const bool base : {base_first_, !base_first_}) {
        if (base && sides.baseline.empty()) continue;
        absl::StatusOr<RunPtr> run =
            MeasureOnce(*gated.source, base ? base_folder_ : gate_.config().folder);
        if (run.ok()) {
          (base ? sides.baseline.records[0].runs : sides.current).push_back(*std::move(run));
        } else {
          RETURN_IF_ERROR(base ? LoseBase(gated, run.status()) : run.status());
        }
      }
    }
    return absl::OkStatus();
  }

  absl::Status Look(size_t pairs) {
    ASSIGN_OR_RETURN(const Judgement judgement, gate_.Judge(measured_.sources));
    const auto doubts = [&](const Sides& sides) {
      return std::ranges::count_if(judgement.decision.outcomes, [&](const Outcome& outcome) {
        return outcome.is_unsettled() && outcome.source() == sides.source;
      });
    };
    std::erase_if(unsettled_, [&](size_t which) {
      const Sides& sides = measured_.sources[which].sides;
      const bool code = std::ranges::all_of(sides.current[0]->columns, [](const Column& column) {
        return column.metric.kind == Kind::kCode;
      });
      return judgement.has_errors() || sides.baseline.empty() ||
             (doubts(sides) == 0 && (code || pairs >= kLeastBenchmarkPairs));
    });
    for (const size_t which : pairs < kPairsAtFirstLook ? std::vector<size_t>() : unsettled_) {
      const Sides& sides = measured_.sources[which].sides;
      progress_.Announce(absl::StrFormat("%s: after %d pairs, %s not settled", sides.source, pairs,
                                         Counted(doubts(sides), "series is", "series are")));
    }
    return absl::OkStatus();
  }

  const Gate& gate_;
  Progress& progress_;
  std::string commit_;
  std::string base_folder_;
  Measured measured_;
  std::vector<size_t> unsettled_;  // Indices of the sources that are still being measured.
  std::mt19937 random_{std::random_device()()};
  bool base_first_ = false;
};

}  // namespace

absl::StatusOr<Measured> MeasureInPairs(const Gate& gate, Seconds budget, Progress& progress) {
  const std::optional<BaseCommit>& base = gate.project().base();
  if (!base || base->commit.empty())
    return Error("`run` needs the commit to compare with: pass --base REF, such as --base main");
  if (std::ranges::all_of(gate.sources(), [](const Source* source) {
        return source->run.empty() && source->setup.empty();
      })) {
    return Error(
        "%s: no source has a `run` command, so there is nothing to measure; add one, or use "
        "`noworse check`",
        gate.config().path);
  }
  const Git& git = (*gate.project().repository().Open())->git();
  const std::optional<std::string> config = git.PathInRepository(gate.config().path);
  if (!config) return Error("%s is outside the repository", gate.config().path);
  const InterruptGuard guard;
  ASSIGN_OR_RETURN(const std::unique_ptr<Worktree> tree, Worktree::Create(git, base->commit));
  return PairedRun(gate, progress, base->commit, JoinPath(tree->root(), FolderOf(*config)))
      .Finish(budget);
}

}  // namespace noworse
