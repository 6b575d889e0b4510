#include "copies.h"

#include <cmath>
#include <numeric>

namespace prepline {

Copies::Copies(int* firsts, std::size_t n_rows)
    : firsts_(firsts), rows_(n_rows), groups_(n_rows, 0), n_groups_(n_rows > 0 ? 1 : 0) {
  std::iota(rows_.begin(), rows_.end(), 0);
  std::fill_n(firsts, n_rows, 1);
}

std::vector<Key> Copies::keys_of(const Program& program, ColumnId column) const {
  std::vector<Key> keys(rows_.size());
  const bool is_category = program.columns[column].levels != nullptr;
  std::size_t k = 0;
  scan_column(program, column, [&](Rows rows, Block block) {
    for (; k < rows_.size() && rows_[k] < rows.begin + rows.size; ++k) {
      const std::size_t i = rows_[k] - rows.begin;
      if (is_category) {
        keys[k] = static_cast<Key>(block.codes()[i]);
      } else {
        keys[k] = std::isnan(block.numbers()[i]) ? 0 : ordered_key(block.numbers()[i]);
      }
    }
  });
  return keys;
}

void Copies::split(const Program& program, ColumnId column) {
  const std::vector<Key> keys = keys_of(program, column);
  const std::size_t size = keys.size();
  const auto& levels = program.columns[column].levels;
  const std::size_t most = levels ? std::min(size, n_groups_ * (levels->size() + 1)) : size;
  const int bits = bit_width(most) + (most < 8192 ? 4 : 1);
  const auto slot_of = [&](std::size_t k) {
    return scramble(keys[k] + groups_[k] * kGoldenRatio) >> (64 - bits);
  };
  // A slot has the place, from 1, of the first row of a new group.
  std::vector<std::uint32_t> slots(std::size_t{1} << bits, 0), leaders(size);
  std::vector<std::uint8_t> has_copy(size, 0);
  for (std::size_t k = 0; k < size; ++k) {
    if (k % kBlockRows == 0) checkpoint();
    if (k + kAhead < size) __builtin_prefetch(&slots[slot_of(k + kAhead)]);
    const auto is_other = [&](std::size_t j) {
      return keys[j] != keys[k] || groups_[j] != groups_[k];
    };
    std::size_t at = slot_of(k);
    while (slots[at] != 0 && is_other(slots[at] - 1)) at = (at + 1) & (slots.size() - 1);
    if (slots[at] == 0) slots[at] = static_cast<std::uint32_t>(k + 1);
    leaders[k] = slots[at] - 1;
    has_copy[leaders[k]] = leaders[k] != k;
    firsts_[rows_[k]] = static_cast<int>(rows_[leaders[k]] + 1);
  }
  groups_ = std::move(leaders);
  drop_single_rows(has_copy);
}

void Copies::drop_single_rows(const std::vector<std::uint8_t>& has_copy) {
  std::size_t kept = 0;
  for (std::size_t k = 0; k < rows_.size(); ++k) {
    const std::uint32_t group = groups_[k];
    rows_[kept] = rows_[k];
    groups_[kept] = group;
    kept += has_copy[group];
  }
  rows_.resize(kept);
  groups_.resize(kept);
  n_groups_ = static_cast<std::size_t>(std::count(has_copy.begin(), has_copy.end(), 1));
}

}  // namespace prepline
