#include "Registry.h"
#include "execution/Graphs.h"
#include "logic/Rewrite.h"
#include "support/Notes.h"
#include "trace/Rounds.h"
#include "trace/Uses.h"
#include "verdict/Sizes.h"

using llvm::dyn_cast;

namespace cudatidy {
namespace {

constexpr llvm::StringLiteral Page = R"(## What it reports

Memory from `cudaMalloc` that a kernel reads or accumulates into, or that is copied
to the host, before anything has written any of it. Such memory often happens to be
zero in a program's first allocations, and then stops being so.

## Example

```cuda
cudaMalloc(&total, sizeof(float));
dot<<<blocks, 256>>>(x, y, total);  // atomicAdd(total, ...), with no cudaMemset.
```

## The way out

Clear the memory with `cudaMemset`, copy into it, or let a kernel store to it first.

## What it leaves alone

- A buffer of which any part may have been written, on any path. So padding is
  never reported, and neither is a buffer that is only filled in part.
- A buffer that was given to a library or to code out of sight.
- A plain read that a test on data guards.
)";

bool mayComeBefore(const Event &Earlier, const Event &Later) {
  const Loop *Outermost = Later.Inside;
  while (Outermost && Outermost->Inside)
    Outermost = Outermost->Inside;
  return Earlier.Index < Later.Index ||
         (Outermost && Outermost->contains(Earlier) && &Earlier != &Later);
}

/// Whether \p E may write to memory that the model cannot name.
bool writesBlindly(const Event &E) {
  auto IsUnknown = [](Term Pointer) {
    return llvm::any_of(targetsOf(Pointer), [](const Target &T) {
      return T.Pointee && T.Pointee->Where == Space::Unknown;
    });
  };
  if (const auto *Moved = dyn_cast<Copy>(&E))
    return IsUnknown(Moved->To.Pointer) &&
           statedDirection(*Moved) != FromDevice;
  if (const auto *Set = dyn_cast<Fill>(&E))
    return IsUnknown(Set->To.Pointer);
  if (const auto *Work = dyn_cast<DeviceCall>(&E))
    return llvm::any_of(Work->Operands, [&](const Operand &Given) {
      return Given.Writes && IsUnknown(Given.Pointer);
    });
  const auto *Site = dyn_cast<Launch>(&E);
  return Site &&
         (!Site->Run || !Site->Run->Complete ||
          llvm::any_of(Site->Run->Events.of<Access>(), [](const Access *A) {
            return A->writes() && A->Target &&
                   (A->Target->Indirect || A->Target->isPageable());
          }));
}

/// The kernel's first access to \p Buffer, if it is a read before which no
/// thread can have stored there.
const Access *firstRead(const KernelTrace &Kernel, const Object &Buffer) {
  llvm::SmallVector<const Access *> All;
  llvm::copy_if(Kernel.Events.of<Access>(), std::back_inserter(All),
                [&](const Access *A) { return A->Target == &Buffer; });
  auto OnlyUpdates = [&](const Access *A) {
    return A->How != Access::Mode::Opaque &&
           (!A->overwrites() || llvm::any_of(All, [&](const Access *Read) {
             return !Read->writes() && Read->Index < A->Index &&
                    Read->Offset == A->Offset &&
                    relativeTo(Read->Guard, A->Guard).isTrue();
           }));
  };
  return !All.empty() && llvm::all_of(All, OnlyUpdates) ? All.front() : nullptr;
}

bool accumulates(const KernelTrace &Kernel, const Access &Read) {
  return llvm::any_of(Kernel.Events.of<Access>(), [&](const Access *A) {
    return A->writes() && A->Target == Read.Target;
  });
}

/// Whether \p Fresh is plain device memory whose every use is in the trace.
bool isFollowed(const Allocation &Fresh) {
  const Object *Holder =
      Fresh.Destination ? soleObject(Fresh.Destination) : nullptr;
  return Fresh.From == Family::Cuda && Fresh.Made->Where == Space::Device &&
         !Fresh.Made->Escaped && Holder && !Holder->Watched;
}

class FirstUseCheck {
public:
  FirstUseCheck(const HostRun &Run, Reporter &Report)
      : Run(Run), Report(Report), Uses(usesOf(Run)), Recordings(graphsOf(Run)) {
  }

