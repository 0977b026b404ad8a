#include "Registry.h"
#include "support/Notes.h"

namespace cudatidy {
namespace {

constexpr llvm::StringLiteral Page = R"(## What it reports

A launch whose blocks can fill only a small part of a multiprocessor's threads, on
some target, with the limit that binds: the number of blocks, of threads, or the
shared memory. Registers are not known, and may lower the figure further.

The rule is off by default, because many fast kernels trade occupancy away.

## Example

```cuda
scale<<<blocks, 16>>>(x, n);  // 32 blocks of 16 threads: 512 of 2,048.
```

## The way out

Use blocks of 128 or 256 threads, or less shared memory for each block.

## What it leaves alone

- A launch whose block or shared size is not known.
- A grid so small that it would not fill one multiprocessor anyway.
)";

constexpr RuleOption Options[] = {
    {"MinimumPercent", "50",
     "Report a launch that can use less than this share of a multiprocessor's "
     "threads."}};

void check(const KernelRun &Run, const Scenario &World, Arch Target,
           Reporter &Report) {
  int64_t Minimum = 0;
  const std::optional<int64_t> Shared = Run.sharedBytesIn(World);
  if (!Shared || Report.option("MinimumPercent").getAsInteger(10, Minimum))
    return;
  const int64_t Capacity = multiprocessorOf(Target).Threads;
  const Residency Held = residencyOn(Target, volume(World.Block), *Shared);
  const int64_t Threads = Held.Blocks * volume(World.Block);
  if (Held.Blocks == 0 || Threads * 100 >= Minimum * Capacity ||
      volume(World.Grid) <= Held.Blocks)
    return;
  const Place At = Run.Site.Visible ? Run.Site.At : Place::of(*Run.Code.Kernel);
  Report
      .report(Level::Warning, At,
              formatv("a multiprocessor of {0} holds {1} of these blocks, {2} "
                      "of its {3} "
                      "threads; its limit on {4} binds",
                      Target.name(), Held.Blocks, grouped(Threads),
                      grouped(Capacity), Held.Limit))
      .note(
          At,
          formatv("each block has {0} threads and {1} bytes of shared memory; "
                  "registers are not known",
                  extentsText(World.Block), grouped(*Shared)))
      .note(At, llvm::StringRef(Held.Limit) == "shared memory"
                    ? "use less shared memory, or share it among more threads"
                    : "use blocks of 128 or 256 threads");
}

class LowOccupancy : public Rule {
public:
  LowOccupancy()
      : Rule({.Name = "cuda-low-occupancy",
              .Summary = "The block size or the shared memory leaves most of a "
                         "multiprocessor idle.",
              .Page = Page,
              .Options = Options,
              .OnByDefault = false}) {}

  void checkKernel(const KernelRun &Run, Reporter &Report) const override {
    for (const auto &World : Run.explored().Shapes)
      for (const TargetArch Target : Run.Code.Device->Gpus)
        if (!World->TriedBlock)
          check(Run, *World, Target.Gpu, Report);
  }
};

const RegisterRule<LowOccupancy> Registered;

} // namespace
} // namespace cudatidy
