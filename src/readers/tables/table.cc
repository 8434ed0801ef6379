// Any other table of names and numbers, wide or long (name, metric, value, unit).

#include <algorithm>
#include <cmath>

#include "absl/container/flat_hash_map.h"
#include "base/limits.h"
#include "base/text.h"
#include "base/utf8.h"
#include "io/json.h"
#include "readers/tables/formats.h"
#include "readers/tables/table_plan.h"
#include "readers/tables/table_rows.h"

namespace noworse::tables {
namespace {

// How much of a text its table accounts for.
struct TableShare {
  size_t rows = 0;
  size_t other_lines = 0;
  size_t numbers = 0;  // These count the rows' cells after the first.
  size_t words = 0;
  size_t named_rows = 0;  // With a cell that is not a number.
  size_t places = 0;      // Rows that hold a place in a source file, as a linter prints it.
};

// "main.go:53:1", but not "v1.2:53:1" or "main.go:53", which may be a count.
bool StartsWithPlace(std::string_view line) {
  const std::string_view file = ConsumeUntil(line, ':');
  const size_t dot = file.rfind('.');
  return dot != std::string_view::npos && std::ranges::all_of(file.substr(dot + 1), IsLetter) &&
         AllDigits(ConsumeUntil(line, ':')) && !line.empty();
}

TableShare MeasureTable(std::string_view text, const Layout& layout) {
  constexpr size_t kLinesToJudgeBy = 2000;
  TableShare share;
  CellSplitter splitter(layout.separator, layout.width);
  for (size_t number = 1; !text.empty() && number <= kLinesToJudgeBy; ++number) {
    const std::string_view line = ConsumeUntil(text, '\n');
    if (IsBlankOrRule(line) || IsComment(line)) continue;
    const bool split = number >= layout.first_line && splitter.Split(line);
    const Cells cells = splitter.cells();
    if (!split || cells.size() != layout.width || std::ranges::none_of(cells, IsQuantity)) {
      ++share.other_lines;
      continue;
    }
    ++share.rows;
    share.places += layout.separator == Separator::kColon && StartsWithPlace(line) ? 1 : 0;
    const auto is_word = [](std::string_view cell) { return !cell.empty() && !IsQuantity(cell); };
    share.named_rows += std::ranges::any_of(cells, is_word) ? 1 : 0;
    for (const std::string_view cell : cells.subspan(1)) {
      if (!IsMissing(cell)) ++(IsQuantity(cell) ? share.numbers : share.words);
    }
  }
  return share;
}

// As "Running tests..." and "[INFO] Build finished:" are, whatever their number of words.
bool IsLineOfLog(const std::vector<std::string>& headings) {
  return !headings.empty() && (std::ranges::any_of(headings,
                                                   [](std::string_view heading) {
                                                     return heading.ends_with("...") ||
                                                            heading.ends_with(':') ||
                                                            heading.ends_with('!');
                                                   }) ||
                               headings[0].find_first_of("[$>+") == 0);
}

bool HeadsNames(std::string_view heading) { return RoleOfHeading(heading) == Role::kName; }

// Whether the text is only a header, as a tool writes when it had nothing to measure.
bool IsLoneHeader(std::string_view text) {
  constexpr size_t kLongestHeader = 4096;
  text = Trim(text);
  if (text.size() > kLongestHeader || Contains(text, "\n")) return false;
  return std::ranges::any_of(kDelimiters, [&](Separator separator) {
    CellSplitter splitter(separator);
    return splitter.Split(text) && splitter.cells().size() > 1 &&
           std::ranges::any_of(splitter.cells(), HeadsNames) &&
           std::ranges::none_of(splitter.cells(), IsQuantity);
  });
}

Unit UnitOfCell(std::string_view spelling) {
  const bool count = IsMissing(spelling) || EqualsIgnoreCase(spelling, "count");
  return count ? Unit() : UnitOrVerbatim(spelling);
}

class TableReader {
 public:
  TableReader(Input& input, const Layout& layout, TablePlan plan)
      : plan_(std::move(plan)),
        rows_(input, layout),
        builder_(input.path()),
        metric_cell_(plan_.Find(Role::kMetric)),
        unit_cell_(plan_.Find(Role::kUnit)),
        repeats_are_samples_(plan_.kind == Kind::kBenchmark || plan_.Find(Role::kValue)),
        columns_(layout.width),
        quantities_(layout.width),
        sums_(layout.width) {}

  absl::StatusOr<Run> Read() && {
    for (std::string& warning : plan_.warnings) builder_.Warn(std::move(warning));
    for (size_t i = 0; i < plan_.columns.size(); ++i) {
      const PlannedColumn& column = plan_.columns[i];
      if (column.role != Role::kValues || metric_cell_) continue;
      columns_[i] = builder_.AddColumn(MetricOfTable(column.metric.name, column.unit, plan_.kind));
    }
    while (!builder_.full() && rows_.Next()) RETURN_IF_ERROR(TakeRow(rows_.cells()));
    RETURN_IF_ERROR(rows_.Finish(builder_));
    return std::move(builder_).Finish();
  }

