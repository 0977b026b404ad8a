// Races. Each piece of memory remembers its last writer and two of its readers.
#include "detectors/Detectors.h"
#include "detectors/HandOvers.h"
#include "detectors/Shadow.h"
#include "logic/Rewrite.h"
#include "trace/Opaque.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Support/MathExtras.h"

using llvm::dyn_cast;

namespace cudatidy {
namespace {

using Mode = Access::Mode;

/// Whether \p Offset starts from a place that each warp has to itself.
bool startsInWarpsPart(Term Offset) {
  return llvm::any_of(Linear(idealised(Offset)).Parts, [](const auto &Part) {
    const Term T = Part.first;
    return T.is(Op::Div) && T.has(OnThread) && !T.has(OnData) &&
           T[1].constant() >= WarpSize;
  });
}

/// Whether \p A and \p B both start from a row that each thread has to itself.
bool startInThreadsRow(const Access &A, const Access &B) {
  const Linear Other(idealised(B.Offset));
  return llvm::any_of(Linear(idealised(A.Offset)).Parts, [&](const auto &Part) {
    const auto [T, Stride] = Part;
    return T.has(OnThread) && !T.has(OnData) && Stride > A.Width &&
           Other.coefficientOf(T) == Stride;
  });
}

/// Whether \p T is either a thread's own number or one that all share.
bool capsIndex(Term T) {
  if (!T.is(Op::Select) && !T.is(Op::Min))
    return false;
  const llvm::ArrayRef<Term> Arms = T.operands().take_back(2);
  return Arms[0].has(OnThread) != Arms[1].has(OnThread);
}

/// Whether \p Guard tests two elements of one array, as code does that looks
/// for the one place where sorted data crosses a value.
bool testsNeighbours(Term Guard) {
  llvm::DenseMap<int64_t, Term> Tested;
  return llvm::any_of(conjuncts(Guard), [&](Term Test) {
    return mentions(Test, [&](Term T) {
      return T.is(Op::Load) && T[0].has(OnThread | OnDeviceLoop) &&
             Tested.try_emplace(T.value(), T).first->second != T;
    });
  });
}

class RaceDetector : public Detector {
public:
  using Detector::Detector;

  void see(const Event &E, const Activity &Who) override {
    if (const auto *A = dyn_cast<Access>(&E))
      access(*A, Who);
    if (R.Kernel.Signalling.hasPolls())
      Signals.see(E, Who.Possible);
  }

  void miss(const Event &E) override {
    if (R.Kernel.Signalling.hasPolls() && llvm::isa<Barrier>(E))
      Signals.see(E, R.Now.Threads);
  }

  void startBlock() override { Suspects.clear(); }

  void endBlock() override {
    for (Suspect &S : llvm::make_second_range(Suspects)) {
      const bool OldWrites = S.Old.By->writes();
      S.Found.Release =
          Signals.between(OldWrites ? S.Old : S.New, OldWrites ? S.New : S.Old);
      const auto [Is, Signal] = S.Found.Release;
      if (Is == HandOver::MayOrder)
        Log.addGap(Gap::Kind::Protocol, *S.New.By);
      // A signal shows that the author expects the two to meet.
      if (Signal)
        S.Found.Assumes = {Assumption::Timing};
      if (Is != HandOver::MayOrder && Is != HandOver::Orders)
        Log.add(S.Found, {.ByData = S.ByData}, Time.blockOf(S.New));
    }
  }

private:
  /// Two accesses to one piece of memory that nothing orders.
  struct Conflict {
    const Access &New;
    const Activity &Who;
    unsigned Rank;
    const History &Past;
    const Epoch &Old;

    [[nodiscard]] bool inOneWarp() const {
      return Old.Rank / WarpSize == Rank / WarpSize;
    }
    [[nodiscard]] bool isSelectedByData() const {
      return Who.SelectedByData || Past.WriterSelected;
    }
    [[nodiscard]] bool isBoundedByData() const {
      return Who.BoundedByData || Past.BoundedByData;
    }
  };

  /// A conflict that a signal may order, which is judged when its block has
  /// ended.
  struct Suspect {
    Fault Found;
    Epoch Old, New;
    bool ByData = false;
  };

  /// Whether the accesses meet only where made-up data put them. Real data may
  /// well keep its own accesses apart.
  [[nodiscard]] bool meetByChance(const Conflict &C) const {
    if (!ByChance && !C.Old.ByChance)
      return false;
    const Access &Exact = ByChance ? *C.Old.By : C.New;
    return ByChance == C.Old.ByChance || C.inOneWarp() ||
           !Exact.Offset.has(OnThread | OnDeviceLoop) ||
           startInThreadsRow(C.New, *C.Old.By);
  }

