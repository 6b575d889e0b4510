#include "kmeans.h"

#include <algorithm>
#include <limits>

#include "../parallel.h"

namespace prepline {
namespace {

// Minimising the squares within clusters is maximising those between them.
class Clustering {
 public:
  Clustering(const double* values, const double* weights, std::size_t size)
      : weight_(size + 1, 0.0), sum_(size + 1, 0.0), best_(size + 1, 0.0) {
    for (std::size_t i = 0; i < size; ++i) {
      weight_[i + 1] = weight_[i] + weights[i];
      sum_[i + 1] = sum_[i] + weights[i] * (values[i] - values[size / 2]);
      best_[i + 1] = between(0, i + 1);
    }
  }

  // Adds a cluster to `earlier` ones, and gives its best start for each number of values.
  std::vector<int> add_cluster(std::size_t earlier) {
    previous_ = best_;
    starts_.assign(best_.size(), 0);
    solve(earlier + 1, best_.size(), earlier, best_.size() - 2);
    return starts_;
  }

 private:
  double between(std::size_t begin, std::size_t end) const {
    const double sum = sum_[end] - sum_[begin];
    return sum * sum / (weight_[end] - weight_[begin]);
  }

  // Ends in [low, high), whose starts lie in [first, last].
  void solve(std::size_t low, std::size_t high, std::size_t first, std::size_t last) {
    if (low >= high) return;
    if (high - low > 4096) checkpoint();
    const std::size_t end = (low + high) / 2;
    std::size_t chosen = first;
    best_[end] = -std::numeric_limits<double>::infinity();
    for (std::size_t start = first; start <= std::min(last, end - 1); ++start) {
      const double value = previous_[start] + between(start, end);
      if (value > best_[end]) {
        best_[end] = value;
        chosen = start;
      }
    }
    starts_[end] = static_cast<int>(chosen);
    solve(low, end, first, chosen);
    solve(end + 1, high, chosen, last);
  }

  std::vector<double> weight_;
  std::vector<double> sum_;
  std::vector<double> best_;
  std::vector<double> previous_;
  std::vector<int> starts_;
};

}  // namespace

std::vector<int> kmeans_starts(const double* values, const double* weights, std::size_t size,
                               std::size_t k) {
  Clustering clustering(values, weights, size);
  std::vector<std::vector<int>> rounds;
  while (rounds.size() + 1 < std::min(k, size)) {
    rounds.push_back(clustering.add_cluster(rounds.size() + 1));
  }
  std::vector<int> starts(rounds.size());
  for (std::size_t round = rounds.size(), end = size; round-- > 0; end = starts[round]) {
    starts[round] = rounds[round][end];
  }
  return starts;
}

}  // namespace prepline
