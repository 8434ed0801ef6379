#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

// A hash table of ids, whose keys are kept elsewhere.
namespace noworse {

inline constexpr uint32_t kNoId = UINT32_MAX;

// Differs from process to process, so nothing that is written may depend on it.
uint32_t HashText(std::string_view text);

// A hash set of ids whose keys live elsewhere, at eight bytes a slot. Unlike a general map it takes
// the hash from the caller, so that a batch of look-ups can prefetch its slots.
class IdTable {
 public:
  size_t size() const { return count_; }
  void Reserve(size_t count);
  void Prefetch(uint32_t hash) const { __builtin_prefetch(&slots_[hash & mask_]); }

  // The id for which `matches(id)` holds, or kNoId.
  template <typename Matches>
  uint32_t Find(uint32_t hash, const Matches& matches) const {
    return slots_[Probe(hash, matches)].id;
  }

  // The id for which `matches(id)` holds; if there is none, inserts and returns `fresh`.
  template <typename Matches>
  uint32_t FindOrInsert(uint32_t hash, uint32_t fresh, const Matches& matches) {
    Slot& slot = slots_[Probe(hash, matches)];
    if (slot.id != kNoId) return slot.id;
    slot = {hash, fresh};
    if (++count_ * 2 > slots_.size()) Reserve(count_);
    return fresh;
  }

 private:
  struct Slot {
    uint32_t hash = 0;
    uint32_t id = kNoId;
  };

  template <typename Matches>
  size_t Probe(uint32_t hash, const Matches& matches) const {
    size_t at = hash & mask_;
    while (slots_[at].id != kNoId && !(slots_[at].hash == hash && matches(slots_[at].id))) {
      at = (at + 1) & mask_;
    }
    return at;
  }

  std::vector<Slot> slots_ = std::vector<Slot>(8);
  size_t mask_ = 7;
  size_t count_ = 0;
};

}  // namespace noworse