  /// Whether real data would keep each access within its own warp's part.
  [[nodiscard]] bool mayStayInWarpsParts(const Conflict &C) const {
    const bool DataDecides = ByChance || C.Old.ByChance || C.isBoundedByData();
    const bool Moves = C.New.Offset.has(OnData | OnDeviceLoop) ||
                       C.Old.By->Offset.has(OnData | OnDeviceLoop);
    return DataDecides && Moves && !C.inOneWarp() &&
           startsInWarpsPart(C.New.Offset) &&
           startsInWarpsPart(C.Old.By->Offset);
  }

  /// Whether data may be what keeps the threads apart.
  [[nodiscard]] bool dataMaySeparate(const Conflict &C) const {
    const Access &A = C.New;
    const bool PicksOwner = isGlobal(A) && C.isSelectedByData();
    const bool PicksWinner = C.Old.By == &A && C.isSelectedByData();
    const unsigned Apart =
        Time.isInThisBlock(C.Old) ? Varying & ~OnBlock : Varying;
    const bool BoundsRange =
        isGlobal(A) && C.isBoundedByData() && A.Offset.has(Apart);
    const bool UnderOneTest =
        C.Who.SelectedByData && C.Old.By->Guard == A.Guard;
    return PicksOwner || PicksWinner || BoundsRange ||
           (UnderOneTest && !A.Offset.has(Varying) && testsNeighbours(A.Guard));
  }

  [[nodiscard]] Fault::Kind kindOf(const Conflict &C) const {
    if (C.New.How == Mode::Atomic && C.Old.By->How == Mode::Atomic)
      return Fault::Kind::NarrowScope;
    if (!C.Old.By->isAsync() || !Time.isInThisCluster(C.Old))
      return Fault::Kind::Race;
    // A barrier that follows only its start does not tell of its end.
    if (!Time.isInFlight(C.Old) &&
        !(C.Old.By->usesAsyncProxy() && Time.knows(C.Rank, C.Old)))
      return Fault::Kind::Race;
    return C.Old.By->usesAsyncProxy() ? Fault::Kind::InFlight
                                      : Fault::Kind::CopyNotAwaited;
  }

  /// Whether a flag, a ticket or a lock may order the two accesses.
  [[nodiscard]] bool mayBeSignalled(const Conflict &C) const {
    const Protocols &Signalling = R.Kernel.Signalling;
    if (kindOf(C) == Fault::Kind::NarrowScope || C.New.Target->Accumulates)
      return false;
    if (!isGlobal(C.New) || Time.isInThisBlock(C.Old))
      return Signalling.mayGuard(C.New) || Signalling.mayGuard(*C.Old.By);
    return Signalling.mayOrder(C.New, *C.Old.By);
  }

  /// Keeps one for each pair of warps, and for a block's first thread, which
  /// often signals for the rest.
  void suspect(const Conflict &C, const Fault &F) {
    constexpr size_t MostSuspects = 1024;
    auto Party = [](unsigned Rank) {
      return (Rank / WarpSize * 2) + (Rank % WarpSize == 0 ? 0 : 1);
    };
    if (!R.Kernel.Signalling.hasPolls() || Suspects.size() == MostSuspects)
      Log.addGap(Gap::Kind::Protocol, C.New);
    else
      Suspects.insert(
          {{&C.New, C.Old.By, C.Old.Block, Party(C.Old.Rank), Party(C.Rank)},
           {F, C.Old, Time.now(&C.New, C.Rank), C.Who.ByData}});
  }

