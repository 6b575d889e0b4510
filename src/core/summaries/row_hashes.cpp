#include "row_hashes.h"

#include <map>

#include "../keys.h"

namespace prepline {
namespace {

constexpr int kDroppedBits = 12;

class LeastHashes {
 public:
  explicit LeastHashes(std::size_t size) : size_(size) {}

  void add(Key hash, double copies) {
    if (hash > bound_) return;
    copies_[hash] += copies;
    if (copies_.size() > size_) copies_.erase(std::prev(copies_.end()));
    if (copies_.size() == size_) bound_ = copies_.rbegin()->first;
  }
  const std::map<Key, double>& copies() const { return copies_; }

 private:
  std::size_t size_;
  Key bound_ = ~Key{0};
  std::map<Key, double> copies_;
};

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

RowHashes hash_rows(const Runtime& runtime, const Program& program,
                    const std::vector<ColumnId>& columns, std::size_t sample_size) {
  std::vector<std::vector<Key>> level_hashes;
  for (const ColumnId column : columns) {
    const auto& levels = program.columns[column].levels;
    level_hashes.push_back(levels ? hash_levels(*levels) : std::vector<Key>());
  }
  const std::vector<Rows> runs = split_rows(program.n_rows, 8);
  std::vector<LeastHashes> samples(runs.size(), LeastHashes(sample_size));
  std::vector<Key> totals(runs.size(), 0);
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
      Key total = 0;
      for (std::size_t i = 0; i < rows.size; ++i) {
        samples[run].add(scramble(hashes[i]) >> kDroppedBits, 1);
        total += scramble(hashes[i] + rows.begin + i);
      }
      totals[run] += total;
    });
  });

  LeastHashes sample(sample_size);
  Key total = 0;
  for (std::size_t run = 0; run < runs.size(); ++run) {
    for (const auto& [hash, copies] : samples[run].copies()) sample.add(hash, copies);
    total += totals[run];
  }
  RowHashes result;
  result.table = static_cast<double>(total >> kDroppedBits);
  for (const auto& [hash, copies] : sample.copies()) {
    result.least.push_back(static_cast<double>(hash));
    result.copies.push_back(copies);
  }
  return result;
}

}  // namespace prepline
