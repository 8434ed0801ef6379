#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "base/status.h"
#include "io/bytes.h"

// A file as readers see it: decompressed and, when read as text, cleaned as clean.h describes.
namespace noworse {

// It is read once, either as bytes or as text. Chunks take memory that does not grow with the file,
// except that UTF-16 is decoded whole. Errors start with the path.
class Input {
 public:
  // Every head and chunk is followed by this many readable bytes, so scans may take whole blocks.
  static constexpr size_t kPadding = 64;

  // "-" is standard input.
  static absl::StatusOr<Input> Open(const std::string& path);
  static absl::StatusOr<Input> FromSource(std::string path, ByteSourcePtr source);
  static absl::StatusOr<Input> FromString(std::string path, std::string contents);

  const std::string& path() const { return path_; }
  // The likely size in bytes, or 0.
  uint64_t size_hint() const { return source_->size_hint(); }

  // The first bytes, before any text decoding, for telling binary formats.
  std::string_view first_bytes() const { return first_bytes_; }
  // All bytes, with no text decoding. Only before any text is asked for.
  absl::StatusOr<std::string> ReadBytes();

  // The text's first `bytes` or so, or more if more has been read, without consuming them. It may
  // end inside a line, and is valid until the next call.
  absl::StatusOr<std::string_view> Head(size_t bytes);
  // Whether the last Head() was all of the text.
  bool head_is_whole() const { return at_end_; }

  // The next run of whole lines, each ending in "\n", or nothing at the end. Valid until the next
  // call. `next_line` is the number of its first line, for an error; 0 if that is not known.
  absl::StatusOr<std::string_view> NextChunk(size_t next_line = 0);
  // Whether the last line had no line end of its own. Known once its chunk has been returned.
  bool lacked_final_newline() const { return lacked_final_newline_; }

  // Whether all the text so far was UTF-8.
  bool is_utf8() const { return is_utf8_; }

  // All the text, for formats that are one document.
  absl::StatusOr<std::string> ReadText();

  // Has `filter` edit all text from now on, after cleaning. It is given text from the start of a
  // line on, and keeps the line ends. Null removes it.
  void SetFilter(std::function<void(std::string&)> filter) { filter_ = std::move(filter); }
  // Has `watcher` see each chunk before it is returned. Its error is that of NextChunk().
  void SetWatcher(std::function<absl::Status(std::string_view)> watcher) {
    watcher_ = std::move(watcher);
  }

 private:
  Input(std::string path, ByteSourcePtr source, std::string first_bytes);

  absl::Status StartText();
  absl::Status Fill(size_t bytes);
  absl::StatusOr<std::string_view> Clean(std::string_view text);
  std::string_view unread() const { return {buffer_.get() + begin_, end_ - begin_}; }

  std::string path_;
  ByteSourcePtr source_;
  std::string first_bytes_;
  std::unique_ptr<char[]> buffer_;
  size_t capacity_ = 0;
  size_t begin_ = 0;
  size_t end_ = 0;
  std::string cleaned_;
  std::function<void(std::string&)> filter_;
  std::function<absl::Status(std::string_view)> watcher_;
  bool started_ = false;
  bool is_utf8_ = true;
  bool at_end_ = false;
  bool lacked_final_newline_ = false;
};

}  // namespace noworse
