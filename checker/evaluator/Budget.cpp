// Counts the work. When it runs out, the call that is to blame is abandoned,
// and its caller goes on.
#include "evaluator/Evaluator.h"

namespace cudatidy {
namespace {

/// How many costly calls of one run are abandoned before the run itself is.
constexpr unsigned MostReprieves = 3;
/// Code that has nothing to do with CUDA gets this fraction of a run's steps.
constexpr int64_t Slices = 8;
/// So many such calls are abandoned at no cost to their run.
constexpr unsigned MostRefunds = 16;
constexpr unsigned CheapStepsInOne = 32;

} // namespace

Evaluator::Allowance Evaluator::allow(int64_t Size) const {
  Size *= Run.Budget;
  return {.Size = Size,
          .Limit = Steps + Size,
          .NextReview = Steps + (Size / Slices),
          .Reprieves = MostReprieves,
          .Refunds = MostRefunds};
}

bool Evaluator::step() {
  if (isAbandoning())
    return false;
  // A library of layouts takes hundreds of small calls to compute one index.
  if (frame().IsLayoutCode && ++CheapSteps % CheapStepsInOne != 0)
    return true;
  // Work on a condition grows with the number of its parts.
  constexpr size_t PartsPerStep = 64;
  for (const Term Condition : {Guard, Facts})
    Steps +=
        Condition.is(Op::And) ? Condition.operands().size() / PartsPerStep : 0;
  if (++Steps > Work.NextReview)
    reviewWork();
  return !isAbandoning();
}

void Evaluator::reviewWork() {
  const int64_t Slice = Work.Size / Slices;
  Work.NextReview = std::min(Steps + (Slice / 4), Work.Limit);
  auto Cost = [&](size_t Depth) { return Steps - Frames[Depth].FirstStep; };
  const size_t First = Work.Root + 1;
  for (size_t Depth = First; !Kernel && Work.Refunds > 0 &&
                             Depth < Frames.size() && Cost(Depth) >= Slice;
       ++Depth)
    if (!effects().of(*Frames[Depth].Function).UsesCuda) {
      --Work.Refunds;
      Work.Limit += Cost(Depth);
      Work.Abandoned = Depth;
      return;
    }
  if (Steps <= Work.Limit)
    return;
  Work.Abandoned = Work.Root;
  if (Work.Reprieves == 0 || First >= Frames.size() || Cost(First) < Slice)
    return;
  // The innermost call that is to blame loses least. The last reprieve must
  // leave the root itself to go on.
  Work.Abandoned = First;
  while (Work.Reprieves > 1 && Work.Abandoned + 1 < Frames.size() &&
         2 * Cost(Work.Abandoned + 1) >= Cost(First))
    ++Work.Abandoned;
  --Work.Reprieves;
  Work.Limit = Steps + (Work.Size / 2);
}

} // namespace cudatidy
