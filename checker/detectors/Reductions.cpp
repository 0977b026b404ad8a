// Reductions through shared memory that drop values, or count them twice. Each
// value carries how many of the block's contributions have gone into it.
#include "detectors/Detectors.h"
#include "logic/Rewrite.h"
#include "trace/Opaque.h"

using llvm::dyn_cast;

namespace cudatidy {
namespace {

/// What has gone into one thread's value.
struct Tally {
  int64_t Count = 0;
  const Access *Source = nullptr; ///< The store that contributed them.
  bool Foreign = false;           ///< Something else has gone in too.
  bool Extreme = false;  ///< By `min` or `max`, which may take a value twice.
  bool Finished = false; ///< It has been scaled, or otherwise worked on.
  bool Lost = false;     ///< The count is not known.

  void join(const Tally &Other) {
    Lost |=
        Other.Lost || (Count > 0 && Other.Count > 0 &&
                       (Source != Other.Source || Finished || Other.Finished));
    Count = std::min<int64_t>(Count + Other.Count, int64_t{1} << 40);
    Source = Source ? Source : Other.Source;
    Foreign |= Other.Foreign;
    Extreme |= Other.Extreme;
    Finished |= Other.Finished;
  }
};

using Tallies = std::vector<Tally>;

bool isExtreme(Term T) {
  return T.is(Op::Min) || T.is(Op::Max) || isApplied("max", T) ||
         isApplied("min", T);
}

bool adds(Term T) {
  return isApplied("+", T) || isApplied("member", T) || T.is(Op::Wrap) ||
         (T.is(Op::Sum) &&
          llvm::all_of(T.coefficients(), [](int64_t C) { return C == 1; }));
}

class ReductionDetector : public Detector {
public:
  using Detector::Detector;

  void startBlock() override {
    Known.clear();
    Slots.clear();
    Reductions.clear();
  }

  void see(const Event &E, const Activity &Who) override {
    const auto *A = dyn_cast<Access>(&E);
    if (!A || !A->Target)
      return;
    if (!R.Kernel.about(*A->Target).IsFolded) {
      if (isGlobal(*A) && A->writes() && A->Value && !Reductions.empty())
        noteResult(*A, Who);
    } else if (A->writes()) {
      write(*A, Who);
    } else {
      read(*A, Who);
    }
  }

  void startLoop(const Loop &L) override {
    for (const Recurrence *Flow : L.Variables)
      if (Flow->Current && !Reductions.empty())
        Known[Flow->Current] = talliesOf(Flow->Initial);
  }

  void endRound(const Loop &L, const LaneSet &Ran) override {
    if (Reductions.empty())
      return;
    llvm::SmallVector<std::pair<const Recurrence *, Tallies>, 4> Results;
    for (const Recurrence *Flow : L.Variables)
      if (Flow->Current && Flow->Final && Flow->AtExit && !Flow->Closed)
        Results.emplace_back(Flow, talliesOf(Flow->AtExit));
    for (const auto &[Flow, Now] : Results)
      for (const Term Variable : {Flow->Current, Flow->Final})
        assign(Variable, Now, Ran);
  }

  void skipRounds(const Loop &L) override {
    const bool Reads = llvm::any_of(R.Kernel.Accesses, [&](const Access *A) {
      return L.contains(*A) && A->Target && R.Kernel.about(*A->Target).IsFolded;
    });
    // A loop that only gathers the contributions loses nothing.
    for (auto &[Source, Seen] : Reductions)
      Seen.Lost |= (Reads && !L.contains(*Source) && Seen.Folded) ||
                   (Reads && !R.Kernel.about(L).WritesShared);
  }

