// The places where a value is given to something with a declared type.
#pragma once

#include "clang/AST/Expr.h"

namespace cudatidy {

struct Store {
  const clang::Expr *Value = nullptr;
  /// The left side of an assignment; null otherwise.
  const clang::Expr *Target = nullptr;
  /// The variable, member or parameter, or the function whose result it is.
  const clang::ValueDecl *Declared = nullptr;
  clang::QualType Type;
  /// Set for an argument.
  const clang::CallExpr *Call = nullptr;
};

/// Visits what \p S itself initialises, assigns, passes or returns from
/// \p Function, which may be null outside a function.
void forEachStore(const clang::Stmt &S, const clang::FunctionDecl *Function,
                  llvm::function_ref<void(const Store &)> Visit);

} // namespace cudatidy
