// Dates and times as people write them, with English names for the months.
#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace prepline {

struct DatePart {
  int value = 0;
  int n_digits = 0;  // 0 for a month's name
};

// A trimmed cell, split into three parts whose order is not yet known, and a time of day.
struct DateText {
  std::array<DatePart, 3> parts;
  char separator = 0;  // the first one
  bool is_dashed = false;
  bool has_time = false;
  bool has_offset = false;
  bool is_format_1 = true;  // whether fits of the first format read this spelling
  int offset = 0;           // seconds ahead of UTC
  double seconds = 0;       // into the day, as written

  bool starts_with_year() const { return parts[0].n_digits == 4; }
  bool names_month() const { return parts[0].n_digits == 0 || parts[1].n_digits == 0; }
  bool needs_order() const { return !starts_with_year() && !names_month(); }
};

std::optional<DateText> split_date(std::string_view text);

// kUnknown reads only what can mean one day, or has points, with which the day comes first.
enum class DateOrder { kDayFirst, kMonthFirst, kYearFirst, kUnknown };

struct DateRules {
  DateOrder order = DateOrder::kUnknown;
  int first_year = 1969;  // of the hundred that two digits can mean
  bool is_format_1 = false;
};

struct Day {
  int number = 0;  // since 1970
  int year = 0;
  bool has_short_year = false;
};

std::optional<Day> read_day(const DateText& date, const DateRules& rules);

}  // namespace prepline
