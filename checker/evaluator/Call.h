// Calls and launches whose arguments have been evaluated.
#pragma once

#include "trace/HostEvent.h"

#include "clang/AST/Expr.h"

namespace cudatidy {

/// A call with its arguments evaluated.
struct Call {
  const clang::Expr *Site = nullptr;
  const clang::FunctionDecl *Callee = nullptr;
  Term This;
  const clang::Expr *ThisArgument = nullptr;
  /// A scalar's value, or the address of an aggregate or of what a reference
  /// is bound to.
  llvm::SmallVector<Term, 8> Values;
  llvm::SmallVector<const clang::Expr *, 8> Arguments;
  clang::QualType ResultType;
  Term Destination; ///< Where an aggregate result is to be built.
  /// Set by a summary: a scalar, or the address that a reference is bound to.
  Term Result;
};

/// Stands for a library function. Returns false to decline a call.
using Summary = bool (*)(class Evaluator &, Call &);

/// The dimensions and arguments of a launch, however it is spelt.
struct LaunchRequest {
  Term Kernel; ///< A pointer to it.
  Extents Grid, Block;
  Extents Cluster; ///< Null if not known.
  Term SharedBytes, Stream;
  std::vector<Term> Arguments;
  Term PackedArguments; ///< An array of pointers to them, instead.
  llvm::StringRef Function;
  bool Cooperative = false, Overlaps = false;
  bool Visible = true;
};

} // namespace cudatidy
