#include "readers/tables/table_plan.h"

#include <algorithm>
#include <set>

#include "base/limits.h"
#include "base/text.h"
#include "readers/tables/table_rows.h"

namespace noworse::tables {
namespace {

bool IsTimed(std::string_view canonical) { return canonical == kNanoseconds || IsRate(canonical); }

// Starts as "2026-03-01" or "01/03/2026" does.
bool IsDate(std::string_view cell) {
  return std::ranges::any_of(std::string_view("-/."), [&](char mark) {
    std::string_view rest = cell;
    const std::string_view first = ConsumeUntil(rest, mark);
    const std::string_view second = ConsumeUntil(rest, mark);
    return AllDigits(first) && AllDigits(second) && second.size() <= 2 &&
           AllDigits(rest.substr(0, first.size() == 4 ? 1 : 4)) &&
           (first.size() == 4 || rest.size() >= 4);
  });
}

// Whether the words start as a measurement does and a label does not: "1.2k", "±3%", "12% (40)".
bool StartsWithFigure(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of("'([+-"), text.size()));
  if (text.starts_with("\u00B1")) return true;
  const auto [number, rest] = SplitNumberAndUnit(text);
  return !number.empty() && (rest.starts_with('%') ||
                             (std::ranges::count(number, '.') == 1 && !rest.starts_with('.')));
}

// Whether a later word is such a figure, or a number with a unit.
bool HoldsFigure(std::string_view cell) {
  for (ConsumeWord(cell); !(cell = TrimLeft(cell)).empty(); ConsumeWord(cell)) {
    auto [number, rest] = SplitNumberAndUnit(cell);
    if (StartsWithFigure(cell) || (!number.empty() && ParseUnit(ConsumeWord(rest)))) return true;
  }
  return false;
}

// What a column's cells are like.
struct ColumnSurvey {
  size_t numbers = 0;
  size_t words = 0;
  size_t dates = 0;
  size_t near_numbers = 0;  // Words that start with a digit.
  size_t dotted_words = 0;
  size_t figures = 0;  // Words that start with a figure.
  size_t inner_figures = 0;
  std::string figure;
  size_t known_units = 0;  // Words that are a unit.
  bool filled = false;
  bool timed = false;               // Some cell is a time or a rate, or names such a unit.
  std::optional<std::string> unit;  // Of the first number that has one.
  bool mixed_units = false;
  std::string near_number;
  // For telling whether "1.234" beside "987" has a thousands mark.
  bool has_short_whole = false;
  bool has_point = false;

  bool is_text() const { return words > numbers; }
  bool holds_units() const { return numbers == 0 && known_units > 0; }

  void Take(std::string_view cell) {
    filled = filled || !cell.empty();
    if (AllDigits(cell)) {
      ++numbers;
      has_short_whole = has_short_whole || (cell.size() <= 3 && cell != "0");
    } else if (IsQuantity(cell)) {
      ++numbers;
      has_point = has_point || Contains(cell, ".");
      if (const std::string_view spelling = UnitOf(cell); !spelling.empty()) {
        const std::string canonical = UnitOrVerbatim(spelling).canonical;
        timed = timed || IsTimed(canonical);
        if (!unit) unit = canonical;
        mixed_units = mixed_units || unit != canonical;
      }
    } else if (!IsMissing(cell)) {
      TakeWord(cell);
    }
  }

 private:
  void TakeWord(std::string_view cell) {
    constexpr size_t kLongestUnit = 20;
    ++words;
    if (Contains(cell, ".")) ++dotted_words;
    const bool is_figure = !IsDate(cell) && StartsWithFigure(cell);
    if (is_figure || (Contains(cell, " ") && HoldsFigure(cell))) {
      ++(is_figure ? figures : inner_figures);
      if (figure.empty()) figure = Quoted(cell);
    }
    if (IsDate(cell)) {
      ++dates;
    } else if (IsDigit(cell[0])) {
      if (near_numbers++ == 0) near_number = Quoted(cell);
    } else if (const std::optional<Unit> named =
                   cell.size() <= kLongestUnit ? ParseUnit(cell) : std::nullopt) {
      ++known_units;
      timed = timed || IsTimed(named->canonical);
    }
  }
};

class TablePlanner {
 public:
  TablePlanner(const std::string& path, const Layout& layout, const ReadOptions& options)
      : path_(path),
        layout_(layout),
        options_(options),
        surveys_(layout.width),
        plan_{.columns = std::vector<PlannedColumn>(layout.width),
              .numbers = NumberReader(options.decimal_mark)} {}

