#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "base/text.h"
#include "render/json/fields.h"
#include "render/json_tree.h"
#include "render/render.h"

namespace noworse::json_parse {
namespace {

constexpr Verdict LastOf(Verdict /*type*/) { return Verdict::kPass; }
constexpr Status LastOf(Status /*type*/) { return Status::kInfo; }
constexpr Change LastOf(Change /*type*/) { return Change::kRenamed; }
constexpr Better LastOf(Better /*type*/) { return Better::kNone; }

// What is wrong, and the way to it, built from the inside out.
struct Fault {
  std::string where;  // ".findings[3].status"
  std::string what;
};
using Outcome = std::optional<Fault>;

Outcome Expected(std::string_view what) { return Fault{.what = Cat("is not ", what)}; }

// Tools that hold every number as a float write 3 as 3.0.
std::string_view WithoutPointZero(std::string_view number) {
  ConsumeSuffix(number, ".0");
  return number;
}

// Reads a value into any type that json_fields.h describes.
class FieldReader {
 public:
  using Index = JsonTree::Index;
  using Type = JsonTree::Type;

  explicit FieldReader(const JsonTree& json) : json_(json) {}

  template <typename T>
  Outcome Read(Index value, T& into) const {
    if constexpr (std::is_enum_v<T>) {
      return ReadName(value, into);
    } else if constexpr (std::is_integral_v<T>) {
      return ReadNumber(value, into) && !json_.text(value).starts_with('-') ? std::nullopt
                                                                            : Expected("a count");
    } else {
      return ReadObject(value, into);
    }
  }

 private:
  Outcome Read(Index value, std::string& into) const {
    if (json_.type(value) != Type::kText) return Expected("text");
    into = json_.text(value);
    return std::nullopt;
  }

  Outcome Read(Index value, bool& into) const {
    into = json_.type(value) == Type::kTrue;
    return into || json_.type(value) == Type::kFalse ? std::nullopt : Expected("true or false");
  }

  Outcome Read(Index value, double& into) const {
    into = std::numeric_limits<double>::quiet_NaN();
    return IsNull(value) || ReadNumber(value, into) ? std::nullopt : Expected("a number");
  }

  template <typename T>
  Outcome Read(Index value, std::optional<T>& into) const {
    return IsNull(value) ? std::nullopt : Read(value, into.emplace());
  }

  template <typename T>
  Outcome Read(Index list, std::vector<T>& into) const {
    if (json_.type(list) != Type::kList) return Expected("a list");
    for (Index value = list + 1; value < json_.After(list); value = json_.After(value)) {
      if (Outcome fault = Read(value, into.emplace_back())) {
        fault->where = Cat("[", std::to_string(into.size() - 1), "]", fault->where);
        return fault;
      }
    }
    return std::nullopt;
  }

  bool IsNull(Index value) const { return json_.type(value) == Type::kNull; }

  bool ReadNumber(Index value, auto& into) const {
    const std::string_view text = WithoutPointZero(json_.text(value));
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), into);
    return json_.type(value) == Type::kNumber && error == std::errc() &&
           end == text.data() + text.size();
  }

  template <typename T>
  Outcome ReadName(Index value, T& into) const {
    for (int i = 0; i <= static_cast<int>(LastOf(T{})); ++i) {
      into = static_cast<T>(i);
      if (NameOf(into) == json_.text(value)) return std::nullopt;
    }
    return Fault{.what =
                     Cat("is ", Quoted(json_.text(value)), ", which this version does not know")};
  }

  Outcome ReadObject(Index object, auto& into) const {
    if (json_.type(object) != Type::kObject) return Expected("an object");
    Outcome fault;
    json_fields::Fields(into, [&](std::string_view key, auto& member,
                                  json_fields::Presence presence = json_fields::kOptional) {
      if (fault) return;
      const std::vector<Index> found = json_.Find(object, key);
      if (found.size() > 1) {
        fault = Fault{.what = "is given twice"};
      } else if (found.empty()) {
        if (presence == json_fields::kRequired) fault = Fault{.what = "is missing"};
      } else if (!IsNull(found[0]) || presence != json_fields::kNullIfEmpty) {
        fault = this->Read(found[0], member);
      }
      if (fault) fault->where = Cat(".", key, fault->where);
    });
    return fault;
  }

  const JsonTree& json_;
};

}  // namespace
}  // namespace noworse::json_parse

namespace noworse {

absl::StatusOr<Report> ParseJsonReport(std::string_view path, const std::string& text) {
  constexpr std::string_view kRemedy = "give a file written by --format json or --report json=FILE";
  if (Trim(text).empty()) return Error("%s: the file is empty; %s", path, kRemedy);
  JsonTree json;
  if (const std::optional<JsonTree::Fault> fault = json.Parse(text)) {
    const std::string_view before = TrimRight(text).substr(0, fault->offset);
    return Error("%s:%d: %s; %s", path, 1 + std::ranges::count(before, '\n'), fault->cause,
                 kRemedy);
  }
  const std::vector<JsonTree::Index> schema = json.Find(JsonTree::kRoot, "schema");
  if (schema.size() != 1 || json.Find(JsonTree::kRoot, "verdict").empty()) {
    return Error("%s: this is not a noworse report; %s", path, kRemedy);
  }
  if (json_parse::WithoutPointZero(json.text(schema[0])) != std::to_string(json_fields::kSchema)) {
    return Error(
        "%s: the report has schema %s, and this noworse reads schema %d; use one version "
        "for both steps",
        path, Quoted(json.text(schema[0])), json_fields::kSchema);
  }
  Report report;
  if (const auto fault = json_parse::FieldReader(json).Read(JsonTree::kRoot, report)) {
    return Error("%s: %s %s; %s", path, fault->where.substr(1), fault->what, kRemedy);
  }
  for (Finding& finding : report.findings) {
    // Null stood for a change without bound, as from a baseline of 0.
    if (std::isnan(finding.severity)) finding.severity = std::numeric_limits<double>::infinity();
  }
  return report;
}

}  // namespace noworse
