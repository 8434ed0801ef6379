// Reads a baseline's text into a record, and says where a damaged one goes wrong.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <string>
#include <string_view>
#include <utility>

#include "base/limits.h"
#include "base/memory.h"
#include "base/status.h"
#include "base/text.h"
#include "io/lines.h"
#include "io/numbers.h"
#include "io/scan.h"
#include "io/scan_number.h"
#include "model/findings.h"
#include "model/profile.h"
#include "model/rows.h"
#include "store/format/escape.h"
#include "store/format/fingerprints.h"
#include "store/format/format.h"

namespace noworse {
namespace format_read {
namespace {

// The rows or frames after which the file's size is taken as a guide to how many will follow.
constexpr size_t kManyEntries = 4096;

// Whether the end of a LineReader's line has neither a tab nor an escape.
bool IsOnePlainField(std::string_view text) {
  for (size_t at = 0; at < text.size(); at += scan::kBlock) {
    const uint32_t marks = scan::Equal(&text[at], '\t') | scan::Equal(&text[at], '\\');
    if (marks != 0) return at + std::countr_zero(marks) >= text.size();
  }
  return true;
}

bool IsConflictMarker(std::string_view line) {
  return line.starts_with("<<<<<<<") || line.starts_with("=======") ||
         line.starts_with(">>>>>>>") || line.starts_with("|||||||");
}

// As ConsumeValue(), for a number with a sign, an exponent or no digits.
bool ConsumeUnusualValue(std::string_view& text, char separator, double& value) {
  const std::optional<double> number = ParseNumber(ConsumeUntil(text, separator));
  value = number.value_or(0);
  return number.has_value();
}

// Removes a number and the `separator` after it. The text is the end of a LineReader's line.
[[gnu::always_inline]] inline bool ConsumeValue(std::string_view& text, char separator,
                                                double& value) {
  const char* start = text.data();
  const char* end = start + text.size();
  const char* after = ScanNumber(start, end, value);
  if (after == nullptr || (*after != separator && after != end)) {
    return ConsumeUnusualValue(text, separator, value);
  }
  text = {std::min(after + 1, end), end};
  return true;
}

// A cursor over a baseline's lines. Each function that reads a section starts at its first line,
// and stops at the first line that is not part of it.
class RecordLines {
 public:
  explicit RecordLines(Input& input) : input_(input), lines_(input) {}

  // Empty at the end.
  std::string_view line() const { return line_; }
  size_t number() const { return lines_.number(); }
  bool at_end() const { return line_.empty() && lines_.status().ok(); }
  const Input& input() const { return input_; }

  // Moves to the next line that is not blank.
  void Advance() {
    while (lines_.Next(line_)) {
      if (!line_.empty()) return;
    }
    line_ = {};
  }

  bool Skip(std::string_view line) {
    if (line_ != line) return false;
    Advance();
    return true;
  }

  // Whether the line is the directive; if so, `rest` has its fields.
  bool IsDirective(std::string_view directive, std::string_view& rest) const {
    rest = line_;
    return ConsumeUntil(rest, '\t') == directive;
  }

  // Reads a directive that may be left out.
  absl::Status ReadText(std::string_view directive, std::string& into) {
    std::string_view rest;
    if (!IsDirective(directive, rest)) return absl::OkStatus();
    const std::optional<std::string_view> text = Unescape(rest, buffers_[0]);
    if (!text) return Expected("text with valid escapes");
    into = *text;
    Advance();
    return absl::OkStatus();
  }

  absl::Status ReadAmount(std::string_view directive, double& into) {
    std::string_view rest;
    if (!IsDirective(directive, rest) || !ConsumeValue(rest, '\t', into) || !rest.empty() ||
        !std::isfinite(into)) {
      return Expected(Cat(directive, " and a number"));
    }
    Advance();
    return absl::OkStatus();
  }

