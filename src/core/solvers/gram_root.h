#pragma once

#include <cstddef>
#include <vector>

namespace prepline {

// A matrix R of as few rows as possible, column by column, whose cross-products R'R are `gram`.
// It stands in for the table in a QR decomposition. Cross-products square the rounding error, so a
// column whose remainder is within that error gets no row and is exactly dependent in R.
std::vector<double> gram_root(const double* gram, std::size_t size, double precision);

}  // namespace prepline
