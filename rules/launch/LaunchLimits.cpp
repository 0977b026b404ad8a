#include "Registry.h"
#include "logic/Rewrite.h"
#include "support/Notes.h"

namespace cudatidy {
namespace {

constexpr llvm::StringLiteral Page = R"(## What it reports

A launch that the runtime refuses, so that the kernel never runs:

- more than 1,024 threads in a block, or more than 64 along z;
- more threads than the kernel's `__launch_bounds__`;
- a grid over 65,535 along y or z, or over 2^31 - 1 along x;
- a block, or shared memory, that grows with the size of the user's data and has no
  check. The finding gives the smallest size that fails;
- an extent of zero, or a grid that the cluster does not divide;
- a cooperative grid that no GPU can hold, and `grid.sync()` in an ordinary launch;
- more than 48 KiB of shared memory, static plus dynamic, unless
  `cudaFuncSetAttribute` has raised that kernel instance's limit;
- more shared memory than a target GPU has. The GPUs are those of `code=`.

It also reports `setmaxnreg` counts that add up to more registers than the block has.

With `--possible` it also reports an extent that follows an unknown size, such as
a row count on `grid.y`, with the size at which it breaks, and a grid of one block
for each item where there may be none.

## Example

```cuda
dim3 block(32, 32, 2);  // 2,048 threads.
number<<<grid, block>>>(volume);
```

## The way out

Keep the block at 1,024 threads or fewer, and put the largest count on `grid.x`.
Round the grid up, and skip the launch when there is no work. Opt in to more shared
memory with `cudaFuncAttributeMaxDynamicSharedMemorySize`.

## What it leaves alone

- A launch exactly at a limit, or clamped to it.
- Static arrays over 48 KiB on `sm_90a` and the other targets that end in `a`,
  which allow as much as the GPU has.
- Large shared memory, where the project's code out of sight may have opted the
  kernel in. That is a gap.
)";

/// More than any GPU has.
constexpr int64_t MostMultiprocessors = 256;
constexpr llvm::StringLiteral Axes = "xyz";

Triple valuesOf(const Extents &Terms, const Assignment &Values) {
  return {Values.valueOf(Terms[0]), Values.valueOf(Terms[1]),
          Values.valueOf(Terms[2])};
}

class LaunchCheck {
public:
  LaunchCheck(const HostRun &Run, const Launch &Site, Reporter &Report)
      : Run(Run), Site(Site), Report(Report) {}

  void run() {
    for (unsigned Axis = 0; Axis < 3; ++Axis)
      if (isEmpty("block", Site.Block, Axis) ||
          isEmpty("grid", Site.Grid, Axis))
        return;
    if (hasTooManyThreads() ||
        exceeds("block", Site.Block, 2, MaxBlockExtent[2]))
      return;
    for (unsigned Axis = 0; Axis < 3; ++Axis)
      if (exceeds("grid", Site.Grid, Axis, MaxGridExtent[Axis]))
        return;
    checkCluster();
    checkCooperation();
    checkSharedMemory();
  }

private:
  /// Values with which the product of \p Factors is over \p Limit. A limit that
  /// \p IsNear is one that everyday sizes of data come to.
  std::optional<Witness> over(llvm::ArrayRef<Term> Factors, int64_t Limit,
                              bool IsNear = false) {
    auto Exceeds = [&](llvm::ArrayRef<Term> Values) {
      Term Product = Values.front();
      for (const Term Factor : Values.drop_front())
        Product = Product * Factor;
      return less(Product.pool().constant(Limit), idealised(Product));
    };
    return findWitness(Run, Site.condition(), Factors, Exceeds,
                       IsNear ? &Site : nullptr);
  }

  /// Says whether the finding is one that is shown by default.
  bool report(const Witness &Found, llvm::ArrayRef<Term> Terms,
              const llvm::Twine &Message, const Place &WayOutAt,
              const llvm::Twine &WayOut) {
    FindingBuilder Finding =
        Report.report(levelOf(Found.sure()), Site.At, Message);
    noteWitness(Finding, Site, Found, Terms);
    Finding.note(WayOutAt, WayOut);
    return Found.sure() != Certainty::Possible;
  }

  bool isEmpty(llvm::StringRef What, const Extents &Of, unsigned Axis) {
    // A zero among several choices is usually a variable's first value.
    if (!Of[Axis].isFalse()) {
      if (What == "grid")
        checkNoWork(Axis);
      return false;
    }
    const std::optional<Witness> Found = findPath(Run, Site);
    return Found &&
           report(
               *Found, {},
               formatv("the {0}'s {1} extent is 0, so the launch fails", What,
                       Axes[Axis]),
               Site.At,
               "round up, use 1 for an axis that is not needed, and skip the "
               "launch when there is no work");
  }

