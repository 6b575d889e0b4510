#include "convert.h"
#include "core/solvers/glm.h"
#include "core/summaries/design.h"

using namespace prepline;

// `design` is what linear_design() makes.
// [[Rcpp::export(rng = false)]]
std::vector<double> fit_linear_cpp(SEXP design, std::vector<double> outcome,
                                   std::vector<double> weights, bool is_logistic,
                                   std::vector<double> l1, std::vector<double> l2) {
  const Fields fields(design);
  const View<double> numbers = fields.numbers("numbers");
  const View<int> dummies = fields.integers("dummies");
  const std::size_t n = outcome.size();
  require(n > 0 && weights.size() == n && l1.size() == l2.size() && l1.size() > numbers.size / n,
          "the model's inputs do not match");
  const std::size_t n_dummies = l1.size() - 1 - numbers.size / n;
  for (const int dummy : dummies) {
    require(static_cast<std::size_t>(dummy) <= n_dummies, "a dummy has no coefficient");
  }
  const Design x{n, numbers.data, numbers.size / n, dummies.data, dummies.size / n};
  const auto evaluate = [&](const std::vector<double>& at) {
    return sum_design(x, outcome.data(), weights.data(), is_logistic, at);
  };
  GlmRules rules{std::move(l1), std::move(l2)};
  rules.is_quadratic = !is_logistic;
  rules.tolerance = 1e-8;  // as in glm()
  std::vector<double> coefficients(rules.l1.size(), 0.0);
  interruptible([&] {
    parallel_for(runtime_with(1), 1, 0, [&](std::size_t) {
      coefficients = fit_glm(evaluate, coefficients, rules).coefficients;
    });
  });
  return coefficients;
}
