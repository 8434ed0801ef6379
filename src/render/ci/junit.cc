// JUnit XML, with a suite for each rule and a test case for each violation.

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "base/text.h"
#include "base/utf8.h"
#include "model/rows.h"
#include "render/formats.h"
#include "render/sections.h"
#include "render/wording.h"

namespace noworse::junit {
namespace {

struct Case {
  std::string name;
  std::string_view outcome;  // The child element; empty for a plain pass.
  std::string message;
  std::string body;
};

// The test cases by suite, which is named after a rule, its source and its testbed.
using Suites = std::map<std::string, std::vector<Case>>;

// SafeForLog() also removes every character that XML forbids.
std::string Escaped(std::string_view text) {
  const std::string escaped = ReplaceAll(SafeForLog(text), "&", "&amp;");
  return ReplaceAll(ReplaceAll(ReplaceAll(escaped, "<", "&lt;"), ">", "&gt;"), "\"", "&quot;");
}

std::string Attribute(std::string_view key, std::string_view value) {
  return Cat(" ", key, "=\"", Escaped(Printable(value)), "\"");
}

std::string SuiteName(std::string_view source, std::string_view rule, std::string_view testbed) {
  return OnTestbed(Cat(source, source.empty() ? "" : ".", rule), testbed);
}

// JUnit has no warnings, so a warning is a test that passes with output.
std::string_view OutcomeOf(Section section, bool strict) {
  if (section == Section::kFailed || (strict && section == Section::kInconclusive))
    return "failure";
  return section == Section::kWarned ? "system-out" : "skipped";
}

Suites SuitesOf(const Report& report) {
  Suites suites;
  for (const std::string& error : report.errors) {
    suites["noworse"].push_back(
        {"could not judge", "error", error.substr(0, error.find('\n')), error});
  }
  const Sections sections(report, Sections::kViolations);
  for (const Section section : kSections) {
    if (!HoldsViolations(section)) break;
    for (const Entry& entry : sections[section]) {
      const Finding& f = *entry.finding;
      // The name holds no line number, so that a test keeps its history when code moves.
      suites[SuiteName(f.source, f.rule, f.testbed)].push_back(
          {Cat(Describe({f.name, f.group, f.variant}), " ", f.metric),
           OutcomeOf(section, report.strict), SentenceOf(f),
           Join(sections.Explanation(entry), "\n")});
    }
  }
  for (const RuleSummary& rule : report.rules) {
    if (rule.checked <= rule.failed + rule.warned + rule.inconclusive + rule.waived) continue;
    suites[SuiteName(rule.source, rule.id, rule.testbed)].push_back({"series within the limit"});
  }
  if (suites.empty()) suites["noworse"].push_back({"verdict"});
  return suites;
}

struct Counts {
  size_t tests = 0;
  size_t failures = 0;
  size_t errors = 0;
  size_t skipped = 0;

  void Add(const std::vector<Case>& cases) {
    tests += cases.size();
    failures += std::ranges::count(cases, "failure", &Case::outcome);
    errors += std::ranges::count(cases, "error", &Case::outcome);
    skipped += std::ranges::count(cases, "skipped", &Case::outcome);
  }
  std::string Attributes() const {
    return absl::StrFormat(R"( tests="%d" failures="%d" errors="%d" skipped="%d" time="0")", tests,
                           failures, errors, skipped);
  }
};

std::string OutcomeElement(const Case& test) {
  std::string attributes;
  if (test.outcome != "system-out") attributes = Attribute("message", test.message);
  if (test.outcome == "failure") attributes += Attribute("type", "regression");
  if (test.outcome == "error") attributes += Attribute("type", "error");
  return Cat("<", test.outcome, attributes, ">", Escaped(test.body), "</", test.outcome, ">");
}

void WriteSuite(const std::string& name, const std::vector<Case>& cases, std::ostream& out) {
  Counts counts;
  counts.Add(cases);
  out << "  <testsuite" << Attribute("name", name) << counts.Attributes() << ">\n";
  std::map<std::string, size_t> uses;
  for (const Case& test : cases) {
    const size_t use = ++uses[Printable(test.name)];
    out << "    <testcase" << Attribute("classname", name)
        << Attribute("name", use == 1 ? test.name : Cat(test.name, " (", std::to_string(use), ")"))
        << " time=\"0\"";
    if (test.outcome.empty()) {
      out << "/>\n";
    } else {
      out << ">\n      " << OutcomeElement(test) << "\n    </testcase>\n";
    }
  }
  out << "  </testsuite>\n";
}

}  // namespace
}  // namespace noworse::junit

namespace noworse {

void WriteJunit(const Report& report, std::ostream& out) {
  const junit::Suites suites = junit::SuitesOf(report);
  junit::Counts counts;
  for (const auto& [name, cases] : suites) counts.Add(cases);
  out << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      << "<testsuites name=\"noworse\"" << counts.Attributes() << ">\n";
  for (const auto& [name, cases] : suites) junit::WriteSuite(name, cases, out);
  out << "</testsuites>\n";
}

}  // namespace noworse
