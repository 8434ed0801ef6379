#include "config/json_layout.h"

#include <algorithm>

#include "base/text.h"
#include "config/mapping.h"
#include "model/glob.h"

namespace noworse {
namespace {

using Step = JsonPath::Step;

absl::StatusOr<Step> BareStep(std::string_view text) {
  if (text == "^") return Step{Step::Type::kParent};
  if (text == "$") return Step{Step::Type::kRoot};
  if (text == "@") return Step{Step::Type::kOwnKey};
  if (text.empty()) return Error("a step is empty");
  if (!Contains(text, "*") && !IsRegexText(text)) return Step{.key = std::string(text)};
  ASSIGN_OR_RETURN(Pattern pattern, Pattern::Parse(text));
  return Step{.type = Step::Type::kPattern, .pattern = std::move(pattern)};
}

// Removes one of `key`, `/expression/`, `[0]`, `[*]`, `[]` and `["any key"]`.
absl::StatusOr<Step> ConsumeStep(std::string_view& text) {
  const auto consume = [&](size_t size) {
    const std::string_view taken = text.substr(0, size);
    text.remove_prefix(taken.size());
    return taken;
  };
  if (text.starts_with('/') && Contains(text.substr(1), "/"))
    return BareStep(consume(text.find('/', 1) + 1));
  if (!ConsumePrefix(text, "["))
    return BareStep(consume(std::min(text.find_first_of(".["), text.find(" or "))));
  const bool quoted = ConsumePrefix(text, "\"");
  const std::string_view close = quoted ? "\"]" : "]";
  const std::string_view inside = consume(text.find(close));
  if (!ConsumePrefix(text, close)) return Error("a [ is never closed");
  return quoted ? Step{.key = std::string(inside)} : BareStep(inside.empty() ? "*" : inside);
}

JsonPath ReadPath(Mapping& fields, std::string_view key) {
  if (!fields.Has(key)) return {};
  absl::StatusOr<JsonPath> path = JsonPath::Parse(fields.Text(key));
  if (!path.ok()) fields.Fail(key, Cat(key, ": ", Message(path.status())));
  return path.value_or(JsonPath());
}

bool NamesItsMetrics(const JsonPath& path) {
  return std::ranges::all_of(path.alternatives, [](const std::vector<Step>& steps) {
    return std::ranges::count(steps, Step::Type::kPattern, &Step::type) > 0;
  });
}

// "NAME: PATH" is short for "NAME: {path: PATH}", and the path is the name if it is left out.
JsonMetric ReadJsonMetric(Mapping& parent, const std::string& name, const YamlNode& node) {
  YamlNode spelled_out{.shape = YamlNode::Shape::kMapping, .line = node.line};
  if (node.shape == YamlNode::Shape::kText) spelled_out.children.emplace_back(node).key = "path";
  const bool is_short = node.shape <= YamlNode::Shape::kText;
  Mapping fields(parent.file(), is_short ? spelled_out : node, "a metric",
                 vocabulary::kJsonMetricKeys);
  JsonMetric metric = {name, ReadPath(fields, "path"), UnitOrVerbatim(fields.Text("unit")),
                       fields.Choice("better", vocabulary::kJsonDirections),
                       fields.Choice("noisy", vocabulary::kBooleans)};
  if (!fields.Has("path")) metric.path = JsonPath::Parse(name).value_or(JsonPath());
  if (name == "*" && !NamesItsMetrics(metric.path))
    fields.Fail("path", "path: the metric '*' is named by keys, so its path needs a pattern");
  parent.Adopt(fields.status());
  return metric;
}

// A list stands for each of its items.
std::span<const YamlNode> OneOrMore(const YamlNode& node) {
  return node.shape == YamlNode::Shape::kList ? std::span(node.children) : std::span(&node, 1);
}

JsonRows ReadJsonRows(Mapping& fields) {
  JsonRows rows = {ReadPath(fields, "rows"),   ReadPath(fields, "name"),
                   ReadPath(fields, "group"),  ReadPath(fields, "variant"),
                   ReadPath(fields, "failed"), ReadPath(fields, "cpu")};
  for (const YamlNode& entry : fields.Entries("when")) {
    const absl::StatusOr<JsonPath> path = JsonPath::Parse(entry.key);
    const absl::StatusOr<Pattern> pattern = Pattern::Parse(entry.text);
    if (path.ok() && pattern.ok()) {
      rows.when.emplace_back(*path, *pattern);
    } else {
      fields.FailAt(entry, Cat("when: ", Message(path.ok() ? pattern.status() : path.status())));
    }
  }
  for (const YamlNode& entry : fields.Entries("metrics")) {
    for (const YamlNode& node : OneOrMore(entry))
      rows.metrics.push_back(ReadJsonMetric(fields, entry.key, node));
  }
  if (rows.metrics.empty())
    fields.Fail("metrics",
                "\"json\" needs \"metrics\", such as {p99: {path: latency.p99, unit: ms}}");
  return rows;
}

std::string OnOneLine(const YamlNode& node) {
  if (node.shape <= YamlNode::Shape::kText) return node.text;
  std::vector<std::string> parts;
  parts.reserve(node.children.size());
  for (const YamlNode& child : node.children)
    parts.push_back(Cat(child.key, child.key.empty() ? "" : ": ", OnOneLine(child)));
  if (node.shape == YamlNode::Shape::kList) return Cat("[", Join(parts, ", "), "]");
  std::ranges::sort(parts);
  return Cat("{", Join(parts, ", "), "}");
}

}  // namespace

absl::StatusOr<JsonPath> JsonPath::Parse(std::string_view text) {
  constexpr size_t kMostSteps = 64;
  JsonPath path = {std::string(text), {{}}};
  ConsumePrefix(text, ".");
  for (size_t steps = 0; !text.empty(); ++steps) {
    absl::StatusOr<Step> step = steps < kMostSteps ? ConsumeStep(text) : Error("it is too long");
    if (!step.ok()) return Error("%s is no path: %s", Quoted(path.text), Message(step.status()));
    std::vector<Step>& before = path.alternatives.back();
    const bool goes_up = step->type == Step::Type::kParent || step->type == Step::Type::kRoot;
    if (goes_up && std::ranges::count(before, Step::Type::kPattern, &Step::type) > 0)
      return Error("%s is no path: ^ and $ cannot follow a pattern", Quoted(path.text));
    before.push_back(*std::move(step));
    if (ConsumePrefix(text, " or ")) path.alternatives.emplace_back();
    ConsumePrefix(text, ".");
  }
  return path;
}

JsonLayout ReadJsonLayout(Mapping& parent) {
  const YamlNode* node = parent.Find("json");
  if (node == nullptr) return {};
  JsonLayout layout = {.text = OnOneLine(*node)};
  for (const YamlNode& item : OneOrMore(*node)) {
    Mapping fields(parent.file(), item, "\"json\"", vocabulary::kJsonKeys);
    layout.sorts.push_back(ReadJsonRows(fields));
    parent.Adopt(fields.status());
  }
  if (layout.empty()) parent.Fail("json", "json: the list is empty");
  return layout;
}

absl::StatusOr<JsonLayout> ParseJsonLayout(const std::string& origin, std::string yaml) {
  ASSIGN_OR_RETURN(YamlNode root, ParseYaml(origin, std::move(yaml)));
  if (root.children.size() != 1 || root.children[0].key != "json") {
    root.key = "json";
    root = YamlNode{.shape = YamlNode::Shape::kMapping, .children = {root}};
  }
  Mapping fields(origin, root, "it", vocabulary::kSourceKeys);
  JsonLayout layout = ReadJsonLayout(fields);
  RETURN_IF_ERROR(fields.status());
  return layout;
}

}  // namespace noworse
