// Cobertura's and JaCoCo's XML. Both count a line's branches without naming them, so the covered
// ones are taken to be its first. Of several shards, the one that covers most of a line then
// counts.

#include <algorithm>
#include <map>

#include "base/limits.h"
#include "model/coverage.h"
#include "model/names.h"
#include "readers/coverage/formats.h"
#include "readers/xml.h"

namespace noworse {
namespace xml_coverage {
namespace {

class Reader {
 public:
  Reader(const std::string& path, std::string_view text)
      : path_(path), xml_(text, {path, 1}), builder_(path) {}

  using Visit = absl::Status (Reader::*)(pugi::xml_node);
  absl::StatusOr<Run> Read(Visit visit) && {
    RETURN_IF_ERROR(xml_.Parse());
    RETURN_IF_ERROR(xml_.ForEachElement(
        [&](pugi::xml_node element, int /*depth*/) { return (this->*visit)(element); }));
    if (stated_lines_ > listed_lines_) {
      return Error(
          "%s:1: it states %d lines, but lists only %d; coverage.py drops files of the same name "
          "under two `source` folders, so give it one that holds both",
          path_, stated_lines_, listed_lines_);
    }
    AddJacocoFiles();
    ASSIGN_OR_RETURN(Run run, std::move(builder_).Finish());
    run.roots = std::move(roots_);
    return run;
  }

  absl::Status VisitCobertura(pugi::xml_node element) {
    if (IsElement(element, "source")) roots_.emplace_back(Trim(element.child_value()));
    if (IsElement(element, "coverage"))
      stated_lines_ = element.attribute("lines-valid").as_ullong();
    if (!IsElement(element, "class")) return absl::OkStatus();
    const std::string_view name = Trim(element.attribute("filename").value());
    if (name.empty()) return xml_.PlaceOf(element).Fail("a class has no filename");
    // Two classes may each have branches on one line.
    const uint32_t first_key = HashText(element.attribute("name").value());
    FileCoverage file;
    for (const pugi::xml_node line : LinesOfClass(element)) {
      ASSIGN_OR_RETURN(const uint32_t number, xml_.CountIn(line, "number"));
      ASSIGN_OR_RETURN(const uint64_t hits, xml_.CountIn(line, "hits"));
      file.lines.push_back({number, 0, hits > 0});
      RETURN_IF_ERROR(ReadConditions(line, {number, first_key & INT32_MAX}, file));
    }
    listed_lines_ += file.lines.size();
    builder_.Add({name}, std::move(file));
    return absl::OkStatus();
  }

  // Classes share lines, so only a `sourcefile` has each once.
  absl::Status VisitJacoco(pugi::xml_node element) {
    if (IsElement(element, "class") && !element.child("lines").empty())
      return xml_.PlaceOf(element).Fail(
          "gcovr's JaCoCo report does not say which lines ran; run it with --cobertura FILE");
    if (!IsElement(element, "sourcefile")) return absl::OkStatus();
    const std::string_view package = element.parent().attribute("name").value();
    const std::string_view name = element.attribute("name").value();
    if (name.empty()) return xml_.PlaceOf(element).Fail("a sourcefile has no name");
    FileCoverage file;
    for (const pugi::xml_node line : element.children("line")) {
      ASSIGN_OR_RETURN(const uint32_t number, xml_.CountIn(line, "nr"));
      ASSIGN_OR_RETURN(const uint64_t instructions, xml_.CountIn(line, "ci"));
      ASSIGN_OR_RETURN(const uint64_t covered, xml_.CountIn(line, "cb"));
      ASSIGN_OR_RETURN(const uint64_t missed, xml_.CountIn(line, "mb"));
      file.lines.push_back({number, 0, instructions > 0});
      RETURN_IF_ERROR(AddBranches(line, {number}, covered, covered + missed, file));
    }
    const pugi::xml_node counter = element.find_child_by_attribute("counter", "type", "LINE");
    const uint64_t stated =
        counter.attribute("missed").as_ullong() + counter.attribute("covered").as_ullong();
    if (stated > file.lines.size())
      return xml_.PlaceOf(counter).Fail("%s has a counter of %d lines, but lists %d as <line>",
                                        Quoted(name), stated, file.lines.size());
    const pugi::xml_node group = element.parent().parent();
    jacoco_files_.push_back({IsElement(group, "group") ? group.attribute("name").value() : "",
                             Cat(package, package.empty() ? "" : "/", name), std::move(file)});
    return absl::OkStatus();
  }

