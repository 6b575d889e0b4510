// Isotonic regression of event rates. Points come in ascending order of score, and all have weight.
#pragma once

#include <cstddef>
#include <vector>

namespace prepline {

struct Pool {
  std::size_t end;  // one past its last point
  double events;
  double weight;
};

// Pools adjacent violators, so that the rates strictly increase.
std::vector<Pool> pool_violators(const std::vector<double>& events,
                                 const std::vector<double>& others);

// For each point, its isotonic rate if one more event had its score. This takes linear time, by the
// method of Vovk, Petej and Fedorova (2015).
std::vector<double> rates_with_added_event(const std::vector<double>& events,
                                           const std::vector<double>& others);

}  // namespace prepline
