#pragma once

#include <pugixml.hpp>

#include <functional>
#include <string_view>

#include "io/lines.h"

// Parses XML with pugixml, within the limits, and gives its elements their lines.
namespace noworse {

class Xml {
 public:
  // `text` starts at `start`, and must outlive the object.
  Xml(std::string_view text, LinePlace start) : text_(text), at_(start) {}

  absl::Status Parse();

  // Calls `visit` with each element, in the order of the text, up to the first error.
  using Visitor = std::function<absl::Status(pugi::xml_node element, int depth)>;
  absl::Status ForEachElement(const Visitor& visit);

  // Lines are counted once, so ask in the order of the text.
  const LinePlace& PlaceOf(pugi::xml_node element);

  // An attribute that must be a whole number.
  absl::StatusOr<uint64_t> CountIn(pugi::xml_node element, const char* attribute);

 private:
  std::string_view text_;
  LinePlace at_;
  size_t counted_ = 0;
  pugi::xml_document document_;
};

inline bool IsElement(pugi::xml_node node, std::string_view name) { return node.name() == name; }

// For sniffers: the name of the root element, if the text starts as an XML document does.
std::string_view XmlRootOf(std::string_view head);

}  // namespace noworse
