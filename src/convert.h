// Conversions between R values and the core's. Every read checks type and length, since a fitted
// object may have been edited; a failed check throws std::invalid_argument.
#pragma once

#include <Rcpp/Lightest>
#include <array>
#include <initializer_list>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/kernels/program.h"
#include "core/sums.h"

namespace prepline {

template <typename T>
struct View {
  const T* data = nullptr;
  std::size_t size = 0;
  const T* begin() const { return data; }
  const T* end() const { return data + size; }
  const T& operator[](std::size_t i) const { return data[i]; }
  std::vector<T> copy() const { return {begin(), end()}; }
};

[[noreturn]] void refuse(std::string_view what);

inline void require(bool condition, std::string_view what) {
  if (!condition) refuse(what);
}

inline bool is_ascii(std::string_view text) {
  return std::all_of(text.begin(), text.end(), [](unsigned char c) { return c < 128; });
}

// Valid until the call from R returns.
std::string_view utf8(SEXP string);
SEXP r_string(std::string_view text);
SEXP r_level(const Dictionary& levels, std::size_t code);
SEXP r_levels(const Dictionary& levels);

// A string's header and its first bytes may lie in two cache lines.
inline void prefetch_string(SEXP string) {
  __builtin_prefetch(string);
  __builtin_prefetch(reinterpret_cast<const char*>(string) + 56);
}

// A named R list.
class Fields {
 public:
  explicit Fields(SEXP list);

  SEXP get(const char* name) const;  // NULL if absent
  bool has(const char* name) const { return get(name) != R_NilValue; }

  // An absent vector reads as an empty one.
  View<double> numbers(const char* name) const;
  View<int> integers(const char* name) const;
  View<SEXP> strings(const char* name) const;

  double number(const char* name) const;
  std::optional<double> optional_number(const char* name) const {
    return has(name) ? std::optional(number(name)) : std::nullopt;
  }
  double amount(const char* name) const;  // neither negative nor huge
  std::size_t count(const char* name) const { return static_cast<std::size_t>(amount(name)); }
  bool flag(const char* name) const;  // false if absent
  std::string_view text(const char* name) const;

  template <typename Enum>
  Enum choice(const char* name, std::initializer_list<std::pair<const char*, Enum>> options) const {
    for (const auto& [label, value] : options) {
      if (text(name) == label) return value;
    }
    throw std::invalid_argument(std::string(name) + " has an unknown value");
  }

 private:
  SEXP typed(const char* name, int type) const;

  SEXP list_;
  View<SEXP> names_;
  mutable std::array<const char*, 12> read_names_{};  // each read from R is a call
  mutable std::size_t n_read_ = 0;
};

Runtime runtime_with(int threads);

// Runs a job of the core, and hands an interrupt back to R.
template <typename Job>
auto interruptible(Job job) {
  try {
    return job();
  } catch (const Interrupted&) {
    throw Rcpp::internal::InterruptedException();
  }
}

// Computes result(i) for each i on worker threads, then converts each on this one.
template <typename Compute, typename Convert>
Rcpp::List map_in_parallel(int threads, std::size_t size, double cells, Compute compute,
                           Convert convert) {
  std::vector<decltype(compute(std::size_t{0}))> results(size);
  interruptible([&] {
    parallel_for(runtime_with(threads), size, cells,
                 [&](std::size_t i) { results[i] = compute(i); });
  });
  Rcpp::List converted(size);
  for (std::size_t i = 0; i < size; ++i) converted[i] = convert(results[i]);
  return converted;
}

Rcpp::NumericMatrix to_matrix(const Sums& sums);
Sums to_sums(SEXP matrix);
Measure to_measure(const Fields& fields);

// A vector that the caller will fill completely.
SEXP allocate_column(SEXPTYPE type, std::size_t size);

}  // namespace prepline