  // `fields` end the line. The identity lasts until the next call of any kind.
  bool ParseIdentity(std::string_view fields, std::string_view usual_group, Identity& identity) {
    identity = {.name = fields, .group = usual_group};
    if (IsOnePlainField(fields)) return true;
    const std::array parts = {&identity.name, &identity.group, &identity.variant};
    for (size_t i = 0; i < parts.size() && !fields.empty(); ++i) {
      const std::optional<std::string_view> part =
          Unescape(ConsumeUntil(fields, '\t'), buffers_[i]);
      if (!part) return false;
      *parts[i] = *part;
    }
    return fields.empty();
  }

  absl::Status Damaged(size_t line, std::string_view cause) const {
    return absl::DataLossError(absl::StrFormat("%s:%d: %s", input_.path(), line, cause));
  }

  absl::Status Expected(std::string_view what) {
    if (!lines_.status().ok()) return lines_.status();
    const size_t line = std::max<size_t>(lines_.number(), 1);
    if (IsConflictMarker(line_)) return Damaged(line, "the baseline has a merge conflict");
    const std::string cause = Cat("expected ", what, ", found ", Quoted(line_));
    const bool cut = line_.empty() || (!lines_.Next(line_) && input_.lacked_final_newline());
    return Damaged(line, cut ? "the baseline is cut off before its last line, @end" : cause);
  }

 private:
  Input& input_;
  LineReader lines_;
  std::string_view line_;
  std::array<std::string, 3> buffers_;  // For fields with escapes.
};

// Reads a baseline's @profile sections, whose frames name `rows`. Both arguments outlive it.
class ProfileReader {
 public:
  ProfileReader(RecordLines& lines, const Rows& rows) : lines_(lines), rows_(rows) {}

  absl::Status Read(Profile& profile) {
    RETURN_IF_ERROR(lines_.ReadText("@profile", profile.group));
    profile.complete_stacks = lines_.Skip("@stacks\tcomplete");
    if (!profile.complete_stacks && !lines_.Skip("@stacks\tpartial"))
      return lines_.Expected("@stacks");
    RETURN_IF_ERROR(lines_.ReadText("@event", profile.event));
    RETURN_IF_ERROR(lines_.ReadText("@advice-for-totals", profile.advice_for_totals));
    RETURN_IF_ERROR(lines_.ReadText("@advice-for-paths", profile.advice_for_paths));
    RETURN_IF_ERROR(lines_.ReadAmount("@cut-below", profile.cut_below_percent));
    RETURN_IF_ERROR(lines_.ReadAmount("@samples", profile.samples));
    RETURN_IF_ERROR(lines_.ReadAmount("@whole", profile.whole));
    RETURN_IF_ERROR(ReadTree("@tree", profile.group, profile.tree));
    return ReadTree("@callees", profile.group, profile.callees);
  }

 private:
  absl::Status ReadTree(std::string_view directive, std::string_view group, CallTree& tree) {
    if (std::string_view rest; !lines_.IsDirective(directive, rest)) return absl::OkStatus();
    RETURN_IF_ERROR(lines_.ReadAmount(directive, tree.weight[kRootNode]));
    std::vector<NodeId> path = {kRootNode};
    for (; lines_.line().starts_with('\t'); lines_.Advance()) {
      std::string_view rest = lines_.line().substr(1);
      const uint64_t depth = ParseUnsigned(ConsumeUntil(rest, '\t')).value_or(0);
      double weight = 0;
      Identity identity;
      if (depth == 0 || depth > path.size() || !ConsumeValue(rest, '\t', weight) ||
          !std::isfinite(weight) || !lines_.ParseIdentity(rest, group, identity)) {
        return lines_.Expected("a frame's depth, weight and name");
      }
      const RowId symbol = rows_.Find(identity);
      if (symbol == kNoRow) return lines_.Expected("a frame that has a row above");
      if (depth < path.size() && tree.symbol[path[depth]] >= symbol) {
        return lines_.Expected("a caller's frames in the order of their rows");
      }
      if (tree.size() > limits::kCallTreeNodes) return lines_.Expected("fewer frames");
      if (tree.size() == kManyEntries) ReserveNodes(tree);
      path.resize(depth);
      tree.parent.push_back(path.back());
      path.push_back(static_cast<NodeId>(tree.symbol.size()));
      tree.symbol.push_back(symbol);
      tree.weight.push_back(weight);
    }
    return absl::OkStatus();
  }

