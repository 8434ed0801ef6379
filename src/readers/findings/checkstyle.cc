// Checkstyle's XML, which many other linters write too.

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/text.h"
#include "model/findings.h"
#include "readers/findings/formats.h"
#include "readers/findings/position.h"
#include "readers/xml.h"

namespace noworse {
namespace checkstyle {
namespace {

// "com.puppycrawl.tools.checkstyle.checks.coding.MagicNumberCheck" is "MagicNumber" in a
// configuration.
std::string_view RuleOf(std::string_view source) {
  if (!source.starts_with("com.puppycrawl.")) return source;
  source.remove_prefix(source.rfind('.') + 1);
  ConsumeSuffix(source, "Check");
  return source;
}

}  // namespace
}  // namespace checkstyle

bool IsCheckstyle(std::string_view head) { return XmlRootOf(head) == "checkstyle"; }

absl::StatusOr<Run> ReadCheckstyle(Input& input, const ReadOptions& /*options*/) {
  ASSIGN_OR_RETURN(const std::string text, input.ReadText());
  Xml xml(text, {input.path(), 1});
  RETURN_IF_ERROR(xml.Parse());
  FindingsBuilder builder(input.path());
  std::vector<std::string> clean_files;
  RETURN_IF_ERROR(xml.ForEachElement([&](pugi::xml_node element, int /*depth*/) {
    const auto value = [&](const char* name) { return Trim(element.attribute(name).value()); };
    const std::string_view file = Trim(element.parent().attribute("name").value());
    if (IsElement(element, "file")) {
      builder.StartPass();
      if (element.child("error").empty()) clean_files.emplace_back(value("name"));
    } else if (IsElement(element, "exception")) {
      builder.Add(kToolError, file, 0, 0, element.child_value());
    } else if (IsElement(element, "error") && value("severity") != "ignore") {
      if (!IsElement(element.parent(), "file") || element.attribute("message").empty())
        return xml.PlaceOf(element).Fail("expected an <error> with a message, inside a <file>");
      builder.Add(checkstyle::RuleOf(value("source")), file, PositionIn(value("line")),
                  PositionIn(value("column")), value("message"));
    } else if (!IsElement(element, "error") && !IsElement(element, "checkstyle")) {
      return xml.PlaceOf(element).Fail(
          "<%s> is no part of Checkstyle's format, and may hide findings", element.name());
    }
    return absl::OkStatus();
  }));
  ASSIGN_OR_RETURN(Run run, std::move(builder).Finish());
  run.clean_files = std::move(clean_files);
  return run;
}

}  // namespace noworse
