#include "convert.h"
#include "core/solvers/glm.h"
#include "core/summaries/design.h"

using namespace prepline;

// `design` is what linear_design() makes, with the coefficients to `start` from, any `offsets`, and
// for a multinomial model the numbers of classes and of links as `softmax`.
// [[Rcpp::export(rng = false)]]
std::vector<double> fit_linear_cpp(SEXP design, std::vector<double> outcome,
                                   std::vector<double> weights, bool is_logistic,
                                   std::vector<double> l1, std::vector<double> l2) {
  const Fields fields(design);
  const View<double> numbers = fields.numbers("numbers");
  const View<int> dummies = fields.integers("dummies");
  const std::size_t n = outcome.size();
  const View<int> shape = fields.integers("softmax");
  const View<double> offsets = fields.numbers("offsets"), start = fields.numbers("start");
  const bool is_softmax = shape.size == 2;
  require(!is_softmax || (shape.data[1] > 0 && shape.data[1] <= shape.data[0]),
          "the model's classes do not match");
  const std::size_t n_classes = is_softmax ? shape.data[0] : 0;
  const std::size_t n_links = is_softmax ? shape.data[1] : 1, width = l1.size() / n_links;
  require(n > 0 && weights.size() == n && l1.size() == l2.size() && width > numbers.size / n &&
              width * n_links == l1.size() && start.size == l1.size() &&
              (offsets.size == 0 || offsets.size == n),
          "the model's inputs do not match");
  for (const double y : outcome) {
    require(!is_softmax || (y >= 0 && y < n_classes), "a class has no coefficients");
  }
  const std::size_t n_dummies = width - 1 - numbers.size / n;
  for (const int dummy : dummies) {
    require(static_cast<std::size_t>(dummy) <= n_dummies, "a dummy has no coefficient");
  }
  Design x{n, numbers.data, numbers.size / n, dummies.data, dummies.size / n};
  if (offsets.size > 0) x.offsets = offsets.data;
  const auto evaluate = [&](const std::vector<double>& at) {
    if (is_softmax) return sum_softmax(x, outcome.data(), weights.data(), n_classes, n_links, at);
    return sum_design(x, outcome.data(), weights.data(), is_logistic, at);
  };
  GlmRules rules{std::move(l1), std::move(l2)};
  rules.is_quadratic = !is_logistic;
  rules.tolerance = 1e-8;  // as in glm()
  std::vector<double> coefficients(start.data, start.data + start.size);
  interruptible([&] {
    parallel_for(runtime_with(1), 1, 0, [&](std::size_t) {
      coefficients = fit_glm(evaluate, coefficients, rules).coefficients;
    });
  });
  return coefficients;
}
