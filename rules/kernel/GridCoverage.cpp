#include "Registry.h"
#include "support/evidence/Evidence.h"

namespace cudatidy {
namespace {

constexpr llvm::StringLiteral Page = R"(## What it reports

A launch with too few blocks:

- one more block would still find work inside the kernel's own bounds check;
- the kernel has no check, and the host copies back elements that no thread wrote;
- a loop's stride is larger than the number of places where its threads start.

## Example

```cuda
// The kernel tests i < n. With n = 1000, the last 232 elements are skipped.
add<<<n / 256, 256>>>(a, b, n);
```

## The way out

Round the grid up, `(n + threads - 1) / threads`, with the block size that the
launch really uses. Or write the kernel as a grid-stride loop.

## What it leaves alone

- A grid-stride loop whose starts cover the stride.
- Launches that each take a chunk of the data.
- A grid that is out of sight.
- A fixed grid over a size that is out of sight, except with `--possible`.
)";

using Kind = Fault::Kind;

void reportShortGrid(const KernelRun &Run, const Fault &F, Reporter &Report) {
  const Access &A = F.access();
  FindingBuilder Finding = Report.report(
      levelOf(certaintyOf(F.Assumes)), Run.Site.At,
      formatv("the grid has {0} {1} along {2}, so no thread {3} {4}",
              grouped(F.World->Grid[F.Limit]),
              F.World->Grid[F.Limit] == 1 ? "block" : "blocks", "xyz"[F.Limit],
              verbOf(A), elementText(A, F.Value)));
  if (F.Is == Kind::Uncovered)
    Finding.note(
        A.At,
        "one more block would pass the kernel's own check, and do so here");
  else
    Finding.note(A.At, "one more block would do so here")
        .note(F.Other->At, "the host copies that element back here");
  noteLaunch(Finding, Run, *F.World, A);
  Finding.show([&] { return evidenceOf(Run, F, Finding); });
  Finding.note(Run.Site.At, "round the grid up for this block size, or use a "
                            "grid-stride loop");
}

class GridCoverage : public Rule {
public:
  GridCoverage()
      : Rule({.Name = "cuda-grid-coverage",
              .Summary = "The grid leaves part of the data without a thread.",
              .Page = Page}) {}

  void checkKernel(const KernelRun &Run, Reporter &Report) const override {
    const std::vector<const Fault *> Faults =
        Run.faults({Kind::Uncovered, Kind::NotWritten, Kind::StrideGap});
    if (Faults.empty() || Report.isBlamed(Run.Site.At))
      return;
    const Fault &F = *Faults.front();
    if (F.Is != Kind::StrideGap) {
      reportShortGrid(Run, F, Report);
      return;
    }
    reportFault(
        Report, Run, F,
        formatv("the loop strides by {0}, but its threads start at only {1} "
                "places, so the elements between are skipped",
                grouped(F.Limit), grouped(F.Value)))
        .note(F.At->At, "give each thread its own start, and stride by the "
                        "number of threads");
  }
};

const RegisterRule<GridCoverage> Registered;

} // namespace
} // namespace cudatidy
