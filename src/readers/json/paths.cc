#include "readers/json/paths.h"

#include <span>

#include "io/numbers.h"

namespace noworse {
namespace json_paths {
namespace {

using Step = JsonPath::Step;

struct Walk {
  const CursorVisitor& visit;
  const CursorVisitor& missing;

  absl::Status From(const JsonCursor& at, std::span<const Step> steps) const {
    if (steps.empty()) return visit(at);
    const std::span<const Step> rest = steps.subspan(1);
    switch (steps[0].type) {
      case Step::Type::kKey:
        return ByKey(at, steps[0].key, rest);
      case Step::Type::kPattern:
        return ByPattern(at, steps[0].pattern, rest);
      case Step::Type::kOwnKey:
        return visit({at.value, at.parent, false, true});
      case Step::Type::kParent:
      case Step::Type::kRoot:
        break;
    }
    const JsonCursor* above = &at;
    while (above->parent != nullptr) {
      above = above->parent;
      if (steps[0].type == Step::Type::kParent && above->value.is_object()) break;
    }
    return From(*above, rest);
  }

  absl::Status ByKey(const JsonCursor& at, const std::string& key,
                     std::span<const Step> rest) const {
    Json child = at.value[key];
    if (std::optional<uint64_t> index = at.value.is_array() ? ParseUnsigned(key) : std::nullopt) {
      const JsonRange items = *at.value.Items();
      for (auto item = items.begin(); item != items.end() && !child.present(); ++item) {
        if ((*index)-- == 0) child = *item;
      }
    }
    if (child.present() || child.is_null()) return From({child, &at}, rest);
    return missing && at.by_pattern ? missing({child, &at}) : absl::OkStatus();
  }

  absl::Status ByPattern(const JsonCursor& at, const Pattern& pattern,
                         std::span<const Step> rest) const {
    const bool is_array = at.value.is_array();
    if (is_array ? pattern.text() != "*" : !at.value.is_object()) return absl::OkStatus();
    ASSIGN_OR_RETURN(const JsonRange children,
                     is_array ? at.value.Items() : at.value.DistinctMembers());
    for (const Json child : children) {
      if (is_array || pattern.Matches(child.key())) RETURN_IF_ERROR(From({child, &at, true}, rest));
    }
    return absl::OkStatus();
  }
};

}  // namespace
}  // namespace json_paths

absl::Status Follow(const JsonPath& path, const JsonCursor& from, const CursorVisitor& visit,
                    const CursorVisitor& missing) {
  for (const auto& steps : path.alternatives) {
    bool found = &steps == &path.alternatives.back();
    const CursorVisitor look = [&](const JsonCursor& at) {
      found = found || at.value.present();
      return absl::OkStatus();
    };
    if (!found) RETURN_IF_ERROR((json_paths::Walk{look, nullptr}.From(from, steps)));
    if (found) return json_paths::Walk{visit, missing}.From(from, steps);
  }
  return absl::OkStatus();
}

std::optional<std::string_view> TextAt(const JsonPath& path, const JsonCursor& from) {
  std::optional<std::string_view> text;
  Follow(path, from, [&](const JsonCursor& at) {
    if (!text && at.value.present()) text = at.is_key ? at.value.key() : at.value.text();
    return absl::OkStatus();
  }).IgnoreError();
  return text;
}

}  // namespace noworse
