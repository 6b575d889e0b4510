#include "hull.h"

#include <algorithm>
#include <utility>

#include "../keys.h"
#include "../solvers/isotonic.h"

namespace prepline {
namespace {

constexpr std::size_t kRowsPerBucket = 8;
constexpr std::size_t kMostBuckets = 1 << 16;

// Equal parts of the range of keys.
class Buckets {
 public:
  explicit Buckets(const Scored& rows)
      : size_(std::min(rows.size / kRowsPerBucket + 1, kMostBuckets)) {
    const auto [least, most] = range_of(rows.scores, rows.size);
    low_ = ordered_key(least);
    shift_ = std::max(0, bit_width(ordered_key(most) - low_) - 32);
    factor_ = (Key{size_} << 32) / (((ordered_key(most) - low_) >> shift_) + 1);
  }

  std::size_t size() const { return size_; }
  std::size_t operator()(double score) const {
    return ((ordered_key(score) - low_) >> shift_) * factor_ >> 32;
  }

 private:
  std::size_t size_;
  Key low_;
  Key factor_;
  int shift_;
};

// Whether each point could reach the convex minorant if all its non-events came first.
std::vector<char> may_touch_hull(const std::vector<double>& events,
                                 const std::vector<double>& others) {
  std::vector<char> touches;
  for (const Pool& pool : pool_violators(events, others)) {
    const double rate = pool.events / pool.weight;
    double height = 0;
    for (std::size_t i = touches.size(); i < pool.end; ++i) {
      touches.push_back(i == 0 || height - rate * others[i] <= 1e-9 * pool.weight);
      height += events[i] - rate * (events[i] + others[i]);
    }
  }
  return touches;
}

double weight_at(const Scored& rows, std::size_t i) {
  return rows.weights != nullptr ? rows.weights[i] : 1;
}

}  // namespace

Stretches fit_isotonic(const Runtime& runtime, const Scored& rows) {
  if (rows.size == 0) return {};
  const Buckets bucket(rows);
  std::vector<double> sums(2 * bucket.size(), 0.0);
  for (std::size_t i = 0; i < rows.size; ++i) {
    sums[2 * bucket(rows.scores[i]) + (rows.is_event[i] != 0)] += weight_at(rows, i);
  }
  std::vector<std::size_t> used;
  std::vector<double> events, others;
  used.reserve(bucket.size());
  events.reserve(bucket.size());
  others.reserve(bucket.size());
  for (std::size_t b = 0; b < bucket.size(); ++b) {
    if (sums[2 * b] + sums[2 * b + 1] == 0) continue;
    used.push_back(b);
    others.push_back(sums[2 * b]);
    events.push_back(sums[2 * b + 1]);
  }
  const std::vector<char> touches = may_touch_hull(events, others);
  std::vector<char> is_opened(bucket.size(), 0);
  for (std::size_t k = 0; k < used.size(); ++k) is_opened[used[k]] = touches[k];

  std::vector<int> is_event;
  std::vector<double> scores, weights;
  for (std::size_t i = 0; i < rows.size; ++i) {
    if (!is_opened[bucket(rows.scores[i])]) continue;
    is_event.push_back(rows.is_event[i]);
    scores.push_back(rows.scores[i]);
    if (rows.weights != nullptr) weights.push_back(rows.weights[i]);
  }
  const Tally opened = tally_scores(
      runtime,
      {is_event.data(), scores.data(), weights.empty() ? nullptr : weights.data(), scores.size()});

  // A closed bucket never begins or ends a stretch, so it needs no score of its own.
  Tally points;
  const auto add = [&](double score, double n_events, double n_others) {
    points.scores.push_back(score);
    points.events.push_back(n_events);
    points.others.push_back(n_others);
  };
  for (std::size_t k = 0, left = opened.scores.size(); k < used.size(); ++k) {
    if (touches[k]) {
      for (; left > 0 && bucket(opened.scores[left - 1]) == used[k]; --left) {
        add(opened.scores[left - 1], opened.events[left - 1], opened.others[left - 1]);
      }
    } else if (touches[k - 1]) {
      add(points.scores.back(), events[k], others[k]);
    } else {
      points.events.back() += events[k];
      points.others.back() += others[k];
    }
  }
  Stretches result;
  std::size_t begin = 0;
  for (const Pool& pool : pool_violators(points.events, points.others)) {
    result.lower.push_back(points.scores[std::exchange(begin, pool.end)]);
    result.upper.push_back(points.scores[pool.end - 1]);
    result.weights.push_back(pool.weight);
    result.events.push_back(pool.events);
  }
  return result;
}

}  // namespace prepline
