#pragma once

#include "ranking.h"

namespace prepline {

// The level stretches of an isotonic regression, ascending.
struct Stretches {
  std::vector<double> lower;
  std::vector<double> upper;
  std::vector<double> weights;
  std::vector<double> events;
};

// Most rows are never sorted. Scores are counted in narrow buckets, and only a bucket that could
// hold the end of a stretch is opened; the rest count as one score from one opened bucket to the
// next.
Stretches fit_isotonic(const Runtime& runtime, const Scored& rows);

}  // namespace prepline
