// SARIF 2.1.0, as GitHub code scanning accepts it.

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/text.h"
#include "base/utf8.h"
#include "base/version.h"
#include "render/ci/results.h"
#include "render/formats.h"
#include "render/json/writer.h"
#include "render/sections.h"
#include "render/text/terminal.h"

namespace noworse::sarif {
namespace {

std::string UriOf(std::string_view path) {
  constexpr std::string_view kUnreserved = "-._~/";
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const char c : path) {
    if (IsLetter(c) || IsDigit(c) || kUnreserved.find(c) != std::string_view::npos) {
      uri += c;
    } else {
      absl::StrAppendFormat(&uri, "%%%02X", static_cast<unsigned char>(c));
    }
  }
  return uri;
}

// SARIF reads "{0}" as a placeholder and "[text](target)" as a link.
void WriteMessage(std::string_view key, std::string_view text, JsonWriter& json) {
  json.Key(key).Object([&] {
    json.Key("text").String(
        ReplaceAll(ReplaceAll(ReplaceAll(text, "{", "{{"), "}", "}}"), "](", "] ("));
  });
}

struct RuleText {
  std::string_view limit;
  std::string_view advice;
};

void WriteRule(std::string_view id, const RuleText& rule, JsonWriter& json) {
  constexpr size_t kLongestPart = 200;  // GitHub takes descriptions of 1,024 characters.
  const auto part = [](std::string_view text) {
    return std::string(Utf8Prefix(Printable(text), kLongestPart));
  };
  const bool error = id == kErrorRule;
  const std::string description =
      error ? "noworse could not judge this change"
            : Cat("Past the limit of ", part(id),
                  rule.limit.empty() ? "" : Cat(" (", part(rule.limit), ")"));
  std::string help = error ? "The message names the file, the cause and what to do."
                           : "Undo the regression or, if it is intended, accept it or waive it.";
  if (!rule.advice.empty()) help = Printable(rule.advice);
  json.Key("id").String(id);
  WriteMessage("shortDescription", description, json);
  WriteMessage("fullDescription", Cat(description, "."), json);
  WriteMessage("help", help, json);
}

void WriteTool(const Report& report, const std::vector<TrackedResult>& results, JsonWriter& json) {
  std::map<std::string_view, RuleText> rules;
  for (const RuleSummary& rule : report.rules) {
    if (!rule.id.empty()) rules.try_emplace(rule.id, RuleText{.limit = rule.limit});
  }
  for (const TrackedResult& result : results) {
    RuleText& rule = rules[result.rule];
    if (result.finding != nullptr && rule.advice.empty()) rule.advice = result.finding->advice;
  }
  json.Key("driver").Object([&] {
    json.Key("name").String("noworse");
    json.Key("version").String(Version());
    json.Key("rules").Array([&] {
      for (const auto& rule : rules) json.Object([&] { WriteRule(rule.first, rule.second, json); });
    });
  });
}

void WritePlace(const Anchor& anchor, JsonWriter& json) {
  json.Key("artifactLocation").Object([&] { json.Key("uri").String(UriOf(anchor.file)); });
  json.Key("region").Object([&] {
    json.Key("startLine").Number(anchor.line);
    json.Key("startColumn").Number(1);
    json.Key("endLine").Number(anchor.line);
    json.Key("endColumn").Number(2);
  });
}

void WriteResult(const TrackedResult& result, JsonWriter& json) {
  static constexpr std::array kLevels = {"error", "warning", "note"};
  json.Key("ruleId").String(result.rule);
  json.Key("level").String(kLevels[static_cast<size_t>(result.level)]);
  WriteMessage("message", result.message, json);
  json.Key("locations").Array([&] {
    json.Object(
        [&] { json.Key("physicalLocation").Object([&] { WritePlace(result.anchor, json); }); });
  });
  // Many findings may share their rule's line, so the line's own hash would not tell them apart.
  json.Key("partialFingerprints").Object([&] {
    json.Key("primaryLocationLineHash").String(Cat(result.fingerprint, ":1"));
  });
}

void WriteRun(const Report& report, JsonWriter& json) {
  const std::vector<TrackedResult> results = TrackedResultsOf(report);
  json.Key("tool").Object([&] { WriteTool(report, results, json); });
  json.Key("invocations").Array([&] {
    json.Object([&] { json.Key("executionSuccessful").Bool(report.errors.empty()); });
  });
  json.Key("results").Array([&] {
    for (const TrackedResult& result : results) json.Object([&] { WriteResult(result, json); });
  });
}

}  // namespace
}  // namespace noworse::sarif

namespace noworse {

void WriteSarif(const Report& report, std::ostream& out) {
  JsonWriter json(out);
  json.Object([&] {
    json.Key("$schema").String("https://json.schemastore.org/sarif-2.1.0.json");
    json.Key("version").String("2.1.0");
    json.Key("runs").Array([&] { json.Object([&] { sarif::WriteRun(report, json); }); });
  });
}

}  // namespace noworse
