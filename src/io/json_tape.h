#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Parses JSON with RapidJSON into a flat tree: the keys and values in the order of the text, at
// eight bytes each. They point into the text, and numbers are converted only when asked for. Other
// files use it through json.h.
namespace noworse {

enum class JsonType : uint8_t {
  kNull,
  kFalse,
  kTrue,
  kNumber,
  kString,
  kEscapedString,
  kArray,
  kObject,
};

class JsonTape {
 public:
  struct Outcome {
    size_t offset = 0;  // Where the document ends, or where it goes wrong.
    std::string fault;  // Empty for a valid document.
  };

  // `text` is at most limits::kDocumentBytes long.
  JsonTape(std::string path, std::string text);

  // Has Parse() hand over each object or array in the root's array `key` as soon as it is whole,
  // and then forget it. None is handed over twice.
  void Stream(std::string_view key, std::function<void(uint32_t index)> take) {
    streamed_key_ = key;
    take_item_ = std::move(take);
  }

  // Replaces the tape with the document that starts at `offset`. Its root has the index 0.
  Outcome Parse(size_t offset);

  std::string_view source() const { return {text_.data(), size_}; }
  JsonType type(uint32_t index) const { return static_cast<JsonType>(nodes_[index].type); }
  // The index that follows the value and all that it holds.
  uint32_t After(uint32_t index) const {
    return index + 1 + (type(index) >= JsonType::kArray ? nodes_[index].size : 0);
  }
  // Of a scalar.
  std::string_view Text(uint32_t index) const {
    const Node node = nodes_[index];
    if (type(index) == JsonType::kEscapedString) return Unescaped(node.size);
    return {text_.data() + node.offset, node.size};
  }

  std::string Place(uint32_t index) const { return PlaceOfByte(nodes_[index].offset); }
  std::string PlaceOfByte(size_t offset) const;
  size_t Line(uint32_t index) const { return LineOfByte(nodes_[index].offset); }

  // The first value that a look-up passed over because its key had come before.
  std::optional<uint32_t> repeated() const { return repeated_; }
  void NoteRepeated(uint32_t index) const { repeated_ = repeated_.value_or(index); }

 private:
  class Recorder;

  struct Node {
    uint32_t offset;
    uint32_t size : 29;  // Bytes of a scalar, nodes in a container, or an escaped string's number.
    uint32_t type : 3;
  };

  Outcome ParseAsSpelled(size_t offset);
  size_t LineOfByte(size_t offset) const;
  std::string_view Unescaped(uint32_t number) const;

  std::string path_;
  size_t size_;
  std::string text_;  // Padded with NULs, so that scans may take whole blocks.
  std::vector<Node> nodes_;
  std::string unescaped_;
  std::vector<uint32_t> unescaped_ends_;
  std::string_view streamed_key_;
  std::function<void(uint32_t)> take_item_;
  size_t streamed_offset_ = 0;  // Of the last item that was handed over.
  mutable std::vector<uint32_t> lines_before_page_;
  mutable std::optional<uint32_t> repeated_;
};

}  // namespace noworse