  void ReserveNodes(CallTree& tree) {
    constexpr size_t kLeastNodeBytes = 12;
    if (std::exchange(reserved_nodes_, true)) return;
    const size_t nodes =
        std::min<size_t>(lines_.input().size_hint() / kLeastNodeBytes, limits::kCallTreeNodes);
    ReserveLarge(tree.parent, nodes);
    ReserveLarge(tree.symbol, nodes);
    ReserveLarge(tree.weight, nodes);
  }

  RecordLines& lines_;
  const Rows& rows_;
  bool reserved_nodes_ = false;  // The file's size is a guide only for its first large tree.
};

bool ParseFunctionCost(std::string_view fields, FunctionCost& function) {
  std::string buffer;
  const std::optional<std::string_view> name = Unescape(ConsumeUntil(fields, '\t'), buffer);
  const auto consume = [&](double& cost) {
    return ConsumeValue(fields, ' ', cost) && std::isfinite(cost);
  };
  function.name = name.value_or("");
  bool whole = name && consume(function.self) && consume(function.total);
  while (whole && !fields.empty()) whole = consume(function.lines.emplace_back().cost);
  return whole;
}

// Reads a @functions section, whose first line has `fields`.
absl::Status ReadBreakdown(RecordLines& lines, std::string_view fields, const Rows& rows,
                           Breakdown& breakdown) {
  std::string buffer;
  breakdown.metric = Unescape(ConsumeUntil(fields, '\t'), buffer).value_or("");
  if (Identity identity; lines.ParseIdentity(fields, "", identity))
    breakdown.row = rows.Find(identity);
  if (breakdown.row == kNoRow) return lines.Expected("a metric, and a name that has a row above");
  for (lines.Advance(); lines.line().starts_with('\t'); lines.Advance()) {
    if (!ParseFunctionCost(lines.line().substr(1), breakdown.functions.emplace_back()))
      return lines.Expected("a function's name and costs");
  }
  return absl::OkStatus();
}

// Reads a @messages section, whose first line has `fields`.
absl::Status ReadMessages(RecordLines& lines, std::string_view fields, Run& run) {
  Identity identity;
  const RowId row = lines.ParseIdentity(fields, "", identity) ? run.rows.Find(identity) : kNoRow;
  if (row == kNoRow) return lines.Expected("a name that has a row above");
  run.occurrences.resize(run.rows.size());
  std::string buffer;
  for (lines.Advance(); lines.line().starts_with('\t'); lines.Advance()) {
    const std::optional<std::string_view> message = Unescape(lines.line().substr(1), buffer);
    if (!message) return lines.Expected("text with valid escapes");
    run.occurrences[row].push_back({.message = std::string(*message == "-" ? "" : *message)});
  }
  return absl::OkStatus();
}

// Reads a @lines section, whose first line has `fields`.
absl::Status ReadLines(RecordLines& lines, std::string_view fields, Run& run) {
  Identity identity;
  const RowId row = lines.ParseIdentity(fields, "", identity) ? run.rows.Find(identity) : kNoRow;
  if (row == kNoRow) return lines.Expected("a name that has a row above");
  run.coverage.resize(run.rows.size());
  FileCoverage& file = run.coverage[row];
  for (lines.Advance(); lines.line().starts_with('\t'); lines.Advance()) {
    std::string_view rest = lines.line();
    const bool ran = ConsumePrefix(rest, "\tran\t");
    const auto fingerprints =
        ran || ConsumePrefix(rest, "\tmissed\t") ? ParseFingerprints(rest) : std::nullopt;
    if (!fingerprints) return lines.Expected("\"ran\" or \"missed\", and fingerprints");
    file.fingerprints.insert(file.fingerprints.end(), fingerprints->begin(), fingerprints->end());
    file.lines.resize(file.fingerprints.size(), {.covered = ran});
  }
  return absl::OkStatus();
}

// Reads the lines of a @findings section, in any order, as the run's rows.
absl::Status ReadFindings(RecordLines& lines, Run& run) {
  FindingsBuilder builder(run.path);
  std::array<std::string, 5> buffers;
  for (; lines.line().starts_with('\t'); lines.Advance()) {
    std::string_view rest = lines.line().substr(1);
    std::array<std::string_view, 5> fields;
    size_t count = 0;
    for (; count < fields.size() && !rest.empty(); ++count) {
      const std::optional<std::string_view> field =
          Unescape(ConsumeUntil(rest, '\t'), buffers[count]);
      if (!field) return lines.Expected("text with valid escapes");
      fields[count] = *field;
    }
    const auto& [file, rule, code, message, variant] = fields;
    const auto parts = code == "-" ? std::vector<uint32_t>(4) : ParseFingerprints(code);
    if (count < 4 || !rest.empty() || !parts || parts->size() != 4)
      return lines.Expected("a finding's file, rule, fingerprint and message");
    builder.Add({rule, file, variant},
                {0, 0, std::string(message), {(*parts)[0], (*parts)[1], (*parts)[2], (*parts)[3]}});
  }
  ASSIGN_OR_RETURN(Run read, std::move(builder).Finish());
  read.format = run.format;
  run = std::move(read);
  return absl::OkStatus();
}

// In format 2, a merge could leave a row's count and its messages at odds. Each counted finding is
// kept, and one with no message stands for any.
void FillMessages(Run& run) {
  if (run.columns.size() != 1 || !run.HasKind(Kind::kFinding)) return;
  run.occurrences.resize(run.rows.size());
  size_t room = limits::kFindings;
  for (RowId row = 0; row < run.rows.size(); ++row) {
    const double count = std::min(run.columns[0].At(row), static_cast<double>(room));
    if (count > static_cast<double>(run.occurrences[row].size()))
      run.occurrences[row].resize(static_cast<size_t>(count));
    room -= std::min(room, run.occurrences[row].size());
  }
}

class RecordReader {
 public:
  explicit RecordReader(Input& input) : lines_(input) {}

