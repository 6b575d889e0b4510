#include "correlated.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace prepline {

std::vector<int> find_correlated(const double* strength, std::size_t size, double cutoff) {
  // Means closer than this are tied, so that rounding never picks between copies of a column.
  constexpr double kTie = 1e-11;
  const auto at = [&](std::size_t i, std::size_t j) { return i == j ? 0 : strength[i * size + j]; };
  std::vector<double> row_sums(size, 0.0);
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = 0; j < size; ++j) row_sums[i] += at(i, j);
  }
  std::vector<std::size_t> order(size);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return std::round(row_sums[a] / size / kTie) > std::round(row_sums[b] / size / kTie);
  });

  std::vector<int> causes(size, 0);
  double total = std::accumulate(row_sums.begin(), row_sums.end(), 0.0);
  double others = static_cast<double>(size) - 1;
  for (auto i = order.begin(); i != order.end(); ++i) {
    for (auto j = i + 1; j != order.end() && causes[*i] == 0; ++j) {
      if (causes[*j] != 0 || at(*i, *j) <= cutoff) continue;
      const bool first_goes =
          row_sums[*i] / others > (total - row_sums[*j]) / (others * others) + kTie;
      const std::size_t dropped = first_goes ? *i : *j;
      causes[dropped] = static_cast<int>((first_goes ? *j : *i) + 1);
      total -= 2 * row_sums[dropped];
      for (std::size_t k = 0; k < size; ++k) row_sums[k] -= at(dropped, k);
      --others;
    }
  }
  return causes;
}

}  // namespace prepline
