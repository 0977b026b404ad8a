#include "Registry.h"
#include "language/constant/ConstantDeclarations.h"
#include "language/constant/ConstantUses.h"

namespace cudatidy {
namespace {

constexpr llvm::StringLiteral Page = R"(## What it reports

`__constant__` memory is laid out by the compiler, filled by the host and only
read by the device. The rule reports code that treats it otherwise:

- a bound, or an initialiser such as `new`, that is known only at run time;
- an array with no bound, and without `-rdc` an `extern` variable that kernels
  read but the file neither defines nor fills;
- `cudaMalloc` into a `__constant__` variable;
- a copy larger than the variable;
- a write or an atomic by device code, directly or through a pointer;
- more than 64 KiB of `__constant__` variables in one file, used or not.

## Example

```cuda
int taps = 9;
__constant__ float filter[taps];
```

## The way out

Size the array for the largest case and pass the count to the kernel. Data that
is larger, or that kernels change, belongs in `__device__` or `cudaMalloc`
memory; a `__constant__` pointer to it can be set with `cudaMemcpyToSymbol`.

## What it leaves alone

- A `__constant__` pointer set with `cudaMemcpyToSymbol`, and writes through it.
- `extern __constant__` under `-rdc`, or with a definition in the same file.
)";

class DynamicConstant : public Rule {
public:
  DynamicConstant()
      : Rule({.Name = "cuda-dynamic-constant",
              .Summary = "Constant memory is sized or allocated at run time, "
                         "written by the device, or overfilled.",
              .Page = Page}) {}

  void checkUnit(const Unit &U, Reporter &Report) const override {
    for (const View &V : U.Devices)
      checkConstantDeclarations(U, V, Report);
  }

  void checkHost(const HostRun &Run, Reporter &Report) const override {
    checkConstantUses(Run, Report);
  }
};

const RegisterRule<DynamicConstant> Registered;

} // namespace
} // namespace cudatidy
