#include "sources/suite.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "harness/several.h"
#include "io/checksum.h"
#include "readers/list.h"
#include "readers/other_tools.h"
#include "readers/read.h"
#include "sources/hidden_status.h"

namespace noworse {
namespace {

constexpr size_t kMostSearchedBytes = size_t{4} << 20;

// Unset if the text has no results of a benchmark tool.
absl::StatusOr<std::optional<Run>> ResultsIn(std::string printed) {
  absl::StatusOr<Input> opened = Input::FromString("its output", std::move(printed));
  if (!opened.ok()) return std::nullopt;
  Input& input = *opened;
  const std::string text(input.Head(kMostSearchedBytes).value_or(""));
  const bool is_known = std::ranges::any_of(Readers(), [&](const Reader& each) {
    return each.family == Family::kBenchmarks && each.recognizes(text);
  });
  absl::StatusOr<Run> run = is_known ? ReadRun(input, {}) : Run();
  const absl::Status status = is_known ? run.status() : CheckIsOfNoOtherHarness(input.path(), text);
  if (!status.ok())
    return Error(
        "prints results of its own, so the length of its process tells nothing: %s. Give the "
        "source `run` and `files` for that, or `harness: command` to time the process after all",
        Message(status));
  return is_known ? std::optional(*std::move(run)) : std::nullopt;
}

bool IsInARename(const Source& source, const std::string& name) {
  return std::ranges::any_of(source.rename, [&](const auto& rename) {
    const absl::StatusOr<Pattern> from = Pattern::Parse(rename.first);
    return name == rename.second || (from.ok() && from->Matches(name));
  });
}

}  // namespace

// A harness runs for a set time however slow the code is, so the length of its process tells
// nothing. That is why a plain command is started once, to see what it prints.
absl::StatusOr<std::vector<std::string>> Suite::List(const Source& source, const Program& program,
                                                     const MeasureOptions& options) {
  const Deadline deadline = After(type_->is_tool ? options.setup_timeout : options.BudgetFor(0));
  ASSIGN_OR_RETURN(launcher_.home, TempFolder::Create());
  const auto output_of = [&](Job job) -> absl::StatusOr<std::string> {
    job.deadline = deadline;
    job.kept_bytes = kMostReportedBytes;
    job.merge_errors = false;
    ASSIGN_OR_RETURN(Ended ended, RunPrepared(launcher_, job));
    return std::move(ended.out);
  };
  const auto results_of = [&](const Invocation& invocation) -> absl::StatusOr<Run> {
    ASSIGN_OR_RETURN(std::string output, output_of(invocation.job));
    return ReadResults(*launcher_.harness, invocation, {.out = std::move(output)},
                       launcher_.home->path())
        .value_or(Run());
  };
  const Runner run = {output_of, results_of};
  if (!type_->is_plain()) {
    absl::StatusOr<std::vector<std::string>> names =
        launcher_.harness->List(run, launcher_.home->path());
    if (!absl::IsUnimplemented(names.status())) return names;
    launcher_.harness = HarnessTypes().back().make(program);
  } else if (!options.harness.empty() || !source.measure.harness.empty()) {
    return std::vector{source.name};
  }
  Job job = program.With({});
  job.deadline = deadline;
  job.kept_bytes = kMostSearchedBytes;
  HiddenStatus hidden;
  if (program.is_behind_shell()) {
    job.arguments = {"sh", "-c", program.line()};
    ASSIGN_OR_RETURN(hidden, HiddenStatus::Watch(job));
  }
  absl::StatusOr<Ended> ended = RunPrepared(launcher_, job);
  if (IsCutShort(ended.status())) return ended.status();
  // A program that fails early would otherwise pass as a fast one.
  if (ended.ok() && hidden.HidesFailure()) {
    ended->status = hidden.Highest();
    return Error("has a command whose failure the rest of the line hides: it %s",
                 ended->Complaint());
  }
  ASSIGN_OR_RETURN(const std::optional<Run> printed, ResultsIn(ended.ok() ? ended->out : ""));
  if (!printed) return std::vector{source.name};
  launcher_.harness = HarnessOfResults(program, *printed);
  return launcher_.harness->List(run, launcher_.home->path());
}

// The names are dealt in sorted order, since a program may list them in another order each time.
// What cannot be split is measured whole by every shard.
void Suite::Deal(const Source& source, const Shard& shard) {
  if (shard.is_whole()) return;
  std::vector<std::string> names;
  names.reserve(benchmarks_.size());
  for (const Observed& each : benchmarks_) names.push_back(each.name);
  std::ranges::sort(names);
  share_.suite = std::to_string(Crc32(Join(names, "\n")));
  const auto renamed = std::ranges::stable_partition(
      names, [&](const std::string& name) { return !IsInARename(source, name); });
  const size_t dealt = names.size() - renamed.size();
  if (dealt < shard.count || benchmarks_[0].traits.clocks == Traits::Clocks::kUnknown) return;
  share_.shard = shard;
  for (size_t place = 0; place < names.size(); ++place) {
    if (!(place < dealt ? shard.Has(place) : shard.is_first()))
      share_.elsewhere.insert(names[place]);
  }
}

void Suite::Follow(const Suite& leads) {
  Names led;
  for (const Observed& each : leads.benchmarks_) led.insert(each.name);
  for (const Observed& each : benchmarks_) {
    if (leads.share_.shard.is_first() ? leads.share_.elsewhere.contains(each.name)
                                      : !led.contains(each.name))
      share_.elsewhere.insert(each.name);
  }
}

absl::StatusOr<Suite> Suite::Open(const Source& source, const Program& program,
                                  const MeasureOptions& options, const Suite* leads) {
  Suite suite;
  const std::string& named = options.harness.empty() ? source.measure.harness : options.harness;
  const std::string what = Cat(source.place.Prefix(), Quoted(program.line()));
  suite.type_ = &HarnessTypeOf(program, named);
  suite.line_ = program.line();
  absl::StatusOr<std::unique_ptr<Harness>> harness =
      HarnessOf(program, *suite.type_, !named.empty());
  if (!harness.ok()) return Error("%s %s", what, Message(harness.status()));
  suite.launcher_.harness = *std::move(harness);
  if (!source.measure.prepare.empty())
    suite.launcher_.prepare = program.Beside(source.measure.prepare);
  const absl::StatusOr<std::vector<std::string>> names = suite.List(source, program, options);
  if (absl::IsCancelled(names.status())) return names.status();
  if (absl::IsDeadlineExceeded(names.status()))
    return Error("%s did not end within the budget; it hangs, or needs a longer --budget", what);
  if (!names.ok()) return Error("%s, asked for its benchmarks, %s", what, Message(names.status()));
  if (names->empty()) return Error("%s lists no benchmarks", what);
  Names seen;
  for (const std::string& name : *names) {
    if (!seen.insert(name).second)
      return Error("%s has two benchmarks named %s; rename one", what, Quoted(name));
    if (options.Wants(source, name))
      suite.benchmarks_.push_back({name, suite.launcher_.harness->TraitsOf(name)});
  }
  suite.has_all_ = suite.benchmarks_.size() == names->size();
  leads != nullptr ? suite.Follow(*leads) : suite.Deal(source, options.shard);
  std::erase_if(suite.benchmarks_,
                [&](const Observed& each) { return suite.share_.elsewhere.contains(each.name); });
  suite.may_overlap_ = source.together && !options.in_turns && source.measure.prepare.empty() &&
                       !suite.launcher_.harness->TraitsOf(names->front()).may_collide;
  return suite;
}

// One benchmark may end its whole process, so the others are then run without it.
Observations Suite::Observe(const Instrument& instrument, std::span<const std::string> names,
                            const Conditions& conditions) const {
  if (names.empty()) return {};
  const HarnessBatch batch(launcher_, names, conditions.deadline);
  absl::StatusOr<Observations> all = instrument.Observe(batch, conditions);
  if (all.ok()) return *std::move(all);
  if (names.size() == 1 || IsCutShort(all.status()) || batch.traits().sets_own_length)
    return Observations(names.size(), all.status());
  Observations both = Observe(instrument, names.first(names.size() / 2), conditions);
  std::ranges::move(Observe(instrument, names.subspan(names.size() / 2), conditions),
                    std::back_inserter(both));
  return both;
}

absl::Status Suite::CheckAnyResult() const {
  if (benchmarks_.empty() ||
      std::ranges::any_of(benchmarks_, &std::string::empty, &Observed::failure))
    return absl::OkStatus();
  return Error("%s %s", benchmarks_[0].name, benchmarks_[0].failure);
}

// The clock gives a plain command's peak memory, and its calls of malloc() are seldom all that it
// allocates.
bool IsWorthTaking(const Count& count, const Observed& benchmark) {
  if (!benchmark.failure.empty()) return false;
  const auto is_lacking = [&](const std::string& metric) { return !benchmark.IsTimedWith(metric); };
  return count.instrument != &MemoryCounter() || std::ranges::any_of(count.required, is_lacking) ||
         (benchmark.traits.loop != Traits::Loop::kProcess &&
          benchmark.traits.heap != Traits::Heap::kUnknown);
}

}  // namespace noworse
