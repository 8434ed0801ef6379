#include "readers/json/built_in.h"

#include <algorithm>
#include <memory>

#include "base/lazy.h"
#include "config/mapping.h"
#include "readers/json/by_path.h"

namespace noworse {
namespace {

class BuiltInFormat {
 public:
  explicit BuiltInFormat(const EmbeddedFile& file) : file_(file) {}

  bool Recognizes(std::string_view head) const {
    head = SkipToJson(head);
    if (head.empty() || !definition().ok() || !HasJsonKey(head, definition()->key)) return false;
    return std::ranges::all_of(definition()->claims,
                               [&](const Pattern& claim) { return claim.Matches(head); });
  }

  absl::StatusOr<Run> Read(Input& input, const ReadOptions& /*options*/) const {
    RETURN_IF_ERROR(definition().status());
    return ReadJsonReports(input, definition()->key, [&](Json root, Results& results) {
      return ReadToolsJson(definition()->layout, root, results);
    });
  }

 private:
  struct Definition {
    std::string key;
    Patterns claims;
    JsonLayout layout;
  };

  const absl::StatusOr<Definition>& definition() const {
    return definition_.Get([&]() -> absl::StatusOr<Definition> {
      constexpr std::string_view kKeys[] = {"key", "claims", "json"};
      const std::string name(file_.name);
      ASSIGN_OR_RETURN(const YamlNode root, ParseYaml(name, std::string(file_.text)));
      Mapping fields(name, root, "a format", kKeys);
      Definition read = {fields.Text("key"), fields.PatternList("claims"), ReadJsonLayout(fields)};
      RETURN_IF_ERROR(fields.status());
      return read;
    });
  }

  const EmbeddedFile& file_;
  Lazy<absl::StatusOr<Definition>> definition_;
};

}  // namespace

std::vector<Reader> BuiltInJsonReaders() {
  std::vector<Reader> readers;
  for (const EmbeddedFile& file : EmbeddedFormats()) {
    const auto format = std::make_shared<const BuiltInFormat>(file);
    readers.push_back({file.name.substr(0, file.name.rfind('.')),
                       std::bind_front(&BuiltInFormat::Recognizes, format),
                       std::bind_front(&BuiltInFormat::Read, format)});
  }
  return readers;
}

}  // namespace noworse
