// Reads back a report that was written as JSON, for `noworse report`.

#include <cmath>
#include <limits>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "base/memory.h"
#include "base/text.h"
#include "io/json.h"
#include "render/json/fields.h"
#include "render/render.h"

namespace noworse {
namespace {

constexpr Verdict LastOf(Verdict /*type*/) { return Verdict::kPass; }
constexpr Status LastOf(Status /*type*/) { return Status::kInfo; }
constexpr Change LastOf(Change /*type*/) { return Change::kRenamed; }
constexpr Better LastOf(Better /*type*/) { return Better::kNone; }

// Reads a value into any type that fields.h describes.
struct FieldReader {
  static absl::Status Read(Json value, std::string& into) {
    ASSIGN_OR_RETURN(into, value.String());
    return absl::OkStatus();
  }

  static absl::Status Read(Json value, bool& into) {
    into = value.is_true();
    return into || value.is_false() ? absl::OkStatus() : value.Expected("true or false");
  }

  static absl::Status Read(Json value, double& into) {
    into = value.is_number() ? value.Number().value_or(NAN) : NAN;
    return value.is_null() || std::isfinite(into) ? absl::OkStatus() : value.Expected("a number");
  }

  static absl::Status Read(Json value, Interval& into) {
    std::vector<double> ends;
    RETURN_IF_ERROR(Read(value, ends));
    if (ends.size() != 2) return value.Expected("two numbers");
    into = {ends[0], ends[1]};
    return absl::OkStatus();
  }

  template <typename T>
  static absl::Status Read(Json value, std::optional<T>& into) {
    return value.is_null() ? absl::OkStatus() : Read(value, into.emplace());
  }

  template <typename T>
  static absl::Status Read(Json list, std::vector<T>& into) {
    ASSIGN_OR_RETURN(const JsonRange items, list.Items());
    into.reserve(into.size() + items.size());
    for (const Json item : items) RETURN_IF_ERROR(Read(item, into.emplace_back()));
    return absl::OkStatus();
  }

  // Tools that hold every number as a float write 3 as 3.0.
  template <std::integral T>
  static absl::Status Read(Json value, T& into) {
    const double count = value.is_number() ? value.Number().value_or(-1) : -1;
    const bool fits = count >= 0 && count < std::ldexp(1, std::numeric_limits<T>::digits);
    if (!fits || count != std::floor(count)) return value.Expected("a count");
    into = static_cast<T>(count);
    return absl::OkStatus();
  }

  template <typename T>
    requires std::is_enum_v<T>
  static absl::Status Read(Json value, T& into) {
    for (int i = 0; i <= static_cast<int>(LastOf(T{})); ++i) {
      into = static_cast<T>(i);
      if (NameOf(into) == value.text()) return absl::OkStatus();
    }
    return value.Expected("a word that this version knows");
  }

  template <typename T>
  static absl::Status Read(Json object, T& into) {
    absl::Status status = object.Members().status();
    json_fields::Fields(into, [&](std::string_view key, auto& member,
                                  json_fields::Presence presence = json_fields::kOptional) {
      const Json value = object[key];
      const bool left_out = value.is_null()
                                ? presence == json_fields::kNullIfEmpty
                                : !value.present() && presence != json_fields::kRequired;
      if (status.ok() && !left_out) status = Read(value, member);
    });
    return status;
  }
};

}  // namespace

absl::StatusOr<Report> ParseJsonReport(std::string_view path, std::string text) {
  constexpr std::string_view kRemedy = "give a file written by --format json or --report json=FILE";
  if (Trim(text).empty()) return Error("%s: the file is empty; %s", path, kRemedy);
  const auto with_remedy = [&](const absl::Status& read) {
    return read.ok() ? read : Error("%s; %s", Message(read), kRemedy);
  };
  Report report;
  // Growing would move every finding several times. Room that is never used takes no memory.
  constexpr size_t kLeastUsualFindingBytes = 600;
  ReserveLarge(report.findings, text.size() / kLeastUsualFindingBytes);
  const auto read_finding = [&](Json item) {
    return with_remedy(FieldReader::Read(item, report.findings.emplace_back()));
  };
  const auto read_rest = [&](Json root) {
    const Json schema = root["schema"];
    if (!schema.present() || !root["verdict"].present()) {
      return Error("%s: this is not a noworse report; %s", path, kRemedy);
    }
    if (schema.Number().value_or(0) != json_fields::kSchema) {
      return Error(
          "%s: the report has schema %s, and this noworse reads schema %d; use one version "
          "for both steps",
          path, Quoted(schema.text()), json_fields::kSchema);
    }
    return with_remedy(FieldReader::Read(root, report));
  };
  RETURN_IF_ERROR(ParseJson(path, std::move(text), read_rest, "findings", read_finding));
  for (Finding& finding : report.findings) {
    // JSON has null for a change without bound, as from a baseline of 0.
    if (std::isnan(finding.rank)) finding.rank = std::numeric_limits<double>::infinity();
  }
  return report;
}

}  // namespace noworse
