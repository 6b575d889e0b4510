#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "keys.h"

namespace prepline {

template <typename Payload>
struct Keyed {
  Key key;
  Payload payload;
};

namespace detail {

template <typename Item>
void insertion_sort(Item* items, std::size_t size) {
  for (std::size_t i = 1; i < size; ++i) {
    const Item item = items[i];
    std::size_t j = i;
    for (; j > 0 && items[j - 1].key > item.key; --j) items[j] = items[j - 1];
    items[j] = item;
  }
}

// Each digit spans the keys' actual range, so shared prefixes and ties cost one pass.
template <typename Item>
void radix_sort(Item* items, Item* spare, std::size_t size) {
  constexpr std::size_t kSmall = 32;
  if (size <= kSmall) return insertion_sort(items, size);
  Key low = items[0].key;
  Key high = low;
  for (std::size_t i = 1; i < size; ++i) {
    low = std::min(low, items[i].key);
    high = std::max(high, items[i].key);
  }
  if (low == high) return;
  const int shift = std::max(0, bit_width(high - low) - std::min(12, bit_width(size)));
  std::vector<std::size_t> next(((high - low) >> shift) + 2, 0);
  for (std::size_t i = 0; i < size; ++i) ++next[((items[i].key - low) >> shift) + 1];
  for (std::size_t digit = 1; digit < next.size(); ++digit) next[digit] += next[digit - 1];
  for (std::size_t i = 0; i < size; ++i) spare[next[(items[i].key - low) >> shift]++] = items[i];
  std::copy(spare, spare + size, items);
  std::size_t begin = 0;
  for (const std::size_t end : next) {
    if (end - begin > 1) radix_sort(items + begin, spare, end - begin);
    begin = end;
  }
}

}  // namespace detail

// A stable sort by key.
template <typename Payload>
void radix_sort(std::vector<Keyed<Payload>>& items) {
  const std::unique_ptr<Keyed<Payload>[]> spare(new Keyed<Payload>[items.size()]);
  detail::radix_sort(items.data(), spare.get(), items.size());
}

}  // namespace prepline
