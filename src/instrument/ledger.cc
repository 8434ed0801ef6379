#include "instrument/ledger.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <fstream>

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

std::vector<Stretch> PartsOf(const Ledger& ledger, uint64_t offset, uint64_t step) {
  std::vector<Stretch> parts;
  for (uint64_t at = ledger.first_reading + offset; at + 1 < ledger.header.readings; at += step)
    parts.push_back({at, at + 1});
  return parts;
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
std::vector<Stretch> Ledger::FindLoop(double nanoseconds, double leeway) const {
  std::vector<Stretch> latest;
  for (const auto& [offset, step] : {std::pair(0, 2), std::pair(1, 2), std::pair(0, 1)}) {
    std::vector<Stretch> found = FindSum(*this, PartsOf(*this, offset, step), nanoseconds, leeway);
    if (!found.empty() && (latest.empty() || found.back().to > latest.back().to))
      latest = std::move(found);
  }
  return latest;
}

// After a burst, the harness may read its clock once more before the loop starts. The loop
// starts and ends at one place. The reported time lacks the cost of a reading, a small part of it.
std::vector<Stretch> Ledger::FindLoop(const Run& report, const Traits& traits) const {
  constexpr double kPartOfReading = 0.05;
  constexpr uint64_t kBeforeBurst = 4;
  const double time = ValueOf(report, kLoopTime);
  if (traits.burst == 0) return FindLoop(time, LeewayOf(time));
  double later = ValueOf(report, kLaterLoops);
  for (uint64_t at = header.readings; at-- > first_reading;) {
    const uint64_t skipped = At(at).skipped_before;
    if (skipped + kBeforeBurst < traits.burst || skipped > traits.burst || later-- > 0) continue;
    for (const uint64_t from : {at + 1, at}) {
      std::vector<Stretch> loop;
      for (uint64_t to = from + 1; to < header.readings; ++to) {
        loop.push_back({to - 1, to});
        const auto length = static_cast<double>(At(to).nanoseconds - At(from).nanoseconds);
        if (At(to).place == At(from).place && std::abs(length - time) <= kPartOfReading * time)
          return loop;
        if (length > time) break;
      }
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
