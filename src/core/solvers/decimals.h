#pragma once

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <limits>

namespace prepline {

// The number with the fewest significant digits in [low, high), and of those the most central.
// It is finite even if an end is not.
inline double shortest_decimal(double low, double high) {
  if (low <= 0 && high > 0) return 0;
  if (std::isinf(low)) low = std::fmax(2 * high - 1, std::numeric_limits<double>::lowest());
  const double middle = std::isinf(high) ? 1.5 * low : low / 2 + high / 2;
  for (int digits = 0; digits < 16; ++digits) {
    for (const double near : {middle, low}) {
      char text[32];
      std::snprintf(text, sizeof text, "%.*e", digits, near);
      const double rounded = std::strtod(text, nullptr);
      if (rounded >= low && rounded < high) return rounded;
    }
  }
  return low;
}

}  // namespace prepline
