#include "proof/Footprints.h"

using llvm::dyn_cast;

namespace cudatidy {
namespace {

constexpr int64_t MostBytes = 256 * KiB;
constexpr int64_t FootprintCost =
    40; ///< Of looking at one, against the budget.

/// Who touches a piece of memory: a rank, or one of these.
constexpr int16_t Nobody = -1;
constexpr int16_t Several = -2;
constexpr int16_t FirstWarp = MaxThreadsPerBlock; ///< Several of that warp.

int16_t warpOf(int16_t Owner) {
  return Owner < 0 || Owner >= FirstWarp
             ? Owner
             : static_cast<int16_t>(FirstWarp + (Owner / WarpSize));
}

int16_t joined(int16_t Old, int16_t Rank) {
  if (Old == Nobody || Old == Rank)
    return Rank;
  return warpOf(Old) == warpOf(Rank) ? warpOf(Rank) : Several;
}

/// What one access has touched since the last barrier that surely followed it.
struct Footprint {
  Epoch First;
  std::vector<int16_t> Owners;
  bool Anywhere = false;
  unsigned Since = 0; ///< The replay's clock at its first touch.
  bool WarpHasWaited = false;
};

class FootprintMonitor : public Monitor {
public:
  FootprintMonitor(Replay &R, Unsettled &Left) : R(R), Left(Left) {}

  void see(const Event &E, const Activity &Who) override {
    if (llvm::isa<Barrier>(E))
      retire();
    const auto *A = dyn_cast<Access>(&E);
    if (!A || !isShared(*A) || A->How == Access::Mode::Opaque || A->Peer)
      return;
    const Column Widths =
        A->Length ? R.Values[A->Length] : Column::of(A->Width);
    const Column &Offsets = R.Values[A->Offset];
    const int64_t Size =
        A->Target->Size ? R.Values[A->Target->Size].Same : NoValue;
    const bool Known = Who.Possible.find([&](unsigned Rank) {
      return Offsets[Rank] < 0 || Offsets[Rank] > MostBytes;
    }) < 0;
    if (!Known || isHole(Size) || A->Member.Start ||
        Who.Possible.find([&](unsigned Rank) {
          return Widths[Rank] < 0 || Widths[Rank] > Size - Offsets[Rank];
        }) >= 0)
      Left.Bounds.insert(A);
    if (R.Kernel.about(*A->Target).Written && !A->Length)
      touch(*A, Who, Known ? &Offsets : nullptr);
  }

private:
  void retire() {
    bool WarpsWaited = false;
    std::erase_if(Open, [&](Footprint &F) {
      const Order::Held Together = R.Time.heldAfter(F.First, F.Since);
      F.WarpHasWaited |= Together == Order::Held::Warps;
      WarpsWaited |= Together == Order::Held::Warps;
      return Together == Order::Held::Block;
    });
    R.Values.Work += FootprintCost * std::ssize(Open);
    if (WarpsWaited)
      mergeWaited();
  }

  /// Keeps one footprint for all that an access touched before a warp's waits.
  void mergeWaited() {
    llvm::SmallDenseMap<const Access *, size_t, 16> Places;
    for (Footprint &F : std::exchange(Open, {})) {
      const bool Joins =
          F.WarpHasWaited && !R.Time.hasGuardedWaitSince(F.First);
      const size_t At =
          Joins ? Places.try_emplace(F.First.By, Open.size()).first->second
                : Open.size();
      if (At == Open.size()) {
        Open.push_back(std::move(F));
        continue;
      }
      Footprint &Earlier = Open[At];
      Earlier.Anywhere |= F.Anywhere;
      Earlier.Owners.resize(std::max(Earlier.Owners.size(), F.Owners.size()),
                            Nobody);
      for (auto [Old, New] : llvm::zip(Earlier.Owners, F.Owners))
        Old = New == Nobody ? Old : joined(Old, New);
      R.Values.Work += std::ssize(F.Owners) / 4;
    }
  }

  static bool canConflict(const Access &A, const Access &B) {
    const bool StoresOneValue =
        A.overwrites() && A.Value &&
        !A.Value.has(OnThread | OnDeviceLoop | OnInexact);
    if (&A == &B && StoresOneValue)
      return false;
    return &A.Target->bytes() == &B.Target->bytes() &&
           (A.writes() || B.writes()) &&
           (A.How != Access::Mode::Atomic || B.How != Access::Mode::Atomic);
  }

  /// Calls \p Visit with each piece and rank until it returns true.
  template <typename Visitor>
  bool anyPiece(const Access &A, const Activity &Who, const Column &Offsets,
                Visitor Visit) {
    const int64_t Granule = R.Kernel.about(*A.Target).Granule;
    R.Values.Work += Who.Possible.count() * (A.Width / Granule);
    return Who.Possible.find([&](unsigned Rank) {
      for (int64_t At = Offsets[Rank]; At < Offsets[Rank] + A.Width;
           At += Granule)
        if (Visit(static_cast<size_t>(At / Granule),
                  static_cast<int16_t>(Rank)))
          return true;
      return false;
    }) >= 0;
  }

  void touch(const Access &A, const Activity &Who, const Column *Offsets) {
    auto Own = llvm::find_if(Open, [&](const Footprint &F) {
      return F.First.By == &A && !R.Time.hasGuardedWaitSince(F.First) &&
             !F.WarpHasWaited;
    });
    if (Own == Open.end())
      Own = Open.insert(Own, {.First = R.Time.now(&A, 0), .Since = R.Clock});
    Own->Anywhere |= !Offsets;
    if (Offsets)
      anyPiece(A, Who, *Offsets, [&](size_t Piece, int16_t Rank) {
        if (Piece >= Own->Owners.size())
          Own->Owners.resize(Piece + 1, Nobody);
        Own->Owners[Piece] = joined(Own->Owners[Piece], Rank);
        return false;
      });
    R.Values.Work += FootprintCost * std::ssize(Open);
    for (const Footprint &F : Open) {
      if (!canConflict(*F.First.By, A) ||
          Left.Pairs.contains({F.First.By, &A}) ||
          R.Time.hasGuardedWaitSince(F.First, &A))
        continue;
      if (F.Anywhere || !Offsets ||
          anyPiece(A, Who, *Offsets, [&](size_t Piece, int16_t Rank) {
            const int16_t Owner =
                Piece < F.Owners.size() ? F.Owners[Piece] : Nobody;
            return Owner != Nobody && Owner != Rank &&
                   !(F.WarpHasWaited && warpOf(Owner) == warpOf(Rank));
          }))
        Left.Pairs.insert({F.First.By, &A});
    }
  }

  Replay &R;
  Unsettled &Left;
  std::vector<Footprint> Open;
};

} // namespace

std::unique_ptr<Monitor> watchFootprints(Replay &R, Unsettled &Left) {
  return std::make_unique<FootprintMonitor>(R, Left);
}

} // namespace cudatidy
