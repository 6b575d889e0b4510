#include "tails.h"

#include <cmath>
#include <limits>
#include <utility>

namespace prepline {
namespace {

constexpr int kMostTerms = 100000;
constexpr double kPrecision = 1e-15;

// first + a1 / (b1 + a2 / (b2 + ...)) by Lentz's method, where term(k) gives ak and bk.
template <typename Term>
double continued_fraction(double first, Term term) {
  const auto nonzero = [](double x) { return std::abs(x) < 1e-300 ? 1e-300 : x; };
  double value = nonzero(first);
  double numerator = value;
  double denominator = 0;
  for (int k = 1; k < kMostTerms; ++k) {
    const auto [a, b] = term(k);
    denominator = 1 / nonzero(b + a * denominator);
    numerator = nonzero(b + a / numerator);
    value *= numerator * denominator;
    if (std::abs(numerator * denominator - 1) < kPrecision) break;
  }
  return value;
}

// The regularised incomplete beta function at x = 1 - y; converges quickly left of the mean.
double log_beta_left(double x, double y, double a, double b) {
  const double fraction = continued_fraction(1, [=](int k) {
    const double m = k / 2;
    const double top = k % 2 == 0 ? m * (b - m) : -(a + m) * (a + b + m);
    return std::pair{top * x / ((a + k - 1) * (a + k)), 1.0};
  });
  return a * std::log(x) + b * std::log(y) + log_gamma(a + b) - log_gamma(a) - log_gamma(b) -
         std::log(a * fraction);
}

}  // namespace

// Stirling's series. std::lgamma() writes to a global, so threads cannot share it.
double log_gamma(double x) {
  double product = 1;
  for (; x < 15; x += 1) product *= x;
  const double r = 1 / (x * x);
  const double series =
      (1.0 / 12 - r * (1.0 / 360 - r * (1.0 / 1260 - r * (1.0 / 1680 - r / 1188)))) / x;
  constexpr double kLogRootTwoPi = 0.91893853320467274178;
  return (x - 0.5) * std::log(x) - x + kLogRootTwoPi + series - std::log(product);
}

double log_chi_square_tail(double statistic, double df) {
  if (!(statistic > 0 && df > 0)) return 0;
  const double a = df / 2;
  const double x = statistic / 2;
  const double log_front = a * std::log(x) - x - log_gamma(a);
  if (x >= a + 1) {
    const auto term = [=](int k) { return std::pair{k * (a - k), x + 2 * k + 1 - a}; };
    return log_front - std::log(continued_fraction(x + 1 - a, term));
  }
  double term = 1 / a;
  double sum = term;
  for (int k = 1; k < kMostTerms && term > sum * kPrecision; ++k) {
    term *= x / (a + k);
    sum += term;
  }
  return std::log1p(-std::exp(log_front) * sum);
}

double log_f_tail(double statistic, double df1, double df2) {
  if (!(statistic > 0 && df1 > 0 && df2 > 0)) return 0;
  if (std::isinf(statistic)) return -std::numeric_limits<double>::infinity();
  const double a = df2 / 2;
  const double b = df1 / 2;
  const double x = df2 / (df2 + df1 * statistic);
  const double y = df1 * statistic / (df2 + df1 * statistic);
  if (x < (a + 1) / (a + b + 2)) return log_beta_left(x, y, a, b);
  return std::log1p(-std::exp(log_beta_left(y, x, b, a)));
}

}  // namespace prepline
