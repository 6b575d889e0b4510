// Kernels for the nodes of a row expression. A truth value is 1, 0 or missing.
#pragma once

#include <cmath>
#include <limits>

#include "../vectors.h"
#include "program.h"

namespace prepline {

constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();

template <std::size_t kInputs, typename Function>
class Elementwise final : public Kernel {
 public:
  explicit Elementwise(Function function) : function_(function) {}

  void run(Rows rows, const Block* inputs, void* output) const override {
    double* out = static_cast<double*>(output);
    const auto input = [inputs](std::size_t k) {
      return k < kInputs ? inputs[k].numbers() : nullptr;
    };
    widened([=, function = function_, a = input(0), b = input(1), c = input(2)] {
      PREPLINE_SIMD
      for (std::size_t i = 0; i < rows.size; ++i) {
        out[i] = at(function, a, b, c, i);
      }
    });
  }

 private:
  static double at(Function function, [[maybe_unused]] const double* a,
                   [[maybe_unused]] const double* b, [[maybe_unused]] const double* c,
                   [[maybe_unused]] std::size_t i) {
    if constexpr (kInputs == 0) return function();
    if constexpr (kInputs == 1) return function(a[i]);
    if constexpr (kInputs == 2) return function(a[i], b[i]);
    if constexpr (kInputs == 3) return function(a[i], b[i], c[i]);
  }

  Function function_;
};

template <std::size_t kInputs, typename Function>
std::unique_ptr<Kernel> elementwise(Function function) {
  return std::make_unique<Elementwise<kInputs, Function>>(function);
}

// The kernel of a function with that many inputs, or null if there is none.
std::unique_ptr<Kernel> function_kernel(std::string_view name, std::size_t n_inputs);

}  // namespace prepline
