#include "io/input.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "base/limits.h"
#include "base/text.h"
#include "base/utf8.h"
#include "io/clean.h"
#include "io/decompress.h"

namespace noworse {
namespace {

constexpr size_t kFirstBytes = 512;

absl::Status AtPath(std::string_view path, const absl::Status& status) {
  return status.ok() ? status : Error("%s: %s", path, Message(status));
}

// What an input has fetched but not given out, and then the rest of its source.
class UnreadBytes final : public ByteSource {
 public:
  UnreadBytes(std::string_view fetched, ByteSource& rest) : fetched_(fetched), rest_(rest) {}

  absl::StatusOr<size_t> Read(std::span<char> into) override {
    if (fetched_.empty()) return rest_.Read(into);
    const size_t count = fetched_.copy(into.data(), into.size());
    fetched_.remove_prefix(count);
    return count;
  }
  uint64_t size_hint() const override { return rest_.size_hint(); }

 private:
  std::string_view fetched_;
  ByteSource& rest_;
};

// A seekable source from its start again. It is not seekable itself, so it is never split.
class RereadBytes final : public ByteSource {
 public:
  explicit RereadBytes(std::shared_ptr<ByteSource> source) : source_(std::move(source)) {}

  absl::StatusOr<size_t> Read(std::span<char> into) override {
    ASSIGN_OR_RETURN(const size_t count, source_->ReadAt(offset_, into));
    offset_ += count;
    return count;
  }
  uint64_t size_hint() const override { return source_->size_hint(); }

