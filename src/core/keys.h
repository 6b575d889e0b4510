// Values as 64-bit keys: ordering, hashing and numbering them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <vector>

namespace prepline {

using Key = std::uint64_t;
constexpr Key kGoldenRatio = 0x9E3779B97F4A7C15ULL;
constexpr std::size_t kAhead = 16;  // how many items early a scattered read is asked for

// Keys compare as their numbers do. Adding zero turns -0 into 0.
inline Key ordered_key(double value) {
  value += 0.0;
  Key bits;
  std::memcpy(&bits, &value, sizeof bits);
  return bits ^ (static_cast<Key>(static_cast<std::int64_t>(bits) >> 63) | (Key{1} << 63));
}

inline double key_value(Key key) {
  const Key bits = (key >> 63) != 0 ? key ^ (Key{1} << 63) : ~key;
  double value;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

// The least and the greatest of some numbers, leaving out NaN. Several lanes hide the latency.
inline std::pair<double, double> range_of(const double* values, std::size_t size) {
  constexpr std::size_t kLanes = 8;
  double least[kLanes], most[kLanes];
  std::fill_n(least, kLanes, std::numeric_limits<double>::infinity());
  std::fill_n(most, kLanes, -std::numeric_limits<double>::infinity());
  const auto take = [&](const double* block, std::size_t count) {
    for (std::size_t k = 0; k < count; ++k) {
      least[k] = std::min(least[k], block[k]);
      most[k] = std::max(most[k], block[k]);
    }
  };
  for (; size >= kLanes; size -= kLanes, values += kLanes) take(values, kLanes);
  take(values, size);
  return {*std::min_element(least, least + kLanes), *std::max_element(most, most + kLanes)};
}

// Spreads every bit over the whole word. Saved fingerprints depend on it.
inline Key scramble(Key key) {
  key = (key ^ (key >> 32)) * kGoldenRatio;
  key = (key ^ (key >> 29)) * kGoldenRatio;
  return key ^ (key >> 32);
}

// The number of bits that `value` needs.
inline int bit_width(Key value) { return value == 0 ? 0 : 64 - __builtin_clzll(value); }

// Numbers distinct keys 0, 1, 2, ... in order of first appearance.
class KeyIndex {
 public:
  explicit KeyIndex(std::size_t expected = 0) { resize(expected); }

  std::uint32_t insert(Key key) {
    Slot& slot = slots_[slot_of(key)];
    if (slot.position != 0) return slot.position - 1;
    keys_.push_back(key);
    slot = {key, static_cast<std::uint32_t>(keys_.size())};
    if (keys_.size() > capacity_) resize(2 * keys_.size());
    return static_cast<std::uint32_t>(keys_.size() - 1);
  }

  // One more than the key's number, or 0 if it is absent.
  std::uint32_t position(Key key) const { return slots_[slot_of(key)].position; }

  // Inserts many keys, and calls visit(i, position) for each, with the table's shape in registers.
  template <typename KeyAt, typename Visit>
  void number_each(std::size_t size, KeyAt key_at, Visit visit) {
    const Slot* slots = slots_.data();
    int shift = shift_;
    for (std::size_t i = 0; i < size; ++i) {
      const Key key = key_at(i);
      const Slot& first = slots[first_slot(key, shift)];
      if (first.key == key && first.position != 0) {
        visit(i, first.position);
      } else {
        visit(i, insert(key) + 1);
        slots = slots_.data();
        shift = shift_;
      }
    }
  }

  void prefetch(Key key) const { __builtin_prefetch(&slots_[first_slot(key, shift_)]); }

  const std::vector<Key>& keys() const { return keys_; }

 private:
  struct Slot {
    Key key = 0;
    std::uint32_t position = 0;
  };

  static std::size_t first_slot(Key key, int shift) {
    return ((key ^ (key >> 32)) * kGoldenRatio) >> shift;
  }

  std::size_t slot_of(Key key) const {
    std::size_t slot = first_slot(key, shift_);
    while (slots_[slot].key != key && slots_[slot].position != 0) slot = (slot + 1) & mask_;
    return slot;
  }

  // A collision costs a mispredicted branch, so tables that fit the cache are kept sparse.
  void resize(std::size_t expected) {
    const std::size_t spread = expected < 2048 ? 16 : 2;
    const int bits = bit_width((expected + 1) * spread);
    slots_.assign(std::size_t{1} << bits, Slot());
    shift_ = 64 - bits;
    mask_ = slots_.size() - 1;
    capacity_ = slots_.size() / spread;
    for (std::size_t i = 0; i < keys_.size(); ++i) {
      if (i + kAhead < keys_.size()) prefetch(keys_[i + kAhead]);
      slots_[slot_of(keys_[i])] = {keys_[i], static_cast<std::uint32_t>(i + 1)};
    }
  }

  std::vector<Key> keys_;
  std::vector<Slot> slots_;
  int shift_ = 0;
  std::size_t mask_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace prepline
