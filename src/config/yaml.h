#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/status.h"

// Parses YAML into a tree, and refuses what could switch a rule off unseen.
namespace noworse {

// A YAML document as a plain tree. Scalars stay text: their readers know what they must be.
struct YamlNode {
  enum class Shape : uint8_t { kNothing, kText, kList, kMapping };
  Shape shape = Shape::kNothing;
  uint32_t line = 1;               // Of its key, when it is a value in a mapping.
  std::string key;                 // Of a value in a mapping; unique there.
  std::string text;                // Of a scalar.
  std::vector<YamlNode> children;  // In the order written.
};

// Reads one document, in any encoding that an editor saves. It refuses what YAML allows but a gate
// must not guess at: repeated keys, aliases, tags, unclosed quotes and further documents.
absl::StatusOr<YamlNode> ParseYaml(const std::string& path, std::string bytes);

}  // namespace noworse
