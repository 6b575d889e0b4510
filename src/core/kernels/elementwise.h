// Kernels for the nodes of a row expression. A truth value is 1, 0 or missing.
#pragma once

#include <cmath>
#include <limits>

#include "program.h"

namespace prepline {

constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();

template <std::size_t kInputs, typename Function>
class Elementwise final : public Kernel {
 public:
  explicit Elementwise(Function function) : function_(function) {}

  void run(Rows rows, const Block* inputs, void* output) const override {
    double* out = static_cast<double*>(output);
    const auto at = [inputs](std::size_t k, std::size_t i) { return inputs[k].numbers()[i]; };
    for (std::size_t i = 0; i < rows.size; ++i) {
      if constexpr (kInputs == 0) out[i] = function_();
      if constexpr (kInputs == 1) out[i] = function_(at(0, i));
      if constexpr (kInputs == 2) out[i] = function_(at(0, i), at(1, i));
      if constexpr (kInputs == 3) out[i] = function_(at(0, i), at(1, i), at(2, i));
    }
  }

 private:
  Function function_;
};

template <std::size_t kInputs, typename Function>
std::unique_ptr<Kernel> elementwise(Function function) {
  return std::make_unique<Elementwise<kInputs, Function>>(function);
}

// The kernel of a function with that many inputs, or null if there is none.
std::unique_ptr<Kernel> function_kernel(std::string_view name, std::size_t n_inputs);

}  // namespace prepline
