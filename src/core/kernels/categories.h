// Kernels that combine categorical columns.
#pragma once

#include <utility>

#include "../keys.h"
#include "program.h"

namespace prepline {

// The inputs are a category, a condition and another category. Gives the other's code where the
// condition is 1, each recoded by its own table.
class Replace final : public Kernel {
 public:
  Replace(std::vector<Code> kept, std::vector<Code> replaced)
      : kept_(std::move(kept)), replaced_(std::move(replaced)) {}

  void run(Rows rows, const Block* inputs, void* output) const override {
    Code* out = static_cast<Code*>(output);
    for (std::size_t i = 0; i < rows.size; ++i) {
      out[i] = inputs[1].numbers()[i] == 1 ? replaced_[inputs[2].codes()[i]]
                                           : kept_[inputs[0].codes()[i]];
    }
  }

 private:
  std::vector<Code> kept_;
  std::vector<Code> replaced_;
};

inline Key pair_key(Code a, Code b) { return static_cast<Key>(a) << 32 | static_cast<Key>(b); }

// A code for each pair of codes that occurs.
class Join final : public Kernel {
 public:
  explicit Join(KeyIndex pairs) : pairs_(std::move(pairs)) {}

  void run(Rows rows, const Block* inputs, void* output) const override {
    Code* out = static_cast<Code*>(output);
    for (std::size_t i = 0; i < rows.size; ++i) {
      const Key key = pair_key(inputs[0].codes()[i], inputs[1].codes()[i]);
      out[i] = static_cast<Code>(pairs_.position(key));
    }
  }

 private:
  KeyIndex pairs_;
};

}  // namespace prepline