  absl::StatusOr<Record> Read() {
    Record record;
    RETURN_IF_ERROR(ReadVersion());
    record.accepted = lines_.Skip("@accepted");
    while (lines_.Skip("@run")) {
      RETURN_IF_ERROR(ReadRun());
      record.runs.push_back(std::make_shared<const Run>(std::exchange(run_, {})));
    }
    if (record.runs.empty()) return lines_.Expected("@run");
    if (!lines_.Skip("@end")) return lines_.Expected("@run, @profile or @end");
    if (!lines_.at_end()) return lines_.Expected("nothing after @end");
    return record;
  }

 private:
  absl::Status ReadVersion() {
    lines_.Advance();
    std::string_view rest = lines_.line();
    if (!ConsumePrefix(rest, kBaselineMagic)) rest = "";
    if (const std::string_view version = rest.substr(0, rest.find(' '));
        ParseNumber(version).value_or(0) > kBaselineVersion) {
      const absl::Status later = lines_.Damaged(
          lines_.number(),
          absl::StrFormat(
              "the baseline has format %s, and this release reads up to %d; upgrade noworse",
              version, kBaselineVersion));
      return absl::UnimplementedError(later.message());
    }
    if (ParseUnsigned(rest).value_or(0) == 0)
      return lines_.Expected("\"noworse baseline\" and a version");
    lines_.Advance();
    return absl::OkStatus();
  }

  absl::Status ReadRun() {
    run_.path = lines_.input().path();
    labels_ = {};
    row_lines_.clear();
    RETURN_IF_ERROR(lines_.ReadText("@format", run_.format));
    RETURN_IF_ERROR(lines_.ReadText("@cpu", run_.cpu_model));
    for (std::string_view rest; lines_.IsDirective("@metric", rest); lines_.Advance()) {
      if (!AddColumn(rest))
        return lines_.Expected("a new metric's name, direction, kind, noise and unit");
    }
    if (lines_.Skip("@findings")) return ReadFindings(lines_, run_);
    while (!lines_.line().empty() && lines_.line()[0] != '@') RETURN_IF_ERROR(ReadRow());
    if (const auto repeats = run_.rows.Index(); !repeats.empty()) {
      const auto [first, again] = repeats[0];
      return lines_.Damaged(row_lines_[again],
                            absl::StrFormat("%s is also on line %d",
                                            Quoted(Describe(run_.rows[first])), row_lines_[first]));
    }
    return ReadSectionsAfterRows();
  }

