// Threads that fail to arrive at a barrier or a warp operation. One that ends
// instead holds nobody up, so an absence is a fault once the thread works on.
#include "detectors/Detectors.h"

using llvm::dyn_cast;

namespace cudatidy {
namespace {

using Kind = Fault::Kind;

class ArrivalDetector : public Detector {
public:
  using Detector::Detector;

  void startBlock() override { Open.clear(); }

  void see(const Event &E, const Activity &Who) override {
    const auto *A = dyn_cast<Access>(&E);
    const auto *Wait = dyn_cast<Barrier>(&E);
    const auto *Operation = dyn_cast<WarpOperation>(&E);
    const bool ForBlock = Wait && (Wait->Among == Barrier::Scope::Block ||
                                   Wait->Among == Barrier::Scope::Grid);
    const LaneSet Partners = Operation ? pairUp(*Operation, Who) : LaneSet();
    if (ForBlock || Operation ||
        (A && A->Target && A->Target->Where != Space::Local))
      works(E, Who);
    if (E.Inside)
      staysInLoop(E);
    // Among several cursors, a barrier that is skipped is a deadlock.
    if (ForBlock && R.holdsBlock())
      expect(Kind::SkippedBarrier, E, Who, LaneSet::below(R.Values.count()));
    if (Operation && Who.Sure == Who.Possible)
      checkWarps(*Operation, Who, Partners);
  }

private:
  struct Absence {
    Kind Is;
    const Event *At;
    Activity Arrived;
    LaneSet Missing;
    int64_t Mask = 0;
    unsigned Clock = 0;
    unsigned Member = 0;
  };

  void expect(Kind Is, const Event &E, const Activity &Who,
              const LaneSet &Expected, int64_t Mask = 0) {
    const LaneSet Missing = Expected - Who.Possible - R.exited(R.Now.Member);
    if (Missing.any() && Who.Sure.any() && !Log.has(Is, E) &&
        llvm::none_of(Open, [&](const Absence &Old) {
          return Old.At == &E && Old.Missing == Missing;
        }))
      Open.push_back({Is, &E, Who, Missing, Mask, R.Clock, R.Now.Member});
  }

  /// Says whether one of \p Busy is missing from \p Old, which is then a fault.
  bool goesOn(const Absence &Old, const Event &To, const LaneSet &Busy) {
    const int Rank = (Old.Missing & Busy).first();
    if (Rank < 0 || Old.Member != R.Now.Member)
      return false;
    const int Near = Old.Arrived.Sure.find(
        [&](unsigned Other) { return Other / WarpSize == Rank / WarpSize; });
    Log.add({.Is = Old.Is,
             .At = Old.At,
             .Other = &To,
             .Thread = Near >= 0 ? Near : Old.Arrived.Sure.first(),
             .OtherThread = Rank,
             .Value = Old.Mask},
            Old.Arrived);
    return true;
  }

  void works(const Event &E, const Activity &Who) {
    std::erase_if(Open,
                  [&](const Absence &Old) { return goesOn(Old, E, Who.Sure); });
  }

  /// A thread that skips a barrier and starts another round has not ended
  /// either.
  void staysInLoop(const Event &E) {
    std::erase_if(Open, [&](const Absence &Old) {
      const Loop *L = Old.At->Inside;
      return Old.Is == Kind::SkippedBarrier && L == E.Inside &&
             R.Now.RoundStarts[L->Iteration.depth()] > Old.Clock &&
             goesOn(Old, *L, R.Now.Scope.Sure);
    });
  }

  /// The lanes of a mask may run the same operation at different places.
  /// Returns those that wait at another place for the lanes of \p Who.
  LaneSet pairUp(const WarpOperation &Operation, const Activity &Who) {
    LaneSet Partners;
    for (Absence &Old : Open) {
      const auto *Earlier = dyn_cast<WarpOperation>(Old.At);
      if (!Earlier || Earlier->Name != Operation.Name ||
          (Old.Arrived.Sure & Who.Possible).any() ||
          !(Old.Missing & Who.Possible).any())
        continue;
      Partners = Partners | Old.Arrived.Sure;
      Old.Missing = Old.Missing - Who.Possible;
    }
    return Partners;
  }

  void checkWarps(const WarpOperation &Operation, const Activity &Who,
                  const LaneSet &Partners) {
    const int First = Who.Sure.first();
    if (Operation.Width) {
      const Column &Width = R.Values[Operation.Width];
      if (!Width.FromData && !isHole(Width[First]) &&
          (Width[First] > WarpSize ||
           !std::has_single_bit(uint64_t(Width[First])))) {
        Log.add({.Is = Kind::BadWidth,
                 .At = &Operation,
                 .Thread = First,
                 .Value = Width[First]},
                Who);
        return;
      }
    }
    if (Operation.Mask && !checkMask(Operation, Who, Partners))
      return;
    if (Operation.Source)
      checkSources(Operation, Who, Who.Sure | Partners);
  }

  bool checkMask(const WarpOperation &Operation, const Activity &Who,
                 const LaneSet &Partners) {
    const Column &Mask = R.Values[Operation.Mask];
    // A mask from memory is not known, unlike one from a vote on data.
    if (Mask.Holes || (Mask.FromData && !Operation.Mask.is(Op::Ballot)))
      return false;
    LaneSet Named;
    const int Outsider = Who.Sure.find([&](unsigned Rank) {
      Named.warp(Rank / WarpSize) |= static_cast<uint32_t>(Mask[Rank]);
      return ((Mask[Rank] >> (Rank % WarpSize)) & 1) == 0;
    });
    R.Values.Work += Who.Sure.count();
    if (Outsider >= 0) {
      Log.add({.Is = Kind::NotInMask,
               .At = &Operation,
               .Thread = Outsider,
               .Value = Mask[Outsider]},
              Who);
      return false;
    }
    Named = (Named & LaneSet::below(R.Values.count())) - Partners;
    const int Absent = (Named - Who.Sure - R.exited(R.Now.Member)).first();
    if (Absent >= 0)
      expect(Kind::LaneAbsent, Operation, Who, Named,
             Named.warp(Absent / WarpSize));
    return true;
  }

  void checkSources(const WarpOperation &Operation, const Activity &Who,
                    const LaneSet &Present) {
    if (Present == LaneSet::below(R.Values.count()) &&
        R.Values.count() % WarpSize == 0)
      return;
    const Column &Source = R.Values[Operation.Source];
    if (Source.Holes || Source.FromData ||
        Log.has(Kind::SourceAbsent, Operation))
      return;
    LaneSet Readers;
    Who.Sure.forEach([&](unsigned Rank) {
      if (!Present.contains(Source[Rank]))
        Readers.add(Rank);
    });
    if (Readers.any())
      Log.addIfUsed({.Is = Kind::SourceAbsent,
                     .At = &Operation,
                     .Thread = Readers.first(),
                     .OtherThread = Source[Readers.first()],
                     .Assumes = Who.ByData ? Assumptions{Assumption::DataBranch}
                                           : Assumptions()},
                    Operation.Result, Readers);
  }

  std::vector<Absence> Open;
};

} // namespace

std::unique_ptr<Monitor> watchArrivals(Replay &R, FaultLog &Log) {
  return std::make_unique<ArrivalDetector>(R, Log);
}

} // namespace cudatidy
