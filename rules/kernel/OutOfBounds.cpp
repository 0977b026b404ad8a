#include "Registry.h"
#include "support/Notes.h"

namespace cudatidy {
namespace {

constexpr llvm::StringLiteral Page = R"(## What it reports

An access by some thread before the start or past the end of a buffer that the
host allocated, a device, constant or local array, or an array in a struct. Sizes
may be run-time values: if the grid is rounded up, a size that does not fill the
last block is tried too. A test on data does not excuse an index that is wrong
whatever the data.

## Example

```cuda
__global__ void relu(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= n) x[i] = fmaxf(x[i], 0);  // x[n] is past the end.
}
```

## The way out

Guard the last element that each thread touches, against the buffer's own length.

## What it leaves alone

- A grid that fits the data exactly, with no guard.
- A buffer whose size is out of sight, and an index or a bound that is data.
- A neighbour's element in global memory, where a flag in the data guards it.
- Shared memory that does not suit the block: see cuda-shared-size-mismatch.
)";

class OutOfBounds : public Rule {
public:
  OutOfBounds()
      : Rule({.Name = "cuda-out-of-bounds",
              .Summary =
                  "A thread accesses memory outside its allocation or array.",
              .Page = Page}) {}

  void checkKernel(const KernelRun &Run, Reporter &Report) const override {
    std::vector<const Fault *> Faults =
        Run.faults({Fault::Kind::OutOfBounds, Fault::Kind::OutOfMember});
    // An array that is too small for the block is overrun wherever it is used.
    llvm::DenseSet<const Object *> TooSmall;
    for (const Fault *F : Faults)
      if (F->Is == Fault::Kind::OutOfBounds && isSharedSizeFault(Run, *F))
        TooSmall.insert(F->target());
    llvm::erase_if(Faults, [&](const Fault *F) {
      return Report.isBlamed(F->target()->Origin) ||
             TooSmall.contains(F->target());
    });
    // One missing guard overruns every buffer that is used under it.
    llvm::DenseSet<std::pair<Term, int64_t>> Guards;
    for (const Fault *F : firstForEachObject(Faults)) {
      const Access &A = F->access();
      if (!Guards.insert({A.Guard, F->Thread}).second)
        continue;
      std::string Message = formatv("{0} {1} ", threadText(*F), verbOf(A));
      if (F->Is == Fault::Kind::OutOfMember)
        Message += formatv("byte {0} of the member '{1}', which has {2} bytes",
                           F->Value, A.Member.Decl->getNameAsString(),
                           grouped(F->Limit));
      else if (F->Value < 0)
        Message += elementText(A, F->Value) + ", before its start";
      else if (F->Value < F->Limit)
        Message +=
            formatv("{0} bytes from {1} on, but it has {2}", grouped(F->Width),
                    elementText(A, F->Value), capacityText(A, F->Limit));
      else
        Message += formatv("{0}, but it has {1}", elementText(A, F->Value),
                           capacityText(A, F->Limit));
      FindingBuilder Finding = reportFault(Report, Run, *F, Message);
      Finding.note(Finding.frameOf(A).At,
                   "guard or correct the index, or make the memory larger");
    }
  }
};

const RegisterRule<OutOfBounds> Registered;

} // namespace
} // namespace cudatidy
