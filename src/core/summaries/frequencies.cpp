#include "frequencies.h"

#include <optional>

#include "../keys.h"

namespace prepline {
namespace {

// Past this many values one hash table no longer fits the cache.
constexpr std::size_t kMostCachedValues = 4096;

void note_value(Frequencies& result, double weight) {
  result.distinct += weight > 0;
  result.second = std::max(result.second, std::min(result.first, weight));
  result.first = std::max(result.first, weight);
}

class Tally {
 public:
  explicit Tally(std::size_t expected) : index_(expected) { weights_.reserve(expected); }

  void add(Key key, double weight) {
    const std::size_t k = index_.insert(key);
    if (k == weights_.size()) weights_.push_back(0);
    weights_[k] += weight;
  }
  std::size_t size() const { return weights_.size(); }
  void report(Frequencies& result) const {
    for (const double weight : weights_) note_value(result, weight);
  }

 private:
  KeyIndex index_;
  std::vector<double> weights_;
};

template <typename Visit>
void for_each_present(Rows rows, Block block, Visit visit) {
  for (std::size_t i = 0; i < rows.size; ++i) {
    const double value = block.numbers()[i];
    if (!std::isnan(value)) visit(ordered_key(value), rows.begin + i);
  }
}

std::optional<Frequencies> count_few(const Program& program, ColumnId column,
                                     const Target& target) {
  Tally tally(0);
  Cursor cursor(program, {column});
  for (const Rows& run : split_rows(program.n_rows, program.n_rows / kBlockRows + 1)) {
    cursor.scan(run, [&](Rows rows, const Block* blocks) {
      for_each_present(rows, blocks[0],
                       [&](Key key, std::size_t row) { tally.add(key, target.weight(row)); });
    });
    if (tally.size() > kMostCachedValues) return std::nullopt;
  }
  Frequencies result;
  tally.report(result);
  return result;
}

// Deals the values by hash into parts that each fit the cache, and counts part by part.
Frequencies count_many(const Program& program, ColumnId column, const Target& target) {
  const int bits = std::min(10, bit_width(program.n_rows / kMostCachedValues));
  const auto part_of = [mask = (Key{1} << bits) - 1](Key key) { return scramble(key) & mask; };
  std::vector<std::size_t> next((std::size_t{1} << bits) + 1, 0);
  scan_column(program, column, [&](Rows rows, Block block) {
    for_each_present(rows, block, [&](Key key, std::size_t) { ++next[part_of(key) + 1]; });
  });
  for (std::size_t part = 1; part < next.size(); ++part) next[part] += next[part - 1];

  const std::unique_ptr<Key[]> keys(new Key[next.back()]);
  std::vector<double> weights(target.weights != nullptr ? next.back() : 0);
  scan_column(program, column, [&](Rows rows, Block block) {
    for_each_present(rows, block, [&](Key key, std::size_t row) {
      const std::size_t place = next[part_of(key)]++;
      keys[place] = key;
      if (!weights.empty()) weights[place] = target.weights[row];
    });
  });

  Frequencies result;
  std::size_t begin = 0;
  for (const std::size_t end : next) {
    checkpoint();
    Tally tally(std::min(end - begin, kMostCachedValues));
    for (; begin < end; ++begin) tally.add(keys[begin], weights.empty() ? 1.0 : weights[begin]);
    tally.report(result);
  }
  return result;
}

Frequencies count_levels(const Program& program, ColumnId column, const Target& target) {
  Sums weights(program.columns[column].levels->size() + 1, 1);
  scan_column(program, column,
              [&](Rows rows, Block block) { target.add(rows, block.codes(), weights); });
  Frequencies result;
  for (std::size_t code = 1; code < weights.rows(); ++code) note_value(result, weights[code][0]);
  return result;
}

}  // namespace

Frequencies count_frequencies(const Program& program, ColumnId column, const Target& target) {
  if (program.columns[column].levels) return count_levels(program, column, target);
  const std::optional<Frequencies> few = count_few(program, column, target);
  return few ? *few : count_many(program, column, target);
}

}  // namespace prepline
