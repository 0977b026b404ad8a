#include "Registry.h"
#include "support/Notes.h"

namespace cudatidy {
namespace {

constexpr llvm::StringLiteral Page = R"(## What it reports

Shared memory whose size and the launch disagree:

- an array that is too small for the threads of the block;
- an array that is larger than the block fills, and is read in full;
- dynamic shared memory whose bytes are missing from the launch, are too few, or
  are counted in elements;
- a block collective of CUB that is made for another number of threads.

Every block size that can reach the launch is checked, and every target where the
size depends on `__CUDA_ARCH__`.

## Example

```cuda
__global__ void reverse(int *data) {
  __shared__ int stage[128];
  stage[threadIdx.x] = data[threadIdx.x];
}
reverse<<<1, 256>>>(data);
```

## The way out

Take the array's size and the block's from one constant or template parameter.
If the block is chosen at run time, use `extern __shared__` and pass
`threads * sizeof(T)` as the third argument of the launch.

## What it leaves alone

- An index that is guarded.
- An oversized array whose spare slots are never read, or read and discarded.
- A block size that is not known, if some size fits.
)";

void reportTooSmall(const KernelRun &Run, const Fault &F, Reporter &Report) {
  const Access &A = F.access();
  const std::string Does =
      formatv("{0} {1} {2}", threadText(F), verbOf(A), elementText(A, F.Value));
  if (!A.Target->DynamicBase) {
    reportFault(
        Report, Run, F,
        formatv("{0}, but the array has {1} and the block has {2} threads",
                Does, capacityText(A, F.Limit), extentsText(F.World->Block)))
        .note(A.Target->Origin,
              "size the array for the largest block, make the size a template "
              "parameter, or use dynamic shared memory");
    return;
  }
  reportFault(
      Report, Run, F,
      formatv("{0}, but the launch gives {1} bytes of dynamic shared memory",
              Does, grouped(F.Limit)))
      .note(Run.Site.At,
            formatv("the launch's third argument is in bytes, and this access "
                    "alone needs {0}",
                    grouped(F.Value + F.Width)));
}

void reportTooLarge(const KernelRun &Run, const Fault &F, Reporter &Report) {
  const Access &A = F.access();
  reportFault(Report, Run, F,
              formatv("{0} {1} {2}, but a block of {3} threads fills only {4}",
                      threadText(F), verbOf(A), elementText(A, F.Value),
                      extentsText(F.World->Block), capacityText(A, F.Limit)))
      .note(A.Target->Origin,
            "launch as many threads as the array is meant for, "
            "or bound its use by blockDim");
}

void checkCollectives(const KernelRun &Run, Reporter &Report) {
  for (const Barrier *Collective : Run.Code.Events.of<Barrier>()) {
    const Scenario *World =
        Collective->Suits == Range() ? nullptr : Run.scenarioWith(*Collective);
    if (!World || Collective->Suits.contains(volume(World->Block)) ||
        llvm::any_of(Run.Site.Block, [&](Term Extent) {
          return !chosen(Extent, World->Case).constant();
        }))
      continue;
    FindingBuilder Finding = Report.report(
        World->Case.isTrue() ? Level::Error : Level::Warning, *Collective,
        formatv("the collective is made for {0} threads, but the block has {1}",
                Collective->Suits.High, extentsText(World->Block)));
    noteCalls(Finding, *Collective);
    noteLaunch(Finding, Run, *World, *Collective);
    Finding.note(Collective->At, "take its template argument and the block's "
                                 "size from one constant");
    return;
  }
}

class SharedSizeMismatch : public Rule {
public:
  SharedSizeMismatch()
      : Rule({.Name = "cuda-shared-size-mismatch",
              .Summary = "Shared memory does not fit the launch.",
              .Page = Page}) {}

  void checkKernel(const KernelRun &Run, Reporter &Report) const override {
    checkCollectives(Run, Report);
    std::vector<const Fault *> Faults =
        Run.faults({Fault::Kind::OutOfBounds, Fault::Kind::Uninitialised});
    llvm::erase_if(Faults,
                   [&](const Fault *F) { return !isSharedSizeFault(Run, *F); });
    for (const Fault *F : firstForEachObject(Faults))
      (F->Is == Fault::Kind::OutOfBounds ? reportTooSmall
                                         : reportTooLarge)(Run, *F, Report);
  }
};

const RegisterRule<SharedSizeMismatch> Registered;

} // namespace
} // namespace cudatidy
