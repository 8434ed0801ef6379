// The messages of `cargo clippy --message-format json`, and of `rustc --error-format json`.

#include <optional>
#include <string_view>
#include <utility>

#include "base/text.h"
#include "io/files.h"
#include "io/json.h"
#include "model/findings.h"
#include "readers/findings/formats.h"
#include "readers/findings/position.h"

namespace noworse {
namespace cargo_json {
namespace {

// A span inside another crate's macro is placed where the project calls that.
std::optional<Json> PrimarySpan(Json spans) {
  const JsonRange all = *spans.Items();
  for (Json span : all) {
    if (!span["is_primary"].is_true()) continue;
    while (span["file_name"].text().find_first_of("/<") == 0 && span["expansion"]["span"].present())
      span = span["expansion"]["span"];
    return span;
  }
  return std::nullopt;
}

absl::Status ReadDiagnostic(Json message, FindingsBuilder& builder) {
  ASSIGN_OR_RETURN(const std::string_view level, message["level"].String());
  ASSIGN_OR_RETURN(const std::string_view text, message["message"].String());
  RETURN_IF_ERROR(message["spans"].Items().status());
  if (text.starts_with("aborting due to") || Contains(level, "internal"))
    return message.Fail(
        "the compiler stopped, so it has not found all; fix its errors, and pass `--cap-lints "
        "warn` if they are lints");
  const std::string_view rule = message["code"]["code"].text();
  const std::optional<Json> span = PrimarySpan(message["spans"]);
  // What has neither a rule nor a place only counts the others.
  if ((level != "warning" && level != "error") || (!span && rule.empty())) return absl::OkStatus();
  builder.StartPass();  // A library is checked again for its tests.
  const Json place = span.value_or(message);
  builder.Add(rule, place["file_name"].text(), PositionIn(place["line_start"].text()),
              PositionIn(place["column_start"].text()), text);
  return absl::OkStatus();
}

// Cargo spells files from the workspace's root, which is the crate's folder or one above it.
std::string RootOf(Json line) {
  std::string crate = FolderOf(line["manifest_path"].text());
  const std::optional<Json> span =
      line["message"]["spans"].is_array() ? PrimarySpan(line["message"]["spans"]) : std::nullopt;
  if (!span || !crate.starts_with('/') || (*span)["file_name"].text().starts_with('/')) return "";
  for (size_t end = crate.find('/', 1); end != std::string::npos; end = crate.find('/', end + 1)) {
    if (IsInside((*span)["file_name"].text(), std::string_view(crate).substr(end + 1)))
      return crate.substr(0, end);
  }
  return crate;
}

}  // namespace
}  // namespace cargo_json

bool IsCargoJson(std::string_view head) {
  head = SkipToJson(head);
  return HasJsonKey(head, "reason", "\"compiler-") ||
         HasJsonKey(head, "reason", "\"build-finished\"") ||
         HasJsonKey(head, "$message_type", "\"diagnostic\"");
}

absl::StatusOr<Run> ReadCargoJson(Input& input, const ReadOptions& /*options*/) {
  ASSIGN_OR_RETURN(const std::string_view head, input.Head(size_t{1} << 20));
  const bool is_cargos = HasJsonKey(head, "reason");
  FindingsBuilder builder(input.path());
  absl::Status end;
  std::string root;
  const auto read = [&](Json line) -> absl::Status {
    if (!is_cargos) return cargo_json::ReadDiagnostic(line, builder);
    const std::string_view reason = line["reason"].text();
    end = reason != "build-finished"
              ? line.Fail("the file is cut off before cargo's \"build-finished\"; run it again")
          : line["success"].is_true()
              ? absl::OkStatus()
              : line.Fail(
                    "the build failed, so not all crates were checked; fix its errors, and pass "
                    "`-- --cap-lints warn` if they are lints");
    if (reason == "build-finished") return end;
    if (root.empty() && line["manifest_path"].present()) root = cargo_json::RootOf(line);
    return reason == "compiler-message" ? cargo_json::ReadDiagnostic(line["message"], builder)
                                        : absl::OkStatus();
  };
  RETURN_IF_ERROR(VisitJson(input, is_cargos ? "reason" : "spans", read));
  RETURN_IF_ERROR(end);
  ASSIGN_OR_RETURN(Run run, std::move(builder).Finish());
  if (!root.empty()) run.roots = {root};
  return run;
}

}  // namespace noworse
