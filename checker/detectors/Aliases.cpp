// Values that pass from one parameter to another, where `__restrict__` promises
// that none do.
#include "detectors/Detectors.h"

#include "clang/AST/Decl.h"

namespace cudatidy {
namespace {

class AliasDetector : public Detector {
public:
  using Detector::Detector;

  void startBlock() override { Writers.clear(); }

  void see(const Event &E, const Activity &Who) override {
    const auto *A = llvm::dyn_cast<Access>(&E);
    if (!A || !A->Through || A->How == Access::Mode::Opaque)
      return;
    const Column &Offsets = R.Values[A->Offset];
    if (Offsets.FromData || Offsets.Holes)
      return;
    Who.Sure.forEach([&](unsigned Rank) {
      const std::pair Key(A->Target, Offsets[Rank]);
      const auto [Write, Writer] = Writers.lookup(Key);
      if (!A->overwrites() && Write && breaksPromise(*Write, *A))
        Log.add({.Is = Fault::Kind::Restricted,
                 .At = A,
                 .Other = Write,
                 .Thread = Rank,
                 .OtherThread = Writer,
                 .OtherBlock = R.block(),
                 .Value = Offsets[Rank]},
                Who);
      if (A->writes())
        Writers[Key] = {A, Rank};
    });
    R.Values.Work += 16 * int64_t{Who.Sure.count()};
  }

private:
  static bool breaksPromise(const Access &Write, const Access &Read) {
    return Write.Through != Read.Through &&
           (Write.Through->getType().isRestrictQualified() ||
            Read.Through->getType().isRestrictQualified());
  }

  llvm::DenseMap<std::pair<Object *, int64_t>,
                 std::pair<const Access *, unsigned>>
      Writers;
};

} // namespace

std::unique_ptr<Monitor> watchAliases(Replay &R, FaultLog &Log) {
  return std::make_unique<AliasDetector>(R, Log);
}

} // namespace cudatidy
