// Kernels that compute a number for each row.
#pragma once

#include <cmath>
#include <utility>

#include "../vectors.h"
#include "program.h"

namespace prepline {

class Fill final : public Kernel {
 public:
  explicit Fill(double value) : value_(value) {}

  void run(Rows rows, const Block* inputs, void* output) const override {
    const double* in = inputs[0].numbers();
    double* out = static_cast<double*>(output);
    const double value = value_;
    widened([=] {
      PREPLINE_SIMD
      for (std::size_t i = 0; i < rows.size; ++i) out[i] = in[i] == in[i] ? in[i] : value;
    });
  }

 private:
  double value_;
};

class Affine final : public Kernel {
 public:
  Affine(double center, double scale) : center_(center), scale_(scale) {}

  void run(Rows rows, const Block* inputs, void* output) const override {
    const double* in = inputs[0].numbers();
    double* out = static_cast<double*>(output);
    const double center = center_;
    const double scale = scale_;
    widened([=] {
      PREPLINE_SIMD
      for (std::size_t i = 0; i < rows.size; ++i) out[i] = (in[i] - center) / scale;
    });
  }

 private:
  double center_;
  double scale_;
};

class Indicator final : public Kernel {
 public:
  explicit Indicator(Code code) : code_(code) {}

  void run(Rows rows, const Block* inputs, void* output) const override {
    const Code* in = inputs[0].codes();
    double* out = static_cast<double*>(output);
    const Code code = code_;
    widened([=] {
      PREPLINE_SIMD
      for (std::size_t i = 0; i < rows.size; ++i) out[i] = in[i] == code;
    });
  }

 private:
  Code code_;
};

class Logistic final : public Kernel {
 public:
  void run(Rows rows, const Block* inputs, void* output) const override {
    const double* in = inputs[0].numbers();
    double* out = static_cast<double*>(output);
    for (std::size_t i = 0; i < rows.size; ++i) out[i] = 1 / (1 + std::exp(-in[i]));
  }
};

// The intercept plus each input times its weight, added in that order.
class Linear final : public Kernel {
 public:
  Linear(double intercept, std::vector<double> weights)
      : intercept_(intercept), weights_(std::move(weights)) {}

  void run(Rows rows, const Block* inputs, void* output) const override {
    double* out = static_cast<double*>(output);
    std::fill(out, out + rows.size, intercept_);
    for (std::size_t k = 0; k < weights_.size(); ++k) {
      const double* in = inputs[k].numbers();
      const double weight = weights_[k];
      PREPLINE_SIMD
      for (std::size_t i = 0; i < rows.size; ++i) out[i] += weight * in[i];
    }
  }

 private:
  double intercept_;
  std::vector<double> weights_;
};

}  // namespace prepline