  void endBlock() override {
    for (const auto &[Source, Seen] : Reductions) {
      const int64_t Taken = Seen.Result.Count;
      const auto Given = static_cast<int64_t>(Seen.Places.size());
      const bool Repeats = Taken > Given && !Seen.Result.Extreme;
      // A far smaller share is no reduction of the block.
      const bool Drops = Taken < Given && 4 * Taken >= Given && Taken > 2;
      if (Seen.Stores == 1 && !Seen.Lost && !Seen.Result.Lost &&
          (Repeats || Drops))
        Log.add({.Is = Fault::Kind::Miscounted,
                 .At = Seen.LastRead,
                 .Other = Seen.Store,
                 .Thread = Seen.Storer,
                 .Value = Taken,
                 .Limit = Given},
                {});
    }
  }

private:
  struct Reduction {
    llvm::DenseSet<int64_t> Places; ///< Where contributions were put.
    const Access *LastRead = nullptr, *Store = nullptr;
    Tally Result;
    int64_t Stores = 0, Storer = 0;
    bool Folded = false, Lost = false;
  };

  void assign(Term Variable, const Tallies &From, const LaneSet &Where) {
    Tallies &To = Known[Variable];
    To.resize(R.Values.count());
    Where.forEach([&](unsigned Rank) { To[Rank] = From[Rank]; });
  }

  Tallies talliesOf(Term T) {
    llvm::DenseMap<Term, Tallies> Done;
    return talliesOf(T, Done);
  }

  Tallies talliesOf(Term T, llvm::DenseMap<Term, Tallies> &Done) {
    if (const auto Held = Known.find(T); Held != Known.end())
      return Held->second;
    if (const auto Held = Done.find(T); Held != Done.end())
      return Held->second;
    const unsigned Threads = R.Values.count();
    Tallies Result(Threads);
    R.Values.Work += 2 * int64_t{Threads};
    if (T.operands().empty() || T.is(Op::Load) ||
        !T.has(OnData | OnInexact | OnDeviceLoop)) {
      Result.assign(Threads, {.Foreign = T.has(Varying)});
    } else if (T.is(Op::Shuffle)) {
      const Tallies From = talliesOf(T[0], Done);
      const Column &Sources = R.Values[T[1]];
      for (unsigned Rank = 0; Rank < Threads; ++Rank)
        Result[Rank] = Sources[Rank] >= 0 && Sources[Rank] < Threads
                           ? From[Sources[Rank]]
                           : Tally{.Lost = true};
    } else if (T.is(Op::Select)) {
      const Tallies Then = talliesOf(T[1], Done), Else = talliesOf(T[2], Done);
      const Column &Holds = R.Values[T[0]];
      for (unsigned Rank = 0; Rank < Threads; ++Rank) {
        Result[Rank] = Holds[Rank] != 0 ? Then[Rank] : Else[Rank];
        Result[Rank].Lost |= (Holds.FromData || isHole(Holds[Rank])) &&
                             Then[Rank].Count + Else[Rank].Count > 0;
      }
    } else {
      for (const Term Operand : T.operands())
        for (auto [Own, Part] : llvm::zip(Result, talliesOf(Operand, Done)))
          combine(T, Own, Part);
    }
    return Done[T] = Result;
  }

  static void combine(Term By, Tally &Own, Tally Part) {
    Part.Extreme |= Part.Count > 0 && isExtreme(By);
    Part.Finished |= Part.Count > 0 && !adds(By) && !isExtreme(By);
    Own.join(Part);
  }

  void read(const Access &A, const Activity &Who) {
    const Column &Offsets = R.Values[A.Offset];
    Tallies Read(R.Values.count());
    Who.Possible.forEach([&](unsigned Rank) {
      const Tally &Held = Read[Rank] = Slots.lookup_or(
          {&A.Target->bytes(), Offsets[Rank]}, Tally{.Lost = true});
      if (!Held.Source)
        return;
      Reduction &Seen = Reductions[Held.Source];
      // A bound that follows the data may leave out what does not count.
      Seen.Lost |= Offsets.FromData || Who.ByData ||
                   (Offsets[Rank] != 0 && A.Offset != Held.Source->Offset &&
                    relativeTo(A.Guard, Held.Source->Guard).has(OnBlock)) ||
                   boundsByInput(A, *Held.Source);
      if (A.Offset.has(Varying) && A.Offset != Held.Source->Offset)
        std::tie(Seen.LastRead, Seen.Folded) = std::pair(&A, true);
      Seen.LastRead = Seen.LastRead ? Seen.LastRead : &A;
    });
    R.Values.Work += 8 * int64_t{Who.Possible.count()};
    for (const Term Load : loadsOf(A))
      assign(Load, Read, Who.Possible);
  }

