// Leaves uninstantiated the host functions of libraries that lead to nothing of
// the project's, and that the analysis takes as opaque in any case.
#pragma once

#include "llvm/ADT/DenseMap.h"

namespace clang {
class Decl;
class FunctionDecl;
class QualType;
class Sema;
class TemplateArgument;
} // namespace clang

namespace cudatidy {

/// Whether the analysis would read the body of a library's host function.
using BodyFilter = bool (*)(const clang::FunctionDecl &);

class UnreadBodies {
public:
  /// With no \p IsRead, every body is instantiated.
  explicit UnreadBodies(BodyFilter IsRead) : IsRead(IsRead) {}

  /// Clang has just queued \p Instance to be instantiated.
  void reconsider(const clang::FunctionDecl &Instance, clang::Sema &Semantics);

private:
  bool involvesProject(const clang::Decl &D);
  bool involvesProject(const clang::TemplateArgument &Argument);
  bool involvesProject(clang::QualType Type);

  BodyFilter IsRead;
  llvm::DenseMap<const clang::Decl *, bool> Known;
};

/// Whether \p Function has a body, or lacks it only for that reason.
bool isDefinedInUnit(const clang::FunctionDecl &Function);

} // namespace cudatidy
