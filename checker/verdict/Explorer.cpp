#include "verdict/Explorer.h"

#include "detectors/Detectors.h"
#include "logic/Rewrite.h"
#include "verdict/Doubts.h"

#include "verdict/Sampling.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace cudatidy {
namespace {

using Kind = Fault::Kind;
using Remainder = Scenario::Remainder;

/// In `Lanes::Work`, which comes to about a nanosecond.
constexpr int64_t SearchBudget = 60'000'000;
/// What confirming the faults may take beyond that.
constexpr int64_t ConfirmationBudget = 400'000'000;
/// A pipeline, whose loops can skip few rounds, gets so many times more to
/// search with.
constexpr int64_t PipelineFactor = 5;
constexpr unsigned MostDetours = 4;

/// What one scenario shows.
struct Outcome {
  std::shared_ptr<const Scenario> World;
  std::vector<Fault> Faults;
  std::vector<ReplayGap> Gaps;
  std::vector<bool> Reached;
  bool Asserts = false;
  bool Complete = true;
  bool Endless = false; ///< Its sizes are too large for a loop to end.

  [[nodiscard]] bool shows(const Fault &F) const {
    return llvm::any_of(Faults, [&](const Fault &Own) {
      // A race between blocks says nothing of one within a block.
      if (F.Is == Kind::Race && F.Block == F.OtherBlock &&
          Own.Block != Own.OtherBlock)
        return false;
      // Which of a race's accesses meet first depends on the block.
      return Own.repeats(F) || (F.Is == Kind::Race && Own.Is == F.Is &&
                                Own.target() == F.target() &&
                                (Own.At == F.At || Own.Other == F.Other));
    });
  }
};

/// Whether \p F is a matter of how many threads come to a barrier.
bool miscounts(const Fault &F) {
  return F.isOfBarrier() && F.Cause != Incident::Kind::NotInitialised;
}

/// Whether \p F suggests that the kernel was not written for this block.
bool suggestsOtherBlock(const Fault &F) {
  return F.Is == Kind::Uninitialised || F.Is == Kind::BadWidth ||
         miscounts(F) ||
         ((F.Is == Kind::OutOfBounds || F.Is == Kind::OutOfMember) &&
          !isGlobal(F.access()));
}

/// Whether \p F overruns an array whose size hangs on an unknown other than the
/// block's extents, so that the value tried for that may be to blame.
bool overrunsUnknownSize(const Fault &F, const Launch &Site) {
  const Term Size = F.Is == Kind::OutOfBounds ? F.target()->Size : Term();
  return Size && llvm::any_of(unknownsOf(Size), [&](Term Unknown) {
           return llvm::none_of(Site.Block, [&](Term Extent) {
             return idealised(Extent) == Unknown;
           });
         });
}

size_t blockMismatches(const Outcome &Seen) {
  constexpr size_t Many = 1024;
  return llvm::count_if(Seen.Faults, suggestsOtherBlock) +
         (Seen.Asserts ? Many : 0);
}

/// Whether only what a guessed size may cause speaks against the block.
bool mayFit(const Outcome &Seen, const Launch &Site) {
  return !Seen.Asserts && llvm::all_of(Seen.Faults, [&](const Fault &F) {
    return !suggestsOtherBlock(F) || overrunsUnknownSize(F, Site);
  });
}

/// Whether \p Guard asks which of two loaded integers is the larger.
bool comparesLoads(Term Guard) {
  return mentions(Guard, [](Term T) {
    return T.is(Op::AtMost) &&
           llvm::count_if(Linear(idealised(T[0])).Parts, [](const auto &Part) {
             return Part.first.is(Op::Load);
           }) > 1;
  });
}

/// Whether a scenario with a remainder says anything about \p F.
bool isProvidedFor(const Fault &F) {
  // Authors may know that their sizes suit warps and trees, but do not think of
  // alignment.
  if (F.World->Picked == Scenario::Pick::Odd)
    return F.Is == Kind::Misaligned;
  if (F.World->Picked == Scenario::Pick::Largest)
    return F.Is == Kind::OutOfBounds && isShared(F.access());
  if (F.World->Uneven == Remainder::RoundedDown)
    return F.Is == Kind::Uncovered;
  // A buffer that is not empty either was made for that case.
  if (F.World->Uneven == Remainder::Empty)
    return F.Is == Kind::OutOfBounds && isGlobal(F.access()) && F.Limit > 0;
  return F.World->Uneven == Remainder::None ||
         (F.Is != Kind::Misaligned && F.Is != Kind::UnevenlyAligned &&
          F.Is != Kind::NotWritten);
}

/// Whether \p F is a flaw in how threads are ordered, at places that no size
/// moves.
bool holdsForAnySizes(const Fault &F) {
  if (!F.isConflict())
    return F.isOfBarrier() && !miscounts(F);
  return (isShared(F.access()) || F.Release.Signal ||
          F.Is == Kind::NarrowScope) &&
         unknownsOf({F.access().Offset, llvm::cast<Access>(F.Other)->Offset})
             .empty();
}

/// Whether \p Kernel shows that it is not written for one warp: it has shared
/// memory or a barrier, or asks how large its block is.
bool expectsSeveralWarps(const KernelTrace &Kernel) {
  return !Kernel.SharedObjects.empty() ||
         !Kernel.Events.of<Barrier>().empty() ||
         llvm::any_of(Kernel.Events.of<Access>(), [&](const Access *A) {
           return mentions(A->Offset,
                           [&](Term T) { return T == Kernel.BlockDim[0]; });
         });
}

/// Odd blocks that lack one of the threads of the race \p F: one that stops
/// just short, if the kernel \p HasLimit on its block, and a single row or
/// column.
llvm::SmallVector<Triple, 2> blocksWithout(const KernelTrace &Code,
                                           const Draft &D, const Fault &F,
                                           bool HasLimit) {
  const Triple &Full = F.World->Block;
  llvm::SmallVector<Triple, 2> Blocks;
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    const auto [Low, High] =
        std::minmax({coordinatesOf(F.Thread, Full)[Axis],
                     coordinatesOf(F.OtherThread, Full)[Axis]});
    if (!D.OpenBlock[Axis])
      continue;
    if (HasLimit && 2 * High > Full[Axis])
      Blocks.emplace_back(Full)[Axis] = High;
    const bool IgnoresAxis =
        llvm::none_of(std::array{F.At, F.Other}, [&](const Event *E) {
          return mentions(llvm::cast<Access>(E)->Offset,
                          [&](Term T) { return T == Code.ThreadIdx[Axis]; });
        });
    if (Low != High && (F.At == F.Other || IgnoresAxis) &&
        volume(Full) > Full[Axis])
      Blocks.emplace_back(Full)[Axis] = 1;
  }
  return Blocks;
}