  /// A count of things that the code gathers may well be 0, and so may one
  /// whose stated range starts there.
  void checkNoWork(unsigned Axis) {
    const Term Blocks = Site.Grid[Axis];
    const std::vector<Term> Counts = unknownsOf(Blocks);
    if (Counts.size() != 1)
      return;
    const bool IsGathered = Run.WantsPossible &&
                            idealised(Blocks) == Counts[0] &&
                            comesFrom(Source::Result, Counts[0]);
    if (!IsGathered && !comesFrom(Source::Stated, Counts[0]))
      return;
    Witness Found;
    Found.assume(IsGathered ? Assumption::UnluckySize : Assumption::StatedSize);
    const Term Goal =
        allOf(Blocks.pool(), {bearingOn(Site.condition(), Counts),
                              equal(Counts[0], 0), equal(Blocks, 0)});
    if (adjust(Found.Values, Goal))
      report(Found, Counts,
             formatv("the grid's {0} extent is 0 when there is no work, so the "
                     "launch fails",
                     Axes[Axis]),
             Site.At, "skip the launch when there is no work");
  }

  bool exceeds(llvm::StringRef What, const Extents &Of, unsigned Axis,
               int64_t Limit) {
    const std::optional<Witness> Found = over(Of[Axis], Limit);
    if (!Found || (Found->sure() == Certainty::Possible &&
                   (Axis == 0 || What == "block" || isPassedIn(Of))))
      return false;
    return report(
        *Found, Of[Axis],
        formatv("the {0}'s {1} extent is {2}, but the limit is {3}", What,
                Axes[Axis], grouped(Found->Values.valueOf(idealised(Of[Axis]))),
                grouped(Limit)),
        Site.At, "put the largest count on the grid's x axis, or loop over it");
  }

  void checkCluster() {
    for (unsigned Axis = 0; Axis < 3 && Site.Cluster[Axis]; ++Axis) {
      const int64_t Blocks = Site.Cluster[Axis].constant().value_or(1);
      const std::optional<Witness> Found =
          Blocks > 1
              ? findWitness(Run, Site.condition(), Site.Grid[Axis],
                            [&](llvm::ArrayRef<Term> Grid) {
                              return nonZero(idealised(Grid[0]) % Blocks);
                            })
              : std::nullopt;
      if (Found && Found->sure() != Certainty::Possible)
        report(
            *Found, Site.Grid[Axis],
            formatv("the grid's {0} extent is {1}, which clusters of {2} "
                    "blocks do not divide",
                    Axes[Axis],
                    grouped(Found->Values.valueOf(idealised(Site.Grid[Axis]))),
                    Blocks),
            Site.At, "round the grid up to whole clusters");
    }
  }

  void checkCooperation() {
    if (Site.Cooperative && Run.Device && Site.Block[0].constant() > 0) {
      const int64_t Threads =
          (Site.Block[0] * Site.Block[1] * Site.Block[2]).range().Low;
      const int64_t Most =
          MostMultiprocessors *
          residencyOn(RoomiestArch, std::max<int64_t>(Threads, 1), 0).Blocks;
      if (const std::optional<Witness> Found = over(Site.Grid, Most);
          Found && Found->sure() != Certainty::Possible)
        report(
            *Found, Site.Grid,
            formatv("the cooperative grid has {0} blocks, but no GPU can hold "
                    "more than {1} of them at once",
                    grouped(volume(valuesOf(Site.Grid, Found->Values))),
                    grouped(Most)),
            Site.At,
            "size the grid with cudaOccupancyMaxActiveBlocksPerMultiprocessor, "
            "and loop over the work");
    }
    // Attributes that are not known may ask for a cooperative launch.
    if (Site.Cooperative || !Site.Run || !Site.Cluster[0])
      return;
    for (const Barrier *Wait : Site.Run->Events.of<Barrier>())
      if (const std::optional<Witness> Found =
              Wait->Among == Barrier::Scope::Grid &&
                      !Wait->Guard.has(OnInput | OnInexact | OnShape)
                  ? findPath(Run, Site)
                  : std::nullopt) {
        report(*Found, {},
               "the kernel waits for its whole grid, but this launch is not "
               "cooperative",
               Wait->At,
               "this aborts unless the kernel is started with "
               "cudaLaunchCooperativeKernel");
        return;
      }
  }

