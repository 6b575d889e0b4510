#include <array>

#include "core/summaries/frequencies.h"
#include "core/summaries/groups.h"
#include "core/summaries/levels.h"
#include "core/summaries/moments.h"
#include "core/summaries/prebins.h"
#include "core/summaries/products.h"
#include "core/summaries/shape.h"
#include "table.h"
#include "target.h"

using namespace prepline;
using Rcpp::_;

namespace {

// summarise(program, column, target, position) for each column, in parallel.
template <typename Summarise, typename Convert>
Rcpp::List by_column(const Table& table, const std::vector<ColumnId>& columns, SEXP target_list,
                     Summarise summarise, Convert convert) {
  const Program& program = table.program();
  const Target target = to_target(target_list, program);
  return map_in_parallel(
      table.threads(), columns.size(), program.cells(columns.size()),
      [&](std::size_t i) { return summarise(program, columns[i], target, i); }, convert);
}

ColumnId origin_of(const Program& program, ColumnId id) {
  while (!program.columns[id].inputs.empty()) id = program.columns[id].inputs[0];
  return id;
}

// As by_column(), but neighbours that are made from one column, as its dummies are, are summarised
// together, so that it is read once. Gives their numbers end to end, a vector for each family.
template <typename Summarise, typename Convert>
Rcpp::List by_family(const Table& table, const std::vector<ColumnId>& columns, SEXP target_list,
                     Summarise summarise, Convert convert) {
  constexpr std::size_t kLargestFamily = 32;
  const Program& program = table.program();
  const Target target = to_target(target_list, program);
  std::vector<std::vector<ColumnId>> families;
  for (const ColumnId id : columns) {
    const bool joins = !families.empty() && families.back().size() < kLargestFamily &&
                       origin_of(program, families.back()[0]) == origin_of(program, id);
    if (!joins) families.emplace_back();
    families.back().push_back(id);
  }
  return map_in_parallel(
      table.threads(), families.size(), program.cells(columns.size()),
      [&](std::size_t i) { return summarise(program, families[i], target); },
      [&](const auto& results) {
        std::vector<double> values;
        for (const auto& result : results) {
          for (const double value : convert(result)) values.push_back(value);
        }
        return Rcpp::wrap(values);
      });
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List sum_levels_cpp(SEXP data, SEXP columns, SEXP target) {
  const Table table(data, columns);
  const auto convert = [](const LevelSums& result) {
    const Rcpp::CharacterVector levels = r_levels(result.levels);
    return Rcpp::List::create(_["levels"] = levels, _["sums"] = to_matrix(result.sums));
  };
  const auto summarise = [](const Program& program, ColumnId id, const Target& to, std::size_t) {
    return sum_levels(program, id, to);
  };
  return by_column(table, table.wanted_categories(), target, summarise, convert);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List sum_prebins_cpp(SEXP data, SEXP columns, SEXP target, std::vector<double> probabilities,
                           double max_distinct, std::vector<std::vector<double>> special) {
  const Table table(data, columns);
  require(special.size() == table.wanted().size(), "each column needs its special values");
  const PrebinRequest request{probabilities, max_distinct};
  const auto summarise = [&](const Program& program, ColumnId id, const Target& to, std::size_t i) {
    return sum_prebins(program, id, to, request, {special[i].data(), special[i].size()});
  };
  return by_column(table, table.wanted_numbers(), target, summarise, [](const Prebins& prebins) {
    return Rcpp::List::create(_["lower"] = prebins.lower, _["upper"] = prebins.upper,
                              _["sums"] = to_matrix(prebins.sums),
                              _["apart"] = to_matrix(prebins.apart));
  });
}

// [[Rcpp::export(rng = false)]]
Rcpp::List sum_moments_cpp(SEXP data, SEXP columns, SEXP target) {
  const Table table(data, columns);
  const auto convert = [](const Moments& m) {
    return std::array{m.n, m.mean, m.squares, m.missing, m.infinite};
  };
  return by_family(table, table.wanted_numbers(), target, sum_moments, convert);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List count_frequencies_cpp(SEXP data, SEXP columns, SEXP target) {
  const Table table(data, columns);
  const auto convert = [](const Frequencies& counts) {
    return std::array{counts.distinct, counts.first, counts.second};
  };
  return by_family(table, table.wanted(), target, count_frequencies, convert);
}

// `columns` are a key and a value.
// [[Rcpp::export(rng = false)]]
Rcpp::List group_rows_cpp(SEXP data, SEXP columns, SEXP target, bool as_means) {
  const Table table(data, columns);
  const Program& program = table.program();
  const std::vector<ColumnId>& ids = table.wanted();
  require(ids.size() == 2 && program.columns[ids[0]].levels, "a key and a value were expected");
  const Target to = to_target(target, program);
  Rcpp::RObject group, x, fold, n;
  const auto allocate = [&](std::size_t size) {
    group = allocate_column(INTSXP, size);
    x = allocate_column(REALSXP, size);
    fold = allocate_column(INTSXP, to.folds != nullptr ? size : 0);
    n = allocate_column(REALSXP, size);
    return GroupedRows{INTEGER(group), REAL(x), INTEGER(fold), REAL(n)};
  };
  require(!as_means || (!to.folds && !program.columns[ids[1]].levels), "means need plain numbers");
  const GroupLabels labels = interruptible([&] {
    return as_means ? group_means(program, ids[0], ids[1], to.weights, allocate)
                    : group_rows(program, ids[0], ids[1], to.weights, to.folds, allocate);
  });
  const Rcpp::CharacterVector keys = r_levels(labels.keys);
  const Rcpp::CharacterVector levels = r_levels(labels.levels);
  return Rcpp::List::create(_["keys"] = keys, _["levels"] = levels, _["group"] = group, _["x"] = x,
                            _["fold"] = fold, _["n"] = n);
}

// `terms` has a column (from 1), a power (0, 1 or 2) and a centre for each term.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix sum_products_cpp(SEXP data, SEXP columns, SEXP target, Rcpp::List terms,
                                     bool complete_rows, int thinning) {
  require(thinning >= 1, "the thinning is below 1");
  const Table table(data, columns);
  const Fields fields(terms);
  const View<int> positions = fields.integers("column");
  const View<int> powers = fields.integers("power");
  const View<double> centers = fields.numbers("center");
  constexpr Term::Form kForms[] = {Term::Form::kPresent, Term::Form::kValue, Term::Form::kSquare};
  std::vector<Term> parsed;
  for (std::size_t t = 0; t < positions.size; ++t) {
    parsed.push_back({static_cast<std::size_t>(positions[t] - 1), kForms[powers[t]], centers[t]});
  }
  return to_matrix(interruptible([&] {
    return sum_products(runtime_with(table.threads()), table.program(), table.wanted_numbers(),
                        parsed, to_target(target, table.program()), complete_rows, thinning);
  }));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix sum_by_group_cpp(Rcpp::NumericMatrix sums, Rcpp::IntegerVector groups,
                                     int n_groups) {
  require(groups.size() == sums.nrow(), "each row needs a group");
  const int* group = groups.begin();
  const R_xlen_t n_rows = groups.size();
  require(std::all_of(group, group + n_rows, [&](int g) { return g >= 1 && g <= n_groups; }),
          "a group is unknown");
  Rcpp::NumericMatrix totals(n_groups, sums.ncol());
  for (R_xlen_t k = 0; k < sums.ncol(); ++k) {
    const double* values = sums.begin() + k * n_rows;
    double* total = totals.begin() + k * n_groups;
    for (R_xlen_t i = 0; i < n_rows; ++i) total[group[i] - 1] += values[i];
  }
  return totals;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List sum_higher_powers_cpp(SEXP data, SEXP columns, std::vector<double> centers,
                                 std::vector<double> scales) {
  const Table table(data, columns);
  const std::vector<ColumnId>& ids = table.wanted_numbers();
  const auto summarise = [&](std::size_t i) {
    return sum_higher_powers(table.program(), ids[i], centers.at(i), scales.at(i));
  };
  return map_in_parallel(
      table.threads(), ids.size(), table.program().cells(ids.size()), summarise,
      [](const auto& sums) { return Rcpp::NumericVector::create(sums[0], sums[1]); });
}