bool isPipeline(const KernelRun &Run) {
  return Run.Shape.IsConcurrent || !Run.Code.Events.of<Commit>().empty();
}

bool restsOnStatedSize(const Fault &F) {
  std::vector<Term> Terms = {F.At->Guard};
  if (const auto *A = llvm::dyn_cast<Access>(F.At))
    llvm::append_values(Terms, A->Offset, A->Target ? A->Target->Size : Term());
  return F.World->LargeSizes || llvm::any_of(unknownsOf(Terms), [](Term T) {
           return comesFrom(Source::Stated, T);
         });
}

void addAssumptionsOfLaunch(Fault &F) {
  const Scenario &World = *F.World;
  F.Assumes.add(Assumption::TriedBlock, World.TriedBlock);
  F.Assumes.add(Assumption::PickedBlock, World.Picked != Scenario::Pick::None);
  F.Assumes.add(Assumption::StatedSize, restsOnStatedSize(F));
  F.Assumes.add(Assumption::Remainder, World.Uneven != Remainder::None);
  F.Assumes.add(Assumption::UnsolvedLaunch,
                World.Approximate && !holdsForAnySizes(F));
  F.Assumes.add(Assumption::TriedGrid,
                World.TriedGrid && F.Block != Triple{} &&
                    (F.Is == Kind::Overflow || F.Is == Kind::OutOfBounds));
}