  bool boundsByInput(const Access &Read, const Access &Source) {
    const auto [Held, IsNew] = Bounded.try_emplace({&Read, &Source});
    if (IsNew)
      Held->second =
          Read.Offset != Source.Offset &&
          !unknownsOf({relativeTo(Read.Guard, Source.Guard), Read.Offset})
               .empty();
    return Held->second;
  }

  void write(const Access &A, const Activity &Who) {
    const Column &Offsets = R.Values[A.Offset];
    const bool Exact = A.Value && A.How == Access::Mode::Write && !A.Length &&
                       !Who.ByData && !Offsets.FromData && !Offsets.Holes;
    Tallies Stored = Exact ? talliesOf(A.Value) : Tallies(R.Values.count());
    LaneSet Contributors;
    Who.Possible.forEach([&](unsigned Rank) {
      Tally &Own = Stored[Rank];
      const bool IsNew = Own.Finished || (Own.Count == 0 && Own.Foreign);
      if (IsNew && !Own.Lost) {
        Own = {.Count = 1, .Source = &A};
        Contributors.add(Rank);
        Reductions[&A].Places.insert(Offsets[Rank]);
      }
      // A thread may add to its own contribution, but to no other.
      Own.Lost |= Own.Foreign && Own.Source && A.Offset != Own.Source->Offset;
      Own.Lost |= Own.Foreign && Own.Source && Reductions[Own.Source].Folded;
      Own.Foreign = false;
      Tally &Slot = Slots[{&A.Target->bytes(), Offsets[Rank]}];
      // A contribution that is cleared before any is read was never given.
      if (Slot.Count == 1 && Own.Count == 0 &&
          !Reductions[Slot.Source].LastRead)
        Reductions[Slot.Source].Places.erase(Offsets[Rank]);
      Slot = Own;
    });
    R.Values.Work += 8 * int64_t{Who.Possible.count()};
    if (!Exact)
      for (auto &[Source, Seen] : Reductions)
        Seen.Lost |= &Source->Target->bytes() == &A.Target->bytes();
    // The thread may go on with its own copy.
    if (Contributors.any() && !A.Inside)
      assign(A.Value, Stored, Contributors);
  }

  void noteResult(const Access &A, const Activity &Who) {
    const Tallies Stored = talliesOf(A.Value);
    Who.Possible.forEach([&](unsigned Rank) {
      if (!Stored[Rank].Source)
        return;
      Reduction &Seen = Reductions[Stored[Rank].Source];
      ++Seen.Stores;
      std::tie(Seen.Store, Seen.Storer, Seen.Result) =
          std::tuple(&A, Rank, Stored[Rank]);
      Seen.Lost |=
          !Seen.LastRead || (Seen.Result.Foreign && !Seen.Result.Finished &&
                             Seen.Result.Count < std::ssize(Seen.Places));
    });
  }

  llvm::DenseMap<Term, Tallies> Known; ///< Of loads and loops' variables.
  llvm::DenseMap<std::pair<const Object *, int64_t>, Tally> Slots;
  llvm::MapVector<const Access *, Reduction> Reductions; ///< By source.
  llvm::DenseMap<std::pair<const Access *, const Access *>, bool> Bounded;
};

} // namespace

std::unique_ptr<Monitor> watchReductions(Replay &R, FaultLog &Log) {
  return std::make_unique<ReductionDetector>(R, Log);
}

} // namespace cudatidy
