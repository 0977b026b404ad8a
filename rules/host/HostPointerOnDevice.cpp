#include "Registry.h"
#include "support/HostNotes.h"

namespace cudatidy {
namespace {

constexpr llvm::StringLiteral Page = R"(## What it reports

A launch whose kernel reads or writes the host's stack, heap or static memory. The
pointer may be an argument, a member of a struct, an entry of a table, a reference
or a lambda's capture. Likewise the ranges, functors and temporary storage of a
Thrust or CUB algorithm that runs on the device, and the buffers of a texture or of
a [library's call](../libraries.md).

A pointer from out of sight counts as the host's if it is uploaded to a buffer and
then passed to the kernel in that buffer's place.

## Example

```cuda
std::vector<float> x(n);
scale<<<blocks, 256>>>(x.data(), n);
```

## The way out

Copy the data to memory from `cudaMalloc`, or allocate it with `cudaMallocManaged`.
An array parameter is a pointer: to pass a small array by value, wrap it in a
struct. In a lambda, capture by value, and copy members to locals first.

## What it leaves alone

- Managed, pinned and registered memory.
- A pointer that the kernel only carries, and never dereferences.
)";

constexpr RuleOption Options[] = {
    {"PageableAccess", "false",
     "Set to true where the GPU reaches all host memory, as on Grace Hopper or "
     "with HMM. The rule then reports nothing."}};

bool reachesAllMemory(const Reporter &Report) {
  return Report.option("PageableAccess").equals_insensitive("true");
}

/// The upload whose source \p O is, if the launch does not get its destination.
const Copy *bypassedUpload(const KernelRun &Run, const Object &O) {
  const Copy *Found = nullptr;
  for (const Copy *Moved : Run.Host.Events.of<Copy>()) {
    const Object *To = soleObject(Moved->To.Pointer);
    if (Moved->Index > Run.Site.Index || statedDirection(*Moved) != ToDevice ||
        soleObject(Moved->From.Pointer) != &O || !To ||
        To->Where != Space::Device)
      continue;
    if (llvm::any_of(Run.Shape.Accesses,
                     [&](const Access *A) { return A->Target == To; }) ||
        !assuming(Moved->Guard, Run.Site.Guard).isTrue())
      return nullptr;
    Found = Moved;
  }
  return Found;
}

void noteWayOut(FindingBuilder &Finding, const KernelRun &Run,
                const Object &O) {
  for (const auto [Parameter, Argument] :
       llvm::zip(Run.Code.Kernel->parameters(), Run.Site.Arguments)) {
    if (soleObject(Argument) != &O)
      continue;
    if (Parameter->getOriginalType()->isArrayType()) {
      Finding.note(Place::of(*Parameter),
                   "an array parameter is a pointer; wrap the "
                   "array in a struct to pass it by value");
      return;
    }
    if (Parameter->getType()->isReferenceType()) {
      Finding.note(Place::of(*Parameter),
                   "a reference is a pointer; take it by value");
      return;
    }
  }
  Finding.note(Run.Site.At,
               "pass a copy in memory from cudaMalloc, or allocate it "
               "with cudaMallocManaged");
}

class HostPointerOnDevice : public Rule {
public:
  HostPointerOnDevice()
      : Rule({.Name = "cuda-host-pointer-on-device",
              .Summary = "A kernel dereferences ordinary host memory.",
              .Page = Page,
              .Options = Options}) {}

  void checkHost(const HostRun &Run, Reporter &Report) const override {
    if (reachesAllMemory(Report) || Run.Events.of<DeviceCall>().empty())
      return;
    for (const Use &U : usesOf(Run)) {
      if (!llvm::isa<DeviceCall>(U.By) || !U.Of || !U.Of->isPageable() ||
          (U.AsOperand && U.AsOperand->On != Operand::Side::Device) ||
          mayBeRegistered(Run, *U.Of, *U.By))
        continue;
      const std::optional<Witness> Found = findPath(Run, *U.By, U.When);
      if (!Found)
        continue;
      FindingBuilder Finding = reportAt(
          Report, *U.By, *Found,
          formatv("{0} runs on the device and {1} {2}, which is in {3}",
                  actorOf(*U.By), U.Writes ? "writes" : "reads", U.Of->quoted(),
                  describe(U.Of->Where)));
      noteOrigin(Finding, *U.Of);
      noteKernelUse(Finding, U);
      Finding.note(
          U.By->At,
          llvm::cast<DeviceCall>(U.By)->Of == Vendor::Thrust
              ? "give it device memory, such as a thrust::device_vector's"
              : "give it a copy in memory from cudaMalloc");
    }
  }

  void checkKernel(const KernelRun &Run, Reporter &Report) const override {
    if (reachesAllMemory(Report))
      return;
    llvm::DenseSet<const Object *> Seen;
    for (const Access *A : Run.Shape.Accesses) {
      const Object *O = A->Target;
      if (!O || A->How == Access::Mode::Opaque ||
          (!O->isPageable() && O->Where != Space::Unknown) ||
          !Run.scenarioWith(*A) || !Seen.insert(O).second)
        continue;
      const Copy *Upload = O->isPageable() ? nullptr : bypassedUpload(Run, *O);
      if (O->isPageable() ? mayBeRegistered(Run.Host, *O, Run.Site) : !Upload)
        continue;
      Witness Found = {.Case = Run.scenarioWith(*A)->Case};
      Found.assume(Assumption::HostChoice, !Found.Case.isTrue());
      Found.assume(Assumption::Unintended, Upload != nullptr);
      FindingBuilder Finding = reportAt(
          Report, Run.Site, Found,
          formatv("{0} {1} {2}, which is in {3}, out of the GPU's reach",
                  actorOf(Run.Site), verbOf(*A), O->quoted(),
                  Upload ? "host memory" : describe(O->Where)));
      noteOrigin(Finding, *O);
      if (Upload)
        Finding.note(Upload->At, "it is the host side of this copy, to " +
                                     soleObject(Upload->To.Pointer)->quoted());
      noteKernelUse(Finding, {.InKernel = A});
      noteWayOut(Finding, Run, *O);
      return;
    }
  }
};

const RegisterRule<HostPointerOnDevice> Registered;

} // namespace
} // namespace cudatidy
