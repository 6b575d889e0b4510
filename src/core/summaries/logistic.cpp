#include "logistic.h"

#include "../vectors.h"
#include "products.h"

namespace prepline {
namespace {

// The panel's columns are the intercept, the predictors, and the working residual, each times the
// root of the row's information. Their cross-products hold the gradient too.
double add_rows(Rows rows, std::size_t first, const Block* blocks, const Target& target,
                const std::vector<double>& coefficients, ProductPanel& panel) {
  const std::size_t size = coefficients.size();
  double* root = panel[0];
  double* residual = panel[size];
  std::fill(root, root + rows.size, coefficients[0]);
  widened([&] {
    for (std::size_t j = 1; j < size; ++j) {
      add_multiple(root, blocks[j - 1].numbers() + first, coefficients[j], rows.size);
    }
  });
  double deviance = 0;
  for (std::size_t i = 0; i < rows.size; ++i) {
    const std::size_t row = rows.begin + i;
    const double weight = target.counts(row) ? target.weight(row) : 0.0;
    const double sign = target.classes[row] == 2 ? 1.0 : -1.0;
    const double root_odds = std::exp(std::clamp(-sign * root[i], -300.0, 300.0) / 2);
    const double against = root_odds * root_odds;  // the odds against what was observed
    const double root_weight = std::sqrt(weight);
    deviance += 2 * weight * std::log1p(against);
    root[i] = root_weight * root_odds / (1 + against);
    residual[i] = root_weight * sign * root_odds;
  }
  for (std::size_t j = 1; j < size; ++j) {
    const double* x = blocks[j - 1].numbers() + first;
    double* out = panel[j];
    widened([=] {
      PREPLINE_SIMD
      for (std::size_t i = 0; i < rows.size; ++i) out[i] = x[i] * root[i];
    });
  }
  return deviance;
}

}  // namespace

GlmSums sum_logistic(const Runtime& runtime, const Program& program,
                     const std::vector<ColumnId>& columns, const Target& target,
                     const std::vector<double>& coefficients, std::size_t thinning) {
  const std::size_t size = coefficients.size();
  const std::vector<Rows> runs = split_for_products(program.n_rows, size + 1);
  std::vector<Sums> parts(runs.size());
  std::vector<double> deviances(runs.size(), 0.0);
  parallel_for(runtime, runs.size(), program.cells(size), [&](std::size_t run) {
    parts[run] = Sums(size + 1, size + 1);
    ProductPanel panel(size + 1);
    const Rows range{runs[run].begin, runs[run].size / thinning};
    Cursor(program, columns).scan(range, [&](Rows block, const Block* blocks) {
      for (std::size_t first = 0; first < block.size; first += ProductPanel::kRows) {
        const Rows rows{block.begin + first, std::min(ProductPanel::kRows, block.size - first)};
        deviances[run] += add_rows(rows, first, blocks, target, coefficients, panel);
        panel.add_products(rows.size, parts[run]);
      }
    });
  });
  const Sums products = pool_products(runtime, std::move(parts), size + 1);
  GlmSums result{0, {products[size], products[size] + size}, Sums(0, size)};
  for (std::size_t j = 0; j < size; ++j) result.information.append(products[j]);
  for (const double deviance : deviances) result.deviance += deviance;
  return result;
}

}  // namespace prepline
