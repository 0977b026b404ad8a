// Lists the project's functions and variables once a pass has parsed them.
#pragma once

#include "frontend/ErrorLog.h"

namespace cudatidy {

/// Fills in the functions, variables and errors of \p Result, whose context is
/// set. \p Roots are the top-level declarations and the instantiations.
/// Returns the bodies that only a device pass compiles.
std::vector<clang::SourceRange> collect(llvm::ArrayRef<clang::Decl *> Roots,
                                        const ErrorLog &Log, View &Result);

/// Whether \p Function is a kernel, or `__device__` and not `__host__`.
bool isDeviceOnly(const clang::FunctionDecl &Function);

} // namespace cudatidy
