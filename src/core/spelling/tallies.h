// The evidence that a column's cells give about its spelling. R/read-types.R weighs it.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <limits>

#include "dates.h"
#include "numbers.h"

namespace prepline {

// The weight of some cells, and the first one's position, counted from 1.
struct Cells {
  double weight = 0;
  std::size_t first = 0;

  void add(std::size_t row, double more) {
    weight += more;
    if (first == 0) first = row + 1;
  }
};

struct NumberCell {
  NumberText text;
  Marks marks = Marks::kNeither;
  bool is_code = false;
};

struct NumberTally {
  std::array<Cells, 6> by_marks;
  Cells bare, with_unit, with_other_unit;
  std::string_view unit;
  bool has_code = false;
  bool has_amount = false;  // anything but "inf", or labels such as "(212)" and "3-"

  static std::optional<NumberCell> scan(std::string_view text) {
    const NumberText number = split_number(text);
    if (number.is_dash) return std::nullopt;
    return NumberCell{number, marks_of(number.body), looks_like_code(number)};
  }
  static bool is_read(const NumberCell& cell) { return cell.marks != Marks::kNeither; }
  double unread() const { return by_marks.back().weight; }

  void add(const NumberCell& cell, std::size_t row, double weight) {
    by_marks[static_cast<std::size_t>(cell.marks)].add(row, weight);
    has_code |= cell.is_code;
    if (!is_read(cell)) return;
    const NumberText& text = cell.text;
    if (unit.empty()) unit = text.unit;
    (text.unit.empty() ? bare : text.unit == unit ? with_unit : with_other_unit).add(row, weight);
    const bool is_label =
        (text.sign == '(' || text.sign == 't') && text.unit.empty() && cell.marks == Marks::kPlain;
    has_amount |= !is_label && text.body.back() != 'f' && text.body.back() != 'y';
  }
};

struct Range {
  int least = std::numeric_limits<int>::max();
  int most = std::numeric_limits<int>::min();

  bool is_empty() const { return least > most; }
  void add(int value) {
    least = std::min(least, value);
    most = std::max(most, value);
  }
};

struct DateCell {
  DateText text;
  std::array<std::optional<Day>, 3> days;  // by DateOrder
};

struct DateTally {
  std::array<Cells, 3> unread_by_order;
  std::array<Range, 3> short_years;
  Cells no_date, two_readings, short_year, without_offset;
  Range offsets;
  bool needs_order = false;
  bool has_time = false;
  bool has_year_last = false;
  bool has_only_points = true;
  bool has_only_pairs = true;  // as in 15-12-16

  static std::optional<DateCell> scan(std::string_view text) {
    DateCell cell;
    const std::optional<DateText> date = split_date(text);
    if (!date) return cell;
    cell.text = *date;
    cell.days.fill(read_day(*date, {DateOrder::kDayFirst}));
    if (!date->starts_with_year()) {
      cell.days[1] = read_day(*date, {DateOrder::kMonthFirst});
      cell.days[2] = read_day(*date, {DateOrder::kYearFirst});
    }
    return cell;
  }
  static bool is_read(const DateCell& cell) { return cell.days[0] || cell.days[1] || cell.days[2]; }
  double unread() const { return no_date.weight; }

  void add(const DateCell& cell, std::size_t row, double weight) {
    const auto& [date, days] = cell;
    for (std::size_t k = 0; k < days.size(); ++k) {
      if (!days[k]) {
        unread_by_order[k].add(row, weight);
      } else if (days[k]->has_short_year) {
        short_years[k].add(days[k]->year);
        short_year.add(row, 0);
      }
    }
    if (!is_read(cell)) return no_date.add(row, weight);
    if (days[0].value_or(Day{}).number != days[1].value_or(Day{}).number) {
      two_readings.add(row, weight);
    }
    date.has_offset ? offsets.add(date.offset) : without_offset.add(row, weight);
    needs_order |= date.needs_order();
    has_time |= date.has_time;
    has_year_last |= date.parts[2].n_digits == 4;
    has_only_points &= date.separator == '.' || !date.needs_order();
    const auto is_pair = [](const DatePart& part) { return part.n_digits == 2; };
    has_only_pairs &= date.is_dashed && std::all_of(date.parts.begin(), date.parts.end(), is_pair);
  }
};

}  // namespace prepline
