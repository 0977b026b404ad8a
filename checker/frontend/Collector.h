// Lists the project's functions and variables once a pass has parsed them.
#pragma once

#include "frontend/ErrorLog.h"

namespace cudatidy {

/// Fills in the functions, variables and errors of \p Result, whose context is
/// set. \p Roots are the top-level declarations and the instantiations.
/// Returns the bodies that only a device pass compiles.
std::vector<clang::SourceRange> collect(llvm::ArrayRef<clang::Decl *> Roots,
                                        const ErrorLog &Log, View &Result);

/// Whether \p D is a kernel, a function that is `__device__` and not
/// `__host__`, or a template of either.
bool isDeviceOnly(const clang::Decl &D);

/// Whether \p D is a function or a variable that a template has given.
bool isInstance(const clang::Decl &D);

/// Adds \p D to \p Found if it is the project's; for a namespace or a linkage
/// specification, what that holds.
void addMembersOf(clang::Decl &D, std::vector<clang::Decl *> &Found);

} // namespace cudatidy
