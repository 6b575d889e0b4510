#pragma once

#include "target.h"

namespace prepline {

struct Moments {
  double n = 0;  // the weight of the finite values, which the next two describe
  double mean = 0;
  double squares = 0;  // about the mean
  double missing = 0;
  double infinite = 0;
};

// Each block is summed about one of its own values and then pooled, so a large offset loses no
// digits and a constant has exactly its own mean and no spread.
inline Moments sum_moments(const Program& program, ColumnId column, const Target& target) {
  Moments total;
  scan_column(program, column, [&](Rows rows, Block block) {
    const double* values = block.numbers();
    double kept[kBlockRows + 1];
    double weights[kBlockRows + 1];
    std::size_t size = 0;
    double missing = 0;
    double infinite = 0;
    for (std::size_t i = 0; i < rows.size; ++i) {
      const bool counts = !target.has_idle_rows || target.counts(rows.begin + i);
      const double weight = counts ? target.weight(rows.begin + i) : 0.0;
      const bool finite = std::isfinite(values[i]);
      kept[size] = values[i];
      weights[size] = weight;
      size += finite && counts;
      if (!finite) (std::isnan(values[i]) ? missing : infinite) += weight;
    }
    total.missing += missing;
    total.infinite += infinite;
    if (size == 0) return;

    double n = 0;
    double offset = 0;
    for (std::size_t i = 0; i < size; ++i) {
      n += weights[i];
      offset += weights[i] * (kept[i] - kept[0]);
    }
    const double mean = kept[0] + offset / n;
    double squares = 0;
    for (std::size_t i = 0; i < size; ++i) {
      squares += weights[i] * (kept[i] - mean) * (kept[i] - mean);
    }
    const double gap = mean - total.mean;
    const double share = n / (total.n + n);
    total.squares += squares + total.n * share * gap * gap;
    total.mean += gap * share;
    total.n += n;
  });
  return total;
}

}  // namespace prepline