  /// Whether all of a `dim3` comes from out of sight.
  static bool isPassedIn(const Extents &Of) { return llvm::all_of(Of, isFree); }

  bool hasTooManyThreads() {
    const std::optional<int64_t> Bound =
        Site.Run ? Site.Run->launchBound() : std::nullopt;
    const int64_t Limit =
        std::min(Bound.value_or(MaxThreadsPerBlock), MaxThreadsPerBlock);
    const std::optional<Witness> Found =
        over(Site.Block, Limit, /*IsNear=*/true);
    if (!Found || Found->sure() == Certainty::Possible)
      return false;
    const Triple Block = valuesOf(Site.Block, Found->Values);
    std::string Threads = extentsText(Block);
    if (volume(Block) != Block[0])
      Threads += " = " + grouped(volume(Block));
    if (volume(Block) > MaxThreadsPerBlock)
      return report(
          *Found, Site.Block,
          formatv("the block has {0} threads, but the limit is {1}", Threads,
                  grouped(MaxThreadsPerBlock)),
          Site.At,
          "use more blocks of fewer threads; the grid comes first in a launch");
    return report(
        *Found, Site.Block,
        formatv("the block has {0} threads, but __launch_bounds__ allows {1}",
                Threads, grouped(Limit)),
        Place::of(*Site.Run->Kernel),
        "raise the bound, or launch fewer threads");
  }

  /// Whether the project's code that this run does not show could opt the
  /// kernel in. A library can only if it is given the kernel.
  [[nodiscard]] bool mayOptInElsewhere() const {
    for (const OpaqueCall *Unseen : Run.Events.of<OpaqueCall>()) {
      const bool InLibrary =
          Unseen->Callee && !Place::of(*Unseen->Callee).isUserCode();
      const bool IsGivenCode = llvm::any_of(Unseen->Arguments, [](Term Value) {
        const Object *O = soleObject(Value);
        return O && O->Where == Space::Code;
      });
      if (Unseen->MayUseCuda && Unseen->Index < Site.Index &&
          (!InLibrary || IsGivenCode))
        return true;
    }
    return !Run.Entry ||
           (!Run.Entry->isMain() &&
            llvm::any_of(Run.Source->host().Functions,
                         [&](const clang::FunctionDecl *F) {
                           return optsIn(*F) ||
                                  Run.Source->host().Broken.contains(F);
                         }));
  }

  /// Whether \p Function sets an attribute of a kernel that may be this one.
  [[nodiscard]] bool optsIn(const clang::FunctionDecl &Function) const {
    bool Found = false;
    forEachStmt(Function, Walk::Written, [&](const clang::Stmt &S) {
      const auto *Call = llvm::dyn_cast<clang::CallExpr>(&S);
      if (!Call || systemCallee(*Call) != "cudaFuncSetAttribute")
        return;
      const auto *Named = llvm::dyn_cast_if_present<clang::FunctionDecl>(
          Call->getArg(0)->IgnoreParenCasts()->getReferencedDeclOfCallee());
      Found |= !Named ||
               Named->getCanonicalDecl() == Site.Kernel->getCanonicalDecl();
    });
    return Found;
  }

  /// The last opt-in before the launch that may name its kernel.
  [[nodiscard]] const SharedOptIn *optIn() const {
    const SharedOptIn *Last = nullptr;
    for (const SharedOptIn *Event : Run.Events.of<SharedOptIn>())
      for (const Target &T : targetsOf(Event->Kernel))
        if (Event->Index < Site.Index &&
            (!T.Pointee || !T.Pointee->Decl || !Site.Kernel ||
             T.Pointee->Decl->getCanonicalDecl() ==
                 Site.Kernel->getCanonicalDecl()))
          Last = Event;
    return Last;
  }

  bool needsMoreThan(int64_t Limit, const llvm::Twine &Why,
                     const llvm::Twine &WayOut, bool OnOneTarget = false) {
    const Term Bytes =
        Site.SharedBytes + (Site.Run ? Site.Run->staticSharedBytes() : 0);
    std::optional<Witness> Found =
        over(Bytes, Limit, Limit == DefaultSharedBytes);
    if (!Found || (Found->sure() == Certainty::Possible &&
                   (Limit != DefaultSharedBytes || isFree(Site.SharedBytes))))
      return false;
    Found->assume(Assumption::TargetGpu, OnOneTarget);
    return report(
        *Found, Bytes,
        formatv("the launch needs {0} bytes of shared memory, but {1} {2}",
                grouped(Found->Values.valueOf(idealised(Bytes))), Why,
                grouped(Limit)),
        Site.At, WayOut);
  }

