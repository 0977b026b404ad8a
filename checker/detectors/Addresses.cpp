// Faults in the address or the index that one thread computes.
#include "detectors/Detectors.h"
#include "logic/Rewrite.h"
#include "trace/Rounds.h"

#include "llvm/ADT/TinyPtrVector.h"

using llvm::dyn_cast;

namespace cudatidy {
namespace {

using Kind = Fault::Kind;

constexpr int64_t BulkUnit = 16;

class AddressDetector : public Detector {
public:
  using Detector::Detector;

  void see(const Event &E, const Activity &Who) override {
    if (const auto *Leaves = dyn_cast<Exit>(&E))
      Log.Asserts |= Leaves->Aborts && !Who.ByData && Who.Sure.any();
    if (const auto *Wide = dyn_cast<Widening>(&E);
        Wide && !Who.BoundedByData &&
        (R.World.LargeSizes || !restsOnInput(*Wide)))
      checkOverflow(*Wide, Who);
    const auto *A = dyn_cast<Access>(&E);
    if (!A || !A->Target || A->How == Access::Mode::Opaque)
      return;
    if (A->writes())
      Log.checkUses(*A, Who);
    for (const Widening *Wide : AwaitedAt.lookup(A))
      if (auto F = findOverflow(*Wide, Who))
        Log.add(*F, Who);
    if (A->Length && A->Alignment >= BulkUnit)
      if (auto F = find(Kind::BadLength, *A, Who, A->Length,
                        [](int64_t Bytes) { return Bytes % BulkUnit != 0; });
          F && !Who.BoundedByData)
        Log.add(*F, Who);
    if (!hasExactPlace(*A))
      return;
    if (A->Alignment > 1 && A->Offset.divisor() % A->Alignment != 0 &&
        !Who.BoundedByData)
      checkAlignment(*A, Who);
    // Data may hold a count of blocks as well as one of threads.
    if (isGlobal(*A) ? Who.ByData : Who.BoundedByData)
      seeWithOtherData(*A, Who);
    else
      checkExtent(*A, Who);
  }

  /// A test on data does not excuse an index that is wrong whatever the data.
  void seeWithOtherData(const Access &A, const Activity &Who) override {
    if (!Who.ForSomeData.any() || !hasExactPlace(A) ||
        (!A.Target->Size && !A.Member.Start))
      return;
    const auto [Known, IsNew] = Excused.try_emplace(&A);
    if (IsNew)
      Known->second = dataMayKeepInBounds(A, Who);
    if (!Known->second)
      checkExtent(A, {.Sure = Who.ForSomeData,
                      .Possible = Who.ForSomeData,
                      .ByData = true});
  }

  /// A counter that wraps instead of reaching a wider bound.
  void miss(const Event &E) override {
    const auto *Wide = dyn_cast<Widening>(&E);
    const Recurrence *Flow = Wide ? Wide->Exact.symbol()->Flow : nullptr;
    if (Flow && R.Endless.contains(E.Inside) && Flow->Closed &&
        Flow->Closed.is(Op::WrapSigned) &&
        Linear(Flow->Closed[0]).coefficientOf(E.Inside->Iteration) > 0)
      Log.add({.Is = Kind::Overflow, .At = &E, .Value = Wide->Fits.High + 1},
              {});
  }

private:
  /// An input that only picks between defaults does not count.
  bool restsOnInput(const Widening &Wide) {
    const auto [Known, IsNew] = OnInputs.try_emplace(&Wide);
    if (IsNew && Wide.Exact.has(OnInput))
      Known->second = decided(Wide.Exact, R.World.Case).has(OnInput);
    return Known->second;
  }

  static bool hasExactPlace(const Access &A) {
    return A.Target && A.How != Access::Mode::Opaque && !A.Summarised &&
           !A.Target->Indirect && !A.Offset.has(OnData) &&
           !A.Target->isPageable();
  }

  static bool dataMayKeepInBounds(const Access &A, const Activity &Who) {
    // A tag may say how much of a buffer there is.
    const bool IsFixedPlace = isGlobal(A) && !A.Offset.has(Varying);
    // A mask may mark the elements that lack a neighbour.
    const bool IsNeighbour =
        isGlobal(A) && Who.SelectedByData && !atStart(A.Offset).isFalse();
    // Only the threads that ran a loop have its results.
    return IsFixedPlace || IsNeighbour || mentions(A.Offset, Role::Final);
  }

