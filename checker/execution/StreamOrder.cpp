// Each stream, and each thread of the host, has the set of operations that come
// before its next one. A wait counts whatever its guard is, and what is unknown
// orders all. What a call waits for is from the runtime manual's "API
// synchronization behavior".
#include "execution/StreamOrder.h"

#include "execution/Conflicts.h"
#include "execution/Dependencies.h"
#include "execution/Graphs.h"
#include "logic/Rewrite.h"
#include "trace/Rounds.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SparseBitVector.h"

using llvm::dyn_cast;
using llvm::isa;

namespace cudatidy {
namespace {

using Operations = llvm::SparseBitVector<>;

constexpr int64_t NonBlockingFlag = 1;
constexpr size_t MostOperations = 2048;

/// A stream that is known.
struct StreamState {
  const Object *Made = nullptr; ///< Null for a default stream.
  unsigned Thread = 0;          ///< From 1, for a thread's own default stream.
  Term Device;
  bool IsBlocking = true;
  Operations Before;

  [[nodiscard]] bool isLegacy() const { return !Made && Thread == 0; }

  [[nodiscard]] bool waitsFor(const StreamState &Other) const {
    if (Made && Made == Other.Made)
      return true;
    return mayBeSameDevice(Device, Other.Device) &&
           ((isLegacy() && Other.IsBlocking) ||
            (Other.isLegacy() && IsBlocking) ||
            (Thread != 0 && Thread == Other.Thread));
  }
};

bool isOnlyIn(Term Pointer, std::initializer_list<Space> Spaces) {
  return llvm::all_of(targetsOf(Pointer), [&](const Target &T) {
    return T.Pointee && llvm::is_contained(Spaces, T.Pointee->Where);
  });
}

bool isOnDevice(const Buffer &Side) {
  return isOnlyIn(Side.Pointer, {Space::Device, Space::Symbol, Space::Constant,
                                 Space::Array});
}

bool isOnHost(const Buffer &Side) {
  return isOnlyIn(Side.Pointer,
                  {Space::Stack, Space::Static, Space::Heap, Space::Pinned});
}

/// What the host knows to be done when a call that issues work returns.
enum class Holds : uint8_t { Nothing, EarlierWork, OwnWork };

Holds holdsHost(const HostRun &Run, const Copy &Moved) {
  auto IsPageable = [&](const Buffer &Side) {
    const Object *O = soleObject(Side.Pointer);
    return O && O->isPageable() && !mayBeRegistered(Run, *O, Moved);
  };
  if (Moved.Direction.isFalse() || (isOnHost(Moved.To) && isOnHost(Moved.From)))
    return Holds::OwnWork;
  if (Moved.Async)
    return IsPageable(Moved.To) || llvm::any_of(targetsOf(Moved.To.Pointer),
                                                [](const Target &T) {
                                                  return !T.Pointee ||
                                                         !T.Pointee->Watched;
                                                })
               ? Holds::OwnWork
               : Holds::Nothing;
  if (isOnDevice(Moved.To) && isOnDevice(Moved.From))
    return Holds::Nothing;
  // Pageable memory has been staged by then, but may not have arrived.
  return isOnDevice(Moved.To) && IsPageable(Moved.From) ? Holds::EarlierWork
                                                        : Holds::OwnWork;
}

Holds holdsHost(const HostRun &Run, const Event &E) {
  if (const auto *Moved = dyn_cast<Copy>(&E))
    return holdsHost(Run, *Moved);
  const auto *Set = dyn_cast<Fill>(&E);
  const auto *Work = dyn_cast<DeviceCall>(&E);
  return (Set && !Set->Async && !isOnDevice(Set->To)) ||
                 (Work && Work->Blocks && !Work->Blocks.isFalse())
             ? Holds::OwnWork
             : Holds::Nothing;
}

/// Each GPU has a device variable of its own.
bool mayBeOneCopy(const Use &A, const Use &B) {
  const ApiCall *First = apiCallOf(*A.By), *Second = apiCallOf(*B.By);
  return (A.Of->Where != Space::Symbol && A.Of->Where != Space::Constant) ||
         !First || !Second || mayBeSameDevice(First->Device, Second->Device);
}

class Simulation {
public:
  /// \p OpaqueCallsWait: whether code out of sight waits for all work.
  Simulation(const HostRun &Run, bool OpaqueCallsWait)
      : Run(Run), OpaqueCallsWait(OpaqueCallsWait), Recordings(graphsOf(Run)) {
    for (const Use &U : usesOf(Run))
      if (U.Of && !U.Of->isHandle() && !isStaged(U))
        Uses[U.By].push_back(U);
    const Term Always = Run.Returns.pool().truth(true);
    for (const Allocation *Made : Run.Events.of<Allocation>()) {
      if (Made->From == Family::Stream)
        Streams.push_back(
            {Made->Made, 0, Made->Made->Device,
             (Made->Flags.constant().value_or(0) & NonBlockingFlag) == 0});
      if (Made->Stream) {
        Pooled.insert(Made->Made);
        Uses[Made] = {{Made, nullptr, Made->Made, Always, {}, {}, true}};
      }
    }
    for (const Release *Frees : Run.Events.of<Release>())
      for (const Target &T : targetsOf(Frees->Pointer))
        if (T.Pointee && !T.Pointee->isHandle() && Frees->By != Family::Project)
          Uses[Frees].push_back(
              {Frees, nullptr, T.Pointee, T.Condition, {}, {}, true});
  }