  void report(const Conflict &C, int64_t Offset,
              std::optional<Fault::Kind> Is = {}) {
    const bool InOneWarp = Time.isInThisBlock(C.Old) && C.inOneWarp();
    const std::tuple Key(&C.New, C.Old.By,
                         C.Old.Rank / WarpSize * 2 + (InOneWarp ? 1 : 0));
    const bool MayBeSignalled = mayBeSignalled(C);
    if ((Key == LastReported && !(MayBeSignalled && C.Rank % WarpSize <= 1)) ||
        meetByChance(C) || mayStayInWarpsParts(C))
      return;
    LastReported = Key;
    Fault F = {.Is = Is.value_or(kindOf(C)),
               .At = &C.New,
               .Other = C.Old.By,
               .Thread = C.Rank,
               .OtherThread = C.Old.Rank,
               .OtherBlock = Time.blockOf(C.Old),
               .Value = Offset,
               .Interval = Time.lastBarrier(),
               .BetweenWarps = !InOneWarp};
    F.Assumes.add(Assumption::DataBranch, C.Past.ByData);
    F.Assumes.add(Assumption::DataIndex, ByChance || C.Old.ByChance);
    F.Assumes.add(Assumption::DataCollides, dataMaySeparate(C));
    // The ISA asks for a proxy fence after a read or a `cp.async` too, but
    // hardware has not been seen to need it.
    F.Assumes.add(Assumption::DisputedOrder,
                  F.Is == Fault::Kind::NoProxyFence &&
                      (!C.Old.By->writes() || C.Old.By->isAsync()));
    if (MayBeSignalled && F.Is != Fault::Kind::NoProxyFence)
      suspect(C, F);
    else
      Log.add(F, C.Who);
  }

  /// Whether nothing need order \p Old before \p A.
  [[nodiscard]] bool areAtomic(const Access &A, const Epoch &Old) const {
    if (!Old.By)
      return false;
    // A flag is there to be read while it is written.
    auto IsStrong = [](const Access &Either) {
      return Either.Volatile || Either.How == Mode::Atomic;
    };
    const Protocols &Signalling = R.Kernel.Signalling;
    const bool Atomic =
        (A.How == Mode::Atomic && Old.By->How == Mode::Atomic) ||
        (IsStrong(A) && IsStrong(*Old.By) &&
         (Signalling.isOnFlag(A) || Signalling.isOnFlag(*Old.By)));
    return Atomic && std::min(A.Scope, Old.By->Scope) >=
                         Time.reachBetween(Old, Time.now(&A, 0));
  }

  [[nodiscard]] bool conflicts(const Access &A, unsigned Rank,
                               const Epoch &Old) const {
    return !Time.precedes(Old, Rank, !isGlobal(A)) && !areAtomic(A, Old);
  }

  /// Checks \p A, over \p Bytes, against the ranges that came before it.
  void checkRanges(const Access &A, const Activity &Who, unsigned Rank,
                   const Shadow &Memory, Range Bytes) {
    for (const RangeTouch &Old : Memory.Ranges) {
      const Access &Earlier = *Old.When.By;
      // Multiplications into one accumulator are chained, and a register is one
      // thread's.
      const bool Unrelated =
          A.Target->Accumulates && (A.isAsync() || Old.When.Rank != Rank ||
                                    !Time.isInThisBlock(Old.When));
      if (Old.Begin <= Bytes.High && Bytes.Low < Old.End &&
          (A.writes() || Earlier.writes()) && !Unrelated &&
          !areAtomic(A, Old.When) &&
          !Time.precedes(Old.When, Rank, !isGlobal(A), Old.Done))
        report({A, Who, Rank, History(), Old.When},
               std::max(Old.Begin, Bytes.Low));
    }
    R.Values.Work += std::ssize(Memory.Ranges);
  }

  void touchRange(const Access &A, const Activity &Who, unsigned Rank,
                  Shadow &Memory, Range Bytes, unsigned Shift) {
    checkRanges(A, Who, Rank, Memory, Bytes);
    R.Values.Work += Memory.forEach(
        {Bytes.Low >> Shift, Bytes.High >> Shift},
        [&](int64_t Piece, History &Past) {
          for (const Epoch *Old :
               {&Past.Write, &Past.Update, &Past.Reads[0], &Past.Reads[1]}) {
            if (!Old->By || (!A.writes() && !Old->By->writes()))
              continue;
            if (conflicts(A, Rank, *Old))
              report({A, Who, Rank, Past, *Old}, Piece << Shift);
            else if (A.usesAsyncProxy() && !A.Target->Accumulates &&
                     Time.isInThisCluster(*Old) &&
                     !Time.isProxyFenced(*Old, Rank))
              report({A, Who, Rank, Past, *Old}, Piece << Shift,
                     Fault::Kind::NoProxyFence);
          }
          if (A.writes())
            Past = {};
        });
    // What this one covers says no more, and a ring has only so many stages.
    constexpr size_t MostRanges = 96;
    llvm::erase_if(Memory.Ranges, [&](const RangeTouch &Old) {
      const bool SameThread =
          Old.When.Rank == Rank && Time.isInThisBlock(Old.When);
      const bool Replaced =
          A.Target->Accumulates
              ? SameThread
              : A.writes() || (SameThread && Old.When.By->Async == A.Async &&
                               !Old.When.By->writes());
      return Replaced && Bytes.contains(Range{Old.Begin, Old.End - 1});
    });
    if (Memory.Ranges.size() >= MostRanges)
      Memory.Ranges.erase(Memory.Ranges.begin());
    Memory.Ranges.push_back({touch(A, Rank), Bytes.Low, Bytes.High + 1,
                             A.Async == Queue::Transaction
                                 ? Time.transactionOf(Rank)
                                 : PhaseEnd()});
  }

