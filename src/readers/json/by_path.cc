#include "readers/json/by_path.h"

#include <algorithm>
#include <map>

#include "absl/container/flat_hash_set.h"
#include "io/numbers.h"
#include "model/direction.h"
#include "readers/json/paths.h"

namespace noworse {
namespace by_path {
namespace {

// The keys that patterns matched on the way from `top`, outermost first.
std::vector<std::string_view> MatchedKeys(const JsonCursor& at, const JsonCursor* top) {
  std::vector<std::string_view> keys;
  for (const JsonCursor* step = &at; step != top && step != nullptr; step = step->parent) {
    if (step->by_pattern && step->parent->value.is_object()) keys.push_back(step->value.key());
  }
  std::ranges::reverse(keys);
  return keys;
}

bool IsFigure(Json value) {
  return value.is_number() || (value.is_string() && ParseNumber(Trim(value.text())));
}

// Unset if the value says that all went well: it is missing, null, false, 0 or empty.
std::optional<std::string_view> FailureAt(const JsonPath& path, const JsonCursor& row) {
  std::optional<std::string_view> failure;
  Follow(path, row, [&](const JsonCursor& at) {
    const Json value = at.value;
    const std::string_view text = value.present() ? value.text() : "";
    if (value.is_object() || value.is_array()) {
      if (!(value.is_object() ? value.Members() : value.Items())->empty())
        failure = value["message"].text();
    } else if (!text.empty() && text != "false" && ParseNumber(text) != 0.0) {
      failure = text;
    }
    return absl::OkStatus();
  }).IgnoreError();
  return failure;
}

Measure MeasureFor(const JsonMetric& written, std::string_view name, Kind kind) {
  Metric metric = InferMetric(name, written.unit.canonical, kind);
  metric.noisy = written.noisy.value_or(metric.noisy);
  metric.better = written.better.value_or(metric.better);
  metric.direction_assumed = metric.direction_assumed && !written.better;
  return {std::move(metric), written.unit.scale};
}

// Rows whose metrics are all exact are like files or functions, which come and go.
Kind KindOf(const JsonLayout& layout) {
  const auto may_be_noisy = [](const JsonMetric& metric) {
    return metric.better != Better::kNone &&
           (metric.name == "*" || MeasureFor(metric, metric.name, Kind::kCode).metric.noisy);
  };
  const auto has_one = [&](const JsonRows& sort) {
    return std::ranges::any_of(sort.metrics, may_be_noisy);
  };
  return std::ranges::any_of(layout.sorts, has_one) ? Kind::kBenchmark : Kind::kCode;
}

// What a row holds of one metric.
struct Reading {
  const JsonMetric* metric = nullptr;
  std::vector<Json> values;
};
using Readings = std::vector<std::pair<std::string_view, Reading>>;

class DocumentReader {
 public:
  DocumentReader(const JsonLayout& layout, bool is_tools, Results& results)
      : layout_(layout), kind_(KindOf(layout)), is_tools_(is_tools), results_(results) {}

  absl::Status Read(Json root) {
    taken_.clear();
    in_document_.clear();
    for (const JsonRows& sort : layout_.sorts) {
      const CursorVisitor read_rows = [&](const JsonCursor& at) -> absl::Status {
        if (!at.value.is_array() || at.by_pattern) return ReadRow(sort, at);
        return ForEachItem(at.value, [&](Json item) { return ReadRow(sort, {item, &at, true}); });
      };
      RETURN_IF_ERROR(sort.rows.text.empty() ? read_rows({root})
                                             : Follow(sort.rows, {root}, read_rows));
    }
    return absl::OkStatus();
  }