class Explorer {
public:
  explicit Explorer(const KernelRun &Run)
      : Run(Run), Plans(Run), Searching(SearchBudget * Run.Host.Budget *
                                        (isPipeline(Run) ? PipelineFactor : 1)),
        Confirming(Searching + (ConfirmationBudget * Run.Host.Budget)) {
    Result.Reaches.resize(Run.Code.Events.size());
  }

  Exploration run() {
    const std::vector<Draft> Cases = Plans.cases();
    SeveralCases = Cases.size() > 1;
    for (const Draft &D : Cases)
      consider(D);
    if (!Cases.empty() && !Cases.front().World.Approximate)
      vary(Cases);
    if (!Result.WithinBudget)
      addGap({Gap::Kind::ReplayBudget});
    else if ((!Result.Typical || Result.Typical->Approximate) &&
             !isNeverLaunched(Run.Site))
      addGap({Gap::Kind::NoScenario});
    return std::move(Result);
  }

private:
  void vary(llvm::ArrayRef<Draft> Cases) {
    for (const Draft &D : Cases)
      for (const Draft &Uneven :
           gainsFromRemainders() ? Plans.uneven(D) : std::vector<Draft>())
        consider(Uneven);
    for (const Draft &D : Cases)
      for (const Draft &Picked : Plans.picked(D))
        consider(Picked);
    for (const Draft &D : Cases)
      for (const Draft &Extreme : Plans.atStatedEnds(D))
        consider(Extreme);
    if (const std::optional<Draft> Empty = Plans.emptied(Cases.front()))
      consider(*Empty);
    takeDetours(Cases.front());
    if (Run.Host.WantsPossible)
      tryLargeSizes(Cases.front());
  }

  void addGap(const ReplayGap &Left) {
    if (!llvm::is_contained(Result.Gaps, Left))
      Result.Gaps.push_back(Left);
  }

  [[nodiscard]] bool gainsFromRemainders() const {
    return Run.Site.Visible || !Run.Code.SharedObjects.empty() ||
           !Run.Code.Events.of<WarpOperation>().empty();
  }

  Outcome replay(Scenario Settled, bool WithValues = false) {
    Outcome Seen = {std::make_shared<const Scenario>(std::move(Settled))};
    Replay R(Run.Shape, *Seen.World, WithValues, Budget - Spent,
             Run.Host.Budget);
    FaultLog Log(R);
    const std::array Monitors = {
        watchArrivals(R, Log),       watchAddresses(R, Log),
        watchSharedContents(R, Log), watchRaces(R, Log),
        watchBlindSpots(R, Log),     watchCooperation(R, Log),
        watchRegisters(R, Log),      watchAliases(R, Log)};
    auto Watching = llvm::map_to_vector(
        Monitors, [](const std::unique_ptr<Monitor> &M) { return M.get(); });
    const std::unique_ptr<Monitor> Reductions = watchReductions(R, Log);
    if (Run.Shape.HasFolds && !Seen.World->TriedBlock &&
        Seen.World->Uneven == Remainder::None)
      Watching.push_back(Reductions.get());
    for (const Triple &Block : sampleBlocks(Run.Shape, *Seen.World)) {
      Seen.Complete = Seen.Complete && R.run(Block, Watching);
      // Every block reduces in the same way.
      llvm::erase(Watching, Reductions.get());
    }
    if (Seen.Complete && Run.Code.Complete && !Run.Shape.IsConcurrent)
      checkCoverage(Run.Host, Run.Site, R, Log);
    Spent += R.Values.Work;
    if (R.NeedsValues && !WithValues && Seen.Complete)
      return replay(*Seen.World, /*WithValues=*/true);
    Seen.Faults = std::move(Log.Faults);
    for (Fault &F : Seen.Faults)
      F.World = Seen.World;
    llvm::erase_if(Seen.Faults, std::not_fn(isProvidedFor));
    Seen.Gaps = std::move(Log.Gaps);
    for (const auto &[At, Why] : R.Stops)
      Seen.Gaps.push_back({Why, At});
    Seen.Reached = std::move(R.Reached);
    Seen.Asserts = Log.Asserts;
    Seen.Endless = !R.Endless.empty();
    return Seen;
  }

