#include "init/naming.h"

#include <map>
#include <set>

#include "absl/strings/str_format.h"
#include "base/text.h"
#include "config/slug.h"
#include "io/files.h"

namespace noworse {
namespace {

// The part of the path's folder that is above all that a build writes.
std::string ServiceOf(const std::string& path) {
  constexpr std::string_view kOutputs =
      " build out output dist target bin obj tmp artifacts report reports results metrics "
      "measurements profiles timings coverage bench benchmarks perf test tests ";
  std::string service;
  const std::string folder = FolderOf(path);
  for (const std::string_view part : Split(folder, '/')) {
    const std::string word = Lower(part.substr(0, part.find_first_of("-_")));
    if (part.starts_with('.') || Contains(part, "*") || Contains(kOutputs, Cat(" ", word, " ")))
      break;
    service = JoinPath(service, part);
  }
  return service;
}

// What tells a source from others of its kind: its file's name, or its files' folder.
std::string DistinguishingWord(const PlannedSource& source) {
  const std::string& path = source.files.front();
  const bool is_one_file = source.files.size() == 1 && !Contains(path, "*");
  const std::string name = Lower(FileNameOf(is_one_file ? path : FolderOf(path)));
  return Slug(name.substr(0, name.find('.')));
}

// Slugs may be long, and a source's name may not.
std::string WithPrefix(std::string_view prefix, const std::string& name) {
  constexpr size_t kLongestPart = 28;
  return Cat(prefix.substr(0, kLongestPart), prefix.empty() ? "" : "-",
             name.substr(0, kLongestPart));
}

}  // namespace

void NameSources(std::vector<PlannedSource>& sources, std::span<const Source> existing) {
  std::set<std::string> services;
  std::set<std::string> taken;
  for (const Source& source : existing) {
    services.insert(ServiceOf(source.files.front()));
    taken.insert(Lower(source.name));
  }
  for (const PlannedSource& source : sources) services.insert(ServiceOf(source.files.front()));

  std::map<std::pair<std::string, std::string>, int> uses;
  for (PlannedSource& source : sources) {
    if (services.size() > 1) source.service = ServiceOf(source.files.front());
    ++uses[{source.service, source.name}];
  }
  for (PlannedSource& source : sources) {
    const std::string service = Slug(Lower(FileNameOf(source.service)));
    std::string stem = source.name;
    const bool is_shared =
        uses[{source.service, stem}] > 1 || taken.contains(WithPrefix(service, stem));
    const std::string word = is_shared ? DistinguishingWord(source) : "";
    if (!word.empty()) stem = Contains(word, stem) ? word : Cat(stem, "-", word);
    source.name = stem = WithPrefix(service, stem);
    for (int number = 2; !taken.insert(source.name).second; ++number)
      source.name = absl::StrFormat("%s-%d", stem, number);
  }
}

}  // namespace noworse
