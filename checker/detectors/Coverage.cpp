// Work that a grid leaves undone. If the block just past the grid would find
// something to do, inside the kernel's own guard, then the grid is too small.
#include "detectors/Detectors.h"
#include "logic/Rewrite.h"
#include "trace/HostRun.h"
#include "trace/Rounds.h"

#include "llvm/ADT/MapVector.h"

using llvm::dyn_cast;

namespace cudatidy {
namespace {

/// Notes where in global memory each access starts.
class StartRecorder : public Monitor {
public:
  StartRecorder(Replay &R, llvm::ArrayRef<const Access *> Wanted)
      : R(R), Wanted(Wanted.begin(), Wanted.end()) {}

  void see(const Event &E, const Activity &Who) override {
    const auto *A = dyn_cast<Access>(&E);
    if (!A || !Wanted.contains(A) || Who.ByData || !Who.Sure.any())
      return;
    const Column &Offsets = R.Values[A->Offset];
    if (Offsets.FromData || Offsets.Holes)
      return;
    First.try_emplace(A, Who.Sure.first(), Offsets[Who.Sure.first()]);
    OnEdge |= llvm::any_of(conjuncts(A->Guard), [&](Term Part) {
      const Term Test = Part.is(Op::Not) ? Part[0] : Part;
      return Test.is(Op::AtMost) && Test.has(OnBlock) &&
             R.Values[Test[0]][Who.Sure.first()] ==
                 Test.value() + (Test == Part ? 0 : 1);
    });
    Who.Sure.forEach(
        [&](unsigned Rank) { Touched.insert({A->Target, Offsets[Rank]}); });
  }

  llvm::MapVector<const Access *, std::pair<int, int64_t>> First;
  llvm::DenseSet<std::pair<const Object *, int64_t>> Touched;
  bool OnEdge = false; ///< The first thread only just passes a bound.

private:
  Replay &R;
  llvm::DenseSet<const Access *> Wanted;
};

bool dependsOn(Term T, Term Variable) {
  return mentions(T, [&](Term Part) { return Part == Variable; });
}

class CoverageCheck {
public:
  CoverageCheck(const HostRun &Host, const Launch &Site, Replay &R,
                FaultLog &Log)
      : Host(Host), Site(Site), K(*Site.Run), R(R), Log(Log) {}

  void checkAxis(unsigned Axis) {
    std::vector<const Access *> Candidates;
    for (const Access *A : R.Kernel.Accesses)
      if (isGlobal(*A) && !A->Target->Indirect &&
          A->How != Access::Mode::Opaque &&
          (dependsOn(A->Guard, K.BlockIdx[Axis]) || A->Target->Size) &&
          dependsOn(A->Offset, K.BlockIdx[Axis]) && !loopsOverBlocks(*A, Axis))
        Candidates.push_back(A);
    if (Candidates.empty())
      return;
    // Where blocks are numbered across axes, the grid ends at the last of each.
    Triple Beyond = {};
    for (unsigned Other = 0; Other < 3; ++Other)
      if (llvm::any_of(Candidates, [&](const Access *A) {
            return boundsTogether(A->Guard, Axis, Other);
          }))
        Beyond[Other] = R.World.Grid[Other] - 1;
    Beyond[Axis] = R.World.Grid[Axis];
    const StartRecorder Extra = footprint(Beyond, Candidates);
    // A guard that reaches past a buffer, or is off by one, is not the true
    // range.
    if (Extra.First.empty() || (Extra.OnEdge && coversAnArgument(Axis)) ||
        llvm::any_of(Extra.First, [&](const auto &Start) {
          return !isInside(*Start.first, Start.second.second);
        }))
      return;
    Triple Far = {};
    Far[Axis] = FarBlock + (4 * Beyond[Axis]);
    const StartRecorder Unbounded = footprint(Far, Candidates);
    std::optional<StartRecorder> Done;
    for (const auto &[A, Start] : Extra.First) {
      const bool Guarded = !Unbounded.First.contains(A);
      const Event *Reader = Guarded ? nullptr : copyBack(*A, Start.second);
      if ((!Guarded && !Reader) || isContinuedElsewhere(*A))
        continue;
      if (!Done)
        Done.emplace(realFootprint(Axis));
      if (Done->Touched.contains({A->Target, Start.second}) ||
          !Done->First.contains(A))
        continue;
      Log.add({.Is = Guarded ? Fault::Kind::Uncovered : Fault::Kind::NotWritten,
               .At = A,
               .Other = Reader,
               .Thread = Start.first,
               .Value = Start.second,
               .Limit = Axis},
              {}, Beyond);
    }
  }

