// Folded stacks: "main;parse;read 12", the outermost frame first and the weight last.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <memory>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "io/lines.h"
#include "io/parts.h"
#include "readers/profiles/events.h"
#include "readers/profiles/formats.h"
#include "readers/profiles/profile_builder.h"
#include "readers/profiles/symbols.h"
#include "readers/profiles/text_cache.h"
#include "readers/tables/formats.h"

namespace noworse {
namespace folded {
namespace {

struct Stack {
  std::string_view frames;
  double weight = 0;
};

std::optional<Stack> ParseStack(std::string_view line) {
  constexpr double kHeaviest = 1e19;
  line = TrimRight(line);
  size_t start = line.size();
  while (start > 0 && !IsSpace(line[start - 1])) --start;
  if (start == 0 || !IsDigit(line[start])) return std::nullopt;
  const std::optional<double> weight = ParseNumber(line.substr(start));
  if (!weight || *weight > kHeaviest) return std::nullopt;
  return Stack{Trim(line.substr(0, start)), *weight};
}

bool IsCommentOrBlank(std::string_view line) {
  return line.starts_with("# ") || line == "#" || Trim(line).empty();
}

// Whether the text is a stack of several frames, rather than a row with semicolons or a line of
// code.
bool HasCallerAndCallee(std::string_view frames) {
  const size_t last = frames.rfind(';');
  if (last == std::string_view::npos || last == 0) return false;
  const std::string_view leaf = frames.substr(last + 1);
  return !leaf.empty() && leaf[0] != ' ' && frames[frames.find(';') + 1] != ' ' &&
         leaf.find_first_not_of("0123456789.,+- ") != std::string_view::npos;
}

// A title or a log's line may end in a number too: "Process exited with code 137".
bool LooksLikeProse(std::string_view frames) {
  if (Contains(frames, ";")) return false;
  return frames.ends_with(':') ||
         (Contains(frames, " ") && frames.find_first_of("(<[") == std::string_view::npos);
}

size_t SharedPrefix(std::string_view a, std::string_view b) {
  constexpr size_t kWord = sizeof(uint64_t);
  const size_t size = std::min(a.size(), b.size());
  size_t same = 0;
  while (same + kWord <= size && std::memcmp(&a[same], &b[same], kWord) == 0) same += kWord;
  while (same < size && a[same] == b[same]) ++same;
  return same;
}

// Tells how many samples the weights stand for. They are counts, or sums of perf's periods.
class SampleCounter {
 public:
  void Add(double weight) {
    if (weight == 0) return;
    ++stacks_;
    sum_ += weight;
    fractional_ |= weight != std::floor(weight);
    if (fractional_) return;
    const auto whole = static_cast<uint64_t>(weight);
    if (divisor_ != 1) divisor_ = std::gcd(divisor_, whole);
    lightest_ = std::min(lightest_, whole);
    ++magnitudes_[(std::bit_cast<uint64_t>(weight) - kOne) >> kMagnitudeShift];
  }
  void SetPeriod(double period) { stated_period_ = period; }
  // Only for whole weights.
  void Merge(const SampleCounter& later) {
    stacks_ += later.stacks_;
    sum_ += later.sum_;
    if (later.stated_period_) stated_period_ = later.stated_period_;
    divisor_ = std::gcd(divisor_, later.divisor_);
    lightest_ = std::min(lightest_, later.lightest_);
    for (size_t i = 0; i < magnitudes_.size(); ++i) magnitudes_[i] += later.magnitudes_[i];
  }

  double sum() const { return sum_; }
  bool fractional() const { return fractional_; }

  double samples() const {
    // A sum above this is too large for a count of samples, but usual for a count of cycles.
    constexpr double kTooMany = 1e8;
    constexpr size_t kEnoughStacks = 20;
    if (stated_period_ && *stated_period_ > 0) return std::ceil(sum_ / *stated_period_);
    if (fractional_) return 0;
    if (HasFixedPeriod()) return sum_ / static_cast<double>(divisor_);
    if (sum_ < kTooMany) return sum_;
    if (stacks_ < kEnoughStacks) return 0;
    // Most stacks of a real profile were seen only once or twice.
    const double period = LowerQuartile();
    return period < kShortestPeriod ? sum_ : std::round(sum_ / period);
  }

 private:
  static constexpr uint64_t kShortestPeriod = 10000;
  static constexpr uint64_t kOne = std::bit_cast<uint64_t>(1.0);
  static constexpr int kMagnitudeShift = 49;  // Eight steps to a power of two.

  // A few round counts may share a divisor by coincidence, which is then not a sampling period.
  bool HasFixedPeriod() const {
    if (stacks_ < 2) return false;
    if (divisor_ > kShortestPeriod && divisor_ % 100 != 0) return true;
    return divisor_ == lightest_ && stacks_ >= (divisor_ >= kShortestPeriod ? 10 : 30);
  }
  double LowerQuartile() const {
    uint64_t magnitude = 0;
    for (size_t seen = magnitudes_[0]; seen * 4 < stacks_;) seen += magnitudes_[++magnitude];
    return std::bit_cast<double>(kOne + (magnitude << kMagnitudeShift));
  }

