#pragma once

#include <cmath>
#include <vector>

namespace prepline {

// Exponential smoothing of a level, a trend and a season. A period without a value is taken to have
// gone as forecast.
class HoltWinters {
 public:
  // The state is these fields, and then the season's effects by period.
  enum Field {
    kAlpha,
    kBeta,
    kGamma,
    kMultiplies,
    kFirstForecast,
    kPeriod,
    kLevel,
    kTrend,
    kSeason
  };

  HoltWinters(const double* state, std::size_t size) : state_(state, state + size) {}

  const std::vector<double>& state() const { return state_; }

  double forecast(double period) const {
    if (period < state_[kFirstForecast]) return std::nan("");
    const double effect = state_[season_of(period)];
    return state_[kMultiplies] != 0 ? base(period) * effect : base(period) + effect;
  }

  void observe(double period, double value) {
    const double expected = base(period);
    double& effect = state_[season_of(period)];
    const auto without = [&](double part) {
      return state_[kMultiplies] != 0 ? value / part : value - part;
    };
    if (!std::isfinite(without(effect)) || !std::isfinite(without(expected))) return;
    const double change = state_[kAlpha] * (without(effect) - expected);
    effect += state_[kGamma] * (without(expected) - effect);
    state_[kLevel] = expected + change;
    state_[kTrend] += state_[kBeta] * change;
    state_[kPeriod] = period;
  }

 private:
  double base(double period) const {
    return state_[kLevel] + (period - state_[kPeriod]) * state_[kTrend];
  }
  std::size_t season_of(double period) const {
    const auto length = static_cast<long long>(state_.size() - kSeason);
    return kSeason + (static_cast<long long>(period) % length + length) % length;
  }

  std::vector<double> state_;
};

}  // namespace prepline
