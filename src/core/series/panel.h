// Many series in one table: putting their rows in order, and joining them to a stored history.
#pragma once

#include <vector>

#include "windows.h"

namespace prepline {

// Writes the rows, from 0, in order of series and then of position, and gives where each series
// starts among them. Series are numbered from 1. Equal positions keep their order.
std::vector<int> order_panel(const Runtime& runtime, const int* series, std::size_t n_series,
                             const double* positions, std::size_t n_rows, int* order);

struct Panel {
  const int* order;
  const int* starts;
  std::size_t n_series;
  const double* positions;
};

// The distances between the neighbouring rows of a series.
struct Gaps {
  double least;
  std::vector<double> greatest;  // by series
  int least_row;                 // the later of the closest pair; -1 if there is none
  bool are_regular;              // whether all are multiples of the least
};

Gaps measure_gaps(const Panel& panel);

// What a fit keeps of one series: its rows from the position `from` on, and its `first` position.
struct Tail {
  std::size_t begin = 0;
  std::size_t end = 0;
  double first = kMissing;  // missing for a new series
  double from = kMissing;
  double n_earlier = 0;    // rows before `from`
  double longest_gap = 0;  // that may follow the tail and be no more than a gap
};

struct History {
  std::vector<Tail> tails;
  const double* positions;
  bool counts_rows;        // whether a period is a row, whatever its position
  std::size_t n_own_rows;  // later rows only supply history
};

struct Values {
  const double* given = nullptr;
  int given_from = 0;  // earlier rows came without their values
  const double* stored = nullptr;
};

// `at_start` and `at_tail` hold a summary for each series, of what precedes its first row or its
// tail.
struct Feature {
  Window window;
  Values x;
  Values y;
  std::vector<Summary> at_start;
  std::vector<Summary> at_tail;
  bool is_outcome;
  double* out;
};

// The first row, or -1, that needs history which neither the rows nor the tails supply; and the
// first whose features need the outcome past its last known value.
struct Shortfall {
  int lacking = -1;
  int beyond = -1;
};

Shortfall compute_features(const Runtime& runtime, const Panel& panel, const History& history,
                           const std::vector<Feature>& features, double missing);

}  // namespace prepline