  size_t stacks_ = 0;
  double sum_ = 0;
  std::optional<double> stated_period_;
  bool fractional_ = false;
  uint64_t divisor_ = 0;
  uint64_t lightest_ = UINT64_MAX;
  std::array<size_t, 64 * 8> magnitudes_ = {};
};

class Parser final : public RecordParser {
 public:
  explicit Parser(LineReader& lines)
      : input_(lines.input()), lines_(lines), profile_(input_.path()) {
    constexpr size_t kBytesPerNode = 32;
    stacks_.Reserve(input_.size_hint() / kBytesPerNode);
  }

  absl::Status ParseChunk() override {
    for (std::string_view line; !stacks_.full() && lines_.NextInChunk(line);) {
      RETURN_IF_ERROR(ReadLine(line));
    }
    return stacks_.CheckLimit(input_.path());
  }

  // Sums of fractions depend on their order, so those stay on one thread.
  bool CanFork() const override { return started_ && stray_line_.ok() && !counter_.fractional(); }
  bool StartsRecord(std::string_view /*line*/) const override { return true; }
  std::unique_ptr<RecordParser> Fork(LineReader& part) const override {
    auto fork = std::make_unique<Parser>(part);
    fork->started_ = true;
    return fork;
  }

  bool Merge(const RecordParser& fork) override {
    const auto& part = static_cast<const Parser&>(fork);
    if (!CanFork() || part.counter_.fractional() || !profile_.CanMerge(part.profile_) ||
        !stacks_.CanMerge(part.stacks_, counter_.sum() + part.counter_.sum()) ||
        !roots_.HasRoomFor(part.roots_) || prose_.size() + part.prose_.size() >= kMostHeld) {
      return false;
    }
    const std::vector<RowId> rows = profile_.Merge(part.profile_);
    stacks_.Merge(part.stacks_, rows);
    counter_.Merge(part.counter_);
    part.roots_.ForEach(
        [&](std::string_view frame, RowId row) { roots_.Get(frame, [&] { return rows[row]; }); });
    prose_.insert(prose_.end(), part.prose_.begin(), part.prose_.end());
    if (with_two_weights_ == count_) with_two_weights_ += part.with_two_weights_;
    count_ += part.count_;
    stray_line_ = part.stray_line_;
    return true;
  }

  absl::StatusOr<Run> Finish(const ReadOptions& options) && {
    if (!started_) {
      RETURN_IF_ERROR(lone_frames_error_);
      RETURN_IF_ERROR(Start());
    }
    if (!stray_line_.ok() && (!in_log_ || input_.lacked_final_newline())) return stray_line_;
    RETURN_IF_ERROR(ResolveProse());
    if (count_ > 1 && with_two_weights_ == count_) {
      return Error(
          "%s:1: every stack has two weights, as in a diff of two profiles; give noworse the "
          "profiles themselves",
          input_.path());
    }
    RETURN_IF_ERROR(EventChoice(options.event).Conclude(input_.path(), profile_.run()));
    return std::move(profile_).FinishFromStacks({.samples = counter_.samples()}, std::move(stacks_),
                                                "", options.jobs);
  }

 private:
  struct Frame {
    size_t end;  // In previous_.
    NodeId node;
  };

  absl::Status ReadLine(std::string_view line) {
    if (IsCommentOrBlank(line)) {
      // Austin weighs stacks in microseconds.
      if (ConsumePrefix(line, "# interval: ")) {
        counter_.SetPeriod(static_cast<double>(ParseUnsigned(Trim(line)).value_or(0)));
      }
      return absl::OkStatus();
    }
    const std::optional<Stack> stack = ParseStack(line);
    if (!stack) return ReadStrayLine(line);
    if (started_ && stray_line_.ok()) return Add(*stack);
    if (!HasCallerAndCallee(stack->frames)) {
      if (started_) return absl::OkStatus();
      held_.emplace_back(stack->frames, stack->weight);
      return held_.size() < kMostHeld ? absl::OkStatus() : Start();
    }
    RETURN_IF_ERROR(stray_line_);
    RETURN_IF_ERROR(Start());
    return Add(*stack);
  }

  // A log may come before the stacks and after them, but not between.
  absl::Status ReadStrayLine(std::string_view line) {
    absl::Status error = lines_.Fail(
        "expected a stack and its count, as in \"main;parse 12\", found %s; if the file was cut "
        "off, write it again",
        Quoted(line));
    const bool damaged_stack = HasCallerAndCallee(line);
    if (!started_) {
      in_log_ = true;
      if (!held_.empty() && lone_frames_error_.ok()) lone_frames_error_ = error;
      held_.clear();
      stray_line_ = damaged_stack ? std::move(error) : absl::OkStatus();
    } else if (stray_line_.ok()) {
      if (damaged_stack) return error;
      stray_line_ = std::move(error);
    }
    return absl::OkStatus();
  }

