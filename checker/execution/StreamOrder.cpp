// Each stream, and the host, has the set of operations that come before its
// next one. A wait counts whatever its guard is, and what is unknown orders
// all.
#include "execution/StreamOrder.h"

#include "execution/Dependencies.h"
#include "logic/Rewrite.h"
#include "trace/Rounds.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SparseBitVector.h"

using llvm::dyn_cast;

namespace cudatidy {
namespace {

using Operations = llvm::SparseBitVector<>;

constexpr int64_t NonBlockingFlag = 1;
constexpr size_t MostOperations = 2048;

/// Whether \p Inner is known to start in the bytes of \p Outer.
bool startsIn(const Use &Inner, const Use &Outer) {
  const Term Distance = atStart(Inner.Offset) - atStart(Outer.Offset);
  return Distance.isFalse() || (Distance.constant() > 0 && Outer.Bytes &&
                                less(Distance, atStart(Outer.Bytes)).isTrue());
}

class Simulation {
public:
  /// \p OpaqueCallsWait: whether code out of sight waits for all work.
  Simulation(const HostRun &Run, bool OpaqueCallsWait)
      : Run(Run), OpaqueCallsWait(OpaqueCallsWait) {
    for (const Use &U : usesOf(Run))
      if (U.Of && U.Of->Where != Space::Stream && U.Of->Where != Space::Event)
        Uses[U.By].push_back(U);
    for (const Allocation *Made : Run.Events.of<Allocation>())
      if (Made->From == Family::Stream)
        Blocking[Made->Made] = Made->Flags.constant() != NonBlockingFlag;
  }

  std::vector<Hazard> run() {
    walk(0, Run.Events.size());
    return std::move(Hazards);
  }

  const Event *FirstLeftOut = nullptr;
  /// The opaque calls that were taken to wait for work which was still pending.
  std::vector<const OpaqueCall *> AssumedWaits;

private:
  void walk(unsigned Begin, unsigned End) {
    for (unsigned I = Begin; I < End && !FirstLeftOut; ++I) {
      if (Issued.size() >= MostOperations * Run.Budget) {
        FirstLeftOut = &Run.Events[I];
        return;
      }
      const auto *L = dyn_cast<Loop>(&Run.Events[I]);
      if (!L) {
        step(Run.Events[I]);
        continue;
      }
      walk(I + 1, L->End);
      if (!Repeating) {
        Repeating = L;
        RepeatFrom = Issued.size();
        walk(I + 1, L->End);
        Repeating = nullptr;
      }
      I = L->End - 1;
    }
  }

  /// The stream's object, null for the default one, or none if it is not known.
  [[nodiscard]] std::optional<const Object *> identify(Term Stream) const {
    if (Stream.isFalse() && !Run.Source->Settings.PerThreadStream)
      return nullptr;
    const Object *Made = soleObject(Stream);
    return Made && Blocking.contains(Made) ? std::optional(Made) : std::nullopt;
  }

  [[nodiscard]] Operations everything() const {
    Operations All;
    for (const auto &[Stream, Before] : Streams)
      All |= Before;
    All |= Anywhere;
    return All;
  }

  /// What the next operation on \p Stream comes after.
  Operations before(Term Stream) {
    const std::optional<const Object *> Own = identify(Stream);
    Operations Result = Own ? Anywhere : everything();
    for (const auto &[Other, Before] : Streams)
      if (Own && (Other == *Own || (!*Own && Blocking.lookup(Other)) ||
                  (!Other && Blocking.lookup(*Own))))
        Result |= Before;
    Result |= Done;
    return Result;
  }

  void follow(Term Stream, const Operations &Before) {
    const std::optional<const Object *> Own = identify(Stream);
    (Own ? Streams[*Own] : Anywhere) |= Before;
  }

