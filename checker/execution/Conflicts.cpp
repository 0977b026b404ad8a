#include "execution/Conflicts.h"

#include "logic/Rewrite.h"
#include "trace/Rounds.h"

using llvm::dyn_cast;
using llvm::isa;

namespace cudatidy {
namespace {

/// Whether \p Inner is known to start in the bytes of \p Outer.
bool startsIn(const Use &Inner, const Use &Outer) {
  const Term Distance = atStart(Inner.Offset) - atStart(Outer.Offset);
  return Distance.isFalse() || (Distance.constant() > 0 && Outer.Bytes &&
                                less(Distance, atStart(Outer.Bytes)).isTrue());
}

bool isAtomic(const Use &U) {
  return U.InKernel &&
         (U.InKernel->How == Access::Mode::Atomic || U.InKernel->Volatile);
}

/// Whether a kernel means \p U to meet the host's accesses: it is an atomic of
/// the system's scope, or a volatile load that a loop repeats.
bool expectsHost(const Use &U) {
  const Access *A = U.InKernel;
  return A && A->Volatile &&
         (A->How == Access::Mode::Atomic ||
          (!A->writes() && A->Inside && !A->Offset.has(OnDeviceLoop)));
}

/// Whether \p A and \p B do the same work, as when streams are timed.
bool isSameWork(const Event &A, const Event &B) {
  if (A.Is != B.Is)
    return false;
  if (const auto *Site = dyn_cast<Launch>(&A))
    return Site->Kernel == llvm::cast<Launch>(B).Kernel &&
           Site->Arguments == llvm::cast<Launch>(B).Arguments;
  if (const auto *Moved = dyn_cast<Copy>(&A))
    return Moved->To.Pointer - Moved->From.Pointer ==
           llvm::cast<Copy>(B).To.Pointer - llvm::cast<Copy>(B).From.Pointer;
  if (const auto *Set = dyn_cast<Fill>(&A))
    return Set->Value == llvm::cast<Fill>(B).Value;
  return false;
}

/// Whether the first thread makes the store \p U, whatever the data.
bool surelyStores(const Use &U) {
  return !U.InKernel || (!U.InKernel->Guard.has(OnData | OnInexact) &&
                         !U.InKernel->Offset.has(OnData | OnInexact) &&
                         !atStart(U.InKernel->Guard).isFalse());
}

bool storeDifferently(const Use &A, const Use &B) {
  const bool SameValue = A.InKernel && B.InKernel && A.InKernel->Value &&
                         A.InKernel->Value == B.InKernel->Value;
  return !SameValue && !isSameWork(*A.By, *B.By) && surelyStores(A) &&
         surelyStores(B);
}

bool readsToo(const Use &U) { return U.AsOperand && U.AsOperand->Reads; }

} // namespace

bool conflicts(const Use &Pending, const Use &Next) {
  if (Pending.Of != Next.Of || !Pending.Of->Watched || isa<Release>(Pending.By))
    return false;
  if (isa<Allocation>(Pending.By) || isa<Release>(Next.By))
    return !isa<Allocation>(Next.By) &&
           (!isa<Allocation>(Pending.By) || streamOf(*Next.By) ||
            isa<Access>(Next.By));
  if (isa<Allocation>(Next.By) || (!Pending.Writes && !Next.Writes) ||
      (isAtomic(Pending) && isAtomic(Next)) || expectsHost(Pending))
    return false;
  // Offsets are compared in the first round, which must then make the use.
  for (const Use *U : {&Pending, &Next})
    if (atStart(U->Offset) != idealised(U->Offset) &&
        atStart(U->guard()).isFalse())
      return false;
  if (Pending.Writes && Next.Writes && !isa<Access>(Next.By) &&
      !readsToo(Pending) && !readsToo(Next) && !storeDifferently(Pending, Next))
    return false;
  const bool Spreads = Pending.InKernel &&
                       Pending.InKernel->Offset.has(OnThread) &&
                       Pending.Offset.isFalse() && isa<Access>(Next.By) &&
                       Next.Offset.constant();
  return Spreads || startsIn(Next, Pending) || startsIn(Pending, Next);
}

} // namespace cudatidy
