#pragma once

#include <algorithm>
#include <cstddef>
#include <deque>
#include <iterator>
#include <utility>
#include <vector>

namespace lazuli {

/// Items in an order that the caller keeps. They lie in short arrays, which take a third of a
/// tree's memory, fill in order at almost no cost, and let a scan fetch what lies ahead of it.
template <class Item>
class SortedBlocks {
 public:
  /// Any change spoils it.
  struct Place {
    std::size_t block = 0;
    std::size_t slot = 0;
    bool operator==(const Place&) const = default;
  };

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] const Item& front() const { return blocks_.front().front(); }
  [[nodiscard]] Place end() const { return {.block = blocks_.size()}; }
  /// Null at the end.
  [[nodiscard]] const Item* at(Place place) const {
    return place.block < blocks_.size() ? &blocks_[place.block][place.slot] : nullptr;
  }
  [[nodiscard]] Place after(Place place) const {
    if (++place.slot < blocks_[place.block].size()) return place;
    return {.block = place.block + 1};
  }
  /// The item so many places on, if it is in that block or the next; else null.
  [[nodiscard]] const Item* ahead_of(Place place, std::size_t ahead) const {
    const Block& block = blocks_[place.block];
    if (place.slot + ahead < block.size()) return &block[place.slot + ahead];
    if (place.block + 1 == blocks_.size()) return nullptr;
    const Block& next = blocks_[place.block + 1];
    const std::size_t slot = place.slot + ahead - block.size();
    return slot < next.size() ? &next[slot] : nullptr;
  }

  /// The place of the first item that is not before what is sought. Either end is found at once.
  template <class IsBefore>
  [[nodiscard]] Place seek(IsBefore is_before) const {
    if (size_ == 0 || is_before(blocks_.back().back())) return end();
    if (!is_before(front())) return {};
    const auto block = std::ranges::partition_point(
        blocks_, [&](const Block& items) { return is_before(items.back()); });
    const auto item = std::ranges::partition_point(*block, is_before);
    return {.block = static_cast<std::size_t>(block - blocks_.begin()),
            .slot = static_cast<std::size_t>(item - block->begin())};
  }

  /// The same, and quicker if that follows `hint` or is in its block. The hint may be spoilt.
  template <class IsBefore>
  [[nodiscard]] Place seek_near(Place hint, IsBefore is_before) const {
    if (hint.block >= blocks_.size()) return seek(is_before);
    const Block& block = blocks_[hint.block];
    if (hint.slot < block.size() && is_before(block[hint.slot])) {
      const Place next = after(hint);
      if (at(next) == nullptr || !is_before(*at(next))) return next;
    }
    if (!is_before(block.front()) || is_before(block.back())) return seek(is_before);
    const auto item = std::ranges::partition_point(block, is_before);
    return {.block = hint.block, .slot = static_cast<std::size_t>(item - block.begin())};
  }

  [[nodiscard]] std::size_t distance(Place from, Place to) const {
    std::size_t count = to.slot;
    for (std::size_t block = from.block; block < to.block; ++block) count += blocks_[block].size();
    return count - from.slot;
  }

  template <class Visit>
  void for_each(Visit visit) const {
    for (const Block& block : blocks_) {
      for (const Item& item : block) visit(item);
    }
  }

  void insert(Place place, Item item) {
    if (place.block == blocks_.size()) {
      if (blocks_.empty()) {
        blocks_.push_back(std::move(spare_));
      } else if (blocks_.back().size() == kLargestBlock) {
        blocks_.emplace_back().reserve(kLargestBlock);
      }
      blocks_.back().push_back(std::move(item));
    } else {
      if (blocks_[place.block].size() == kLargestBlock) place = split(place);
      Block& block = blocks_[place.block];
      block.insert(nth(block, place.slot), std::move(item));
    }
    ++size_;
  }

  /// For a change that leaves the order as it is.
  Item& operator[](Place place) { return blocks_[place.block][place.slot]; }

  Item erase(Place place) {
    Block& block = blocks_[place.block];
    Item item = std::move(block[place.slot]);
    block.erase(nth(block, place.slot));
    if (--size_ == 0) {
      spare_ = std::move(block);
      blocks_.pop_back();
    } else if (block.empty()) {
      blocks_.erase(nth(blocks_, place.block));
    } else if (block.capacity() > kLargestBlock / 4 && block.size() < block.capacity() / 8) {
      block.shrink_to_fit();
    }
    return item;
  }

 private:
  using Block = std::vector<Item>;
  static constexpr std::size_t kLargestBlock = 128;

  static auto nth(auto& sequence, std::size_t index) {
    return sequence.begin() + static_cast<std::ptrdiff_t>(index);
  }

  /// Halves the block of `place`, and gives where that has gone.
  Place split(Place place) {
    constexpr std::size_t kHalf = kLargestBlock / 2;
    const auto upper = blocks_.emplace(nth(blocks_, place.block + 1));
    Block& lower = blocks_[place.block];
    upper->assign(std::move_iterator(nth(lower, kHalf)), std::move_iterator(lower.end()));
    lower.resize(kHalf);
    return place.slot > kHalf ? Place{.block = place.block + 1, .slot = place.slot - kHalf} : place;
  }

  /// None is empty.
  std::deque<Block> blocks_;
  /// The room of the last block to go, since a queue is often empty between two messages.
  Block spare_;
  std::size_t size_ = 0;
};

}  // namespace lazuli
