#include "Registry.h"
#include "host/bytecount/Parts.h"
#include "support/Arguments.h"

namespace cudatidy {
namespace {

constexpr llvm::StringLiteral Page = R"(## What it reports

- A count of elements where bytes are meant, in an allocation, a copy, a fill or the
  width of a 2D or 3D copy.
- `sizeof(T) * a + b`, where only the first term is scaled.
- The wrong `sizeof`: that of another type, or of the pointer.
- A copy or a fill that runs past either buffer, in the runtime or the driver API.
- A copy that does not fit its array or its pitch, and a texture or a range of Thrust
  or CUB that does not fit its buffer.
- `cudaMemset` with its value and count swapped, or with a value that is meant for
  whole elements.
- Temporary storage for CUB that is smaller than CUB is told, and a CUB algorithm
  that is only ever asked for that size.

Sizes are compared as formulas, so a mistake is found for any `n`.

## Example

```cuda
std::vector<float> result(n);
cudaMemcpy(result.data(), device, result.size(), cudaMemcpyDeviceToHost);
```

## The way out

Multiply the whole count by the size of one element, best as `sizeof(*pointer)`.
`--fix` adds a missing `sizeof` and corrects a wrong one. To set elements to
anything but a repeated byte, use a kernel or `thrust::fill`.

## What it leaves alone

- Partial copies whose count is in bytes.
- Buffers of bytes.
)";

class ByteCountRule : public Rule {
public:
  ByteCountRule()
      : Rule({.Name = "cuda-byte-count",
              .Summary = "A size in bytes is wrong.",
              .Page = Page}) {}

  void checkHost(const HostRun &Run, Reporter &Report) const override {
    checkTransfers(Run, Report);
    checkTemporaryStorage(Run, Report);
    for (const DeviceCall *Work : Run.Events.of<DeviceCall>())
      if (!isLibraryCall(*Work) && !Report.hasReported(Work->At))
        checkArguments(Run, *Work, Report);
  }

  void checkKernel(const KernelRun &Run, Reporter &Report) const override {
    checkAllocationSizes(Run, Report);
  }
};

const RegisterRule<ByteCountRule> Registered;

} // namespace
} // namespace cudatidy
