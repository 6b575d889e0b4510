#include "ops.h"

#include <numeric>
#include <type_traits>

#include "core/addresses.h"
#include "core/kernels/arithmetic.h"
#include "core/kernels/interpolate.h"
#include "core/kernels/neighbours.h"
#include "core/keys.h"
#include "core/single.h"

namespace prepline {
namespace {

void require_numbers(const OpSite& site, std::size_t count) {
  require(site.output().inputs.size() == count, "an operation has the wrong number of inputs");
  for (const ColumnId input : site.output().inputs) {
    require(!site.program.columns[input].levels, "an operation needs numeric inputs");
  }
}

// The `values` of a lookup or a cut: numbers, or positions in its `levels`.
template <typename Value>
class Entries {
 public:
  Entries(const Fields& op, const char* name) {
    if constexpr (std::is_same_v<Value, Code>) {
      n_levels_ = op.strings("levels").size;
      values_ = op.integers(name);
    } else {
      values_ = op.numbers(name);
    }
  }

  std::size_t size() const { return values_.size; }

  Value operator[](std::size_t i) const {
    if constexpr (std::is_same_v<Value, Code>) {
      if (values_[i] == NA_INTEGER) return 0;
      require(values_[i] > 0 && static_cast<std::size_t>(values_[i]) <= n_levels_,
              "a value is not one of the levels");
    }
    return values_[i];
  }

