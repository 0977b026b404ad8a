#include "Registry.h"
#include "frontend/CudaDecls.h"
#include "language/support/DeviceCode.h"
#include "language/support/RunTimeBound.h"
#include "syntax/Syntax.h"

#include "clang/AST/Expr.h"

using namespace clang;

namespace cudatidy {
namespace {

constexpr llvm::StringLiteral Page = R"(## What it reports

A local, `__shared__` or `__device__` array, or a pointer to an array, whose
bound is not a constant, in code that is compiled for the device. Host compilers
allow such locals as an extension; nvcc does not allow them on the device.
`blockDim.x` and `warpSize` are run-time values too.

## Example

```cuda
__global__ void smooth(float *data) {
  __shared__ float tile[blockDim.x];
}
```

## The way out

Use a constant upper bound or a template parameter. For shared memory, declare
`extern __shared__ float tile[];` and give its bytes in the launch.

## What it leaves alone

- Bounds that are `constexpr`, template parameters or constant `const` values.
- `extern __shared__` arrays, and `new T[n]`.
- Variable-length arrays in host code.
- `__constant__` arrays, which belong to cuda-dynamic-constant.
)";

struct Wording {
  StringRef Kind;
  StringRef WayOut;
};

Wording wordingFor(const VarDecl &Var) {
  if (storageOf(Var) == Storage::Shared)
    return {"__shared__ array",
            "use a constant bound, or declare it 'extern __shared__' with no "
            "bound and give its bytes in the launch"};
  if (storageOf(Var) != Storage::Plain)
    return {"device array",
            "use a constant bound, or allocate it with cudaMalloc"};
  if (Var.getType()->isPointerType())
    return {"pointer to array",
            "use a plain pointer, and multiply the row by its length"};
  return {"local array", "use a constant upper bound or a template parameter, "
                         "or pass scratch memory to the kernel"};
}

void checkVariable(const Unit &U, const View &V, const VarDecl &Var,
                   const FunctionDecl *Owner, Reporter &Report) {
  // Its bound may be a constant that did not parse.
  if (V.Mistyped.contains(
          dyn_cast_if_present<FunctionDecl>(Var.getParentFunctionOrMethod())))
    return;
  const std::optional<RunTimeBound> Found = runTimeBoundOf(V, Var);
  // A deduced type only repeats the bound of another variable.
  if (!Found || Var.getType()->getContainedAutoType() ||
      storageOf(Var) == Storage::Constant)
    return;
  const Place At = Place::of(*Found->Array);
  if (Report.hasReported(At))
    return;
  explainDeclaration(U, *Found->Array, Report);
  explainDeclaration(U, Var, Report);
  const Wording Words = wordingFor(Var);
  FindingBuilder Finding = Report.report(
      Level::Error, At,
      Words.Kind + " " + quoted(*Found->Array) + " has the run-time bound " +
          quoted(*Found->Bound, *V.Context) +
          ", but device code needs a constant");
  noteWhyNotConstant(Finding, V, *Found);
  if (Owner)
    DeviceCode(V).noteChain(Finding, *Owner);
  Finding.note(At, Words.WayOut);
  // Clang objects again wherever the type is spelt, as in a cast or a typedef.
  Report.explainErrorsIn(V.place(Found->Bound->getSourceRange()));
}

class DeviceVla : public Rule {
public:
  DeviceVla()
      : Rule({.Name = "cuda-device-vla",
              .Summary = "An array in device code has a run-time bound.",
              .Page = Page}) {}

  void checkUnit(const Unit &U, Reporter &Report) const override {
    for (const View &V : U.Devices) {
      for (const FunctionDecl *Function : markedForDevice(V)) {
        const auto Check = [&](const VarDecl &Var) {
          checkVariable(U, V, Var, Function, Report);
        };
        for (const ParmVarDecl *Parameter : Function->parameters())
          Check(*Parameter);
        forEachLocal(*Function, Check);
      }
      for (const VarDecl *Var : V.Globals)
        if (storageOf(*Var) != Storage::Plain)
          checkVariable(U, V, *Var, nullptr, Report);
    }
  }
};

const RegisterRule<DeviceVla> Registered;

} // namespace
} // namespace cudatidy
