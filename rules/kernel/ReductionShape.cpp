#include "Registry.h"
#include "support/Notes.h"

namespace cudatidy {
namespace {

constexpr llvm::StringLiteral Page = R"(## What it reports

A reduction through shared memory whose result leaves out some of the block's
values, or takes some twice. The usual cause is a halving loop under a block that is
not a power of two. Values are followed through shared memory, shuffles and loops, to
the one thread that stores the result.

## Example

```cuda
for (int half = blockDim.x / 2; half > 0; half /= 2) {  // 768, ..., 3, 1
  if (threadIdx.x < half) part[threadIdx.x] += part[threadIdx.x + half];
  __syncthreads();
}
```

## The way out

Launch a power of two, or start the loop at the next one and test that the partner
exists. `cub::BlockReduce` takes any block.

## What it leaves alone

- A minimum or maximum that takes a value twice.
- A reduction that a size or the data bounds, and one with several results a block.
- A kernel whose block is not known.
)";

class ReductionShape : public Rule {
public:
  ReductionShape()
      : Rule({.Name = "cuda-reduction-shape",
              .Summary = "A block's reduction drops some values, or counts "
                         "them twice.",
              .Page = Page}) {}

  void checkKernel(const KernelRun &Run, Reporter &Report) const override {
    for (const Fault *F :
         firstForEachObject(Run.faults({Fault::Kind::Miscounted}))) {
      FindingBuilder Finding = reportFault(
          Report, Run, *F,
          formatv(
              "the reduction of {0} takes in {1} values, but the block puts "
              "in {2}, so some are {3}",
              F->target()->quoted(), grouped(F->Value), grouped(F->Limit),
              F->Value < F->Limit ? "dropped" : "counted twice"));
      Finding.note(Finding.frameOf(*F->Other).At,
                   threadText(*F) + " stores the result here");
      Finding.note(Finding.frameOf(*F->At).At,
                   "launch a power of two, or start at the next one and test "
                   "that the partner exists");
    }
  }
};

const RegisterRule<ReductionShape> Registered;

} // namespace
} // namespace cudatidy
