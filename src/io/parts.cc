#include "io/parts.h"

#include <algorithm>
#include <iterator>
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

class Part;
using Parts = std::vector<std::unique_ptr<Part>>;  // The nearest comes last.

// Parses up to the nearest cut, and adds the parts that it splits off on the way. One failure to
// find a record clears `may_cut`, so that an odd file is not searched many times over.
absl::Status ParseToCut(LineReader& lines, RecordParser& parser, const CutChooser& choose_cut,
                        bool& may_cut, Parts& parts);

// The far end of an input, which a fork parses on a thread of its own.
class Part {
 public:
  Part(Input input, const RecordParser& parent, const CutChooser& choose_cut)
      : input_(std::move(input)),
        fork_(parent.Fork(lines_)),
        task_([this, &choose_cut] { is_sound_ = Parse(choose_cut); }) {}

  // Offers the fork to `parser`, whose `lines` have reached the cut, and returns whether it was
  // merged. If so, `lines` move past what the fork read, and what it split off is added to `parts`.
  // Otherwise `lines` go on into the whole of this part.
  bool Join(LineReader& lines, RecordParser& parser, Parts& parts) {
    task_.Wait();
    if (!is_sound_ || !parser.Merge(*fork_)) {
      lines.input().TakeBack(input_);
      return false;
    }
    lines.PassOver(lines_);
    std::ranges::move(later_, std::back_inserter(parts));
    return true;
  }

 private:
  bool Parse(const CutChooser& choose_cut) {
    bool may_cut = true;
    // The cut was found in raw bytes, and cleaning may make another line of them.
    return lines_.NextChunk() && fork_->StartsRecord(lines_.upcoming()) &&
           ParseToCut(lines_, *fork_, choose_cut, may_cut, later_).ok();
  }

  Input input_;
  LineReader lines_{input_};
  std::unique_ptr<RecordParser> fork_;
  Parts later_;
  bool is_sound_ = false;
  Task task_;  // It comes last, so that the thread never outlives what it uses.
};

absl::Status ParseToCut(LineReader& lines, RecordParser& parser, const CutChooser& choose_cut,
                        bool& may_cut, Parts& parts) {
  Input& input = lines.input();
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
  return lines.status();
}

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
  Parts parts;
  bool may_cut = choose_cut && lines.input().CanSplit();
  while (true) {
    RETURN_IF_ERROR(ParseToCut(lines, parser, choose_cut, may_cut, parts));
    if (parts.empty()) return absl::OkStatus();
    const std::unique_ptr<Part> next = std::move(parts.back());
    parts.pop_back();
    // A dropped fork ends the cutting too, so that no stretch is parsed many times over.
    may_cut &= next->Join(lines, parser, parts);
  }
}

}  // namespace noworse