 private:
  View<Value> values_;
  std::size_t n_levels_ = 0;
};

// Each level's place among the sorted keys, or `absent`. One row costs one binary search, while
// many levels are first sought by address, since R stores a string once.
std::vector<std::size_t> find_levels(const Dictionary& levels, View<SEXP> keys,
                                     std::size_t absent) {
  std::vector<std::size_t> places(levels.size(), absent);
  if (levels.size() > 100 + keys.size / 50) {
    AddressMap positions;
    positions.for_each(
        keys.size, [&](std::size_t k) { return keys[k]; },
        [&](std::size_t k, std::uint32_t& position) {
          require(position == 0, "keys must differ");
          position = static_cast<std::uint32_t>(k + 1);
        });
    positions.for_each(
        levels.size(), [&](std::size_t i) { return r_level(levels, i + 1); },
        [&](std::size_t i, std::uint32_t position) {
          places[i] = position > 0 ? position - 1 : absent;
        });
  }
  for (std::size_t i = 0; i < levels.size(); ++i) {
    if (places[i] != absent) continue;
    const auto before = [&](SEXP key) { return utf8(key) < levels[i + 1]; };
    const SEXP* key = std::partition_point(keys.begin(), keys.end(), before);
    if (key != keys.end() && utf8(*key) == levels[i + 1]) places[i] = key - keys.begin();
  }
  return places;
}

template <typename Value>
void bind_lookup(const Fields& op, const OpSite& site) {
  const Dictionary& input = site.category(0);
  const View<SEXP> keys = op.strings("keys");
  const std::size_t missing = keys.size;
  const std::size_t unseen = keys.size + 1;
  const std::size_t height = keys.size + 2;
  const Entries<Value> full(op, "values");
  const Entries<Value> by_fold(op, "fold_values");
  require(full.size() == height && by_fold.size() % height == 0, "keys and values do not match");
  const int* folds = folds_for(op, site, by_fold.size() / height);
  const std::size_t n_folds = folds != nullptr ? by_fold.size() / height : 0;

  const std::size_t n_codes = input.size() + 1;
  std::vector<Value> table((n_folds + 1) * n_codes);
  typename Lookup<Value>::Watch watch{{}, op.flag("missing_is_new"), &site.surprises};
  const std::vector<std::size_t> places = find_levels(input, keys, unseen);
  for (std::size_t code = 0; code < n_codes; ++code) {
    const std::size_t entry = code > 0 ? places[code - 1] : missing;
    if (entry == unseen) {
      watch.unseen.resize(n_codes, 0);
      watch.unseen[code] = 1;
    }
    table[code] = full[entry];
    for (std::size_t fold = 0; fold < n_folds; ++fold) {
      table[(fold + 1) * n_codes + code] = by_fold[fold * height + entry];
    }
  }
  site.output().kernel =
      std::make_unique<Lookup<Value>>(std::move(table), n_codes, folds, std::move(watch));
}

SortedNumbers sorted_numbers(View<double> numbers) {
  for (std::size_t i = 0; i < numbers.size; ++i) {
    require(i == 0 ? !std::isnan(numbers[i]) : numbers[i - 1] < numbers[i], "cuts must ascend");
  }
  return {numbers.data, numbers.size};
}

template <typename Value>
void bind_cut(const Fields& op, const OpSite& site) {
  require_numbers(site, 1);
  SortedNumbers cuts = sorted_numbers(op.numbers("cuts"));
  const View<double> listed = op.numbers("special");
  const Entries<Value> values(op, "values");
  require(values.size() == cuts.size() + sorted_numbers(listed).size() + 2,
          "cuts and values do not match");
  std::vector<Value> table;
  table.reserve(values.size());
  for (std::size_t i = 0; i <= cuts.size(); ++i) table.push_back(values[i]);
  std::vector<double> matched;
  for (const auto& [number, position] : special_matches(listed.data, listed.size)) {
    matched.push_back(number);
    table.push_back(values[cuts.size() + 1 + position]);
  }
  table.push_back(values[values.size() - 1]);
  SortedNumbers special(matched.data(), matched.size());
  Surprises* watch = op.flag("missing_is_new") ? &site.surprises : nullptr;
  site.output().kernel =
      std::make_unique<Cut<Value>>(std::move(cuts), std::move(special), std::move(table), watch);
}

void bind_interpolate(const Fields& op, const OpSite& site) {
  require_numbers(site, 1);
  const View<double> x = op.numbers("x");
  const View<double> y = op.numbers("y");
  require(sorted_numbers(x).size() > 0 && x.size == y.size, "knots and values do not match");
  site.output().kernel = std::make_unique<Interpolate>(x.copy(), y.copy());
}

void bind_neighbours(const Fields& op, const OpSite& site) {
  const View<double> values = op.numbers("donors");
  const View<double> weights = op.numbers("weights");
  const View<double> scales = op.numbers("scales");
  require_numbers(site, scales.size);
  require(scales.size > 0 && values.size == weights.size * scales.size, "donors do not match");
  const Donors donors{values.data, weights.data, weights.size, scales.data, scales.size};
  site.output().kernel = std::make_unique<Neighbours>(donors, op.amount("k"));
}

void bind_neighbour_distance(const Fields& op, const OpSite& site) {
  const View<double> values = op.numbers("donors");
  const View<double> weights = op.numbers("weights");
  const std::size_t n_columns = site.output().inputs.size();
  require_numbers(site, n_columns);
  require(values.size == weights.size * n_columns, "donors do not match");
  const Donors donors{values.data, weights.data, weights.size, nullptr, n_columns};
  site.output().kernel =
      std::make_unique<NeighbourDistance>(donors, op.amount("k"), site.folds != R_NilValue);
}

// R has already computed the column, and the table holds it as the one input.
void bind_computed(const OpSite& site) {
  Column& output = site.output();
  require(output.inputs.size() == 1, "a column has not been computed");
  output.levels = site.program.columns[output.inputs[0]].levels;
  if (!output.levels) {
    output.kernel = std::make_unique<Fill>(NA_REAL);
    return;
  }
  std::vector<Code> codes(output.levels->size() + 1);
  std::iota(codes.begin(), codes.end(), 0);
  output.kernel = plain_lookup(std::move(codes));
}

}  // namespace

const int* folds_for(const Fields& op, const OpSite& site, std::size_t n_folds) {
  if (site.folds == R_NilValue || n_folds == 0) return nullptr;
  const std::size_t step = op.count("step");
  require(TYPEOF(site.folds) == VECSXP && step >= 1 &&
              step <= static_cast<std::size_t>(Rf_xlength(site.folds)),
          "an operation belongs to no step");
  const SEXP folds = VECTOR_ELT(site.folds, step - 1);
  const std::size_t n_rows = site.program.n_rows;
  require(TYPEOF(folds) == INTSXP && static_cast<std::size_t>(Rf_xlength(folds)) == n_rows,
          "a step has no folds");
  const int* first = INTEGER_RO(folds);
  bool known = true;
  for (std::size_t i = 0; i < n_rows; ++i) known &= static_cast<unsigned>(first[i]) <= n_folds;
  require(known, "a fold has no values");
  return first;
}

std::shared_ptr<Dictionary> to_dictionary(View<SEXP> levels) {
  auto dictionary = std::make_shared<Dictionary>();
  dictionary->reserve(levels.size);
  for (const SEXP level : levels) dictionary->append(utf8(level), level);
  return dictionary;
}

void bind_op(SEXP list, const OpSite& site) {
  const Fields op(list);
  Column& output = site.output();
  const std::string_view type = op.text("type");
  if (type == "computed") {
    bind_computed(site);
  } else if (type == "lookup" || type == "cut") {
    if (op.has("levels")) {
      output.levels = to_dictionary(op.strings("levels"));
      (type == "cut" ? bind_cut<Code> : bind_lookup<Code>)(op, site);
    } else {
      (type == "cut" ? bind_cut<double> : bind_lookup<double>)(op, site);
    }
  } else if (type == "fill" && op.text("kind") != "number") {
    bind_fill_category(op, site);
  } else if (type == "fill") {
    require_numbers(site, 1);
    output.kernel = std::make_unique<Fill>(op.number("value"));
  } else if (type == "affine") {
    require_numbers(site, 1);
    output.kernel = std::make_unique<Affine>(op.number("center"), op.number("scale"));
  } else if (type == "indicator") {
    const Code code = site.category(0).find(op.text("level"));
    output.kernel = std::make_unique<Indicator>(code != 0 ? code : -1);
  } else if (type == "logistic") {
    require_numbers(site, 1);
    output.kernel = std::make_unique<Logistic>();
  } else if (type == "linear") {
    const View<double> weights = op.numbers("weights");
    require_numbers(site, weights.size);
    output.kernel = std::make_unique<Linear>(op.number("intercept"), weights.copy());
  } else if (type == "expression") {
    bind_expression(op, site);
  } else if (type == "interpolate") {
    bind_interpolate(op, site);
  } else if (type == "neighbours") {
    bind_neighbours(op, site);
  } else if (type == "neighbour_distance") {
    bind_neighbour_distance(op, site);
  } else if (type == "replace") {
    bind_replace(op, site);
  } else if (type == "join") {
    bind_join(op, site);
  } else if (type == "text") {
    bind_text(list, site);
  } else if (type == "terms") {
    bind_terms(op, site);
  } else if (type == "term") {
    bind_term(op, site);
  } else if (type == "term_score") {
    bind_term_score(op, site);
  } else {
    throw std::invalid_argument("an operation has an unknown type");
  }
}

}  // namespace prepline