  void checkExtent(const Access &A, const Activity &Who) {
    if (A.Target->Size)
      checkBounds(A, Who, Kind::OutOfBounds, A.Offset, A.Target->Size);
    if (A.Member.Start && !Log.has(Kind::OutOfBounds, A))
      checkBounds(A, Who, Kind::OutOfMember, A.Offset - A.Member.Start,
                  A.Offset.pool().constant(A.Member.Bytes));
  }

  /// The first thread of \p Who in which \p Value is exact and \p IsBad.
  template <typename Predicate>
  std::optional<Fault> find(Kind Is, const Event &E, const Activity &Who,
                            Term Value, Predicate IsBad) {
    if (Log.has(Is, E))
      return std::nullopt;
    const Column &Values = R.Values[Value];
    if (Values.FromData)
      return std::nullopt;
    R.Values.Work += std::ssize(Values.Each);
    const int Rank = Who.Sure.find([&](unsigned Rank) {
      return IsBad(Values[Rank]) && !isHole(Values[Rank]);
    });
    if (Rank < 0)
      return std::nullopt;
    return Fault{.Is = Is, .At = &E, .Thread = Rank, .Value = Values[Rank]};
  }

  void checkBounds(const Access &A, const Activity &Who, Kind Is, Term Offset,
                   Term Size) {
    const Column &Bytes = R.Values[Size];
    if (!Bytes.isUniform() || Bytes.FromData || Bytes.Same < 0)
      return;
    const int First = Who.Sure.first();
    const Column *Lengths =
        A.Length && First >= 0 ? &R.Values[A.Length] : nullptr;
    if (Lengths && (Lengths->FromData || (*Lengths)[First] <= 0 ||
                    Who.Sure.find([&](unsigned Rank) {
                      return (*Lengths)[Rank] != (*Lengths)[First];
                    }) >= 0))
      return;
    const int64_t Width = Lengths ? (*Lengths)[First] : A.Width;
    const Range Fits = {0, Bytes.Same - Width};
    if (!Fits.isEmpty() && Fits.contains(Offset.range()))
      return;
    if (auto F = find(Is, A, Who, Offset,
                      [&](int64_t At) { return !Fits.contains(At); })) {
      F->Limit = Bytes.Same;
      F->Width = Width;
      Log.add(*F, Who);
    }
  }

  void checkAlignment(const Access &A, const Activity &Who) {
    const int64_t Mask = A.Alignment - 1;
    // Where the start is not known, only a disagreement is certain.
    const bool Known = A.Target->Where != Space::Unknown;
    const int First = Who.Sure.first();
    const int64_t Base = Known || First < 0 ? 0 : R.Values[A.Offset][First];
    if (isHole(Base))
      return;
    if (auto F = find(Known ? Kind::Misaligned : Kind::UnevenlyAligned, A, Who,
                      A.Offset,
                      [&](int64_t At) { return ((At ^ Base) & Mask) != 0; })) {
      F->OtherThread = First;
      F->Limit = Base;
      Log.add(*F, Who);
    }
  }

  std::optional<Fault> findOverflow(const Widening &Wide, const Activity &Who) {
    return find(Kind::Overflow, Wide, Who, Wide.Exact,
                [&](int64_t Value) { return Value > Wide.Fits.High; });
  }

  /// An index that wraps does harm only in a thread that goes on to use it.
  void checkOverflow(const Widening &Wide, const Activity &Who) {
    const std::optional<Fault> F =
        Awaited.contains(&Wide) ? std::nullopt : findOverflow(Wide, Who);
    if (!F)
      return;
    for (const Access *A : R.Kernel.Accesses)
      if (A->Index > Wide.Index && mentions(A->Offset, [&](Term T) {
            return T.is(Op::Wrap) && T[0] == Wide.Exact;
          })) {
        Awaited.insert(&Wide);
        AwaitedAt[A].push_back(&Wide);
      }
    if (!Awaited.contains(&Wide))
      Log.add(*F, Who);
  }

  llvm::DenseSet<const Widening *> Awaited;
  llvm::DenseMap<const Access *, llvm::TinyPtrVector<const Widening *>>
      AwaitedAt;
  llvm::DenseMap<const Widening *, bool> OnInputs;
  llvm::DenseMap<const Access *, bool> Excused;
};

} // namespace

std::unique_ptr<Monitor> watchAddresses(Replay &R, FaultLog &Log) {
  return std::make_unique<AddressDetector>(R, Log);
}

} // namespace cudatidy
