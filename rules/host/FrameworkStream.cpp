#include "Registry.h"
#include "support/HostNotes.h"

namespace cudatidy {
namespace {

constexpr llvm::StringLiteral Page = R"(## What it reports

A kernel that is given the memory of a tensor of PyTorch, tvm-ffi or DLPack, and is
launched on the default stream. PyTorch orders its own work on the *current* stream. That is the default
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
              .Summary = "A kernel works on a framework's tensor, but not on "
                         "the framework's current stream.",
              .Page = Page}) {}

  void checkHost(const HostRun &Run, Reporter &Report) const override {
    for (const Launch *Site : Run.Events.of<Launch>()) {
      const Object *Tensor = tensorOf(*Site);
      if (!Tensor || !Site->Stream.constant() || isFencedIn(Run, *Site) ||
          Report.hasReported(Site->At) || !findPath(Run, *Site))
        continue;
      FindingBuilder Finding = Report.report(
          Level::Warning, Site->At,
          formatv(
              "{0} is given the tensor{1} on the default stream, so it is "
              "out of order whenever the framework's current stream is another",
              actorOf(*Site),
              Tensor->Name.empty() ? "'s memory" : " " + Tensor->quoted()));
      noteCalls(Finding, *Site);
      Finding.note(Site->At, "launch it on that stream, which in PyTorch is "
                             "at::cuda::getCurrentCUDAStream()");
    }
  }
};

const RegisterRule<FrameworkStream> Registered;

} // namespace
} // namespace cudatidy
