#include "Registry.h"
#include "language/typesize/Parts.h"

#include "llvm/ADT/StringExtras.h"

namespace cudatidy {
namespace {

constexpr llvm::StringLiteral Page = R"(## What it reports

Data that the host and the device size or lay out differently:

- `long double` in a kernel's arguments or a device variable, which the device
  reads as a `double`; as a warning, one that only device code uses;
- a class that reaches a kernel or a device variable, by value, by pointer or
  inside another, and whose members depend on `__CUDA_ARCH__`;
- a buffer that is filled as one width and read as another;
- a `cudaLaunchKernel` argument that is not the size of its parameter;
- a kernel, or a function of a CUDA file, whose caller in another file has other
  parameters for it, or another layout for a class that it takes.

As warnings, what breaks only on Windows, where `long` has 32 bits and the host
compiler lays classes out its own way:

- a pointer to `long` used as one to `int64_t` or `long long`, or the reverse;
- `data_ptr<long>()` and the like, where the template exists for `int64_t`;
- a `long` that is shifted by 32 or more, or given a 64-bit constant, in device
  code or on its way to a kernel;
- a class that crosses to the device and has virtual functions, a virtual base,
  several empty bases or a pointer to member.

## Example

```cuda
struct Particle {
#ifndef __CUDA_ARCH__
  const char *name;  // Moves 'mass' by 8 bytes, on the host only.
#endif
  float mass;
};
__global__ void drift(Particle *particles);
```

## The way out

Share only types that have one definition, with members of fixed width:
`double`, `int64_t`, `uint64_t`.

## What it leaves alone

- `long` used the same way on both sides, and `long double` on the host.
- `size_t`, `int64_t` and the like, and a typedef chosen for each platform.
- `long` in a file that has `static_assert(sizeof(long) == 8)`.
- Deliberate byte and vector views of a buffer.
- A class that differs between the sides but stays on one of them.
)";

constexpr RuleOption Options[] = {
    {"Platforms", "linux;windows",
     "The systems that the project is built for, separated by semicolons. "
     "Leave out 'windows' to turn off the warnings about it."}};

bool targetsWindows(const Reporter &Report) {
  llvm::SmallVector<llvm::StringRef> Names;
  llvm::SplitString(Report.option("Platforms"), Names, ";, ");
  return llvm::any_of(Names, [](llvm::StringRef Name) {
    return Name.equals_insensitive("windows");
  });
}

class TypeSizeMismatch : public Rule {
public:
  TypeSizeMismatch()
      : Rule({.Name = "cuda-type-size-mismatch",
              .Summary = "The host and the device size or lay out the same "
                         "data differently.",
              .Page = Page,
              .Options = Options}) {}

  void checkUnit(const Unit &U, Reporter &Report) const override {
    const bool Windows = targetsWindows(Report);
    for (const View &V : U.Devices) {
      const DeviceCode Code(V);
      const std::vector<SharedData> Data = sharedData(V);
      checkLongDouble(V, Code, Data, Report);
      if (&V != &U.host())
        checkLayouts(U.host(), V, Data, Report);
      if (!Windows)
        continue;
      checkMsvcLayouts(V, Code, Data, Report);
      checkPlainLong(V, Code.ownFunctions(), Report);
    }
    if (Windows && U.SeparateHost)
      checkPlainLong(*U.SeparateHost, {}, Report);
  }

  void checkMisfit(const ForeignCall &Foreign,
                   const clang::FunctionDecl &Definition,
                   Reporter &Report) const override {
    checkCaller(Foreign, Definition, Report);
  }

  void checkHost(const HostRun &Run, Reporter &Report) const override {
    checkLaunchData(Run, Report);
    if (targetsWindows(Report))
      checkLongBuffers(Run, Report);
  }
};

const RegisterRule<TypeSizeMismatch> Registered;

} // namespace
} // namespace cudatidy
