#include "instrument/ledger.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <fstream>
#include <map>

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
  if (written > room && room > 0)
    std::ranges::rotate(entries, entries.begin() + static_cast<ptrdiff_t>(written % room));
  return entries;
}

// The latest row of stretches, `step` readings apart, whose lengths add up. None ends after `last`.
std::vector<Stretch> FindSum(const Ledger& ledger, uint64_t last, uint64_t step, double total,
                             double leeway) {
  if (last <= ledger.first_reading) return {};
  const uint64_t count = (last - ledger.first_reading + step - 1) / step;
  const auto nth_latest = [&](uint64_t n) { return Stretch{last - n * step - 1, last - n * step}; };
  const auto length = [&](uint64_t n) { return ledger.LengthOf(nth_latest(n)); };
  double sum = 0;
  for (uint64_t begin = 0, end = 0; begin < count; sum -= length(begin++)) {
    while (end < count && (end == begin || sum < total - leeway)) sum += length(end++);
    if (std::abs(sum - total) > leeway) continue;
    std::vector<Stretch> row;
    while (end > begin) row.push_back(nth_latest(--end));
    return row;
  }
  return {};
}

// The stretches from a reading of `starts` to the next of `ends`, from the last one before `before`
// backwards, if their lengths add up.
std::vector<Stretch> FindBetween(const Ledger& ledger, const Readings& starts, const Readings& ends,
                                 uint64_t before, double total, double leeway) {
  std::vector<Stretch> loop;
  auto start = std::ranges::lower_bound(starts, before);
  auto end = std::ranges::lower_bound(ends, before);
  while (start != starts.begin() && end != ends.begin()) {
    const Stretch next = {*--start, *--end};
    if (next.from >= next.to || next.to >= before) break;
    before = next.from;
    loop.push_back(next);
    total -= ledger.LengthOf(next);
    if (std::abs(total) <= leeway) return loop;
    if (total < 0) break;
  }
  return {};
}

// The samples start by one caller and end by another, at one depth. What follows the first that fit
// is of the next benchmark.
std::vector<Stretch> SamplesIn(const Ledger& ledger, Stretch range, size_t samples, double total) {
  constexpr double kLeeway = 0.05;
  std::map<uint64_t, Readings> callers = ledger.ByCaller(range);
  std::erase_if(callers, [&](const auto& each) { return each.second.size() != samples; });
  std::vector<std::pair<double, std::vector<Stretch>>> fits;
  uint64_t first_end = UINT64_MAX;
  for (const auto& [starter, starts] : callers) {
    for (const auto& [stopper, ends] : callers) {
      if (starts[0] >= ends[0] || ledger.At(starts[0]).place != ledger.At(ends[0]).place) continue;
      std::vector<Stretch> loop;
      double length = 0;
      for (size_t i = 0; i < samples; ++i) {
        loop.push_back({starts[i], ends[i]});
        length += ledger.LengthOf(loop.back());
      }
      const double error = std::abs(length / total - 1);
      if (!(error <= kLeeway)) continue;
      first_end = std::min(first_end, ends.back());
      fits.emplace_back(error, std::move(loop));
    }
  }
  std::erase_if(fits, [&](const auto& each) { return each.second[0].from > first_end; });
  const auto best = std::ranges::min_element(fits, {}, [](const auto& each) { return each.first; });
  return best != fits.end() ? best->second : std::vector<Stretch>();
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
  ledger.workers = ReadRing<Meters>(file, offsetof(File, workers), header.workers, kMostWorkers);
  ledger.tallies = ReadRing<Tally>(file, offsetof(File, tallies), kMostTallies, kMostTallies);
  std::erase_if(ledger.tallies, [](const Tally& each) { return each.readings == 0; });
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
std::vector<Stretch> Ledger::FindLoop(double nanoseconds, double leeway) const {
  const uint64_t before = header.readings;
  std::vector<Stretch> latest;
  for (const auto& [back, step] : {std::pair(1U, 2U), std::pair(2U, 2U), std::pair(1U, 1U)}) {
    if (before <= back || (!latest.empty() && latest.back().to >= before - back)) continue;
    std::vector<Stretch> found = FindSum(*this, before - back, step, nanoseconds, leeway);
    if (!found.empty() && (latest.empty() || found.back().to > latest.back().to))
      latest = std::move(found);
  }
  return latest;
}

// The harness starts and stops its timer from two places, whoever else reads the clock in between.
// The two that fitted one loop are tried first for the next, since others could fit by chance.
std::vector<Stretch> Ledger::FindLoops(std::span<const double> running_times) const {
  const std::map<uint64_t, Readings> by_caller = ByCaller({first_reading, header.readings});
  std::vector<std::pair<const Readings*, const Readings*>> timers;
  for (const auto& [starter, starts] : by_caller) {
    for (const auto& [stopper, ends] : by_caller) timers.emplace_back(&starts, &ends);
  }
  std::vector<Stretch> all;
  for (size_t i = running_times.size(); i-- > 0;) {
    std::vector<Stretch> loop;
    const auto timer = std::ranges::find_if(timers, [&](const auto& each) {
      loop = FindBetween(
          *this, *each.first, *each.second, all.empty() ? header.readings : all.back().from,
          running_times[i] - (i > 0 ? running_times[i - 1] : 0), LeewayOf(running_times[i]));
      return !loop.empty();
    });
    if (timer == timers.end()) return {};
    std::rotate(timers.begin(), timer, timer + 1);
    all.insert(all.end(), loop.begin(), loop.end());
  }
  std::ranges::reverse(all);
  return all;
}

// The harness times its burst too, so the reading after it is no sample's.
std::vector<Stretch> Ledger::FindLoop(const Run& report, const Traits& traits) const {
  const double time = ValueOf(report, kLoopTime);
  if (traits.burst == 0) return FindLoop(time, LeewayOf(time));
  double later = ValueOf(report, kLaterLoops);
  for (uint64_t at = header.readings, end = at; at-- > first_reading;) {
    const uint64_t burst = At(at).burst_before;
    if (burst > traits.burst || burst + kCallersOfBurst < traits.burst) continue;
    if (later-- <= 0)
      return SamplesIn(*this, {at + 1, end}, std::llround(ValueOf(report, kLoopSamples)), time);
    end = at;
  }
  return {};
}

std::map<uint64_t, Readings> Ledger::ByCaller(Stretch range) const {
  std::map<uint64_t, Readings> by_caller;
  for (uint64_t at = range.from; at < range.to; ++at) by_caller[At(at).caller].push_back(at);
  return by_caller;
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
