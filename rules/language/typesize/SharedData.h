// The types that both sides can see: what kernels and device variables hold.
#pragma once

#include "findings/Reporter.h"
#include "frontend/Unit.h"

#include "clang/AST/Type.h"

namespace cudatidy {

/// A kernel parameter or device variable, or something that one leads to.
struct SharedData {
  /// Canonical, and without its pointers and arrays.
  clang::QualType Type;
  /// The parameter or variable.
  const clang::VarDecl *Root = nullptr;
  /// The last declaration in the project on the way: a member, or the root.
  const clang::ValueDecl *Holder = nullptr;
  /// Whether the way there follows a pointer.
  bool Indirect = false;
};

/// Everything that the kernels and device variables of \p V lead to, a class
/// after its members. The members of a class are listed once.
std::vector<SharedData> sharedData(const View &V);

/// Adds notes that say how \p Data comes to be on the device.
void noteCrossing(FindingBuilder &Finding, const View &V,
                  const SharedData &Data);

} // namespace cudatidy