  absl::Status ReadSectionsAfterRows() {
    for (std::string_view rest; lines_.IsDirective("@functions", rest);)
      RETURN_IF_ERROR(ReadBreakdown(lines_, rest, run_.rows, run_.breakdowns.emplace_back()));
    for (std::string_view rest; lines_.IsDirective("@messages", rest);)
      RETURN_IF_ERROR(ReadMessages(lines_, rest, run_));
    FillMessages(run_);
    for (std::string_view rest; lines_.IsDirective("@lines", rest);)
      RETURN_IF_ERROR(ReadLines(lines_, rest, run_));
    for (std::string_view rest; lines_.IsDirective("@profile", rest);) {
      RETURN_IF_ERROR(profiles_.Read(run_.profiles.emplace_back()));
    }
    run_.SortForLookUp();
    return absl::OkStatus();
  }

  bool AddColumn(std::string_view fields) {
    std::string name_buffer;
    std::string unit_buffer;
    const std::string_view label = ConsumeUntil(fields, '\t');
    const std::optional<std::string_view> name = Unescape(WithoutOrdinal(label), name_buffer);
    const std::optional<Better> better = ParseBetter(ConsumeUntil(fields, '\t'));
    const size_t kind =
        std::ranges::find(kStoredKinds, ConsumeUntil(fields, '\t')) - kStoredKinds.begin();
    const std::string_view noise = ConsumeUntil(fields, '\t');
    const std::optional<std::string_view> unit = Unescape(fields, unit_buffer);
    if (!name || !better || kind == kStoredKinds.size() || !unit ||
        (noise != "noisy" && noise != "exact") || labels_.size() >= limits::kMetrics ||
        labels_.Intern(label) != run_.columns.size()) {
      return false;
    }
    run_.columns.push_back({.metric = {.name = std::string(*name),
                                       .unit = std::string(*unit),
                                       .better = *better,
                                       .kind = static_cast<Kind>(kind),
                                       .noisy = noise == "noisy"}});
    return true;
  }

  absl::Status ReadRow() {
    Identity identity;
    if (lines_.line()[0] == '\t' || lines_.line()[0] == ' ' || IsConflictMarker(lines_.line()) ||
        !lines_.ParseIdentity(lines_.line(), "", identity)) {
      return lines_.Expected("a name, or a tab and a value");
    }
    if (run_.rows.size() > limits::kRows || run_.rows.name_bytes() > limits::kNameBytes ||
        gaps_ > 2 * limits::kCells) {
      return lines_.Damaged(lines_.number(), "the baseline is past the limits on size");
    }
    const RowId row = run_.rows.Append(identity);
    row_lines_.push_back(static_cast<uint32_t>(lines_.number()));
    if (row == kManyEntries) ReserveRows();
    lines_.Advance();
    while (lines_.line().starts_with('\t')) {
      if (!lines_.line().starts_with("\t= ")) {
        RETURN_IF_ERROR(ReadSeries(row));
        continue;
      }
      if (!PutPacked(row, lines_.line().substr(3)))
        return lines_.Expected("a number or \"-\" for each metric");
      lines_.Advance();
    }
    return absl::OkStatus();
  }

  // Growing by doubling would copy every column. Room that is never used takes no memory.
  void ReserveRows() {
    const size_t name_bytes = run_.rows.name_bytes() / run_.rows.size() + 1;
    const size_t least_row_bytes = name_bytes + 2 * run_.columns.size();
    const size_t rows =
        std::min<size_t>({lines_.input().size_hint() / least_row_bytes, limits::kRows,
                          limits::kCells / (run_.columns.size() + 1)});
    if (std::exchange(reserved_rows_, true)) return;
    run_.rows.Reserve(rows, std::min(rows * name_bytes, limits::kNameBytes));
    ReserveLarge(row_lines_, rows);
    for (Column& column : run_.columns) ReserveLarge(column.values, rows);
  }

