#include "Registry.h"
#include "support/Notes.h"

namespace cudatidy {
namespace {

constexpr llvm::StringLiteral Page = R"(## What it reports

A read or an atomic update of a shared slot that no thread of the block has
written. Shared memory starts with whatever an earlier block left in it.

## Example

```cuda
__shared__ int counts[26];
atomicAdd(&counts[letter], 1);  // Never cleared.
```

## The way out

Have the block write every slot, in a loop that strides by `blockDim.x`, and wait
at a barrier. Threads past the end of the data should store a neutral value instead
of returning.

## What it leaves alone

- A value that is read and then discarded.
- An array that is written at indices from data, by a library, or by inline PTX
  that is not understood.
- An array that a larger block would fill: see cuda-shared-size-mismatch.
)";

class UninitializedShared : public Rule {
public:
  UninitializedShared()
      : Rule({.Name = "cuda-uninitialized-shared",
              .Summary =
                  "Shared memory is read before any thread has written it.",
              .Page = Page}) {}

  void checkKernel(const KernelRun &Run, Reporter &Report) const override {
    for (const Fault *F :
         firstForEachObject(Run.faults({Fault::Kind::Uninitialised}))) {
      if (isSharedSizeFault(Run, *F))
        continue;
      const Access &A = F->access();
      reportFault(Report, Run, *F,
                  formatv("{0} {1} {2}, which no thread has written",
                          threadText(*F), verbOf(A), elementText(A, F->Value)))
          .note(A.Target->Origin,
                "write every slot that is read, then wait at a barrier");
    }
  }
};

const RegisterRule<UninitializedShared> Registered;

} // namespace
} // namespace cudatidy
