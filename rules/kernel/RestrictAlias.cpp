#include "Registry.h"
#include "support/Notes.h"

namespace cudatidy {
namespace {

constexpr llvm::StringLiteral Page = R"(## What it reports

A launch that passes one buffer for two pointer parameters, at least one of them
`__restrict__`, where the kernel reads through one what it wrote through the other.
The compiler may move that read before the write, or serve it from a read-only
cache.

## Example

```cuda
__global__ void carry(const int *__restrict__ in, int *__restrict__ out) {
  for (int j = 1; j < 8; ++j) out[j] = in[j - 1] + in[j];
}
carry<<<1, 1>>>(data, data);
```

## The way out

Remove `__restrict__` from both parameters, or give the result a buffer of its own.

## What it leaves alone

- Parts of one buffer that do not overlap, and an overlap that is only read.
- An element that is read and then overwritten, as in an update in place.
- `__restrict__` on the parameters of a device function, and on members.
)";

class RestrictAlias : public Rule {
public:
  RestrictAlias()
      : Rule({.Name = "cuda-restrict-alias",
              .Summary = "A kernel reads through one __restrict__ parameter "
                         "what it wrote through another.",
              .Page = Page}) {}

  void checkKernel(const KernelRun &Run, Reporter &Report) const override {
    for (const Fault *F :
         firstForEachObject(Run.faults({Fault::Kind::Restricted}))) {
      const Access &Read = F->access();
      const auto &Write = llvm::cast<Access>(*F->Other);
      reportConflict(
          Report, Run, *F,
          formatv("{0} reads {1} through '{2}' after it is written through "
                  "'{3}', which __restrict__ rules out",
                  threadText(*F), elementText(Read, F->Value),
                  Read.Through->getName(), Write.Through->getName()),
          otherThreadText(*F) + " writes it here")
          .note(
              Place::of(*Read.Through),
              "remove __restrict__ from both parameters, or pass two buffers");
    }
  }
};

const RegisterRule<RestrictAlias> Registered;

} // namespace
} // namespace cudatidy
