// Races. Each piece of memory remembers its last writer and two of its readers.
#include "detectors/Detectors.h"
#include "execution/Order.h"
#include "logic/Rewrite.h"
#include "trace/Opaque.h"

#include "llvm/Support/MathExtras.h"

using llvm::dyn_cast;

namespace cudatidy {
namespace {

using Mode = Access::Mode;

struct History {
  Epoch Write;
  Epoch Update; ///< The last atomic that was not an exchange.
  std::array<Epoch, 2> Reads;
  int64_t Value = NoValue;
  bool WriterSelected = false; ///< See `Activity::SelectedByData`.
  bool ByData = false, BoundedByData = false;
  bool Agreed = false; ///< Several threads wrote this same value.
};

/// The histories of one object, in pages because global offsets are far apart.
class Shadow {
public:
  History &operator[](int64_t Index) {
    if (!Last || Index >> PageBits != LastNumber) {
      LastNumber = Index >> PageBits;
      std::unique_ptr<Page> &Known = Pages[LastNumber];
      if (!Known)
        Known = std::make_unique<Page>();
      Last = Known.get();
    }
    return (*Last)[Index & ((1 << PageBits) - 1)];
  }

private:
  static constexpr unsigned PageBits = 3;
  using Page = std::array<History, 1 << PageBits>;

