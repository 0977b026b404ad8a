#include "Registry.h"
#include "language/arch/Parts.h"

namespace cudatidy {
namespace {

constexpr llvm::StringLiteral Page = R"(## What it reports

nvcc compiles a file once for the host, with `__CUDA_ARCH__` undefined, and once
for each GPU. The rule reports code that forgets this:

- a test of `__CUDA_ARCH__`, or of a macro that depends on it, in a host
  function, where it comes out the same whatever the GPU is;
- a launch that only the device pass sees, and which so never happens;
- a kernel, or an instance of one, that the host launches but the device pass
  does not compile, or the other way round;
- a kernel whose parameter types, or a device variable whose type, differ
  between the passes;
- a launch size or an argument whose value differs between the passes.

## Example

```cuda
void reduce(float *data) {
#if __CUDA_ARCH__ >= 800  // Always false here.
  fastReduce<<<1, 256>>>(data);
#endif
}
```

## The way out

In host code, ask the GPU at run time, with `cudaDeviceGetAttribute` and
`cudaDevAttrComputeCapabilityMajor`. Keep `__CUDA_ARCH__` inside the bodies of
device functions. To ask whether nvcc is the compiler, test `__CUDACC__`.

## What it leaves alone

- Any test inside a kernel, or a `__device__` or `__host__ __device__` function.
- `#ifndef __CUDA_ARCH__` around host code, when the other branch is a stub.
- `#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800`, which provides for the
  host.
- A test that guards only `#error` or `static_assert`.
- A class whose layout differs, which belongs to cuda-type-size-mismatch.
)";

class ArchInHostCode : public Rule {
public:
  ArchInHostCode()
      : Rule({.Name = "cuda-arch-in-host-code",
              .Summary = "Host code, or something that the host and the device "
                         "must agree on, depends on __CUDA_ARCH__.",
              .Page = Page}) {}

  void checkUnit(const Unit &U, Reporter &Report) const override {
    if (U.Devices.empty() || !U.SeparateHost)
      return;
    checkHostErrors(U, Report);
    checkLostLaunches(U, checkHostBranches(U, Report), Report);
    checkEntities(U, Report);
  }

  void checkHost(const HostRun &Run, Reporter &Report) const override {
    checkLaunchValues(Run, Report);
  }
};

const RegisterRule<ArchInHostCode> Registered;

} // namespace
} // namespace cudatidy
