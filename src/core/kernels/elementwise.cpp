#include "elementwise.h"

#include <functional>

namespace prepline {
namespace {

// Missing if either input is.
template <typename Function>
std::unique_ptr<Kernel> of_known(Function function) {
  return elementwise<2>([function](double a, double b) {
    return std::isnan(a) || std::isnan(b) ? kMissing : static_cast<double>(function(a, b));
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
  if (name == "is.na") return elementwise<1>([](double x) { return std::isnan(x) ? 1.0 : 0.0; });
  if (name == "!") return elementwise<1>([](double x) { return std::isnan(x) ? x : x == 0; });
  return nullptr;
}

std::unique_ptr<Kernel> binary_kernel(std::string_view name) {
  if (name == "+") return elementwise<2>(std::plus<double>());
  if (name == "-") return elementwise<2>(std::minus<double>());
  if (name == "*") return elementwise<2>(std::multiplies<double>());
  if (name == "/") return elementwise<2>([](double a, double b) { return a / (b + 0.0); });
  if (name == "^") return of_known([](double a, double b) { return std::pow(a, b); });
  if (name == "pmin") return of_known([](double a, double b) { return std::min(a, b); });
  if (name == "pmax") return of_known([](double a, double b) { return std::max(a, b); });
  if (name == "<") return of_known(std::less<double>());
  if (name == "<=") return of_known(std::less_equal<double>());
  if (name == ">") return of_known(std::greater<double>());
  if (name == ">=") return of_known(std::greater_equal<double>());
  if (name == "==") return of_known(std::equal_to<double>());
  if (name == "!=") return of_known(std::not_equal_to<double>());
  if (name == "coalesce") {
    return elementwise<2>([](double a, double b) { return std::isnan(a) ? b : a; });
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
    return std::isnan(test) ? test : test != 0 ? yes : no;
  });
}

}  // namespace prepline
