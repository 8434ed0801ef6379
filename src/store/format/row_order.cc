#include "store/format/row_order.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <span>

#include "base/parallel.h"

// Comparing names where they lie misses the cache at every step. So rows are sorted by a slice of
// text that travels with them, and those that tie are sorted again by the next slice.
namespace noworse::row_order {
namespace {

enum Field : uint8_t { kGroup, kName, kVariant, kFields };
constexpr size_t kSliceBytes = 11;
constexpr uint32_t kGoesOn = kSliceBytes + 1;

struct Entry {
  uint64_t head = 0;  // The slice's first eight bytes.
  uint32_t tail = 0;  // Its last three, and its length, or kGoesOn.
  RowId row = 0;
};

constexpr auto kBySlice = [](const Entry& a, const Entry& b) {
  return a.head != b.head ? a.head < b.head : a.tail < b.tail;
};

// Rows that are equal before `offset` in `field`.
struct Tie {
  std::span<Entry> entries;
  int field = kGroup;
  size_t offset = 0;
};

void SetSlice(std::string_view text, Entry& entry) {
  std::array<unsigned char, kGoesOn> bytes{};
  if (text.size() >= kGoesOn) {
    std::memcpy(bytes.data(), text.data(), kGoesOn);  // One of a fixed size is no call.
  } else {
    std::ranges::copy(text, bytes.begin());
  }
  bytes.back() = std::min<size_t>(text.size(), kGoesOn);
  std::memcpy(&entry.head, bytes.data(), sizeof(entry.head));
  std::memcpy(&entry.tail, &bytes[sizeof(entry.head)], sizeof(entry.tail));
  if constexpr (std::endian::native == std::endian::little) {
    entry.head = __builtin_bswap64(entry.head);
    entry.tail = __builtin_bswap32(entry.tail);
  }
}

// In batches, so that the cache misses overlap.
void LoadSlices(const Rows& rows, const Tie& tie) {
  std::array<std::string_view, 32> texts;
  for (std::span<Entry> rest = tie.entries; !rest.empty();) {
    const size_t count = std::min(texts.size(), rest.size());
    for (size_t i = 0; i < count; ++i) {
      const RowId row = rest[i].row;
      texts[i] = tie.field == kGroup  ? rows.group(row)
                 : tie.field == kName ? rows.name(row)
                                      : rows.variant(row);
      texts[i].remove_prefix(tie.offset);
      __builtin_prefetch(texts[i].data());
    }
    for (size_t i = 0; i < count; ++i) SetSlice(texts[i], rest[i]);
    rest = rest.subspan(count);
  }
}

// By the first byte in which the slices differ, and then each bucket in the same way.
void RadixSort(std::span<Entry> entries, std::vector<Entry>& spare) {
  constexpr size_t kWorthBuckets = 48;
  if (entries.size() < kWorthBuckets) {
    std::ranges::sort(entries, kBySlice);
    return;
  }
  Entry differing;
  for (const Entry& entry : entries) {
    differing.head |= entry.head ^ entries[0].head;
    differing.tail |= entry.tail ^ entries[0].tail;
  }
  const bool in_head = differing.head != 0;
  if (!in_head && differing.tail == 0) return;
  const auto shift = (std::bit_width(in_head ? differing.head : differing.tail) - 1) / 8 * 8;
  const auto bucket_of = [&](const Entry& entry) {
    return static_cast<uint8_t>((in_head ? entry.head : entry.tail) >> shift);
  };
  std::array<uint32_t, 256> ends{};
  for (const Entry& entry : entries) ++ends[bucket_of(entry)];
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), 0U);
  spare.assign(entries.begin(), entries.end());
  for (const Entry& entry : spare) entries[ends[bucket_of(entry)]++] = entry;
  uint32_t start = 0;
  for (const uint32_t end : ends) {
    if (end - start > 1) RadixSort(entries.subspan(start, end - start), spare);
    start = end;
  }
}

void SortBySlice(const Rows& rows, const Tie& tie) {
  LoadSlices(rows, tie);
  std::vector<Entry> spare;
  RadixSort(tie.entries, spare);
}

void CollectTies(const Tie& sorted, std::vector<Tie>& ties) {
  for (std::span<Entry> rest = sorted.entries; !rest.empty();) {
    size_t count = 1;
    while (count < rest.size() && !kBySlice(rest[0], rest[count])) ++count;
    if (count > 1 && (rest[0].tail & 0xFF) == kGoesOn) {
      ties.push_back({rest.first(count), sorted.field, sorted.offset + kSliceBytes});
    } else if (count > 1 && sorted.field + 1 < kFields) {
      ties.push_back({rest.first(count), sorted.field + 1, 0});
    }
    rest = rest.subspan(count);
  }
}

void BreakTie(const Rows& rows, const Tie& first) {
  for (std::vector<Tie> ties = {first}; !ties.empty();) {
    const Tie tie = ties.back();
    ties.pop_back();
    SortBySlice(rows, tie);
    CollectTies(tie, ties);
  }
}

std::vector<Entry> SortedEntries(const Rows& rows, int jobs) {
  constexpr size_t kWorthThreads = 20'000;
  if (rows.size() < kWorthThreads) jobs = 1;
  std::vector<Entry> entries(rows.size());
  for (RowId row = 0; row < entries.size(); ++row) entries[row].row = row;
  const Tie all = {entries, rows.has_groups() ? kGroup : kName, 0};
  const size_t half = entries.size() / 2;
  ParallelFor(2, jobs, [&](size_t side) {
    SortBySlice(rows, {side == 0 ? all.entries.first(half) : all.entries.subspan(half), all.field});
  });
  std::ranges::inplace_merge(all.entries, all.entries.begin() + half, kBySlice);
  std::vector<Tie> ties;
  CollectTies(all, ties);
  ParallelFor(ties.size(), jobs, [&](size_t i) { BreakTie(rows, ties[i]); });
  return entries;
}

}  // namespace
}  // namespace noworse::row_order

namespace noworse {

std::vector<RowId> SortedRows(const Rows& rows, int jobs) {
  std::vector<RowId> order(rows.size());
  std::ranges::transform(row_order::SortedEntries(rows, jobs), order.begin(),
                         &row_order::Entry::row);
  return order;
}

}  // namespace noworse
