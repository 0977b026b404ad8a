#include "Registry.h"
#include "support/Notes.h"

namespace cudatidy {
namespace {

constexpr llvm::StringLiteral Page = R"(## What it reports

A shuffle, vote or `__syncwarp` whose result is undefined:

- a lane calls it but is not in the mask that it passes;
- a lane in the mask does not arrive, and goes on working;
- a value is read from a lane that is absent, has returned or does not exist, and
  is then stored;
- the width is not a power of two up to 32;
- `__shfl`, `__any`, `__all` or `__ballot` without a mask, on sm_70 and later.

## Example

```cuda
if (lane < 20)
  best = __shfl_down_sync(0xffffffff, best, 16);  // Lanes 20 to 31 are elsewhere.
```

## The way out

Let the whole warp make the call, with a neutral value in the idle lanes. Or take
the mask from `__ballot_sync` on the branch's condition, before the branch.

## What it leaves alone

- Lanes in the mask that have ended.
- A value from an absent lane that is discarded.
- Lanes that run the same operation in different branches.
)";

using Kind = Fault::Kind;

void reportMask(const KernelRun &Run, const Fault &F, Reporter &Report) {
  const auto &Operation = llvm::cast<WarpOperation>(*F.At);
  const std::string Other = threadText(*F.World, F.OtherThread);
  const std::string Mask = formatv("{0:x8}", static_cast<uint32_t>(F.Value));
  const llvm::StringRef WholeWarp = "let the whole warp make the call, with a "
                                    "neutral value in the idle lanes";
  switch (F.Is) {
  case Kind::NotInMask:
    reportFault(
        Report, Run, F,
        formatv("{0} calls {1} as lane {2}, which its mask {3} does not name",
                threadText(F), Operation.Name, F.Thread % WarpSize, Mask))
        .note(Operation.At,
              "pass a mask that names every lane that makes the call");
    break;
  case Kind::LaneAbsent:
    reportFault(Report, Run, F,
                formatv("{0} calls {1} with mask {2}, but {3} does not arrive",
                        threadText(F), Operation.Name, Mask, Other))
        .note(F.Other->At, Other + " goes on to here")
        .note(Operation.At,
              WholeWarp + ", or take the mask from __ballot_sync");
    break;
  case Kind::SourceAbsent:
    reportFault(Report, Run, F,
                formatv("{0} shuffles in the value of lane {1}, which {2}",
                        threadText(F), F.OtherThread % WarpSize,
                        F.OtherThread < volume(F.World->Block)
                            ? "does not take part"
                            : "the block does not have"))
        .note(F.Other->At, "the undefined value is stored here")
        .note(Operation.At,
              WholeWarp + ", or discard what comes from absent lanes");
    break;
  default:
    reportFault(
        Report, Run, F,
        formatv("the shuffle's width is {0}, but must be a power of two up "
                "to 32",
                F.Value))
        .note(Operation.At,
              "round the width up, with a neutral value in the spare lanes");
  }
}

void checkMaskless(const KernelRun &Run, Reporter &Report) {
  const Arch Newest = Run.Code.Device->Archs.back();
  for (const WarpOperation *Operation : Run.Code.Events.of<WarpOperation>()) {
    if (!Operation->Maskless || Newest < Arch{70})
      continue;
    FindingBuilder Finding =
        Report.report(Level::Error, Operation->At,
                      formatv("{0} has no mask, and does not exist on {1}",
                              Operation->Name, Newest.name()));
    noteCalls(Finding, *Operation);
    Finding.note(Operation->At,
                 "use " + Operation->Name +
                     "_sync, with the mask of the lanes that call it");
  }
}

class WarpMask : public Rule {
public:
  WarpMask()
      : Rule({.Name = "cuda-warp-mask",
              .Summary =
                  "The lanes that run a warp operation do not match its mask.",
              .Page = Page}) {}

  void checkKernel(const KernelRun &Run, Reporter &Report) const override {
    checkMaskless(Run, Report);
    llvm::SmallDenseSet<unsigned> Reported;
    for (const Fault *F : Run.faults({Kind::NotInMask, Kind::LaneAbsent,
                                      Kind::SourceAbsent, Kind::BadWidth}))
      if (Reported.insert(static_cast<unsigned>(F->Is)).second)
        reportMask(Run, *F, Report);
  }
};

const RegisterRule<WarpMask> Registered;

} // namespace
} // namespace cudatidy