  // False if the series has a value already.
  bool Put(RowId row, Column& column, double value) {
    if (column.values.size() != row) {
      if (column.values.size() > row) return false;
      gaps_ += row - column.values.size();
      column.values.resize(row, kAbsent);
    }
    column.values.push_back(value);
    if (!column.sample_starts.empty()) {
      column.sample_starts.resize(row + 1, column.samples.size());
      column.samples.push_back(value);
      column.sample_starts.push_back(column.samples.size());
    }
    return true;
  }

  bool PutPacked(RowId row, std::string_view values) {
    for (Column& column : run_.columns) {
      if (values.empty()) break;
      if (ConsumePrefix(values, "- ")) continue;
      double value = 0;
      if (!ConsumeValue(values, ' ', value)) return false;
      if (column.values.size() == row && column.sample_starts.empty()) {
        column.values.push_back(value);
      } else if (!Put(row, column, value)) {
        return false;
      }
    }
    return values.empty();
  }

  absl::Status ReadSeries(RowId row) {
    std::string_view rest = lines_.line().substr(1);
    const std::string_view label = ConsumeUntil(rest, '\t');
    const bool in_turn = next_column_ < labels_.size() && labels_[next_column_] == label;
    const ColumnId id = in_turn ? next_column_ : labels_.Find(label);
    if (id == kNoId) return lines_.Expected("a metric that @metric declares");
    next_column_ = id + 1 < labels_.size() ? id + 1 : 0;
    double value = 0;
    if (!ConsumeValue(rest, '\t', value) || !rest.empty()) return lines_.Expected("a number");
    if (!Put(row, run_.columns[id], value)) return lines_.Expected("each metric once in a row");
    lines_.Advance();
    return lines_.line().starts_with("\t\t") ? ReadSamples(run_.columns[id]) : absl::OkStatus();
  }

  static void StartSamples(Column& column) {
    column.sample_starts.push_back(0);
    for (const double value : column.values) {
      if (!IsAbsent(value)) column.samples.push_back(value);
      column.sample_starts.push_back(column.samples.size());
    }
  }

  // Reads the samples of the column's last value.
  absl::Status ReadSamples(Column& column) {
    const size_t line = lines_.number();
    if (column.sample_starts.empty()) StartSamples(column);
    column.samples.pop_back();
    const size_t first = column.samples.size();
    for (; lines_.line().starts_with("\t\t"); lines_.Advance()) {
      std::string_view rest = lines_.line().substr(2);
      do {
        if (!ConsumeValue(rest, ' ', column.samples.emplace_back()))
          return lines_.Expected("samples");
      } while (!rest.empty());
      if (column.samples.size() > limits::kSamples + limits::kRows)
        return lines_.Expected("fewer samples");
    }
    if (lines_.line().empty() || IsConflictMarker(lines_.line())) return lines_.Expected("more");
    column.sample_starts.back() = column.samples.size();
    const std::span<const double> samples = std::span(column.samples).subspan(first);
    const double value = column.values.back();
    const bool sound = std::ranges::all_of(samples, [](double x) { return std::isfinite(x); }) &&
                       std::ranges::is_sorted(samples) &&
                       samples[(samples.size() - 1) / 2] <= value &&
                       value <= samples[samples.size() / 2];
    return sound ? absl::OkStatus()
                 : lines_.Damaged(line,
                                  "expected rising samples, with the value above as their median");
  }

  RecordLines lines_;
  size_t gaps_ = 0;             // Cells that take memory, but no room in the file.
  bool reserved_rows_ = false;  // The file's size is a guide only for its first large run.
  Run run_;
  ProfileReader profiles_{lines_, run_.rows};
  NameTable labels_;  // By column.
  ColumnId next_column_ = 0;
  std::vector<uint32_t> row_lines_;
};

}  // namespace
}  // namespace format_read

absl::StatusOr<Record> ReadRecord(Input& input) { return format_read::RecordReader(input).Read(); }

}  // namespace noworse
