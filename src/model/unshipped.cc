#include "model/unshipped.h"

#include <re2/re2.h>

#include <algorithm>

#include "base/text.h"
#include "model/file_roles.h"

namespace noworse {
namespace {

// `folder` is empty or ends in a slash.
bool IsTopOfPackage(const ProjectFiles& project, std::string_view folder) {
  return folder.empty() || std::ranges::any_of(kManifests, [&](std::string_view name) {
           return project.Has(Cat(folder, name));
         });
}

bool StartsAtTopOfPackage(const RE2& start, const ProjectFiles& project, std::string_view path,
                          size_t from) {
  for (size_t at = from; at < path.size(); ++at) {
    if ((at == 0 || path[at - 1] == '/') && RE2::PartialMatch(path.substr(at), start) &&
        IsTopOfPackage(project, path.substr(0, at)))
      return true;
  }
  return false;
}

}  // namespace

bool IsTestCode(const ProjectFiles& project, std::string_view path, size_t from) {
  static const RE2 kAnywhere(
      R"((^|/)((?i:(unit_?)?tests)|__(tests|mocks|fixtures)__|testdata|testFixtures|src/test|[\w.]*[a-z.]Tests)/|)"
      R"((^|/)(test_[^/]*|conftest\.py|tests\.\w+|Test[A-Z]\w*\.\w+)$|)"
      R"(([._-](unit)?(tests?|spec)|\.cy|[a-z0-9](Tests?|IT|TestCase))\.\w+$)",
      RE2::Latin1);
  static const RE2 kAtTop(
      R"((?i)^(test|specs?|testing|(integration|e2e|test)[_-]?(tests?|utils?|helpers?)|fixtures|mocks?|e2e|cypress)/|^test\.\w+$)",
      RE2::Latin1);
  return RE2::PartialMatch(path.substr(from), kAnywhere) ||
         StartsAtTopOfPackage(kAtTop, project, path, from);
}

bool IsAuxiliary(const ProjectFiles& project, std::string_view path, size_t from) {
  static const RE2 kAnywhere(
      R"((^|/)(vendor|third_?party|node_modules|generated|migrations|stories|\.[^/]+)/|)"
      R"((^|/)(setup\.py|noxfile\.py|manage\.py|__main__\.py|[Gg](ulp|runt)file\.\w+|\.[^/]+)$|)"
      R"(\.(config|conf|setup|stories|bench|d|min|pb|gen|generated|gradle)\.\w+$|(_pb2(_grpc)?\.py|\.pyi)$)",
      RE2::Latin1);
  static const RE2 kAtTop(
      R"(^(docs?|_?examples?|samples?|demos?|bench(es|marks?)?|fuzz|scripts?|tools|hack|dist|build)/|^build\.rs$)",
      RE2::Latin1);
  return RE2::PartialMatch(path.substr(from), kAnywhere) ||
         StartsAtTopOfPackage(kAtTop, project, path, from);
}

}  // namespace noworse
