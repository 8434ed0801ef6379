#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "base/status.h"
#include "io/input.h"
#include "io/json_tape.h"

// Reads JSON, as in `root["stats"]["median"].Number()`. Every error has a file and a line. NaN and
// infinities are numbers, in any letter case.
namespace noworse {

class JsonRange;

// A view of one value of a document, valid during a visitor's call. Asking for a key that is not
// there gives a missing value, so look-ups chain; asking for the wrong type gives an error that
// has the place, the key and what was found.
class Json {
 public:
  Json(const JsonTape& tape, uint32_t index, std::string_view key)
      : tape_(&tape), index_(index), key_(key) {}

  // Neither missing nor null.
  bool present() const { return !missing_ && !Is(JsonType::kNull); }
  bool is_null() const { return Is(JsonType::kNull); }
  bool is_true() const { return Is(JsonType::kTrue); }
  bool is_false() const { return Is(JsonType::kFalse); }
  bool is_number() const { return Is(JsonType::kNumber); }
  bool is_string() const { return Is(JsonType::kString) || Is(JsonType::kEscapedString); }
  bool is_array() const { return Is(JsonType::kArray); }
  bool is_object() const { return Is(JsonType::kObject); }

  // The key under which this value, or the array that holds it, stands.
  std::string_view key() const { return key_; }

  // Tells the values of one document apart.
  uint32_t id() const { return index_; }

  // Scans the object. A key that it has twice fails the whole visit.
  Json operator[](std::string_view key) const;

  // May be NaN or infinite. A string that holds only a number counts, since scripts often quote
  // one.
  absl::StatusOr<double> Number() const;
  absl::StatusOr<std::string_view> String() const;
  absl::StatusOr<JsonRange> Items() const;
  // An object's values, each with its key(). A repeated key comes twice: see DistinctMembers().
  absl::StatusOr<JsonRange> Members() const;
  // As Members(), but a repeated key is an error.
  absl::StatusOr<JsonRange> DistinctMembers() const;

  // A string's contents, or any other scalar as it is spelled. Empty for null and the rest.
  std::string_view text() const;

  // "file:line"; for a missing value, that of the object which lacks it.
  std::string place() const { return tape_->Place(index_); }
  size_t line() const { return tape_->Line(index_); }

  template <typename... Args>
  absl::Status Fail(const absl::FormatSpec<Args...>& format, const Args&... args) const {
    return Error("%s: %s", place(), absl::StrFormat(format, args...));
  }
  // The error for a value that is not `what`, such as "a number".
  absl::Status Expected(std::string_view what) const;
  // The error for a key that its object has had already.
  absl::Status Repeated() const;

 private:
  bool Is(JsonType type) const { return !missing_ && tape_->type(index_) == type; }

  const JsonTape* tape_;
  uint32_t index_;
  bool missing_ = false;
  std::string_view key_;
};

// The values of an array or an object, in order.
class JsonRange {
 public:
  class Iterator {
   public:
    Iterator(const JsonRange& range, uint32_t index)
        : tape_(range.tape_), key_(range.key_), keyed_(range.keyed_), index_(index) {}
    Json operator*() const {
      return keyed_ ? Json(*tape_, index_ + 1, tape_->Text(index_)) : Json(*tape_, index_, key_);
    }
    Iterator& operator++() {
      index_ = tape_->After(keyed_ ? index_ + 1 : index_);
      return *this;
    }
    bool operator==(const Iterator& other) const { return index_ == other.index_; }

   private:
    const JsonTape* tape_;
    std::string_view key_;
    bool keyed_;
    uint32_t index_;
  };

  JsonRange(const JsonTape& tape, uint32_t index, std::string_view key)
      : tape_(&tape), key_(key), keyed_(tape.type(index) == JsonType::kObject), index_(index) {}

  Iterator begin() const { return {*this, index_ + 1}; }
  Iterator end() const { return {*this, tape_->After(index_)}; }
  bool empty() const { return begin() == end(); }
  // Counts them.
  size_t size() const;

 private:
  const JsonTape* tape_;
  std::string_view key_;
  bool keyed_;
  uint32_t index_;
};

using JsonVisitor = std::function<absl::Status(Json)>;

// Calls `visit` with the text's one document, which only blanks may surround. `key` and
// `visit_item` spare a long list the memory, as for VisitJson().
absl::Status ParseJson(std::string_view path, std::string text, const JsonVisitor& visit,
                       std::string_view key = "", const JsonVisitor& visit_item = nullptr);

// Calls `visit` with each document of a text that holds nothing else, as JSON Lines does.
absl::Status ParseJsonSequence(std::string_view path, std::string text, const JsonVisitor& visit);

// Calls `visit` with each document of the input that has `key` at any depth, of which there must be
// one. A log may surround them, and may hold JSON of its own. A format that allows only one
// document refuses the second call.
//
// A long list need not be kept: `visit_item`, if given, is called first, with each object or array
// in the root's array `key`, and `visit` finds only the other items there.
absl::Status VisitJson(Input& input, std::string_view key, const JsonVisitor& visit,
                       const JsonVisitor& visit_item = nullptr);

// Calls `visit` with each item of what must be an array, up to the first error.
absl::Status ForEachItem(Json array, const JsonVisitor& visit);

// For sniffers: whether the text starts as an object with a key does, or an array of such objects.
// A log's "[ 50%]" or "{braces}" does not.
bool OpensJson(std::string_view text);

// For sniffers: the text from the first line that opens a document, or nothing.
std::string_view SkipToJson(std::string_view head);

// For sniffers: the text from the first value of `key` on. Unset if the key is not there.
std::optional<std::string_view> AfterJsonKey(std::string_view head, std::string_view key);

// For sniffers: whether `key` is there, with a value that starts with `opening`.
bool HasJsonKey(std::string_view head, std::string_view key, std::string_view opening = "");

}  // namespace noworse
