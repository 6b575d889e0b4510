#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "../sums.h"

namespace prepline {

enum class Objective { kInformationValue, kLikelihood };
enum class Shape { kAuto, kMonotone, kIncreasing, kDecreasing, kPeak, kValley, kFree };

struct BinRules {
  Objective objective;
  Shape shape;
  std::size_t max_bins;
  double min_share;
  double min_events;               // rows of each class
  double min_gap;                  // between the rates of neighbours
  double penalty;                  // for each bin after the first, in units of chi-square
  std::optional<double> min_gain;  // of all the bins together; by default what chance would give
  double smoothing;
  double candidates;
  bool keep_rare;
  // What a row of each class stands for, or nothing if they are alike. Shares and rates are
  // weighted by it, while gains and counts are the sample's own.
  std::vector<double> class_weights;
  double min_rows = 0;
};

// The weight that a row of sums stands for.
inline double represented(Measure measure, const double* sums, std::size_t width,
                          const BinRules& rules) {
  const std::vector<double>& weights = rules.class_weights;
  return weights.empty() ? weight_of(measure, sums, width)
                         : std::inner_product(weights.begin(), weights.end(), sums, 0.0);
}

struct BinScore {
  double rate;
  double gain;  // over having no bins, in units of chi-square
};

// Judges any run of consecutive pre-bins as one bin. With two classes the event is the second.
class BinScorer {
 public:
  // `totals` also cover the rows that have bins of their own, such as the missing ones.
  BinScorer(const Sums& judged, const Sums& actual, const std::vector<double>& totals,
            Measure measure, const BinRules& rules)
      : before_(running_sums(judged)),
        actual_before_(running_sums(actual)),
        totals_(totals),
        measure_(measure),
        rules_(rules),
        n_(weight_of(measure, totals.data(), totals.size())),
        represented_(represented(measure, totals.data(), totals.size(), rules)) {
    for (const double total : totals)
      added_.push_back(rules.smoothing / std::min(total, n_ - total));
  }

  std::size_t n_prebins() const { return before_.rows() - 1; }
  bool has_rate() const { return measure_ == Measure::kMoments || totals_.size() == 2; }

  // Pre-bins [begin, end), or nothing if they break a limit.
  std::optional<BinScore> score(std::size_t begin, std::size_t end) const {
    const Span bin{before_[begin], before_[end]};
    const std::size_t width = totals_.size();
    const Span actual{actual_before_[begin], actual_before_[end]};
    const double n =
        weight_of(measure_, actual.high, width) - weight_of(measure_, actual.low, width);
    if (n <= 0 || n < rules_.min_rows * (1 - kSlack)) return std::nullopt;
    const bool is_weighted = !rules_.class_weights.empty();
    const double size = is_weighted ? weighted(actual) : n;
    if (size < rules_.min_share * represented_ * (1 - kSlack)) return std::nullopt;
    if (measure_ == Measure::kMoments) return score_mean(bin[0], bin[1]);
    for (std::size_t k = 0; k < width; ++k) {
      const bool pure = rules_.smoothing == 0 && actual[k] <= 0;
      if (pure || actual[k] < rules_.min_events * (1 - kSlack)) return std::nullopt;
    }
    const double events = bin[1] + added_[1] * totals_[1];
    const double rate =
        is_weighted ? events * rules_.class_weights[1] / (weighted(bin) + added_[1] * represented_)
                    : events / (n + added_[1] * n_);
    const bool by_iv = rules_.objective == Objective::kInformationValue;
    return BinScore{rate, by_iv ? information_value(n, bin) : deviance(n, bin)};
  }

 private:
  static constexpr double kSlack = 1e-10;  // 5% of 60 rows is not quite 3

  struct Span {
    const double* low;
    const double* high;
    double operator[](std::size_t k) const { return high[k] - low[k]; }
  };

  static Sums running_sums(const Sums& prebins) {
    Sums before(prebins.rows() + 1, prebins.width());
    for (std::size_t i = 0; i < prebins.rows(); ++i) {
      before.add(i + 1, before[i]);
      before.add(i + 1, prebins[i]);
    }
    return before;
  }

  double weighted(const Span& bin) const {
    double sum = 0;
    for (std::size_t k = 0; k < totals_.size(); ++k) sum += bin[k] * rules_.class_weights[k];
    return sum;
  }

  BinScore score_mean(double n, double sum) const {
    const double mean = totals_[1] / n_;
    const double variance = totals_[2] / n_ - mean * mean;
    const double excess = sum - n * mean;
    return {excess / (n + rules_.smoothing), variance > 0 ? excess * excess / n / variance : 0};
  }

  double deviance(double n, const Span& bin) const {
    double sum = 0;
    for (std::size_t k = 0; k < totals_.size(); ++k) {
      if (bin[k] > 0) sum += bin[k] * std::log(bin[k] * n_ / (n * totals_[k]));
    }
    return 2 * sum;
  }

  // Each class against the rest, scaled to match the deviance when effects are small.
  double information_value(double n, const Span& bin) const {
    const std::size_t width = totals_.size();
    double sum = 0;
    for (std::size_t k = width == 2 ? 1 : 0; k < width; ++k) {
      const double rest = n_ - totals_[k];
      const double ours = bin[k] / totals_[k];
      const double theirs = (width == 2 ? bin[0] : n - bin[k]) / rest;
      const double woe = std::log((ours + added_[k]) / (theirs + added_[k]));
      sum += (ours - theirs) * woe * totals_[k] * rest / n_;
    }
    return width == 2 ? sum : sum * (1 - 1.0 / static_cast<double>(width));
  }

  Sums before_;
  Sums actual_before_;
  std::vector<double> totals_;
  Measure measure_;
  BinRules rules_;
  double n_;
  double represented_;
  std::vector<double> added_;  // by smoothing, to a bin's share of each class and of the rest
};

}  // namespace prepline
