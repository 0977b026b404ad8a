// A warpgroup's registers: the fence that a wgmma needs for them, and the pool
// that `setmaxnreg` takes them from.
#include "detectors/Detectors.h"

using llvm::dyn_cast;

namespace cudatidy {
namespace {

constexpr int64_t RegisterFile = 64 * KiB, RegisterStep = 8;
constexpr Range RegisterCounts = {24, 256};

class RegisterDetector : public Detector {
public:
  using Detector::Detector;

  void startBlock() override {
    Stores.clear();
    Requests = {};
  }

  void see(const Event &E, const Activity &Who) override {
    if (const auto *Limit = dyn_cast<RegisterLimit>(&E))
      request(*Limit, Who);
    const auto *A = dyn_cast<Access>(&E);
    if (!A || !A->Target || !A->Target->Accumulates ||
        (!A->isAsync() && A->How != Access::Mode::Write))
      return;
    const Column &Offsets = R.Values[A->Offset];
    for (unsigned Rank = 0; Rank < R.Values.count(); Rank += 4 * WarpSize) {
      if (!Who.Sure.contains(Rank) || isHole(Offsets[Rank]))
        continue;
      auto &ByOffset = Stores[{A->Target, R.Now.Member, Rank}];
      if (A->isAsync())
        checkFence(*A, Who, Rank, ByOffset, Offsets[Rank]);
      else
        ByOffset[Offsets[Rank]] = R.Time.now(A, Rank);
    }
  }

  /// A warp that asks for nothing keeps what the launch gave it.
  void endBlock() override {
    const int64_t Warps = llvm::divideCeil(R.Values.count(), WarpSize);
    const int64_t Share =
        std::min(RegisterFile / WarpSize / Warps / RegisterStep * RegisterStep,
                 RegisterCounts.High);
    Fault F = {.Is = Fault::Kind::RegisterPool,
               .Limit = Share * Warps * WarpSize};
    for (int64_t Warp = 0; Warp < Warps; ++Warp) {
      const RegisterLimit *Asked = Requests[Warp];
      F.Value += (Asked ? Asked->Count : Share) * WarpSize;
      if (Asked && Asked->Count > Share && !F.At)
        std::tie(F.At, F.Thread) = std::pair(Asked, Warp * WarpSize);
    }
    if (F.Value > F.Limit && !R.World.TriedBlock && !R.Kernel.HasUnknownBarrier)
      Log.add(F, {}, R.blockOf(0));
  }

private:
  using StoresByOffset = std::map<int64_t, Epoch>;

  void request(const RegisterLimit &Limit, const Activity &Who) {
    if (Who.Sure.any() && (!RegisterCounts.contains(Limit.Count) ||
                           Limit.Count % RegisterStep != 0))
      Log.add({.Is = Fault::Kind::BadRegisterCount,
               .At = &Limit,
               .Thread = Who.Sure.first(),
               .Value = Limit.Count},
              Who);
    for (unsigned Warp = 0; Warp < LaneSet::Warps && R.Now.Member == 0; ++Warp)
      if (Who.Possible.warp(Warp) != 0 &&
          (!Requests[Warp] || Who.Sure.warp(Warp) == 0))
        Requests[Warp] = !Requests[Warp] || Limit.Count < Requests[Warp]->Count
                             ? &Limit
                             : Requests[Warp];
  }

  void checkFence(const Access &A, const Activity &Who, unsigned Rank,
                  const StoresByOffset &Earlier, int64_t Offset) {
    const uint32_t Fenced = R.Time.registersFenced(Rank);
    const auto End = Earlier.lower_bound(Offset + A.Length.value());
    const auto Late =
        std::find_if(Earlier.lower_bound(Offset), End, [&](const auto &Store) {
          return Store.second.Step > Fenced;
        });
    if ((Fenced == 0 || Late != End) && !R.Kernel.HasUnknownBarrier)
      Log.add({.Is = Fault::Kind::NoRegisterFence,
               .At = &A,
               .Other = Late == End ? nullptr : Late->second.By,
               .Thread = Rank},
              Who);
  }

  /// By variable, member of the cluster, and first thread of a warpgroup.
  std::map<std::tuple<const Object *, unsigned, unsigned>, StoresByOffset>
      Stores;
  /// By warp, its first; or the least of those that it may make.
  std::array<const RegisterLimit *, LaneSet::Warps> Requests = {};
};

} // namespace

std::unique_ptr<Monitor> watchRegisters(Replay &R, FaultLog &Log) {
  return std::make_unique<RegisterDetector>(R, Log);
}

} // namespace cudatidy
