#include "instrument/ledger.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <fstream>
#include <ranges>

#include "instrument/instrument.h"
#include "io/files.h"

namespace noworse::ledger {
namespace {

// The oldest comes first.
template <typename Entry>
std::vector<Entry> ReadRing(std::ifstream& file, size_t offset, uint64_t written, size_t room) {
  std::vector<Entry> entries(std::min<uint64_t>(written, room));
  file.seekg(static_cast<std::streamoff>(offset))
      .read(reinterpret_cast<char*>(entries.data()),
            static_cast<std::streamsize>(entries.size() * sizeof(Entry)));
  if (written > room)
    std::ranges::rotate(entries, entries.begin() + static_cast<ptrdiff_t>(written % room));
  return entries;
}

// The latest run of neighbours among `parts` whose lengths add up.
std::vector<Stretch> FindSum(const Ledger& ledger, std::span<const Stretch> parts, double total,
                             double leeway) {
  const auto length = [&](size_t i) {
    return static_cast<double>(ledger.At(parts[i].to).nanoseconds -
                               ledger.At(parts[i].from).nanoseconds);
  };
  double sum = 0;
  for (size_t end = parts.size(), begin = end; end > 0; sum -= length(--end)) {
    while (begin > 0 && (begin == end || sum < total - leeway)) sum += length(--begin);
    if (std::abs(sum - total) <= leeway) return {&parts[begin], &parts[end - 1] + 1};
  }
  return {};
}

std::vector<Stretch> PartsOf(const Ledger& ledger, uint64_t offset, uint64_t step,
                             std::span<const Stretch> taken) {
  std::vector<Stretch> parts;
  for (uint64_t at = ledger.first_reading + offset; at + 1 < ledger.header.readings; at += step) {
    if (std::ranges::none_of(taken, [&](Stretch each) { return each.from <= at && at < each.to; }))
      parts.push_back({at, at + 1});
  }
  return parts;
}

// Every sample starts and ends at one place. The reported `total` lacks the cost of the readings, a
// small part of it. Empty if the samples do not add up.
std::vector<Stretch> SamplesFrom(const Ledger& ledger, uint64_t from, double samples,
                                 double total) {
  constexpr double kPartOfReadings = 0.05;
  std::vector<Stretch> loop;
  double length = 0;
  bool is_inside = true;
  for (uint64_t to = from + 1; to < ledger.header.readings; ++to) {
    if (is_inside) {
      loop.push_back({to - 1, to});
      length += static_cast<double>(ledger.At(to).nanoseconds - ledger.At(to - 1).nanoseconds);
    }
    if (ledger.At(to).place == ledger.At(from).place) {
      const bool is_last = is_inside && samples <= 1;
      if (is_last && std::abs(length - total) <= kPartOfReadings * total) return loop;
      if (is_inside && !is_last) --samples;
      is_inside = is_last || !is_inside;
    }
    if (length > (1 + kPartOfReadings) * total) break;
  }
  return {};
}

}  // namespace

absl::StatusOr<Ledger> Ledger::Read(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  Ledger ledger = {FileNameOf(path)};
  Header& header = ledger.header;
  file.read(reinterpret_cast<char*>(&header), sizeof(header));
  ledger.objects = ReadRing<Object>(file, offsetof(File, objects), header.objects, kMostObjects);
  ledger.samples = ReadRing<Sample>(file, offsetof(File, samples), header.samples, kMostSamples);
  ledger.readings =
      ReadRing<Reading>(file, offsetof(File, readings), header.readings, kMostReadings);
  ledger.first_reading = header.readings - ledger.readings.size();
  if (!file) return Error("%s: the count of allocations is cut off", path);
  return ledger;
}

absl::StatusOr<Ledger> Ledger::OfHarness(std::span<const std::string> paths) {
  Ledger busiest;
  for (const std::string& path : paths) {
    ASSIGN_OR_RETURN(Ledger each, Read(path));
    if (each.readings.size() > busiest.readings.size()) busiest = std::move(each);
  }
  return busiest;
}

// With pauses, every other stretch counts. If the benchmark reads the clock itself, all do.
std::vector<Stretch> Ledger::FindLoop(double nanoseconds, double leeway,
                                      std::span<const Stretch> taken) const {
  std::vector<Stretch> latest;
  for (const auto& [offset, step] : {std::pair(0, 2), std::pair(1, 2), std::pair(0, 1)}) {
    std::vector<Stretch> found =
        FindSum(*this, PartsOf(*this, offset, step, taken), nanoseconds, leeway);
    if (!found.empty() && (latest.empty() || found.back().to > latest.back().to))
      latest = std::move(found);
  }
  return latest;
}

// A later loop is likely to be longer, so the longest is sought first.
std::vector<Stretch> Ledger::FindLoops(std::span<const double> nanoseconds) const {
  std::vector<Stretch> all;
  std::vector<Stretch> taken;
  for (const double each : std::views::reverse(nanoseconds)) {
    const std::vector<Stretch> loop = FindLoop(each, LeewayOf(each), taken);
    if (loop.empty()) return {};
    taken.push_back({loop.front().from, loop.back().to});
    all.insert(all.end(), loop.begin(), loop.end());
  }
  std::ranges::sort(all, {}, &Stretch::from);
  return all;
}

// After a burst, the harness may read its clock once more before the loop starts.
std::vector<Stretch> Ledger::FindLoop(const Run& report, const Traits& traits) const {
  constexpr uint64_t kBesideBurst = 2;
  const double time = ValueOf(report, kLoopTime);
  if (traits.burst == 0) return FindLoop(time, LeewayOf(time));
  double later = ValueOf(report, kLaterLoops);
  for (uint64_t at = header.readings; at-- > first_reading;) {
    const uint64_t burst = At(at).burst_before;
    if (burst + kBesideBurst < traits.burst || burst > traits.burst + kBesideBurst || later-- > 0)
      continue;
    for (const uint64_t from : {at + 1, at}) {
      std::vector<Stretch> loop = SamplesFrom(*this, from, ValueOf(report, kLoopSamples), time);
      if (!loop.empty()) return loop;
    }
    break;
  }
  return {};
}

Totals Ledger::AllocatedIn(std::span<const Stretch> stretches) const {
  Totals sum{};
  for (const auto& [from, to] : stretches) {
    sum.count += At(to).allocated.count - At(from).allocated.count;
    sum.bytes += At(to).allocated.bytes - At(from).allocated.bytes;
  }
  return sum;
}

}  // namespace noworse::ledger
