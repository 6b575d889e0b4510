#pragma once

#include <cstdint>
#include <istream>
#include <string>
#include <string_view>

namespace prepline {

// What a text file's bytes show, against which a parser's result is checked.
struct Survey {
  std::int64_t filled_lines = 0;
  std::int64_t first_nul_line = 0;  // counted from 1, or 0 if there is none
  bool has_lone_return = false;     // a carriage return that no line feed follows
  bool has_offset = false;          // a time of day followed by an offset other than zero
};

inline bool has_offset(std::string_view line) {
  const auto is_digit = [&](std::size_t i) {
    return i < line.size() && line[i] >= '0' && line[i] <= '9';
  };
  const auto is = [&](std::size_t i, char c) { return i < line.size() && line[i] == c; };
  for (std::size_t i = line.find(':'); i != line.npos; i = line.find(':', i)) {
    ++i;
    while (is_digit(i) || is(i, '.')) ++i;
    if (is(i, ' ')) ++i;
    if (!is(i, '+') && !is(i, '-')) continue;
    ++i;
    while (is(i, '0') || is(i, ':')) ++i;
    if (is_digit(i)) return true;
  }
  return false;
}

// Calls `pause` now and then, which may throw.
template <typename Pause>
Survey survey_text(std::istream& in, Pause pause) {
  Survey survey;
  std::string line;
  for (std::int64_t number = 1; std::getline(in, line); ++number) {
    if (!line.empty() && line.back() == '\r') line.pop_back();
    survey.filled_lines += !line.empty();
    if (survey.first_nul_line == 0 && line.find('\0') != line.npos) survey.first_nul_line = number;
    survey.has_lone_return = survey.has_lone_return || line.find('\r') != line.npos;
    survey.has_offset = survey.has_offset || has_offset(line);
    if (number % 65536 == 0) pause();
  }
  return survey;
}

}  // namespace prepline
