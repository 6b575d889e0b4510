#pragma once

#include <cmath>
#include <cstdint>

#include "../kernels/program.h"
#include "../sums.h"

namespace prepline {

// What each row adds to its group's sums: its weight, split by the outcome and by fold.
struct Target {
  Measure measure = Measure::kClasses;
  std::size_t fold_width = 1;  // the sums kept for one fold
  std::size_t n_folds = 1;
  const int* classes = nullptr;    // from 1, and below 1 if missing; null without classes
  const double* values = nullptr;  // a centred numeric outcome
  const double* weights = nullptr;
  const int* folds = nullptr;  // from 1
  bool has_idle_rows = false;  // some rows have no weight or no outcome

  std::size_t width() const { return fold_width * n_folds; }
  double weight(std::size_t row) const { return weights != nullptr ? weights[row] : 1.0; }

  bool counts(std::size_t row) const {
    return weight(row) > 0 && (classes == nullptr || classes[row] > 0) &&
           (values == nullptr || !std::isnan(values[row]));
  }

  // Adds a row that counts.
  void add(std::size_t row, double* sums) const {
    if (folds != nullptr) sums += (folds[row] - 1) * fold_width;
    const double w = weight(row);
    sums[classes != nullptr ? classes[row] - 1 : 0] += w;
    if (values != nullptr) {
      sums[1] += w * values[row];
      sums[2] += w * values[row] * values[row];
    }
  }

  // Adds each row of a block that counts to its group. Work that `also` does for every row overlaps
  // with the additions.
  template <typename Group, typename Also>
  void add(Rows rows, const Group* groups, Sums& sums, Also also) const {
    double* first = sums[0];
    const std::size_t stride = sums.width();
    const bool plain = !has_idle_rows && !weights && !folds && !values;
    if (plain && classes != nullptr) {
      const int* block = classes + rows.begin;
      for (std::size_t i = 0; i < rows.size; ++i) {
        first[groups[i] * stride + block[i] - 1] += 1;
        also(i);
      }
    } else if (plain) {
      for (std::size_t i = 0; i < rows.size; ++i) {
        first[groups[i] * stride] += 1;
        also(i);
      }
    } else {
      const Target local = *this;  // a copy stays in registers
      for (std::size_t i = 0; i < rows.size; ++i) {
        const std::size_t row = rows.begin + i;
        if (!local.has_idle_rows || local.counts(row)) local.add(row, first + groups[i] * stride);
        also(i);
      }
    }
  }

  template <typename Group>
  void add(Rows rows, const Group* groups, Sums& sums) const {
    add(rows, groups, sums, [](std::size_t) {});
  }
};

}  // namespace prepline
