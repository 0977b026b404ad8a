#pragma once

#include "logic/Semantics.h"

#include "llvm/ADT/DenseMap.h"

namespace cudatidy {

/// Numbers for the unknowns, and the values that terms then take.
class Assignment {
public:
  /// What an input is until it is set: positive, moderate, and a multiple of
  /// every usual block size.
  static constexpr int64_t OrdinarySize = 4096;

  void set(Term Variable, int64_t Value);
  [[nodiscard]] bool isSet(Term Variable) const {
    return Chosen.contains(Variable);
  }

  /// `NoValue` if \p T depends on the thread, on data or on something inexact.
  [[nodiscard]] int64_t valueOf(Term T) const;
  [[nodiscard]] bool satisfies(Term Condition) const {
    return valueOf(Condition) == 1;
  }

private:
  [[nodiscard]] int64_t compute(Term T) const;
  [[nodiscard]] int64_t variable(Term T) const;

  llvm::DenseMap<Term, int64_t> Chosen;
  mutable llvm::DenseMap<Term, int64_t> Computed;
};

} // namespace cudatidy
