// Kernels that read a text column's terms, which have a row for each of its codes.
#pragma once

#include "../text/terms.h"

namespace prepline {

class TermValue final : public Kernel {
 public:
  TermValue(const TermRows& texts, std::uint32_t term, bool is_unit)
      : texts_(texts), term_(term), is_unit_(is_unit) {}

  void run(Rows rows, const Block* inputs, void* output) const override {
    double* out = static_cast<double*>(output);
    const std::uint32_t* terms = texts_.terms.data();
    for (std::size_t i = 0; i < rows.size; ++i) {
      const auto text = static_cast<std::size_t>(inputs[0].codes()[i]);
      const std::uint32_t* end = terms + texts_.starts[text + 1];
      const std::uint32_t* found = std::lower_bound(terms + texts_.starts[text], end, term_);
      const bool has_term = found != end && *found == term_;
      out[i] = has_term ? texts_.values[found - terms] * texts_.scale(text, is_unit_) : 0;
    }
  }

 private:
  const TermRows& texts_;
  std::uint32_t term_;
  bool is_unit_;
};

// A set of coefficients is an intercept and a weight for each term. Fold 0 is for new rows.
class TermScore final : public Kernel {
 public:
  TermScore(const TermRows& texts, std::vector<const double*> by_fold, const int* folds,
            bool is_unit)
      : texts_(texts), by_fold_(std::move(by_fold)), folds_(folds), is_unit_(is_unit) {}

  void run(Rows rows, const Block* inputs, void* output) const override {
    double* out = static_cast<double*>(output);
    for (std::size_t i = 0; i < rows.size; ++i) {
      const auto text = static_cast<std::size_t>(inputs[0].codes()[i]);
      const double* set = by_fold_[folds_ != nullptr ? folds_[rows.begin + i] : 0];
      out[i] = set[0] + texts_.dot(text, set + 1) * texts_.scale(text, is_unit_);
    }
  }

 private:
  const TermRows& texts_;
  std::vector<const double*> by_fold_;
  const int* folds_;
  bool is_unit_;
};

}  // namespace prepline
