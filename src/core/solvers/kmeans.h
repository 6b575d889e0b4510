#pragma once

#include <cstddef>
#include <vector>

namespace prepline {

// Exact k-means of distinct ascending values: the position of the first value of each cluster after
// the first. The best start of the last cluster never moves left as values are added, so each of
// the k rounds is a divide and conquer of cost n log n.
std::vector<int> kmeans_starts(const double* values, const double* weights, std::size_t size,
                               std::size_t k);

}  // namespace prepline
