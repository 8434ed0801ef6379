// The durations of tests, in JUnit's XML.

#include "readers/benchmarks/formats.h"
#include "readers/benchmarks/results.h"
#include "readers/xml.h"

namespace noworse {
namespace junit_input {
namespace {

// Why the test's time says nothing; empty if it ran and passed.
std::string_view WhyUntimed(pugi::xml_node test) {
  const std::string_view status = test.attribute("status").value();
  if (!test.child("skipped").empty() || status == "disabled" || status == "notrun" ||
      status == "skipped")
    return "was skipped";
  if (!test.child("failure").empty() || !test.child("error").empty() || status == "fail")
    return "failed";
  return test.attribute("time").empty() ? "has no time" : "";
}

absl::Status ReadTest(pugi::xml_node test, const LinePlace& at, Results& results) {
  const std::string_view name = Trim(test.attribute("name").value());
  const char* suite = test.parent().attribute("name").value();
  const RowId row = results.NumberedRow(
      {name.empty() ? "(no name)" : name, Trim(test.attribute("classname").as_string(suite))});
  results.builder().SetPlace(row, test.attribute("file").value(), test.attribute("line").as_uint());
  if (const std::string_view why = WhyUntimed(test); !why.empty()) {
    results.Fail(row, at.place(), std::string(why));
    return absl::OkStatus();
  }
  // Some locales write a decimal comma, and Surefire marks thousands only beside a point.
  const std::string_view text = Trim(test.attribute("time").value());
  const std::optional<double> seconds =
      ParseLocalNumber(text, Contains(text, ".") ? DecimalMark::kPoint : DecimalMark::kComma);
  if (!seconds) return at.Fail("expected seconds as the time, found %s", Quoted(text));
  results.Add(row, MeasureOf(kTime, kNanoseconds, kNanosecondsPerSecond), *seconds, at);
  return absl::OkStatus();
}

}  // namespace
}  // namespace junit_input

bool IsJunitXml(std::string_view head) {
  const std::string_view root = XmlRootOf(head);
  return root == "testsuites" || root == "testsuite";
}

absl::StatusOr<Run> ReadJunitXml(Input& input, const ReadOptions& /*options*/) {
  ASSIGN_OR_RETURN(const std::string text, input.ReadText());
  Xml xml(text, {input.path(), 1});
  RETURN_IF_ERROR(xml.Parse());
  Results results(input.path());
  RETURN_IF_ERROR(xml.ForEachElement([&](pugi::xml_node element, int depth) {
    if (depth == 0) results.StartReport();
    if (!IsElement(element, "testcase")) return absl::OkStatus();
    return junit_input::ReadTest(element, xml.PlaceOf(element), results);
  }));
  return std::move(results).Finish();
}

}  // namespace noworse
