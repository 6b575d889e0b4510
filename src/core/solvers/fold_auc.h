// The AUC of one column on the rows of a fold, when its scores are learned from other folds.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

namespace prepline {

struct ClassCounts {
  double others = 0;
  double events = 0;

  double size() const { return others + events; }
  ClassCounts& operator+=(const ClassCounts& more) {
    others += more.others;
    events += more.events;
    return *this;
  }
};

inline ClassCounts total_of(const std::vector<ClassCounts>& groups) {
  ClassCounts total;
  for (const ClassCounts& group : groups) total += group;
  return total;
}

// Each group's event rate, with one row at the overall rate added. It is rounded, so that rates
// which are equal tie in whatever order their rows were added up.
inline std::vector<double> rate_scores(const std::vector<ClassCounts>& learned) {
  constexpr int kBits = 40;
  const ClassCounts total = total_of(learned);
  std::vector<double> scores(learned.size(), 0.0);
  for (std::size_t i = 0; total.size() > 0 && i < scores.size(); ++i) {
    const double rate = (learned[i].events + total.events / total.size()) / (learned[i].size() + 1);
    int exponent = 0;
    const double fraction = std::frexp(rate, &exponent);
    scores[i] = std::ldexp(std::round(std::ldexp(fraction, kBits)), exponent - kBits);
  }
  return scores;
}

// The groups' ascending `values`, signed so that events have the higher mean. The last group is
// that of missing, which has no value and gets the median.
inline std::vector<double> trend_scores(const std::vector<ClassCounts>& learned,
                                        std::vector<double> values) {
  double present = 0;
  for (std::size_t i = 0; i < values.size(); ++i) present += learned[i].size();
  double median = 0;
  double running = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    median = values[i];
    running += learned[i].size();
    if (running >= present / 2) break;
  }
  values.push_back(median);

  const ClassCounts total = total_of(learned);
  double gap = 0;
  double extent = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double part =
        values[i] * (learned[i].events / total.events - learned[i].others / total.others);
    gap += part;
    extent += std::abs(part);
  }
  const double sign = std::abs(gap) > 1e-12 * extent ? std::copysign(1.0, gap) : 0;
  for (double& value : values) value *= sign;
  return values;
}

// Both are NaN for a fold that lacks a class.
struct FoldAuc {
  double excess;    // the AUC less a half
  double variance;  // of the AUC, if the scores say nothing
};

inline FoldAuc fold_auc(const std::vector<double>& scores, const std::vector<ClassCounts>& tested) {
  std::vector<std::pair<double, ClassCounts>> ranked;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    if (tested[i].size() > 0) ranked.emplace_back(scores[i], tested[i]);
  }
  std::stable_sort(ranked.begin(), ranked.end(),
                   [](const auto& a, const auto& b) { return a.first < b.first; });
  ClassCounts total;
  for (const auto& group : ranked) total += group.second;
  ClassCounts below;
  ClassCounts tied;
  double lead = 0;
  double cubes = 0;
  for (std::size_t i = 0; i < ranked.size(); ++i) {
    tied += ranked[i].second;
    if (i + 1 < ranked.size() && ranked[i + 1].first == ranked[i].first) continue;
    const double share = tied.size() / total.size();
    lead += tied.events * below.others - tied.others * below.events;
    cubes += share * share * share;
    below += tied;
    tied = {};
  }
  return {lead / (2 * total.events * total.others),
          (1 / total.events + 1 / total.others) / 12 * (1 - cubes)};
}

}  // namespace prepline