  /// A copy involving pageable memory is over, for the host, when it returns.
  static bool holdsHost(const Event &E) {
    if (const auto *Set = dyn_cast<Fill>(&E))
      return !Set->Async;
    const auto *Moved = dyn_cast<Copy>(&E);
    return Moved &&
           (!Moved->Async ||
            llvm::any_of(targetsOf(Moved->To.Pointer), [](const Target &T) {
              return !T.Pointee || !T.Pointee->Watched;
            }));
  }

  /// Until its wait, a dependent launch overlaps the kernel before it.
  void checkOverlap(const Event &E, const Operations &Before) {
    const auto *Site = dyn_cast<Launch>(&E);
    const int Last = Before.find_last();
    const auto *Earlier = Last >= 0 && !Done.test(Last)
                              ? dyn_cast<Launch>(Issued[Last])
                              : nullptr;
    if (!Site || !Site->Overlaps || !Site->Run || !Earlier ||
        Earlier->Stream != Site->Stream)
      return;
    for (const Use &Next : Uses.lookup(&E))
      for (const Use &Pending : Uses.lookup(Earlier))
        if (Next.InKernel && conflicts(Pending, Next) &&
            !followsDependencyWait(Site->Run->Events, *Next.InKernel))
          Hazards.push_back({Pending, Next});
  }

  void issue(const Event &E, Term Stream) {
    Operations Before = before(Stream);
    check(E, Before);
    checkOverlap(E, Before);
    Before.set(Issued.size());
    Issued.push_back(&E);
    follow(Stream, Before);
    if (const auto *Marks = dyn_cast<Record>(&E)) {
      if (const Object *Marker = soleObject(Marks->Marker);
          Marker && Marker->Where == Space::Event)
        Markers[Marker] = Before;
      else
        LostMarkers = true;
    }
    if (holdsHost(E))
      Done |= Before;
  }

  void wait(const Wait &W) {
    const Object *For = W.For ? soleObject(W.For) : nullptr;
    const bool ForMarker = For && For->Where == Space::Event && !LostMarkers;
    if (W.Expects) {
      const int Last = ForMarker ? Markers.lookup(For).find_last() : -1;
      if (Last >= 0 && !Done.test(Last))
        Hazards.push_back(
            {{Issued[Last], nullptr, For, W.Guard.pool().truth(true)},
             {&W, nullptr, For, W.Guard.pool().truth(true)}});
      return;
    }
    Operations Awaited = W.For ? before(W.For) : everything();
    if (ForMarker)
      Awaited = Markers.lookup(For);
    if (W.Waiter)
      follow(W.Waiter, Awaited);
    else
      Done |= Awaited;
  }

  void assumeWait(const OpaqueCall &Unseen) {
    const Operations All = everything();
    if (!Done.contains(All))
      AssumedWaits.push_back(&Unseen);
    Done = All;
  }

  void step(const Event &E) {
    const auto *Unseen = dyn_cast<OpaqueCall>(&E);
    const auto *Frees = dyn_cast<Release>(&E);
    const auto *A = dyn_cast<Access>(&E);
    if (const Term Stream = streamOf(E))
      issue(E, Stream);
    else if (const auto *W = dyn_cast<Wait>(&E))
      wait(*W);
    else if (Unseen && Unseen->MayUseCuda && OpaqueCallsWait)
      assumeWait(*Unseen);
    else if (Frees && !Frees->Stream &&
             (Frees->By == Family::Cuda || Frees->By == Family::CudaHost ||
              Frees->By == Family::Container))
      Done = everything();
    else if (A && !A->Volatile && A->Target &&
             A->Target->Where != Space::Device)
      check(E, Done);
  }

  /// Whether \p U is the same bytes in every round of the loop being repeated.
  [[nodiscard]] bool isSameEachRound(const Use &U) const {
    const Term Whole = U.InKernel ? U.InKernel->Offset : U.Offset;
    return !mentions(both(U.guard(), nonZero(Whole)), [&](Term T) {
      const Recurrence *Flow = T.symbol() ? T.symbol()->Flow : nullptr;
      return T.has(OnInexact) ||
             (T == Repeating->Iteration &&
              mentions(Whole, [&](Term Part) { return Part == T; })) ||
             (Flow && !Flow->Closed);
    });
  }

