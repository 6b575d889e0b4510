// Texts as sparse rows of terms. ASCII is lowered and split here. The host must already have
// lowered any other text and put spaces between its words, so every byte past ASCII is in a word.
#pragma once

#include <string>

#include "../kernels/program.h"
#include "../keys.h"

namespace prepline {

using Texts = std::vector<std::string_view>;

// A term is a run of words or of characters, of one of some sizes.
struct Tokens {
  bool are_characters = false;
  std::vector<std::size_t> sizes;
};

// The 64-bit FNV-1a hash, by which terms are told apart. Saved fits' buckets depend on it.
Key hash_term(std::string_view term);

// Every term of some texts. A text with no word has the one term "".
struct TermCounts {
  std::vector<std::string> terms;
  std::vector<double> weights, rows;  // sums over the texts that have the term
};

// `weights` and `rows` have an entry for each text.
TermCounts count_terms(const Texts& texts, const Tokens& tokens, const double* weights,
                       const double* rows);

// Which terms count, and for how much.
struct Vocabulary {
  Tokens tokens;
  KeyIndex known;               // the terms' hashes, unless they go into buckets
  bool is_hashed = false;       // then `factors` has an entry for each bucket
  bool is_presence = false;     // whether a repeated term counts once
  std::vector<double> factors;  // what each term's count is multiplied by
};

// A row for each text, with its terms in ascending order.
struct TermRows {
  std::size_t n_terms = 0;
  std::vector<std::size_t> starts{0};
  std::vector<std::uint32_t> terms;
  std::vector<double> values;
  std::vector<double> to_unit;  // what brings each row to length 1

  std::size_t size() const { return to_unit.size(); }
  double scale(std::size_t row, bool is_unit) const { return is_unit ? to_unit[row] : 1; }

  double dot(std::size_t row, const double* weights) const {
    double sum = 0;
    for (std::size_t k = starts[row]; k < starts[row + 1]; ++k) {
      sum += values[k] * weights[terms[k]];
    }
    return sum;
  }

  void add_to(double* sums, std::size_t row, double times) const {
    for (std::size_t k = starts[row]; k < starts[row + 1]; ++k) sums[terms[k]] += times * values[k];
  }
};

TermRows term_rows(const Runtime& runtime, const Texts& texts, const Vocabulary& vocabulary);

}  // namespace prepline
