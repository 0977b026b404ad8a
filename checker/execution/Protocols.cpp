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
  return A.writes() && (isAtomic(A) || A.Volatile);
}
bool isTicket(Term T) { return T.is(Op::AtomicResult); }

bool pollsIn(const Loop &L, llvm::ArrayRef<const Access *> Accesses) {
  return llvm::any_of(Accesses, [&](const Access *A) {
    return A->Inside == &L && A->Target && (isAtomic(*A) || A->Volatile);
  });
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
    findFlags();
    findGuarded();
    findPeeks();
    findStaleTests();
  }
  findSignals();
}

std::optional<bool> Protocols::outcomeOf(Term Test) const {
  if (!Test.has(OnData) || !LastRelease)
    return std::nullopt;
  const bool Negated = Test.is(Op::Not);
  const Term Plain = Negated ? Test[0] : Test;
  if (Flags.contains(Plain))
    return !Negated;
  if (!Plain.is(Op::Equals))
    return std::nullopt;
  if (Flags.contains(Plain[0]) && Plain.value() == 0)
    return Negated;
  const bool DrawsTicket =
      llvm::any_of(Linear(Plain[0]).Parts, [](const auto &Part) {
        return isTicket(Part.first.operands().size() == 1 ? Part.first[0]
                                                          : Part.first);
      });
  return DrawsTicket ? std::optional(!Negated) : std::nullopt;
}

bool Protocols::isWon(const Access &A) const {
  // Where the kernel also spins, that may be what guards it, or may draw again.
  return mayGuard(A) &&
         (!Spins ||
          (!A.Inside && llvm::any_of(conjuncts(A.Guard), [&](Term Test) {
            return outcomeOf(Test) == true;
          })));
}

bool Protocols::mayHandOver(const Access &First, const Access &Second) const {
  const bool Learns =
      mayGuard(Second) || (FirstAcquire && mayFollow(*FirstAcquire, Second));
  return Learns && LastRelease && mayFollow(First, *LastRelease);
}

void Protocols::findFlags() {
  llvm::DenseSet<const Object *> Holders;
  for (const Access *A : Accesses) {
    if (isShared(*A) && A->Value && A->writes() &&
        A->Value.range() == Range::boolean() && mentions(A->Value, isTicket))
      Holders.insert(A->Target);
    if (!A->writes() && Holders.contains(A->Target))
      Flags.insert_range(loadsOf(*A));
  }
  for (const Barrier *Wait : Code.Events.of<Barrier>())
    if (Wait->Vote && mentions(Wait->Vote, isTicket))
      Flags.insert(Wait->Result);
}

/// A loop that only retries its own update waits for nobody.
bool Protocols::waitsForSignal(const Loop &L) const {
  bool Waits = false;
  walk(relativeTo(L.Continues, L.Guard), [&](Term T) {
    // What it expects to find is what it found the time before.
    const bool Retries = T.is(Op::AtomicResult) &&
                         mentions(T[1], [&](Term Part) { return Part == T; });
    Waits |= (T.is(Op::AtomicResult) && !Retries) || VolatileLoads.contains(T);
    return !Waits;
  });
  return Waits;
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
  for (const Access *A : Accesses) {
    if (!A->Awaits)
      continue;
    Spins = true;
    GlobalFrom = std::min(GlobalFrom, A->Index);
    SharedFrom = isShared(*A) ? std::min(SharedFrom, A->Index) : SharedFrom;
  }
  SpinsInShared = SharedFrom < Code.Events.size();
  for (const Access *A : Accesses)
    if (A->Index > (isShared(*A) ? SharedFrom : GlobalFrom) ||
        (A->Guard.has(OnData) && mentions(A->Guard, [&](Term T) {
           return isTicket(T) || (isGlobal(*A) && Flags.contains(T));
         })))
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

void Protocols::notePoll(const Access &A) {
  const bool Repeats = A.Inside && waitsForSignal(*A.Inside);
  if (!Repeats && !isAtomic(A))
    return;
  Polls.insert(&A);
  Polled.insert(&A.Target->bytes());
  for (const Access *Other : Accesses)
    if (Other == &A ||
        (Other->Target == A.Target && Other->Offset == A.Offset &&
         Other->overwrites() && Other->Value && !Other->Value.has(OnData)))
      OnFlags.insert(Other);
  if (Repeats || A.Awaits)
    Spinning.insert(&A);
  ShowsAllPolls &= !(Repeats ? A.Inside->Guard : A.Guard).has(OnData);
}

void Protocols::findStaleTests() {
  auto IsLookedAt = [&](const Access &Update) {
    auto IsItsResult = [&](Term T) {
      return isTicket(T) && T.value() - 1 == Update.Index;
    };
    return llvm::any_of(Accesses, [&](const Access *A) {
      return mentions(A->Guard, IsItsResult) ||
             mentions(A->Offset, IsItsResult) ||
             mentions(A->Value, IsItsResult);
    });
  };
  const auto Events = Code.Events.all();
  for (const Access *Update : Accesses) {
    if (!Update->Counts)
      continue;
    const auto Read = llvm::find_if(Accesses, [&](const Access *A) {
      return A->How == Access::Mode::Read && !A->Volatile &&
             A->Target == Update->Target && A->Offset == Update->Offset &&
             A->Index < Update->Index &&
             mentions(
                 Update->Guard, [&](Term T) { return T == A->Value; }) &&
             std::none_of(Events.begin() + A->Index,
                          Events.begin() + Update->Index, waitsForBlock);
    });
    if (Read != Accesses.end() && !IsLookedAt(*Update))
      StaleTests[Update] = *Read;
  }
}

void Protocols::findSignals() {
  const bool Fenced = Spins || !Code.Events.of<Fence>().empty();
  // An atomic whose result nothing looks at learns nothing.
  std::vector<Term> Roots;
  if (Fenced || !Guarded.empty()) {
    for (const Access *A : Accesses)
      llvm::append_values(Roots, A->Guard, A->Offset, A->Value);
    for (const Barrier *Wait : Code.Events.of<Barrier>())
      Roots.push_back(Wait->Vote);
  }
  for (const Loop *L : Code.Events.of<Loop>())
    if (Fenced)
      Roots.push_back(L->Continues);
  llvm::DenseSet<int64_t> Observed;
  walk(Roots, [&](Term T) {
    if (isTicket(T))
      Observed.insert(T.value() - 1);
    return true;
  });
  ShowsAllPolls =
      Spins && llvm::all_of(Code.Events.of<Loop>(), [&](const Loop *L) {
        return !waitsForSignal(*L) || pollsIn(*L, Accesses);
      });
  for (const Event &E : Code.Events.all()) {
    const auto *Wait = dyn_cast<Barrier>(&E);
    const bool Unknown = Wait && Wait->Among == Barrier::Scope::Unknown;
    const auto *A = dyn_cast<Access>(&E);
    ShowsAllPolls &= !Unknown;
    if (Unknown || (A && canSignal(*A)))
      LastRelease = &E;
    const bool Learns =
        A && (isAtomic(*A) ? A->Awaits || Observed.contains(A->Index)
                           : A->Volatile && !A->writes());
    if (Learns && A->Target)
      notePoll(*A);
    if (!FirstAcquire && (Unknown || (Learns && Fenced)))
      FirstAcquire = &E;
  }
}

} // namespace cudatidy
