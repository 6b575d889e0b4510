#include "numbers.h"

#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <string>

#include "cells.h"

namespace prepline {
namespace {

constexpr std::string_view kNarrowSpace = "\xE2\x80\xAF";
constexpr std::string_view kMinus = "\xE2\x88\x92";
constexpr int kHugeExponent = 100000000;

// The percent, dollar, pound and yen signs, and Unicode's block of currency signs.
bool is_unit(std::string_view symbol) {
  if (symbol.size() == 3 && symbol.substr(0, 2) == "\xE2\x82") {
    return static_cast<unsigned char>(symbol[2]) >= 0xA0;
  }
  return symbol == "%" || symbol == "$" || symbol == "\xC2\xA3" || symbol == "\xC2\xA5";
}

bool is_space(std::string_view symbol) {
  return symbol == " " || symbol == kNoBreakSpace || symbol == kNarrowSpace;
}

bool continues_symbol(char c) { return (static_cast<unsigned char>(c) & 0xC0) == 0x80; }

std::string_view first_symbol(std::string_view text) {
  std::size_t size = 1;
  while (size < text.size() && continues_symbol(text[size])) ++size;
  return text.substr(0, size);
}

std::string_view last_symbol(std::string_view text) {
  std::size_t start = text.size() - 1;
  while (start > 0 && continues_symbol(text[start])) --start;
  return text.substr(start);
}

// Gathers the symbols on either side of a body.
struct Surround {
  NumberText number;
  int n_signs = 0;
  int n_closing = 0;
  bool has_two_units = false;

  bool take(std::string_view symbol, bool is_before) {
    if (symbol == "-" || symbol == kMinus) {
      number.sign = is_before ? '-' : 't';
      ++n_signs;
    } else if (is_before && (symbol == "+" || symbol == "(")) {
      number.sign = symbol[0];
      ++n_signs;
    } else if (!is_before && symbol == ")") {
      ++n_closing;
    } else if (is_unit(symbol)) {
      has_two_units |= !number.unit.empty() && number.unit != symbol;
      number.unit = symbol;
    } else {
      return is_space(symbol);
    }
    return true;
  }

