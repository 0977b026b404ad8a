#include "execution/LoopNest.h"

#include "logic/Rewrite.h"

#include <numeric>

using llvm::dyn_cast;

namespace cudatidy {
namespace {

bool changesIn(const Loop &L, Term T) {
  return T.depth() >= L.Iteration.depth() && mentions(T, [&](Term Part) {
           return Part == L.Iteration ||
                  (Part.symbol() &&
                   llvm::is_contained(L.Variables, Part.symbol()->Flow));
         });
}

} // namespace

bool involvesOtherWarps(const Event &E) {
  const auto *Wait = dyn_cast<Barrier>(&E);
  if (!Wait)
    return llvm::isa<Rendezvous, Mbarrier>(E);
  return Wait->Among != Barrier::Scope::Unknown &&
         (Wait->Among != Barrier::Scope::Group || Wait->GroupSize > WarpSize);
}

llvm::SmallVector<Term, 4> loadsOf(const Access &Read) {
  llvm::SmallVector<Term, 4> Loads;
  if (Read.Value)
    for (const Term Part :
         Read.Value.is(Op::Apply) ? Read.Value.operands() : Read.Value)
      if (Part.is(Op::Load))
        Loads.push_back(Part);
  return Loads;
}

LoopNest::LoopNest(const KernelTrace &Code)
    : Code(Code), Accesses(Code.Events.of<Access>()), Signalling(Code) {
  for (const Access *A : Accesses) {
    if (!A->Target || A->How == Access::Mode::Opaque)
      continue;
    ObjectFacts &Facts = Objects[&A->Target->bytes()];
    Facts.Written |= A->writes();
    Facts.PlainlyWritten |=
        A->How == Access::Mode::Write || A->Scope != Reach::Device;
    Facts.FilledInBulk |= A->writes() && (A->Length || A->Peer);
    if (!A->Length)
      Facts.Granule =
          std::gcd(std::gcd(Facts.Granule, A->Width), A->Offset.divisor());
    if (isShared(*A) && !A->writes())
      SharedLoads.insert_range(loadsOf(*A));
  }
  collectTerms();
  describeBarriers();
  findFolds();
  for (const Loop *L : Code.Events.of<Loop>())
    describeLoop(*L);
}

void LoopNest::findFolds() {
  llvm::DenseMap<Term, const Access *> Reads;
  for (const Access *A : Accesses) {
    if (!isShared(*A) || !A->Value || IsConcurrent)
      continue;
    if (!A->writes()) {
      for (const Term Load : loadsOf(*A))
        Reads[Load] = A;
      continue;
    }
    bool &IsFolded = Objects[&A->Target->bytes()].IsFolded;
    IsFolded =
        IsFolded || mentions(A->Value, [&](Term T) {
          const Access *Read = Reads.lookup(T);
          return Read && Read->Target == A->Target && Read->Offset != A->Offset;
        });
    HasFolds |= IsFolded;
  }
}

void LoopNest::describeBarriers() {
  for (const Event &E : Code.Events.all()) {
    const auto *A = dyn_cast<Access>(&E);
    const auto *Wait = dyn_cast<Barrier>(&E);
    const auto *Meeting = dyn_cast<Rendezvous>(&E);
    const auto *Step = dyn_cast<Mbarrier>(&E);
    HasUnknownBarrier |= Wait && Wait->Among == Barrier::Scope::Unknown;
    HasUncountedBytes |=
        Step && Step->Does == Mbarrier::Operation::Complete && !Step->Value;
    SpansCluster |=
        (A && A->Peer) || (Step && Step->Peer) || (Meeting && !Meeting->Id);
    IsConcurrent |= Meeting || Step || SpansCluster;
    if (const auto *Leaves = dyn_cast<Exit>(&E); Leaves && Leaves->Aborts)
      for (const Term Part : conjuncts(E.Guard))
        if (Part.is(Op::Not))
          MustSucceed.insert(Part[0]);
  }
}

void LoopNest::collectTerms() {
  std::vector<Term> Values;
  for (const Event &E : Code.Events.all()) {
    if (Places.empty() || Places.back() != E.Guard)
      Places.push_back(E.Guard);
    if (const auto *A = dyn_cast<Access>(&E)) {
      Places.insert(Places.end(),
                    {A->Offset, A->Peer, A->Length, A->Member.Start,
                     A->Target ? A->Target->Size : Term()});
      Values.push_back(A->Value);
    } else if (const auto *L = dyn_cast<Loop>(&E)) {
      Places.push_back(L->Continues);
    } else if (const auto *W = dyn_cast<WarpOperation>(&E)) {
      Places.insert(Places.end(), {W->Mask, W->Source, W->Width});
      Values.push_back(W->Result);
    } else if (const auto *Wait = dyn_cast<Barrier>(&E)) {
      Places.push_back(Wait->Mask);
    } else if (const auto *Groups = dyn_cast<GroupWait>(&E)) {
      Places.push_back(Groups->Spared);
    } else if (const auto *Meeting = dyn_cast<Rendezvous>(&E)) {
      Places.insert(Places.end(), {Meeting->Id, Meeting->Count});
    } else if (const auto *Step = dyn_cast<Mbarrier>(&E)) {
      Places.insert(Places.end(), {Step->Offset, Step->Peer, Step->Value});
    } else if (const auto *Wide = dyn_cast<Widening>(&E)) {
      Places.push_back(Wide->Exact);
    }
  }
  llvm::erase(Places, Term());
  // A replay steps a variable even where it has a closed form.
  auto Collect = [](std::vector<Term> Roots, llvm::DenseSet<Term> &Seen) {
    while (!Roots.empty())
      walk(std::exchange(Roots, {}), [&](Term T) {
        if (!T.has(OnDeviceLoop) || T.is(Op::Untracked) ||
            !Seen.insert(T).second)
          return false;
        if (const Recurrence *Flow = T.symbol() ? T.symbol()->Flow : nullptr)
          Roots.insert(Roots.end(), {Flow->Current, Flow->Initial, Flow->Next});
        return true;
      });
  };
  Collect(Places, ForPlaces);
  Collect(Values, ForValues);
}

bool LoopNest::needsRounds(const Event &E, const Loop &L) const {
  if (const auto *Wide = dyn_cast<Widening>(&E))
    return !Wide->Exact.has(OnInput) && !L.Continues.has(OnInput) &&
           changesIn(L, Wide->Exact);
  const auto *A = dyn_cast<Access>(&E);
  if (!A)
    return !llvm::isa<Loop>(E);
  if (!A->Target || A->Target->Indirect)
    return false;
  if (isShared(*A) || A->Target->Accumulates ||
      (isGlobal(*A) && about(*A->Target).PlainlyWritten))
    return true;
  const bool Checked = A->Target->Size || A->Member.Start ||
                       (A->Target->Where != Space::Unknown &&
                        A->Offset.divisor() % A->Alignment != 0);
  return Checked && !A->Offset.has(OnData) &&
         (changesIn(L, A->Offset) || (isGlobal(*A) && changesIn(L, A->Guard)));
}

void LoopNest::describeLoop(const Loop &L) {
  LoopFacts &Facts = Loops[&L];
  Facts.IsCounted = true;
  walk(L.Continues, [&](Term T) {
    if (T.depth() < L.Iteration.depth())
      return false;
    const Recurrence *Flow = T.symbol() ? T.symbol()->Flow : nullptr;
    if (Flow && T == Flow->Current && Flow->Closed)
      Facts.Counters.push_back(Flow);
    else if (Flow && Flow->Current)
      Facts.IsCounted = false;
    return !Flow;
  });
  for (unsigned I = L.Index + 1; I < L.End; ++I) {
    const Event &E = Code.Events[I];
    const auto *A = dyn_cast<Access>(&E);
    if ((A && A->writes()) ||
        llvm::isa<Barrier, Commit, GroupWait, ProxyFence>(E) ||
        (llvm::isa<Widening>(E) && llvm::cast<Widening>(E).Exact.symbol()))
      Facts.Effects.push_back(&E);
    Facts.Synchronises |= IsConcurrent && involvesOtherWarps(E);
    Facts.IsPipelined |= llvm::isa<Commit, GroupWait>(E);
    Facts.IsIdle = Facts.IsIdle && !needsRounds(E, L);
    Facts.MovesInShared |= A && isShared(*A) &&
                           (changesIn(L, A->Offset) ||
                            llvm::any_of(conjuncts(A->Guard), [&](Term Part) {
                              return Part.has(OnThread) &&
                                     !Part.has(OnInput | OnBlock) &&
                                     changesIn(L, Part);
                            }));
    Facts.MovesInShared |=
        llvm::isa<Mbarrier, Rendezvous, Commit, GroupWait>(E);
    Facts.WritesShared |= A && A->writes() && isShared(*A);
    Facts.FillsShared |=
        A && A->writes() && isShared(*A) && changesIn(L, A->Offset);
  }
}

} // namespace cudatidy
