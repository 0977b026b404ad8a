#include "execution/Protocols.h"

#include "execution/LoopNest.h"
#include "logic/Rewrite.h"

using llvm::dyn_cast;

namespace cudatidy {
namespace {

bool waitsForBlock(const Event &E) {
  const auto *Wait = dyn_cast<Barrier>(&E);
  return Wait && Wait->Among != Barrier::Scope::Group;
}

bool isAtomic(const Access &A) { return A.How == Access::Mode::Atomic; }
bool canSignal(const Access &A) {
  return isAtomic(A) || (A.Volatile && A.writes());
}

/// Whether \p Second can follow \p First in one thread.
bool mayFollow(const Event &First, const Event &Second) {
  const Loop *Outermost = First.Inside;
  while (Outermost && Outermost->Inside)
    Outermost = Outermost->Inside;
  return First.Index <= Second.Index ||
         (Outermost && Outermost->contains(Second));
}

} // namespace

Protocols::Protocols(const KernelTrace &Code)
    : Code(Code), Accesses(Code.Events.of<Access>()) {
  for (const Access *A : Accesses)
    if (A->Volatile && !A->writes() && A->Target)
      VolatileLoads.insert_range(loadsOf(*A));
  if (!VolatileLoads.empty() ||
      llvm::any_of(llvm::make_pointee_range(Accesses), isAtomic)) {
    findGuarded();
    findPeeks();
  }
  findSignals();
}

bool Protocols::mayHandOver(const Access &First, const Access &Second) const {
  return LastRelease && FirstAcquire && mayFollow(First, *LastRelease) &&
         mayFollow(*FirstAcquire, Second);
}

/// A loop that only retries its own update waits for nobody.
bool Protocols::waitsForSignal(const Loop &L) const {
  bool Polls = false;
  walk(L.Continues, [&](Term T) {
    // What it expects to find is what it found the time before.
    const bool Retries = T.is(Op::AtomicResult) &&
                         mentions(T[1], [&](Term Part) { return Part == T; });
    Polls |= (T.is(Op::AtomicResult) && !Retries) || VolatileLoads.contains(T);
    return !Polls;
  });
  return Polls;
}

void Protocols::findGuarded() {
  // A loop that spins on an atomic or a volatile flag may order all that
  // follows.
  unsigned GlobalFrom = Code.Events.size();
  unsigned SharedFrom = GlobalFrom;
  for (const Loop *L : Code.Events.of<Loop>()) {
    if (!waitsForSignal(*L))
      continue;
    Spins = true;
    GlobalFrom = std::min(GlobalFrom, L->Index);
    const auto Events = Code.Events.all();
    if (std::none_of(Events.begin() + L->Index, Events.begin() + L->End,
                     waitsForBlock) &&
        llvm::any_of(Accesses, [&](const Access *A) {
          return L->contains(*A) && isShared(*A) &&
                 (A->Volatile || isAtomic(*A));
        }))
      SharedFrom = std::min(SharedFrom, L->Index);
  }
  for (const Access *A : Accesses)
    if (A->Index > (isShared(*A) ? SharedFrom : GlobalFrom) ||
        (A->Guard.has(OnData) &&
         mentions(A->Guard, [](Term T) { return T.is(Op::AtomicResult); })))
      Guarded.insert(A);
}

void Protocols::findPeeks() {
  std::vector<Term> Operands;
  for (const Access *A : Accesses)
    if (isAtomic(*A))
      Operands.push_back(A->Value);
  llvm::DenseSet<Term> Expected;
  walk(Operands, [&](Term T) { return Expected.insert(T).second; });
  auto Feeds = [&](const Access &Read, const Access &Update) {
    const auto Events = Code.Events.all();
    return Update.Index > Read.Index &&
           std::none_of(Events.begin() + Read.Index,
                        Events.begin() + Update.Index, waitsForBlock) &&
           llvm::any_of(loadsOf(Read), [&](Term Load) {
             return Expected.contains(Load) ||
                    mentions(Update.Guard, [&](Term T) { return T == Load; });
           });
  };
  for (const Access *A : Accesses)
    if (!A->writes() && llvm::any_of(Accesses, [&](const Access *Other) {
          return isAtomic(*Other) && Other->Target == A->Target &&
                 Other->Offset == A->Offset && Feeds(*A, *Other);
        }))
      Peeks.insert(A);
}

void Protocols::findSignals() {
  const bool Fenced = Spins || !Code.Events.of<Fence>().empty();
  // An atomic whose result nothing looks at learns nothing.
  int64_t LastObserved = 0;
  std::vector<Term> Roots;
  for (const Access *A : Accesses)
    if (Fenced)
      llvm::append_values(Roots, A->Guard, A->Offset, A->Value);
  for (const Loop *L : Code.Events.of<Loop>())
    if (Fenced)
      Roots.push_back(L->Continues);
  walk(Roots, [&](Term T) {
    if (T.is(Op::AtomicResult))
      LastObserved = std::max(LastObserved, T.value());
    return true;
  });
  for (const Event &E : Code.Events.all()) {
    const auto *Wait = dyn_cast<Barrier>(&E);
    const bool Unknown = Wait && Wait->Among == Barrier::Scope::Unknown;
    const auto *A = Fenced ? dyn_cast<Access>(&E) : nullptr;
    if (Unknown || (A && canSignal(*A)))
      LastRelease = &E;
    const bool Learns = A && (isAtomic(*A) ? A->Index < LastObserved
                                           : A->Volatile && !A->writes());
    if (!FirstAcquire && (Unknown || Learns))
      FirstAcquire = &E;
  }
}

} // namespace cudatidy
