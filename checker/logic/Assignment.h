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

  /// One in which an input that is not set has no value.
  static Assignment closed() {
    Assignment Result;
    Result.Closed = true;
    return Result;
  }

  void set(Term Variable, int64_t Value);

  /// `NoValue` if \p T depends on the thread, on data or on something inexact.
  [[nodiscard]] int64_t valueOf(Term T) const;
  [[nodiscard]] bool satisfies(Term Condition) const {
    return valueOf(Condition) == 1;
  }

private:
  [[nodiscard]] int64_t compute(Term T) const;
  [[nodiscard]] int64_t variable(Term T) const;

  llvm::DenseMap<Term, int64_t> Chosen;
  /// A search tries many values for one variable, so the results that may
  /// depend on the last one set are kept apart from the rest.
  mutable llvm::DenseMap<Term, int64_t> Settled, Unsettled;
  uint64_t Changing = 0; ///< That variable's signature.
  bool Closed = false;
};

} // namespace cudatidy
