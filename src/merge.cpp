#include "convert.h"
#include "core/solvers/chaid.h"

using namespace prepline;
using Rcpp::_;

// Each column is a list of its `sums` and its `scale`.
// [[Rcpp::export(rng = false)]]
Rcpp::List merge_chaid_cpp(Rcpp::List columns, Rcpp::List options, int threads) {
  const Fields fields(options);
  const ChaidRules rules{fields.choice<Test>("test", {{"pearson", Test::kPearson},
                                                      {"likelihood", Test::kLikelihoodRatio},
                                                      {"f", Test::kF}}),
                         fields.number("alpha"), fields.number("min_size"),
                         fields.flag("exhaustive"), fields.flag("bonferroni")};
  std::vector<Sums> sums;
  std::vector<Scale> scales;
  double pairs = 0;
  for (const SEXP column : columns) {
    const Fields parts(column);
    sums.push_back(to_sums(parts.get("sums")));
    scales.push_back(parts.choice<Scale>("scale", {{"nominal", Scale::kNominal},
                                                   {"ordinal", Scale::kOrdinal},
                                                   {"floating", Scale::kFloating}}));
    pairs += std::pow(static_cast<double>(sums.back().rows()), 2);
  }
  return map_in_parallel(
      threads, sums.size(), pairs,
      [&](std::size_t i) { return merge_chaid(sums[i], scales[i], rules); },
      [](const ChaidResult& result) {
        return Rcpp::List::create(_["groups"] = result.groups,
                                  _["statistic"] = result.evidence.statistic,
                                  _["df"] = result.evidence.df, _["log_p"] = result.log_p);
      });
}
