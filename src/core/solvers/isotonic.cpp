#include "isotonic.h"

namespace prepline {
namespace {

// A point of the cumulative sum diagram.
struct Corner {
  double weight;
  double events;
};

bool is_below_chord(Corner left, Corner middle, Corner right) {
  return (middle.events - left.events) * (right.weight - middle.weight) <
         (right.events - middle.events) * (middle.weight - left.weight);
}

}  // namespace

std::vector<Pool> pool_violators(const std::vector<double>& events,
                                 const std::vector<double>& others) {
  std::vector<Pool> pools;
  for (std::size_t i = 0; i < events.size(); ++i) {
    Pool pool{i + 1, events[i], events[i] + others[i]};
    while (!pools.empty() &&
           pools.back().events * pool.weight >= pool.events * pools.back().weight) {
      pool.events += pools.back().events;
      pool.weight += pools.back().weight;
      pools.pop_back();
    }
    pools.push_back(pool);
  }
  return pools;
}

// The added event shifts every corner on its left by (-1, -1). As it moves right, `hull` keeps the
// convex minorant from the segment that spans it onwards, with that segment at the back.
std::vector<double> rates_with_added_event(const std::vector<double>& events,
                                           const std::vector<double>& others) {
  std::vector<Corner> sums{{0, 0}};
  for (std::size_t i = 0; i < events.size(); ++i) {
    sums.push_back({sums[i].weight + events[i] + others[i], sums[i].events + events[i]});
  }
  std::vector<Corner> hull;
  const auto extend_left = [&](Corner corner) {
    while (hull.size() > 1 && !is_below_chord(corner, hull.back(), hull[hull.size() - 2])) {
      hull.pop_back();
    }
    hull.push_back(corner);
  };
  for (std::size_t i = events.size(); i > 0; --i) extend_left(sums[i]);
  std::vector<double> rates;
  for (std::size_t i = 0; i < events.size(); ++i) {
    const Corner shifted{sums[i].weight - 1, sums[i].events - 1};
    if (i == 0 || is_below_chord(hull.back(), shifted, hull[hull.size() - 2])) {
      if (i > 0) hull.pop_back();
      extend_left(shifted);
    }
    const Corner right = hull[hull.size() - 2];
    rates.push_back((right.events - hull.back().events) / (right.weight - hull.back().weight));
  }
  return rates;
}

}  // namespace prepline
