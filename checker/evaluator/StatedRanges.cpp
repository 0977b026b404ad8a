// The ranges that the configuration states for named sizes.
#include "evaluator/Evaluator.h"
#include "logic/Rewrite.h"

using namespace clang;

namespace cudatidy {

void Evaluator::applyRange(Term Value, const Decl *Holder) {
  const auto *Named = dyn_cast_if_present<ValueDecl>(Holder);
  if (!Run.Ranges || Run.Ranges->empty() || Kernel || !Named ||
      !Named->getIdentifier() ||
      !Named->getType().getNonReferenceType()->isIntegerType() ||
      !Place::of(*Named).isUserCode())
    return;
  const auto Stated = Run.Ranges->find(Named->getName());
  if (Stated == Run.Ranges->end())
    return;
  noteMatched(Stated->first);
  const Range Allowed = {Stated->second[0], Stated->second[1]};
  const Term Meant = idealised(Value);
  const std::vector<Term> Unknowns = unknownsOf(Meant);
  // What the code itself fixes stands, and so does each round of a loop.
  if (Unknowns.empty() || Meant.has(Varying) || Meant.depth() > 0 ||
      Meant.range().High < Allowed.Low || Allowed.High < Meant.range().Low)
    return;
  if (isFree(Meant)) {
    TermPool::narrow(Meant, Allowed);
  } else {
    const Term Within = both(lessOrEqual(Pool.constant(Allowed.Low), Meant),
                             lessOrEqual(Meant, Pool.constant(Allowed.High)));
    Facts = both(Facts, either(negation(Guard), Within));
  }
  // A range for a product says nothing of how large either factor gets.
  if (Unknowns.size() == 1 && Unknowns[0].range() != Range::boolean())
    Unknowns[0].symbol()->From = Source::Stated;
}

} // namespace cudatidy