  absl::Status Start() {
    started_ = true;
    for (const auto& [frames, weight] : std::exchange(held_, {}))
      RETURN_IF_ERROR(Add({frames, weight}));
    return absl::OkStatus();
  }

  absl::Status Add(const Stack& stack) {
    if (count_++ == with_two_weights_ && ParseStack(stack.frames)) ++with_two_weights_;
    if (prose_.size() == kMostHeld || !LooksLikeProse(stack.frames)) return AddToTree(stack);
    prose_.emplace_back(stack.frames, stack.weight);
    return absl::OkStatus();
  }

  // Words are a frame if other stacks begin with them, as with a thread's name.
  absl::Status ResolveProse() {
    const bool nothing_else = prose_.size() == count_;
    for (const auto& [frames, weight] : prose_) {
      if (nothing_else || roots_.Find(frames) != nullptr) {
        RETURN_IF_ERROR(AddToTree({frames, weight}));
      } else if (weight > 0) {
        profile_.run().Warn(Cat(input_.path(), ": skipped the line ", Quoted(frames),
                                ", which looks like text, not a stack"));
      }
    }
    return absl::OkStatus();
  }

  absl::Status AddToTree(const Stack& stack) {
    counter_.Add(stack.weight);
    if (stack.weight == 0) return absl::OkStatus();
    const std::string_view frames = stack.frames;
    // Files are mostly sorted, so a stack shares most frames with the one before.
    const size_t same = SharedPrefix(previous_, frames);
    while (!path_.empty() && path_.back().end >= same) path_.pop_back();
    previous_.resize(same);
    previous_.append(frames.substr(same));

    NodeId node = path_.empty() ? kRootNode : path_.back().node;
    for (size_t start = path_.empty() ? 0 : path_.back().end + 1; start <= frames.size();) {
      if (path_.size() == limits::kStackDepth) {
        return lines_.Fail("a stack of more than %s frames, which is the limit",
                           WithThousands(limits::kStackDepth));
      }
      const size_t end = std::min(frames.find(';', start), frames.size());
      node = stacks_.Child(node, Symbol(frames.substr(start, end - start)));
      path_.push_back({end, node});
      start = end + 1;
    }
    // Multiples of a power of two add up the same in any order.
    constexpr double kSteps = 1 << 30;
    stacks_.AddWeight(node, std::round(stack.weight * kSteps) / kSteps);
    return absl::OkStatus();
  }

  RowId Symbol(std::string_view frame) {
    constexpr size_t kTaskFrames = 2;  // A process and a thread.
    if (path_.size() < kTaskFrames) {
      return roots_.Get(frame, [&] { return profile_.Symbol(WithoutTaskId(Trim(frame))); });
    }
    return symbols_.Get(frame, [&] { return profile_.Symbol(Trim(frame)); });
  }

  static constexpr size_t kMostHeld = 1000;

  Input& input_;
  LineReader& lines_;
  ProfileBuilder profile_;
  CallTreeBuilder stacks_;
  SampleCounter counter_;
  TextCache<RowId> roots_;
  TextCache<RowId> symbols_;
  std::string previous_;
  std::vector<Frame> path_;
  size_t count_ = 0;
  size_t with_two_weights_ = 0;

  bool started_ = false;
  bool in_log_ = false;
  absl::Status stray_line_;
  absl::Status lone_frames_error_;
  // Stacks of one frame, before any longer one shows that they are not a log's "exit status 0".
  std::vector<std::pair<std::string, double>> held_;
  std::vector<std::pair<std::string, double>> prose_;
};

}  // namespace
}  // namespace folded

bool IsFolded(std::string_view head) {
  constexpr size_t kConvincingRun = 3;
  const std::string_view whole = head.substr(0, size_t{4} << 10);
  size_t lines = 0;
  size_t stacks = 0;
  size_t longer_stacks = 0;
  size_t run = 0;
  ptrdiff_t heading_separators = 0;  // A table's rows have as many as its heading.
  while (!head.empty()) {
    const std::string_view line = ConsumeUntil(head, '\n');
    if (folded::IsCommentOrBlank(line)) continue;
    ++lines;
    const std::optional<folded::Stack> stack = folded::ParseStack(line);
    if (!stack) {
      if (lines == 1 && tables::HasHeadingOfNames(whole)) return false;
      heading_separators = std::ranges::count(line, ';');
      run = 0;
      continue;
    }
    ++stacks;
    if (!folded::HasCallerAndCallee(stack->frames)) continue;
    if (std::ranges::count(line, ';') == heading_separators) continue;
    ++longer_stacks;
    if (++run == kConvincingRun) return true;
  }
  return longer_stacks > 0 && stacks * 2 >= lines;
}

absl::StatusOr<Run> ReadFolded(Input& input, const ReadOptions& options) {
  LineReader lines(input);
  folded::Parser parser(lines);
  RETURN_IF_ERROR(ParseInParts(lines, parser, options.choose_cut));
  return std::move(parser).Finish(options);
}

}  // namespace noworse
