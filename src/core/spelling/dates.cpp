#include "dates.h"

#include "cells.h"
#include "numbers.h"

namespace prepline {
namespace {

constexpr std::string_view kMonths[] = {"january",   "february", "march",    "april",
                                        "may",       "june",     "july",     "august",
                                        "september", "october",  "november", "december"};

// Takes up to `most` digits, and needs `least`.
bool take_number(std::string_view& text, int least, int most, DatePart& part) {
  part = {};
  while (part.n_digits < most && !text.empty() && is_digit(text.front())) {
    part.value = 10 * part.value + (text.front() - '0');
    ++part.n_digits;
    text.remove_prefix(1);
  }
  return part.n_digits >= least;
}

bool take_month(std::string_view& text, DatePart& part, DateText& date) {
  std::size_t size = 0;
  while (size < text.size() && is_letter(text[size])) ++size;
  const std::string_view name = text.substr(0, size);
  text.remove_prefix(size);
  const bool is_sept = equals_in_any_case(name, "sept");
  if (is_sept) date.is_format_1 = false;
  for (int month = 0; month < 12; ++month) {
    const std::string_view full = kMonths[month];
    if (equals_in_any_case(name, size == 3 || is_sept ? full.substr(0, size) : full)) {
      part = {month + 1, 0};
      return true;
    }
  }
  return false;
}

bool take_part(std::string_view& text, DatePart& part, DateText& date) {
  if (!take_number(text, 1, 4, part)) return take_month(text, part, date);
  if (text.empty() || !is_letter(text.front())) return true;
  return take_front(text, "st") || take_front(text, "nd") || take_front(text, "rd") ||
         take_front(text, "th");
}

// 05MAR2024, as SAS writes it.
bool is_unseparated(std::string_view text) {
  const std::size_t n_digits = take_digits(text).size();
  return n_digits >= 1 && n_digits <= 2 && text.size() >= 5 && is_letter(text[0]) &&
         is_letter(text[1]) && is_letter(text[2]) && is_digit(text[3]) && is_digit(text[4]);
}

bool take_date(std::string_view& text, DateText& date) {
  auto& [first, second, third] = date.parts;
  if (is_unseparated(text)) {
    date.separator = '-';
    return take_number(text, 1, 2, first) && take_month(text, second, date) &&
           take_number(text, 2, 4, third);
  }
  if (!take_part(text, first, date)) return false;
  date.separator = take_one_of(text, "-./ ");
  take_one_of(text, " ");
  if (date.separator == 0 || !take_part(text, second, date)) return false;
  const char separator = take_one_of(text, "-./ ,");
  if (separator == ',') take_one_of(text, " ");
  date.is_dashed = date.separator == '-' && separator == '-';
  return separator != 0 && take_number(text, 1, 4, third);
}

bool take_seconds(std::string_view& text, double& seconds) {
  Decimal decimal;
  decimal.whole = take_digits(text);
  decimal.has_mark = take_one_of(text, ".") != 0;
  if (decimal.has_mark) decimal.fraction = take_digits(text);
  seconds = to_double(decimal);
  return decimal.whole.size() == 2 && decimal.has_mark != decimal.fraction.empty() && seconds < 61;
}

bool take_offset(std::string_view& text, DateText& date) {
  date.has_offset = true;
  if (take_one_of(text, "Z") != 0 || take_front(text, "UTC")) return true;
  const char sign = take_one_of(text, "+-");
  DatePart hours;
  DatePart minutes;
  if (sign == 0 || !take_number(text, 2, 2, hours)) return false;
  if (text.empty()) {
    date.is_format_1 = false;
  } else {
    take_one_of(text, ":");
    if (!take_number(text, 2, 2, minutes)) return false;
  }
  date.offset = (sign == '-' ? -1 : 1) * (3600 * hours.value + 60 * minutes.value);
  return true;
}

bool take_time(std::string_view& text, DateText& date) {
  if (take_one_of(text, "T :") == 0 && !take_front(text, ", ")) return false;
  DatePart hour;
  DatePart minute;
  double seconds = 0;
  if (!take_number(text, 1, 2, hour) || take_one_of(text, ":") == 0) return false;
  if (!take_number(text, 2, 2, minute)) return false;
  if (take_one_of(text, ":") != 0 && !take_seconds(text, seconds)) return false;
  take_one_of(text, " ");
  if (const char half = take_one_of(text, "AaPp")) {
    if (take_one_of(text, "Mm") == 0) return false;
    hour.value = hour.value % 12 + (to_lower(half) == 'p' ? 12 : 0);
  }
  take_one_of(text, " ");
  date.has_time = true;
  date.seconds = 3600 * hour.value + 60 * minute.value + seconds;
  return hour.value <= 23 && minute.value <= 59 && (text.empty() || take_offset(text, date));
}

std::optional<Day> to_day(DatePart year, DatePart month, DatePart day, int first_year) {
  static constexpr int kDaysBefore[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
  const bool is_short = year.n_digits == 2;
  if (!is_short && year.value < 1000) return std::nullopt;
  if (day.n_digits == 0 || month.value < 1 || month.value > 12) return std::nullopt;
  const int y = is_short ? first_year + (year.value + 100 - first_year % 100) % 100 : year.value;
  const bool is_leap = y % 4 == 0 && (y % 100 != 0 || y % 400 == 0);
  const auto days_before = [&](int m) { return kDaysBefore[m - 1] + (is_leap && m > 2 ? 1 : 0); };
  const int in_year = days_before(month.value) + day.value;
  if (day.value < 1 || in_year > days_before(month.value + 1)) return std::nullopt;
  const int past = y - 1;
  return Day{365 * past + past / 4 - past / 100 + past / 400 + in_year - 719163, y, is_short};
}

std::optional<Day> read_in_any_order(const DateText& date, int first_year) {
  const std::optional<Day> day_first = read_day(date, {DateOrder::kDayFirst, first_year, false});
  const std::optional<Day> other = read_day(date, {DateOrder::kMonthFirst, first_year, false});
  if (!day_first) return other;
  if (other && other->number != day_first->number && date.separator != '.') return std::nullopt;
  return day_first;
}

}  // namespace

std::optional<DateText> split_date(std::string_view text) {
  DateText date;
  if (!take_date(text, date) || (!text.empty() && !take_time(text, date))) return std::nullopt;
  return text.empty() ? std::optional(date) : std::nullopt;
}

std::optional<Day> read_day(const DateText& date, const DateRules& rules) {
  const auto& [first, second, third] = date.parts;
  if (rules.is_format_1 && !date.is_format_1) return std::nullopt;
  if (date.starts_with_year()) return to_day(first, second, third, rules.first_year);
  if (rules.order == DateOrder::kUnknown) return read_in_any_order(date, rules.first_year);
  const bool wants_year_first = rules.order == DateOrder::kYearFirst;
  const bool is_year_first =
      wants_year_first && third.n_digits <= 2 && (first.n_digits == 2 || rules.is_format_1);
  if (wants_year_first && !is_year_first && date.needs_order() && !rules.is_format_1) {
    return std::nullopt;
  }
  // 1.2.10 is more likely a version than a date.
  const DatePart year = is_year_first ? first : third;
  if (year.n_digits == 2 && date.separator == '.' && second.n_digits == 1) return std::nullopt;
  if (is_year_first) return to_day(year, second, third, rules.first_year);
  const bool is_month_first =
      first.n_digits == 0 || (rules.order == DateOrder::kMonthFirst && second.n_digits != 0);
  return is_month_first ? to_day(year, first, second, rules.first_year)
                        : to_day(year, second, first, rules.first_year);
}

}  // namespace prepline
