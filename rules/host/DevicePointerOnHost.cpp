#include "Registry.h"
#include "support/HostNotes.h"

namespace cudatidy {
namespace {

constexpr llvm::StringLiteral Page = R"(## What it reports

Host code that dereferences memory from `cudaMalloc`, from a Thrust device vector or
from `cudaGetSymbolAddress`: directly, through `memcpy`, `memset`, `fread` or
`fwrite`, or through an algorithm or container of the standard library. Thrust
takes a raw pointer to be the host's, unless it is given a device policy. A PyTorch
tensor counts once `TORCH_CHECK` has established `is_cuda()`.

## Example

```cuda
cudaMalloc(&count, sizeof(int));
tally<<<1, 256>>>(count);
printf("%d\n", *count);
```

## The way out

Copy the data with `cudaMemcpy`, or allocate it with `cudaMallocManaged`.

## What it leaves alone

- Pointer arithmetic, comparing pointers, and taking a member's address.
- Managed and pinned memory.
)";

class DevicePointerOnHost : public Rule {
public:
  DevicePointerOnHost()
      : Rule({.Name = "cuda-device-pointer-on-host",
              .Summary = "Host code reads or writes device memory.",
              .Page = Page}) {}

  void checkHost(const HostRun &Run, Reporter &Report) const override {
    llvm::DenseSet<const Object *> Reported;
    for (const Access *A : Run.Events.of<Access>()) {
      if (!A->Target || A->Target->Where != Space::Device ||
          Reported.contains(A->Target))
        continue;
      // The part of the guard that picks the object is a choice, not a given.
      Event Reached = *A;
      Reached.Guard = relativeTo(A->Guard, A->Aims);
      const std::optional<Witness> Found = findPath(Run, Reached, A->Aims);
      if (!Found)
        continue;
      if (Found->sure() != Certainty::Possible)
        Reported.insert(A->Target);
      FindingBuilder Finding =
          reportAt(Report, *A, *Found,
                   formatv("the host {0} {1}, which is in device memory",
                           verbOf(*A), A->Target->quoted()));
      noteOrigin(Finding, *A->Target);
      Finding.note(
          A->At, "go through a host copy with cudaMemcpy, or allocate it with "
                 "cudaMallocManaged");
    }
  }
};

const RegisterRule<DevicePointerOnHost> Registered;

} // namespace
} // namespace cudatidy
