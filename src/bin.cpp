#include "convert.h"
#include "core/kernels/tables.h"
#include "core/solvers/binning.h"
#include "core/solvers/cuts.h"
#include "core/solvers/kmeans.h"
#include "core/solvers/outlying_run.h"

using namespace prepline;
using Rcpp::_;

namespace {

const std::initializer_list<std::pair<const char*, Shape>> kShapes = {
    {"auto", Shape::kAuto},
    {"monotone", Shape::kMonotone},
    {"increasing", Shape::kIncreasing},
    {"decreasing", Shape::kDecreasing},
    {"peak", Shape::kPeak},
    {"valley", Shape::kValley},
    {"free", Shape::kFree}};

BinRules to_rules(const Fields& options, const Fields& column) {
  return {options.choice<Objective>("objective", {{"iv", Objective::kInformationValue},
                                                  {"likelihood", Objective::kLikelihood}}),
          column.choice<Shape>("shape", kShapes),
          options.count("max_bins"),
          options.amount("min_share"),
          options.amount("min_events"),
          options.amount("min_gap"),
          options.amount("penalty"),
          options.optional_number("min_gain"),
          options.amount("smoothing"),
          options.number("candidates"),
          options.flag("keep_rare"),
          options.numbers("class_weights").copy()};
}

struct Problem {
  BinProblem sums;
  bool ordered;
  BinRules rules;
};

}  // namespace

// Each column is a list of its `sums`, `judged`, `totals`, `shape`, and whether it is `ordered`.
// [[Rcpp::export(rng = false)]]
Rcpp::List find_bins_cpp(Rcpp::List columns, Rcpp::List options, int threads) {
  const Fields shared(options);
  const Measure measure = to_measure(shared);
  std::vector<Problem> problems;
  double runs = 0;
  for (const SEXP column : columns) {
    const Fields parts(column);
    const BinProblem sums{to_sums(parts.get("judged")), to_sums(parts.get("sums")),
                          parts.numbers("totals").copy(), measure};
    problems.push_back({sums, parts.flag("ordered"), to_rules(shared, parts)});
    const std::size_t n_weights = problems.back().rules.class_weights.size();
    require(n_weights == 0 || (n_weights == sums.totals.size() && n_weights == sums.actual.width()),
            "each class needs a weight");
    runs += std::pow(static_cast<double>(sums.actual.rows()), 2);
  }
  const auto solve = [&](std::size_t i) {
    const auto& [sums, ordered, rules] = problems[i];
    return (ordered ? bin_ordered : bin_nominal)(sums, rules);
  };
  return map_in_parallel(threads, problems.size(), runs, solve, [](const Binning& binning) {
    const auto shape = std::find_if(kShapes.begin(), kShapes.end(), [&](const auto& named) {
      return named.second == binning.shape;
    });
    return Rcpp::List::create(_["bins"] = binning.bins, _["shape"] = shape->first,
                              _["kept_rare"] = binning.kept_rare);
  });
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cuts_between_cpp(Rcpp::NumericVector low, Rcpp::NumericVector high,
                                     Rcpp::NumericVector values) {
  const CutPlacer placer(values.begin(), values.size());
  Rcpp::NumericVector cuts(low.size());
  for (R_xlen_t i = 0; i < cuts.size(); ++i) cuts[i] = placer.between(low[i], high.at(i));
  return cuts;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cuts_at_or_above_cpp(Rcpp::NumericVector cuts, Rcpp::NumericVector limits,
                                         Rcpp::NumericVector values) {
  const CutPlacer placer(values.begin(), values.size());
  Rcpp::NumericVector safe(cuts.size());
  for (R_xlen_t i = 0; i < cuts.size(); ++i) safe[i] = placer.at_or_above(cuts[i], limits.at(i));
  return safe;
}

// [[Rcpp::export(rng = false)]]
int outlying_run_cpp(std::vector<double> lower, std::vector<double> upper,
                     std::vector<double> weights, bool is_low) {
  require(lower.size() == upper.size() && weights.size() == upper.size(), "pre-bins do not match");
  return static_cast<int>(outlying_run({lower, upper, weights, is_low}));
}

// For each number, its interval from 1 among ascending cuts, or NA.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector interval_numbers_cpp(Rcpp::NumericVector x, std::vector<double> cuts,
                                         bool is_right_closed) {
  const auto is_nan = [](double cut) { return std::isnan(cut); };
  require(
      std::none_of(cuts.begin(), cuts.end(), is_nan) && std::is_sorted(cuts.begin(), cuts.end()),
      "cuts must ascend");
  // Mirrored, the intervals that are closed on the left are closed on the right.
  const double sign = is_right_closed ? 1 : -1;
  for (double& cut : cuts) cut *= sign;
  std::sort(cuts.begin(), cuts.end());
  const SortedNumbers sorted(cuts.data(), cuts.size());
  const std::size_t size = x.size();
  Rcpp::IntegerVector numbers(allocate_column(INTSXP, size));
  double values[kBlockRows];
  std::uint32_t below[kBlockRows];
  for (std::size_t begin = 0; begin < size; begin += kBlockRows) {
    const std::size_t count = std::min(kBlockRows, size - begin);
    std::transform(x.begin() + begin, x.begin() + begin + count, values,
                   [sign](double value) { return sign * value; });
    sorted.count_below(values, count, below);
    int* const out = numbers.begin() + begin;
    for (std::size_t i = 0; i < count; ++i) {
      const auto passed = static_cast<int>(is_right_closed ? below[i] : cuts.size() - below[i]);
      out[i] = std::isnan(values[i]) ? NA_INTEGER : passed + 1;
    }
  }
  return numbers;
}

// The ascending `values` that match special numbers, and the position `of` the one that each does.
// [[Rcpp::export(rng = false)]]
Rcpp::List special_matches_cpp(Rcpp::NumericVector special) {
  std::vector<double> values;
  std::vector<int> of;
  for (const auto& [value, position] : special_matches(special.begin(), special.size())) {
    values.push_back(value);
    of.push_back(static_cast<int>(position) + 1);
  }
  return Rcpp::List::create(_["values"] = values, _["of"] = of);
}

// Each column is a list of its distinct values in `lower` and their weights in `sums`.
// [[Rcpp::export(rng = false)]]
Rcpp::List kmeans_starts_cpp(Rcpp::List columns, int k, int threads) {
  std::vector<View<double>> values;
  std::vector<View<double>> weights;
  double cells = 0;
  for (const SEXP column : columns) {
    values.push_back(Fields(column).numbers("lower"));
    weights.push_back(Fields(column).numbers("sums"));
    cells += static_cast<double>(values.back().size) * k;
  }
  return map_in_parallel(
      threads, values.size(), cells,
      [&](std::size_t i) {
        return kmeans_starts(values[i].data, weights[i].data, values[i].size, k);
      },
      [](const std::vector<int>& starts) { return Rcpp::wrap(starts); });
}
