// The operations of R/op-terms.R, and what R/step-encode-text*.R learns them from.
#include "core/kernels/terms.h"

#include <numeric>

#include "core/text/ridge.h"
#include "ops.h"

using namespace prepline;
using Rcpp::_;

namespace {

// Missing, as an empty text, and then the levels. R prepares those that are not plain ASCII.
class ReadyTexts {
 public:
  explicit ReadyTexts(const Dictionary& levels) : texts_(levels.size() + 1) {
    std::vector<std::size_t> foreign;
    for (std::size_t code = 1; code <= levels.size(); ++code) {
      texts_[code] = levels[code];
      unsigned char bits = 0;
      for (const char byte : levels[code]) bits |= static_cast<unsigned char>(byte);
      if (bits >= 128) foreign.push_back(code);
    }
    if (foreign.empty()) return;
    Rcpp::CharacterVector given(foreign.size());
    for (std::size_t k = 0; k < foreign.size(); ++k) given[k] = r_string(texts_[foreign[k]]);
    const Rcpp::Function prepare = Rcpp::Environment::namespace_env("prepline")["spaced_words"];
    prepared_ = prepare(given);
    for (std::size_t k = 0; k < foreign.size(); ++k) {
      texts_[foreign[k]] = utf8(STRING_ELT(prepared_, k));
    }
  }

  const Texts& get() const { return texts_; }

 private:
  Texts texts_;
  Rcpp::CharacterVector prepared_;
};

Tokens to_tokens(const Fields& op) {
  Tokens tokens{op.choice<bool>("tokens", {{"words", false}, {"characters", true}}), {}};
  for (const int size : op.integers("ngrams")) {
    require(size > 0, "a term must have a size");
    tokens.sizes.push_back(static_cast<std::size_t>(size));
  }
  return tokens;
}

TermRows rows_of(const Dictionary& levels, const Fields& op, int threads) {
  const View<SEXP> terms = op.strings("terms");
  Vocabulary vocabulary{to_tokens(op), KeyIndex(terms.size), !op.has("terms"),
                        op.flag("is_presence"), op.numbers("factors").copy()};
  for (const SEXP term : terms) vocabulary.known.insert(hash_term(utf8(term)));
  const std::size_t size = vocabulary.factors.size();
  require(size > 0 && (vocabulary.is_hashed || vocabulary.known.keys().size() == size),
          "terms and factors do not match");
  const ReadyTexts texts(levels);
  return interruptible([&] { return term_rows(runtime_with(threads), texts.get(), vocabulary); });
}

const TermRows& input_terms(const OpSite& site) {
  const std::vector<ColumnId>& inputs = site.output().inputs;
  require(inputs.size() == 1 && site.program.columns[inputs[0]].terms,
          "an operation needs text that was split into terms");
  return *site.program.columns[inputs[0]].terms;
}

Dictionary levels_in(const Fields& fields) { return *to_dictionary(fields.strings("levels")); }

}  // namespace

namespace prepline {

void bind_terms(const Fields& op, const OpSite& site) {
  Column& output = site.output();
  output.terms = std::make_shared<TermRows>(rows_of(site.category(0), op, site.threads));
  output.levels = site.program.columns[output.inputs[0]].levels;
  std::vector<Code> codes(output.levels->size() + 1);
  std::iota(codes.begin(), codes.end(), 0);
  output.kernel = plain_lookup(std::move(codes));
}

void bind_term(const Fields& op, const OpSite& site) {
  const TermRows& texts = input_terms(site);
  const std::size_t position = op.count("position");
  require(position >= 1 && position <= texts.n_terms, "a term is not in the vocabulary");
  site.output().kernel = std::make_unique<TermValue>(
      texts, static_cast<std::uint32_t>(position - 1), op.flag("is_unit"));
}

void bind_term_score(const Fields& op, const OpSite& site) {
  const TermRows& texts = input_terms(site);
  const View<double> full = op.numbers("coefficients");
  const View<double> others = op.numbers("fold_values");
  require(full.size == texts.n_terms + 1 && others.size % full.size == 0,
          "terms and coefficients do not match");
  std::vector<const double*> by_fold{full.data};
  for (std::size_t k = 0; k < others.size; k += full.size) by_fold.push_back(others.data + k);
  const int* folds = folds_for(op, site, by_fold.size() - 1);
  site.output().kernel =
      std::make_unique<TermScore>(texts, std::move(by_fold), folds, op.flag("is_unit"));
}

}  // namespace prepline

