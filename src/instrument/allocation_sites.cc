#include "instrument/allocation_sites.h"

#include <absl/strings/str_format.h>
#include <re2/re2.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <string>
#include <tuple>

#include "base/text.h"
#include "io/numbers.h"
#include "model/file_roles.h"

namespace noworse {
namespace {

using FramesByAddress = std::map<uint64_t, std::vector<Frame>>;

// addr2line prints each address, and then a function and a place for each level of inlining.
void Symbolize(const ledger::Object& object, Deadline deadline, FramesByAddress& frames) {
  static const RE2 kOfSystem(R"(^(/usr)?/lib|/ledger\.so$|^$)", RE2::Latin1);
  static const RE2 kPlace(R"((.*):(\d+)( \(.*)?)", RE2::Latin1);
  const std::string path(object.path, strnlen(object.path, sizeof(object.path)));
  std::string asked;
  // A return address belongs to the line after the call.
  for (auto each = frames.upper_bound(object.load_address); each != frames.lower_bound(object.end);
       ++each)
    asked += absl::StrFormat("%x\n", each->first - object.load_address - 1);
  if (asked.empty() || RE2::PartialMatch(path, kOfSystem)) return;
  Job job = {.arguments = {"addr2line", "-aifC", "-e", path},
             .input = asked,
             .supervised = true,
             .deadline = deadline};
  const std::string answer = RunJob(job).value_or(Ended()).out;
  std::vector<Frame>* stack = nullptr;
  for (std::string_view rest = answer; !rest.empty();) {
    std::string_view line = ConsumeUntil(rest, '\n');
    if (ConsumePrefix(line, "0x")) {
      stack = &frames[ParseUnsigned(line, 16).value_or(0) + object.load_address + 1];
    } else if (stack != nullptr) {
      Frame& frame = stack->emplace_back(Frame{std::string(line)});
      if (!RE2::FullMatch(ConsumeUntil(rest, '\n'), kPlace, &frame.file, &frame.line) ||
          frame.line == 0)
        frame.file.clear();
    }
  }
}

// Go's own library lies wherever its package `testing` does.
std::string GoRootIn(const AllocationSite& site) {
  for (const Frame& frame : site.frames) {
    if (std::string_view file = frame.file; ConsumeSuffix(file, "/testing/benchmark.go"))
      return Cat(file, "/");
  }
  return "";
}

const Frame* OwnFrameOf(const AllocationSite& site) {
  static const RE2 kLibraryName(
      R"(^(\S+ )?<?(std|__gnu_cxx|core|alloc)::|^(operator new|__r|\?\?))", RE2::Latin1);
  const std::string go_root = GoRootIn(site);
  const auto own = std::ranges::find_if_not(site.frames, [&](const Frame& frame) {
    return frame.file.empty()
               ? RE2::PartialMatch(frame.function, kLibraryName)
               : IsOfLibrary(frame.file) || (!go_root.empty() && frame.file.starts_with(go_root));
  });
  return own != site.frames.end() ? &*own : nullptr;
}

}  // namespace

std::vector<AllocationSite> SitesIn(const ledger::Ledger& ledger,
                                    std::span<const ledger::Stretch> stretches, Deadline deadline) {
  std::map<std::vector<uint64_t>, AllocationSite> by_stack;
  FramesByAddress frames;
  for (const ledger::Sample& sample : ledger.samples) {
    const auto stretch =
        std::ranges::lower_bound(stretches, sample.readings, {}, &ledger::Stretch::to);
    if (!stretches.empty() && (stretch == stretches.end() || stretch->from >= sample.readings))
      continue;
    const std::vector<uint64_t> stack(std::begin(sample.return_addresses),
                                      std::ranges::find(sample.return_addresses, 0U));
    by_stack[stack].count += static_cast<double>(sample.stands_for.count);
    by_stack[stack].bytes += static_cast<double>(sample.stands_for.bytes);
    for (const uint64_t address : stack) frames[address];
  }
  for (const ledger::Object& object : ledger.objects) Symbolize(object, deadline, frames);
  std::vector<AllocationSite> sites;
  for (auto& [stack, site] : by_stack) {
    for (const uint64_t address : stack)
      std::ranges::copy(frames[address], std::back_inserter(site.frames));
    sites.push_back(std::move(site));
  }
  return sites;
}

std::vector<FunctionCost> CostsOf(std::span<const AllocationSite> sites,
                                  double AllocationSite::* amount, double total) {
  std::map<std::tuple<std::string, std::string, uint32_t>, double> by_line;
  double sum = 0;
  for (const AllocationSite& site : sites) {
    sum += site.*amount;
    if (const Frame* own = OwnFrameOf(site))
      by_line[{own->function, own->file, own->line}] += site.*amount;
  }
  std::vector<FunctionCost> functions;
  for (const auto& [place, part] : by_line) {
    const auto& [name, file, line] = place;
    const double cost = sum > 0 ? std::round(100 * total * part / sum) / 100 : 0;
    if (cost <= 0) continue;
    if (functions.empty() || functions.back().name != name) functions.push_back({name});
    functions.back().total = functions.back().self += cost;
    if (!file.empty()) functions.back().lines.push_back({file, line, cost});
  }
  return functions;
}

}  // namespace noworse