  [[nodiscard]] bool isNew(const Fault &F) const {
    return llvm::none_of(Result.Faults, [&](const Fault &Old) {
      return Old.repeats(F) && !isOnlyPossible(Old.Assumes);
    });
  }

  /// The faults of \p D, which with an open block are those that every block
  /// that fits the kernel has.
  std::vector<Fault> tryBlocks(const Draft &D) {
    std::vector<Outcome> Tried;
    for (const Triple &Block : Plans.blocks(D, /*Small=*/false)) {
      std::optional<Scenario> World = Plans.settle(D, Block);
      if (!World)
        continue;
      const Outcome &Seen = Tried.emplace_back(replay(std::move(*World)));
      Result.WithinBudget &= Seen.Complete;
      const bool HasNews = llvm::any_of(Seen.Faults, [&](const Fault &F) {
        return isNew(F) &&
               (!isOnlyPossible(F.Assumes) || Run.Host.WantsPossible);
      });
      if (!Seen.Asserts && !HasNews) {
        noteReached(Seen);
        return {};
      }
      Budget = Confirming;
      if (!Seen.Complete && Seen.World->TriedBlock)
        return {};
      // Barriers count threads, so they tell which block is meant.
      if (Run.Shape.IsConcurrent && volume(Block) == Run.Code.launchBound() &&
          llvm::none_of(Seen.Faults, miscounts))
        break;
    }
    if (Tried.empty())
      return {};
    const Outcome &Best =
        *llvm::min_element(Tried, [](const Outcome &A, const Outcome &B) {
          return blockMismatches(A) < blockMismatches(B);
        });
    // A count may be meant for a block of several rows.
    if (Best.World->TriedBlock && llvm::any_of(Best.Faults, miscounts) &&
        (!Run.Code.launchBound() || Run.Code.UsesThreadAxis[1]))
      return {};
    noteReached(Best);
    return commonFaults(D, Tried, Best);
  }

  /// The faults of \p Best that no other block which fits as well avoids.
  std::vector<Fault> commonFaults(const Draft &D, llvm::ArrayRef<Outcome> Tried,
                                  const Outcome &Best) {
    std::vector<Fault> Common = Best.Faults;
    auto KeepShown = [&](const Outcome &Seen, bool OnlyMismatches) {
      llvm::erase_if(Common, [&](const Fault &F) {
        return !Seen.shows(F) && (!OnlyMismatches || suggestsOtherBlock(F));
      });
    };
    for (const Outcome &Seen : Tried)
      if (blockMismatches(Seen) == blockMismatches(Best) ||
          mayFit(Seen, Run.Site))
        KeepShown(Seen, /*OnlyMismatches=*/false);
    // A kernel that no large block fits may be meant for a warp or less.
    bool AnyFits = blockMismatches(Best) == 0;
    if (!AnyFits)
      for (const Triple &Block : Plans.blocks(D, /*Small=*/true))
        if (std::optional<Scenario> World = Plans.settle(D, Block)) {
          const Outcome Seen = replay(std::move(*World));
          AnyFits |= blockMismatches(Seen) == 0;
          if (!Seen.Asserts && llvm::any_of(Best.Faults, [&](const Fault &F) {
                return suggestsOtherBlock(F) && Seen.Reached[F.At->Index];
              }))
            KeepShown(Seen, blockMismatches(Seen) >= blockMismatches(Best));
        }
    if (!expectsSeveralWarps(Run.Code))
      for (const Triple &Block : Plans.blocks(D, /*Small=*/true))
        if (std::optional<Scenario> World =
                volume(Block) == WarpSize && !Common.empty()
                    ? Plans.settle(D, Block)
                    : std::nullopt)
          if (const Outcome Seen = replay(std::move(*World));
              blockMismatches(Seen) <= blockMismatches(Best))
            KeepShown(Seen, /*OnlyMismatches=*/false);
    // Each block fails in its own way, so there is no one fault to report.
    if (!AnyFits && llvm::any_of(Best.Faults, suggestsOtherBlock) &&
        llvm::none_of(Common, suggestsOtherBlock))
      addGap({Gap::Kind::NoScenario});
    const bool HasLimit = llvm::any_of(Tried, [&](const Outcome &Seen) {
      return blockMismatches(Seen) > blockMismatches(Best);
    });
    for (Fault &F : Common)
      F.Assumes.add(Assumption::FullBlock,
                    F.Is == Kind::Race && isNew(F) &&
                        llvm::any_of(blocksWithout(Run.Code, D, F, HasLimit),
                                     [&](const Triple &Block) {
                                       return avoids(D, Block, F, Best);
                                     }));
    return Common;
  }