  /// A loop that takes one element a round needs as many starts as its stride.
  void checkStrides() {
    Assignment Last = R.World.Values;
    Assignment First = Last;
    for (unsigned Axis = 0; Axis < 3; ++Axis)
      for (const auto &[Index, Extent] :
           {std::pair(K.ThreadIdx[Axis], R.World.Block[Axis]),
            std::pair(K.BlockIdx[Axis], R.World.Grid[Axis])}) {
        First.set(Index, 0);
        Last.set(Index, Extent - 1);
      }
    for (const Loop *L : K.Events.of<Loop>())
      for (const Recurrence *Flow : R.Kernel.about(*L).Counters) {
        if (!R.Reached[L->Index] || R.World.Block[0] == 1 ||
            R.World.TriedBlock ||
            Linear(idealised(Flow->Initial)).coefficientOf(K.ThreadIdx[0]) != 1)
          continue;
        const int64_t Stride =
            First.valueOf(idealised(Flow->Next) - idealised(Flow->Current));
        const int64_t Low = First.valueOf(Flow->Initial);
        const int64_t High = Last.valueOf(Flow->Initial);
        if (Low != NoValue && High > Low && High - Low + 1 < Stride &&
            walksElements(*L, *Flow, First, High + 1))
          Log.add({.Is = Fault::Kind::StrideGap,
                   .At = L,
                   .Value = High - Low + 1,
                   .Limit = Stride},
                  {});
      }
  }

private:
  static constexpr int64_t FarBlock = int64_t{1} << 20;

  /// Whether one comparison in \p Guard bounds the block along both axes.
  [[nodiscard]] bool boundsTogether(Term Guard, unsigned Axis,
                                    unsigned Other) const {
    return mentions(Guard, [&](Term T) {
      return (T.is(Op::AtMost) || T.is(Op::Below)) &&
             dependsOn(T, K.BlockIdx[Axis]) && dependsOn(T, K.BlockIdx[Other]);
    });
  }

  /// Whether \p Counter alone picks the element of a buffer, and \p Skipped is
  /// in the loop's range.
  [[nodiscard]] bool walksElements(const Loop &L, const Recurrence &Counter,
                                   Assignment Values, int64_t Skipped) const {
    Values.set(Counter.Current, Skipped);
    return Values.satisfies(relativeTo(L.Continues, L.Guard)) &&
           llvm::any_of(R.Kernel.Accesses, [&](const Access *A) {
             const Term Rest =
                 idealised(A->Offset) - idealised(Counter.Current) * A->Width;
             return A->Inside == &L && isGlobal(*A) &&
                    !Rest.has(OnThread | OnDeviceLoop) &&
                    isRowStart(Rest, Skipped * A->Width, Values) &&
                    !isContinuedElsewhere(*A) &&
                    llvm::all_of(R.Kernel.Accesses, [&](const Access *Other) {
                      return Other->Target != A->Target ||
                             Other->Offset == A->Offset;
                    });
           });
  }

  /// Whether no other block's \p Base falls in the gap at \p Gap bytes.
  [[nodiscard]] bool isRowStart(Term Base, int64_t Gap,
                                Assignment Values) const {
    return llvm::all_of(K.BlockIdx, [&](Term Index) {
      Values.set(Index, 1);
      const int64_t Next = Values.valueOf(Base);
      Values.set(Index, 0);
      return Next == Values.valueOf(Base) || Next - Values.valueOf(Base) > Gap;
    });
  }

  /// Whether the grid has exactly as many threads or blocks as some argument
  /// says.
  [[nodiscard]] bool coversAnArgument(unsigned Axis) const {
    return llvm::any_of(Site.Arguments, [&](Term Argument) {
      const int64_t Count = R.World.Values.valueOf(Argument);
      const int64_t Blocks = R.World.Grid[Axis];
      return Count > 0 && Count % Blocks == 0 &&
             volume(R.World.Block) % (Count / Blocks) == 0;
    });
  }

  StartRecorder footprint(const Triple &Block,
                          llvm::ArrayRef<const Access *> Wanted) {
    StartRecorder Result(R, Wanted);
    // Blocks that do not exist reach nothing.
    const std::vector<bool> Reached = R.Reached;
    R.run(Block, &Result);
    R.Reached = Reached;
    return Result;
  }

