// Finds what rests on a constant that did not parse. Clang carries on with 0
// for it, or with an enumerator's position, and marks nothing as invalid.
#pragma once

#include "frontend/ErrorLog.h"

#include "llvm/ADT/DenseMap.h"

namespace cudatidy {

class StandIns {
public:
  explicit StandIns(const ErrorLog &Log) : Log(Log) {}

  /// Whether such a value is part of \p D, or of what it refers to.
  bool reach(const clang::Decl &D);
  bool reachLayout(const clang::RecordDecl &Record);
  /// The same for a use of \p Named, which folds only a constexpr function.
  bool reachUseOf(const clang::ValueDecl &Named);
  /// Whether \p Use gives such a value to a template.
  bool reachArguments(const clang::DeclRefExpr &Use);

private:
  [[nodiscard]] bool isStandIn(const clang::Decl &D) const;

  const ErrorLog &Log;
  llvm::DenseMap<const clang::Decl *, bool> Known;
};

} // namespace cudatidy
