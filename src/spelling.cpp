// Trims, judges and parses R's text. A parsed cell is NA if it stands for missing, and NaN if it
// is something else. `words` are the lower-case words that stand for missing.
#include <cmath>
#include <cstdint>
#include <cstring>

#include "convert.h"
#include "core/keys.h"
#include "core/spelling/cells.h"
#include "core/spelling/tallies.h"
#include "core/survey.h"

namespace prepline {
namespace {

using Rcpp::_;

// Only text beyond ASCII can need translating.
std::string_view text_of(SEXP string) {
  const char* bytes = CHAR(string);
  const auto size = static_cast<std::size_t>(LENGTH(string));
  std::uint64_t bits = 0;
  std::size_t i = 0;
  for (std::uint64_t word = 0; i + 8 <= size; i += 8, bits |= word)
    std::memcpy(&word, bytes + i, 8);
  for (; i < size; ++i) bits |= static_cast<unsigned char>(bytes[i]);
  return (bits & 0x8080808080808080U) == 0 ? std::string_view(bytes, size) : utf8(string);
}

std::string_view cell_of(SEXP string) {
  return string == NA_STRING ? std::string_view() : trimmed(text_of(string));
}

View<SEXP> strings_of(SEXP x) {
  require(TYPEOF(x) == STRSXP, "text was expected");
  return {STRING_PTR_RO(x), static_cast<std::size_t>(Rf_xlength(x))};
}

class MissingWords {
 public:
  explicit MissingWords(SEXP words) {
    for (const SEXP word : strings_of(words)) words_.push_back(utf8(word));
  }

  bool has(std::string_view cell) const {
    const auto is_cell = [&](std::string_view word) { return equals_in_any_case(cell, word); };
    return cell.empty() || std::any_of(words_.begin(), words_.end(), is_cell);
  }

  double unread(std::string_view cell) const { return has(cell) ? NA_REAL : R_NaN; }

 private:
  std::vector<std::string_view> words_;
};

// Calls visit(row, scan(string)) for each row, until that gives false. R stores a string once, so a
// small table by address spares most repeats, at less cost than finding the distinct values.
template <typename Scan, typename Visit>
void scan_strings(View<SEXP> strings, Scan scan, Visit visit) {
  const std::size_t n_slots = strings.size > 4096 ? 1024 : 1;
  std::vector<SEXP> keys(n_slots, nullptr);
  std::vector<decltype(scan(SEXP{}))> results(n_slots);
  for (std::size_t row = 0; row < strings.size; ++row) {
    if (row + kAhead < strings.size) prefetch_string(strings[row + kAhead]);
    if ((row + 1) % (1 << 20) == 0) Rcpp::checkUserInterrupt();
    const SEXP string = strings[row];
    const std::uint64_t address = reinterpret_cast<std::uintptr_t>(string);
    const std::size_t slot = (address * 0x9E3779B97F4A7C15U >> 54) & (n_slots - 1);
    if (keys[slot] != string) {
      keys[slot] = string;
      results[slot] = scan(string);
    }
    if (!visit(row, results[slot])) return;
  }
}

struct Presence {
  double weight = 0;
  std::vector<SEXP> levels;  // the first few distinct ones

  static constexpr std::size_t kFew = 20;
  bool is_few() const { return levels.size() <= kFew; }
  void add(SEXP string, double more) {
    weight += more;
    if (is_few() && std::find(levels.begin(), levels.end(), string) == levels.end()) {
      levels.push_back(string);
    }
  }
};

// Adds the cells that are not missing to a tally, and stops once more than the share `patience` of
// all the weight is unread. Empty `weights` are all 1.
template <typename Tally>
Presence fill_tally(Tally& tally, SEXP x, const Rcpp::NumericVector& weights, double patience,
                    SEXP words) {
  const View<SEXP> strings = strings_of(x);
  const View<double> given{weights.begin(), static_cast<std::size_t>(weights.size())};
  require(given.size == 0 || given.size == strings.size, "text and weights differ in length");
  double total = given.size == 0 ? static_cast<double>(strings.size) : 0;
  for (const double weight : given) total += weight;
  const MissingWords missing(words);
  const auto scan = [&](SEXP string) {
    const std::string_view text = cell_of(string);
    auto cell = Tally::scan(text);
    if (cell && !Tally::is_read(*cell) && missing.has(text)) cell.reset();
    return cell;
  };
  Presence present;
  scan_strings(strings, scan, [&](std::size_t row, const auto& cell) {
    const double weight = given.size == 0 ? 1 : given[row];
    if (!cell || weight <= 0) return true;
    present.add(strings[row], weight);
    tally.add(*cell, row, weight);
    return tally.unread() <= patience * total;
  });
  return present;
}

double first_of(const Cells& cells) {
  return cells.first == 0 ? NA_REAL : static_cast<double>(cells.first);
}

template <std::size_t N>
Rcpp::List to_list(const std::array<Cells, N>& all, const Rcpp::CharacterVector& names) {
  Rcpp::NumericVector weight(N);
  Rcpp::NumericVector first(N);
  for (std::size_t k = 0; k < N; ++k) {
    weight[k] = all[k].weight;
    first[k] = first_of(all[k]);
  }
  weight.names() = names;
  first.names() = names;
  return Rcpp::List::create(_["weight"] = weight, _["first"] = first);
}

Rcpp::IntegerVector to_vector(const Range& range) {
  return range.is_empty() ? Rcpp::IntegerVector(0)
                          : Rcpp::IntegerVector::create(range.least, range.most);
}

DateRules to_rules(const Fields& fields) {
  DateRules rules;
  if (fields.has("order")) {
    rules.order = fields.choice<DateOrder>("order", {{"dmy", DateOrder::kDayFirst},
                                                     {"mdy", DateOrder::kMonthFirst},
                                                     {"ymd", DateOrder::kYearFirst}});
  }
  if (fields.has("first_year")) {
    const double year = fields.number("first_year");
    require(year >= 1000 && year <= 9900, "the first year is out of range");
    rules.first_year = static_cast<int>(year);
  }
  rules.is_format_1 = fields.flag("is_format_1");
  return rules;
}

}  // namespace
}  // namespace prepline