  /// Whether threads may have made \p A's value agree in a way that the model
  /// loses: by shuffling the elements of a local array or, if spare ones repeat
  /// the last one's work, by passing the same data through shared memory.
  bool mayAgreeUnseen(const Access &A) {
    const auto [Known, IsNew] = MayAgreeUnseen.try_emplace(&A);
    if (!IsNew)
      return Known->second;
    return Known->second =
               (mentions(A.Value, [](Term T) { return T.is(Op::Shuffle); }) &&
                mentions(A.Value,
                         [](Term T) { return isApplied("element", T); })) ||
               (isGlobal(A) && mentions(A.Offset, capsIndex) &&
                mentions(A.Value, [&](Term T) {
                  return R.Kernel.SharedLoads.contains(T);
                }));
  }

  /// Whether two unordered writes are known to store different values.
  bool disagree(const Access &A, const History &Past, int64_t Value) {
    const Access &Old = *Past.Write.By;
    if ((A.How == Mode::Atomic && Old.How == Mode::Atomic) || A.isAsync() ||
        Old.isAsync())
      return true;
    if (!A.overwrites() || !Old.overwrites() || A.Summarised || Old.Summarised)
      return A.How != Old.How || A.Summarised;
    if (!A.Value || !Old.Value ||
        (A.Value == Old.Value && !A.Value.has(Varying)))
      return false;
    if (A.Width != Old.Width)
      return A.Value.has(OnThread) || Old.Value.has(OnThread);
    if (mayAgreeUnseen(A) || mayAgreeUnseen(Old))
      return false;
    R.NeedsValues = true;
    return !isHole(Value) && !isHole(Past.Value) && Value != Past.Value;
  }

  void read(const Access &A, const Activity &Who, unsigned Rank, History &Past,
            int64_t Offset) {
    const bool Shared = isShared(A);
    // A look at what atomics are counting is usually meant to be approximate.
    if (conflicts(A, Rank, Past.Write) && !Past.Agreed &&
        (Shared || Past.Write.By->How != Mode::Atomic || A.How == Mode::Atomic))
      report({A, Who, Rank, Past, Past.Write}, Offset);
    if ((Shared || A.How == Mode::Atomic) && conflicts(A, Rank, Past.Update))
      report({A, Who, Rank, Past, Past.Update}, Offset);
    if (R.Kernel.IsConcurrent)
      for (const Epoch *Old : {&Past.Write, &Past.Update})
        if (!Time.isPublished(*Old, Rank) && !areAtomic(A, *Old))
          report({A, Who, Rank, Past, *Old}, Offset, Fault::Kind::NotPublished);
    // Keep readers from different warps, so that one is foreign to any writer.
    auto &[First, Second] = Past.Reads;
    const bool Stale = Time.isBeforeLastBarrier(First) &&
                       (Shared || Time.isInThisBlock(First));
    if (!First.By || Stale || (First.Rank == Rank && Time.isInThisBlock(First)))
      First = touch(A, Rank);
    else if (Time.isBeforeLastBarrier(Second) ||
             Second.Rank / WarpSize == First.Rank / WarpSize ||
             Rank / WarpSize != First.Rank / WarpSize)
      Second = touch(A, Rank);
  }

