#include "Registry.h"
#include "support/Notes.h"

namespace cudatidy {
namespace {

constexpr llvm::StringLiteral Page = R"(## What it reports

Two atomics on the same memory, where the scope of one leaves the other's thread
out. They are then no more atomic than plain updates.

| Scope | Spelt | Leaves out |
|---|---|---|
| block | `atomicAdd_block` and its siblings, `cuda::thread_scope_block`, `.cta` | every other block, even of the cluster |
| cluster | `.cluster` | the blocks of other clusters |

## Example

```cuda
__global__ void tally(int *total) { atomicAdd_block(total, 1); }
tally<<<64, 128>>>(total);
```

## The way out

Use the scope of the device.

## What it leaves alone

- A block's own slice of global memory, and an index that is loaded from memory.
- A fence of too narrow a scope before a flag, which leaves a race: see
  cuda-data-race.
)";

using Kind = Fault::Kind;

class AtomicScope : public Rule {
public:
  AtomicScope()
      : Rule({.Name = "cuda-atomic-scope",
              .Summary = "An atomic's scope leaves out the other thread that "
                         "updates the same memory.",
              .Page = Page}) {}

  void checkKernel(const KernelRun &Run, Reporter &Report) const override {
    for (const Fault *F : firstForEachObject(Run.faults({Kind::NarrowScope}))) {
      const Access &Narrow = std::min(
          F->access(), llvm::cast<Access>(*F->Other),
          [](const Access &A, const Access &B) { return A.Scope < B.Scope; });
      FindingBuilder Finding = reportConflict(
          Report, Run, *F,
          formatv("{0} and {1} both update {2}, with an atomic "
                  "that is one only within its {3}",
                  threadText(*F), otherThreadText(*F),
                  elementText(F->access(), F->Value),
                  Narrow.Scope == Reach::Block ? "block" : "cluster"),
          otherThreadText(*F) + " updates it here");
      Finding.note(Finding.frameOf(Narrow).At,
                   "give this atomic the scope of the device");
    }
  }
};

const RegisterRule<AtomicScope> Registered;

} // namespace
} // namespace cudatidy