 private:
  absl::StatusOr<RowId> Identify(Cells cells) {
    Identity identity;
    std::string_view file;
    uint32_t line = 0;
    uint32_t last_line = 0;
    variant_.clear();
    for (size_t i = 0; i < cells.size(); ++i) {
      const Role role = plan_.columns[i].role;
      if (role == Role::kName) identity.name = cells[i];
      if (role == Role::kGroup) identity.group = cells[i];
      if (role == Role::kFile) file = cells[i];
      if (role == Role::kLine) line = static_cast<uint32_t>(ParseUnsigned(cells[i]).value_or(0));
      if (role == Role::kLastLine)
        last_line = static_cast<uint32_t>(ParseUnsigned(cells[i]).value_or(0));
      if (role == Role::kVariant && !cells[i].empty()) {
        variant_.append(variant_.empty() ? "" : " ").append(cells[i]);
      }
    }
    if (identity.name.empty()) {
      return rows_.lines().Fail("the row has no name; fill it in, or see --name-column");
    }
    if (identity.group.empty()) {
      identity.group = file;
    } else if (!file.empty()) {
      variant_.append(variant_.empty() ? "" : " ").append(file);
    }
    identity.variant = variant_;
    const RowId row = repeats_are_samples_ ? builder_.Row(identity) : builder_.AppendRow(identity);
    if (!file.empty()) builder_.SetPlace(row, file, line, last_line);
    return row;
  }

  // A row that only has the name of a total, such as a benchmark called Sum, is kept.
  bool IsTotal(Cells cells) {
    constexpr double kRounding = 1e-3;
    bool adds_up = false;
    for (size_t i = 0; i < cells.size(); ++i) {
      if (!quantities_[i]) continue;
      const std::string_view unit = quantities_[i]->unit;
      const double value = quantities_[i]->number * (unit.empty() ? 1 : UnitOfCell(unit).scale);
      adds_up = adds_up || std::abs(value - sums_[i]) < kRounding * std::abs(value);
      sums_[i] += value;
    }
    return ++rows_read_ > 2 && adds_up && std::ranges::any_of(cells, NamesTotal);
  }

  bool TookNoTime() const {
    for (size_t i = 0; i < quantities_.size(); ++i) {
      const PlannedColumn& column = plan_.columns[i];
      if (quantities_[i] && quantities_[i]->number == 0 &&
          MetricOfTable(column.metric.name, column.unit, plan_.kind).noisy)
        return true;
    }
    return false;
  }

  absl::Status TakeRow(Cells cells) {
    for (size_t i = 0; i < cells.size(); ++i) {
      if (!plan_.columns[i].is_measured()) continue;
      const absl::StatusOr<std::optional<Quantity>> read = plan_.numbers.Read(cells[i]);
      if (!read.ok()) return rows_.lines().Fail("%s", Message(read.status()));
      quantities_[i] = *read;
    }
    if (IsTotal(cells)) {
      rows_.LeaveOutTotal(builder_);
      return absl::OkStatus();
    }
    ASSIGN_OR_RETURN(const RowId row, Identify(cells));
    if (plan_.status && IsFailureStatus(cells[*plan_.status], TookNoTime())) {
      builder_.AddFlaw(row, Flaw::kWholeRow, rows_.lines().place(),
                       Cat("has the status ", Quoted(cells[*plan_.status])));
      return absl::OkStatus();
    }
    if (repeats_are_samples_) RETURN_IF_ERROR(CheckRepeat(row));
    if (metric_cell_ && cells[*metric_cell_].empty()) {
      return rows_.lines().Fail("the row names no metric; fill it in");
    }
    for (size_t i = 0; i < cells.size(); ++i) {
      const PlannedColumn& planned = plan_.columns[i];
      if (!planned.is_measured()) continue;
      if (columns_[i]) {
        Store(row, *columns_[i], planned, cells[i], quantities_[i]);
      } else {
        const PlannedColumn own = PlanLongCell(planned, cells, quantities_[i]);
        const Metric metric = MetricOfTable(own.metric.name, own.unit, plan_.kind);
        Store(row, builder_.AddColumn(metric), own, cells[i], quantities_[i]);
      }
    }
    return absl::OkStatus();
  }

  // Rows of one name are samples only if nothing that may be a parameter tells them apart.
  absl::Status CheckRepeat(RowId row) {
    for (size_t i = 0; i < plan_.columns.size(); ++i) {
      if (!plan_.columns[i].may_be_parameter || !quantities_[i]) continue;
      const double value = quantities_[i]->number;
      if (parameters_.try_emplace({row, i}, value).first->second == value) continue;
      const std::string name = Quoted(plan_.columns[i].metric.name);
      return rows_.lines().Fail(
          "%s repeats with another %s; if that is a parameter, pass --group-column %s, and if it "
          "is measured, name the columns with --columns",
          Quoted(builder_.rows().name(row)), name, name);
    }
    return absl::OkStatus();
  }

