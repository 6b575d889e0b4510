#pragma once

#include <cstdint>
#include <istream>
#include <limits>
#include <string>
#include <string_view>

#include "parallel.h"

namespace prepline {

// What a text file's bytes show, against which a parser's result is checked.
struct Survey {
  std::int64_t lines = 0;
  std::int64_t filled_lines = 0;
  std::int64_t first_nul_line = 0;  // counted from 1, or 0 if there is none
  std::int64_t padded = 0;          // see count_padded()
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

// How many words start with a zero and a digit, as codes do. The hour of a time does not count.
// `text` must be followed by a NUL.
inline std::int64_t count_padded(std::string_view text, char sep) {
  if (text.size() < 2) return 0;
  const char* bytes = text.data();
  const auto is_padded = [bytes](std::size_t i) {
    return (bytes[i] == '0') & (bytes[i + 1] >= '0') & (bytes[i + 1] <= '9') &
           (bytes[i + 2] != ':');
  };
  const std::size_t end = text.size() - 1;
  std::int32_t count = is_padded(0);
#ifdef _OPENMP
#pragma omp simd reduction(+ : count)
#endif
  for (std::size_t i = 1; i < end; ++i) {
    count +=
        ((static_cast<signed char>(bytes[i - 1]) < '+') | (bytes[i - 1] == sep)) & is_padded(i);
  }
  return count;
}

// The lines that start in the bytes [begin, end) of a file.
inline Survey survey_lines(std::istream& in, std::int64_t begin, std::int64_t end, char sep) {
  Survey survey;
  std::string line;
  std::int64_t at = 0;
  if (begin > 0) {
    in.seekg(begin - 1).ignore(std::numeric_limits<std::streamsize>::max(), '\n');
    at = begin - 1 + in.gcount();
  }
  while (at < end && std::getline(in, line)) {
    at += static_cast<std::int64_t>(line.size()) + 1;
    if (++survey.lines % 65536 == 0) checkpoint();
    if (!line.empty() && line.back() == '\r') line.pop_back();
    std::size_t start = 0;
    for (std::size_t stop = line.find('\r'); stop != line.npos; stop = line.find('\r', start)) {
      survey.has_lone_return = true;
      survey.filled_lines += stop > start;
      start = stop + 1;
    }
    survey.filled_lines += line.size() > start;
    if (survey.first_nul_line == 0 && line.find('\0') != line.npos) {
      survey.first_nul_line = survey.lines;
    }
    survey.padded += count_padded(line, sep);
    survey.has_offset = survey.has_offset || has_offset(line);
  }
  return survey;
}

inline void append(Survey& survey, const Survey& next) {
  if (survey.first_nul_line == 0 && next.first_nul_line > 0) {
    survey.first_nul_line = survey.lines + next.first_nul_line;
  }
  survey.lines += next.lines;
  survey.filled_lines += next.filled_lines;
  survey.padded += next.padded;
  survey.has_lone_return = survey.has_lone_return || next.has_lone_return;
  survey.has_offset = survey.has_offset || next.has_offset;
}

}  // namespace prepline