  void checkSharedMemory() {
    const int64_t Static = Site.Run ? Site.Run->staticSharedBytes() : 0;
    if ((Site.SharedBytes + Static).range().High <= DefaultSharedBytes)
      return;
    const SharedOptIn *Raised = optIn();
    if (Static > DefaultSharedBytes) {
      checkLargeStatic(Static);
    } else if (!Raised && Site.Kernel && !mayOptInElsewhere()) {
      needsMoreThan(
          DefaultSharedBytes, "without opting in the limit is",
          "call cudaFuncSetAttribute on this very kernel instance, with "
          "cudaFuncAttributeMaxDynamicSharedMemorySize");
    } else if (Raised && Raised->Bytes.constant() && Raised->Guard.isTrue() &&
               needsMoreThan(
                   Raised->Bytes.value() + Static, "the kernel opts in to only",
                   "give cudaFuncSetAttribute the launch's byte count")) {
    } else if (!checkTargets() && !Raised &&
               (Site.SharedBytes + Static).range().Low > DefaultSharedBytes) {
      Report.gap({Gap::Kind::AssumedOptIn, Site.At, Site.Via});
    }
  }

  /// Code that asks the GPU first has a condition on the launch that has
  /// nothing to do with what it launches.
  [[nodiscard]] bool mayHaveAskedTheGpu() const {
    std::vector<Term> Launched = Site.Arguments;
    llvm::append_range(Launched, Site.Grid);
    const std::vector<Term> Sizes = unknownsOf(Launched);
    return llvm::any_of(unknownsOf(Site.condition()), [&](Term Unknown) {
      return !Unknown.symbol()->Pointee && !llvm::is_contained(Sizes, Unknown);
    });
  }

  void checkLargeStatic(int64_t Static) {
    const int64_t Limit = maxStaticSharedBytes(
        std::ranges::min(Run.Device->Gpus, {}, maxStaticSharedBytes));
    if (Static > Limit)
      needsMoreThan(Limit, "static arrays are limited to",
                    Limit == DefaultSharedBytes
                        ? "use dynamic shared memory, and opt in with "
                          "cudaFuncSetAttribute"
                        : "use less");
    else
      checkTargets();
  }

  /// Says whether the launch is reported.
  bool checkTargets() {
    if (!Run.Device || mayHaveAskedTheGpu())
      return false;
    for (const TargetArch Target : Run.Device->Gpus)
      if (needsMoreThan(
              multiprocessorOf(Target.Gpu).SharedBytesPerBlock,
              "a block on " + Target.name() + " can have at most",
              "use less, or choose the size by sharedMemPerBlockOptin",
              /*OnOneTarget=*/true))
        return true;
    return false;
  }

  const HostRun &Run;
  const Launch &Site;
  Reporter &Report;
};

class LaunchLimits : public Rule {
public:
  LaunchLimits()
      : Rule({.Name = "cuda-launch-limits",
              .Summary =
                  "A launch asks for more than a GPU allows, or for nothing.",
              .Page = Page}) {}

  void checkKernel(const KernelRun &Run, Reporter &Report) const override {
    for (const Fault *F : firstForEachObject(Run.faults(
             {Fault::Kind::BadRegisterCount, Fault::Kind::RegisterPool}))) {
      const bool OfPool = F->Is == Fault::Kind::RegisterPool;
      FindingBuilder Finding = reportFault(
          Report, Run, *F,
          OfPool
              ? formatv("the block's warps ask for {0} registers in all, but "
                        "it has at most {1}, so setmaxnreg waits for ever",
                        grouped(F->Value), grouped(F->Limit))
                    .str()
              : formatv("setmaxnreg asks for {0} registers", F->Value).str());
      Finding.note(Finding.frameOf(*F->At).At,
                   OfPool ? "ask for fewer, or let the other warps give up more"
                          : "the count must be a multiple of 8 from 24 to 256");
    }
  }

  void checkHost(const HostRun &Run, Reporter &Report) const override {
    for (const Launch *Site : Run.Events.of<Launch>())
      if (Site->Visible)
        LaunchCheck(Run, *Site, Report).run();
  }
};

const RegisterRule<LaunchLimits> Registered;

} // namespace
} // namespace cudatidy
