#include "readers/read.h"

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"
#include "base/utf8.h"
#include "model/findings.h"
#include "readers/ci_log.h"
#include "readers/findings/formats.h"
#include "readers/json/by_path.h"
#include "readers/json/suggest.h"
#include "readers/list.h"
#include "readers/other_tools.h"
#include "readers/tables/file_size.h"
#include "readers/tables/formats.h"
#include "readers/timing_statistics.h"

namespace noworse {
namespace {

// The first reader of the given media that claims the text. The loose ones are not asked.
const Reader* FirstToRecognize(std::string_view head, std::initializer_list<Medium> media) {
  for (const Reader& reader : Readers().first(Readers().size() - LooseReaders().size())) {
    if (std::ranges::count(media, reader.medium) > 0 && reader.recognizes(head)) return &reader;
  }
  return nullptr;
}

// As FirstToRecognize(), in ever more of the input, since results may stand at the end of a build's
// log. A large table is spared the longest look.
absl::StatusOr<const Reader*> Search(Input& input, std::initializer_list<Medium> media) {
  for (const size_t bytes : {size_t{16} << 10, limits::kMiB, 16 * limits::kMiB}) {
    ASSIGN_OR_RETURN(const std::string_view head, input.Head(bytes));
    if (const Reader* reader = FirstToRecognize(head, media)) return reader;
    if (input.head_is_whole() || (bytes == limits::kMiB && AnyTableReader().recognizes(head)))
      break;
  }
  return nullptr;
}

// The reader of the console output in a log whose timestamps are being dropped. If there is none,
// the timestamps are taken for a table's data and restored.
absl::StatusOr<const Reader*> SearchLog(Input& input) {
  ASSIGN_OR_RETURN(const Reader* reader, Search(input, {Medium::kConsole}));
  if (reader != nullptr) return reader;
  ASSIGN_OR_RETURN(reader, Search(input, {Medium::kFile}));
  if (reader == nullptr && IsDiagnostics(input.Head(1).value_or(""))) return nullptr;
  input.SetFilter(nullptr);
  if (reader == nullptr) return nullptr;
  return Error("%s:1: it holds %s behind a log's timestamps; give the file as the tool wrote it",
               input.path(), reader->name);
}

absl::Status EmptyFile(const Input& input) {
  return Error(
      "%s:1: the file is empty; check the command that writes it. If that is a linter that found "
      "nothing, give the source its `format`",
      input.path());
}

absl::Status UnknownFormat(Input& input, std::string_view head) {
  std::string_view text = TrimLeft(head);
  const size_t line = 1 + std::ranges::count(head.substr(0, head.size() - text.size()), '\n');
  if (OpensJson(text)) return ExplainUnknownJson(input);
  return Error("%s:%d: not a known format; the first line is %s. Name one with --input-format: %s",
               input.path(), line, Quoted(ConsumeUntil(text, '\n')), Join(FormatNames(), ", "));
}

// A benchmark reader takes another tool's results for a log, and would drop them in silence.
absl::Status CheckHoldsOneTool(const std::string& path, std::string_view text,
                               const Reader& chosen) {
  for (const Reader& other : Readers()) {
    if (other.family != Family::kBenchmarks || AreOfOneTool(chosen, other) ||
        !other.recognizes(text))
      continue;
    ASSIGN_OR_RETURN(Input copy, Input::FromString(path, std::string(text)));
    const absl::StatusOr<Run> run = other.read(copy, {});
    if (!run.ok() || run->columns.empty()) continue;
    return Error(
        "%s:1: it holds results as both %s and %s; write each to a file of its own, or pick one "
        "with --input-format",
        path, chosen.name, other.name);
  }
  return absl::OkStatus();
}

// A long log is checked as it is read. A part that starts and ends in the chosen tool's results is
// passed over, so that a large file of results is not searched many times.
absl::Status WatchForOtherTools(Input& input, const Reader& chosen) {
  constexpr size_t kLargestWhole = limits::kMiB;
  if (chosen.family != Family::kBenchmarks) return absl::OkStatus();
  if (input.size_hint() <= kLargestWhole) {
    ASSIGN_OR_RETURN(const std::string_view text, input.Head(kLargestWhole + 1));
    RETURN_IF_ERROR(CheckHoldsOneTool(input.path(), text, chosen));
    if (input.head_is_whole()) return absl::OkStatus();
  }
  if (chosen.medium != Medium::kConsole) return absl::OkStatus();
  input.SetWatcher([&chosen, path = input.path()](std::string_view chunk) {
    constexpr size_t kEdge = 512;
    const bool is_own = chunk.size() > 2 * kEdge && chosen.recognizes(chunk.substr(0, kEdge)) &&
                        chosen.recognizes(chunk.substr(chunk.size() - kEdge));
    return is_own ? absl::OkStatus() : CheckHoldsOneTool(path, chunk, chosen);
  });
  return absl::OkStatus();
}

absl::StatusOr<const Reader*> Recognize(Input& input, const ReadOptions& options) {
  if (const Reader* binary = FirstToRecognize(input.first_bytes(), {Medium::kBinary}))
    return binary;
  ASSIGN_OR_RETURN(const bool is_log, DropLogTimestamps(input));
  ASSIGN_OR_RETURN(const Reader* reader,
                   is_log ? SearchLog(input) : Search(input, {Medium::kFile, Medium::kConsole}));
  // Any lines that end in a number have the shape of folded stacks.
  if (reader != nullptr && reader->name != "folded") return reader;
  // Head() gives all that the search has read.
  ASSIGN_OR_RETURN(const std::string_view head, input.Head(1));
  if (TrimLeft(head).empty() && input.head_is_whole()) return EmptyFile(input);
  const bool has_columns = !options.columns.empty() || !options.name_column.empty();
  RETURN_IF_ERROR(CheckIsOfNoOtherTool(input.path(), head, has_columns));
  if (has_columns) return reader != nullptr ? reader : &AnyTableReader();
  if (reader != nullptr) return reader;
  // These are tried last, so that a build's warnings and tables do not hide the results after them.
  if (tables::HasHeadingOfNames(head)) return &AnyTableReader();
  for (const Reader& loose : LooseReaders()) {
    if (loose.recognizes(head)) return &loose;
  }
  return UnknownFormat(input, head);
}

absl::StatusOr<const Reader*> Named(std::string_view format) {
  for (const Reader& reader : Readers()) {
    if (reader.name == format) return &reader;
  }
  return Error("unknown input format %s%s (the formats are %s)", Quoted(format),
               DidYouMean(format, FormatNames()), Join(FormatNames(), ", "));
}

absl::StatusOr<const Reader*> ChooseReader(Input& input, const ReadOptions& options) {
  static const Reader kByPath = {"json", nullptr, ReadJsonByPath};
  if (options.format.empty() && !options.json.empty()) return &kByPath;
  if (options.format.empty()) {
    ASSIGN_OR_RETURN(const Reader* reader, Recognize(input, options));
    RETURN_IF_ERROR(WatchForOtherTools(input, *reader));
    return reader;
  }
  ASSIGN_OR_RETURN(const Reader* reader, Named(options.format));
  if (reader->medium == Medium::kConsole) RETURN_IF_ERROR(DropLogTimestamps(input).status());
  return reader;
}

absl::StatusOr<Run> ReadWith(const Reader& reader, Input& input, const ReadOptions& options) {
  if (reader.family == Family::kLinters) {
    ASSIGN_OR_RETURN(const std::string_view head, input.Head(1 << 10));
    const bool is_blank = TrimLeft(head).empty() && input.head_is_whole();
    if (!is_blank) return reader.read(input, options);
    if (reader.medium == Medium::kConsole) return FindingsBuilder(input.path()).Finish();
    return Error(
        "%s:1: the file is empty, but a tool that finishes writes %s even when it finds nothing; "
        "run it again",
        input.path(), reader.name);
  }
  if (input.first_bytes().empty()) return EmptyFile(input);
  ASSIGN_OR_RETURN(Run run, reader.read(input, options));
  if (run.rows.size() > 0) return run;
  return Error("%s:1: read as %s, but it holds no results; check the command that writes it",
               input.path(), reader.name);
}

absl::StatusOr<Run> ChooseAndRead(Input& input, const ReadOptions& options) {
  ASSIGN_OR_RETURN(const Reader* reader, ChooseReader(input, options));
  ASSIGN_OR_RETURN(Run run, ReadWith(*reader, input, options));
  run.format = reader->name;
  MarkTimingStatistics(run);
  return run;
}

}  // namespace

std::vector<std::string_view> FormatNames() {
  std::vector<std::string_view> names;
  for (const Reader& reader : Readers()) names.push_back(reader.name);
  names.push_back(tables::kFileSize);
  return names;
}

absl::StatusOr<Run> ReadRun(Input& input, const ReadOptions& options) {
  absl::StatusOr<Run> run = ChooseAndRead(input, options);
  if (!run.ok() && input.was_split()) {
    input.Rewind();
    run = ChooseAndRead(input, options);
  }
  if (input.is_utf8()) return run;
  constexpr std::string_view kRemedy = "the file is not UTF-8, so save it as UTF-8";
  if (!run.ok()) return Error("%s; %s", Message(run.status()), kRemedy);
  for (const Column& column : run->columns) {
    if (!IsUtf8(column.metric.name))
      return Error("%s:1: cannot read the heading %s; %s", input.path(), Quoted(column.metric.name),
                   kRemedy);
  }
  for (Flaw& flaw : run->flaws) {
    if (flaw.column != Flaw::kWholeRow) flaw.cause += Cat(" (", kRemedy, ")");
  }
  for (RowId row = 0; row < run->rows.size(); ++row) {
    if (IsUtf8(run->rows.name(row))) continue;
    run->warnings.push_back(Cat(input.path(), ": ", Quoted(run->rows.name(row)),
                                " matches only a name with the same bytes; ", kRemedy));
    break;
  }
  return run;
}

absl::StatusOr<Run> ReadRunFile(const std::string& path, const ReadOptions& options,
                                Progress* progress) {
  absl::StatusOr<ByteSourcePtr> bytes = OpenBytes(path);
  if (!bytes.ok()) return Error("%s: %s", path, Message(bytes.status()));
  if (progress != nullptr) bytes = progress->Watch(*std::move(bytes));
  if (options.format == tables::kFileSize)
    return tables::ReadFileSize(path, options.folder, **bytes);
  ASSIGN_OR_RETURN(Input input,
                   Input::FromSource(path == "-" ? "standard input" : path, *std::move(bytes)));
  return ReadRun(input, options);
}

}  // namespace noworse
