#include "io/parts.h"

#include <string>
#include <utility>
#include <vector>

#include "base/limits.h"
#include "base/parallel.h"

namespace noworse {
namespace {

// The offset of a line that starts a record, soon after `from` and before `end`.
std::optional<uint64_t> FindRecord(const Input& input, const RecordParser& parser, uint64_t from,
                                   uint64_t end) {
  std::string buffer(size_t{64} << 10, '\0');
  while (from < end) {
    const std::string_view window(buffer.data(), input.PeekAt(from, buffer));
    if (window.empty()) break;
    // A line that runs over an edge of the window is passed over, since any later record will do.
    for (size_t before = window.find('\n'); before != std::string_view::npos;) {
      const size_t start = before + 1;
      before = window.find('\n', start);
      if (before == std::string_view::npos || from + start >= end) break;
      if (parser.StartsRecord(window.substr(start, before - start))) return from + start;
    }
    from += window.size();
  }
  return std::nullopt;
}

// The far end of an input, which a fork parses on a thread of its own.
class Part {
 public:
  Part(Input input, const RecordParser& parent, const CutChooser& choose_cut)
      : input_(std::move(input)),
        fork_(parent.Fork(lines_)),
        task_([this, &choose_cut] { is_sound_ = Parse(choose_cut); }) {}

  // Moves `lines`, which has reached the cut, past this part if `parser` takes the fork in, and
  // otherwise into it. Returns whether it did take it in.
  bool Join(LineReader& lines, RecordParser& parser) {
    task_.Wait();
    const bool merged = is_sound_ && parser.Merge(*fork_);
    merged ? lines.PassOver(lines_) : lines.input().TakeBack(input_);
    return merged;
  }

 private:
  bool Parse(const CutChooser& choose_cut) {
    // The cut was found in raw bytes, and cleaning may make another line of them.
    return lines_.NextChunk() && fork_->StartsRecord(lines_.upcoming()) &&
           ParseInParts(lines_, *fork_, choose_cut).ok();
  }

  Input input_;
  LineReader lines_{input_};
  std::unique_ptr<RecordParser> fork_;
  bool is_sound_ = false;
  Task task_;  // It comes last, so that the thread never outlives what it uses.
};

}  // namespace

CutChooser HalveForIdleCores(int jobs) {
  return [jobs](uint64_t bytes_left) -> std::optional<uint64_t> {
    // A fork has to learn the file's names again, which takes as long as parsing a MiB or two.
    constexpr uint64_t kLeastPartBytes = 2 * limits::kMiB;
    if (bytes_left < 2 * kLeastPartBytes || BusyThreads() >= jobs) return std::nullopt;
    return bytes_left / 2;
  };
}

absl::Status ParseInParts(LineReader& lines, RecordParser& parser, const CutChooser& choose_cut) {
  Input& input = lines.input();
  std::vector<std::unique_ptr<Part>> parts;  // The nearest comes last.
  // One failure ends the cutting, so that an odd file is not searched or parsed many times over.
  bool may_cut = choose_cut && input.CanSplit();
  while (true) {
    while (lines.NextChunk()) {
      RETURN_IF_ERROR(parser.ParseChunk());
      if (!may_cut || !parser.CanFork()) continue;
      const auto [begin, end] = input.unfetched();
      const std::optional<uint64_t> kept = begin < end ? choose_cut(end - begin) : std::nullopt;
      if (!kept) continue;
      const std::optional<uint64_t> cut = FindRecord(input, parser, begin + *kept, end);
      may_cut = cut.has_value();
      if (cut) parts.push_back(std::make_unique<Part>(input.SplitOff(*cut), parser, choose_cut));
    }
    if (!lines.status().ok() || parts.empty()) return lines.status();
    may_cut &= parts.back()->Join(lines, parser);
    parts.pop_back();
  }
}

}  // namespace noworse
