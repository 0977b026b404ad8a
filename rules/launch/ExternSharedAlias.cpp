#include "Registry.h"
#include "support/Notes.h"

namespace cudatidy {
namespace {

constexpr llvm::StringLiteral Page = R"(## What it reports

All `extern __shared__` arrays of a kernel start at the same address. The rule
reports a store through one of them that replaces what was stored through another,
and is later read through it.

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
              .Summary = "Two extern __shared__ arrays are used as if they "
                         "were separate.",
              .Page = Page}) {}

  void checkKernel(const KernelRun &Run, Reporter &Report) const override {
    for (const Fault *F :
         firstForEachObject(Run.faults({Fault::Kind::Aliased}))) {
      const Access &A = F->access();
      const auto &Store = llvm::cast<Access>(*F->Other);
      Fault AtStore = *F;
      AtStore.At = &Store;
      reportFault(
          Report, Run, AtStore,
          formatv("this store to {0} replaces {1}, which is still needed: both "
                  "arrays start at the same address",
                  elementText(Store, F->Value), elementText(A, F->Value)))
          .note(A.At, threadText(*F) + " reads it here")
          .note(Store.Target->Origin, "declare one array, and make " +
                                          Store.Target->quoted() +
                                          " a pointer past the first part");
    }
  }
};

const RegisterRule<ExternSharedAlias> Registered;

} // namespace
} // namespace cudatidy
