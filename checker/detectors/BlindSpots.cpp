// Accesses and barriers that the other detectors must pass over, because where
// or whether they happen rests on a value that the model does not track.
#include "detectors/Detectors.h"

namespace cudatidy {
namespace {

class BlindSpotDetector : public Detector {
public:
  using Detector::Detector;

  void see(const Event &E, const Activity &Who) override {
    const auto *A = llvm::dyn_cast<Access>(&E);
    if (A ? !isChecked(*A) : !llvm::isa<Barrier>(E))
      return;
    if (Who.Sure != Who.Possible || (A && lacksOffset(*A, Who)))
      Log.addGap(Gap::Kind::Untracked, E);
  }

private:
  [[nodiscard]] bool isChecked(const Access &A) const {
    return A.Target && !A.Target->Indirect && A.How != Access::Mode::Opaque &&
           (A.Target->Size || R.Kernel.about(*A.Target).PlainlyWritten);
  }

  bool lacksOffset(const Access &A, const Activity &Who) {
    if (!A.Offset.has(OnInexact | OnDeviceLoop))
      return false;
    const Column &Offsets = R.Values[A.Offset];
    return Offsets.Holes && !Offsets.FromData &&
           Who.Sure.find(
               [&](unsigned Rank) { return Offsets[Rank] == NoValue; }) >= 0;
  }
};

} // namespace

std::unique_ptr<Monitor> watchBlindSpots(Replay &R, FaultLog &Log) {
  return std::make_unique<BlindSpotDetector>(R, Log);
}

} // namespace cudatidy
