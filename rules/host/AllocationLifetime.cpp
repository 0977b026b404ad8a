#include "Registry.h"
#include "host/lifetime/Parts.h"

namespace cudatidy {
namespace {

constexpr llvm::StringLiteral Page = R"(## What it reports

For CUDA's memory, arrays, textures, streams, events and graphs, and for the handles
of its libraries:

- a use before it is allocated or created, or after it is released, by
  `cudaDeviceReset` too;
- a use on one stream that nothing orders after `cudaMallocAsync`, or before
  `cudaFreeAsync`, on another;
- a callback whose data may be gone by the time that it runs;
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
    const Graphs Recordings = graphsOf(Run);
    const Releases Released = releasesOf(Run, Recordings);
    checkReleases(Run, Released, Report);
    checkUses(Run, Recordings, Released, Report);
    checkOrder(Run, Report);
    checkLeaks(Run, Released, Report);
  }
};

const RegisterRule<AllocationLifetime> Registered;

} // namespace
} // namespace cudatidy
