#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <vector>

// The numbers by which a comparison addresses what was measured, and sets of them.
namespace noworse {

// A function, benchmark or symbol on either side. The current rows keep their own numbers, and the
// removed ones follow.
using Item = uint32_t;

// Items in rising order. It is cheap to copy, and holds no list when it has every item.
class ItemSet {
 public:
  ItemSet() : ItemSet(std::vector<Item>()) {}
  explicit ItemSet(std::vector<Item> items)
      : size_(items.size()), items_(std::make_shared<const std::vector<Item>>(std::move(items))) {}
  static ItemSet All(size_t size) {
    ItemSet all;
    all.size_ = size;
    all.items_ = nullptr;
    return all;
  }

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  Item operator[](size_t index) const {
    return items_ ? (*items_)[index] : static_cast<Item>(index);
  }
  bool Contains(Item item) const {
    return items_ ? std::ranges::binary_search(*items_, item) : item < size_;
  }

  template <typename Visit>
  void ForEach(const Visit& visit) const {
    for (size_t i = 0; i < size_; ++i) visit((*this)[i]);
  }

  template <typename Predicate>
  ItemSet Where(const Predicate& holds) const {
    std::vector<Item> kept;
    ForEach([&](Item item) {
      if (holds(item)) kept.push_back(item);
    });
    return ItemSet(std::move(kept));
  }
  // Both sets are of one comparison.
  ItemSet Intersect(const ItemSet& other) const {
    if (!items_ || !other.items_) return items_ ? *this : other;
    if (size_ > other.size_) return other.Intersect(*this);
    return Where([&](Item item) { return other.Contains(item); });
  }

 private:
  size_t size_ = 0;
  std::shared_ptr<const std::vector<Item>> items_;
};

}  // namespace noworse
