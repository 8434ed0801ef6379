#include "readers/json/suggest.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "base/utf8.h"
#include "io/json.h"
#include "model/direction.h"
#include "model/units.h"

namespace noworse {
namespace suggest {
namespace {

constexpr int kDeepest = 4;
constexpr size_t kMostMetrics = 30;
constexpr size_t kMostLookedAt = 50;  // Of the members of one object.

std::vector<Json> ChildrenOf(Json value) {
  std::vector<Json> children;
  const absl::StatusOr<JsonRange> range = value.is_array() ? value.Items() : value.Members();
  if (!range.ok()) return children;
  for (auto child = range->begin(); child != range->end() && children.size() < kMostLookedAt;
       ++child)
    children.push_back(*child);
  return children;
}

bool IsWordLike(std::string_view text, std::string_view more) {
  return !text.empty() && IsLetter(text[0]) && std::ranges::all_of(text, [&](char c) {
    return IsLetter(c) || IsDigit(c) || Contains(more, {&c, 1});
  });
}

std::string Below(std::string_view path, std::string_view step) {
  return Cat(path, path.empty() ? "" : ".", step);
}

std::string BelowKey(std::string_view path, std::string_view key) {
  return IsWordLike(key, "_-()%") ? Below(path, key) : Cat(path, "[\"", key, "\"]");
}

std::string AsYaml(std::string_view text) {
  return IsWordLike(text, "_-.*") ? std::string(text)
                                  : Cat("'", ReplaceAll(Printable(text), "'", "''"), "'");
}

struct Number {
  std::string_view key;
  std::string path;
};

void CollectNumbers(Json object, const std::string& path, int depth, std::vector<Number>& numbers) {
  for (const Json member : ChildrenOf(object)) {
    const std::vector<Json> items = member.is_array() ? ChildrenOf(member) : std::vector{member};
    if (!items.empty() && items[0].is_number())
      numbers.push_back({member.key(), BelowKey(path, member.key())});
    if (member.is_object() && depth < 2)
      CollectNumbers(member, BelowKey(path, member.key()), depth + 1, numbers);
  }
}

// A key that is called a name, or else the first with text.
std::string NameKeyOf(Json row) {
  for (const std::string_view key : {"name", "title", "label", "id"}) {
    if (row[key].is_string()) return std::string(key);
  }
  for (const Json member : ChildrenOf(row)) {
    const bool is_word = member.is_string() && !member.text().empty() && !IsDigit(member.text()[0]);
    if (is_word) return BelowKey("", member.key());
  }
  return "";
}

// "ms" for p99_ms and p99Ms.
std::string UnitIn(std::string_view key) {
  const size_t cut = key.find_last_of("_-ABCDEFGHIJKLMNOPQRSTUVWXYZ");
  if (cut == std::string_view::npos) return "";
  const std::string word = Lower(key.substr(IsLetter(key[cut]) ? cut : cut + 1));
  const bool is_unit =
      word.size() > 1 && word != "min" && !Contains(Lower(key), "per") && ParseUnit(word);
  return is_unit ? word : "";
}

std::string MetricLines(const std::vector<Number>& numbers) {
  std::multiset<std::string_view> keys;
  for (const Number& number : numbers) keys.insert(number.key);
  std::string lines = "  metrics:";
  for (const auto& [key, path] : std::span(numbers).first(std::min(numbers.size(), kMostMetrics))) {
    const std::string name = keys.count(key) > 1 ? ReplaceAll(path, ".", "_") : std::string(key);
    const std::string unit = UnitIn(key);
    const bool is_assumed =
        InferMetric(name, UnitOrVerbatim(unit).canonical, Kind::kCode).direction_assumed;
    lines +=
        Cat("\n    ", AsYaml(name), ": {path: ", AsYaml(path), unit.empty() ? "" : ", unit: ", unit,
            "}", is_assumed ? " # Lower is assumed to be better." : "");
  }
  if (numbers.size() > kMostMetrics)
    lines += Cat("\n    # It has ", Counted(numbers.size() - kMostMetrics, "more number"), ".");
  return lines;
}

// Keeps the collection that has most numbers.
class Search {
 public:
  const std::string& lines() const { return lines_; }

  void Offer(const std::string& rows, Json first, size_t count, bool is_keyed) {
    std::vector<Number> numbers;
    if (first.is_object()) CollectNumbers(first, "", 0, numbers);
    const std::string name = is_keyed ? "" : NameKeyOf(first);
    const size_t score = count * numbers.size();
    if (score == 0 || score < best_ || (!is_keyed && name.empty() && !rows.empty())) return;
    best_ = score;
    lines_ = Cat("json:\n", rows.empty() ? "" : Cat("  rows: ", AsYaml(rows), "\n"),
                 name.empty() ? "" : Cat("  name: ", AsYaml(name), "\n"), MetricLines(numbers));
  }

  void Look(Json value, const std::string& path, int depth) {
    const std::vector<Json> children = ChildrenOf(value);
    if (children.empty() || depth > kDeepest) return;
    const Json first = children[0];
    const std::vector<Json> keys = first.is_object() ? ChildrenOf(first) : std::vector<Json>();
    const auto is_alike = [&](Json child) {
      return !keys.empty() && child[keys[0].key()].present();
    };
    if (value.is_array() || (children.size() > 1 && std::ranges::all_of(children, is_alike))) {
      Offer(Below(path, "*"), first, children.size(), value.is_object());
      return Look(first, Below(path, "*"), depth + 1);
    }
    for (const Json child : children) Look(child, BelowKey(path, child.key()), depth + 1);
  }

 private:
  size_t best_ = 0;
  std::string lines_;
};

}  // namespace
}  // namespace suggest

absl::Status ExplainUnknownJson(Input& input) {
  ASSIGN_OR_RETURN(std::string text, input.ReadText());
  suggest::Search search;
  RETURN_IF_ERROR(ParseJsonSequence(input.path(), std::move(text), [&](Json root) {
    if (!search.lines().empty()) return absl::OkStatus();
    search.Offer("", root, 1, false);
    search.Look(root, "", 0);
    return absl::OkStatus();
  }));
  if (search.lines().empty())
    return Error("%s:1: not a known format: it is JSON, with no named numbers to gate",
                 input.path());
  return Error(
      "%s:1: not a known format. To read this JSON, give its source these lines, with each "
      "metric's "
      "`unit` and `better`, or pass them to --json:\n%s",
      input.path(), search.lines());
}

}  // namespace noworse
