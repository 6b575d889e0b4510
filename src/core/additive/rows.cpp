#include "rows.h"

namespace prepline::additive {
namespace {

// For each stretch from a node to the next, with t the share of the way: the sums of the gradient
// times 1 and t, and of the curvature times 1, t and t^2.
constexpr std::size_t kWidth = 5;

void sum_rows(const Term& term, const double* residuals, const double* curvatures, Rows rows,
              double* sums) {
  const std::size_t end = rows.begin + rows.size;
  if (term.nodes != nullptr) {
    for (std::size_t i = rows.begin; i < end; ++i) {
      double* own = sums + 2 * static_cast<std::size_t>(term.nodes[i] - 1);
      const double curvature = curvatures[i], gradient = curvature * residuals[i];
      own[0] += gradient;
      own[1] += curvature;
    }
    return;
  }
  for (std::size_t i = rows.begin; i < end; ++i) {
    const int node = static_cast<int>(term.positions[i]);
    const double t = term.positions[i] - node;
    const double curvature = curvatures[i], gradient = curvature * residuals[i];
    double* own = sums + kWidth * static_cast<std::size_t>(node - 1);
    own[0] += gradient;
    own[1] += curvature;
    own[2] += gradient * t;
    own[3] += curvature * t;
    own[4] += curvature * t * t;
  }
}

void add_to_nodes(const std::vector<double>& part, std::size_t width, NodeSums& sums) {
  const std::size_t size = sums.gradient.size();
  for (std::size_t k = 0; k < size; ++k) {
    const double* own = part.data() + width * k;
    sums.gradient[k] += own[0];
    sums.diagonal[k] += own[1];
    if (width < kWidth || k + 1 == size) continue;
    sums.gradient[k] -= own[2];
    sums.gradient[k + 1] += own[2];
    sums.diagonal[k] += own[4] - 2 * own[3];
    sums.diagonal[k + 1] += own[4];
    sums.beside[k] += own[3] - own[4];
  }
}

}  // namespace

void add_values(const Term& term, const double* values, double factor, Rows rows, double* out) {
  for (std::size_t i = rows.begin; i < rows.begin + rows.size; ++i) {
    out[i] += factor * value_at(term, values, i);
  }
}

void WorkingRows::for_runs(const std::function<void(std::size_t, Rows)>& visit,
                           std::size_t most) const {
  constexpr std::size_t kRunRows = 8192;
  const std::size_t n_rows = residuals.size();
  const std::vector<Rows> runs =
      split_rows(n_rows, std::clamp<std::size_t>(n_rows / kRunRows, 1, most));
  parallel_for(runtime_, runs.size(), static_cast<double>(n_rows),
               [&](std::size_t run) { visit(run, runs[run]); });
}

void WorkingRows::subtract(const Term& term, std::vector<double> change) {
  settle();
  pending_ = &term;
  change_ = std::move(change);
  change_.push_back(0);
}

void WorkingRows::subtract_pending(Rows rows) {
  if (pending_ != nullptr) add_values(*pending_, change_.data(), -1, rows, residuals.data());
}

void WorkingRows::settle() {
  if (pending_ != nullptr) for_runs([&](std::size_t, Rows rows) { subtract_pending(rows); });
  pending_ = nullptr;
}

NodeSums WorkingRows::sum(const Term& term) {
  const std::size_t width = term.nodes != nullptr ? 2 : kWidth;
  std::vector<std::vector<double>> parts(
      std::clamp<std::size_t>(residuals.size() / (8 * term.n_nodes), 1, kMostRuns));
  const auto sum_run = [&](std::size_t run, Rows rows) {
    parts[run].resize(width * term.n_nodes);
    const std::size_t end = rows.begin + rows.size;
    for (std::size_t begin = rows.begin; begin < end; begin += kBlockRows) {
      const Rows block{begin, std::min(kBlockRows, end - begin)};
      subtract_pending(block);
      sum_rows(term, residuals.data(), curvatures.data(), block, parts[run].data());
    }
  };
  for_runs(sum_run, parts.size());
  pending_ = nullptr;
  NodeSums sums(term.n_nodes);
  for (const std::vector<double>& part : parts) {
    if (!part.empty()) add_to_nodes(part, width, sums);
  }
  return sums;
}

}  // namespace prepline::additive
