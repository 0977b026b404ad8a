// Races. Each piece of memory remembers its last writer and two of its readers,
// and each thread when it last waited for others.
#include "detectors/Detectors.h"
#include "logic/Rewrite.h"
#include "trace/Opaque.h"

#include "llvm/Support/MathExtras.h"

using llvm::dyn_cast;

namespace cudatidy {
namespace {

using Mode = Access::Mode;

struct Touch {
  const Access *By = nullptr;
  uint32_t Step = 0;
  uint16_t Rank = 0;
  uint8_t Block = 0;         ///< Numbers the blocks as they are replayed.
  uint8_t Phase : 7 = 0;     ///< Counts the grid's barriers.
  bool ByChance : 1 = false; ///< Made-up data picked the place.
};

struct History {
  Touch Write;
  Touch Update; ///< The last atomic that was not an exchange.
  std::array<Touch, 2> Reads;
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
  RaceDetector(Replay &R, FaultLog &Log)
      : Detector(R, Log),
        Lockstep(R.Kernel.Code.Device->Archs.back() < Arch{70}) {}

  void startBlock() override {
    Blocks.push_back(R.Block);
    BlockWaited = BlockStart = ++Step;
    Phase = 0;
    LastBarrier = nullptr;
    CopyWaits.clear();
  }

  void miss(const Event &E) override {
    if (llvm::isa<Barrier, CopyWait>(E))
      see(E, {.Possible = LaneSet::below(R.Values.count())});
  }

  void see(const Event &E, const Activity &Who) override {
    ++Step;
    if (const auto *A = dyn_cast<Access>(&E))
      access(*A, Who);
    else if (const auto *Wait = dyn_cast<Barrier>(&E))
      wait(*Wait, Who);
    else if (llvm::isa<CopyWait>(E))
      CopyWaits.push_back(Step);
    else if (llvm::isa<WarpOperation>(E))
      Who.Possible.forEach([&](unsigned Rank) { Threads[Rank].Met = Step; });
  }

private:
  struct Thread {
    uint32_t Met = 0;        ///< At its last warp operation.
    uint32_t WarpWaited = 0; ///< At its last barrier within a warp.
    uint32_t TileWaited = 0; ///< At its last one of several warps.
  };

  void wait(const Barrier &B, const Activity &Who) {
    if (B.Among != Barrier::Scope::Group) {
      if (B.Among == Barrier::Scope::Unknown)
        CopyWaits.push_back(Step++);
      BlockWaited = Step;
      LastBarrier = &B;
      Phase = (Phase + (B.Among == Barrier::Scope::Grid ? 1 : 0)) % 128;
      return;
    }
    int64_t &Size = B.GroupSize > WarpSize ? TileSize : WarpTileSize;
    Size = std::max(Size, B.GroupSize);
    Who.Possible.forEach([&](unsigned Rank) {
      (B.GroupSize > WarpSize ? Threads[Rank].TileWaited
                              : Threads[Rank].WarpWaited) = Step;
    });
  }

  [[nodiscard]] bool isOrdered(const Touch &Old, unsigned Rank,
                               bool Shared) const {
    if (Old.Step < BlockStart)
      return !Old.By || Shared || Old.Phase != Phase || R.Kernel.BlocksMayAgree;
    uint32_t Landed = Old.Step;
    if (Old.By->Async) {
      const auto Waited = llvm::upper_bound(CopyWaits, Old.Step);
      if (Waited == CopyWaits.end())
        return false;
      Landed = *Waited;
    }
    if (Landed < BlockWaited || Old.Rank == Rank)
      return true;
    const Thread &A = Threads[Old.Rank];
    const Thread &B = Threads[Rank];
    if (Landed < B.TileWaited && Old.Rank / TileSize == Rank / TileSize)
      return true;
    if (Old.Rank / WarpSize != Rank / WarpSize)
      return false;
    // A shuffle orders no memory, but a load whose value it passes on is done.
    return (Lockstep && Old.Step != Step) ||
           (Landed < std::min(A.WarpWaited, B.WarpWaited) &&
            Old.Rank / WarpTileSize == Rank / WarpTileSize) ||
           (!Old.By->writes() && Landed < std::min(A.Met, B.Met));
  }

