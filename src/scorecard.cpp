#include "core/solvers/glm.h"
#include "core/summaries/logistic.h"
#include "table.h"
#include "target.h"

using namespace prepline;
using Rcpp::_;

namespace {

Rcpp::List to_list(const GlmSums& sums) {
  return Rcpp::List::create(_["deviance"] = sums.deviance, _["gradient"] = sums.gradient,
                            _["information"] = to_matrix(sums.information));
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List sum_logistic_cpp(SEXP data, SEXP columns, SEXP target, std::vector<double> coefficients,
                            int thinning) {
  const Table table(data, columns);
  require(coefficients.size() == table.wanted().size() + 1, "each column needs a coefficient");
  return to_list(interruptible([&] {
    return sum_logistic(runtime_with(table.threads()), table.program(), table.wanted_numbers(),
                        to_target(target, table.program()), coefficients, thinning);
  }));
}

// `evaluate` takes coefficients, and gives what sum_logistic_cpp() does.
// [[Rcpp::export(rng = false)]]
Rcpp::List fit_logistic_cpp(Rcpp::Function evaluate, std::vector<double> start, double penalty,
                            bool non_negative, double tolerance = 0) {
  const std::size_t size = start.size();
  require(size > 0, "the model needs an intercept");
  const auto call_back = [&](const std::vector<double>& coefficients) {
    const Rcpp::List list = evaluate(coefficients);
    const Fields fields(list);
    GlmSums sums{fields.number("deviance"), fields.numbers("gradient").copy(),
                 to_sums(fields.get("information"))};
    require(sums.gradient.size() == size && sums.information.rows() == size &&
                sums.information.width() == size,
            "the sums do not match the coefficients");
    return sums;
  };
  GlmRules rules{std::vector(size, 0.0), std::vector(size, penalty), non_negative};
  rules.l2[0] = 0;
  rules.tolerance = tolerance;
  rules.rounding = 1e-11;  // a database may have added the sums
  const GlmFit fit = fit_glm(call_back, start, rules);
  return Rcpp::List::create(_["coefficients"] = fit.coefficients, _["aliased"] = fit.aliased,
                            _["sums"] = to_list(fit.sums), _["converged"] = fit.converged);
}