// A `corpus` has distinct texts as `levels`, and for missing and then each of those its `weights`
// and `rows`. Gives the terms that are in at least `least` rows, with both sums.
// [[Rcpp::export(rng = false)]]
Rcpp::List count_terms_cpp(SEXP corpus, SEXP tokens, double least) {
  const Fields fields(corpus);
  const ReadyTexts texts(levels_in(fields));
  const View<double> weights = fields.numbers("weights");
  const View<double> rows = fields.numbers("rows");
  require(weights.size == texts.get().size() && rows.size == weights.size, "weights do not match");
  const Tokens sizes = to_tokens(Fields(tokens));
  TermCounts counts;
  interruptible([&] {
    parallel_for(runtime_with(1), 1, 0, [&](std::size_t) {
      counts = count_terms(texts.get(), sizes, weights.data, rows.data);
    });
  });
  std::vector<std::size_t> kept;
  for (std::size_t k = 0; k < counts.rows.size(); ++k) {
    if (counts.rows[k] >= least) kept.push_back(k);
  }
  Rcpp::CharacterVector terms(kept.size());
  Rcpp::NumericVector n(kept.size());
  for (std::size_t k = 0; k < kept.size(); ++k) {
    terms[k] = r_string(counts.terms[kept[k]]);
    n[k] = counts.weights[kept[k]];
  }
  return Rcpp::List::create(_["term"] = terms, _["n"] = n);
}

// The weight of the corpus's rows that have each term or bucket of a `terms` operation.
// [[Rcpp::export(rng = false)]]
std::vector<double> weigh_terms_cpp(SEXP corpus, SEXP op, int threads) {
  const Fields fields(corpus);
  const TermRows texts = rows_of(levels_in(fields), Fields(op), threads);
  const View<double> weights = fields.numbers("weights");
  require(weights.size == texts.size(), "weights do not match");
  std::vector<double> sums(texts.n_terms);
  for (std::size_t i = 0; i < texts.size(); ++i) {
    for (std::size_t k = texts.starts[i]; k < texts.starts[i + 1]; ++k) {
      sums[texts.terms[k]] += weights[i];
    }
  }
  return sums;
}

// A ridge fit for each of the `rows`' outcomes and, within that, each set of folds that `learns`.
// The first set is the full fit. `y` holds numbers, or classes of which `events` are fitted.
// [[Rcpp::export(rng = false)]]
Rcpp::List fit_term_scores_cpp(SEXP corpus, SEXP op, SEXP rows, Rcpp::LogicalMatrix learns,
                               bool is_unit, int threads) {
  const TermRows texts = rows_of(levels_in(Fields(corpus)), Fields(op), threads);
  const Fields fields(rows);
  const View<double> y = fields.numbers("y"), weight = fields.numbers("weight");
  const View<int> events = fields.integers("events");
  const auto n_folds = static_cast<std::size_t>(learns.nrow());
  const auto n_sets = static_cast<std::size_t>(learns.ncol());
  const auto positions = [&](const char* name, std::size_t limit) {
    const View<int> values = fields.integers(name);
    const auto fits = [&](int value) { return static_cast<std::size_t>(value) < limit; };
    require(values.size == y.size && std::all_of(values.begin(), values.end(), fits),
            "rows do not match");
    return values;
  };
  const View<int> text = positions("text", texts.size()), fold = positions("fold", n_folds);
  const View<int> unit = positions("unit", y.size), part = positions("part", kRidgeParts + 1);
  require(weight.size == y.size, "rows do not match");
  const int* is_learned = LOGICAL_RO(learns);

  const auto fit = [&](std::size_t task) {
    const std::size_t set = task % n_sets;
    std::vector<RidgeRow> chosen;
    for (std::size_t i = 0; i < y.size; ++i) {
      if (is_learned[set * n_folds + fold[i]] == 0) continue;
      const double value = events.size == 0 ? y[i] : y[i] == events[task / n_sets];
      chosen.push_back({static_cast<std::size_t>(text[i]), static_cast<std::size_t>(unit[i]),
                        static_cast<std::size_t>(part[i]), weight[i], value});
    }
    // Only the full fit is shown and shipped, so only it is worth many digits.
    return fit_term_ridge(texts, is_unit, chosen, set == 0 ? 1e-10 : 1e-4);
  };
  const std::size_t n_tasks = n_sets * std::max<std::size_t>(events.size, 1);
  const double cells = 100.0 * static_cast<double>(texts.terms.size() * n_tasks);
  return map_in_parallel(threads, n_tasks, cells, fit, [](const RidgeFit& one) {
    return Rcpp::List::create(_["coefficients"] = one.coefficients, _["penalty"] = one.penalty);
  });
}
