#include "statistics.h"

#include "../sums.h"

namespace prepline {
namespace {

bool is_less(Weighted a, Weighted b) { return a.value < b.value; }

double quantile(std::vector<Weighted>& values, double n, double probability) {
  std::sort(values.begin(), values.end(), is_less);
  const double rank = 1 + std::max(n - 1, 0.0) * probability;
  const auto at = [&](double wanted) {
    double reached = 0;
    for (const Weighted x : values) {
      if ((reached += x.weight) >= lenient(wanted)) return x.value;
    }
    return values.back().value;
  };
  return between(at(std::floor(rank)), at(std::floor(rank) + 1), rank - std::floor(rank));
}

double of_runs(Statistic statistic, std::vector<Weighted>& values) {
  std::sort(values.begin(), values.end(), is_less);
  Weighted best{kMissing, 0};
  double distinct = 0;
  for (std::size_t i = 0; i < values.size(); ++distinct) {
    Weighted run{values[i].value, 0};
    for (; i < values.size() && values[i].value == run.value; ++i) run.weight += values[i].weight;
    if (run.weight > best.weight) best = run;
  }
  return statistic == Statistic::kMode ? best.value : distinct;
}

double of_powers(Statistic statistic, const std::vector<Weighted>& values, double n) {
  const double pivot = std::isfinite(values[0].value) ? values[0].value : 0;
  std::array<double, 4> sums{};
  for (const Weighted x : values) {
    double term = x.weight;
    for (double& sum : sums) sum += term *= x.value - pivot;
  }
  return from_powers(statistic, n, pivot, sums);
}

// The size of each value's difference from a centre, in its place. False if there is none.
bool take_deviations(std::vector<Weighted>& values, double center) {
  for (Weighted& x : values) x.value = std::abs(x.value - center);
  return std::isfinite(center);
}

}  // namespace

double describe(Statistic statistic, double probability, std::vector<Weighted>& values) {
  double n = 0;
  for (const Weighted x : values) n += x.weight;
  if (statistic == Statistic::kCount) return n;
  if (values.empty()) {
    return statistic == Statistic::kSum || statistic == Statistic::kDistinct ? 0 : kMissing;
  }
  switch (statistic) {
    case Statistic::kMin:
      return std::min_element(values.begin(), values.end(), is_less)->value;
    case Statistic::kMax:
      return std::max_element(values.begin(), values.end(), is_less)->value;
    case Statistic::kRange:
      return describe(Statistic::kMax, 0, values) - describe(Statistic::kMin, 0, values);
    case Statistic::kQuantile:
      return quantile(values, n, probability);
    case Statistic::kMeanDeviation:
      if (!take_deviations(values, of_powers(Statistic::kMean, values, n))) return kMissing;
      return of_powers(Statistic::kMean, values, n);
    case Statistic::kMedianDeviation:
      return take_deviations(values, quantile(values, n, 0.5)) ? quantile(values, n, 0.5)
                                                               : kMissing;
    case Statistic::kDistinct:
    case Statistic::kMode:
      return of_runs(statistic, values);
    case Statistic::kFirst:
      return values.front().value;
    case Statistic::kLast:
      return values.back().value;
    default:
      return of_powers(statistic, values, n);
  }
}

}  // namespace prepline
