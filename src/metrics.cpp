#include "convert.h"
#include "core/metrics/ranking.h"

using namespace prepline;

namespace {

// Reads the list that scored_rows() makes.
Scored to_scored(SEXP list) {
  const Fields fields(list);
  const View<double> scores = fields.numbers("score");
  return {fields.integers("is_event").data, scores.data, fields.numbers("weights").data,
          scores.size};
}

}  // namespace

// [[Rcpp::export(rng = false)]]
double area_under_roc_cpp(SEXP rows) { return area_under_roc(to_scored(rows)); }
