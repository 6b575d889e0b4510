#pragma once

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "keys.h"
#include "parallel.h"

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
  const int shift = std::max(0, bit_width(high - low) - std::min(16, bit_width(size)));
  std::vector<std::size_t> next(((high - low) >> shift) + 2, 0);
  for (std::size_t i = 0; i < size; ++i) ++next[((items[i].key - low) >> shift) + 1];
  for (std::size_t digit = 1; digit < next.size(); ++digit) next[digit] += next[digit - 1];
  for (std::size_t i = 0; i < size; ++i) spare[next[(items[i].key - low) >> shift]++] = items[i];
  std::copy(spare, spare + size, items);
  std::size_t begin = 0;
  for (const std::size_t end : next) {
    if (end - begin > kSmall) radix_sort(items + begin, spare, end - begin);
    begin = end;
  }
  insertion_sort(items, size);  // one sweep finishes all the small digits
}

}  // namespace detail

// A stable sort by key.
template <typename Payload>
void radix_sort(std::vector<Keyed<Payload>>& items) {
  const std::unique_ptr<Keyed<Payload>[]> spare(new Keyed<Payload>[items.size()]);
  detail::radix_sort(items.data(), spare.get(), items.size());
}

// The items item(0) to item(size - 1), stably sorted by their part, 0 or 1, and then by key. One
// pass deals them into buckets that fit the cache, and threads then sort those.
template <typename Item>
class SortedParts {
 public:
  template <typename MakeItem, typename PartOf>
  SortedParts(const Runtime& runtime, std::size_t size, MakeItem item, PartOf part)
      : items_(new Item[size]), size_(size) {
    const std::size_t n_runs = std::min<std::size_t>(runtime.threads, size / 65536 + 1);
    const auto for_each_run = [&](auto visit) {
      parallel_for(runtime, n_runs, static_cast<double>(size), [&](std::size_t run) {
        visit(run, size * run / n_runs, size * (run + 1) / n_runs);
      });
    };
    std::vector<Key> lows(n_runs), highs(n_runs);
    for_each_run([&](std::size_t run, std::size_t begin, std::size_t end) {
      Key low = ~Key{0}, high = 0;
      for (std::size_t i = begin; i < end; ++i) {
        low = std::min(low, item(i).key);
        high = std::max(high, item(i).key);
      }
      lows[run] = low;
      highs[run] = high;
    });
    const Key low = *std::min_element(lows.begin(), lows.end());
    const Key span = *std::max_element(highs.begin(), highs.end()) - low;
    const int bits = std::clamp(bit_width(size) - 8, 1, 15);
    const int shift = std::max(0, bit_width(span) - bits);
    const std::size_t n_buckets = std::size_t{2} << bits;
    const auto bucket = [=](std::size_t i) {
      return (static_cast<std::size_t>(part(i)) << bits) + ((item(i).key - low) >> shift);
    };

    std::vector<std::vector<std::size_t>> next(n_runs, std::vector<std::size_t>(n_buckets, 0));
    for_each_run([&](std::size_t run, std::size_t begin, std::size_t end) {
      std::size_t* counts = next[run].data();
      for (std::size_t i = begin; i < end; ++i) ++counts[bucket(i)];
    });
    std::vector<std::size_t> starts{0};
    for (std::size_t b = 0, dealt = 0; b < n_buckets; ++b) {
      if (b == n_buckets / 2) divide_ = dealt;
      for (std::vector<std::size_t>& counts : next) dealt += std::exchange(counts[b], dealt);
      if (dealt > starts.back()) starts.push_back(dealt);
    }
    for_each_run([&](std::size_t run, std::size_t begin, std::size_t end) {
      std::size_t* places = next[run].data();
      for (std::size_t i = begin; i < end; ++i) items_[places[bucket(i)]++] = item(i);
    });
    parallel_for(runtime, starts.size() - 1, static_cast<double>(size), [&](std::size_t b) {
      const std::unique_ptr<Item[]> spare(new Item[starts[b + 1] - starts[b]]);
      detail::radix_sort(items_.get() + starts[b], spare.get(), starts[b + 1] - starts[b]);
    });
  }

  const Item* begin(int part) const { return items_.get() + (part == 0 ? 0 : divide_); }
  const Item* end(int part) const { return items_.get() + (part == 0 ? divide_ : size_); }

 private:
  std::unique_ptr<Item[]> items_;
  std::size_t size_;
  std::size_t divide_ = 0;
};

}  // namespace prepline