  StreamHazards run() {
    walk(0, Run.Events.size());
    if (Run.Entry && !Run.Entry->isMain() && !FirstLeftOut)
      checkOutlived(nullptr);
    return std::move(Result);
  }

  const Event *FirstLeftOut = nullptr;
  /// The opaque calls that were taken to wait for work which was still pending.
  std::vector<const OpaqueCall *> AssumedWaits;

private:
  /// Whether \p U is of pageable memory that a copy is done with when it
  /// returns.
  [[nodiscard]] bool isStaged(const Use &U) const {
    return isa<Copy>(U.By) && U.Of->isPageable() && U.Of->Watched &&
           !mayBeRegistered(Run, *U.Of, *U.By);
  }

  void walk(unsigned Begin, unsigned End) {
    for (unsigned I = Begin; I < End && !FirstLeftOut; ++I) {
      if (Issued.size() >= MostOperations * Run.Budget) {
        FirstLeftOut = &Run.Events[I];
        return;
      }
      const auto *L = dyn_cast<Loop>(&Run.Events[I]);
      if (!L) {
        step(Run.Events[I]);
        if (const auto *Callback = dyn_cast<HostCallback>(&Run.Events[I]))
          I = Callback->End - 1;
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

  /// Null if it is not known which stream \p Stream is, for the call \p In.
  StreamState *identify(Term Stream, const Event &In) {
    StreamState Wanted = {soleObject(Stream)};
    const std::optional<int64_t> Default = meantStream(Run, Stream).constant();
    if (Default) {
      Wanted.Thread = Default == PerThreadStream ? Threads.back().first : 0;
      Wanted.Device = apiCallOf(In)->Device;
    }
    for (StreamState &Known : Streams)
      if (Default ? !Known.Made && Known.Thread == Wanted.Thread &&
                        Known.Device == Wanted.Device
                  : Wanted.Made && Known.Made == Wanted.Made)
        return &Known;
    return Default ? &Streams.emplace_back(Wanted) : nullptr;
  }

  /// All work on \p Device, or else on any.
  [[nodiscard]] Operations everything(Term Device = {}) const {
    Operations All = Anywhere;
    for (const StreamState &Each : Streams)
      if (mayBeSameDevice(Device, Each.Device))
        All |= Each.Before;
    return All;
  }

  /// What the running thread knows to be done.
  Operations &done() { return Threads.back().second; }

  /// What the next operation on \p Stream comes after.
  Operations before(Term Stream, const Event &In) {
    const StreamState *Own = identify(Stream, In);
    Operations All = Own ? Anywhere : everything();
    for (const StreamState &Other : Streams)
      if (Own && Own->waitsFor(Other))
        All |= Other.Before;
    All |= done();
    return All;
  }

  void follow(Term Stream, const Event &In, const Operations &Before) {
    StreamState *Own = identify(Stream, In);
    (Own ? Own->Before : Anywhere) |= Before;
  }

  /// Until its wait, a dependent launch overlaps the kernel before it.
  void checkOverlap(const Event &E, const Operations &Before) {
    const auto *Site = dyn_cast<Launch>(&E);
    const int Last = Before.find_last();
    const auto *Earlier = Last >= 0 && !done().test(Last)
                              ? dyn_cast<Launch>(Issued[Last].Work)
                              : nullptr;
    if (!Site || !Site->Overlaps || !Site->Run || !Earlier ||
        Earlier->Stream != Site->Stream)
      return;
    for (const Use &Next : Uses.lookup(&E))
      for (const Use &Pending : Uses.lookup(Earlier))
        if (Next.InKernel && conflicts(Pending, Next) &&
            !followsDependencyWait(Site->Run->Events, *Next.InKernel))
          Result.Hazards.push_back({Pending, Next});
  }

  /// Starts \p E after \p Before, and adds it to that.
  void start(const Event &E, Operations &Before, const GraphStep *InGraph) {
    check(E, Before);
    checkOverlap(E, Before);
    Before.set(Issued.size());
    Issued.push_back({&E, InGraph});
    if (isa<HostCallback>(E)) {
      Callbacks.set(Issued.size() - 1);
      UpToCallbacks |= Before;
    }
    if (const auto *Marks = dyn_cast<Record>(&E)) {
      if (const Object *Marker = soleObject(Marks->Marker);
          Marker && Marker->Where == Space::Event)
        Markers[Marker] = Before;
      else
        LostMarkers = true;
    }
  }

  void startGraph(const GraphStep &Step, Operations &Before) {
    const auto Known = Recordings.Launched.find(&Step);
    // One that is not known may record any event.
    LostMarkers |= Known == Recordings.Launched.end();
    if (Known == Recordings.Launched.end())
      return;
    const Graph &Whole = Known->second;
    const Operations Base = Before;
    std::vector<Operations> UpTo(Whole.Nodes.size());
    for (const unsigned Index : Whole.order()) {
      UpTo[Index] = Whole.HasUnknownEdges ? Before : Base;
      for (const unsigned Earlier : Whole.Nodes[Index].After)
        UpTo[Index] |= UpTo[Earlier];
      if (const Event *Work = Whole.Nodes[Index].Work)
        start(*Work, UpTo[Index], &Step);
      Before |= UpTo[Index];
    }
  }

  void issue(const Event &E, Term Stream) {
    Operations Before = before(Stream, E);
    const Holds Held = holdsHost(Run, E);
    if (Held == Holds::EarlierWork)
      done() |= Before;
    if (const auto *Step = dyn_cast<GraphStep>(&E))
      startGraph(*Step, Before);
    else
      start(E, Before, nullptr);
    follow(Stream, E, Before);
    if (Held == Holds::OwnWork)
      done() |= Before;
  }

  void wait(const Wait &W) {
    const Object *For = W.For ? soleObject(W.For) : nullptr;
    const bool ForMarker = For && For->Where == Space::Event && !LostMarkers;
    if (W.Expects) {
      const int Last = ForMarker ? Markers.lookup(For).find_last() : -1;
      if (Last >= 0 && !done().test(Last))
        Result.Hazards.push_back(
            {{Issued[Last].Work, nullptr, For, W.Guard.pool().truth(true)},
             {&W, nullptr, For, W.Guard.pool().truth(true)}});
      return;
    }
    Operations Awaited = W.For ? before(W.For, W) : everything(W.Device);
    if (ForMarker)
      Awaited = Markers.lookup(For);
    if (W.Waiter)
      follow(W.Waiter, W, Awaited);
    else
      done() |= Awaited;
    if (!W.For)
      for (const unsigned Number : everything() - done())
        Issued[Number].Missed = &W;
  }

  void assumeWait(const OpaqueCall &Unseen) {
    const Operations All = everything();
    if (!done().contains(All))
      AssumedWaits.push_back(&Unseen);
    done() |= All;
  }

  void release(const Release &Frees) {
    const bool FromPool =
        llvm::all_of(targetsOf(Frees.Pointer), [&](const Target &T) {
          return T.Pointee ? Pooled.contains(T.Pointee) : T.Offset.isFalse();
        });
    if (Frees.By == Family::Malloc || Frees.By == Family::New ||
        (Frees.By == Family::Cuda && FromPool))
      check(Frees, done());
    else if (Frees.By != Family::Stream && Frees.By != Family::Event &&
             Frees.By != Family::Handle)
      done() |= everything();
  }

  void stepThread(const ThreadStep &Step) {
    if (Step.Does == ThreadStep::Operation::Start) {
      Threads.emplace_back(Step.Index + 2, Operations(done()));
    } else if (Step.Does == ThreadStep::Operation::End) {
      DoneByThreads |= Threads.pop_back_val().second;
    } else {
      // It may as well be waiting for a callback.
      done() |= DoneByThreads;
      done() |= UpToCallbacks;
    }
  }

  /// \p Now is null at the end of the run.
  void checkOutlived(const Event *Now) {
    Callbacks.intersectWithComplement(done());
    for (const unsigned Number : Operations(Callbacks))
      for (const Use &U : Uses.lookup(Issued[Number].Work))
        if (!Issued[Number].InGraph &&
            (Now ? hasExpired(*U.Of, *Now) : U.Of->Where == Space::Stack)) {
          Result.Outlived.push_back(U);
          Callbacks.reset(Number);
          break;
        }
  }

  void step(const Event &E) {
    const auto *Unseen = dyn_cast<OpaqueCall>(&E);
    const auto *A = dyn_cast<Access>(&E);
    if (Recordings.Recorded.contains(&E))
      return;
    checkOutlived(&E);
    if (const Term Stream = streamOf(E))
      issue(E, Stream);
    else if (const auto *W = dyn_cast<Wait>(&E))
      wait(*W);
    else if (Unseen && Unseen->MayUseCuda && OpaqueCallsWait)
      assumeWait(*Unseen);
    else if (const auto *Frees = dyn_cast<Release>(&E))
      release(*Frees);
    else if (const auto *Thread = dyn_cast<ThreadStep>(&E))
      stepThread(*Thread);
    else if (A && A->Volatile)
      done() |= UpToCallbacks;
    else if (A && A->Target && A->Target->Where != Space::Device)
      check(E, done());
  }

  /// Whether \p U is the same bytes in every round of the loop being repeated.
  [[nodiscard]] bool isSameEachRound(const Use &U) const {
    const Term Whole = U.InKernel ? U.InKernel->Offset : U.Offset;
    // What a round allocates is its own.
    const Allocation *Made = allocationOf(Run, *U.Of);
    if (!Whole || (Made && Repeating->contains(*Made)))
      return false;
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
        if (Finished.test(Number) || !Uses.contains(Earlier.Work))
          continue;
        const bool Wraps =
            Repeating && Number < RepeatFrom &&
            Repeating->contains(Earlier.InGraph ? *Earlier.InGraph
                                                : *Earlier.Work);
        for (const Use &Pending : Uses.find(Earlier.Work)->second)
          if (conflicts(Pending, Next) && mayBeOneCopy(Pending, Next) &&
              (!Wraps || (isSameEachRound(Pending) && isSameEachRound(Next))))
            Result.Hazards.push_back(
                {Pending, Next, Wraps, Earlier.InGraph, Earlier.Missed});
      }
  }

  struct Operation {
    const Event *Work = nullptr;
    const GraphStep *InGraph = nullptr;
    const Wait *Missed = nullptr; ///< One for all the work of another GPU.
  };

  const HostRun &Run;
  bool OpaqueCallsWait;
  const Graphs Recordings;
  llvm::DenseMap<const Event *, std::vector<Use>> Uses;
  llvm::DenseSet<const Object *> Pooled; ///< Allocated in a stream's order.
  std::vector<Operation> Issued;
  std::deque<StreamState> Streams;
  llvm::DenseMap<const Object *, Operations> Markers;
  /// The running thread is last. Each has a number, and what it knows is done.
  llvm::SmallVector<std::pair<unsigned, Operations>, 2> Threads = {{1, {}}};
  Operations DoneByThreads; ///< Those that have ended.
  Operations Anywhere;      ///< On streams that are not known.
  Operations Callbacks, UpToCallbacks;
  bool LostMarkers = false;
  const Loop *Repeating = nullptr;
  size_t RepeatFrom = 0;
  StreamHazards Result;
};

} // namespace

StreamHazards hazardsOf(const HostRun &Run) {
  Simulation Lenient(Run, /*OpaqueCallsWait=*/true);
  StreamHazards Result = Lenient.run();
  if (const Event *E = Lenient.FirstLeftOut)
    Result.Gaps.push_back({Gap::Kind::ManyOperations, E->At, E->Via});
  if (Lenient.AssumedWaits.empty())
    return Result;
  // Such a call is a gap only where there would be a hazard without it.
  llvm::SetVector<const OpaqueCall *> Needed;
  const StreamHazards Strict = Simulation(Run, /*OpaqueCallsWait=*/false).run();
  for (const Hazard &H : Strict.Hazards) {
    const auto Between =
        llvm::find_if(Lenient.AssumedWaits, [&](const OpaqueCall *Call) {
          const bool After =
              (H.InGraph ? H.InGraph : H.Pending.By)->Index < Call->Index;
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
