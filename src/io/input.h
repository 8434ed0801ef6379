#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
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
  uint64_t size_hint() const { return std::min(extent_.end, source_->size_hint()) - extent_.begin; }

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
  // How much NextChunk() reads at a time.
  void SetChunkBytes(size_t bytes) { chunk_bytes_ = bytes; }

  // The rest serves parts.h. Offsets count the bytes of the file, before any cleaning.
  struct Range {
    uint64_t begin = 0;
    uint64_t end = 0;
  };
  bool CanSplit() const { return source_->is_seekable() && !filter_ && !watcher_; }
  // What this input has yet to fetch from the file.
  Range unfetched() const { return {offset_, std::min(stop_, source_->size_hint())}; }
  // Fills some of `into` from anywhere in the file, and returns how much: 0 on an error too.
  size_t PeekAt(uint64_t offset, std::span<char> into) const {
    return source_->ReadAt(offset, into).value_or(0);
  }
  // Ends this input at `cut`, where a line starts in unfetched(). The rest becomes a part, which
  // another thread may read.
  Input SplitOff(uint64_t cut);
  // At its end, this input goes on with the part that follows, or after what that part has read.
  void TakeBack(const Input& part);
  void PassOver(const Input& part);

  bool was_split() const { return was_split_; }
  // Goes back to the start of an input that was split, and forbids further cuts. A chunk is cleaned
  // before any of it is parsed, so the bounds of chunks decide which of two faults is met first.
  // Reading again gives the very error that one thread would have given.
  void Rewind();

 private:
  Input(std::string path, std::shared_ptr<ByteSource> source, std::string first_bytes);

  absl::Status StartText();
  absl::StatusOr<size_t> Fetch(std::span<char> into);
  absl::Status Fill(size_t bytes);
  absl::StatusOr<std::string_view> Clean(std::string_view text);
  std::string_view unread() const { return {buffer_.get() + begin_, end_ - begin_}; }

  std::string path_;
  std::shared_ptr<ByteSource> source_;  // Shared with the parts.
  std::string first_bytes_;
  Range extent_ = {0, UINT64_MAX};  // With the parts that were split off.
  uint64_t offset_ = 0;
  uint64_t stop_ = UINT64_MAX;  // Where the nearest of those parts starts.
  // Small enough to stay in the cache between reading and parsing.
  size_t chunk_bytes_ = size_t{128} << 10;
  std::unique_ptr<char[]> buffer_;
  size_t capacity_ = 0;
  size_t begin_ = 0;
  size_t end_ = 0;
  std::string cleaned_;
  std::function<void(std::string&)> filter_;
  std::function<absl::Status(std::string_view)> watcher_;
  bool started_ = false;
  bool was_split_ = false;
  bool is_utf8_ = true;
  bool at_end_ = false;
  bool lacked_final_newline_ = false;
};

}  // namespace noworse
