// Arrays whose bounds are not known when compiling.
#pragma once

#include "findings/Reporter.h"
#include "frontend/Unit.h"

#include <optional>

namespace clang {
class Expr;
class NamedDecl;
} // namespace clang

namespace cudatidy {

struct RunTimeBound {
  /// The variable, or the member of it, that has the bound.
  const clang::NamedDecl *Array = nullptr;
  const clang::Expr *Bound = nullptr;
};

/// The first bound in the type of \p Var that nvcc does not take as constant.
std::optional<RunTimeBound> runTimeBoundOf(const View &V,
                                           const clang::VarDecl &Var);

/// Adds a note that says why the bound is not constant, if a name is to blame.
void noteWhyNotConstant(FindingBuilder &Finding, const View &V,
                        const RunTimeBound &Found);

/// Accounts for Clang's errors in the declaration \p D and where it is used.
void explainDeclaration(const Unit &U, const clang::NamedDecl &D,
                        Reporter &Report);

} // namespace cudatidy
