#pragma once

#include <cmath>
#include <functional>
#include <limits>

#include "program.h"

namespace prepline {

// Rows to borrow from. Their values are borrowed from the host, column by column.
struct Donors {
  const double* values;
  const double* weights;
  std::size_t size;
  const double* scales;  // one for each column
  std::size_t n_columns;
};

// Fills the first input's gaps with its mean among the nearest k donors that have it. The distance
// is the mean squared scaled difference over the columns that both rows have. A row that shares no
// column with any donor stays missing.
class Neighbours final : public Kernel {
 public:
  Neighbours(Donors donors, double k) : donors_(donors), k_(k) {}

  void run(Rows rows, const Block* inputs, void* output) const override {
    double* out = static_cast<double*>(output);
    std::vector<double> squares(donors_.size);
    std::vector<double> shared(donors_.size);
    std::vector<std::pair<double, std::size_t>> nearest;
    for (std::size_t i = 0; i < rows.size; ++i) {
      out[i] = inputs[0].numbers()[i];
      if (!std::isnan(out[i])) continue;
      checkpoint();
      std::fill(squares.begin(), squares.end(), 0.0);
      std::fill(shared.begin(), shared.end(), 0.0);
      for (std::size_t j = 1; j < donors_.n_columns; ++j) {
        add_column(j, inputs[j].numbers()[i], squares.data(), shared.data());
      }
      nearest.clear();
      for (std::size_t d = 0; d < donors_.size; ++d) {
        if (shared[d] > 0) nearest.emplace_back(squares[d] / shared[d], d);
      }
      if (!nearest.empty()) out[i] = mean_of_nearest(nearest);
    }
  }

 private:
  void add_column(std::size_t j, double value, double* squares, double* shared) const {
    if (!std::isfinite(value)) return;
    const double* column = donors_.values + j * donors_.size;
    const double inverse = 1 / donors_.scales[j];
    PREPLINE_SIMD
    for (std::size_t d = 0; d < donors_.size; ++d) {
      const double gap = (column[d] - value) * inverse;
      const double square = gap * gap;
      squares[d] += square == square ? square : 0.0;
      shared[d] += square == square ? 1.0 : 0.0;
    }
  }

  // Donors count by their weight, and the last only for what is left of k.
  double mean_of_nearest(std::vector<std::pair<double, std::size_t>>& nearest) const {
    const std::greater<std::pair<double, std::size_t>> farther;
    std::make_heap(nearest.begin(), nearest.end(), farther);
    double weight = 0;
    double sum = 0;
    for (auto end = nearest.end(); end != nearest.begin() && weight < k_; --end) {
      const std::size_t d = nearest.front().second;
      std::pop_heap(nearest.begin(), end, farther);
      const double taken = std::min(donors_.weights[d], k_ - weight);
      weight += taken;
      sum += taken * donors_.values[d];
    }
    return sum / weight;
  }

  Donors donors_;
  double k_;
};

// The Euclidean distance to the k-th nearest donor, or to the farthest if there are fewer. Inputs
// are finite. With `skips_self`, a row that is among the donors is not its own neighbour.
class NeighbourDistance final : public Kernel {
 public:
  NeighbourDistance(Donors donors, double k, bool skips_self)
      : donors_(donors), k_(k), skips_self_(skips_self) {}

  void run(Rows rows, const Block* inputs, void* output) const override {
    std::vector<double> squares(donors_.size);
    std::vector<std::pair<double, double>> nearest;  // a heap of squared distances and weights
    for (std::size_t i = 0; i < rows.size; ++i) {
      if (i % 64 == 0) checkpoint();
      std::fill(squares.begin(), squares.end(), 0.0);
      for (std::size_t j = 0; j < donors_.n_columns; ++j) {
        const double* column = donors_.values + j * donors_.size;
        const double value = inputs[j].numbers()[i];
        double* sums = squares.data();
        PREPLINE_SIMD
        for (std::size_t d = 0; d < donors_.size; ++d)
          sums[d] += (column[d] - value) * (column[d] - value);
      }
      nearest.clear();
      double held = 0, bound = std::numeric_limits<double>::infinity();
      for (std::size_t d = 0; d < donors_.size; ++d) {
        if (!(squares[d] < bound)) continue;
        const bool is_self = skips_self_ && squares[d] < 1e-18;
        nearest.emplace_back(squares[d], std::max(donors_.weights[d] - is_self, 0.0));
        held += nearest.back().second;
        std::push_heap(nearest.begin(), nearest.end());
        while (nearest.size() > 1 && held - nearest.front().second >= k_) {
          held -= nearest.front().second;
          std::pop_heap(nearest.begin(), nearest.end());
          nearest.pop_back();
        }
        if (held >= k_) bound = nearest.front().first;
      }
      static_cast<double*>(output)[i] = std::sqrt(nearest.empty() ? bound : nearest.front().first);
    }
  }

 private:
  Donors donors_;
  double k_;
  bool skips_self_;
};

}  // namespace prepline
