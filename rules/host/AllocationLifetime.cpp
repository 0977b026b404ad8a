#include "Registry.h"
#include "host/lifetime/Parts.h"

namespace cudatidy {
namespace {

constexpr llvm::StringLiteral Page = R"(## What it reports

For CUDA's memory, streams and events:

- a use before it is allocated or created, or after it is released;
- a second release;
- a release by the wrong function, such as `free` for `cudaMalloc` or `cudaFree` for
  `cudaMallocHost`, or of a pointer into the middle;
- as a warning, memory that is lost in a loop, or when a function other than `main`
  returns.

## Example

```cuda
for (int frame = 0; frame < frames; ++frame) {
  cudaMalloc(&scratch, bytes);  // The last frame's is lost.
  denoise<<<grid, block>>>(image, scratch);
}
cudaFree(scratch);
```

## The way out

Release each allocation once, after its last use, with the function that matches;
`--fix` swaps `cudaFree` and `cudaFreeHost`, and replaces `free`. A class that owns
memory should be move-only.

## What it leaves alone

- Memory that is still held when the program ends, or gives up on an error.
- Memory whose pointer is returned, stored, or given to code out of sight.
- Releasing a null pointer.
)";

class AllocationLifetime : public Rule {
public:
  AllocationLifetime()
      : Rule({.Name = "cuda-allocation-lifetime",
              .Summary = "Memory, a stream or an event is used outside its "
                         "life, released wrongly, or lost.",
              .Page = Page}) {}

  void checkHost(const HostRun &Run, Reporter &Report) const override {
    const Releases Released = releasesOf(Run);
    checkReleases(Run, Released, Report);
    checkUses(Run, Released, Report);
    checkLeaks(Run, Released, Report);
  }
};

const RegisterRule<AllocationLifetime> Registered;

} // namespace
} // namespace cudatidy