  // In the long form each row says what its value is. Further columns become "time_stddev".
  PlannedColumn PlanLongCell(const PlannedColumn& planned, Cells cells,
                             const std::optional<Quantity>& quantity) const {
    PlannedColumn own = {.role = planned.role, .metric = planned.metric};
    if (metric_cell_) {
      MetricName named = ParseMetricName(cells[*metric_cell_]);
      const bool main = planned.role == Role::kValue;
      own.metric.name = main ? named.name : Cat(named.name, "_", planned.metric.name);
      if (main && named.unit) own.metric.unit = std::move(named.unit);
    }
    if (planned.role == Role::kValue && unit_cell_ && !cells[*unit_cell_].empty()) {
      own.metric.unit = UnitOfCell(cells[*unit_cell_]);
    }
    if (own.metric.unit) {
      own.unit = own.metric.unit->canonical;
    } else if (quantity) {
      own.unit = UnitOfCell(quantity->unit).canonical;
    }
    return own;
  }

  void Store(RowId row, ColumnId column, const PlannedColumn& planned, std::string_view cell,
             const std::optional<Quantity>& quantity) {
    double value = std::nan("");
    if (!quantity) {
      builder_.AddFlaw(row, column, rows_.lines().place(), NotANumber(cell));
    } else if (quantity->unit.empty() && !planned.metric.unit && planned.unit.empty()) {
      value = quantity->number;
    } else if (const Unit unit = quantity->unit.empty() ? planned.metric.unit.value_or(Unit())
                                                        : UnitOfCell(quantity->unit);
               unit.canonical == planned.unit || quantity->number == 0) {
      value = unit.Convert(quantity->number);
    } else {
      builder_.AddFlaw(row, column, rows_.lines().place(),
                       Cat("expected ", planned.unit.empty() ? "no unit" : "a unit such as ",
                           Printable(planned.unit), ", as the column has, found ", Quoted(cell)));
    }
    if (repeats_are_samples_) {
      builder_.Add(row, column, value);
    } else {
      builder_.Set(row, column, value);
    }
  }

  TablePlan plan_;
  TableRows rows_;
  RunBuilder builder_;
  std::optional<size_t> metric_cell_;
  std::optional<size_t> unit_cell_;
  bool repeats_are_samples_;
  std::vector<std::optional<ColumnId>> columns_;     // By cell; unset where each row decides.
  std::vector<std::optional<Quantity>> quantities_;  // Of the current row, by cell.
  std::vector<double> sums_;
  absl::flat_hash_map<std::pair<RowId, size_t>, double> parameters_;  // By row and cell.
  size_t rows_read_ = 0;
  std::string variant_;
};

}  // namespace

bool HasHeadingOfNames(std::string_view head) {
  if (OpensJson(head)) return false;
  const std::optional<Layout> layout = GuessLayout(WithoutCutLine(head));
  return layout && IsDelimiter(layout->separator) &&
         std::ranges::any_of(layout->headings, HeadsNames);
}

bool IsTable(std::string_view head) {
  if (TrimLeft(head).starts_with('{') || OpensJson(head)) return false;
  head = WithoutCutLine(head);
  const std::optional<Layout> layout = GuessLayout(head);
  if (!layout) return IsLoneHeader(head);
  const bool headed = !layout->headings.empty();
  const bool names_column = std::ranges::any_of(layout->headings, HeadsNames);
  if (names_column && IsDelimiter(layout->separator)) return true;

  // Without such a header, all but a title and a footer must be rows. Prose, logs and code also
  // have words and numbers between blanks and colons, so with those separators most cells must be
  // numbers.
  const TableShare share = MeasureTable(head, *layout);
  const size_t allowance = names_column ? 8 : headed ? 4 : std::min<size_t>(share.rows, 3);
  if (share.rows == 0 || share.other_lines >= allowance + share.rows / 10 ||
      IsLineOfLog(layout->headings))
    return false;
  if (!headed && (share.named_rows == 0 || share.places == share.rows)) return false;
  if (IsDelimiter(layout->separator)) return true;
  if (names_column) return share.numbers > 0;
  if (headed) return share.numbers > share.words;
  return share.words * 4 < share.numbers && share.numbers > 1;
}

absl::StatusOr<Run> ReadTable(Input& input, const ReadOptions& options) {
  for (const size_t bytes : {limits::kMiB, limits::kLineBytes}) {
    ASSIGN_OR_RETURN(std::string_view head, input.Head(bytes));
    if (IsLoneHeader(head)) {
      return Error("%s:1: the table has a header but no rows; check the command that writes it",
                   input.path());
    }
    if (!input.head_is_whole()) head = WithoutCutLine(head);
    if (const std::optional<Layout> layout = GuessLayout(head)) {
      ASSIGN_OR_RETURN(TablePlan plan, PlanTable(input.path(), head, *layout, options));
      return TableReader(input, *layout, std::move(plan)).Read();
    }
  }
  return Error("%s:1: no line is a table's row, with a name and numbers between separators",
               input.path());
}

}  // namespace noworse::tables
