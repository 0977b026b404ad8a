// The detectors, one for each family of faults.
#pragma once

#include "detectors/Fault.h"
#include "execution/Replay.h"

namespace cudatidy {

class HostRun;

/// The faults of one replay, each once.
class FaultLog {
public:
  explicit FaultLog(Replay &R) : R(R) {}

  /// Adds \p F, in the block being run, unless it is there already.
  void add(const Fault &F, const Activity &Who) { add(F, Who, R.block()); }
  void add(Fault F, const Activity &Who, const Triple &Block);
  [[nodiscard]] bool has(Fault::Kind Is, const Event &At) const {
    return Seen.contains({&At, static_cast<unsigned>(Is)});
  }
  /// Adds \p F only if what \p Sources are in \p Threads is later stored to
  /// global memory.
  void addIfUsed(const Fault &F, llvm::ArrayRef<Term> Sources,
                 const LaneSet &Threads);
  [[nodiscard]] bool isTracing() const { return !Traced.empty(); }
  /// Looks for such values in what \p Store writes.
  void checkUses(const Access &Store, const Activity &Who);

  /// Keeps the first of each kind for each object.
  void addGap(Gap::Kind Is, const Event &At);

  std::vector<Fault> Faults;
  std::vector<ReplayGap> Gaps;
  /// A thread failed an assertion that data had no say in.
  bool Asserts = false;

private:
  Replay &R;
  llvm::DenseSet<std::pair<const Event *, unsigned>> Seen;
  llvm::DenseSet<std::pair<const Object *, unsigned>> SeenGaps;
  std::vector<Fault> Traced;
};

class Detector : public Monitor {
public:
  Detector(Replay &R, FaultLog &Log) : R(R), Log(Log) {}

protected:
  Replay &R;
  FaultLog &Log;
};

/// Bounds, alignment and overflow: what one thread gets wrong by itself.
std::unique_ptr<Monitor> watchAddresses(Replay &R, FaultLog &Log);
/// What shared memory holds when it is read.
std::unique_ptr<Monitor> watchSharedContents(Replay &R, FaultLog &Log);
std::unique_ptr<Monitor> watchRaces(Replay &R, FaultLog &Log);
/// Places and conditions that the replay has no value for.
std::unique_ptr<Monitor> watchBlindSpots(Replay &R, FaultLog &Log);
/// Barriers that are misused or never passed, and the blocks of a cluster.
std::unique_ptr<Monitor> watchCooperation(Replay &R, FaultLog &Log);
/// `wgmma.fence` and `setmaxnreg`.
std::unique_ptr<Monitor> watchRegisters(Replay &R, FaultLog &Log);
std::unique_ptr<Monitor> watchReductions(Replay &R, FaultLog &Log);
std::unique_ptr<Monitor> watchAliases(Replay &R, FaultLog &Log);
/// Who arrives at barriers and warp operations.
std::unique_ptr<Monitor> watchArrivals(Replay &R, FaultLog &Log);

/// Looks for work that the grid of \p Site leaves undone, by running the blocks
/// that it stops short of.
void checkCoverage(const HostRun &Host, const Launch &Site, Replay &R,
                   FaultLog &Log);

} // namespace cudatidy
