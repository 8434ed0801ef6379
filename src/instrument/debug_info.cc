#include "instrument/debug_info.h"

#include <absl/strings/str_format.h>
#include <re2/re2.h>

#include "base/text.h"
#include "io/numbers.h"

namespace noworse {

// addr2line prints each address, and then a function and a place for each level of inlining.
FramesByAddress FramesAt(const std::string& object, const std::vector<uint64_t>& addresses,
                         Deadline deadline) {
  static const RE2 kOfSystem(R"(^(/usr)?/lib|/ledger\.so$|^$)", RE2::Latin1);
  static const RE2 kPlace(R"((.*):(\d+)( \(.*)?)", RE2::Latin1);
  if (addresses.empty() || RE2::PartialMatch(object, kOfSystem)) return {};
  std::string asked;
  for (const uint64_t address : addresses) asked += absl::StrFormat("%x\n", address);
  const Job job = {.arguments = {"addr2line", "-aifC", "-e", object},
                   .input = asked,
                   .supervised = true,
                   .deadline = deadline};
  const std::string answer = RunJob(job).value_or(Ended()).out;
  FramesByAddress frames;
  std::vector<Frame>* stack = nullptr;
  for (std::string_view rest = answer; !rest.empty();) {
    std::string_view line = ConsumeUntil(rest, '\n');
    if (ConsumePrefix(line, "0x")) {
      stack = &frames[ParseUnsigned(line, 16).value_or(0)];
      stack->clear();
    } else if (stack != nullptr) {
      Frame& frame = stack->emplace_back(Frame{std::string(line)});
      if (!RE2::FullMatch(ConsumeUntil(rest, '\n'), kPlace, &frame.file, &frame.line) ||
          frame.line == 0)
        frame.file.clear();
    }
  }
  return frames;
}

}  // namespace noworse
