#include "frequencies.h"

#include "../keys.h"
#include "../vectors.h"

namespace prepline {
namespace {

// Past this many values one hash table no longer fits the cache.
constexpr std::size_t kMostCachedValues = 4096;

void note_value(Frequencies& result, double weight) {
  result.distinct += weight > 0;
  if (weight <= result.second) return;
  result.second = std::max(result.second, std::min(result.first, weight));
  result.first = std::max(result.first, weight);
}

class Tally {
 public:
  void add(Key key, double weight) {
    const std::size_t k = index_.insert(key);
    if (k == weights_.size()) weights_.push_back(0);
    weights_[k] += weight;
  }
  bool is_large() const { return weights_.size() > kMostCachedValues; }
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

// Dummies need no hashing.
bool add_binary(Tally& tally, const double* values, std::size_t size) {
  if (values[0] != 0 && values[0] != 1) return false;
  const auto [others, ones] = widened([=] {
    return std::pair(
        lane_sum(size, [=](std::size_t i) { return std::abs(values[i] * (values[i] - 1)); }),
        lane_sum(size, [=](std::size_t i) { return values[i]; }));
  });
  if (others != 0) return false;
  tally.add(ordered_key(1), ones);
  tally.add(ordered_key(0), static_cast<double>(size) - ones);
  return true;
}

// A tally stops once it is too large for the cache.
std::vector<Tally> count_few(const Program& program, const std::vector<ColumnId>& columns,
                             const Target& target) {
  std::vector<Tally> tallies(columns.size());
  Cursor cursor(program, columns);
  for (const Rows& run : split_rows(program.n_rows, program.n_rows / kBlockRows + 1)) {
    cursor.scan(run, [&](Rows rows, const Block* blocks) {
      for (std::size_t j = 0; j < columns.size(); ++j) {
        Tally& tally = tallies[j];
        if (tally.is_large()) continue;
        if (!target.weights && add_binary(tally, blocks[j].numbers(), rows.size)) continue;
        for_each_present(rows, blocks[j],
                         [&](Key key, std::size_t row) { tally.add(key, target.weight(row)); });
      }
    });
    if (std::all_of(tallies.begin(), tallies.end(), std::mem_fn(&Tally::is_large))) break;
  }
  return tallies;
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
  std::vector<std::uint32_t> slots;  // the place in the part, from 1, where a value came first
  std::vector<double> totals;        // by that place
  std::size_t begin = 0;
  for (const std::size_t end : next) {
    checkpoint();
    const Key* part = keys.get() + begin;
    const std::size_t size = end - begin;
    const int width = bit_width(size) + (size <= 2 * kMostCachedValues ? 3 : 1);
    slots.assign(std::size_t{1} << width, 0);
    totals.assign(size, 0.0);
    for (std::size_t i = 0; i < size; ++i) {
      std::size_t at = scramble(part[i]) >> (64 - width);
      while (slots[at] != 0 && part[slots[at] - 1] != part[i]) at = (at + 1) & (slots.size() - 1);
      if (slots[at] == 0) slots[at] = static_cast<std::uint32_t>(i + 1);
      totals[slots[at] - 1] += weights.empty() ? 1.0 : weights[begin + i];
    }
    for (const double total : totals) note_value(result, total);
    begin = end;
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

std::vector<Frequencies> count_frequencies(const Program& program,
                                           const std::vector<ColumnId>& columns,
                                           const Target& target) {
  std::vector<ColumnId> numbers;
  for (const ColumnId column : columns) {
    if (!program.columns[column].levels) numbers.push_back(column);
  }
  const std::vector<Tally> tallies =
      numbers.empty() ? std::vector<Tally>() : count_few(program, numbers, target);
  auto tally = tallies.begin();
  std::vector<Frequencies> results(columns.size());
  for (std::size_t j = 0; j < columns.size(); ++j) {
    if (program.columns[columns[j]].levels) {
      results[j] = count_levels(program, columns[j], target);
    } else if (const Tally& few = *tally++; few.is_large()) {
      results[j] = count_many(program, columns[j], target);
    } else {
      few.report(results[j]);
    }
  }
  return results;
}

}  // namespace prepline
