#pragma once

#include <cstddef>
#include <cstring>
#include <string>
#include <string_view>

#include "base/status.h"
#include "base/text.h"
#include "io/input.h"

// Reads the lines of an input, counted and without their line ends:
//
//   for (std::string_view line; lines.Next(line);) { ... }
//   RETURN_IF_ERROR(lines.status());
namespace noworse {

// A line of a file, for messages about it after it has been read past.
struct LinePlace {
  std::string_view path;
  size_t line = 0;

  std::string place() const { return Cat(path, ":", std::to_string(line)); }
  template <typename... Args>
  absl::Status Fail(const absl::FormatSpec<Args...>& format, const Args&... args) const {
    return Error("%s: %s", place(), absl::StrFormat(format, args...));
  }
};

class LineReader {
 public:
  explicit LineReader(Input& input) : input_(input) {}

  // False at the end or on an error. The line is valid until the next call, and is followed by
  // "\n" and Input::kPadding readable bytes.
  bool Next(std::string_view& line) { return NextChunk() && NextInChunk(line); }

  // The two steps of Next(), for a caller that has something to do between chunks. NextChunk()
  // reads more only if no line is waiting.
  bool NextChunk() { return !rest_.empty() || Refill(); }
  bool NextInChunk(std::string_view& line) {
    if (rest_.empty()) return false;
    line = upcoming();
    rest_.remove_prefix(line.size() + 1);
    ++number_;
    return true;
  }
  // The next line, once NextChunk() has returned true.
  std::string_view upcoming() const {
    return {rest_.data(), static_cast<const char*>(std::memchr(rest_.data(), '\n', rest_.size()))};
  }

  // As Input::PassOver(). The part's lines count as given.
  void PassOver(const LineReader& part) {
    input_.PassOver(part.input_);
    number_ += part.number_;
  }

  Input& input() const { return input_; }
  const absl::Status& status() const { return status_; }
  // Of the last line given, from 1.
  size_t number() const { return number_; }
  LinePlace here() const { return {input_.path(), number_}; }
  // "file:line" of the last line given.
  std::string place() const { return here().place(); }

  // An error at the last line given.
  template <typename... Args>
  absl::Status Fail(const absl::FormatSpec<Args...>& format, const Args&... args) const {
    return Error("%s: %s", place(), absl::StrFormat(format, args...));
  }

 private:
  bool Refill();

  Input& input_;
  std::string_view rest_;
  size_t number_ = 0;
  absl::Status status_;
};

// The line, from 1, on which the byte at `offset` of a document stands.
size_t LineAt(std::string_view document, size_t offset);

}  // namespace noworse
