// Reads of shared memory that nothing has written, or that was overwritten
// through another `extern __shared__` array.
#include "detectors/Detectors.h"

#include "llvm/ADT/MapVector.h"

namespace cudatidy {
namespace {

/// More than any GPU has.
constexpr int64_t MostBytes = 256 * KiB;

class ContentDetector : public Detector {
public:
  using Detector::Detector;

  void startBlock() override { Arrays.clear(); }

  void miss(const Event &E) override {
    if (const auto *A = llvm::dyn_cast<Access>(&E);
        A && isShared(*A) && A->writes() && !isUpdate(*A))
      Arrays[{&A->Target->bytes(), R.Now.Member}].Untracked = true;
  }

  void seeWithOtherData(const Access &A, const Activity & /*Who*/) override {
    miss(A);
  }

  void see(const Event &E, const Activity &Who) override {
    const auto *A = llvm::dyn_cast<Access>(&E);
    if (!A || !isShared(*A) || A->ReadOnly)
      return;
    Array &Held = Arrays[{&A->Target->bytes(), R.Now.Member}];
    Held.Untracked |= A->Target->Escaped || A->How == Access::Mode::Opaque;
    Held.Untracked |= R.Kernel.about(*A->Target).FilledInBulk;
    if (Held.Untracked || A->Length || A->Peer)
      return;
    const Column &Offsets = R.Values[A->Offset];
    const bool Exact = !Offsets.FromData && !Who.BoundedByData;
    if (A->overwrites()) {
      if (Exact)
        write(*A, Who, Offsets, Held);
      else if (!isUpdate(*A))
        Held.Untracked = true;
    } else if (R.Kernel.Signalling.spinsInShared() &&
               R.Kernel.Signalling.mayGuard(*A)) {
      // The write that it waits for may be replayed later.
    } else if (Exact && !A->Summarised) {
      read(*A, Who, Offsets, Held);
    } else if (Held.Slots.empty() && A->How == Access::Mode::Atomic &&
               Who.Sure.any() && !isHole(Offsets[Who.Sure.first()])) {
      // Nothing at all is written, so the slot does not matter.
      Log.add({.Is = Fault::Kind::Uninitialised,
               .At = A,
               .Thread = Who.Sure.first(),
               .Value = NoValue},
              Who);
    }
  }

private:
  struct Slot {
    const Access *Writer = nullptr;
    /// The array whose value `Writer` replaced without having read it.
    const Object *Displaced = nullptr;
    const Object *LastReader = nullptr;
    int64_t Tracer = 0; ///< Set if what it holds is being traced.
  };

  struct Array {
    std::vector<Slot> Slots;
    bool Untracked = false;
  };

  /// Whether \p Write builds on what was there, and so initialises nothing.
  [[nodiscard]] bool isUpdate(const Access &Write) const {
    if (!Write.overwrites())
      return Write.How == Access::Mode::Atomic;
    const auto *Read =
        Write.Index == 0
            ? nullptr
            : llvm::dyn_cast<Access>(&R.Kernel.Code.Events[Write.Index - 1]);
    return Read && !Read->writes() && Read->Target == Write.Target &&
           Read->Offset == Write.Offset && Read->At == Write.At;
  }

  void write(const Access &A, const Activity &Who, const Column &Offsets,
             Array &Held) {
    const int64_t Granule = R.Kernel.about(*A.Target).Granule;
    const Column Unknown;
    const Column &Stored =
        Log.isTracing() && A.Value ? R.Values[A.Value] : Unknown;
    Who.Possible.forEach([&](unsigned Rank) {
      const int64_t At = Offsets[Rank];
      Held.Untracked |= isHole(At) || At > MostBytes;
      if (At < 0 || Held.Untracked)
        return;
      const int64_t End = (At + A.Width) / Granule;
      if (End > std::ssize(Held.Slots))
        Held.Slots.resize(End);
      for (int64_t I = At / Granule; I < End; ++I) {
        Slot &S = Held.Slots[I];
        if (S.Writer && S.Writer->Target != A.Target)
          S.Displaced = S.LastReader == A.Target ? nullptr : S.Writer->Target;
        S.Writer = &A;
        S.Tracer =
            isHole(Stored[Rank]) && Stored[Rank] != NoValue ? Stored[Rank] : 0;
      }
      R.Values.Work += 2 + (A.Width / Granule);
    });
  }

  void read(const Access &A, const Activity &Who, const Column &Offsets,
            Array &Held) {
    const int64_t Granule = R.Kernel.about(*A.Target).Granule;
    const int64_t Size = A.Target->Size ? R.Values[A.Target->Size].Same : 0;
    LaneSet Blank;
    llvm::SmallMapVector<int64_t, LaneSet, 1> Traced;
    Who.Sure.forEach([&](unsigned Rank) {
      // Only the first bytes count: a struct may have members that nobody set.
      const int64_t At = Offsets[Rank];
      if (At < 0 || At + A.Width > Size)
        return;
      if (At / Granule >= std::ssize(Held.Slots) ||
          !Held.Slots[At / Granule].Writer) {
        Blank.add(Rank);
        return;
      }
      Slot &S = Held.Slots[At / Granule];
      S.LastReader = A.Target;
      if (S.Tracer != 0)
        Traced[S.Tracer].add(Rank);
      if (S.Displaced == A.Target && !Log.has(Fault::Kind::Aliased, A))
        Log.add({.Is = Fault::Kind::Aliased,
                 .At = &A,
                 .Other = S.Writer,
                 .Thread = Rank,
                 .Value = At},
                Who);
    });
    R.Values.Work += 2 * int64_t{Who.Sure.count()};
    for (const auto &[Tracer, Readers] : Traced)
      for (const Term Load : loadsOf(A))
        R.Values.overwrite(Load, Tracer, Readers);
    if (!Blank.any() || Log.has(Fault::Kind::Uninitialised, A))
      return;
    const Fault F = {.Is = Fault::Kind::Uninitialised,
                     .At = &A,
                     .Thread = Blank.first(),
                     .Value = Offsets[Blank.first()],
                     .Limit = std::ssize(Held.Slots) * Granule};
    if (A.How == Access::Mode::Atomic)
      Log.add(F, Who);
    else
      Log.addIfUsed(F, loadsOf(A), Blank);
  }

  llvm::DenseMap<std::pair<const Object *, unsigned>, Array> Arrays;
};

} // namespace

std::unique_ptr<Monitor> watchSharedContents(Replay &R, FaultLog &Log) {
  return std::make_unique<ContentDetector>(R, Log);
}

} // namespace cudatidy
