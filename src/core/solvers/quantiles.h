#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "../sums.h"

namespace prepline {

// Order statistics from some ascending pre-bins. Each must lie next to a probability that the
// pre-bins were asked for, so that it is the pivot or a neighbour, and hence the end of a pre-bin.
class Quantiles {
 public:
  Quantiles(const double* lower, const double* upper, const double* weights, std::size_t size)
      : lower_(lower), upper_(upper) {
    long double running = 0;
    for (std::size_t i = 0; i < size; ++i) {
      running += weights[i];
      reached_.push_back(static_cast<double>(running));
    }
  }

  double at_rank(double rank, double probability) const {
    const std::size_t prebin = prebin_reaching(std::min(rank, total()));
    return prebin < prebin_reaching(probability * total()) ? upper_[prebin] : lower_[prebin];
  }

  // Of type 7.
  double at(double probability) const {
    const double rank = 1 + std::max(total() - 1, 0.0) * probability;
    const double share = rank - std::floor(rank);
    const double low = at_rank(std::floor(rank), probability);
    const double high = at_rank(std::floor(rank) + 1, probability);
    return share == 0 || low == high ? low : (1 - share) * low + share * high;
  }

 private:
  double total() const { return reached_.back(); }

  std::size_t prebin_reaching(double weight) const {
    const auto last = reached_.end() - 1;
    return std::lower_bound(reached_.begin(), last, lenient(weight)) - reached_.begin();
  }

  const double* lower_;
  const double* upper_;
  std::vector<double> reached_;
};

}  // namespace prepline
