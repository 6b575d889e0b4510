#include "shrinkage.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace prepline {
namespace {

// Where the sums to average begin in a row, and how many there are.
struct Averaged {
  std::size_t first;
  std::size_t size;
};

Averaged averaged_sums(const Sums& levels, Measure measure) {
  return measure == Measure::kMoments ? Averaged{1, 1} : Averaged{0, levels.width()};
}

}  // namespace

double prior_strength(const Sums& levels, Measure measure) {
  const auto [first, size] = averaged_sums(levels, measure);
  const std::vector<double> totals = column_totals(levels);
  const double n = weight_of(measure, totals.data(), totals.size());
  double n_levels = 0, squared_sizes = 0, between = 0, within = 0;
  for (std::size_t level = 0; level < levels.rows(); ++level) {
    const double* sums = levels[level];
    const double weight = weight_of(measure, sums, levels.width());
    if (weight == 0) continue;
    ++n_levels;
    squared_sizes += weight * weight;
    for (std::size_t k = first; k < first + size; ++k) {
      const double mean = sums[k] / weight;
      between += weight * (mean - totals[k] / n) * (mean - totals[k] / n);
      within += std::max(0.0, sums[measure == Measure::kMoments ? 2 : k] - mean * sums[k]);
    }
  }
  if (n_levels < 2 || n <= n_levels || between + within == 0) {
    return std::numeric_limits<double>::infinity();
  }
  const double noise = within / (n - n_levels);
  const double typical_size = (n - squared_sizes / n) / (n_levels - 1);
  // An estimate near or below zero is mostly error, so half its standard error is the floor.
  const double floor = noise * std::sqrt(2 / (n_levels - 1)) / 2;
  return noise * typical_size / std::max(between / (n_levels - 1) - noise, floor);
}

Sums level_means(const Sums& levels, Measure measure) {
  const auto [first, size] = averaged_sums(levels, measure);
  const std::vector<double> totals = column_totals(levels);
  Sums means(levels.rows() + 1, size);
  for (std::size_t level = 0; level <= levels.rows(); ++level) {
    const bool has_rows =
        level < levels.rows() && weight_of(measure, levels[level], levels.width()) > 0;
    const double* sums = has_rows ? levels[level] : totals.data();
    const double weight = weight_of(measure, sums, levels.width());
    for (std::size_t k = 0; k < size && weight > 0; ++k) means[level][k] = sums[first + k] / weight;
  }
  return means;
}

}  // namespace prepline
