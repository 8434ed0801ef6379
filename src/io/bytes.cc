#include "io/bytes.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "base/limits.h"
#include "base/memory.h"

namespace noworse {
namespace {

class FileBytes final : public ByteSource {
 public:
  FileBytes(int descriptor, uint64_t size)
      : descriptor_(descriptor),
        size_(size),
        // Standard input may be a file of which some has been read already.
        is_seekable_(size > 0 && lseek(descriptor, 0, SEEK_CUR) == 0) {}
  FileBytes(const FileBytes&) = delete;
  FileBytes& operator=(const FileBytes&) = delete;
  ~FileBytes() override { close(descriptor_); }

  absl::StatusOr<size_t> Read(std::span<char> into) override {
    return Retry([&] { return read(descriptor_, into.data(), into.size()); });
  }
  uint64_t size_hint() const override { return size_; }
  bool is_seekable() const override { return is_seekable_; }
  absl::StatusOr<size_t> ReadAt(uint64_t offset, std::span<char> into) const override {
    return Retry(
        [&] { return pread(descriptor_, into.data(), into.size(), static_cast<off_t>(offset)); });
  }

 private:
  template <typename Call>
  static absl::StatusOr<size_t> Retry(const Call& call) {
    while (true) {
      const ssize_t count = call();
      if (count >= 0) return static_cast<size_t>(count);
      if (errno != EINTR) return Error("cannot read: %s", std::strerror(errno));
    }
  }

  int descriptor_;
  uint64_t size_;
  bool is_seekable_;
};

class PrefixedBytes final : public ByteSource {
 public:
  PrefixedBytes(std::string first, ByteSourcePtr rest)
      : first_(std::move(first)), rest_(std::move(rest)) {}

  absl::StatusOr<size_t> Read(std::span<char> into) override {
    if (taken_ == first_.size()) return rest_ ? rest_->Read(into) : size_t{0};
    const size_t count = first_.copy(into.data(), into.size(), taken_);
    taken_ += count;
    return count;
  }
  uint64_t size_hint() const override { return rest_ ? rest_->size_hint() : first_.size(); }
  bool is_seekable() const override { return !rest_ || rest_->is_seekable(); }
  absl::StatusOr<size_t> ReadAt(uint64_t offset, std::span<char> into) const override {
    if (rest_) return rest_->ReadAt(offset, into);
    return first_.copy(into.data(), into.size(), std::min<uint64_t>(offset, first_.size()));
  }

 private:
  std::string first_;
  size_t taken_ = 0;
  ByteSourcePtr rest_;
};

// Asking for all the pages at once takes half the time of faulting them in one by one.
std::string Zeros(size_t size) {
  std::string zeros;
  ReserveLarge(zeros, size);
#if defined(MADV_POPULATE_WRITE)
  const size_t before = reinterpret_cast<uintptr_t>(zeros.data()) % getpagesize();
  madvise(zeros.data() - before, before + size, MADV_POPULATE_WRITE);
#endif
  zeros.resize(size);
  return zeros;
}

}  // namespace

absl::StatusOr<ByteSourcePtr> OpenBytes(const std::string& path) {
  const int descriptor = path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                     : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return Error("cannot open: %s", std::strerror(errno));
  struct stat status{};
  const bool regular = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
  return std::make_unique<FileBytes>(descriptor, regular ? status.st_size : 0);
}

ByteSourcePtr BytesFrom(std::string first, ByteSourcePtr rest) {
  return std::make_unique<PrefixedBytes>(std::move(first), std::move(rest));
}

absl::StatusOr<std::string> Peek(ByteSourcePtr& source, size_t count) {
  std::string front(count, '\0');
  size_t filled = 0;
  while (filled < count) {
    ASSIGN_OR_RETURN(const size_t more, source->Read(std::span(front).subspan(filled)));
    if (more == 0) break;
    filled += more;
  }
  front.resize(filled);
  source = BytesFrom(front, std::move(source));
  return front;
}

absl::StatusOr<std::string> ReadToEnd(ByteSource& source, size_t limit) {
  constexpr size_t kLeastRoom = 4096;
  std::string all = Zeros(std::min<uint64_t>(source.size_hint(), limit) + kLeastRoom);
  size_t filled = 0;
  while (true) {
    if (filled == all.size()) all.resize(std::min(all.size() * 2, limit + kLeastRoom));
    ASSIGN_OR_RETURN(const size_t more, source.Read(std::span(all).subspan(filled)));
    if (more == 0) break;
    filled += more;
    if (filled > limit)
      return Error("over %d MiB, the limit for such a file", limit / limits::kMiB);
  }
  all.resize(filled);
  return all;
}

}  // namespace noworse
