// Reads `sources` and `baselines`.

#include <algorithm>
#include <unordered_set>

#include "base/text.h"
#include "config/sections.h"

namespace noworse {
namespace {

// The rules of git check-ref-format.
bool IsBranchName(std::string_view name) {
  const std::string wrapped = Cat("/", name, "/");
  for (const std::string_view part : {"//", "/.", "..", ".lock/", "@{"}) {
    if (Contains(wrapped, part)) return false;
  }
  return name.find_first_of("~^:?*[\\") == std::string_view::npos && !name.ends_with('.') &&
         name != "@" && name != "HEAD";
}

StoreSettings ReadStoreSettings(Mapping& parent, StoreSettings settings) {
  constexpr int kMostCommits = 1'000'000;
  constexpr int kMostRecords = 10'000;
  const YamlNode* node = parent.Find("baselines");
  if (node == nullptr) return settings;
  Mapping fields(parent.file(), *node, "\"baselines\"", vocabulary::kBaselinesKeys);
  if (fields.Has("dir") || fields.Has("branch")) {
    settings.dir = fields.Text("dir");
    settings.branch = ReadGitName(fields, "branch");
  }
  if (!settings.dir.empty() && !settings.branch.empty()) {
    fields.Fail("branch", "baselines are kept in a \"dir\" or on a \"branch\"; give only one");
  }
  if (!settings.branch.empty() && !IsBranchName(settings.branch)) {
    fields.Fail("branch", Cat("branch: git allows no branch named ", Quoted(settings.branch)));
  }
  if (fields.Has("remote")) settings.remote = ReadGitName(fields, "remote");
  settings.max_distance =
      fields.Integer("max_distance", 0, kMostCommits).value_or(settings.max_distance);
  settings.history = fields.Integer("history", 1, kMostRecords).value_or(settings.history);
  settings.per_testbed =
      fields.Choice("per_testbed", vocabulary::kBooleans).value_or(settings.per_testbed);
  parent.Adopt(fields.status());
  return settings;
}

// It must serve as a file's name on any system, and end at the dot of `where: cpu.total > 1%`.
bool IsSourceName(std::string_view name) {
  constexpr size_t kLongest = 64;
  return !name.empty() && name.size() <= kLongest && name.front() != '-' &&
         std::ranges::all_of(
             name, [](char c) { return IsLetter(c) || IsDigit(c) || c == '_' || c == '-'; });
}

std::vector<std::string> ReadColumnNames(Mapping& fields) {
  std::vector<std::string> columns = fields.Texts("columns");
  if (columns.size() == 1) {  // As the flag takes them: "name,time,size".
    const std::string joined = std::move(columns.front());
    columns.clear();
    for (const std::string_view name : Split(joined, ',')) columns.emplace_back(Trim(name));
  }
  return columns;
}

std::vector<std::pair<std::string, std::string>> ReadRenames(Mapping& fields) {
  std::vector<std::pair<std::string, std::string>> renames;
  std::unordered_set<std::string_view> new_names;
  for (const YamlNode& entry : fields.Entries("rename")) {
    if (entry.text.empty()) {
      fields.FailAt(entry, Cat("rename: expected the new name of ", Quoted(entry.key)));
    } else if (!new_names.insert(entry.text).second) {
      fields.FailAt(entry, Cat("rename: two names become ", Quoted(entry.text), "; keep one"));
    }
    renames.emplace_back(entry.key, entry.text);
  }
  return renames;
}

absl::StatusOr<std::string> ParseInstrument(std::string_view text) {
  if (std::ranges::count(vocabulary::kInstruments, text) > 0) return std::string(text);
  return Error("expected %s, found %s", Join(vocabulary::kInstruments, " or "), Quoted(text));
}

// From 126 on, a shell says that the command could not start, or was killed.
absl::StatusOr<int> ParseExitCode(std::string_view text) {
  constexpr uint64_t kHighest = 125;
  const std::optional<uint64_t> status = ParseUnsigned(text);
  if (status && *status <= kHighest) return static_cast<int>(*status);
  return Error("expected a status from 0 to %d, found %s", kHighest, Quoted(text));
}

// "measure: COMMAND" is short for "measure: {command: COMMAND}".
void ReadMeasure(Mapping& parent, const YamlNode& node, Source& source) {
  if (node.shape != YamlNode::Shape::kMapping) {
    source.measure.command = parent.Text("measure");
    return;
  }
  Mapping fields(parent.file(), node, "\"measure\"", vocabulary::kMeasureKeys);
  source.measure = {fields.Text("command"), fields.Choice("harness", vocabulary::kHarnesses),
                    fields.Parsed<std::string>("instruments", ParseInstrument),
                    fields.Text("prepare")};
  source.together = fields.Choice("together", vocabulary::kBooleans).value_or(source.together);
  if (!fields.Has("command")) fields.Fail("command", "\"measure\" needs a \"command\"");
  parent.Adopt(fields.status());
}

// The keys that say where a source's results come from.
void ReadOrigin(Mapping& fields, Source& source) {
  const YamlNode* measure = fields.Find("measure");
  source.files = fields.Texts("files");
  source.setup = fields.Text("setup");
  source.run = fields.Text("run");
  if (fields.Has("exit_codes")) {
    source.exit_codes = fields.Parsed<int>("exit_codes", ParseExitCode);
    if (source.run.empty())
      fields.Fail("exit_codes",
                  "exit_codes: these are the statuses of \"run\", which the source lacks");
  }
  source.together = fields.Choice("together", vocabulary::kBooleans).value_or(measure != nullptr);
  if (measure == nullptr) {
    if (source.files.empty())
      fields.Fail("files",
                  Cat("the source ", Quoted(source.name), " needs \"files\" or \"measure\""));
    return;
  }
  for (const std::string_view key : {"files", "run", "format", "json"}) {
    if (fields.Has(key))
      fields.Fail(key, Cat(key,
                           ": with \"measure\", noworse runs the program and keeps its results; "
                           "remove one of the two"));
  }
  ReadMeasure(fields, *measure, source);
  source.files = {Cat(kMeasuredFolder, "/", source.name, ".json")};
}

void ReadSourceKeys(Mapping& fields, Source& source) {
  ReadOrigin(fields, source);
  source.paths = fields.Texts("paths");
  if (!source.paths.empty() && std::ranges::all_of(source.paths, [](const std::string& glob) {
        return glob.starts_with('!');
      }))
    fields.Fail("paths", "paths: these only take files out; put '**' or a folder before them");
  source.group_by_file = fields.Choice("group_by", vocabulary::kGroupings).value_or(false);
  source.format = fields.Text("format");
  source.json = ReadJsonLayout(fields);
  if (!source.json.empty() && !source.format.empty())
    fields.Fail("format",
                "format: \"json\" says how to read the files already; remove one of the two");
  source.columns = ReadColumnNames(fields);
  source.name_column = fields.Text("name_column");
  source.group_column = fields.Text("group_column");
  source.event = fields.Text("event");
  source.call_paths = fields.Choice("call_paths", vocabulary::kBooleans).value_or(true);
  source.decimal_mark = fields.Choice("decimal_mark", vocabulary::kDecimalMarks);
  source.metrics = fields.PatternList("metrics");
  source.rename = ReadRenames(fields);
  source.baselines = ReadStoreSettings(fields, source.baselines);
}

Source ReadOneSource(Mapping& top, const YamlNode& entry, const StoreSettings& store) {
  Source source{.name = entry.key, .place = {top.file(), entry.line}, .baselines = store};
  // "name: FILES" is short for "name: {files: FILES}".
  YamlNode spelled_out{.shape = YamlNode::Shape::kMapping, .line = entry.line};
  const bool is_short = entry.shape != YamlNode::Shape::kMapping;
  if (is_short && entry.shape != YamlNode::Shape::kNothing) {
    spelled_out.children.emplace_back(entry).key = "files";
  }
  Mapping fields(top.file(), is_short ? spelled_out : entry, "a source", vocabulary::kSourceKeys);
  ReadSourceKeys(fields, source);
  top.Adopt(fields.status());
  return source;
}

}  // namespace

std::string ReadGitName(Mapping& fields, std::string_view key) {
  std::string name = fields.Text(key);
  const auto is_blank = [](char c) { return static_cast<unsigned char>(c) <= ' '; };
  if (name.starts_with('-') || std::ranges::any_of(name, is_blank)) {
    fields.Fail(key, Cat(key, ": ", Quoted(name),
                         " is no name in git, which holds no space and does not start with -"));
  }
  return name;
}

std::vector<Source> ReadSources(Mapping& top) {
  constexpr size_t kMostSources = 1000;
  const StoreSettings store = ReadStoreSettings(top, {.dir = "baselines"});
  std::vector<Source> sources;
  std::unordered_set<std::string> folded_names;
  for (const YamlNode& entry : top.Entries("sources")) {
    if (!IsSourceName(entry.key)) {
      top.FailAt(entry, Cat(Quoted(entry.key),
                            " cannot name a source; use up to 64 letters, digits, _ and -"));
    } else if (!folded_names.insert(Lower(entry.key)).second) {
      top.FailAt(entry,
                 Cat("the source ", Quoted(entry.key),
                     " differs from another only in case, so their baselines could collide"));
    } else if (sources.size() == kMostSources) {
      top.FailAt(entry, Cat("a rules file may have at most ", Counted(kMostSources, "source")));
    }
    if (!top.status().ok()) break;
    sources.push_back(ReadOneSource(top, entry, store));
  }
  return sources;
}

}  // namespace noworse
