#include "Registry.h"
#include "support/HostNotes.h"

namespace cudatidy {
namespace {

constexpr llvm::StringLiteral Page = R"(## What it reports

A kernel that is given a PyTorch tensor's memory and launched on the default
stream. PyTorch orders its own work on the *current* stream. That is the default
one until a caller uses `torch.cuda.stream` or captures a CUDA graph; then nothing
orders the kernel after the tensor's producer, or before its consumer.

## Example

```cuda
void scale(torch::Tensor x) {
  scaleKernel<<<blocks, 256>>>(x.data_ptr<float>(), x.numel());
}
```

## The way out

Include `<ATen/cuda/CUDAContext.h>`, and launch with
`<<<blocks, 256, 0, at::cuda::getCurrentCUDAStream()>>>`.

## What it leaves alone

- A stream that the code is handed or creates.
- A launch with `cudaDeviceSynchronize` both before and after it.
)";

/// A tensor's memory that \p Value leads to, itself or as a member of a struct.
const Object *tensorIn(Term Value, bool InMembers = true) {
  for (const Target &T : targetsOf(Value)) {
    if (!T.Pointee || T.Pointee->OfTensor) {
      if (T.Pointee)
        return T.Pointee;
      continue;
    }
    for (const Cell &Held : llvm::make_second_range(T.Pointee->Held.Cells))
      if (const Object *Found = InMembers && Held.Type.Kind == Scalar::Pointer
                                    ? tensorIn(Held.Value, false)
                                    : nullptr)
        return Found;
  }
  return nullptr;
}

bool isFencedIn(const HostRun &Run, const Launch &Site) {
  bool Before = false, After = false;
  for (const Wait *Waits : Run.Events.of<Wait>())
    (Waits->Index < Site.Index ? Before : After) |= !Waits->For;
  return Before && After;
}

class FrameworkStream : public Rule {
public:
  FrameworkStream()
      : Rule({.Name = "cuda-framework-stream",
              .Summary = "A kernel works on a PyTorch tensor, but not on "
                         "PyTorch's current stream.",
              .Page = Page}) {}

  void checkHost(const HostRun &Run, Reporter &Report) const override {
    for (const Launch *Site : Run.Events.of<Launch>()) {
      const Object *Tensor = nullptr;
      for (const Term Argument : Site->Arguments)
        Tensor = Tensor ? Tensor : tensorIn(Argument);
      if (!Tensor || !Site->Stream.constant() || isFencedIn(Run, *Site) ||
          Report.hasReported(Site->At) || !findPath(Run, *Site))
        continue;
      FindingBuilder Finding = Report.report(
          Level::Warning, Site->At,
          formatv("{0} is given the tensor{1} on the default stream, so it is "
                  "out of order whenever PyTorch's current stream is another",
                  actorOf(*Site),
                  Tensor->Name.empty() ? "'s memory" : " " + Tensor->quoted()));
      noteCalls(Finding, *Site);
      Finding.note(Site->At, "pass at::cuda::getCurrentCUDAStream() as the "
                             "launch's fourth parameter");
    }
  }
};

const RegisterRule<FrameworkStream> Registered;

} // namespace
} // namespace cudatidy
