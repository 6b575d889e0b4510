// Loops that use the widest vectors at hand, and give the same bits with any.
#pragma once

#include <cstddef>
#include <cstring>

#include "parallel.h"

namespace prepline {

// GCC on Windows misaligns the stack for wide vectors.
#if defined(__x86_64__) && defined(__GNUC__) && !defined(_WIN32)
namespace detail {

// Without FMA, which would round differently.
template <typename Loop>
__attribute__((target("avx2"), flatten)) auto with_avx2(Loop loop) {
  return loop();
}

}  // namespace detail

template <typename Loop>
auto widened(Loop loop) {
  return __builtin_cpu_supports("avx2") ? detail::with_avx2(loop) : loop();
}
#else
template <typename Loop>
auto widened(Loop loop) {
  return loop();
}
#endif

// Four lanes on every processor, so that the order of additions is the same. It is loaded in place,
// since passing it by value would depend on the processor.
using Quad = double __attribute__((vector_size(4 * sizeof(double))));

inline void load(Quad& quad, const double* values) { std::memcpy(&quad, values, sizeof quad); }

// The sum of term(0) to term(size - 1). Fixed lanes hide the latency, and fix the order.
template <typename Term>
double lane_sum(std::size_t size, Term term) {
  double lanes[8] = {};
  std::size_t i = 0;
  for (; i + 8 <= size; i += 8) {
    const auto add = [&](auto... k) { ((lanes[k] += term(i + k)), ...); };
    add(0, 1, 2, 3, 4, 5, 6, 7);
  }
  double rest = 0;
  for (; i < size; ++i) rest += term(i);
  return rest + (((lanes[0] + lanes[4]) + (lanes[2] + lanes[6])) +
                 ((lanes[1] + lanes[5]) + (lanes[3] + lanes[7])));
}

inline double dot(const double* a, const double* b, std::size_t size) {
  return lane_sum(size, [=](std::size_t i) { return a[i] * b[i]; });
}

inline void add_multiple(double* to, const double* x, double factor, std::size_t size) {
  PREPLINE_SIMD
  for (std::size_t i = 0; i < size; ++i) to[i] += factor * x[i];
}

}  // namespace prepline
