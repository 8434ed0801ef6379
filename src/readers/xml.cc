#include "readers/xml.h"

#include <algorithm>

#include "base/limits.h"
#include "io/numbers.h"

namespace noworse {
namespace {

class ElementWalker : public pugi::xml_tree_walker {
 public:
  explicit ElementWalker(Xml::Visitor visit) : visit_(std::move(visit)) {}

  const absl::Status& status() const { return status_; }

  bool for_each(pugi::xml_node& node) override {
    if (node.type() == pugi::node_element) status_ = visit_(node, depth());
    return status_.ok();
  }

 private:
  Xml::Visitor visit_;
  absl::Status status_;
};

}  // namespace

absl::Status Xml::Parse() {
  // The tree takes some tens of bytes a tag or attribute.
  const size_t parts = std::ranges::count_if(text_, [](char c) { return c == '<' || c == '='; });
  if (parts > limits::kRows) {
    return at_.Fail("more than %s tags and attributes, which is the limit",
                    WithThousands(limits::kRows));
  }
  const pugi::xml_parse_result parsed =
      document_.load_buffer(text_.data(), text_.size(), pugi::parse_default, pugi::encoding_utf8);
  if (parsed.status == pugi::status_ok) return absl::OkStatus();
  at_.line += LineAt(text_, parsed.offset) - 1;
  return at_.Fail("not valid XML: %s", Lower(parsed.description()));
}

absl::Status Xml::ForEachElement(const Visitor& visit) {
  ElementWalker walker([&](pugi::xml_node element, int depth) {
    if (static_cast<size_t>(depth) <= limits::kNesting) return visit(element, depth);
    return PlaceOf(element).Fail("more than %s levels of nesting, which is the limit",
                                 WithThousands(limits::kNesting));
  });
  document_.traverse(walker);
  return walker.status();
}

const LinePlace& Xml::PlaceOf(pugi::xml_node element) {
  const size_t offset = std::clamp<ptrdiff_t>(element.offset_debug(), counted_, text_.size());
  at_.line += LineAt(text_.substr(counted_), offset - counted_) - 1;
  counted_ = offset;
  return at_;
}

absl::StatusOr<uint64_t> Xml::CountIn(pugi::xml_node element, const char* attribute) {
  const std::string_view text = Trim(element.attribute(attribute).value());
  if (const std::optional<uint64_t> count = ParseUnsigned(text)) return *count;
  return PlaceOf(element).Fail("expected a count as the %s of <%s>, found %s", attribute,
                               element.name(), Quoted(text));
}

std::string_view XmlRootOf(std::string_view head) {
  for (head = TrimLeft(head); head.starts_with("<?") || head.starts_with("<!");
       head = TrimLeft(head)) {
    if (head.starts_with("<!--")) head.remove_prefix(std::min(head.find("-->"), head.size()));
    ConsumeUntil(head, '>');
  }
  return ConsumePrefix(head, "<") ? head.substr(0, head.find_first_of(" \t\n/>")) : "";
}

}  // namespace noworse
