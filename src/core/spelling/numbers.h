// Numbers as people write them. number_sql() in R/op-text-numbers.R accepts the same text.
#pragma once

#include <optional>
#include <string_view>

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

}  // namespace prepline
