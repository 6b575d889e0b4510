#pragma once

#include "tables.h"

namespace prepline {

// Straight lines between points, and level beyond the first and the last.
class Interpolate final : public Kernel {
 public:
  Interpolate(std::vector<double> x, std::vector<double> y)
      : knots_(x.data(), x.size()), x_(std::move(x)), y_(std::move(y)) {}

  void run(Rows rows, const Block* inputs, void* output) const override {
    const double* in = inputs[0].numbers();
    double* out = static_cast<double*>(output);
    std::uint32_t below[kBlockRows];
    knots_.count_below(in, rows.size, below);
    for (std::size_t i = 0; i < rows.size; ++i) {
      const std::size_t k = below[i];
      if (k == 0 || k == x_.size()) {
        out[i] = std::isnan(in[i]) ? in[i] : k == 0 ? y_.front() : y_.back();
      } else {
        out[i] = y_[k] - (x_[k] - in[i]) * ((y_[k] - y_[k - 1]) / (x_[k] - x_[k - 1]));
      }
    }
  }

 private:
  SortedNumbers knots_;
  std::vector<double> x_;
  std::vector<double> y_;
};

}  // namespace prepline
