#include "Registry.h"
#include "language/hostcall/DirectCalls.h"
#include "support/Notes.h"

namespace cudatidy {
namespace {

constexpr llvm::StringLiteral Page = R"(## What it reports

A function that is compiled for the host alone, reached from a kernel or a
`__device__` function, with the calls that lead to it. Constructors, destructors,
operators, default arguments and lambdas count as calls, and so does a call
through a function pointer that the host took.

From a `__host__ __device__` function nvcc only warns of such a call, and then
drops the code that makes it.

## Example

```cuda
inline int wrap(int i, int n) { return (i + n) % n; }
__host__ __device__ int left(int i, int n) { return wrap(i - 1, n); }
__global__ void link(int *prev, int n) { prev[0] = left(0, n); }
```

## The way out

Mark the function `__host__ __device__`, or keep the call on the host with
`#ifndef __CUDA_ARCH__`. For the standard library, use its counterpart in
`cuda::std`.

## What it leaves alone

- `constexpr` functions under `--expt-relaxed-constexpr`, or in a constant
  expression.
- `__host__ __device__` functions and instances that only the host calls.
- Calls that `__CUDA_ARCH__` or a constant condition keeps on the host.
)";

class HostCallOnDevice : public Rule {
public:
  HostCallOnDevice()
      : Rule({.Name = "cuda-host-call-on-device",
              .Summary = "Device code reaches a function that is compiled only "
                         "for the host.",
              .Page = Page}) {}

  void checkUnit(const Unit &U, Reporter &Report) const override {
    for (const View &V : U.Devices)
      checkDirectCalls(U, V, Report);
  }

  void checkKernel(const KernelRun &Run, Reporter &Report) const override {
    for (const IndirectCall *Call : Run.Code.Events.of<IndirectCall>()) {
      if (Call->Virtual || Call->Code->OnDevice || !Run.scenarioWith(*Call))
        continue;
      FindingBuilder Finding = Report.report(
          Level::Error, Call->At,
          "the kernel calls " + Call->Code->quoted() +
              " through a pointer that the host took, which is to host code");
      noteCalls(Finding, *Call);
      Finding.note(Call->Code->Origin, "the host takes its address here")
          .note(Run.Site.At, "pass a functor instead, or keep the address in a "
                             "__device__ variable and copy it from there");
    }
  }
};

const RegisterRule<HostCallOnDevice> Registered;

} // namespace
} // namespace cudatidy
