#include "convert.h"
#include "core/keys.h"
#include "core/text/typos.h"

using namespace prepline;

// `texts` and `words` are code points. Each text is sought among the first `n_words`.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector nearest_word_cpp(std::vector<std::vector<int>> texts,
                                     std::vector<std::vector<int>> words, int typos,
                                     std::vector<int> n_words) {
  require(typos >= 0 && n_words.size() == texts.size(), "texts and their limits do not match");
  const WordIndex index(std::move(words), typos);
  Rcpp::IntegerVector nearest(texts.size());
  for (std::size_t i = 0; i < texts.size(); ++i) {
    if (i % 256 == 0) Rcpp::checkUserInterrupt();
    const std::size_t word = index.only_near(texts[i], n_words[i]);
    nearest[i] = word == 0 ? NA_INTEGER : static_cast<int>(word);
  }
  return nearest;
}

// The positions of the texts that are empty, go beyond ASCII, or have a blank at an end. Most have
// none of that, and need no cleaning.
// [[Rcpp::export(rng = false)]]
std::vector<int> irregular_texts_cpp(Rcpp::CharacterVector texts) {
  std::vector<int> positions;
  const SEXP* const strings = STRING_PTR_RO(texts);
  for (std::size_t i = 0, size = texts.size(); i < size; ++i) {
    if (i + kAhead < size) prefetch_string(strings[i + kAhead]);
    const std::string_view text = CHAR(strings[i]);
    if (text.empty() || !is_ascii(text) || text.front() <= ' ' || text.back() <= ' ') {
      positions.push_back(static_cast<int>(i + 1));
    }
  }
  return positions;
}
