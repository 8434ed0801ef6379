#include "instrument/allocation_sites.h"

#include <re2/re2.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <string>
#include <tuple>

#include "base/text.h"
#include "instrument/debug_info.h"
#include "model/file_roles.h"

namespace noworse {
namespace {

// Fills in the frames of those return addresses that lie in the object.
void Symbolize(const ledger::Object& object, Deadline deadline, FramesByAddress& frames) {
  // A return address belongs to the line after the call.
  const uint64_t offset = object.load_address + 1;
  std::vector<uint64_t> addresses;
  for (auto each = frames.lower_bound(offset); each != frames.lower_bound(object.end); ++each)
    addresses.push_back(each->first - offset);
  const std::string path(object.path, strnlen(object.path, sizeof(object.path)));
  for (auto& [address, stack] : FramesAt(path, addresses, deadline))
    frames[address + offset] = std::move(stack);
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
                                    const std::function<bool(const ledger::Sample&)>& wanted,
                                    Deadline deadline) {
  std::map<std::vector<uint64_t>, AllocationSite> by_stack;
  FramesByAddress frames;
  for (const ledger::Sample& sample : ledger.samples) {
    if (wanted && !wanted(sample)) continue;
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

namespace {

struct Parts {
  std::map<std::tuple<std::string, std::string, uint32_t>, double> by_line;
  double sum = 0;  // Of those that are positive, and of all that is outside the project.
};

Parts PartsOf(std::span<const AllocationSite> sites, double AllocationSite::* amount) {
  Parts parts;
  double elsewhere = 0;
  for (const AllocationSite& site : sites) {
    const Frame* own = OwnFrameOf(site);
    (own != nullptr ? parts.by_line[{own->function, own->file, own->line}] : elsewhere) +=
        site.*amount;
  }
  parts.sum = std::max(0.0, elsewhere);
  for (const auto& [place, part] : parts.by_line) parts.sum += std::max(0.0, part);
  return parts;
}

}  // namespace

double BytesAt(std::span<const AllocationSite> sites) {
  return PartsOf(sites, &AllocationSite::bytes).sum;
}

double PartOf(double total, double share) {
  const double part = total * share;
  return part >= 0.5 && total == std::round(total) ? std::round(part)
                                                   : std::round(100 * part) / 100;
}

std::vector<FunctionCost> CostsOf(std::span<const AllocationSite> sites,
                                  double AllocationSite::* amount, double total) {
  const auto [by_line, sum] = PartsOf(sites, amount);
  std::vector<FunctionCost> functions;
  for (const auto& [place, part] : by_line) {
    const auto& [name, file, line] = place;
    const double cost = part > 0 ? PartOf(total, part / sum) : 0;
    if (cost <= 0) continue;
    if (functions.empty() || functions.back().name != name) functions.push_back({name});
    functions.back().total = functions.back().self += cost;
    if (!file.empty()) functions.back().lines.push_back({file, line, cost});
  }
  return functions;
}

}  // namespace noworse