  absl::StatusOr<TablePlan> Plan(std::string_view head) && {
    RETURN_IF_ERROR(Survey(head));
    RETURN_IF_ERROR(ChooseHeadings());
    for (size_t i = 0; i < layout_.width; ++i) plan_.columns[i].role = RoleOf(i);
    RETURN_IF_ERROR(ChooseNameAndGroup());
    SettleLongForm();
    RETURN_IF_ERROR(NameMetrics());
    RETURN_IF_ERROR(CheckNoFigureIsALabel());
    MarkParametersAndStatus();
    RETURN_IF_ERROR(ObserveNumbers(head));
    return std::move(plan_);
  }

 private:
  // A broken row after the first ends the pass without an error, since the head may end inside it.
  template <typename Visit>
  absl::Status ForEachRow(std::string_view head, const Visit& visit) const {
    ASSIGN_OR_RETURN(Input input, Input::FromString(path_, std::string(head)));
    TableRows rows(input, layout_);
    if (!rows.Next()) return rows.status();
    do {
      visit(rows.cells());
    } while (rows.Next());
    return absl::OkStatus();
  }

  absl::Status Survey(std::string_view head) {
    return ForEachRow(head, [&](Cells cells) {
      for (size_t i = 0; i < cells.size(); ++i) surveys_[i].Take(cells[i]);
    });
  }

  size_t DefaultNameColumn() const {
    auto found = std::ranges::find_if(surveys_, [](const ColumnSurvey& survey) {
      return survey.is_text() && survey.dates < survey.words;
    });
    if (found == surveys_.end()) found = std::ranges::find_if(surveys_, &ColumnSurvey::filled);
    return found == surveys_.end() ? 0 : found - surveys_.begin();
  }

  // The headings of a long table that has none; empty for any other table.
  std::vector<std::string> GuessLongForm() const {
    const size_t width = layout_.width;
    if (width > 4 || !surveys_[0].is_text()) return {};
    if (!surveys_[1].is_text()) {
      if (width == 2 && surveys_[1].mixed_units) return {"name", "value"};
      if (width == 3 && surveys_[2].holds_units()) return {"name", "value", "unit"};
      return {};
    }
    if (width < 3 || surveys_[1].dotted_words > 0 || surveys_[2].is_text()) return {};
    if (width == 4 && surveys_[3].filled && !surveys_[3].holds_units()) return {};
    return {"name", "metric", "value", "unit"};
  }

  absl::Status ChooseHeadings() {
    headings_ = options_.columns.empty() ? layout_.headings : options_.columns;
    if (headings_.empty()) headings_ = GuessLongForm();
    size_t used = layout_.width;
    while (used > 0 && !surveys_[used - 1].filled) --used;
    if (!options_.columns.empty() &&
        (headings_.size() < used || headings_.size() > layout_.width)) {
      return Error("%s:%d: --columns gives %s, but the row has %d cells", path_, layout_.first_line,
                   Counted(headings_.size(), "name"), layout_.width);
    }
    headings_.resize(layout_.width);
    const size_t name = DefaultNameColumn();
    size_t position = 0;
    for (size_t i = 0; i < layout_.width; ++i) {
      if (i == name || (headings_[i].empty() && !surveys_[i].filled)) continue;
      // An unheaded column before the names is the index that pandas and R write.
      if (headings_[i].empty() && i < name && !layout_.headings.empty()) {
        headings_[i] = "index";
      } else if (++position; headings_[i].empty()) {
        headings_[i] = Cat("c", std::to_string(position));
      }
    }
    return absl::OkStatus();
  }

  Role RoleOf(size_t i) const {
    const ColumnSurvey& survey = surveys_[i];
    const Role role = RoleOfHeading(headings_[i]);
    if (role == Role::kRemark || (!survey.filled && headings_[i].empty())) return Role::kRemark;
    if (role == Role::kName || role == Role::kUnit)
      return survey.numbers > 0 && !survey.is_text() && i > 0 ? Role::kValues : role;
    if (role == Role::kValue && survey.numbers > 0) return role;
    if (!survey.is_text()) {
      if (role == Role::kLine || role == Role::kLastLine || role == Role::kIndex ||
          role == Role::kVariant)
        return role;
      return role == Role::kValues || survey.numbers > 0 ? Role::kValues : Role::kRemark;
    }
    if (role == Role::kFile || role == Role::kGroup || role == Role::kMetric) return role;
    if (survey.dates == survey.words) return Role::kRemark;
    return HoldsUnreadValues(i) ? Role::kValues : Role::kVariant;
  }

  // Whether a column that holds mostly words is still one of measurements, rather than of labels.
  bool HoldsUnreadValues(size_t i) const {
    const ColumnSurvey& survey = surveys_[i];
    const bool first = i <= DefaultNameColumn();
    return !first && (survey.numbers * 4 >= survey.words || ParseMetricName(headings_[i]).unit);
  }

