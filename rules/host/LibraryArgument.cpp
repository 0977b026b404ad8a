#include "Registry.h"
#include "support/Arguments.h"

namespace cudatidy {
namespace {

constexpr llvm::StringLiteral Page = R"(## What it reports

An argument of cuBLAS, cuFFT, cuRAND, cuSPARSE, cuDNN, NCCL or
`cuTensorMapEncodeTiled` that does not fit its buffer or the library's rules:

- a vector, matrix, batch or transform that runs past the end of its buffer;
- a leading dimension below the number of rows, and shapes that do not agree;
- a scalar or a result on the other side than the handle's pointer mode says;
- a plan that is executed as another type of transform;
- an odd count of normal numbers, and a rank outside the communicator;
- a tensor map's box, strides or alignment that the driver refuses;
- a stream's callback that calls CUDA.

[Libraries](../libraries.md) lists the calls, and says how to describe your own.

## Example

```cuda
// 'a' is stored as k x m, so its leading dimension is k.
cublasSgemm(blas, CUBLAS_OP_T, CUBLAS_OP_N, m, n, k, &one, a, m, b, k, &zero, c, m);
```

## The way out

A leading dimension describes the matrix as it is stored, by columns, whatever the
call then does with it. A real transform of `n` points has `n / 2 + 1` complex ones.

## What it leaves alone

- Mistakes of intent that fit the buffers, such as row-major data.
- Sizes from out of sight, if some values of them fit.
- Host memory in place of a device buffer: see cuda-host-pointer-on-device.
)";

void checkScalar(const HostRun &Run, const DeviceCall &Work,
                 const Operand &Given, Reporter &Report) {
  const bool OnHost = Given.On == Operand::Side::HostScalar;
  if (!OnHost && Given.On != Operand::Side::DeviceScalar)
    return;
  for (const Target &T : targetsOf(Given.Pointer)) {
    const Object *O = T.Pointee;
    if (!O || (OnHost ? O->Where != Space::Device
                      : !O->isPageable() || mayBeRegistered(Run, *O, Work)))
      continue;
    const std::optional<Witness> Found =
        findPath(Run, Work, both(Given.When, T.Condition));
    if (!Found)
      continue;
    FindingBuilder Finding = reportAt(
        Report, Work, *Found,
        formatv("{0} {1} '{2}' on the {3}, but {4} is in {5}", actorOf(Work),
                Given.Writes ? "writes" : "reads", Given.Name,
                OnHost ? "host" : "device", O->quoted(), describe(O->Where)));
    noteOrigin(Finding, *O);
    Finding.note(Work.At,
                 "the handle's pointer mode, which starts as the host's, "
                 "says where scalars are: move it, or set the mode");
  }
}

void checkCallback(const HostRun &Run, const HostCallback &Callback,
                   Reporter &Report) {
  for (unsigned I = Callback.Index + 1; I < Callback.End; ++I) {
    const Event &E = Run.Events[I];
    const auto *Made = llvm::dyn_cast<Allocation>(&E);
    const auto *Frees = llvm::dyn_cast<Release>(&E);
    const Family Of = Made ? Made->From : Frees ? Frees->By : Family::Cuda;
    if (!apiCallOf(E) || llvm::isa<OpaqueCall>(E) || Of == Family::Malloc ||
        Of == Family::New || Of == Family::Project)
      continue;
    if (const std::optional<Witness> Found = findPath(Run, E)) {
      FindingBuilder Finding =
          Report.report(levelOf(Found->sure()), E.At,
                        actorOf(E) + " is called from " + actorOf(Callback) +
                            ", which may not use CUDA");
      Finding.note(Callback.At, "a stream is given it here");
      Finding.note(
          E.At,
          "have the callback signal another thread, and make the call there");
      return;
    }
  }
}

class LibraryArgument : public Rule {
public:
  LibraryArgument()
      : Rule({.Name = "cuda-library-argument",
              .Summary = "An argument of a library's call does not fit its "
                         "buffer or the library's rules.",
              .Page = Page}) {}

  void checkHost(const HostRun &Run, Reporter &Report) const override {
    for (const DeviceCall *Work : Run.Events.of<DeviceCall>())
      if (isLibraryCall(*Work) && !Report.hasReported(Work->At) &&
          !checkArguments(Run, *Work, Report))
        for (const Operand &Given : Work->Operands)
          checkScalar(Run, *Work, Given, Report);
    for (const HostCallback *Callback : Run.Events.of<HostCallback>())
      checkCallback(Run, *Callback, Report);
  }
};

const RegisterRule<LibraryArgument> Registered;

} // namespace
} // namespace cudatidy
