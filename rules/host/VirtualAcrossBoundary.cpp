#include "Registry.h"
#include "support/HostNotes.h"

namespace cudatidy {
namespace {

constexpr llvm::StringLiteral Page = R"(## What it reports

An object with virtual functions points to the table of the side that constructed
it. The rule reports a virtual call in a kernel on an object that the host built,
whether it was copied, passed by value or placed in managed memory, and a virtual
call on the host on an object that a kernel built.

## Example

```cuda
Circle circle(2.0f);
cudaMemcpy(shape, &circle, sizeof(Circle), cudaMemcpyHostToDevice);
measure<<<1, 1>>>(shape);  // Calls shape->area().
```

## The way out

Construct the object on the side that calls it, with `new` in a kernel. Or pass
plain data, and dispatch with a template or a tag.

## What it leaves alone

- Calls that are not virtual, or whose target is known when compiling.
- Reading the object's data members.
)";

void reportCall(const IndirectCall &Call, const Launch *Site,
                Reporter &Report) {
  FindingBuilder Finding = Report.report(
      Level::Error, Call.At,
      formatv("the {0} calls the virtual function '{1}' on a '{2}' that the "
              "{3} built",
              Site ? "kernel" : "host", Call.Virtual->getNameAsString(),
              Call.Code->Name, Site ? "host" : "device"));
  noteCalls(Finding, Call);
  if (Site)
    Finding.note(Site->At, "the object arrives with this launch");
  Finding.note(
      Call.At,
      "construct the object on the side that calls it, or pass plain data");
}

class VirtualAcrossBoundary : public Rule {
public:
  VirtualAcrossBoundary()
      : Rule({.Name = "cuda-virtual-across-boundary",
              .Summary = "A virtual function is called on an object that the "
                         "other side built.",
              .Page = Page}) {}

  void checkHost(const HostRun &Run, Reporter &Report) const override {
    for (const IndirectCall *Call : Run.Events.of<IndirectCall>())
      if (Call->Virtual && Call->Code->OnDevice && findPath(Run, *Call))
        reportCall(*Call, nullptr, Report);
  }

  void checkKernel(const KernelRun &Run, Reporter &Report) const override {
    for (const IndirectCall *Call : Run.Code.Events.of<IndirectCall>())
      if (Call->Virtual && !Call->Code->OnDevice && Run.scenarioWith(*Call))
        reportCall(*Call, &Run.Site, Report);
  }
};

const RegisterRule<VirtualAcrossBoundary> Registered;

} // namespace
} // namespace cudatidy
