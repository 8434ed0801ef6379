// SARIF 2.1.

#include <algorithm>

#include "base/text.h"
#include "io/json.h"
#include "model/findings.h"
#include "readers/findings/formats.h"
#include "readers/findings/position.h"

namespace noworse {
namespace sarif_input {
namespace {

// Nothing for what is no array.
std::vector<Json> ItemsIn(Json array) {
  std::vector<Json> items;
  if (!array.is_array()) return items;
  const JsonRange range = *array.Items();
  for (const Json item : range) items.push_back(item);
  return items;
}

std::string PathOfUri(std::string_view uri) {
  if (ConsumePrefix(uri, "file:") && ConsumePrefix(uri, "//")) ConsumePrefix(uri, "localhost");
  if (uri.size() > 2 && uri[0] == '/' && uri[2] == ':') uri.remove_prefix(1);  // "/C:/src"
  std::string path(ConsumeUntil(uri, '%'));
  while (!uri.empty()) {
    const std::optional<uint64_t> byte =
        uri.size() >= 2 ? ParseUnsigned(uri.substr(0, 2), 16) : std::nullopt;
    path += static_cast<char>(byte.value_or('%'));
    uri.remove_prefix(byte ? 2 : 0);
    path += ConsumeUntil(uri, '%');
  }
  return path;
}

// Whether the result is a problem that is there now, and that nobody has suppressed.
bool IsOpen(Json result) {
  const std::string_view kind = result["kind"].text();
  if (kind == "pass" || kind == "notApplicable" || kind == "informational") return false;
  return result["baselineState"].text() != "absent" &&
         std::ranges::none_of(ItemsIn(result["suppressions"]), [](Json suppression) {
           const std::string_view status = suppression["status"].text();
           return status.empty() || status == "accepted";
         });
}

// One entry of `runs`.
class RunReader {
 public:
  RunReader(Json run, FindingsBuilder& builder)
      : run_(run),
        rules_(ItemsIn(run["tool"]["driver"]["rules"])),
        artifacts_(ItemsIn(run["artifacts"])),
        builder_(builder) {}

  absl::Status Read() {
    builder_.StartPass();
    const Json results = run_["results"];
    if (!results.present())
      return results.Fail("the run has no \"results\", so its tool did not finish");
    RETURN_IF_ERROR(ForEachItem(results, [&](Json result) {
      if (IsOpen(result)) AddResult(result);
      return result.Members().status();
    }));
    for (const Json invocation : ItemsIn(run_["invocations"])) {
      const Json success = invocation["executionSuccessful"];
      // ESLint's run is no success when it cannot parse one file, though it has read all others.
      if (!AddToolErrors(invocation) && success.is_false())
        return success.Fail("the tool says that it failed; fix that, and run it again");
    }
    return absl::OkStatus();
  }

 private:
  // The member `key` of the item that `index` names.
  static std::optional<Json> Referred(const std::vector<Json>& items, Json index,
                                      std::string_view key) {
    const uint64_t at = ParseUnsigned(index.text()).value_or(items.size());
    return at < items.size() ? std::optional(items[at][key]) : std::nullopt;
  }

  void Add(std::string_view rule, Json entry) {
    const std::vector<Json> locations = ItemsIn(entry["locations"]);
    const Json place = (locations.empty() ? entry : locations[0])["physicalLocation"];
    Json artifact = place["artifactLocation"];
    if (!artifact["uri"].present())
      artifact = Referred(artifacts_, artifact["index"], "location").value_or(artifact);
    const Json message = entry["message"];
    const Json region = place["region"];
    builder_.Add(rule, PathOfUri(artifact["uri"].text()), PositionIn(region["startLine"].text()),
                 PositionIn(region["startColumn"].text()),
                 message[message["text"].present() ? "text" : "id"].text());
  }

  void AddResult(Json result) {
    Json id = result["ruleId"];
    if (!id.present()) id = result["rule"]["id"];
    if (!id.present()) id = Referred(rules_, result["ruleIndex"], "id").value_or(id);
    // GCC puts the level where there is no rule.
    const bool is_level = id.text() == "warning" || id.text() == "error";
    if (id.text() != "note") Add(is_level ? "" : id.text(), result);
  }

  // A file that the tool could not parse has no results, and must not pass for a clean one. Returns
  // whether there are errors, and each is of one file.
  bool AddToolErrors(Json invocation) {
    std::optional<bool> are_located;
    for (const char* key : {"toolExecutionNotifications", "toolConfigurationNotifications"}) {
      for (const Json notification : ItemsIn(invocation[key])) {
        if (notification["level"].text() != "error") continue;
        Add("(tool error)", notification);
        are_located = are_located.value_or(true) && !ItemsIn(notification["locations"]).empty();
      }
    }
    return are_located.value_or(false);
  }

  Json run_;
  std::vector<Json> rules_;
  std::vector<Json> artifacts_;
  FindingsBuilder& builder_;
};

}  // namespace
}  // namespace sarif_input

bool IsSarif(std::string_view head) {
  head = SkipToJson(head);
  return HasJsonKey(head, "runs", "[") &&
         (HasJsonKey(head, "driver", "{") || HasJsonKey(head, "physicalLocation", "{") ||
          HasJsonKey(head, "version", "\"2.1.0\""));
}

absl::StatusOr<Run> ReadSarif(Input& input, const ReadOptions& /*options*/) {
  FindingsBuilder builder(input.path());
  std::vector<std::string> roots;
  const auto read_run = [&](Json run) {
    if (const absl::StatusOr<JsonRange> bases = run["originalUriBaseIds"].Members(); bases.ok()) {
      for (const Json base : *bases) roots.push_back(sarif_input::PathOfUri(base["uri"].text()));
    }
    return sarif_input::RunReader(run, builder).Read();
  };
  RETURN_IF_ERROR(VisitJson(input, "runs", [&](Json root) {
    if (root["runs"].is_array() && root["runs"].Items()->empty())
      return root["runs"].Fail("it has no run, so no tool has looked at the code");
    return ForEachItem(root["runs"], read_run);
  }));
  ASSIGN_OR_RETURN(Run run, std::move(builder).Finish());
  run.roots = std::move(roots);
  return run;
}

}  // namespace noworse
