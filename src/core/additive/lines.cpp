#include "lines.h"

#include <cmath>

#include "../vectors.h"
#include "posterior.h"

namespace prepline::additive {
namespace {

constexpr double kCloseCorrelation = 0.7;
constexpr std::size_t kMostLines = 1500;
constexpr double kMostProducts = 4e8;

std::vector<double> padded_line(const Term& term) {
  std::vector<double> line(term.line, term.line + term.n_nodes);
  line.push_back(0);
  return line;
}

// They only steer the step, so some of the rows will do.
std::vector<double> line_covariances(const std::vector<Term>& terms,
                                     const std::vector<std::size_t>& lines, const double* weights,
                                     std::size_t n_rows) {
  const auto width = static_cast<double>(lines.size());
  const double most = std::clamp(kMostProducts / (width * width), 3 * width, 1e5);
  const std::size_t size = std::min(n_rows, static_cast<std::size_t>(most));
  std::vector<double> columns(size * lines.size()), shares(size);
  for (std::size_t j = 0; j < lines.size(); ++j) {
    const std::vector<double> line = padded_line(terms[lines[j]]);
    for (std::size_t i = 0; i < size; ++i) {
      const std::size_t row = i * n_rows / size;
      columns[j * size + i] = value_at(terms[lines[j]], line.data(), row);
      shares[i] = weights[row];
    }
  }
  return column_covariances(std::move(columns), lines.size(), shares);
}

}  // namespace

JointLines::JointLines(const std::vector<Term>& terms, const double* weights, std::size_t n_rows)
    : terms_(terms) {
  std::vector<std::size_t> lines;
  for (std::size_t j = 0; j < terms.size() && lines.size() < kMostLines; ++j) {
    const Term& term = terms[j];
    const bool is_free = term.direction == 0 && !term.bins && !term.correction.start;
    if (term.line != nullptr && is_free) lines.push_back(j);
  }
  const std::size_t size = lines.size();
  if (size < 2) return;
  const std::vector<double> all = line_covariances(terms, lines, weights, n_rows);
  std::vector<std::size_t> close;
  for (std::size_t a = 0; a < size; ++a) {
    for (std::size_t b = 0; b < size; ++b) {
      const double scale = std::sqrt(all[a * size + a] * all[b * size + b]);
      if (a == b || !(std::abs(all[a * size + b]) > kCloseCorrelation * scale)) continue;
      close.push_back(a);
      break;
    }
  }
  for (const std::size_t a : close) {
    chosen_.push_back(lines[a]);
    for (const std::size_t b : close) covariances_.push_back(all[a * size + b]);
  }
}

double JointLines::step(WorkingRows& rows, double dispersion, std::vector<TermFit>& fits,
                        double& intercept) const {
  if (chosen_.empty()) return 0;
  std::vector<double> gradient, penalties;
  double mass = 0;
  for (const std::size_t j : chosen_) {
    const Term& term = terms_[j];
    const NodeSums sums = rows.sum(term);
    const std::vector<double> masses = sums.masses();
    mass = total(masses);
    const double mean = dot(term.line, masses.data(), term.n_nodes) / mass;
    const double score = total(sums.gradient);
    penalties.push_back(dispersion * term.dispersion / fits[j].variances[0]);
    gradient.push_back(dot(term.line, sums.gradient.data(), term.n_nodes) - mean * score -
                       penalties.back() * fits[j].slope);
  }
  std::vector<double> gram = covariances_, moves = gradient;
  for (double& entry : gram) entry *= mass;
  const std::vector<double> freedoms = solve_ridge(std::move(gram), penalties, moves);
  if (freedoms.empty()) return 0;

  // The covariances ignore the curvatures, so the step's length is found exactly.
  const std::size_t n_rows = rows.residuals.size();
  std::vector<double> direction(n_rows);
  rows.for_runs([&](std::size_t, Rows run) {
    for (std::size_t k = 0; k < chosen_.size(); ++k) {
      const Term& term = terms_[chosen_[k]];
      add_values(term, padded_line(term).data(), moves[k], run, direction.data());
    }
  });
  const double mean = dot(direction.data(), rows.curvatures.data(), n_rows) / mass;
  double curvature = 0;
  for (std::size_t i = 0; i < n_rows; ++i) {
    direction[i] -= mean;
    curvature += rows.curvatures[i] * direction[i] * direction[i];
  }
  for (std::size_t k = 0; k < moves.size(); ++k) curvature += penalties[k] * moves[k] * moves[k];
  const double gain = dot(gradient.data(), moves.data(), moves.size());
  const double length = curvature > 0 ? gain / curvature : 0;
  add_multiple(rows.residuals.data(), direction.data(), -length, n_rows);
  intercept -= length * mean;
  for (std::size_t k = 0; k < chosen_.size(); ++k) {
    const Term& term = terms_[chosen_[k]];
    TermFit& fit = fits[chosen_[k]];
    add_multiple(fit.values.data(), term.line, length * moves[k], term.n_nodes);
    fit.slope += length * moves[k];
    fit.line_freedom = std::max(freedoms[k], 0.0);
  }
  return length * gain / dispersion;
}

}  // namespace prepline::additive
