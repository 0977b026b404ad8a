#include "Registry.h"
#include "support/Notes.h"

namespace cudatidy {
namespace {

constexpr llvm::StringLiteral Page = R"(## What it reports

A load, store or atomic in a kernel whose address is not a multiple of its type's
alignment, in some thread. The GPU then stops with "misaligned address", or
silently drops the low bits. The offset may come from the kernel's own index,
from the pointer that the launch passes, from carving up a buffer, or from a
member of a packed struct. An mbarrier needs 8 bytes of alignment, a bulk copy 16
for both addresses and for its size, and a tensor copy 128 in shared memory.

Where a pointer's own alignment is not known, the rule reports only threads whose
addresses cannot both be aligned.

## Example

```cuda
extern __shared__ float weights[];
double *sums = reinterpret_cast<double *>(weights + 27);  // Byte 108.
sums[threadIdx.x] = 0;
```

## The way out

Round the offset up to the alignment, or put the widest elements first. To read a
slice that may start anywhere, handle its first elements one by one, or copy the
bytes with `memcpy`.

## What it leaves alone

- A pointer of unknown alignment, and an offset that is an unknown size.
- An address that is tested or rounded first.
- The start of an array, which is taken to be aligned for any view of it.
)";

class MisalignedCast : public Rule {
public:
  MisalignedCast()
      : Rule({.Name = "cuda-misaligned-cast",
              .Summary = "An access is at an address that is not a multiple of "
                         "its alignment.",
              .Page = Page}) {}

  void checkKernel(const KernelRun &Run, Reporter &Report) const override {
    if (const auto Odd = Run.faults({Fault::Kind::BadLength}); !Odd.empty())
      reportFault(
          Report, Run, *Odd.front(),
          formatv("{0} copies {1} bytes in bulk, which is no multiple of 16",
                  threadText(*Odd.front()), grouped(Odd.front()->Value)))
          .note(Odd.front()->At->At,
                "pad the size, or copy the rest with ordinary accesses");
    for (const Fault *F : firstForEachObject(Run.faults(
             {Fault::Kind::Misaligned, Fault::Kind::UnevenlyAligned}))) {
      const Access &A = F->access();
      std::string Message = formatv(
          "{0} needs {1}-byte alignment, but {2} {3} it at byte {4} of {5}",
          A.Type.bytes() == A.Width && !A.Length ? "'" + A.Type.name() + "'"
                                                 : "this instruction's operand",
          A.Alignment, threadText(*F), verbOf(A), grouped(F->Value),
          A.Target->quoted());
      if (F->Is == Fault::Kind::UnevenlyAligned)
        Message +=
            formatv(" and {0} at byte {1}",
                    threadText(*F->World, F->OtherThread), grouped(F->Limit));
      reportFault(Report, Run, *F, Message)
          .note(A.At,
                formatv("make the offset a multiple of {0} bytes, or access "
                        "narrower elements",
                        A.Alignment));
    }
  }
};

const RegisterRule<MisalignedCast> Registered;

} // namespace
} // namespace cudatidy