  void check(const Object &Buffer) {
    const auto First =
        llvm::find_if(Uses, [&](const Use &U) { return U.Of == &Buffer; });
    if (First == Uses.end() || mayBeWritten(Buffer, *First->By))
      return;
    if (const auto *Site = dyn_cast<Launch>(First->By))
      checkLaunch(*Site, Buffer);
    else if (const auto *Moved = dyn_cast<Copy>(First->By);
             Moved && !First->Writes && statedDirection(*Moved) == FromDevice &&
             !Moved->Bytes.isFalse() && First->When.isTrue())
      checkCopy(*Moved, Buffer);
  }

private:
  [[nodiscard]] bool mayBeWritten(const Object &Buffer, const Event &At) const {
    // A graph's node runs later, and perhaps after any other work.
    auto MayPrecede = [&](const Event &E) {
      return Recordings.Recorded.contains(&At) ? &E != &At
                                               : mayComeBefore(E, At);
    };
    return writesBlindly(At) ||
           llvm::any_of(Uses,
                        [&](const Use &U) {
                          return U.Of == &Buffer && U.Writes &&
                                 MayPrecede(*U.By);
                        }) ||
           llvm::any_of(Run.Events.all(), [&](const Event &E) {
             return MayPrecede(E) && writesBlindly(E);
           });
  }

  void checkLaunch(const Launch &Site, const Object &Buffer) {
    const Access *Read = firstRead(*Site.Run, Buffer);
    if (!Read || !Read->Aims.isTrue())
      return;
    const bool Accumulates = accumulates(*Site.Run, *Read);
    // The first thread stands for all, in the first round of every loop.
    llvm::SmallVector<Term, 8> Tests = conjuncts(atStart(Read->Guard));
    llvm::erase_if(Tests, [&](Term Test) {
      return Test.has(OnShape) || (Accumulates && Test.has(OnData));
    });
    const Term Reads = allOf(Site.Guard.pool(), Tests);
    std::optional<Witness> Found = findPath(Run, Site);
    if (!Found || !Found->Values.satisfies(Reads))
      return;
    const bool HasChoice = Read->Guard.has(OnData) ||
                           llvm::any_of(unknownsOf(Reads), std::not_fn(isSize));
    FindingBuilder Finding = Report.report(
        HasChoice ? Level::Warning : Level::Error, Site.At,
        formatv("'{0}' {1} {2}, which nothing has written",
                Site.Run->Kernel->getNameAsString(),
                Accumulates ? "accumulates into" : "reads", Buffer.quoted()));
    Finding.note(Read->At, "it does so here");
    finish(Finding, Site, Buffer);
  }

  void checkCopy(const Copy &Moved, const Object &Buffer) {
    if (!findPath(Run, Moved))
      return;
    FindingBuilder Finding = Report.report(
        Level::Error, Moved.At,
        Buffer.quoted() + " is copied to the host, but nothing has written it");
    finish(Finding, Moved, Buffer);
  }

  static void finish(FindingBuilder &Finding, const Event &At,
                     const Object &Buffer) {
    noteOrigin(Finding, Buffer);
    noteCalls(Finding, At);
    Finding.note(At.At, "cudaMalloc does not clear memory: fill it first, as "
                        "with cudaMemset");
  }

  const HostRun &Run;
  Reporter &Report;
  const std::vector<Use> Uses;
  const Graphs Recordings;
};

class UninitializedGlobal : public Rule {
public:
  UninitializedGlobal()
      : Rule(
            {.Name = "cuda-uninitialized-global",
             .Summary = "Device memory is used before anything has written it.",
             .Page = Page}) {}

  void checkHost(const HostRun &Run, Reporter &Report) const override {
    if (!Run.Complete || !Run.Device)
      return;
    FirstUseCheck Check(Run, Report);
    for (const Allocation *Fresh : Run.Events.of<Allocation>())
      if (isFollowed(*Fresh))
        Check.check(*Fresh->Made);
  }
};

const RegisterRule<UninitializedGlobal> Registered;

} // namespace
} // namespace cudatidy