  /// Whether \p Block fits the kernel as well as that of \p Best, and is free
  /// of
  /// \p F.
  bool avoids(const Draft &D, const Triple &Block, const Fault &F,
              const Outcome &Best) {
    std::optional<Scenario> World = Plans.settle(D, Block);
    if (!World)
      return false;
    const Outcome Seen = replay(std::move(*World));
    return Seen.Complete && blockMismatches(Seen) <= blockMismatches(Best) &&
           !Seen.shows(F);
  }

  void noteReached(const Outcome &Seen) {
    for (const ReplayGap &Left : Seen.Gaps)
      addGap(Left);
    if (!Result.Typical)
      Result.Typical = Seen.World;
    if (llvm::none_of(Result.Shapes, [&](const auto &Known) {
          return Known->Block == Seen.World->Block;
        }))
      Result.Shapes.push_back(Seen.World);
    for (const auto [I, World] : llvm::enumerate(Result.Reaches))
      if (Seen.Reached[I] && !World && !Seen.World->Approximate)
        World = Seen.World;
  }

  /// Whether \p F is avoided with other values of the unknowns.
  bool isDoubtful(const Draft &D, const Fault &F) {
    const std::optional<std::vector<Doubt>> Doubts = doubtsAbout(Run, F);
    if (!Doubts)
      addGap({Gap::Kind::Unjudged, F.At});
    return !Doubts || llvm::any_of(*Doubts, [&](const Doubt &Changes) {
      const std::optional<Outcome> &Seen = replayWith(D, *F.World, Changes);
      if (!Seen || Seen->shows(F) || Seen->Asserts ||
          (Seen->Endless && F.Is != Kind::Overflow))
        return false;
      // An index that has wrapped is in bounds by chance.
      if (F.Is == Kind::OutOfBounds &&
          llvm::is_contained(
              llvm::map_range(Seen->Faults, std::mem_fn(&Fault::Is)),
              Kind::Overflow))
        return false;
      // Which threads made-up data lets through says nothing of an overrun.
      const bool DataDecides =
          F.Is == Kind::OutOfBounds && F.At->Guard.has(OnData);
      return !Seen->Complete || DataDecides ||
             (Seen->Reached[F.At->Index] &&
              (!F.isConflict() || Seen->Reached[F.Other->Index]));
    });
  }

  const std::optional<Outcome> &replayWith(Draft D, const Scenario &World,
                                           const Doubt &Changes) {
    for (const auto &[Known, Seen] : Alternatives)
      if (Known == Changes)
        return Seen;
    D.World = World;
    D.World.LargeSizes = true;
    for (const auto &[Unknown, Value] : Changes)
      D.World.Values.set(Unknown, Unknown.range().clamp(Value));
    std::optional<Scenario> Changed = Plans.settle(D, World.Block);
    // Making the launch valid again may have rounded the remainder away.
    if (Changed && World.Uneven != Remainder::None &&
        llvm::any_of(Changes, [&](const auto &Change) {
          return Changed->Values.valueOf(Change.first) !=
                 D.World.Values.valueOf(Change.first);
        }))
      Changed.reset();
    return Alternatives
        .emplace_back(Changes, Changed
                                   ? std::optional(replay(std::move(*Changed)))
                                   : std::nullopt)
        .second;
  }

