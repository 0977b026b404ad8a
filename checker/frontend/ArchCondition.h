// How one preprocessor condition depends on the architecture.
#pragma once

#include "frontend/ArchTracker.h"

#include "clang/Basic/TokenKinds.h"

namespace cudatidy {

struct ConditionToken {
  clang::tok::TokenKind Kind;
  llvm::StringRef Text; ///< Of a name or a number.
};

struct ArchCondition {
  /// The first name in the condition that leads to the architecture.
  llvm::StringRef Macro;
  ArchDependence Dependence;
};

/// How the macro \p Name depends on the architecture, apart from its text.
std::optional<ArchDependence> dependenceOfMacro(llvm::StringRef Name,
                                                const ArchMacros &Macros);

/// Reads \p Tokens under the macros now defined; empty if they do not depend on
/// the architecture.
std::optional<ArchCondition>
readCondition(llvm::ArrayRef<ConditionToken> Tokens, clang::Preprocessor &PP,
              const ArchMacros &Macros);

} // namespace cudatidy
