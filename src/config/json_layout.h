#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/status.h"
#include "model/metric.h"
#include "model/pattern.h"
#include "model/units.h"

// Where a JSON file has its rows and numbers, as a source's `json` and the built-in formats say it.
// docs/formats/json.md describes the language.
namespace noworse {

class Mapping;

struct JsonPath {
  struct Step {
    enum class Type : uint8_t { kKey, kPattern, kParent, kRoot, kOwnKey };
    Type type = Type::kKey;
    std::string key;  // Or an array's index.
    Pattern pattern;
  };

  // The error gives the cause but no place.
  static absl::StatusOr<JsonPath> Parse(std::string_view text);

  std::string text;                             // As written. Empty if it was left out.
  std::vector<std::vector<Step>> alternatives;  // The first that finds a value is taken.
};

struct JsonMetric {
  std::string name;  // "*" takes its names from the keys that the path's last pattern matches.
  JsonPath path;
  Unit unit;
  std::optional<Better> better;
  std::optional<bool> noisy;
};

// One sort of row.
struct JsonRows {
  JsonPath rows;
  JsonPath name;
  JsonPath group;
  JsonPath variant;
  JsonPath failed;
  JsonPath cpu;
  std::vector<std::pair<JsonPath, Pattern>> when;
  std::vector<JsonMetric> metrics;
};

struct JsonLayout {
  std::vector<JsonRows> sorts;  // A row is of the first that finds a metric in it.
  std::string text;             // On one line, for people.

  bool empty() const { return sorts.empty(); }
};

// Reads the key `json`, if the mapping has it.
JsonLayout ReadJsonLayout(Mapping& parent);

// Reads the key `json`, or what would follow it. `origin` names it in errors.
absl::StatusOr<JsonLayout> ParseJsonLayout(const std::string& origin, std::string yaml);

}  // namespace noworse
