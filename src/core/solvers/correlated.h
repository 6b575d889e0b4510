#pragma once

#include <cstddef>
#include <vector>

namespace prepline {

// For each column, the one whose correlation with it caused its removal, counted from 1, or 0 if
// it stays. `strength` is the symmetric matrix of absolute correlations.
//
// Columns are ranked by their mean correlation, and pairs above the cutoff are visited in that
// order. The first of a pair goes if its mean among the survivors exceeds the survivors' mean
// outside the second's row; this is the comparison that caret makes. Running sums make each
// decision cost one pass over a row.
std::vector<int> find_correlated(const double* strength, std::size_t size, double cutoff);

}  // namespace prepline