 private:
  std::shared_ptr<ByteSource> source_;
  uint64_t offset_ = 0;
};

// Bytes up to and including the last line end. A "\r" that may be half of "\r\n" does not count.
size_t WholeLines(std::string_view text) {
  if (const size_t newline = text.rfind('\n'); newline != std::string_view::npos)
    return newline + 1;
  const size_t last_other = text.find_last_not_of('\r');
  return last_other == std::string_view::npos ? 0 : text.rfind('\r', last_other) + 1;
}

// A crash or a second writer leaves whole blocks of zeros, where lines were lost.
absl::Status CheckHasNoHole(std::string_view lines, const std::string& path, size_t first_line) {
  constexpr std::array<char, 256> kHole = {};
  const size_t at = lines.find(std::string_view(kHole.data(), kHole.size()));
  if (at == std::string_view::npos) return absl::OkStatus();
  const size_t line = first_line + std::ranges::count(lines.substr(0, at), '\n');
  return Error(
      "%s%s: a stretch of the file holds only zero bytes, so it is damaged; write it again", path,
      first_line > 0 ? Cat(":", std::to_string(line)) : "");
}

}  // namespace

Input::Input(std::string path, std::shared_ptr<ByteSource> source, std::string first_bytes)
    : path_(std::move(path)), source_(std::move(source)), first_bytes_(std::move(first_bytes)) {}

absl::StatusOr<Input> Input::Open(const std::string& path) {
  absl::StatusOr<ByteSourcePtr> source = OpenBytes(path);
  RETURN_IF_ERROR(AtPath(path, source.status()));
  return FromSource(path == "-" ? "standard input" : path, *std::move(source));
}

absl::StatusOr<Input> Input::FromSource(std::string path, ByteSourcePtr source) {
  absl::StatusOr<ByteSourcePtr> plain = Decompressed(std::move(source));
  RETURN_IF_ERROR(AtPath(path, plain.status()));
  absl::StatusOr<std::string> first = Peek(*plain, kFirstBytes);
  RETURN_IF_ERROR(AtPath(path, first.status()));
  return Input(std::move(path), *std::move(plain), *std::move(first));
}

absl::StatusOr<Input> Input::FromString(std::string path, std::string contents) {
  return FromSource(std::move(path), BytesFrom(std::move(contents)));
}

absl::StatusOr<std::string> Input::ReadBytes() {
  UnreadBytes rest(unread(), *source_);
  begin_ = end_;
  absl::StatusOr<std::string> bytes = ReadToEnd(rest, limits::kDocumentBytes);
  RETURN_IF_ERROR(AtPath(path_, bytes.status()));
  return bytes;
}

absl::Status Input::StartText() {
  if (std::exchange(started_, true)) return absl::OkStatus();
  if (first_bytes_.starts_with("\xFF\xFE") || first_bytes_.starts_with("\xFE\xFF")) {
    ASSIGN_OR_RETURN(const std::string bytes, ReadBytes());
    absl::StatusOr<std::string> text = Utf16ToUtf8(bytes);
    RETURN_IF_ERROR(AtPath(path_, text.status()));
    source_ = BytesFrom(*std::move(text));
  }
  return absl::OkStatus();
}

absl::StatusOr<size_t> Input::Fetch(std::span<char> into) {
  if (offset_ == stop_) return size_t{0};
  into = into.first(std::min<uint64_t>(into.size(), stop_ - offset_));
  ASSIGN_OR_RETURN(const size_t count,
                   was_split_ ? source_->ReadAt(offset_, into) : source_->Read(into));
  offset_ += count;
  return count;
}

// Reads until `bytes` are unread or the source ends.
absl::Status Input::Fill(size_t bytes) {
  const size_t waiting = end_ - begin_;
  if (waiting >= bytes || at_end_) return absl::OkStatus();
  if (bytes > capacity_) {
    capacity_ = std::max(bytes, chunk_bytes_);
    auto larger = std::make_unique_for_overwrite<char[]>(capacity_ + 1 + kPadding);
    std::ranges::copy(unread(), larger.get());
    buffer_ = std::move(larger);
  } else {
    std::memmove(buffer_.get(), buffer_.get() + begin_, waiting);
  }
  begin_ = 0;
  end_ = waiting;
  while (end_ < bytes && !at_end_) {
    const absl::StatusOr<size_t> count = Fetch({buffer_.get() + end_, bytes - end_});
    RETURN_IF_ERROR(AtPath(path_, count.status()));
    end_ += *count;
    at_end_ = *count == 0;
  }
  std::memset(buffer_.get() + end_, 0, 1 + kPadding);
  return absl::OkStatus();
}

absl::StatusOr<std::string_view> Input::Clean(std::string_view text) {
  if (!filter_ && IsCleanText(text)) return text;
  // A short stretch of UTF-16 can hide on the bound of two chunks, and cuts move those bounds.
  if (was_split_ ? text.find('\0') != std::string_view::npos : HoldsUtf16(text)) {
    return Error("%s: it holds UTF-16 but does not start with a byte order mark; write it as UTF-8",
                 path_);
  }
  cleaned_.clear();
  is_utf8_ = AppendCleanText(text, cleaned_) && is_utf8_;
  if (filter_) filter_(cleaned_);
  const size_t size = cleaned_.size();
  cleaned_.append(kPadding, '\0');
  return std::string_view(cleaned_).substr(0, size);
}

absl::StatusOr<std::string_view> Input::Head(size_t bytes) {
  RETURN_IF_ERROR(StartText());
  RETURN_IF_ERROR(Fill(bytes));
  // The last character is left out, since it may be half read.
  return Clean(at_end_ ? unread() : Utf8Prefix(unread(), unread().size() - 1));
}

absl::StatusOr<std::string_view> Input::NextChunk(size_t next_line) {
  RETURN_IF_ERROR(StartText());
  size_t length = 0;
  for (size_t wanted = chunk_bytes_; length == 0; wanted *= 2) {
    RETURN_IF_ERROR(Fill(wanted));
    if (begin_ == end_) return std::string_view();
    if (at_end_ && unread().back() != '\n') {
      lacked_final_newline_ = unread().back() != '\r';
      buffer_[end_++] = '\n';
    }
    length = WholeLines(unread());
    if (length == 0 && wanted >= limits::kLineBytes) {
      return Error("%s%s: a line is over %d MiB, which is the limit", path_,
                   next_line > 0 ? Cat(":", std::to_string(next_line)) : "",
                   limits::kLineBytes / limits::kMiB);
    }
  }
  const std::string_view chunk = unread().substr(0, length);
  begin_ += length;
  ASSIGN_OR_RETURN(const std::string_view clean, Clean(chunk));
  if (clean.data() != chunk.data()) RETURN_IF_ERROR(CheckHasNoHole(chunk, path_, next_line));
  if (watcher_) RETURN_IF_ERROR(watcher_(clean));
  return clean;
}

absl::StatusOr<std::string> Input::ReadText() {
  RETURN_IF_ERROR(StartText());
  ASSIGN_OR_RETURN(std::string text, ReadBytes());
  ASSIGN_OR_RETURN(const std::string_view clean, Clean(text));
  if (clean.data() == text.data()) return text;
  cleaned_.resize(clean.size());
  return std::move(cleaned_);
}

Input Input::SplitOff(uint64_t cut) {
  Input part(path_, source_, "");
  part.extent_ = {cut, stop_};
  part.offset_ = cut;
  part.stop_ = std::exchange(stop_, cut);
  part.chunk_bytes_ = chunk_bytes_;
  part.was_split_ = was_split_ = true;
  return part;
}

void Input::TakeBack(const Input& part) {
  stop_ = part.extent_.end;
  at_end_ = false;
}

void Input::PassOver(const Input& part) {
  offset_ = stop_ = part.stop_;
  is_utf8_ &= part.is_utf8_;
  lacked_final_newline_ = part.lacked_final_newline_;
}

void Input::Rewind() {
  Input fresh(std::move(path_), std::make_shared<RereadBytes>(std::move(source_)),
              std::move(first_bytes_));
  fresh.chunk_bytes_ = chunk_bytes_;
  fresh.started_ = true;
  *this = std::move(fresh);
}

}  // namespace noworse
