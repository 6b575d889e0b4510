#include "terms.h"

#include <array>
#include <cmath>

namespace prepline {
namespace {

// Each byte in lower case, or a space if it is in no word.
constexpr std::array<char, 256> kWordBytes = [] {
  std::array<char, 256> bytes{};
  for (std::size_t c = 0; c < bytes.size(); ++c) {
    const bool is_kept = c >= 128 || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z');
    bytes[c] = static_cast<char>(is_kept ? c : c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : ' ');
  }
  return bytes;
}();

class Splitter {
 public:
  explicit Splitter(const Tokens& tokens) : tokens_(tokens) {}

  // A term is valid until the next call.
  template <typename Visit>
  void for_each_term(std::string_view text, Visit visit) {
    const std::string_view line = spaced_words(text);
    if (line.size() == 1) return visit(std::string_view());
    const std::size_t n_edges = find_edges(line);
    const std::size_t gap = tokens_.are_characters ? 0 : 1;
    for (const std::size_t size : tokens_.sizes) {
      for (std::size_t k = 0; k + size < n_edges; ++k) {
        visit(std::string_view(line.data() + edges_[k], edges_[k + size] - edges_[k] - gap));
      }
    }
  }

 private:
  // The words, with one space before, between and after them.
  std::string_view spaced_words(std::string_view text) {
    if (line_.size() < text.size() + 2) line_.resize(text.size() + 2);
    char* line = line_.data();
    line[0] = ' ';
    std::size_t size = 1;
    bool is_in_word = false;
    for (const char byte : text) {
      const char plain = kWordBytes[static_cast<unsigned char>(byte)];
      line[size] = plain;
      size += is_in_word | (plain != ' ');
      is_in_word = plain != ' ';
    }
    line[size] = ' ';
    return {line, size + is_in_word};
  }

  // Where each word or character starts, and then the end.
  std::size_t find_edges(std::string_view line) {
    if (edges_.size() <= line.size()) edges_.resize(line.size() + 1);
    std::size_t* edges = edges_.data();
    std::size_t count = 0;
    if (tokens_.are_characters) {
      for (std::size_t i = 0; i < line.size(); ++i) {
        edges[count] = i;
        count += (static_cast<unsigned char>(line[i]) & 0xC0) != 0x80;
      }
      edges[count++] = line.size();
    } else {
      for (std::size_t i = 0; i < line.size(); ++i) {
        edges[count] = i + 1;
        count += line[i] == ' ';
      }
    }
    return count;
  }

  const Tokens& tokens_;
  std::vector<char> line_;
  std::vector<std::size_t> edges_;
};

// One more than the term's number, or 0 if it does not count.
std::uint32_t position_of(std::string_view term, const Vocabulary& vocabulary) {
  const Key hash = hash_term(term);
  if (!vocabulary.is_hashed) return vocabulary.known.position(hash);
  const auto folded = static_cast<std::uint32_t>(hash ^ (hash >> 32));
  return term.empty() ? 0 : folded % static_cast<std::uint32_t>(vocabulary.factors.size()) + 1;
}

TermRows some_term_rows(const Texts& texts, Rows run, const Vocabulary& vocabulary) {
  TermRows rows;
  Splitter splitter(vocabulary.tokens);
  std::vector<std::uint32_t> counts(vocabulary.factors.size(), 0);
  for (std::size_t i = run.begin; i < run.begin + run.size; ++i) {
    if (i % kBlockRows == 0) checkpoint();
    splitter.for_each_term(texts[i], [&](std::string_view term) {
      const std::uint32_t position = position_of(term, vocabulary);
      if (position != 0 && counts[position - 1]++ == 0) rows.terms.push_back(position - 1);
    });
    const auto first = rows.terms.begin() + static_cast<std::ptrdiff_t>(rows.starts.back());
    std::sort(first, rows.terms.end());
    double squares = 0;
    for (auto term = first; term != rows.terms.end(); ++term) {
      const double value = vocabulary.factors[*term] * (vocabulary.is_presence ? 1 : counts[*term]);
      counts[*term] = 0;
      rows.values.push_back(value);
      squares += value * value;
    }
    rows.starts.push_back(rows.terms.size());
    rows.to_unit.push_back(squares > 0 ? 1 / std::sqrt(squares) : 0);
  }
  return rows;
}

}  // namespace

Key hash_term(std::string_view term) {
  Key hash = 0xCBF29CE484222325ULL;
  for (const char byte : term) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001B3ULL;
  return hash;
}

TermCounts count_terms(const Texts& texts, const Tokens& tokens, const double* weights,
                       const double* rows) {
  TermCounts counts;
  KeyIndex index;
  std::vector<std::size_t> last_text;
  Splitter splitter(tokens);
  for (std::size_t i = 0; i < texts.size(); ++i) {
    if (i % kBlockRows == 0) checkpoint();
    splitter.for_each_term(texts[i], [&](std::string_view term) {
      const std::uint32_t k = index.insert(hash_term(term));
      if (k == last_text.size()) {
        counts.terms.emplace_back(term);
        counts.weights.push_back(0);
        counts.rows.push_back(0);
        last_text.push_back(texts.size());
      }
      if (last_text[k] == i) return;
      last_text[k] = i;
      counts.weights[k] += weights[i];
      counts.rows[k] += rows[i];
    });
  }
  return counts;
}

TermRows term_rows(const Runtime& runtime, const Texts& texts, const Vocabulary& vocabulary) {
  constexpr std::size_t kRuns = 32;
  const std::vector<Rows> runs = split_rows(texts.size(), kRuns);
  std::vector<TermRows> parts(runs.size());
  double bytes = 0;
  for (const std::string_view text : texts) bytes += static_cast<double>(text.size());
  parallel_for(runtime, runs.size(), bytes,
               [&](std::size_t i) { parts[i] = some_term_rows(texts, runs[i], vocabulary); });

  TermRows rows;
  rows.n_terms = vocabulary.factors.size();
  std::size_t size = 0;
  for (const TermRows& part : parts) size += part.terms.size();
  rows.terms.reserve(size);
  rows.values.reserve(size);
  for (TermRows& part : parts) {
    for (std::size_t i = 1; i < part.starts.size(); ++i) {
      rows.starts.push_back(rows.terms.size() + part.starts[i]);
    }
    rows.terms.insert(rows.terms.end(), part.terms.begin(), part.terms.end());
    rows.values.insert(rows.values.end(), part.values.begin(), part.values.end());
    rows.to_unit.insert(rows.to_unit.end(), part.to_unit.begin(), part.to_unit.end());
    part = TermRows();
  }
  return rows;
}

}  // namespace prepline
