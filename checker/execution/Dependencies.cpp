#include "execution/Dependencies.h"

#include "logic/Rewrite.h"
#include "logic/Solver.h"

using llvm::dyn_cast;

namespace cudatidy {
namespace {

/// The part of the guard of \p E that picks among threads.
Term threadsOf(const Event &E) {
  llvm::SmallVector<Term, 8> Parts = conjuncts(E.Guard);
  llvm::erase_if(Parts, [](Term Part) { return !Part.has(OnThread); });
  return allOf(E.Guard.pool(), Parts);
}

/// Whether a barrier before \p Use may tell it of \p Wait. With roles, the wait
/// may stand later in the text.
bool mayPassOn(const Trace &Events, const Event &Wait, const Event &Use) {
  const auto All = Events.all();
  const bool InOtherRole = Wait.Index > Use.Index;
  return std::any_of(All.begin() + (InOtherRole ? 0 : Wait.Index),
                     All.begin() + Use.Index, [&](const Event &E) {
                       const auto *Step = dyn_cast<Mbarrier>(&E);
                       return (Step && Step->waits()) ||
                              llvm::isa<Rendezvous>(E) ||
                              (!InOtherRole && llvm::isa<Barrier>(E));
                     });
}

} // namespace

bool followsDependencyWait(const Trace &Events, const Event &Use) {
  Solver Logic;
  return llvm::any_of(Events.all(), [&](const Event &E) {
    if (const auto *Orders = dyn_cast<Barrier>(&E))
      return Orders->Among == Barrier::Scope::Unknown && E.Index < Use.Index;
    if (!llvm::isa<DependencyWait>(E))
      return false;
    const Term Threads = threadsOf(E);
    if (E.Index > Use.Index)
      return !Threads.isTrue() && mayPassOn(Events, E, Use) &&
             Logic.isImpossible(both(Use.Guard, Threads));
    return Threads.isTrue() || mayPassOn(Events, E, Use) ||
           Logic.implies(Use.Guard, Threads);
  });
}

} // namespace cudatidy
