// What the evaluator knows of code that is not the project's own.
#pragma once

#include "evaluator/Evaluator.h"

namespace cudatidy {

/// Whether \p Callee is not the project's. A built-in function is declared
/// where it is first used, but is not.
bool isInLibrary(const clang::FunctionDecl &Callee);

/// The summary that stands for \p Callee, or null.
Summary findSummary(const clang::FunctionDecl &Callee);

/// Whether \p Callee is a summarised function of Thrust, CUB or PyTorch.
bool isAboutTheGpu(const clang::FunctionDecl &Callee);

/// Whether a library's function is simple enough to evaluate as it is written.
bool isWorthEntering(const clang::FunctionDecl &Definition);

/// Whether a library's function can only compute a result from its arguments.
bool isPureLibraryFunction(const clang::FunctionDecl &Callee);

/// Whether a library's device function may hold a barrier.
bool maySynchronise(const clang::FunctionDecl &Callee);

/// Whether \p Callee belongs to the C or C++ library.
bool isStandardLibrary(const clang::FunctionDecl &Callee);

} // namespace cudatidy
