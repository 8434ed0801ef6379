// golangci-lint's JSON.

#include <string_view>
#include <utility>

#include "base/text.h"
#include "io/json.h"
#include "model/findings.h"
#include "readers/findings/formats.h"
#include "readers/findings/position.h"

namespace noworse {

bool IsGolangciJson(std::string_view head) {
  head = SkipToJson(head);
  return HasJsonKey(head, "Issues") &&
         (HasJsonKey(head, "FromLinter", "\"") || HasJsonKey(head, "Report", "{"));
}

absl::StatusOr<Run> ReadGolangciJson(Input& input, const ReadOptions& /*options*/) {
  FindingsBuilder builder(input.path());
  const auto read_issue = [&](Json issue) -> absl::Status {
    ASSIGN_OR_RETURN(const std::string_view linter, issue["FromLinter"].String());
    ASSIGN_OR_RETURN(const std::string_view text, issue["Text"].String());
    const Json place = issue["Pos"];
    ASSIGN_OR_RETURN(const std::string_view file, place["Filename"].String());
    if (linter == "typecheck")
      return issue.Fail("the code does not compile, so the linters did not run: %s", Quoted(text));
    builder.Add(linter, file, PositionIn(place["Line"].text()), PositionIn(place["Column"].text()),
                text);
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(VisitJson(input, "Issues", [&](Json root) {
    if (const Json error = root["Report"]["Error"]; !error.text().empty())
      return error.Fail("the tool says that it failed: %s; fix that, and run it again",
                        Quoted(error.text()));
    builder.StartPass();
    return root["Issues"].is_null() ? absl::OkStatus() : ForEachItem(root["Issues"], read_issue);
  }));
  return std::move(builder).Finish();
}

}  // namespace noworse
