// Numbers as people write them. number_sql() in R/op-text-numbers.R accepts the same text.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "cells.h"

namespace prepline {

// A trimmed cell, split into its `body` and what stands round that.
struct NumberText {
  std::string_view body;  // empty if the signs make no sense
  std::string_view unit;  // a percent or currency sign, or empty
  char sign = 0;          // '+', '-', '(' for brackets, 't' for a trailing minus, or 0
  bool is_dash = false;   // "$ -", as spreadsheets show an empty amount

  bool is_negative() const { return sign != 0 && sign != '+'; }
};

NumberText split_number(std::string_view text);

// A body under one decimal mark.
struct Decimal {
  std::string_view whole;  // with any marks between its thousands
  std::string_view fraction;
  int exponent = 0;
  bool has_mark = false;
  bool has_exponent = false;
  bool is_grouped = false;
  bool is_infinite = false;
};

// `mark` is '.', ',' or kEitherMark, which refuses a body that the two read differently.
constexpr char kEitherMark = 'e';
std::optional<Decimal> read_decimal(std::string_view body, char mark);

// The nearest double, with ties to even.
double to_double(const Decimal& decimal);

// Which decimal marks a body allows. The open ones, such as 1.234 and 1,234, allow both.
enum class Marks { kPlain, kPoint, kComma, kOpenPoint, kOpenComma, kNeither };
Marks marks_of(std::string_view body);

// Whether reading it as a number would damage an identifier: 007, +4420794600, 12E3, or 16 digits.
bool looks_like_code(const NumberText& number);

// The powers of ten that a double holds exactly.
inline constexpr double kTens[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                   1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                   1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

// Most cells are up to 15 digits with at most a minus and one mark, which one short loop reads.
struct SimpleNumber {
  std::int64_t digits = 0;
  std::size_t n_places = 0;
  char mark = 0;
  bool is_negative = false;

  double value() const {
    const double size = static_cast<double>(digits) / kTens[n_places];
    return is_negative ? -size : size;
  }
};

// Says whether the text is such a number, with no leading zero that would make it a code.
inline bool read_simple(std::string_view text, SimpleNumber& number) {
  if (text.empty()) return false;
  number.is_negative = text.front() == '-';
  text.remove_prefix(number.is_negative ? 1 : 0);
  if (text.empty() || text.size() > 15 || !is_digit(text.front())) return false;
  if (text.front() == '0' && text.size() > 1 && is_digit(text[1])) return false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (is_digit(c)) {
      number.digits = 10 * number.digits + (c - '0');
    } else if (number.mark == 0 && (c == '.' || c == ',')) {
      number.mark = c;
      number.n_places = text.size() - i - 1;
    } else {
      return false;
    }
  }
  return true;
}

}  // namespace prepline