  bool makes_sense() const {
    return n_signs <= 1 && n_closing == (number.sign == '(' ? 1 : 0) && !has_two_units;
  }
};

bool take_group_mark(std::string_view& text, char mark) {
  return take_one_of(text, mark == '.' ? ", '" : ". '") != 0 || take_front(text, kNoBreakSpace) ||
         take_front(text, kNarrowSpace);
}

bool take_exponent(std::string_view& text, int& exponent) {
  const bool is_negative = take_one_of(text, "+-") == '-';
  const std::string_view digits = take_digits(text);
  for (const char c : digits) exponent = std::min(10 * exponent + (c - '0'), kHugeExponent);
  if (is_negative) exponent = -exponent;
  return !digits.empty();
}

std::optional<Decimal> read_under(std::string_view body, char mark) {
  Decimal decimal;
  std::string_view rest = body;
  const std::string_view first = take_digits(rest);
  if (!first.empty() && first.size() <= 3 && first[0] != '0') {
    while (!rest.empty() && rest[0] != mark && take_group_mark(rest, mark)) {
      if (take_digits(rest).size() != 3) return std::nullopt;
      decimal.is_grouped = true;
    }
  }
  decimal.whole = {body.data(), body.size() - rest.size()};
  decimal.has_mark = take_one_of(rest, {&mark, 1}) != 0;
  if (decimal.has_mark) decimal.fraction = take_digits(rest);
  if (first.empty() && decimal.fraction.empty()) {
    decimal.is_infinite = take_one_of(body, "Ii") != 0 && (body == "nf" || body == "nfinity");
    return decimal.is_infinite ? std::optional(decimal) : std::nullopt;
  }
  decimal.has_exponent = take_one_of(rest, "eE") != 0;
  if (decimal.has_exponent && !take_exponent(rest, decimal.exponent)) return std::nullopt;
  return rest.empty() ? std::optional(decimal) : std::nullopt;
}

// The C library rounds correctly, and with no decimal mark to read its locale cannot matter.
double to_double_slowly(const Decimal& decimal, std::int64_t exponent) {
  std::string text;
  for (const char c : decimal.whole) {
    if (is_digit(c)) text += c;
  }
  text.append(decimal.fraction).append("e").append(std::to_string(exponent));
  return std::strtod(text.c_str(), nullptr);
}

#ifdef __SIZEOF_INT128__
// digits / 10^places, for up to 27 places. The quotient has 64 bits or more, so a last bit that
// records any remainder makes its one rounding right.
double divide_exactly(std::uint64_t digits, int places) {
  __extension__ using Wide = unsigned __int128;
  std::uint64_t fives = 1;
  for (int i = 0; i < places; ++i) fives *= 5;
  const int shift = 64 + __builtin_clzll(digits);
  const Wide scaled = static_cast<Wide>(digits) << shift;
  const Wide quotient = scaled / fives;
  const Wide sticky = quotient * fives != scaled ? 1 : 0;
  return std::ldexp(static_cast<double>(quotient | sticky), -shift - places);
}
#endif

}  // namespace

NumberText split_number(std::string_view text) {
  if (!text.empty() && is_digit(text.back())) {
    if (is_digit(text.front())) return {text, {}, 0, false};
    if (text.front() == '-' && is_digit(text[1])) return {text.substr(1), {}, '-', false};
  }
  Surround surround;
  while (!text.empty() && !is_digit(text.front()) && surround.take(first_symbol(text), true)) {
    text.remove_prefix(first_symbol(text).size());
  }
  while (!text.empty() && !is_digit(text.back()) && surround.take(last_symbol(text), false)) {
    text.remove_suffix(last_symbol(text).size());
  }
  NumberText number = surround.number;
  if (surround.makes_sense()) {
    number.body = text;
    number.is_dash = text.empty() && number.sign == '-' && !number.unit.empty();
  }
  return number;
}

std::optional<Decimal> read_decimal(std::string_view body, char mark) {
  if (mark != kEitherMark) return read_under(body, mark);
  const Marks marks = marks_of(body);
  if (marks == Marks::kOpenPoint || marks == Marks::kOpenComma) return std::nullopt;
  return read_under(body, marks == Marks::kComma ? ',' : '.');
}

double to_double(const Decimal& decimal) {
  static constexpr double kTens[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                     1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                     1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
  if (decimal.is_infinite) return std::numeric_limits<double>::infinity();
  const std::int64_t exponent =
      decimal.exponent - static_cast<std::int64_t>(decimal.fraction.size());
  std::uint64_t digits = 0;
  for (const std::string_view part : {decimal.whole, decimal.fraction}) {
    for (const char c : part) {
      if (digits >= 1000000000000000000U) return to_double_slowly(decimal, exponent);
      if (is_digit(c)) digits = 10 * digits + static_cast<std::uint64_t>(c - '0');
    }
  }
  if (digits == 0) return 0;
  // Both operands are exact, so the result is rounded once.
  if (digits <= std::uint64_t{1} << 53 && exponent >= -22 && exponent <= 22) {
    const auto exact = static_cast<double>(digits);
    return exponent < 0 ? exact / kTens[-exponent] : exact * kTens[exponent];
  }
#ifdef __SIZEOF_INT128__
  if (exponent <= 0 && exponent >= -27) return divide_exactly(digits, static_cast<int>(-exponent));
#endif
  return to_double_slowly(decimal, exponent);
}

Marks marks_of(std::string_view body) {
  const std::optional<Decimal> point = read_under(body, '.');
  if (!point) return read_under(body, ',') ? Marks::kComma : Marks::kNeither;
  if (point->has_mark) {
    return point->fraction.size() == 3 && read_under(body, ',') ? Marks::kOpenPoint : Marks::kPoint;
  }
  if (!point->is_grouped || body.find(',') == std::string_view::npos) return Marks::kPlain;
  return read_under(body, ',') ? Marks::kOpenComma : Marks::kPoint;
}

bool looks_like_code(const NumberText& number) {
  std::string_view rest = number.body;
  const std::string_view digits = take_digits(rest);
  if (digits.size() > 1 && digits[0] == '0') return true;
  if (rest.empty()) return digits.size() >= (number.sign == '+' ? 9U : 16U);
  return !digits.empty() && number.sign == 0 && take_front(rest, "E") &&
         !take_digits(rest).empty() && rest.empty();
}

}  // namespace prepline
