#include "update/record.h"

#include <algorithm>

#include "base/text.h"
#include "io/files.h"
#include "judge/check/resolve.h"
#include "readers/benchmarks/gab_history.h"

namespace noworse {
namespace {

void WarnOfFlaws(const Run& run, std::vector<std::string>& warnings) {
  warnings.insert(warnings.end(), run.warnings.begin(), run.warnings.end());
  if (run.flaws.empty()) return;
  const Flaw& first = run.flaws[0];
  warnings.push_back(
      Cat(first.place, ": ", first.row == kNoRow ? "" : Describe(run.rows[first.row]), ": ",
          first.cause, "; the record has no number for ", Counted(run.flaws.size(), "such value")));
}

// Refuses a value that a rule needs and that is no number, since no later run could be judged
// against it. A benchmark that skipped or failed merely has no value.
absl::Status VetValues(const Config& config, const Source& source,
                       const std::vector<RunPtr>& runs) {
  if (std::ranges::none_of(runs, &Run::HasUnreadableValue)) return absl::OkStatus();
  Sides sides = {.source = source.name};
  for (const RunPtr& run : runs) {
    Run copy = *run;
    std::erase_if(copy.flaws, [](const Flaw& flaw) { return flaw.column == Flaw::kWholeRow; });
    sides.current.push_back(std::make_shared<const Run>(std::move(copy)));
  }
  ASSIGN_OR_RETURN(const ComparisonPtr comparison, Comparison::Make(std::move(sides), 1));
  return ResolveAlone(config.rules, comparison).MeasurementStatus();
}

}  // namespace

absl::StatusOr<Recorded> RecordCurrent(const Project& project,
                                       const std::vector<const Source*>& sources,
                                       const InputOptions& input, bool push, Progress& progress) {
  Recorded recorded;
  std::vector<std::vector<RunPtr>> measured;
  std::vector<std::unique_ptr<BaselineStore>> stores;
  for (const Source* source : sources) {
    progress.Set(Cat("reading ", source->name));
    auto runs = ReadSource(*source, project.config().folder, input, &progress);
    const absl::Status status =
        runs.ok() ? VetValues(project.config(), *source, *runs) : runs.status();
    if (!status.ok()) return Error("%s; nothing was recorded", Message(status));
    for (const RunPtr& run : *runs) WarnOfFlaws(*run, recorded.warnings);
    measured.push_back(*std::move(runs));
    ASSIGN_OR_RETURN(stores.emplace_back(), project.StoreOf(*source));
    RETURN_IF_ERROR(stores.back()->CheckWritable());
  }
  progress.Set("writing");
  // All is stored before any push, which is what may fail.
  for (size_t i = 0; i < sources.size(); ++i) {
    ASSIGN_OR_RETURN(const std::string place, stores[i]->Add(measured[i], input.jobs));
    recorded.lines.push_back(Cat("Recorded ", sources[i]->name, " ", place));
  }
  for (size_t i = 0; i < sources.size(); ++i) {
    ASSIGN_OR_RETURN(const std::string published, stores[i]->Publish(push, input.jobs, "on"));
    recorded.lines[i] +=
        Cat(published, stores[i]->in_working_tree() ? "" : NoteOnUncommitted(project));
  }
  return recorded;
}

absl::StatusOr<Recorded> ImportHistory(const Project& project, const Source& source,
                                       const std::string& path, bool push, int jobs) {
  ASSIGN_OR_RETURN(Input input, Input::Open(path));
  ASSIGN_OR_RETURN(const std::vector<Record> records, ReadGabHistory(input));
  for (const Record& record : records) {
    if (IsObjectId(record.commit)) continue;
    return Error("%s: expected a commit's whole id, found %s; fix or remove that entry", path,
                 Quoted(record.commit));
  }
  ASSIGN_OR_RETURN(const auto store, project.StoreOf(source));
  ASSIGN_OR_RETURN(const size_t count, store->Import(records, jobs));
  ASSIGN_OR_RETURN(const std::string published, store->Publish(push, jobs, "on"));
  return Recorded{{Cat("Imported ", WithThousands(count), " of ", Counted(records.size(), "record"),
                       " into ", source.name, published)}};
}

std::string NoteOnUncommitted(const Project& project) {
  const Config& config = project.config();
  const Git& git = (*project.repository().Open())->git();
  std::vector<std::string> edited = git.UncommittedFiles().value_or(std::vector<std::string>());
  for (const Source& source : config.sources) {
    for (const std::string& path : FilesOf(source, config.folder))
      std::erase(edited, git.PathInRepository(path).value_or(""));
    if (source.baselines.dir.empty()) continue;
    const std::string store =
        Cat(git.PathInRepository(JoinPath(config.folder, source.baselines.dir)).value_or(""), "/");
    std::erase_if(edited, [&](const std::string& path) { return path.starts_with(store); });
  }
  std::erase(edited, git.PathInRepository(config.path).value_or(""));
  if (edited.empty()) return "";
  return Cat("; that commit lacks the uncommitted changes to ", edited[0],
             edited.size() > 1 ? Cat(" and ", Counted(edited.size() - 1, "more file")) : "");
}

}  // namespace noworse
