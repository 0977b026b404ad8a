// What the evaluator knows of code that is not the project's own.
#pragma once

#include "evaluator/Evaluator.h"

namespace cudatidy {

/// Whether \p Callee is not the project's. A built-in function is declared
/// where it is first used, but is not.
bool isInLibrary(const clang::FunctionDecl &Callee);

/// The summary that stands for \p Callee, or null. \p Described is what the
/// project says of its own functions.
Summary findSummary(const clang::FunctionDecl &Callee,
                    llvm::ArrayRef<DescribedFunction> Described = {});
/// Runs the row that the project gives for the macro that \p S comes from, in
/// place of \p S. Says whether there is one.
bool followMacro(Evaluator &E, const clang::Stmt &S);

/// Whether \p Callee belongs to CUDA, to one of its libraries or to a
/// framework.
bool isAboutTheGpu(const clang::FunctionDecl &Callee);

/// Takes a tensor's memory, which the host casts from `void *`, to hold
/// elements of type \p Element.
void noteTensorElements(Evaluator &E, Term Pointer, clang::QualType Element);
/// If \p Given, from out of sight, is a `DLTensor`, relates its members.
void describeDlpackTensor(Evaluator &E, Object &Given);

/// Whether a library's function is simple enough to evaluate as it is written.
bool isWorthEntering(const clang::FunctionDecl &Definition, bool OnDevice);

/// Whether a library's function can only compute a result from its arguments.
bool isPureLibraryFunction(const clang::FunctionDecl &Callee);

/// Whether a device function with no body is a barrier, a fence or an atomic.
bool isSynchronisingIntrinsic(const clang::FunctionDecl &Callee);
/// Whether it passes values between the lanes of a warp.
bool isWarpIntrinsic(const clang::FunctionDecl &Callee);

/// Whether \p Callee calls what a wrapper such as `std::function` holds.
bool callsErasedFunction(const clang::FunctionDecl &Callee);
/// Whether \p Class is what `std::bind` makes.
bool isBinder(const clang::CXXRecordDecl &Class);
/// The function of the C++ library with which \p Callee builds a \p Type in
/// place: it takes the address, and then the arguments of \p Callee.
const clang::FunctionDecl *builderOf(const clang::FunctionDecl &Callee,
                                     clang::QualType Type);
/// Whether \p Callee throws `std::invalid_argument` for text that is no number.
bool rejectsBadText(const clang::FunctionDecl &Callee);
/// Whether \p Callee may wait for what another thread of the host does.
bool waitsForHostThread(const clang::FunctionDecl &Callee);

/// Whether \p Callee belongs to the C or C++ library.
bool isStandardLibrary(const clang::FunctionDecl &Callee);

} // namespace cudatidy
