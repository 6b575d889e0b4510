// Finding rows in a sorted index of the training rows. A row's key has two parts: the hash of some
// columns, its `anchor`, and a number in single precision, its `witness`.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "../keys.h"

namespace prepline {

// Witnesses compare as their numbers do, and missing is the greatest.
inline int witness_of(double value) {
  if (std::isnan(value)) return std::numeric_limits<int>::max();
  const float size = static_cast<float>(std::min(std::abs(value), 3e38));
  int bits;
  std::memcpy(&bits, &size, sizeof bits);
  return value < 0 ? -bits : bits;
}

class RowIndex {
 public:
  RowIndex(const int* anchors, const int* witnesses, std::size_t size)
      : anchors_(anchors), witnesses_(witnesses), size_(size) {}

  // The entries [first, last) with that anchor and a witness from `low` to `high`.
  std::pair<std::size_t, std::size_t> find(int anchor, int low, int high) const {
    const auto [begin, end] = std::equal_range(anchors_, anchors_ + size_, anchor);
    const int* from = witnesses_ + (begin - anchors_);
    const int* to = witnesses_ + (end - anchors_);
    return {std::lower_bound(from, to, low) - witnesses_,
            std::upper_bound(from, to, high) - witnesses_};
  }

  // Before many exact searches: a Bloom filter turns most absent keys away at one read of memory.
  void build_filter() {
    const int bits = bit_width(size_ / 4 + 1);
    filter_.assign(std::size_t{1} << bits, 0);
    shift_ = 64 - bits;
    for (std::size_t i = 0; i < size_; ++i) {
      const Key hash = hash_of(anchors_[i], witnesses_[i]);
      filter_[hash >> shift_] |= mask_of(hash);
    }
  }

  bool may_hold(int anchor, int witness) const {
    const Key hash = hash_of(anchor, witness);
    return filter_.empty() || (filter_[hash >> shift_] & mask_of(hash)) == mask_of(hash);
  }

 private:
  static Key hash_of(int anchor, int witness) {
    return scramble(static_cast<Key>(anchor) << 32 | static_cast<std::uint32_t>(witness));
  }
  static Key mask_of(Key hash) {
    Key mask = 0;
    for (int k = 0; k < 4; ++k) mask |= Key{1} << (hash >> 6 * k & 63);
    return mask;
  }

  const int* anchors_;
  const int* witnesses_;
  std::size_t size_;
  std::vector<Key> filter_;
  int shift_ = 0;
};

}  // namespace prepline