  /// What the blocks at the edges of the grid touch, by any access.
  StartRecorder realFootprint(unsigned Axis) {
    StartRecorder Result = footprint({}, R.Kernel.Accesses);
    Triple Last = {};
    Last[Axis] = R.World.Grid[Axis] - 1;
    R.run(Last, &Result);
    // A kernel may number its blocks across axes.
    for (unsigned Other = 0; Other < 3; ++Other)
      if (Triple Next = {}; Other != Axis && R.World.Grid[Other] > 1) {
        Next[Other] = 1;
        R.run(Next, &Result);
      }
    return Result;
  }

  [[nodiscard]] bool loopsOverBlocks(const Event &E, unsigned Axis) const {
    for (const Loop *L = E.Inside; L; L = L->Inside)
      if (dependsOn(relativeTo(L->Continues, L->Guard), K.BlockIdx[Axis]) &&
          !hasFixedCount(*L))
        return true;
    return false;
  }

  /// Whether some part of the loop's test ends it whatever the block is.
  static bool hasFixedCount(const Loop &L) {
    return llvm::any_of(
        conjuncts(relativeTo(L.Continues, L.Guard)), [](Term T) {
          return T.has(OnDeviceLoop) && !mentions(T, [](Term Part) {
                   return Part.has(OnBlock | OnInput | OnData);
                 });
        });
  }

  [[nodiscard]] bool isInside(const Access &A, int64_t Offset) const {
    return Offset >= 0 &&
           (!A.Target->Size ||
            Offset + A.Width <= R.World.Values.valueOf(A.Target->Size));
  }

  /// Whether this launch is one of several that each take a part of the buffer.
  [[nodiscard]] bool isContinuedElsewhere(const Access &A) const {
    auto InHostLoop = [](Term T) {
      return mentions(T, [](Term Part) {
        return Part.symbol() && Part.depth() > 0 && Part.has(OnInput);
      });
    };
    if (InHostLoop(A.Offset) || InHostLoop(A.Guard))
      return true;
    for (const Launch *Other : Host.Events.of<Launch>()) {
      if (Other == &Site || !Other->Run)
        continue;
      for (const Access *B : Other->Run->Events.of<Access>())
        if (B->Target == A.Target && B->writes() == A.writes() &&
            atStart(B->Offset) != atStart(A.Offset))
          return true;
    }
    return false;
  }

  /// The copy that reads \p Offset back, where only \p A would have written it.
  [[nodiscard]] const Event *copyBack(const Access &A, int64_t Offset) const {
    if (A.How != Access::Mode::Write || A.Target->Escaped ||
        A.Target->Where != Space::Device || !A.Offset.has(OnThread))
      return nullptr;
    const Event *Reader = nullptr;
    for (const Event &E : Host.Events.all()) {
      const auto *Moved = dyn_cast<Copy>(&E);
      const auto *Set = dyn_cast<Fill>(&E);
      const auto *Other = dyn_cast<Launch>(&E);
      if ((Set && soleObject(Set->To.Pointer) == A.Target) ||
          (Moved && soleObject(Moved->To.Pointer) == A.Target && !updates(A)) ||
          (Other && Other != &Site && !Reader &&
           llvm::any_of(Other->Arguments, [&](Term Argument) {
             return soleObject(Argument) == A.Target;
           })))
        return nullptr;
      if (!Reader && Moved && E.Index > Site.Index && !Moved->From.Pitch &&
          soleObject(Moved->From.Pointer) == A.Target &&
          R.World.Values.satisfies(E.Guard) &&
          R.World.Values.valueOf(Moved->From.Pointer - A.Target->Address +
                                 Moved->Bytes) > Offset)
        Reader = Moved;
    }
    return Reader;
  }

  /// Whether \p A changes each element in place, so that an earlier upload is
  /// its input and not a background.
  [[nodiscard]] bool updates(const Access &A) const {
    return llvm::any_of(R.Kernel.Accesses,
                        [&](const Access *Old) {
                          return !Old->writes() && Old->Target == A.Target &&
                                 Old->Offset == A.Offset;
                        }) &&
           Linear(idealised(A.Offset)).Constant == 0;
  }

  const HostRun &Host;
  const Launch &Site;
  const KernelTrace &K;
  Replay &R;
  FaultLog &Log;
};

} // namespace

void checkCoverage(const HostRun &Host, const Launch &Site, Replay &R,
                   FaultLog &Log) {
  CoverageCheck Check(Host, Site, R, Log);
  Check.checkStrides();
  if (R.World.TriedGrid || R.World.AssumedGrid || R.World.TriedBlock ||
      llvm::any_of(Site.Grid, hasUnfollowedResult))
    return;
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    if (Site.Run->UsesBlockAxis[Axis])
      Check.checkAxis(Axis);
}

} // namespace cudatidy
