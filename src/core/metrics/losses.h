// Sums over two-class rows that need no order.
#pragma once

#include <array>
#include <cmath>

#include "../kernels/program.h"
#include "ranking.h"

namespace prepline {

struct Losses {
  double log_loss = 0;
  double brier = 0;
  std::array<double, 4>
      confusion{};  // by truth, and within it by whether the score reaches the cut
};

// Probabilities are kept `clip` away from 0 and 1 for the log loss.
inline Losses sum_losses(const Runtime& runtime, const Scored& rows, double cut, double clip) {
  const std::vector<Rows> runs = split_rows(rows.size, 16);
  std::vector<Losses> parts(runs.size());
  parallel_for(runtime, runs.size(), static_cast<double>(rows.size), [&](std::size_t run) {
    Losses sums;
    for (std::size_t i = runs[run].begin; i < runs[run].begin + runs[run].size; ++i) {
      const double weight = rows.weights != nullptr ? rows.weights[i] : 1;
      if (weight == 0) continue;
      const int is_event = rows.is_event[i] != 0;
      const double hit = std::abs(1 - is_event - rows.scores[i]);
      sums.log_loss -= weight * std::log(std::clamp(hit, clip, 1 - clip));
      sums.brier += weight * (is_event - rows.scores[i]) * (is_event - rows.scores[i]);
      sums.confusion[2 * is_event + (rows.scores[i] >= cut)] += weight;
    }
    parts[run] = sums;
  });
  Losses total;
  for (const Losses& part : parts) {
    total.log_loss += part.log_loss;
    total.brier += part.brier;
    for (std::size_t k = 0; k < 4; ++k) total.confusion[k] += part.confusion[k];
  }
  return total;
}

}  // namespace prepline
