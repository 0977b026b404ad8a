#include "Registry.h"
#include "support/Notes.h"

namespace cudatidy {
namespace {

constexpr llvm::StringLiteral Page = R"(## What it reports

All `extern __shared__` arrays of a kernel start at the same address. The rule
reports a read through one of them that no longer finds what was stored through
it, because a store through another has replaced those bytes.

## Example

```cuda
extern __shared__ float re[];
extern __shared__ float im[];
re[t] = z.x;
im[t] = z.y;  // The same bytes as re[t].
```

## The way out

Declare one array, and point into it: `float *im = re + blockDim.x;`. Pass the
bytes of both parts in the launch.

## What it leaves alone

- Arrays that are used at offsets that do not overlap.
- One that is used after the other is finished with.
- One that is a deliberate view of the other's data.
)";

class ExternSharedAlias : public Rule {
public:
  ExternSharedAlias()
      : Rule({.Name = "cuda-extern-shared-alias",
              .Summary = "Two extern __shared__ arrays are used as if they were separate.",
              .Page = Page}) {}

  void checkKernel(const KernelRun &Run, Reporter &Report) const override {
    for (const Fault *F : firstForEachObject(Run.faults({Fault::Kind::Aliased}))) {
      const Access &A = F->access();
      const auto &Store = llvm::cast<Access>(*F->Other);
      reportFault(Report, Run, *F,
                  formatv("{0} reads {1}, but a store to {2} has replaced it: both "
                          "arrays start at the same address",
                          threadText(*F), elementText(A, F->Value),
                          elementText(Store, F->Value)))
          .note(Store.At, "it is replaced here")
          .note(Store.Target->Origin, "declare one array, and make " +
                                          Store.Target->quoted() +
                                          " a pointer past the first part");
    }
  }
};

const RegisterRule<ExternSharedAlias> Registered;

} // namespace
} // namespace cudatidy
