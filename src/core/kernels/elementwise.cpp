#include "elementwise.h"

#include <cstring>
#include <functional>

namespace prepline {
namespace {

// One of two numbers, chosen by their bits. A compiler makes a branch of `?:`, lest the side that
// is not taken should trap, and then cannot vectorise the loop.
double pick(bool is_first, double first, double second) {
  std::uint64_t a, b;
  std::memcpy(&a, &first, sizeof a);
  std::memcpy(&b, &second, sizeof b);
  b ^= (a ^ b) & -static_cast<std::uint64_t>(is_first);
  std::memcpy(&second, &b, sizeof b);
  return second;
}

double as_number(bool truth) { return pick(truth, 1, 0); }
double as_number(double number) { return number; }

// Missing if either input is.
template <typename Function>
std::unique_ptr<Kernel> of_known(Function function) {
  return elementwise<2>([function](double a, double b) {
    return pick(std::isunordered(a, b), kMissing, as_number(function(a, b)));
  });
}

bool is_true(double x) { return x > 0 || x < 0; }

std::unique_ptr<Kernel> unary_kernel(std::string_view name) {
  if (name == "abs") return elementwise<1>([](double x) { return std::abs(x); });
  if (name == "sqrt") return elementwise<1>([](double x) { return std::sqrt(x); });
  if (name == "log") return elementwise<1>([](double x) { return std::log(x); });
  if (name == "exp") return elementwise<1>([](double x) { return std::exp(x); });
  if (name == "floor") return elementwise<1>([](double x) { return std::floor(x); });
  if (name == "sin") return elementwise<1>([](double x) { return std::sin(x); });
  if (name == "cos") return elementwise<1>([](double x) { return std::cos(x); });
  if (name == "asin") return elementwise<1>([](double x) { return std::asin(x); });
  if (name == "sign") return elementwise<1>([](double x) { return x > 0 ? 1 : x < 0 ? -1 : x; });
  if (name == "is.na") return elementwise<1>([](double x) { return as_number(std::isnan(x)); });
  if (name == "!") return elementwise<1>([](double x) { return std::isnan(x) ? x : x == 0; });
  return nullptr;
}

std::unique_ptr<Kernel> binary_kernel(std::string_view name) {
  if (name == "+") return elementwise<2>(std::plus<double>());
  if (name == "-") return elementwise<2>(std::minus<double>());
  if (name == "*") return elementwise<2>(std::multiplies<double>());
  if (name == "/") return elementwise<2>([](double a, double b) { return a / (b + 0.0); });
  if (name == "^") return of_known([](double a, double b) { return std::pow(a, b); });
  if (name == "pmin") return of_known([](double a, double b) { return pick(b < a, b, a); });
  if (name == "pmax") return of_known([](double a, double b) { return pick(a < b, b, a); });
  if (name == "<") return of_known(std::less<double>());
  if (name == "<=") return of_known(std::less_equal<double>());
  if (name == ">") return of_known(std::greater<double>());
  if (name == ">=") return of_known(std::greater_equal<double>());
  if (name == "==") return of_known(std::equal_to<double>());
  if (name == "!=") return of_known(std::not_equal_to<double>());
  if (name == "coalesce") {
    return elementwise<2>([](double a, double b) { return pick(std::isnan(a), b, a); });
  }
  if (name == "&") {
    return elementwise<2>([](double a, double b) {
      return a == 0 || b == 0 ? 0 : is_true(a) && is_true(b) ? 1 : kMissing;
    });
  }
  if (name == "|") {
    return elementwise<2>([](double a, double b) {
      return is_true(a) || is_true(b) ? 1 : a == 0 && b == 0 ? 0 : kMissing;
    });
  }
  return nullptr;
}

}  // namespace

std::unique_ptr<Kernel> function_kernel(std::string_view name, std::size_t n_inputs) {
  if (n_inputs == 1) return unary_kernel(name);
  if (n_inputs == 2) return binary_kernel(name);
  if (n_inputs != 3 || name != "ifelse") return nullptr;
  return elementwise<3>([](double test, double yes, double no) {
    return pick(std::isnan(test), test, pick(test != 0, yes, no));
  });
}

}  // namespace prepline
