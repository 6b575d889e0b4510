// Statistics of spans whose ends only move forward, at a cost that does not depend on their width.
#pragma once

#include <cstdint>
#include <vector>

#include "../radix_sort.h"
#include "statistics.h"

namespace prepline {

struct Span {
  std::uint32_t begin;
  std::uint32_t end;
  std::uint32_t size() const { return end - begin; }
};

// Combines term(i, pivot) over each span, and calls emit(k, total, pivot) for the k-th. A span is
// split at a position whose value is the pivot: totals to its left are computed once, backwards,
// and the total to its right grows. Nothing is ever subtracted, so no error outlives its window.
template <typename Total, typename Term, typename Combine, typename Emit>
void slide_totals(const std::vector<Span>& spans, Total empty, Term term, Combine combine,
                  Emit emit) {
  std::vector<Total> left;
  Total right = empty;
  std::uint32_t split = 0, reached = 0;
  for (std::size_t k = 0; k < spans.size(); ++k) {
    const Span span = spans[k];
    if (span.size() == 0) continue;
    if (span.begin >= split) {
      split = reached = span.end;
      left.resize(span.size());
      Total total = right = empty;
      for (std::uint32_t j = 0; j < span.size(); ++j) {
        left[j] = total = combine(total, term(split - 1 - j, split - 1));
      }
    }
    for (; reached < span.end; ++reached) right = combine(right, term(reached, split - 1));
    emit(k, combine(left[split - 1 - span.begin], right), split - 1);
  }
}

// A set of ranks, and a cursor that has `below` members under it.
class RankSet {
 public:
  void clear(std::size_t size) {
    words_.assign(size / 64 + 1, 0);
    cursor_ = below_ = 0;
  }
  void insert(std::uint32_t rank) {
    words_[rank / 64] |= Key{1} << rank % 64;
    below_ += rank < cursor_;
  }
  void erase(std::uint32_t rank) {
    words_[rank / 64] &= ~(Key{1} << rank % 64);
    below_ -= rank < cursor_;
  }

  // The member that has k others under it.
  std::uint32_t select(std::uint32_t k) {
    for (; below_ > k; --below_) cursor_ = last_below(cursor_);
    for (cursor_ = first_from(cursor_); below_ < k; ++below_) cursor_ = first_from(cursor_ + 1);
    return cursor_;
  }

  std::uint32_t first_from(std::uint32_t rank) const {
    std::uint32_t at = rank / 64;
    Key word = words_[at] & ~Key{0} << rank % 64;
    while (word == 0) word = words_[++at];
    return at * 64 + __builtin_ctzll(word);
  }

 private:
  std::uint32_t last_below(std::uint32_t rank) const {
    std::uint32_t at = rank / 64;
    Key word = words_[at] & ((Key{1} << rank % 64) - 1);
    while (word == 0) word = words_[--at];
    return at * 64 + bit_width(word) - 1;
  }

  std::vector<Key> words_;
  std::uint32_t cursor_ = 0;
  std::uint32_t below_ = 0;
};

// Values are ranked a few spans' worth at a time, so that the quantile moves by a few ranks a row.
inline void slide_quantile(const double* values, const std::vector<Span>& spans, double probability,
                           double* out) {
  std::uint32_t widest = 0;
  for (const Span span : spans) widest = std::max(widest, span.size());
  const std::size_t reach = std::size_t{8} * widest + 128;
  std::vector<Keyed<std::uint32_t>> sorted;
  std::vector<std::uint32_t> ranks;
  RankSet members;
  for (std::size_t k = 0; k < spans.size();) {
    checkpoint();
    const std::uint32_t first = spans[k].begin;
    sorted.resize(std::min<std::size_t>(reach, spans.back().end - first));
    ranks.resize(sorted.size());
    for (std::uint32_t i = 0; i < sorted.size(); ++i)
      sorted[i] = {ordered_key(values[first + i]), i};
    radix_sort(sorted);
    for (std::uint32_t rank = 0; rank < sorted.size(); ++rank) ranks[sorted[rank].payload] = rank;
    members.clear(sorted.size());
    for (Span held{first, first}; k < spans.size() && spans[k].end - first <= sorted.size(); ++k) {
      for (; held.end < spans[k].end; ++held.end) members.insert(ranks[held.end - first]);
      for (; held.begin < spans[k].begin; ++held.begin) members.erase(ranks[held.begin - first]);
      if (held.size() == 0) continue;
      const double place = (held.size() - 1) * probability;
      const auto whole = static_cast<std::uint32_t>(place);
      const std::uint32_t low = members.select(whole);
      const std::uint32_t high = place > whole ? members.first_from(low + 1) : low;
      out[k] = between(key_value(sorted[low].key), key_value(sorted[high].key), place - whole);
    }
  }
}

}  // namespace prepline