  void consider(const Draft &D) {
    if (Spent > Searching) {
      Result.WithinBudget = false;
      return;
    }
    Alternatives.clear();
    for (Fault &F : tryBlocks(D)) {
      if (!isNew(F))
        continue;
      F.Assumes.add(Assumption::HostChoice,
                    SeveralCases || !D.World.Case.isTrue());
      addAssumptionsOfLaunch(F);
      const Unrelated Apart = unrelatedIn(Run, F);
      F.Assumes.add(Assumption::UnrelatedUnknowns, Apart.Capacity);
      if (!isOnlyPossible(F.Assumes))
        F.Assumes.add(Assumption::UnluckySize, isDoubtful(D, F));
      // That unrelated values may disagree says nothing of the code.
      if (isOnlyPossible(F.Assumes) && (Apart.Index || Apart.Capacity) &&
          !llvm::is_contained(Result.Gaps,
                              ReplayGap{Gap::Kind::Unjudged, F.At}))
        continue;
      llvm::erase_if(Result.Faults,
                     [&](const Fault &Old) { return Old.repeats(F); });
      Result.Faults.push_back(F);
    }
  }

  [[nodiscard]] bool isWorthReaching(const Event &E) const {
    const auto *A = llvm::dyn_cast<Access>(&E);
    return !Result.Reaches[E.Index] &&
           (A ? !A->Target || A->Target->Where != Space::Unknown ||
                    (A->overwrites() && !A->Offset.has(Varying))
              : llvm::isa<Barrier, WarpOperation, IndirectCall, Mbarrier,
                          Rendezvous>(E));
  }

  /// Other arguments and other data, for the code that has not yet run.
  void takeDetours(const Draft &Usual) {
    llvm::DenseSet<Term> Tried;
    unsigned Detours = 0;
    bool TriedSmall = false, TriedMirrored = false;
    for (const Event &E : Run.Code.Events.all()) {
      if (!isWorthReaching(E) || !Tried.insert(E.Guard).second)
        continue;
      const std::optional<Draft> Changed = Plans.reaching(Usual, E);
      const bool NeedsSmall = !TriedSmall && mentions(E.Guard, [](Term T) {
        return T.has(OnData);
      });
      const bool NeedsMirrored = !TriedMirrored && comparesLoads(E.Guard);
      if ((Changed || NeedsSmall || NeedsMirrored) &&
          ((Changed && Detours == MostDetours * Run.Host.Budget) ||
           Spent > Searching)) {
        addGap({Gap::Kind::Unreached, &E});
        return;
      }
      if (Changed) {
        ++Detours;
        consider(*Changed);
        continue;
      }
      if (NeedsMirrored) {
        TriedMirrored = true;
        Draft Mirrored = Usual;
        Mirrored.World.MirroredData = true;
        consider(Mirrored);
      }
      if (NeedsSmall && isWorthReaching(E)) {
        TriedSmall = true;
        consider(Plans.withSmallData(Usual));
      }
    }
  }

  /// Finds the first power of two at which an index overflows.
  void tryLargeSizes(const Draft &Usual) {
    constexpr int64_t Largest = int64_t{1} << 17;
    if (Run.Code.Events.of<Widening>().empty())
      return;
    Budget = Confirming;
    for (int64_t Size = 256; Size <= Largest; Size *= 2) {
      Draft D = Plans.scaled(Usual, Size);
      D.World.LargeSizes = true;
      std::optional<Scenario> World =
          Plans.settle(D, Plans.blocks(D, false).front());
      if (!World || !fitsSomeGpu(Run.Host, World->Values))
        continue;
      for (Fault &F : replay(std::move(*World)).Faults)
        if (F.Is == Kind::Overflow &&
            llvm::none_of(Result.Faults,
                          [&](const Fault &Old) { return Old.repeats(F); })) {
          F.Assumes.add(Assumption::UnluckySize);
          Result.Faults.push_back(F);
        }
    }
  }

  const KernelRun &Run;
  Planner Plans;
  const int64_t Searching, Confirming; ///< Limits on `Spent`.
  Exploration Result;
  std::deque<std::pair<Doubt, std::optional<Outcome>>> Alternatives;
  bool SeveralCases = false;
  int64_t Budget = Searching;
  int64_t Spent = 0;
};

} // namespace

Exploration explore(const KernelRun &Run) { return Explorer(Run).run(); }

} // namespace cudatidy
