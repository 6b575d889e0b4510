// Kernels that read the host's vectors as numbers or codes.
#pragma once

#include <cstring>
#include <limits>
#include <stdexcept>
#include <utility>

#include "../addresses.h"
#include "../keys.h"
#include "../vectors.h"
#include "program.h"

namespace prepline {

// Whole numbers whose least value stands for missing.
template <typename Integer>
class IntegerInput final : public Kernel {
 public:
  IntegerInput(const void* values, double missing)
      : bytes_(static_cast<const unsigned char*>(values)), missing_(missing) {}

  void run(Rows rows, const Block*, void* output) const override {
    double* out = static_cast<double*>(output);
    widened([=, bytes = bytes_ + rows.begin * sizeof(Integer), missing = missing_] {
      PREPLINE_SIMD
      for (std::size_t i = 0; i < rows.size; ++i) {
        Integer value;  // copied, since the host keeps 64-bit integers in arrays of doubles
        std::memcpy(&value, bytes + i * sizeof value, sizeof value);
        const auto number = static_cast<double>(value);
        out[i] = value == std::numeric_limits<Integer>::min() ? missing : number;
      }
    });
  }

 private:
  const unsigned char* bytes_;
  double missing_;
};

// A factor's integers. recode[0] serves every value that is not a level's position.
class FactorInput final : public Kernel {
 public:
  FactorInput(const int* values, std::vector<Code> recode)
      : values_(values), recode_(std::move(recode)) {}

  void run(Rows rows, const Block*, void* output) const override {
    Code* out = static_cast<Code*>(output);
    for (std::size_t i = 0; i < rows.size; ++i) {
      const auto value = static_cast<std::uint32_t>(values_[rows.begin + i]);
      out[i] = recode_[value < recode_.size() ? value : 0];
    }
  }

 private:
  const int* values_;
  std::vector<Code> recode_;
};

// FALSE is the first level and TRUE the second.
class FlagInput final : public Kernel {
 public:
  explicit FlagInput(const int* values) : values_(values) {}

  void run(Rows rows, const Block*, void* output) const override {
    Code* out = static_cast<Code*>(output);
    PREPLINE_SIMD
    for (std::size_t i = 0; i < rows.size; ++i) {
      const int value = values_[rows.begin + i];
      out[i] = value == std::numeric_limits<int>::min() ? 0 : 1 + (value != 0);
    }
  }

 private:
  const int* values_;
};

// The host stores each distinct string once, so a string is known by its address. Strings are
// numbered from 1 as they first appear, and each row's number is kept in one of two widths.
template <typename Address>
struct DistinctStrings {
  std::vector<Address> strings;
  std::unique_ptr<std::uint16_t[]> few;
  std::unique_ptr<std::uint32_t[]> many;
};

template <typename Address>
DistinctStrings<Address> number_many_strings(const Address* strings, std::size_t size) {
  DistinctStrings<Address> found;
  found.many.reset(new std::uint32_t[size]);
  AddressMap map;
  for (std::size_t begin = 0; begin < size; begin += kBlockRows) {
    checkpoint();
    const auto address = [&](std::size_t i) { return strings[begin + i]; };
    map.for_each(std::min(kBlockRows, size - begin), address,
                 [&](std::size_t i, std::uint32_t& number) {
                   if (number == 0) {
                     found.strings.push_back(address(i));
                     number = static_cast<std::uint32_t>(found.strings.size());
                   }
                   found.many[begin + i] = number;
                 });
  }
  return found;
}

template <typename Address>
DistinctStrings<Address> distinct_strings(const Address* strings, std::size_t size) {
  constexpr std::size_t kMostHashed = 16000;
  DistinctStrings<Address> found;
  found.few.reset(new std::uint16_t[size]);
  if (size == 1) {
    found.strings.push_back(strings[0]);
    found.few[0] = 1;
    return found;
  }
  KeyIndex index;
  for (std::size_t begin = 0; begin < size; begin += kBlockRows) {
    checkpoint();
    if (index.keys().size() > kMostHashed) return number_many_strings(strings, size);
    const auto address = [block = strings + begin](std::size_t i) {
      return reinterpret_cast<std::uintptr_t>(block[i]);
    };
    const std::size_t rows = std::min(kBlockRows, size - begin);
    std::uint16_t* numbers = found.few.get() + begin;
    index.number_each(rows, address, [numbers](std::size_t i, std::uint32_t number) {
      numbers[i] = static_cast<std::uint16_t>(number);
    });
  }
  found.strings.reserve(index.keys().size());
  for (const Key key : index.keys()) {
    found.strings.push_back(reinterpret_cast<Address>(static_cast<std::uintptr_t>(key)));
  }
  return found;
}

// recode[k] is the code of the string with the number k. It is empty if they are the same.
template <typename Number>
class StringInput final : public Kernel {
 public:
  StringInput(std::unique_ptr<Number[]> numbers, std::vector<Code> recode)
      : numbers_(std::move(numbers)), recode_(std::move(recode)) {}

  void run(Rows rows, const Block*, void* output) const override {
    Code* out = static_cast<Code*>(output);
    const Number* numbers = numbers_.get() + rows.begin;
    if (recode_.empty()) {
      PREPLINE_SIMD
      for (std::size_t i = 0; i < rows.size; ++i) out[i] = static_cast<Code>(numbers[i]);
    } else {
      for (std::size_t i = 0; i < rows.size; ++i) out[i] = recode_[numbers[i]];
    }
  }

 private:
  std::unique_ptr<Number[]> numbers_;
  std::vector<Code> recode_;
};

}  // namespace prepline
