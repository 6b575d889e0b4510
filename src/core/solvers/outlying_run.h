// Single values at one end of a column that are cut off from the rest, as codes are.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "../sums.h"

namespace prepline {

// Pre-bins, from that end inwards and signed so that they ascend.
struct ColumnEnd {
  std::vector<double> lower, upper, weights;
  bool is_low;
};

namespace detail {

// The usual distance between the first few pre-bins after a run.
inline double step_after(const ColumnEnd& end, std::size_t run) {
  const std::size_t near = std::min<std::size_t>(end.upper.size() - run - 1, 3);
  return (end.upper[run + near] - end.upper[run]) / static_cast<double>(near);
}

inline bool is_far_run(const ColumnEnd& end, std::size_t run) {
  const std::size_t size = end.upper.size();
  double own = 0, rest = 0;
  for (std::size_t i = 0; i < size; ++i) (i < run ? own : rest) += end.weights[i];
  const auto depth = [&](double share) {
    std::size_t i = run;
    for (double running = 0; i + 1 < size; ++i) {
      running += end.weights[i];
      if (lenient(running) > share * rest) break;
    }
    return end.upper[i] - end.upper[run];
  };
  const double step = step_after(end, run);
  // The next pre-bin may hold a rarer code beside ordinary values, and then starts too early.
  const double reach = end.upper[run] - end.upper[run - 1];
  const double gap = end.lower[run] - end.upper[run - 1];
  const bool is_far =
      (gap > 3 * step && gap > depth(0.5) / 2) || reach > 3 * std::max(step, depth(0.9));
  // Of two clusters, the codes are the one with fewer rows, or far fewer values.
  return is_far && (run == 1 || own < lenient(rest) || size - run > 2 * run);
}

// Negative whole numbers below a column that is otherwise never negative. A scale that runs evenly
// through zero is none, but a lone -1 below a count may be.
inline bool is_negative_run(const ColumnEnd& end, std::size_t run) {
  const double last = end.upper[run - 1], next = end.upper[run];
  const bool is_cut_off =
      next - last > std::min(step_after(end, run), 1.0) || (run == 1 && end.upper.size() > 4);
  const auto is_whole = [](double value) { return value == std::floor(value); };
  return end.is_low && last < 0 && next >= 0 && is_cut_off &&
         std::all_of(end.upper.data(), end.upper.data() + run, is_whole);
}

}  // namespace detail

// How many of the first pre-bins make the longest such run.
inline std::size_t outlying_run(const ColumnEnd& end) {
  constexpr std::size_t kLongestRun = 6;
  std::size_t longest = 0;
  for (std::size_t run = 1; run <= kLongestRun && run + 2 <= end.upper.size(); ++run) {
    if (end.lower[run - 1] != end.upper[run - 1]) break;
    if (detail::is_far_run(end, run) || detail::is_negative_run(end, run)) longest = run;
  }
  return longest;
}

}  // namespace prepline
