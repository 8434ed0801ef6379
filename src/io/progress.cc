#include "io/progress.h"

#include <chrono>
#include <cmath>

#include "base/limits.h"
#include "base/utf8.h"

namespace noworse {
namespace {

constexpr std::string_view kWipeLine = "\r\x1b[K";

class CountedBytes final : public ByteSource {
 public:
  CountedBytes(ByteSourcePtr source, std::atomic<uint64_t>& count)
      : source_(std::move(source)), count_(count) {}

  absl::StatusOr<size_t> Read(std::span<char> into) override {
    ASSIGN_OR_RETURN(const size_t count, source_->Read(into));
    count_ += count;
    return count;
  }
  uint64_t size_hint() const override { return source_->size_hint(); }
  bool is_seekable() const override { return source_->is_seekable(); }
  absl::StatusOr<size_t> ReadAt(uint64_t offset, std::span<char> into) const override {
    ASSIGN_OR_RETURN(const size_t count, source_->ReadAt(offset, into));
    count_ += count;
    return count;
  }

 private:
  ByteSourcePtr source_;
  std::atomic<uint64_t>& count_;
};

}  // namespace

Progress::Progress(std::ostream& err, bool is_terminal, std::string activity)
    : err_(err), activity_(std::move(activity)) {
  if (is_terminal) thread_ = std::thread(&Progress::Draw, this);
}

Progress::~Progress() {
  if (!thread_.joinable()) return;
  {
    const std::lock_guard guard(mutex_);
    done_ = true;
  }
  finished_.notify_one();
  thread_.join();
}

void Progress::Set(std::string activity) {
  const std::lock_guard guard(mutex_);
  activity_ = std::move(activity);
  bytes_read_ = 0;
  bytes_expected_ = 0;
}

void Progress::Announce(const std::string& activity) {
  Set(activity);
  if (!thread_.joinable()) err_ << "noworse: " << Printable(activity) << '\n';
  announced_ = std::chrono::steady_clock::now();
}

void Progress::Update(const std::string& activity) {
  constexpr std::chrono::seconds kBetweenLines(20);
  std::chrono::steady_clock::now() - announced_ < kBetweenLines ? Set(activity)
                                                                : Announce(activity);
}

std::string RoughTime(double seconds) {
  return seconds <= 90 ? absl::StrFormat("%.0f s", std::ceil(seconds))
                       : absl::StrFormat("%.0f min", std::ceil(seconds / 60));
}

ByteSourcePtr Progress::Watch(ByteSourcePtr source) {
  bytes_expected_ += source->size_hint();
  return std::make_unique<CountedBytes>(std::move(source), bytes_read_);
}

void Progress::Draw() {
  using std::chrono::steady_clock;
  constexpr std::chrono::milliseconds kRefresh(200);
  constexpr size_t kMostColumns = 68;
  const steady_clock::time_point start = steady_clock::now();
  const auto is_done = [&] { return done_; };
  std::unique_lock lock(mutex_);
  if (finished_.wait_for(lock, std::chrono::seconds(1), is_done)) return;
  do {
    const auto read = static_cast<double>(bytes_read_);
    const auto expected = static_cast<double>(bytes_expected_);
    const std::string amount = read == 0 ? ""
                               : read <= expected
                                   ? absl::StrFormat(", %.0f%%", 100 * read / expected)
                                   : absl::StrFormat(", %.0f MiB", read / limits::kMiB);
    const std::chrono::duration<double> elapsed = steady_clock::now() - start;
    err_ << kWipeLine << Printable(Utf8Prefix(activity_, kMostColumns)) << amount
         << absl::StrFormat(" (%.0f s)", elapsed.count()) << std::flush;
  } while (!finished_.wait_for(lock, kRefresh, is_done));
  err_ << kWipeLine << std::flush;
}

}  // namespace noworse