// Whether every cell is ASCII, with no quote and nothing to trim.
// [[Rcpp::export(rng = false)]]
bool are_bare_cells_cpp(SEXP x) {
  using namespace prepline;
  const auto is_bare = [](SEXP string) -> int {
    const std::string_view text(CHAR(string));
    const auto is_plain = [](char byte) {
      return static_cast<signed char>(byte) > 0 && byte != '"';
    };
    return !text.empty() && std::all_of(text.begin(), text.end(), is_plain) &&
           trimmed(text).size() == text.size();
  };
  bool are_bare = true;
  scan_strings(strings_of(x), is_bare, [&](std::size_t, int is) { return are_bare = is != 0; });
  return are_bare;
}

// [[Rcpp::export(rng = false)]]
double count_padded_cpp(SEXP x, char sep) {
  using namespace prepline;
  std::int64_t total = 0;
  const auto count = [sep](SEXP string) { return count_padded(CHAR(string), sep); };
  scan_strings(strings_of(x), count, [&](std::size_t, std::int64_t padded) {
    total += padded;
    return true;
  });
  return static_cast<double>(total);
}

// Blank cells become missing. `x` itself comes back if nothing changes.
// [[Rcpp::export(rng = false)]]
SEXP trim_cells_cpp(SEXP x) {
  using namespace prepline;
  const auto needs_trimming = [](SEXP string) -> int {
    const std::string_view text = text_of(string);
    return text.empty() || trimmed(text).size() != text.size();
  };
  const View<SEXP> strings = strings_of(x);
  Rcpp::RObject result(x);
  scan_strings(strings, needs_trimming, [&](std::size_t row, int is_needed) {
    if (is_needed == 0) return true;
    if (result == x) result = Rcpp::unwindProtect([&] { return Rf_duplicate(x); });
    const std::string_view cell = cell_of(strings[row]);
    SET_STRING_ELT(result, row, cell.empty() ? NA_STRING : r_string(cell));
    return true;
  });
  return result;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List tally_numbers_cpp(SEXP x, Rcpp::NumericVector weights, double patience, SEXP words) {
  using namespace prepline;
  NumberTally tally;
  const Presence present = fill_tally(tally, x, weights, patience, words);
  return Rcpp::List::create(
      _["present"] = present.weight, _["is_few"] = present.is_few(), _["unread"] = tally.unread(),
      _["marks"] =
          to_list(tally.by_marks, {"plain", "point", "comma", "open_point", "open_comma", "none"}),
      _["unit"] = Rcpp::String(std::string(tally.unit), CE_UTF8), _["bare"] = first_of(tally.bare),
      _["with_unit"] = first_of(tally.with_unit),
      _["with_other_unit"] = first_of(tally.with_other_unit),
      _["is_code"] = tally.has_code || !tally.has_amount);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List tally_dates_cpp(SEXP x, Rcpp::NumericVector weights, double patience, SEXP words) {
  using namespace prepline;
  DateTally tally;
  const Presence present = fill_tally(tally, x, weights, patience, words);
  const Rcpp::List years = Rcpp::List::create(_["dmy"] = to_vector(tally.short_years[0]),
                                              _["mdy"] = to_vector(tally.short_years[1]),
                                              _["ymd"] = to_vector(tally.short_years[2]));
  return Rcpp::List::create(
      _["present"] = present.weight, _["is_few"] = present.is_few(), _["unread"] = tally.unread(),
      _["no_date"] = first_of(tally.no_date),
      _["misfits"] = to_list(tally.unread_by_order, {"dmy", "mdy", "ymd"}),
      _["short_years"] = years, _["short_year"] = first_of(tally.short_year),
      _["two_readings"] = first_of(tally.two_readings), _["offsets"] = to_vector(tally.offsets),
      _["without_offset"] = first_of(tally.without_offset), _["needs_order"] = tally.needs_order,
      _["has_time"] = tally.has_time, _["has_year_last"] = tally.has_year_last,
      _["has_only_points"] = tally.has_only_points, _["has_only_pairs"] = tally.has_only_pairs);
}

// The `values`, the position of the first that is `unread`, and whether all are written as whole
// numbers that fit an integer. Without a `unit` in the spelling any will do. A currency sign may be
// left off, but a percent sign may not, since 0.12 could then mean 12%.
// [[Rcpp::export(rng = false)]]
Rcpp::List parse_numbers_cpp(SEXP x, SEXP spelling, SEXP words) {
  using namespace prepline;
  const Fields fields(spelling);
  const char mark = fields.choice<char>("mark", {{".", '.'}, {",", ','}, {"either", kEitherMark}});
  const bool takes_any_unit = !fields.has("unit");
  const std::string_view unit = takes_any_unit ? "" : fields.text("unit");
  const bool needs_unit = unit == "%";
  const MissingWords missing(words);
  bool is_whole = true;
  const auto parse = [&](SEXP string) {
    const std::string_view cell = cell_of(string);
    SimpleNumber simple;
    if (!needs_unit && read_simple(cell, simple) && (simple.mark == 0 || simple.mark == mark)) {
      is_whole &= simple.mark == 0 && simple.digits < 2147483648;
      return simple.value();
    }
    const NumberText number = split_number(cell);
    const std::optional<Decimal> decimal = read_decimal(number.body, mark);
    if (!decimal) return number.is_dash ? NA_REAL : missing.unread(cell);
    if (!takes_any_unit && (number.unit.empty() ? needs_unit : number.unit != unit)) return R_NaN;
    const double value = to_double(*decimal);
    is_whole &= !decimal->has_mark && !decimal->has_exponent && value < 2147483648.0;
    return number.is_negative() ? -value : value;
  };
  const View<SEXP> strings = strings_of(x);
  const Rcpp::Shield<SEXP> values(allocate_column(REALSXP, strings.size));
  double* cells = REAL(values);
  Cells unread;
  scan_strings(strings, parse, [&](std::size_t row, double value) {
    cells[row] = value;
    if (std::isnan(value) && R_IsNaN(value)) unread.add(row, 1);
    return true;
  });
  return Rcpp::List::create(_["values"] = static_cast<SEXP>(values), _["unread"] = first_of(unread),
                            _["is_whole"] = is_whole);
}

// The `clock` as written, in seconds since 1970; the `offsets` from UTC, which are NA where none is
// written and NULL if none is anywhere; and the position of the first cell that is `unread`.
// [[Rcpp::export(rng = false)]]
Rcpp::List parse_times_cpp(SEXP x, SEXP spelling, SEXP words) {
  using namespace prepline;
  const DateRules rules = to_rules(Fields(spelling));
  const MissingWords missing(words);
  using Time = std::pair<double, int>;
  const auto parse = [&](SEXP string) -> Time {
    const std::string_view cell = cell_of(string);
    const std::optional<DateText> date = split_date(cell);
    const std::optional<Day> day = date ? read_day(*date, rules) : std::nullopt;
    if (!day) return {missing.unread(cell), NA_INTEGER};
    return {86400.0 * day->number + date->seconds, date->has_offset ? date->offset : NA_INTEGER};
  };
  const View<SEXP> strings = strings_of(x);
  const Rcpp::Shield<SEXP> clock(allocate_column(REALSXP, strings.size));
  double* cells = REAL(clock);
  Rcpp::RObject offsets;
  int* ahead = nullptr;
  Cells unread;
  scan_strings(strings, parse, [&](std::size_t row, const Time& time) {
    cells[row] = time.first;
    if (std::isnan(time.first) && R_IsNaN(time.first)) unread.add(row, 1);
    if (ahead == nullptr && time.second != NA_INTEGER) {
      offsets = allocate_column(INTSXP, strings.size);
      ahead = INTEGER(offsets);
      std::fill_n(ahead, row, NA_INTEGER);
    }
    if (ahead != nullptr) ahead[row] = time.second;
    return true;
  });
  return Rcpp::List::create(_["clock"] = static_cast<SEXP>(clock), _["offsets"] = offsets,
                            _["unread"] = first_of(unread));
}