  absl::StatusOr<size_t> ColumnCalled(std::string_view wanted, std::string_view flag) const {
    for (size_t i = 0; i < headings_.size(); ++i) {
      if (ParseMetricName(headings_[i]).name == ParseMetricName(wanted).name) return i;
    }
    const uint64_t position = ParseUnsigned(wanted).value_or(0);
    if (position >= 1 && position <= headings_.size()) return position - 1;
    const std::vector<std::string_view> known(headings_.begin(), headings_.end());
    return Error("%s:%d: %s %s is neither a heading nor a position from 1 to %d%s", path_,
                 layout_.first_line, flag, Quoted(wanted), known.size(), DidYouMean(wanted, known));
  }

  size_t InferNameColumn() const {
    if (!options_.columns.empty()) return 0;
    for (size_t i = 0; i < layout_.width; ++i) {
      if (plan_.columns[i].role == Role::kName && EqualsIgnoreCase(headings_[i], "name")) return i;
    }
    if (const std::optional<size_t> headed = plan_.Find(Role::kName)) return *headed;
    for (const Role role : {Role::kVariant, Role::kFile, Role::kGroup, Role::kMetric}) {
      for (size_t i = 0; i < layout_.width; ++i) {
        if (plan_.columns[i].role == role && surveys_[i].is_text()) return i;
      }
    }
    return DefaultNameColumn();
  }

  // Timings differ in every run, so unlike a size or a count of threads they cannot name a row.
  bool HoldsTimings(size_t i) const {
    if (surveys_[i].is_text() || plan_.columns[i].role == Role::kName) return false;
    const MetricName heading = ParseMetricName(headings_[i]);
    const std::string unit = heading.unit ? heading.unit->canonical : "";
    return surveys_[i].timed || MetricOfTable(heading.name, unit, Kind::kCode).noisy;
  }

  // Makes `chosen` the only column in its role; others that had it go into the variant.
  void Assign(size_t chosen, Role role) {
    for (PlannedColumn& column : plan_.columns) {
      if (column.role == role) column.role = Role::kVariant;
    }
    plan_.columns[chosen].role = role;
  }

  absl::Status ChooseNameAndGroup() {
    std::optional<size_t> group;
    if (!options_.group_column.empty()) {
      ASSIGN_OR_RETURN(group, ColumnCalled(options_.group_column, "--group-column"));
      if (plan_.columns[*group].role != Role::kFile) Assign(*group, Role::kGroup);
    }
    size_t name = InferNameColumn();
    if (!options_.name_column.empty()) {
      ASSIGN_OR_RETURN(name, ColumnCalled(options_.name_column, "--name-column"));
    } else if (options_.columns.empty() && HoldsTimings(name)) {
      return Error("%s:%d: no column names the rows; add one, or pick one with --name-column",
                   path_, layout_.first_line);
    }
    if (name == group) {
      return Error("%s:%d: column %d cannot be both the name and the group; see --name-column",
                   path_, layout_.first_line, name + 1);
    }
    Assign(name, Role::kName);
    if (group) Assign(*group, plan_.columns[*group].role);
    for (const Role role : {Role::kGroup, Role::kFile}) {
      if (const std::optional<size_t> first = plan_.Find(role)) Assign(*first, role);
    }
    if (group && plan_.columns[*group].role == Role::kFile) {
      if (const std::optional<size_t> other = plan_.Find(Role::kGroup)) {
        plan_.columns[*other].role = Role::kVariant;
      }
    }
    return absl::OkStatus();
  }

  // A metric or unit column needs one column of values to apply to.
  void SettleLongForm() {
    std::optional<size_t> value = plan_.Find(Role::kValue);
    const bool long_form = plan_.Find(Role::kMetric) || plan_.Find(Role::kUnit) ||
                           (value && surveys_[*value].mixed_units);
    if (!value) value = plan_.Find(Role::kValues);
    const std::optional<size_t> metric = plan_.Find(Role::kMetric);
    for (PlannedColumn& column : plan_.columns) {
      if (column.role == Role::kValue) column.role = Role::kValues;
    }
    if (!long_form || !value) return;
    plan_.columns[*value].role = Role::kValue;
    if (metric) Assign(*metric, Role::kMetric);
  }