  void report(const Access &A, const Activity &Who, unsigned Rank,
              const History &Past, const Touch &Old, int64_t Offset) {
    // Data may well keep its own accesses apart, or stay within a warp's part.
    if ((ByChance || Old.ByChance) &&
        (ByChance == Old.ByChance || Old.Rank / WarpSize == Rank / WarpSize ||
         !(ByChance ? Old.By : &A)->Offset.has(OnThread | OnDeviceLoop)))
      return;
    if ((ByChance || Old.ByChance || Who.BoundedByData || Past.BoundedByData) &&
        Old.Rank / WarpSize != Rank / WarpSize && startsInWarpsPart(A.Offset) &&
        startsInWarpsPart(Old.By->Offset) &&
        (A.Offset.has(OnData | OnDeviceLoop) ||
         Old.By->Offset.has(OnData | OnDeviceLoop)))
      return;
    if (std::exchange(LastPair, {&A, Old.By}) == std::pair(&A, Old.By))
      return;
    const bool Pending = Old.By->Async && Old.Step >= BlockStart &&
                         (CopyWaits.empty() || CopyWaits.back() < Old.Step);
    Fault F = {.Is = Pending ? Fault::Kind::CopyNotAwaited : Fault::Kind::Race,
               .At = &A,
               .Other = Old.By,
               .Thread = Rank,
               .OtherThread = Old.Rank,
               .OtherBlock = Blocks[Old.Block],
               .Value = Offset,
               .Interval = LastBarrier};
    if (Past.ByData || ByChance || Old.ByChance)
      F.Sure = Certainty::Sometimes;
    // Data may be what keeps the threads apart: a colour, an owner, a winner.
    if ((A.writes() && Old.By->writes() &&
         (Who.SelectedByData || Past.WriterSelected) &&
         (Old.By == &A || isGlobal(A))) ||
        (isGlobal(A) && (Who.SelectedByData || Past.WriterSelected)) ||
        (Who.SelectedByData && Old.By->Guard == A.Guard &&
         !A.Offset.has(Varying) && testsNeighbours(A.Guard)) ||
        (isGlobal(A) && (Who.BoundedByData || Past.BoundedByData) &&
         A.Offset.has(Varying)))
      F.Sure = Certainty::Possible;
    Log.add(F, Who);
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
    if (!isOrdered(Past.Write, Rank, Shared) && !Past.Agreed &&
        (Shared || Past.Write.By->How != Mode::Atomic))
      report(A, Who, Rank, Past, Past.Write, Offset);
    if (Shared && !isOrdered(Past.Update, Rank, Shared))
      report(A, Who, Rank, Past, Past.Update, Offset);
    // Keep readers from different warps, so that one is foreign to any writer.
    auto &[First, Second] = Past.Reads;
    const bool Stale =
        First.Step < BlockWaited && (Shared || First.Step >= BlockStart);
    if (!First.By || Stale || (First.Rank == Rank && First.Step >= BlockStart))
      First = touch(A, Rank);
    else if (Second.Step < BlockWaited ||
             Second.Rank / WarpSize == First.Rank / WarpSize ||
             Rank / WarpSize != First.Rank / WarpSize)
      Second = touch(A, Rank);
  }

  void write(const Access &A, const Activity &Who, unsigned Rank, History &Past,
             int64_t Offset, int64_t Value) {
    const bool Shared = isShared(A);
    const bool Competes = !isOrdered(Past.Write, Rank, Shared) &&
                          !(A.Async && Past.Write.By->Async);
    const bool Differs = Competes && disagree(A, Past, Value);
    if (Differs)
      report(A, Who, Rank, Past, Past.Write, Offset);
    // Storing again what is there already disturbs no reader.
    const bool Repeats = Past.Write.By && Past.Update.Step < Past.Write.Step &&
                         A.Value && !A.Value.has(Varying) &&
                         A.Value == Past.Write.By->Value &&
                         (Past.Write.Step >= BlockStart || !Shared);
    for (const Touch &Old : Past.Reads)
      if (!isOrdered(Old, Rank, Shared) && !Repeats &&
          (Shared || A.How != Mode::Atomic))
        report(A, Who, Rank, Past, Old, Offset);
    if (!A.overwrites()) {
      Past.Update = touch(A, Rank);
      return;
    }
    if (A.How == Mode::Write && !isOrdered(Past.Update, Rank, Shared))
      report(A, Who, Rank, Past, Past.Update, Offset);
    Past.Agreed = A.How == Mode::Write && ((Competes && !Differs) || Repeats);
    Past.Write = touch(A, Rank);
    Past.Value = Value;
    Past.WriterSelected = Who.SelectedByData;
  }

  [[nodiscard]] Touch touch(const Access &A, unsigned Rank) const {
    return {&A,
            Step,
            static_cast<uint16_t>(Rank),
            static_cast<uint8_t>(Blocks.size() - 1),
            Phase,
            ByChance};
  }

  void access(const Access &A, const Activity &Who) {
    if (!A.Target || A.Target->Where == Space::Local || A.Target->Indirect ||
        A.How == Mode::Opaque || R.Kernel.InProtocol.contains(&A))
      return;
    const LoopNest::ObjectFacts About = R.Kernel.about(*A.Target);
    if (!(isShared(A) ? About.Written : About.PlainlyWritten))
      return;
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
    if (std::exchange(Block, Blocks.size()) != Blocks.size())
      Count = (isShared(A) ? 0 : Count) + Who.Sure.count();
    if (Updates && Bytes > 0 && Bytes / A.Width < Count)
      Log.add({.Is = Fault::Kind::Collision,
               .At = &A,
               .Value = Count,
               .Limit = Bytes / A.Width},
              Who);
  }

  static constexpr int64_t MostPieces = 32;

  bool Lockstep; ///< Before Volta, a warp runs one instruction at a time.
  llvm::DenseMap<const Object *, Shadow> Shadows;
  std::array<Thread, MaxThreadsPerBlock> Threads = {};
  std::vector<Triple> Blocks;
  std::vector<uint32_t> CopyWaits;
  llvm::DenseMap<const Access *, std::pair<size_t, int64_t>> Updaters;
  llvm::DenseMap<const Access *, bool> ShufflesLocalArray;
  std::pair<const Access *, const Access *> LastPair;
  const Barrier *LastBarrier = nullptr;
  uint32_t Step = 0, BlockStart = 0, BlockWaited = 0;
  uint8_t Phase = 0;
  bool ByChance = false; ///< Of the access being recorded.
  int64_t WarpTileSize = 1, TileSize = 1;
};

} // namespace

std::unique_ptr<Monitor> watchRaces(Replay &R, FaultLog &Log) {
  return std::make_unique<RaceDetector>(R, Log);
}

} // namespace cudatidy