 private:
  // A class's methods repeat its lines, unless it lists none of its own.
  static std::vector<pugi::xml_node> LinesOfClass(pugi::xml_node element) {
    std::vector<pugi::xml_node> lines;
    const auto add = [&](pugi::xml_node holder) {
      for (const pugi::xml_node line : holder.child("lines").children("line"))
        lines.push_back(line);
    };
    add(element);
    if (lines.empty()) std::ranges::for_each(element.child("methods").children("method"), add);
    return lines;
  }

  // "50% (1/2)"
  absl::Status ReadConditions(pugi::xml_node line, Probe first, FileCoverage& file) {
    const std::string_view text = line.attribute("condition-coverage").value();
    if (!Contains(text, "(")) return absl::OkStatus();
    std::string_view rest = text.substr(text.find('(') + 1);
    const std::optional<uint64_t> covered = ParseUnsigned(Trim(ConsumeUntil(rest, '/')));
    const std::optional<uint64_t> all = ParseUnsigned(Trim(ConsumeUntil(rest, ')')));
    if (covered && all) return AddBranches(line, first, *covered, *all, file);
    return xml_.PlaceOf(line).Fail("expected branches such as \"50%% (1/2)\", found %s",
                                   Quoted(text));
  }

  absl::Status AddBranches(pugi::xml_node line, Probe first, uint64_t covered, uint64_t all,
                           FileCoverage& file) {
    constexpr uint64_t kMostOnALine = 100'000;
    branches_ += all;
    if (covered > all || all > kMostOnALine || branches_ > limits::kProbes)
      return xml_.PlaceOf(line).Fail("%d of %d branches are more than there can be", covered, all);
    for (uint32_t i = 0; i < all; ++i)
      file.branches.push_back({first.line, (first.key + i) & INT32_MAX, i < covered});
    return absl::OkStatus();
  }

  struct JacocoFile {
    std::string module;
    std::string name;
    FileCoverage coverage;
  };

  // A name need be unique only within its module, which then becomes part of it.
  void AddJacocoFiles() {
    std::map<std::string_view, Names> modules;
    for (const JacocoFile& file : jacoco_files_) modules[file.name].insert(file.module);
    for (JacocoFile& file : jacoco_files_)
      builder_.Add({modules[file.name].size() > 1 ? Cat(file.module, "/", file.name) : file.name},
                   std::move(file.coverage));
  }

  const std::string& path_;
  std::vector<JacocoFile> jacoco_files_;
  uint64_t stated_lines_ = 0;
  uint64_t listed_lines_ = 0;
  Xml xml_;
  CoverageBuilder builder_;
  std::vector<std::string> roots_;
  uint64_t branches_ = 0;
};

absl::StatusOr<Run> Read(Input& input, Reader::Visit visit) {
  ASSIGN_OR_RETURN(const std::string text, input.ReadText());
  return Reader(input.path(), text).Read(visit);
}

}  // namespace
}  // namespace xml_coverage

bool IsCobertura(std::string_view head) {
  return XmlRootOf(head) == "coverage" &&
         (Contains(head, "<packages") || Contains(head, "line-rate"));
}

absl::StatusOr<Run> ReadCobertura(Input& input, const ReadOptions& /*options*/) {
  return xml_coverage::Read(input, &xml_coverage::Reader::VisitCobertura);
}

bool IsJacoco(std::string_view head) {
  return XmlRootOf(head) == "report" && (Contains(head, "JACOCO") || Contains(head, "<package "));
}

absl::StatusOr<Run> ReadJacoco(Input& input, const ReadOptions& /*options*/) {
  return xml_coverage::Read(input, &xml_coverage::Reader::VisitJacoco);
}

}  // namespace noworse