  absl::Status NameMetrics() {
    std::set<std::string> names;
    for (size_t i = 0; i < layout_.width; ++i) {
      PlannedColumn& column = plan_.columns[i];
      const ColumnSurvey& survey = surveys_[i];
      if (column.role == Role::kVariant && survey.near_numbers * 2 > survey.words) {
        plan_.warnings.push_back(absl::StrFormat(
            "%s: column %s is read as labels, not as a metric, since %s is not a number", path_,
            Quoted(headings_[i]), survey.near_number));
      }
      if (column.role == Role::kUnit && survey.timed) plan_.kind = Kind::kBenchmark;
      if (!column.is_measured()) continue;
      column.metric = ParseMetricName(headings_[i]);
      // Rules spell a metric as the user's own option does.
      if (!options_.columns.empty() && EqualsIgnoreCase(column.metric.name, headings_[i])) {
        column.metric.name = headings_[i];
      }
      column.unit = column.metric.unit ? column.metric.unit->canonical : survey.unit.value_or("");
      if (survey.timed || MetricOfTable(column.metric.name, column.unit, Kind::kCode).noisy) {
        plan_.kind = Kind::kBenchmark;
      }
      if (!names.insert(column.metric.name).second) {
        return Error("%s:%d: two columns are called %s; name them apart with --columns", path_,
                     std::max<size_t>(layout_.first_line, 2) - 1, Quoted(column.metric.name));
      }
    }
    if (!names.empty()) return absl::OkStatus();
    return Error("%s:%d: no column of the table holds measurements; name them with --columns",
                 path_, layout_.first_line);
  }

  // A figure in a row's identity would make it another row whenever the figure moves. Only where
  // blanks or colons separate cells can a figure have slipped into a name.
  absl::Status CheckNoFigureIsALabel() const {
    if (!options_.format.empty() || !options_.columns.empty() || !options_.name_column.empty())
      return absl::OkStatus();
    for (size_t i = 0; i < layout_.width; ++i) {
      const ColumnSurvey& survey = surveys_[i];
      const Role role = plan_.columns[i].role;
      const bool is_label = role == Role::kVariant && RoleOfHeading(headings_[i]) != role;
      const bool may_swallow = !IsDelimiter(layout_.separator) && (is_label || role == Role::kName);
      const size_t figures =
          (is_label ? survey.figures : 0) + (may_swallow ? survey.inner_figures : 0);
      if (2 * figures <= survey.words) continue;
      return Error(
          "%s:%d: not a plain table, since the figure in %s would be part of a row's name; give "
          "each "
          "number a column of its own, or if it is a label, pass --input-format table",
          path_, layout_.first_line, survey.figure);
    }
    return absl::OkStatus();
  }

  void MarkParametersAndStatus() {
    bool leading = options_.columns.empty();
    for (size_t i = 0; i < layout_.width; ++i) {
      PlannedColumn& column = plan_.columns[i];
      if (plan_.kind == Kind::kBenchmark && EqualsIgnoreCase(headings_[i], "status"))
        plan_.status = i;
      if (!column.is_measured()) continue;
      const Metric metric = MetricOfTable(column.metric.name, column.unit, plan_.kind);
      leading = leading && column.role == Role::kValues && !metric.noisy;
      column.may_be_parameter = leading && metric.better != Better::kNone;
    }
  }

  // Only measurements show the decimal mark: a version or a list of CPUs does not.
  absl::Status ObserveNumbers(std::string_view head) {
    std::vector<size_t> measured;
    for (size_t i = 0; i < layout_.width; ++i) {
      if (!plan_.columns[i].is_measured()) continue;
      measured.push_back(i);
      // Semicolons are the separator of locales in which a point marks thousands.
      if (layout_.separator == Separator::kSemicolon && surveys_[i].has_short_whole &&
          surveys_[i].has_point) {
        plan_.numbers.DoubtPoints();
      }
    }
    return ForEachRow(head, [&](Cells cells) {
      for (const size_t i : measured) plan_.numbers.Observe(cells[i]);
    });
  }

  const std::string& path_;
  const Layout& layout_;
  const ReadOptions& options_;
  std::vector<ColumnSurvey> surveys_;
  std::vector<std::string> headings_;
  TablePlan plan_;
};

}  // namespace

std::optional<size_t> TablePlan::Find(Role role) const {
  const auto found = std::ranges::find(columns, role, &PlannedColumn::role);
  return found == columns.end() ? std::nullopt : std::optional<size_t>(found - columns.begin());
}

absl::StatusOr<TablePlan> PlanTable(const std::string& path, std::string_view head,
                                    const Layout& layout, const ReadOptions& options) {
  if (layout.width > limits::kMetrics) {
    return Error("%s:%d: more than %s columns, which is the limit; split the file", path,
                 layout.first_line, WithThousands(limits::kMetrics));
  }
  return TablePlanner(path, layout, options).Plan(head);
}

}  // namespace noworse::tables