  void check(const Event &E, const Operations &Finished) {
    for (const Use &Next : Uses.lookup(&E))
      for (const auto [Number, Earlier] : llvm::enumerate(Issued)) {
        if (Finished.test(Number) || !Uses.contains(Earlier))
          continue;
        const bool Wraps =
            Repeating && Number < RepeatFrom && Repeating->contains(*Earlier);
        for (const Use &Pending : Uses.find(Earlier)->second)
          if (conflicts(Pending, Next) &&
              (!Wraps || (isSameEachRound(Pending) && isSameEachRound(Next))))
            Hazards.push_back({Pending, Next, Wraps});
      }
  }

  static bool conflicts(const Use &Pending, const Use &Next) {
    auto IsAtomic = [](const Use &U) {
      return U.InKernel &&
             (U.InKernel->How == Access::Mode::Atomic || U.InKernel->Volatile);
    };
    if (Pending.Of != Next.Of || (!Pending.Writes && !Next.Writes) ||
        (IsAtomic(Pending) && IsAtomic(Next)) ||
        (Pending.InKernel && Pending.InKernel->Volatile &&
         Pending.InKernel->How == Access::Mode::Atomic) ||
        !Pending.Of->Watched)
      return false;
    // Offsets are compared in the first round, which must then make the use.
    for (const Use *U : {&Pending, &Next})
      if (atStart(U->Offset) != idealised(U->Offset) &&
          atStart(U->guard()).isFalse())
        return false;
    // Kernels that write the same results at once are how streams are timed.
    if (Pending.Writes && Next.Writes && !llvm::isa<Access>(Next.By))
      return false;
    const bool Spreads = Pending.InKernel &&
                         Pending.InKernel->Offset.has(OnThread) &&
                         Pending.Offset.isFalse() &&
                         llvm::isa<Access>(Next.By) && Next.Offset.constant();
    return Spreads || startsIn(Next, Pending) || startsIn(Pending, Next);
  }

  const HostRun &Run;
  bool OpaqueCallsWait;
  llvm::DenseMap<const Event *, std::vector<Use>> Uses;
  llvm::DenseMap<const Object *, bool> Blocking; ///< For each known stream.
  std::vector<const Event *> Issued;
  llvm::DenseMap<const Object *, Operations> Streams, Markers;
  Operations Done;     ///< As the host knows.
  Operations Anywhere; ///< On streams that are not known.
  bool LostMarkers = false;
  const Loop *Repeating = nullptr;
  size_t RepeatFrom = 0;
  std::vector<Hazard> Hazards;
};

} // namespace

StreamHazards hazardsOf(const HostRun &Run) {
  Simulation Lenient(Run, /*OpaqueCallsWait=*/true);
  StreamHazards Result = {Lenient.run()};
  if (const Event *E = Lenient.FirstLeftOut)
    Result.Gaps.push_back({Gap::Kind::ManyOperations, E->At, E->Via});
  if (Lenient.AssumedWaits.empty())
    return Result;
  // Such a call is a gap only where there would be a hazard without it.
  llvm::SetVector<const OpaqueCall *> Needed;
  for (const Hazard &H : Simulation(Run, /*OpaqueCallsWait=*/false).run()) {
    const auto Between =
        llvm::find_if(Lenient.AssumedWaits, [&](const OpaqueCall *Call) {
          const bool After = H.Pending.By->Index < Call->Index;
          const bool Before = Call->Index < H.Next.By->Index;
          return H.InNextRound ? Call->Inside && (After || Before)
                               : After && Before;
        });
    if (Between != Lenient.AssumedWaits.end())
      Needed.insert(*Between);
  }
  for (const OpaqueCall *Call : Needed)
    Result.Gaps.push_back(
        {Gap::Kind::AssumedWait, Call->At, Call->Via,
         Call->Callee ? Call->Callee->getNameAsString() : ""});
  return Result;
}

} // namespace cudatidy
