// Where code names a kernel or launches one.
#pragma once

#include "frontend/Unit.h"

namespace clang {
class CallExpr;
} // namespace clang

namespace cudatidy {

/// The uses that can run in the functions of \p V that the host can call.
llvm::ArrayRef<KernelUse> kernelUses(const View &V);

/// The kernels that \p V defines or uses, each once.
std::vector<const clang::FunctionDecl *> kernelsOf(const View &V);

/// Whether \p Call is `<<<>>>` or one of the runtime's launch functions.
bool isLaunch(const clang::CallExpr &Call);

/// The first place in \p V that uses \p Kernel; not valid if there is none.
Place firstUseOf(const View &V, const clang::FunctionDecl &Kernel);

/// Whether \p Var is a `__device__`, `__constant__` or `__managed__` variable.
bool isDeviceVariable(const clang::VarDecl &Var);

} // namespace cudatidy
