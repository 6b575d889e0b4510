#pragma once

#include <cstddef>
#include <vector>

#include "parallel.h"

namespace prepline {

// A share of a total weight may round to just above the whole number that it means, so a running
// weight counts as there a little early.
inline double lenient(double weight) { return weight * (1 - 1e-13); }

// What a summary adds up for each group of rows.
enum class Measure {
  kClasses,  // the weight in each class; without an outcome there is one class
  kMoments   // the weight, and the weighted sums of the outcome and of its square
};

// A row of sums for each group, stored row by row.
class Sums {
 public:
  Sums() = default;
  Sums(std::size_t rows, std::size_t width) : width_(width) {
    // Clearing gigabytes takes seconds, in which the job may be stopped.
    constexpr std::size_t kSlice = 1 << 22;
    values_.reserve(rows * width);
    for (std::size_t size = kSlice; size < rows * width; size += kSlice) {
      values_.resize(size);
      checkpoint();
    }
    resize(rows);
  }

  std::size_t rows() const { return values_.size() / width_; }
  std::size_t width() const { return width_; }
  double* operator[](std::size_t row) { return values_.data() + row * width_; }
  const double* operator[](std::size_t row) const { return values_.data() + row * width_; }

  void add(std::size_t row, const double* other) {
    for (std::size_t k = 0; k < width_; ++k) values_[row * width_ + k] += other[k];
  }
  void resize(std::size_t rows) { values_.resize(rows * width_, 0.0); }
  void append(const double* row) { values_.insert(values_.end(), row, row + width_); }

 private:
  std::size_t width_ = 1;
  std::vector<double> values_;
};

// How well a generalised linear model fits at some coefficients. The intercept comes first.
struct GlmSums {
  double deviance = 0;
  std::vector<double> gradient;  // of the log-likelihood
  Sums information;              // the solver needs only the lower triangle
};

// The weight of the rows behind `width` sums, which may cover several folds.
inline double weight_of(Measure measure, const double* sums, std::size_t width) {
  const std::size_t stride = measure == Measure::kMoments ? 3 : 1;
  double weight = 0;
  for (std::size_t k = 0; k < width; k += stride) weight += sums[k];
  return weight;
}

inline std::vector<double> column_totals(const Sums& sums) {
  std::vector<double> totals(sums.width(), 0.0);
  for (std::size_t row = 0; row < sums.rows(); ++row) {
    for (std::size_t k = 0; k < sums.width(); ++k) totals[k] += sums[row][k];
  }
  return totals;
}

}  // namespace prepline
