#include "row_hashes.h"

#include <numeric>

#include "../keys.h"

namespace prepline {
namespace {

constexpr int kDroppedBits = 12;

// The least int is R's NA, so it becomes the next.
int half_of(Key bits) {
  return std::max(static_cast<int>(static_cast<std::uint32_t>(bits)),
                  -std::numeric_limits<int>::max());
}

// A hash for each code. Missing is 0, as it is for numbers.
std::vector<Key> hash_levels(const Dictionary& levels) {
  std::vector<Key> hashes(levels.size() + 1, 0);
  for (std::size_t code = 1; code <= levels.size(); ++code) {
    if (code + kAhead <= levels.size()) __builtin_prefetch(levels[code + kAhead].data());
    Key hash = 1;
    for (const char byte : levels[code]) hash = scramble(hash + static_cast<unsigned char>(byte));
    hashes[code] = hash;
  }
  return hashes;
}

// About ten digits, so that a table which went through a text file is still the same table.
Key rounded_key(double value) { return (ordered_key(value) + (Key{1} << 19)) >> 20; }

Key combine(Key hash, Key value) {
  hash = (hash ^ value ^ (value >> 32)) * kGoldenRatio;
  return hash ^ (hash >> 29);
}

}  // namespace

TableHashes hash_rows(const Runtime& runtime, const Program& program,
                      const std::vector<ColumnId>& columns, int* high, int* low) {
  std::vector<std::vector<Key>> level_hashes;
  for (const ColumnId column : columns) {
    const auto& levels = program.columns[column].levels;
    level_hashes.push_back(levels ? hash_levels(*levels) : std::vector<Key>());
  }
  const std::vector<Rows> runs = split_rows(program.n_rows, 8);
  std::vector<Key> ordered(runs.size(), 0), unordered(runs.size(), 0);
  parallel_for(runtime, runs.size(), program.cells(columns.size()), [&](std::size_t run) {
    Cursor(program, columns).scan(runs[run], [&](Rows rows, const Block* blocks) {
      Key hashes[kBlockRows];
      std::fill(hashes, hashes + rows.size, kGoldenRatio);
      for (std::size_t j = 0; j < columns.size(); ++j) {
        if (level_hashes[j].empty()) {
          const double* values = blocks[j].numbers();
          for (std::size_t i = 0; i < rows.size; ++i) {
            hashes[i] = combine(hashes[i], rounded_key(values[i]) * !std::isnan(values[i]));
          }
        } else {
          for (std::size_t i = 0; i < rows.size; ++i) {
            hashes[i] = combine(hashes[i], level_hashes[j][blocks[j].codes()[i]]);
          }
        }
      }
      Key in_order = 0, in_any_order = 0;
      for (std::size_t i = 0; i < rows.size; ++i) {
        in_order += scramble(hashes[i] + rows.begin + i);
        hashes[i] = scramble(hashes[i]);
        in_any_order += hashes[i];
      }
      ordered[run] += in_order;
      unordered[run] += in_any_order;
      for (std::size_t i = 0; high != nullptr && i < rows.size; ++i) {
        high[rows.begin + i] = half_of(hashes[i] >> 32);
        low[rows.begin + i] = half_of(hashes[i]);
      }
    });
  });
  const auto total = [](const std::vector<Key>& parts) {
    return static_cast<double>(std::accumulate(parts.begin(), parts.end(), Key{0}) >> kDroppedBits);
  };
  return {total(ordered), total(unordered)};
}

}  // namespace prepline