  void write(const Access &A, const Activity &Who, unsigned Rank, History &Past,
             int64_t Offset, int64_t Value) {
    const bool Shared = isShared(A);
    const bool Competes = conflicts(A, Rank, Past.Write) &&
                          !(A.isAsync() && Past.Write.By->isAsync());
    const bool Differs = Competes && disagree(A, Past, Value);
    if (Differs)
      report({A, Who, Rank, Past, Past.Write}, Offset);
    // Storing again what is there already disturbs no reader.
    const bool Repeats = Past.Write.By && Past.Update.Step < Past.Write.Step &&
                         A.Value && !A.Value.has(Varying) &&
                         A.Value == Past.Write.By->Value &&
                         (Time.isInThisBlock(Past.Write) || !Shared);
    for (const Epoch &Old : Past.Reads)
      if (conflicts(A, Rank, Old) && !Repeats &&
          (Shared || A.How != Mode::Atomic || Old.By->How == Mode::Atomic))
        report({A, Who, Rank, Past, Old}, Offset);
    if (conflicts(A, Rank, Past.Update) &&
        (A.How == Mode::Write ||
         std::min(A.Scope, Past.Update.By->Scope) != Reach::Device))
      report({A, Who, Rank, Past, Past.Update}, Offset);
    if (!A.overwrites()) {
      Past.Update = touch(A, Rank);
      return;
    }
    // With no barrier for the whole block, nothing else retires old readers.
    if (R.Kernel.IsConcurrent)
      Past.Reads = {};
    Past.Agreed = A.How == Mode::Write && ((Competes && !Differs) || Repeats);
    Past.Write = touch(A, Rank);
    Past.Value = Value;
    Past.WriterSelected = Who.SelectedByData;
  }

  [[nodiscard]] Epoch touch(const Access &A, unsigned Rank) const {
    Epoch Now = Time.now(&A, Rank);
    Now.ByChance = ByChance;
    return Now;
  }

  [[nodiscard]] bool isWatched(const Access &A) const {
    if (!A.Target || A.Target->Indirect || A.How == Mode::Opaque ||
        R.Kernel.Signalling.isPeek(A))
      return false;
    // Only its bytes make a block wait for a copy that another one starts.
    if (A.Peer && A.isAsync() && R.Kernel.HasUncountedBytes)
      return false;
    const LoopNest::ObjectFacts About = R.Kernel.about(*A.Target);
    return A.Target->Where == Space::Local ? A.Target->Accumulates
           : isShared(A)                   ? About.Written
                                           : About.PlainlyWritten;
  }

  Column lengthsOf(const Access &A) {
    return A.Length ? R.Values[A.Length] : Column();
  }

  static int64_t piecesOf(const Access &A, unsigned Shift) {
    return A.Length || A.Target->Accumulates
               ? 0
               : std::min(A.Width >> Shift, MostPieces);
  }

  Shadow &shadowOf(const Access &A, int64_t Member) {
    return Shadows[{&A.Target->bytes(), isGlobal(A) ? 0 : Member}];
  }

  /// Whether a ticket picks the threads or the slots of \p A, in shared memory.
  bool isLeftToTicket(const Access &A) {
    const Protocols &Signalling = R.Kernel.Signalling;
    if (!isShared(A) || !Signalling.mayGuard(A))
      return false;
    if (A.Offset.has(OnData))
      return true;
    if (!Signalling.spinsInShared())
      Log.addGap(Gap::Kind::Protocol, A);
    return !Signalling.spinsInShared();
  }

  /// Zero unless \p A is to a shared array of a known size.
  int64_t sharedSizeOf(const Access &A) {
    return isShared(A) && A.Target->Size ? R.Values[A.Target->Size].Same : 0;
  }

  void access(const Access &A, const Activity &Who) {
    if (const Access *Test = R.Kernel.Signalling.staleTestOf(A))
      checkThenCount(*Test, A, Who);
    if (!isWatched(A) || isLeftToTicket(A))
      return;
    const Column &Offsets = R.Values[A.Offset];
    ByChance = Offsets.FromData;
    if (ByChance && !A.Peer && !R.Kernel.Signalling.mayGuard(A))
      countCollisions(A, Who);
    const int64_t Size = ByChance ? sharedSizeOf(A) : 0;
    if (ByChance && (Size <= 0 || R.World.SmallData || A.Length))
      return;
    const bool Anywhere = ByChance && isBareDatum(A);
    const Column Unknown;
    const Column &Stored =
        R.WithValues && A.writes() && A.Value ? R.Values[A.Value] : Unknown;
    const Column Lengths = lengthsOf(A);
    Shadow *Memory = &shadowOf(A, R.Now.Member);
    const unsigned Shift = llvm::Log2_64(R.Kernel.about(*A.Target).Granule);
    const int64_t Pieces = piecesOf(A, Shift);
    Who.Sure.forEach([&](unsigned Rank) {
      int64_t At = Offsets[Rank];
      if (Anywhere && At > 0)
        At %= Size;
      const int64_t Member = A.Peer ? R.memberOf(A.Peer, Rank) : 0;
      if (isHole(At) || Member < 0 || (ByChance && (At < 0 || At >= Size)))
        return;
      if (A.Peer)
        Memory = &shadowOf(A, Member);
      if (A.Length && !Lengths.FromData && Lengths[Rank] > 0)
        touchRange(A, Who, Rank, *Memory, {At, At + Lengths[Rank] - 1}, Shift);
      else if (!A.Length && !Memory->Ranges.empty())
        checkRanges(A, Who, Rank, *Memory, {At, At + A.Width - 1});
      for (int64_t I = 0; I < Pieces; ++I) {
        History &Past = (*Memory)[(At >> Shift) + I];
        if (A.writes())
          write(A, Who, Rank, Past, At + (I << Shift), Stored[Rank]);
        else
          read(A, Who, Rank, Past, At + (I << Shift));
        Past.ByData = Who.ByData;
        Past.BoundedByData = Who.BoundedByData;
      }
    });
    R.Values.Work += 12 * Pieces * Who.Sure.count();
  }

