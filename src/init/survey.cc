#include "init/survey.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <filesystem>
#include <map>

#include "base/text.h"
#include "base/utf8.h"
#include "git/git.h"
#include "harness/harness.h"
#include "io/files.h"
#include "io/shell.h"
#include "model/pattern.h"
#include "model/units.h"
#include "readers/ci_log.h"
#include "readers/list.h"
#include "readers/other_tools.h"
#include "readers/read.h"

namespace noworse {
namespace {

// Lists here are words with a space on each side.
bool IsListed(std::string_view list, std::string_view word) {
  return !word.empty() && Contains(list, Cat(" ", word, " "));
}

constexpr std::string_view kSkippedFolders =
    " node_modules bower_components vendor third_party third-party thirdparty 3rdparty external"
    " extern _deps deps cmakefiles site-packages __pycache__ baselines testdata test_data test-data"
    " fixtures __fixtures__ __snapshots__ golden goldens corpus doc docs ";

// Readers go by content, but these may at most quote a tool's output.
constexpr std::string_view kSkippedExtensions =
    " md rst adoc tex html htm css scss svg png jpg jpeg gif ico webp pdf woff woff2 ttf mp3 mp4"
    " yaml yml toml ini cfg conf lock map cmake make mk ninja in am m4 sh bash bat ps1 pl rb php "
    "lua"
    " sql proto ipynb po patch diff s asm o obj a so d dll exe lib rlib rmeta class jar pyc wasm "
    "gcno"
    " gcda zip tar tgz xz bz2 whl deb rpm old orig bak tmp swp ";
constexpr std::string_view kProseStems =
    " readme license licence copying changelog changes news notes cmakelists makefile ";

struct Language {
  std::string_view name;
  std::string_view extensions;
  std::string_view commands;  // One a line.
};

constexpr Language kLanguages[] = {
    {"C++", " c cc cpp cxx h hh hpp ",
     "./my_benchmark --benchmark_repetitions=5 --benchmark_out=bench.json  # Google Benchmark\n"
     "perf record -e cpu-clock -g ./my_program && perf report --stdio > profile.txt  # where the "
     "time goes\n"
     "size ./my_program > size.txt  # binary size"},
    {"C#", " cs ", "dotnet run -c Release -- --filter '*' --exporters json  # BenchmarkDotNet"},
    {"Go", " go ",
     "go test -run='^$' -bench=. -benchmem -count=6 ./... > bench.txt  # Go benchmarks\n"
     "go test -coverprofile=cover.out ./...  # coverage"},
    {"Java", " java kt scala ",
     "java -jar target/benchmarks.jar -foe true -rf json -rff bench.json  # JMH"},
    {"JavaScript", " js mjs cjs jsx ts tsx ",
     "node --cpu-prof --cpu-prof-name=app.cpuprofile app.js  # where the time goes\n"
     "npx eslint -f json -o eslint.json .  # lint findings"},
    {"Python", " py ",
     "pytest --benchmark-json=bench.json  # pytest-benchmark\n"
     "coverage run --source=PACKAGE -m pytest && coverage lcov  # coverage\n"
     "ruff check --exit-zero --output-format sarif -o ruff.sarif  # lint findings"},
    {"Rust", " rs ", "cargo bench > bench.txt  # Criterion or libtest"}};

// The runs of letters in a path, in lower case.
std::vector<std::string> WordsOfPath(std::string_view path) {
  std::vector<std::string> words(1);
  for (const char c : Lower(path)) {
    if (IsLetter(c)) {
      words.back() += c;
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  return words;
}

bool PathHasWord(std::string_view path, std::string_view list) {
  return std::ranges::any_of(WordsOfPath(path),
                             [&](const std::string& word) { return IsListed(list, word); });
}

bool HasTellingName(std::string_view path) {
  constexpr std::string_view kTelling =
      " metric metrics bench benches benchmark benchmarks perf timing timings latency latencies"
      " complexity measurements coverage cover lint vet findings tsc mypy ruff eslint warnings ";
  return PathHasWord(path, kTelling);
}

// Any spreadsheet is a table, so its name or its columns must say that it holds measurements.
bool IsTableOfMeasurements(std::string_view path, const Run& run) {
  constexpr std::string_view kTellingWithUnits = " result results report size sizes stats times ";
  return HasTellingName(path) || std::ranges::any_of(run.columns, [&](const Column& column) {
           const std::string& unit = column.metric.unit;
           return column.metric.name == "complexity" ||
                  ((unit == kNanoseconds || unit == kBytes || IsRate(unit)) &&
                   PathHasWord(path, kTellingWithUnits));
         });
}

// The reader that claims the start of the file, or null. It spares reading all of every file. It is
// an error if the file is of a tool that no reader knows.
absl::StatusOr<const Reader*> ClaimingReader(const std::string& path) {
  constexpr size_t kLookBytes = size_t{32} << 10;
  absl::StatusOr<Input> input = Input::Open(path);
  if (!input.ok()) return nullptr;
  const std::string first_bytes(input->first_bytes());
  DropLogTimestamps(*input).IgnoreError();
  const std::string_view head = input->Head(kLookBytes).value_or("");
  for (const bool binary : {true, false}) {
    for (const Reader& reader : Readers()) {
      if (!binary && &reader == LooseReaders().data())
        RETURN_IF_ERROR(CheckIsOfNoOtherTool(path, head));
      if ((reader.medium == Medium::kBinary) != binary ||
          !reader.recognizes(binary ? first_bytes : head))
        continue;
      // Any lines that end in a number are folded stacks of one frame.
      if (reader.name != "folded" || Contains(head, ";")) return &reader;
    }
  }
  return nullptr;
}

std::set<std::string> UnmeasuredNames(const Run& run) {
  std::set<std::string> names;
  for (const Flaw& flaw : run.flaws) {
    if (flaw.row != kNoRow && flaw.column == Flaw::kWholeRow)
      names.emplace(run.rows.name(flaw.row));
  }
  for (const Column& column : run.columns) {
    if (column.metric.better == Better::kNone) continue;
    for (RowId row = 0; row < column.values.size(); ++row) {
      if (column.Has(row) && !std::isfinite(column.At(row))) names.emplace(run.rows.name(row));
    }
  }
  return names;
}

// Whether a short `exclude` can list the names, and leaves something to gate.
bool CanExclude(const std::set<std::string>& names, const Run& run) {
  constexpr size_t kMostExcluded = 50;
  if (names.size() > kMostExcluded) return false;
  Patterns patterns;
  for (const std::string& name : names) {
    const absl::StatusOr<Pattern> pattern = Pattern::Parse(name);
    if (!pattern.ok() || name.empty() || Printable(name) != name) return false;
    patterns.push_back(*pattern);
  }
  for (RowId row = 0; row < run.rows.size(); ++row) {
    if (!MatchesAny(patterns, run.rows.name(row))) return true;
  }
  return false;
}

class ProjectSurveyor {
 public:
  explicit ProjectSurveyor(std::string root) : root_(std::move(root)) {}

  // Shallow folders first, so that a limit costs the deepest.
  Survey Walk() && {
    for (folders_.emplace_back(); !folders_.empty() && !survey_.cut_short; folders_.pop_front()) {
      VisitFolder(folders_.front());
    }
    survey_.in_git = Git::Open(root_).ok();
    std::ranges::sort(survey_.files, {}, &SurveyedFile::path);
    return std::move(survey_);
  }

 private:
  static constexpr size_t kMostEntries = 300'000;
  static constexpr size_t kMostOpened = 20'000;
  static constexpr size_t kMostAdopted = 2'000;
  // Data sets come as thousands of files alike; a folder's first few tell.
  static constexpr size_t kMostMissesAlike = 200;
  static constexpr uintmax_t kLargestPlainTable = uintmax_t{1} << 20;

  void VisitFolder(const std::string& folder) {
    std::vector<std::filesystem::directory_entry> entries;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(JoinPath(root_, Cat("./", folder)), error), end;
         !error && entry != end; entry.increment(error)) {
      entries.push_back(*entry);
    }
    std::sort(entries.begin(), entries.end());
    misses_.clear();
    for (const std::filesystem::directory_entry& entry : entries) {
      if (++entries_ > kMostEntries || opened_ > kMostOpened ||
          survey_.files.size() > kMostAdopted) {
        survey_.cut_short = true;
        return;
      }
      const std::string name = entry.path().filename();
      if (name.starts_with('.') || Printable(name) != name || entry.is_symlink(error)) continue;
      const std::string path = JoinPath(folder, name);
      if (entry.is_regular_file(error)) {
        VisitFile(path, entry);
      } else if (entry.is_directory(error) && !IsForeignFolder(path, name)) {
        AdoptBundle(folder, name);
        folders_.push_back(path);
      }
    }
  }

  // What stands in dist/ beside a package.json is what a bundler built.
  void AdoptBundle(const std::string& package, const std::string& name) {
    if (name != "dist" || !PathExists(JoinPath(root_, JoinPath(package, "package.json")))) return;
    for (const std::string_view ending : {"js", "mjs", "cjs", "css"}) {
      const std::string glob = JoinPath(package, Cat("dist/**/*.", ending));
      if (!FindFiles(root_, glob).empty()) survey_.bundles.push_back(glob);
    }
  }

  // Another project has its own repository or rules; a virtual environment has a pyvenv.cfg.
  bool IsForeignFolder(const std::string& path, const std::string& name) const {
    constexpr std::string_view kMarkers[] = {"/.git", "/noworse.yaml", "/pyvenv.cfg"};
    return IsListed(kSkippedFolders, Lower(name)) ||
           std::ranges::any_of(kMarkers, [&](std::string_view marker) {
             return PathExists(JoinPath(root_, Cat(path, marker)));
           });
  }

  void VisitFile(const std::string& path, const std::filesystem::directory_entry& entry) {
    const std::string name = Lower(FileNameOf(path));
    const size_t dot = name.rfind('.');
    const std::string extension = dot == std::string::npos ? "" : name.substr(dot + 1);
    for (const Language& language : kLanguages) {
      // github-action-benchmark keeps its history in a script.
      if (!IsListed(language.extensions, extension) || name == "data.js") continue;
      survey_.languages.insert(language.name);
      return;
    }
    if (IsListed(kSkippedExtensions, extension) || IsListed(kProseStems, name.substr(0, dot)))
      return;
    if (!Contains(name, ".so.") && AdoptProgram(path)) return;
    size_t& misses = misses_[extension];
    if (misses >= kMostMissesAlike && !HasTellingName(name)) return;
    ++opened_;
    std::error_code error;
    if (!Adopt(path, entry.file_size(error))) ++misses;
  }

  bool AdoptProgram(const std::string& path) {
    const HarnessType& harness = HarnessTypeOf(Program(ShellQuoted(Cat("./", path)), root_));
    if (!harness.is_plain()) survey_.programs.push_back({path, &harness});
    return !harness.is_plain();
  }

  // For a file that no tool's reader claims.
  static bool MayHoldMeasurements(const std::string& path, uintmax_t bytes, bool is_table) {
    if (is_table) return bytes <= kLargestPlainTable || HasTellingName(path);
    const bool is_text =
        path.ends_with(".json") || path.ends_with(".txt") || path.ends_with(".xml");
    return is_text && bytes <= kLargestPlainTable && HasTellingName(FileNameOf(path)) &&
           !Contains(path, "config");
  }

  bool Adopt(const std::string& path, uintmax_t bytes) {
    const std::string full_path = JoinPath(root_, Cat("./", path));
    const absl::StatusOr<const Reader*> reader = ClaimingReader(full_path);
    const bool is_any_table = reader.ok() && *reader == &AnyTableReader();
    const bool is_known = !reader.ok() || (*reader != nullptr && !is_any_table);
    if (!is_known && !MayHoldMeasurements(path, bytes, is_any_table)) return false;
    absl::StatusOr<Run> run = ReadRunFile(full_path, {});
    if (!run.ok()) {
      if (is_known || HasTellingName(FileNameOf(path)))
        survey_.errors.push_back(Message(run.status()));
      return false;
    }
    // Any build's log has a compiler's warnings.
    if (run->format == "diagnostics" && path.ends_with(".log") && !HasTellingName(path))
      return false;
    if (is_any_table && !IsTableOfMeasurements(path, *run)) {
      survey_.tables.push_back(path);
      return false;
    }
    return AdoptRun(path, *std::move(run));
  }

  bool AdoptRun(const std::string& path, Run run) {
    std::set<std::string> unmeasured = UnmeasuredNames(run);
    if (!unmeasured.empty() && !CanExclude(unmeasured, run)) {
      survey_.errors.push_back(Cat(path, ": no measurement of ", Counted(unmeasured.size(), "name"),
                                   ", such as ", Quoted(*unmeasured.begin())));
      return false;
    }
    survey_.files.push_back(
        {path, std::make_shared<const Run>(std::move(run)), std::move(unmeasured)});
    return true;
  }

  const std::string root_;
  std::deque<std::string> folders_;
  std::map<std::string, size_t> misses_;  // By extension, in the folder being visited.
  size_t entries_ = 0;
  size_t opened_ = 0;
  Survey survey_;
};

}  // namespace

Survey SurveyProject(const std::string& root) { return ProjectSurveyor(root).Walk(); }

std::vector<std::string_view> SuggestCommands(const std::set<std::string_view>& languages) {
  std::vector<std::string_view> commands;
  if (!languages.empty()) {
    commands.emplace_back("lizard --csv . > complexity.csv  # the complexity of each function");
  }
  for (const Language& language : kLanguages) {
    if (!languages.contains(language.name)) continue;
    for (const std::string_view command : Split(language.commands, '\n'))
      commands.push_back(command);
  }
  commands.emplace_back("hyperfine --export-json timing.json 'my command'  # any command's time");
  return commands;
}

}  // namespace noworse
