// Catch2's XML reporter, versions 2 and 3.

#include "model/traits.h"
#include "readers/benchmarks/formats.h"
#include "readers/benchmarks/results.h"
#include "readers/xml.h"

namespace noworse {
namespace catch2_xml {
namespace {

// The name of the root element that starts first in `text`, as a view of `text`, or nothing.
std::string_view FindRoot(std::string_view text) {
  for (size_t at = text.find("<Catch"); at != std::string_view::npos;
       at = text.find("<Catch", at + 1)) {
    const std::string_view name = text.substr(at + 1, std::string_view("Catch2TestRun ").size());
    const std::string_view root = name.substr(0, name.find_first_of(" \t\n>"));
    if (root == "Catch" || root == "Catch2TestRun") return root;
  }
  return {};
}

// Collects one document's benchmarks, each in the group "test case/section/section".
class Walker {
 public:
  Walker(Xml& xml, Results& results, bool with_loops)
      : xml_(xml), results_(results), with_loops_(with_loops) {}

  absl::Status Visit(pugi::xml_node node, int depth) {
    while (!scopes_.empty() && scopes_.back().depth >= depth) {
      group_.resize(scopes_.back().outer_group_bytes);
      scopes_.pop_back();
    }
    if (IsElement(node, "TestCase") || IsElement(node, "Section")) {
      scopes_.push_back({depth, group_.size(), node.attribute("filename").value(),
                         node.attribute("line").as_uint()});
      group_ += Cat(group_.empty() ? "" : "/", Trim(node.attribute("name").value()));
    }
    const bool is_wanted = IsElement(node, "BenchmarkResults") && !results_.builder().full();
    return is_wanted ? ReadBenchmark(node) : absl::OkStatus();
  }

  // What the instruments need to find each benchmark's loop.
  void AddLoops() {
    for (size_t i = 0; i < loops_.size(); ++i) {
      const auto& [row, node, mean] = loops_[i];
      const double samples = node.attribute("samples").as_double();
      const double iterations = samples * node.attribute("iterations").as_double();
      // Catch2 takes the cost of one reading off each sample. Its "resolution" is that cost.
      const double readings = samples * node.attribute("clockResolution").as_double();
      for (const auto& [metric, value] :
           {std::pair(kLoopIterations, iterations),
            std::pair(kLoopTime, mean * iterations + readings), std::pair(kLoopSamples, samples),
            std::pair(kLaterLoops, static_cast<double>(loops_.size() - 1 - i))})
        results_.Add(row, MeasureNamed(metric), value, xml_.PlaceOf(node));
    }
  }

 private:
  struct Loop {
    RowId row;
    pugi::xml_node node;
    double mean;
  };
  struct Scope {
    int depth;
    size_t outer_group_bytes;
    std::string_view file;
    uint32_t line;
  };

  absl::Status ReadBenchmark(const pugi::xml_node& node) {
    const std::string_view name = Trim(node.attribute("name").value());
    if (name.empty()) return xml_.PlaceOf(node).Fail("a benchmark has no name");
    const RowId row = results_.NumberedRow({name, group_});
    if (!scopes_.empty())
      results_.builder().SetPlace(row, scopes_.back().file, scopes_.back().line);
    const pugi::xml_node mean = node.child("mean");
    if (const pugi::xml_node failure = node.child("failed"); !failure.empty() || mean.empty()) {
      results_.Fail(row, xml_.PlaceOf(node).place(),
                    Because("failed", failure.attribute("message").value()));
      return absl::OkStatus();
    }
    if (!mean.next_sibling("mean").empty())
      return xml_.PlaceOf(mean).Fail("%s has two means", Quoted(name));
    const std::string_view text = Trim(mean.attribute("value").value());
    const std::optional<double> value = ParseNumber(text);
    if (!value)
      return xml_.PlaceOf(mean).Fail("expected a number as the mean, found %s", Quoted(text));
    results_.Add(row, MeasureOf(kTime, kNanoseconds), *value, xml_.PlaceOf(mean));
    if (with_loops_) loops_.push_back({row, node, *value});
    return absl::OkStatus();
  }

  Xml& xml_;
  Results& results_;
  bool with_loops_;
  std::vector<Loop> loops_;
  std::vector<Scope> scopes_;
  std::string group_;
};

absl::Status ReadDocument(std::string_view text, LinePlace start, const ReadOptions& options,
                          Results& results) {
  Xml xml(text, start);
  RETURN_IF_ERROR(xml.Parse());
  results.StartReport();
  Walker walker(xml, results, options.with_iterations);
  RETURN_IF_ERROR(xml.ForEachElement(std::bind_front(&Walker::Visit, &walker)));
  walker.AddLoops();
  return absl::OkStatus();
}

}  // namespace
}  // namespace catch2_xml

bool IsCatch2Xml(std::string_view head) {
  const std::string_view root = catch2_xml::FindRoot(head);
  return root == "Catch2TestRun" || (!root.empty() && Contains(head, "<TestCase"));
}

absl::StatusOr<Run> ReadCatch2Xml(Input& input, const ReadOptions& options) {
  ASSIGN_OR_RETURN(const std::string text, input.ReadText());
  Results results(input.path());
  std::string_view rest = text;
  LinePlace at = {input.path(), 1};
  const auto advance = [&](size_t bytes) {
    at.line += LineAt(rest, bytes) - 1;
    rest.remove_prefix(bytes);
  };
  for (auto root = catch2_xml::FindRoot(rest); !root.empty(); root = catch2_xml::FindRoot(rest)) {
    advance(root.data() - 1 - rest.data());
    const size_t end = rest.find('>', rest.find(Cat("</", root)));
    if (end == std::string_view::npos) {
      advance(TrimRight(rest).size());
      return CutOff(at, Cat("before </", root, ">"));
    }
    RETURN_IF_ERROR(catch2_xml::ReadDocument(rest.substr(0, end + 1), at, options, results));
    advance(end + 1);
  }
  if (const size_t stray = rest.find("<BenchmarkResults"); stray != std::string_view::npos) {
    advance(stray);
    return at.Fail("a benchmark stands outside any Catch2 report; the start of one is missing");
  }
  return std::move(results).Finish();
}

}  // namespace noworse