  /// Whether \p A indexes a whole array with a number just as it was loaded,
  /// which can then be any that fits.
  static bool isBareDatum(const Access &A) {
    const Linear Index(idealised(A.Offset));
    return !A.Target->DynamicBase && Index.Constant == 0 &&
           Index.Parts.size() == 1 &&
           (Index.Parts[0].first.is(Op::Load) ||
            Index.Parts[0].first.is(Op::Sample) ||
            Index.Parts[0].first.is(Op::AtomicResult));
  }

  /// Every thread may pass \p Test before any has made its \p Update.
  void checkThenCount(const Access &Test, const Access &Update,
                      const Activity &Who) {
    const Column &Offsets = R.Values[Update.Offset];
    const int First = Who.Sure.first();
    const int Second = Who.Sure.find([&](unsigned Rank) {
      return std::cmp_greater(Rank, First) && Offsets[Rank] == Offsets[First];
    });
    if (Second >= 0 && !Offsets.FromData && !Offsets.Holes)
      Log.add({.Is = Fault::Kind::Race,
               .At = &Test,
               .Other = &Update,
               .Thread = Second,
               .OtherThread = First,
               .OtherBlock = R.block(),
               .Value = Offsets[First],
               .BetweenWarps = true},
              Who);
  }

  /// An update at an index from data must collide if slots are fewer than
  /// threads.
  void countCollisions(const Access &A, const Activity &Who) {
    if (A.How != Mode::Write || Who.ByData || !A.Value || A.Index == 0)
      return;
    const Range Span = A.Offset.range();
    int64_t Bytes = A.Target->Size ? R.Values[A.Target->Size].Same : NoValue;
    if (Span.Low > NoValue / 2 && Span.High < Range::Highest / 2 &&
        (Bytes <= 0 || Span.High - Span.Low < Bytes))
      Bytes = Span.High - std::max<int64_t>(Span.Low, 0) + A.Width;
    const bool Updates =
        llvm::any_of(R.Kernel.Accesses, [&](const Access *Old) {
          return !Old->writes() && Old->Target == A.Target &&
                 Old->Offset == A.Offset && Old->Guard == A.Guard &&
                 mentions(A.Value, [&](Term T) { return T == Old->Value; });
        });
    auto &[Block, Count] = Updaters[&A];
    if (std::exchange(Block, Time.blocksStarted()) != Time.blocksStarted())
      Count = (isShared(A) ? 0 : Count) + Who.Sure.count();
    if (Updates && Bytes > 0 && Bytes / A.Width < Count)
      Log.add({.Is = Fault::Kind::Collision,
               .At = &A,
               .Value = Count,
               .Limit = Bytes / A.Width},
              Who);
  }

  static constexpr int64_t MostPieces = 32;

  Order &Time = R.Time;
  /// By object and, for shared memory, by member of the cluster.
  std::map<std::pair<const Object *, int64_t>, Shadow> Shadows;
  HandOvers Signals{R};
  llvm::MapVector<
      std::tuple<const Access *, const Access *, unsigned, unsigned, unsigned>,
      Suspect>
      Suspects;
  llvm::DenseMap<const Access *, std::pair<size_t, int64_t>> Updaters;
  llvm::DenseMap<const Access *, bool> MayAgreeUnseen;
  std::tuple<const Access *, const Access *, int64_t> LastReported;
  bool ByChance = false; ///< Of the access being recorded.
};

} // namespace

std::unique_ptr<Monitor> watchRaces(Replay &R, FaultLog &Log) {
  return std::make_unique<RaceDetector>(R, Log);
}

} // namespace cudatidy
