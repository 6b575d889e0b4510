#pragma once

#include <array>

#include "target.h"

namespace prepline {

// Over the finite values, the sums of the third and fourth powers of (x - center) / scale.
inline std::array<double, 2> sum_higher_powers(const Program& program, ColumnId column,
                                               double center, double scale) {
  std::array<double, 2> sums{};
  const double inverse = 1 / scale;
  scan_column(program, column, [&](Rows rows, Block block) {
    double third = 0, fourth = 0;
    for (std::size_t i = 0; i < rows.size; ++i) {
      const double value = block.numbers()[i];
      const double z = std::isfinite(value) ? (value - center) * inverse : 0.0;
      third += z * z * z;
      fourth += z * z * z * z;
    }
    sums[0] += third;
    sums[1] += fourth;
  });
  return sums;
}

}  // namespace prepline