  llvm::DenseMap<int64_t, std::unique_ptr<Page>> Pages;
  Page *Last = nullptr;
  int64_t LastNumber = 0;
};

/// Whether \p Offset starts from a place that each warp has to itself.
bool startsInWarpsPart(Term Offset) {
  return llvm::any_of(Linear(idealised(Offset)).Parts, [](const auto &Part) {
    const Term T = Part.first;
    return T.is(Op::Div) && T.has(OnThread) && !T.has(OnData) &&
           T[1].constant() >= WarpSize;
  });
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
  RaceDetector(Replay &R, FaultLog &Log) : Detector(R, Log), Time(R) {}

  void startBlock() override { Time.startBlock(); }
  void miss(const Event &E) override { Time.miss(E); }

  void see(const Event &E, const Activity &Who) override {
    Time.see(E, Who);
    if (const auto *A = dyn_cast<Access>(&E))
      access(*A, Who);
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

  /// Whether the accesses meet only where made-up data put them. Real data may
  /// well keep its own accesses apart.
  [[nodiscard]] bool meetByChance(const Conflict &C) const {
    if (!ByChance && !C.Old.ByChance)
      return false;
    const Access &Exact = ByChance ? *C.Old.By : C.New;
    return ByChance == C.Old.ByChance || C.inOneWarp() ||
           !Exact.Offset.has(OnThread | OnDeviceLoop);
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
  static bool dataMaySeparate(const Conflict &C) {
    const Access &A = C.New;
    const bool PicksOwner = isGlobal(A) && C.isSelectedByData();
    const bool PicksWinner = C.Old.By == &A && C.isSelectedByData();
    const bool BoundsRange =
        isGlobal(A) && C.isBoundedByData() && A.Offset.has(Varying);
    const bool UnderOneTest =
        C.Who.SelectedByData && C.Old.By->Guard == A.Guard;
    return PicksOwner || PicksWinner || BoundsRange ||
           (UnderOneTest && !A.Offset.has(Varying) && testsNeighbours(A.Guard));
  }

  void report(const Conflict &C, int64_t Offset) {
    const bool InBlock = Time.isInThisBlock(C.Old);
    const std::tuple Key(&C.New, C.Old.By, InBlock && C.inOneWarp());
    if (Key == LastReported || meetByChance(C) || mayStayInWarpsParts(C))
      return;
    LastReported = Key;
    if (!InBlock && R.Kernel.Signalling.mayOrderBlocks(C.New, *C.Old.By)) {
      Log.addGap(Gap::Kind::Protocol, C.New);
      return;
    }
    Fault F = {.Is = Time.isInFlight(C.Old) ? Fault::Kind::CopyNotAwaited
                                            : Fault::Kind::Race,
               .At = &C.New,
               .Other = C.Old.By,
               .Thread = C.Rank,
               .OtherThread = C.Old.Rank,
               .OtherBlock = Time.blockOf(C.Old),
               .Value = Offset,
               .Interval = Time.lastBarrier(),
               .BetweenWarps = !InBlock || !C.inOneWarp()};
    if (C.Past.ByData || ByChance || C.Old.ByChance)
      F.Sure = Certainty::Sometimes;
    if (dataMaySeparate(C))
      F.Sure = Certainty::Possible;
    Log.add(F, C.Who);
  }

  /// Whether lanes may have made \p A's value agree in a way that the model
  /// loses, by shuffling the elements of a local array.
  bool shufflesLocalArray(const Access &A) {
    const auto [Known, IsNew] = ShufflesLocalArray.try_emplace(&A);
    if (IsNew)
      Known->second =
          mentions(A.Value, [](Term T) { return T.is(Op::Shuffle); }) &&
          mentions(A.Value, [](Term T) { return isApplied("element", T); });
    return Known->second;
  }

  /// Whether two unordered writes are known to store different values.
  bool disagree(const Access &A, const History &Past, int64_t Value) {
    const Access &Old = *Past.Write.By;
    if (A.How == Mode::Atomic && Old.How == Mode::Atomic)
      return false;
    if (!A.overwrites() || !Old.overwrites() || A.Summarised || Old.Summarised)
      return A.How != Old.How || A.Summarised;
    if (!A.Value || !Old.Value ||
        (A.Value == Old.Value && !A.Value.has(Varying)))
      return false;
    if (A.Width != Old.Width)
      return A.Value.has(OnThread) || Old.Value.has(OnThread);
    if (shufflesLocalArray(A) || shufflesLocalArray(Old))
      return false;
    R.NeedsValues = true;
    return !isHole(Value) && !isHole(Past.Value) && Value != Past.Value;
  }

  void read(const Access &A, const Activity &Who, unsigned Rank, History &Past,
            int64_t Offset) {
    const bool Shared = isShared(A);
    // A look at what atomics are counting is usually meant to be approximate.
    if (!Time.precedes(Past.Write, Rank, Shared) && !Past.Agreed &&
        (Shared || Past.Write.By->How != Mode::Atomic))
      report({A, Who, Rank, Past, Past.Write}, Offset);
    if (Shared && !Time.precedes(Past.Update, Rank, Shared))
      report({A, Who, Rank, Past, Past.Update}, Offset);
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
    const bool Competes = !Time.precedes(Past.Write, Rank, Shared) &&
                          !(A.Async && Past.Write.By->Async);
    const bool Differs = Competes && disagree(A, Past, Value);
    if (Differs)
      report({A, Who, Rank, Past, Past.Write}, Offset);
    // Storing again what is there already disturbs no reader.
    const bool Repeats = Past.Write.By && Past.Update.Step < Past.Write.Step &&
                         A.Value && !A.Value.has(Varying) &&
                         A.Value == Past.Write.By->Value &&
                         (Time.isInThisBlock(Past.Write) || !Shared);
    for (const Epoch &Old : Past.Reads)
      if (!Time.precedes(Old, Rank, Shared) && !Repeats &&
          (Shared || A.How != Mode::Atomic))
        report({A, Who, Rank, Past, Old}, Offset);
    if (!A.overwrites()) {
      Past.Update = touch(A, Rank);
      return;
    }
    if (A.How == Mode::Write && !Time.precedes(Past.Update, Rank, Shared))
      report({A, Who, Rank, Past, Past.Update}, Offset);
    Past.Agreed = A.How == Mode::Write && ((Competes && !Differs) || Repeats);
    Past.Write = touch(A, Rank);
    Past.Value = Value;
    Past.WriterSelected = Who.SelectedByData;
  }

  [[nodiscard]] Epoch touch(const Access &A, unsigned Rank) const {
    Epoch Now = Time.now(A, Rank);
    Now.ByChance = ByChance;
    return Now;
  }

  void access(const Access &A, const Activity &Who) {
    if (!A.Target || A.Target->Where == Space::Local || A.Target->Indirect ||
        A.How == Mode::Opaque || R.Kernel.Signalling.isPeek(A))
      return;
    if (A.BlockScoped && isGlobal(A) && volume(R.World.Grid) > 1)
      Log.addGap(Gap::Kind::AtomicScope, A);
    const LoopNest::ObjectFacts About = R.Kernel.about(*A.Target);
    if (!(isShared(A) ? About.Written : About.PlainlyWritten))
      return;
    if (R.Kernel.Signalling.mayGuard(A)) {
      if (!A.Offset.has(OnData))
        Log.addGap(Gap::Kind::Protocol, A);
      return;
    }
    const Column &Offsets = R.Values[A.Offset];
    ByChance = Offsets.FromData;
    if (ByChance)
      countCollisions(A, Who);
    const int64_t Size = ByChance && isShared(A) && A.Target->Size
                             ? R.Values[A.Target->Size].Same
                             : 0;
    if (ByChance && (Size <= 0 || R.World.SmallData))
      return;
    const bool Anywhere = ByChance && isBareDatum(A);
    const Column Unknown;
    const Column &Stored =
        R.WithValues && A.writes() && A.Value ? R.Values[A.Value] : Unknown;
    Shadow &Memory = Shadows[&A.Target->bytes()];
    const unsigned Shift = llvm::Log2_64(About.Granule);
    const int64_t Pieces = std::min(A.Width >> Shift, MostPieces);
    Who.Sure.forEach([&](unsigned Rank) {
      int64_t At = Offsets[Rank];
      if (Anywhere && At > 0)
        At %= Size;
      if (ByChance && (At < 0 || At >= Size))
        return;
      for (int64_t I = 0; I < Pieces && !isHole(At); ++I) {
        History &Past = Memory[(At >> Shift) + I];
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

  Order Time;
  llvm::DenseMap<const Object *, Shadow> Shadows;
  llvm::DenseMap<const Access *, std::pair<size_t, int64_t>> Updaters;
  llvm::DenseMap<const Access *, bool> ShufflesLocalArray;
  std::tuple<const Access *, const Access *, bool> LastReported;
  bool ByChance = false; ///< Of the access being recorded.
};

} // namespace

std::unique_ptr<Monitor> watchRaces(Replay &R, FaultLog &Log) {
  return std::make_unique<RaceDetector>(R, Log);
}

} // namespace cudatidy
