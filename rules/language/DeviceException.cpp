#include "Registry.h"
#include "language/support/DeviceCode.h"
#include "syntax/Syntax.h"

#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace cudatidy {
namespace {

constexpr llvm::StringLiteral Page = R"(## What it reports

`try` or `throw` in code that is compiled for the device, with the calls that
lead to it from a kernel. nvcc rejects either in any kernel, `__device__` or
`__host__ __device__` function, even one that only the host calls, and even in a
branch that `if constexpr` discards.

## Example

```cuda
__host__ __device__ float at(const float *data, int size, int i) {
  if (i >= size)
    throw std::out_of_range("at");
  return data[i];
}
```

## The way out

Return a status, set a flag that the host reads, or stop the kernel with
`assert` or `__trap()`. To go on throwing on the host, put the `throw` under
`#ifndef __CUDA_ARCH__`.

## What it leaves alone

- Code that `__CUDA_ARCH__` keeps on the host.
- Host-only members of a class that the device uses.
- A `__host__ __device__` template that is never instantiated.
- A `constexpr` function with no specifier, which nvcc accepts.
)";

void reportHandling(const View &V, const FunctionDecl &Function, const Stmt &S,
                    Reporter &Report) {
  const Place At = V.place(S.getBeginLoc());
  Report.explainErrorsIn(At);
  if (Report.hasReported(At))
    return;
  const StringRef Keyword = isa<CXXTryStmt>(S) ? "'try'" : "'throw'";
  FindingBuilder Finding =
      Report.report(Level::Error, At,
                    Keyword + " in " + describe(Function) +
                        ", but device code has no exceptions");
  const SourceLocation Spelling = At.Sources->getSpellingLoc(S.getBeginLoc());
  if (Spelling != At.Sources->getFileLoc(S.getBeginLoc()))
    Finding.note(V.place(Spelling), "the " + Keyword + " is in this macro");
  DeviceCode(V).noteChain(Finding, Function);
  Finding.note(At, runsOnlyOnDevice(Function)
                       ? "return a status, set a flag for the host, or stop "
                         "with assert() or __trap()"
                       : "keep it on the host with '#ifndef __CUDA_ARCH__', "
                         "and use assert() or __trap() on the device");
}

class DeviceException : public Rule {
public:
  DeviceException()
      : Rule({.Name = "cuda-device-exception",
              .Summary = "Code compiled for the device uses 'try' or 'throw'.",
              .Page = Page}) {}

  void checkUnit(const Unit &U, Reporter &Report) const override {
    for (const View &V : U.Devices)
      for (const FunctionDecl *Function : markedForDevice(V))
        forEachStmt(*Function, Walk::Written, [&](const Stmt &S) {
          if (isa<CXXThrowExpr, CXXTryStmt>(S))
            reportHandling(V, *Function, S, Report);
        });
  }
};

const RegisterRule<DeviceException> Registered;

} // namespace
} // namespace cudatidy