  // A path that no row has is a slip, or the file's layout has changed.
  absl::Status CheckAllFound(const std::string& path) const {
    for (const JsonRows& sort : layout_.sorts) {
      if (!found_.contains(&sort))
        return Error("%s:1: `json` finds no row at %s; check `rows` and `when`", path,
                     Quoted(sort.rows.text));
      for (const auto& [key, at] :
           {std::pair("group", &sort.group), std::pair("variant", &sort.variant)}) {
        if (!at->text.empty() && !found_.contains(at))
          return Error("%s:1: no row has %s, the path of `%s`; check `json`", path,
                       Quoted(at->text), key);
      }
      for (const JsonMetric& metric : sort.metrics) {
        if (found_.contains(&metric)) continue;
        return Error("%s:1: no row has %s, the path of the metric %s; check `json`", path,
                     Quoted(metric.path.text), Quoted(metric.name));
      }
    }
    return absl::OkStatus();
  }

 private:
  absl::Status ReadRow(const JsonRows& sort, const JsonCursor& at) {
    const auto holds = [&](const std::pair<JsonPath, Pattern>& condition) {
      const std::optional<std::string_view> text = TextAt(condition.first, at);
      return text && condition.second.Matches(*text);
    };
    if (taken_.contains(at.value.id()) || !std::ranges::all_of(sort.when, holds) ||
        results_.builder().full())
      return absl::OkStatus();
    found_.insert(&sort);
    ASSIGN_OR_RETURN(const Readings readings, FindValues(sort, at));
    if (readings.empty() && &sort != &layout_.sorts.back()) return absl::OkStatus();
    taken_.insert(at.value.id());
    ASSIGN_OR_RETURN(const RowId row, Identify(sort, at));
    if (const std::optional<std::string_view> cpu = TextAt(sort.cpu, at))
      results_.builder().SetCpuModel(Trim(*cpu));
    if (const std::optional<std::string_view> failure = FailureAt(sort.failed, at)) {
      results_.Fail(row, at.value.place(), Because("failed", *failure));
    } else if (readings.empty()) {
      results_.Fail(row, at.value.place(), "has no measures");
    } else {
      for (const auto& [name, reading] : readings) AddReading(row, name, reading);
    }
    return absl::OkStatus();
  }

  // The metric "*" leaves the values that those before it have taken.
  absl::StatusOr<Readings> FindValues(const JsonRows& sort, const JsonCursor& row) {
    Readings readings;
    absl::flat_hash_set<uint32_t> used;
    std::map<std::string_view, size_t> positions;
    for (const JsonMetric& metric : sort.metrics) {
      const bool named_by_key = metric.name == "*";
      const CursorVisitor take = [&](const JsonCursor& at) {
        const bool is_new = used.insert(at.value.id()).second;
        const std::vector<std::string_view> keys =
            named_by_key ? MatchedKeys(at, &row) : std::vector<std::string_view>{metric.name};
        if (keys.empty() || (named_by_key && (!is_new || (at.by_pattern && !IsFigure(at.value) &&
                                                          !at.value.is_null()))))
          return absl::OkStatus();
        const size_t position = positions.try_emplace(keys.back(), readings.size()).first->second;
        if (position == readings.size()) readings.push_back({keys.back(), {&metric}});
        readings[position].second.values.push_back(at.value);
        if (!named_by_key || !at.value.is_null()) found_.insert(&metric);
        return absl::OkStatus();
      };
      const CursorVisitor refuse = [](const JsonCursor& at) {
        return at.value.Expected("a number");
      };
      RETURN_IF_ERROR(Follow(metric.path, row, take, named_by_key ? refuse : nullptr));
    }
    return readings;
  }

