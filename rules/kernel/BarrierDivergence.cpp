#include "Registry.h"
#include "support/Notes.h"

namespace cudatidy {
namespace {

constexpr llvm::StringLiteral Page = R"(## What it reports

A block barrier that some threads reach while others pass it by and go on to
access memory, to another barrier, or to the next round of its loop. The block may then hang, or pair up the wrong
barriers. `__syncthreads()`, its voting forms, a block's `sync()` and CUB's block
collectives all count, in helpers too.

## Example

```cuda
if (t < s) {
  partial[t] += partial[t + s];
  __syncthreads();  // Threads from s up skip it.
}
```

## The way out

Move the barrier out of the branch, so that only the work is conditional. Give a
loop that holds a barrier the same number of rounds in every thread.

## What it leaves alone

- Threads that have returned, or that do nothing more: a barrier does not wait for
  a thread that has ended.
- A condition that is the same for the whole block under this launch.
)";

class BarrierDivergence : public Rule {
public:
  BarrierDivergence()
      : Rule({.Name = "cuda-barrier-divergence",
              .Summary =
                  "Some threads of a block skip a barrier and go on working.",
              .Page = Page}) {}

  void checkKernel(const KernelRun &Run, Reporter &Report) const override {
    for (const Fault *F :
         firstForEachObject(Run.faults({Fault::Kind::SkippedBarrier}))) {
      const std::string Skipper = threadText(*F->World, F->OtherThread);
      reportFault(
          Report, Run, *F,
          formatv("{0} waits at this barrier, but {1} skips it and goes on",
                  threadText(*F), Skipper))
          .note(F->Other->At, Skipper + " goes on to here")
          .note(F->At->At,
                "let every thread of the block reach the barrier, and "
                "make only the work conditional");
    }
  }
};

const RegisterRule<BarrierDivergence> Registered;

} // namespace
} // namespace cudatidy
