#include "residuals.h"

#include "../vectors.h"
#include "posterior.h"

namespace prepline::additive {
namespace {

// Empty for independent nodes.
std::vector<double> product_kernel(const Term& first, const Term& second) {
  if (first.kernels.empty() || second.kernels.empty()) return {};
  const std::size_t across = first.n_nodes, down = second.n_nodes;
  std::vector<double> kernel;
  kernel.reserve(across * down * across * down);
  for (std::size_t a = 0; a < across * down; ++a) {
    const double* row = second.kernels[0] + a % down * down;
    for (std::size_t b = 0; b < across; ++b) {
      const double factor = first.kernels[0][a / down * across + b];
      for (std::size_t c = 0; c < down; ++c) kernel.push_back(factor * row[c]);
    }
  }
  return kernel;
}

}  // namespace

NodeSums sum_pair(const Term& first, const Term& second, const Residuals& residuals) {
  const std::size_t down = second.n_nodes, size = first.n_nodes * down;
  std::vector<double> cells(2 * size);
  for (std::size_t i = 0; i < residuals.n_rows; ++i) {
    double* cell = &cells[2 * ((first.nodes[i] - 1) * down + second.nodes[i] - 1)];
    const double gradient = residuals.gradients[i], curvature = residuals.curvatures[i];
    cell[0] += gradient;
    cell[1] += curvature;
  }
  const double dispersion = std::max(first.dispersion, second.dispersion);
  NodeSums sums(size);
  for (std::size_t a = 0; a < size; ++a) {
    sums.gradient[a] = cells[2 * a] / dispersion;
    sums.diagonal[a] = cells[2 * a + 1] / dispersion;
  }
  return sums;
}

PairScore score_pair(const Term& first, const Term& second, const NodeSums& sums) {
  const std::size_t size = sums.gradient.size();
  const std::vector<double> kernel = product_kernel(first, second);
  double score = 0, expected = 0;
  for (std::size_t a = 0; a < size; ++a) {
    const double* gradient = sums.gradient.data();
    score += gradient[a] * (kernel.empty() ? gradient[a] : dot(&kernel[a * size], gradient, size));
    expected += sums.diagonal[a] * (kernel.empty() ? 1 : kernel[a * size + a]);
  }
  // The evidence rises from a variance of 0 only if the score is above what chance gives.
  PairScore best;
  if (!(score > expected && expected > 0)) return best;
  Term grid;
  grid.n_nodes = size;
  if (!kernel.empty()) grid.kernels = {kernel.data()};
  for (double signal = 4; signal < 1e9; signal *= 4) {
    const double variance = signal / expected;
    const double evidence = solve_term(grid, sums, {variance}, Detail::kEvidence).evidence;
    if (!(evidence > best.evidence)) break;
    best = {evidence, variance};
  }
  return best;
}

double group_dispersion(const Term& term, const Residuals& residuals, const int* order,
                        const int* groups, const double* copies) {
  const auto node_of = [&](std::size_t row) {
    return term.nodes != nullptr ? term.nodes[row] : static_cast<int>(term.positions[row] + 0.5);
  };
  std::vector<double> sums(term.n_nodes + 1);
  double grouped = 0, independent = 0;
  for (std::size_t begin = 0, end = 0; begin < residuals.n_rows; begin = end) {
    for (; end < residuals.n_rows && groups[order[end] - 1] == groups[order[begin] - 1]; ++end) {
      const std::size_t row = order[end] - 1;
      sums[node_of(row)] += residuals.gradients[row];
      independent += residuals.gradients[row] * residuals.gradients[row] / copies[row];
    }
    for (std::size_t i = begin; i < end; ++i) {
      double& sum = sums[node_of(order[i] - 1)];
      grouped += sum * sum;
      sum = 0;
    }
  }
  return grouped > independent ? grouped / independent : 1;
}

}  // namespace prepline::additive
