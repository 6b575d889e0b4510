// What every reader of a cell's UTF-8 text shares. Nothing here depends on the locale.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

namespace prepline {

constexpr std::string_view kNoBreakSpace = "\xC2\xA0";

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }
inline bool is_letter(char c) { return to_lower(c) >= 'a' && to_lower(c) <= 'z'; }

inline bool equals_in_any_case(std::string_view text, std::string_view lower) {
  return std::equal(text.begin(), text.end(), lower.begin(), lower.end(),
                    [](char a, char b) { return to_lower(a) == b; });
}

// These two remove `part` from an end of the text, and say whether it was there.
inline bool take_front(std::string_view& text, std::string_view part) {
  if (text.size() < part.size() || !std::equal(part.begin(), part.end(), text.begin()))
    return false;
  text.remove_prefix(part.size());
  return true;
}

inline bool take_back(std::string_view& text, std::string_view part) {
  if (text.size() < part.size() || text.substr(text.size() - part.size()) != part) return false;
  text.remove_suffix(part.size());
  return true;
}

// Removes the first character if it is one of `choices`, and gives it; or else gives 0.
inline char take_one_of(std::string_view& text, std::string_view choices) {
  if (text.empty()) return 0;
  for (const char choice : choices) {
    if (text.front() != choice) continue;
    text.remove_prefix(1);
    return choice;
  }
  return 0;
}

inline std::string_view take_digits(std::string_view& text) {
  std::size_t size = 0;
  while (size < text.size() && is_digit(text[size])) ++size;
  const std::string_view digits(text.data(), size);
  text.remove_prefix(size);
  return digits;
}

// Without the blanks that trim_text() removes in R.
inline std::string_view trimmed(std::string_view text) {
  const auto is_blank = [](char c) { return c == ' ' || c == '\t' || c == '\n' || c == '\r'; };
  while (!text.empty()) {
    if (is_blank(text.front())) {
      text.remove_prefix(1);
    } else if (is_blank(text.back())) {
      text.remove_suffix(1);
    } else if (!take_front(text, kNoBreakSpace) && !take_back(text, kNoBreakSpace)) {
      break;
    }
  }
  return text;
}

}  // namespace prepline