  void AddReading(RowId row, std::string_view name, const Reading& reading) {
    const auto [known, is_new] = measures_.try_emplace({reading.metric, std::string(name)});
    if (is_new) known->second = MeasureFor(*reading.metric, name, kind_);
    std::vector<CountedSample> samples;
    const JsonVisitor add = [&](Json value) -> absl::Status {
      ASSIGN_OR_RETURN(const double number, NumberOrNan(value));
      samples.push_back({number});
      return absl::OkStatus();
    };
    for (const Json value : reading.values) {
      const absl::Status status = value.is_array() ? ForEachItem(value, add) : add(value);
      if (status.ok()) continue;
      const std::string error = Message(status);
      const size_t cause = error.find(": expected ");
      const ColumnId column = results_.SlotFor(known->second).column;
      results_.builder().Add(row, column, std::nan(""));
      return results_.builder().AddFlaw(row, column, error.substr(0, cause),
                                        error.substr(cause + 2));
    }
    if (samples.empty()) samples.push_back({std::nan("")});
    results_.AddAll(row, known->second, std::move(samples), reading.values[0]);
  }

  static absl::StatusOr<std::string> NameOf(const JsonRows& sort, const JsonCursor& at) {
    const bool by_key = sort.name.text.empty();
    if (by_key && at.by_pattern && at.parent->value.is_array())
      return at.value.Fail("an array's items have no keys, so `json` needs a `name`");
    const std::string name = by_key ? Join(MatchedKeys(at, nullptr), "/")
                                    : std::string(TextAt(sort.name, at).value_or(""));
    if (!Trim(name).empty()) return std::string(Trim(name));
    if (by_key && !at.by_pattern) return std::string(at.parent != nullptr ? at.value.key() : "all");
    return at.value.Fail("a row has no name%s", by_key ? "" : Cat(" at ", Quoted(sort.name.text)));
  }

  absl::StatusOr<RowId> Identify(const JsonRows& sort, const JsonCursor& at) {
    ASSIGN_OR_RETURN(const std::string name, NameOf(sort, at));
    std::string variant;
    RETURN_IF_ERROR(Follow(sort.variant, at, [&](const JsonCursor& found) -> absl::Status {
      ASSIGN_OR_RETURN(const std::string part,
                       found.value.is_object()
                           ? ParametersIn(found.value)
                           : std::string(found.is_key ? found.value.key() : found.value.text()));
      found_.insert(&sort.variant);
      variant += Cat(variant.empty() ? "" : " ", part);
      return absl::OkStatus();
    }));
    const std::optional<std::string_view> group = TextAt(sort.group, at);
    if (group) found_.insert(&sort.group);
    const Identity identity = {name, group.value_or(""), variant};
    if (is_tools_) return results_.NumberedRow(identity);
    const RowId row = results_.Row(identity);
    if (!in_document_.insert(row).second && !std::exchange(warned_, true)) {
      results_.builder().Warn(Cat(at.value.place(), ": ", Quoted(name),
                                  " comes again, and such rows are taken as its samples; if they "
                                  "are different things, give `json` a `variant`"));
    }
    return row;
  }

  const JsonLayout& layout_;
  Kind kind_;
  bool is_tools_;
  Results& results_;
  absl::flat_hash_set<uint32_t> taken_;  // The document's values that are rows.
  absl::flat_hash_set<RowId> in_document_;
  absl::flat_hash_set<const void*> found_;  // The sorts, metrics and paths that some row has.
  std::map<std::pair<const JsonMetric*, std::string>, Measure> measures_;
  bool warned_ = false;
};

}  // namespace
}  // namespace by_path

absl::StatusOr<Run> ReadJsonByPath(Input& input, const ReadOptions& options) {
  ASSIGN_OR_RETURN(std::string text, input.ReadText());
  Results results(input.path());
  by_path::DocumentReader reader(options.json, false, results);
  RETURN_IF_ERROR(ParseJsonSequence(input.path(), std::move(text),
                                    [&](Json root) { return reader.Read(root); }));
  RETURN_IF_ERROR(reader.CheckAllFound(input.path()));
  return std::move(results).Finish();
}

absl::Status ReadToolsJson(const JsonLayout& layout, Json root, Results& results) {
  return by_path::DocumentReader(layout, true, results).Read(root);
}

}  // namespace noworse
