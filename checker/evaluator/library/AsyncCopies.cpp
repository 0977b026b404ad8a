// Copies into shared memory that one thread starts and later waits for.
#include "evaluator/library/Summaries.h"

using namespace clang;

namespace cudatidy {
namespace {

bool start(Evaluator &E, const Call &C, Term Size, bool Aligned,
           bool ReadsAll) {
  const int64_t Bytes = Size.constant().value_or(0);
  if (!E.onDevice() || Bytes <= 0)
    return false;
  if (ReadsAll)
    for (Access *A : accessBytes(E, C, C.Values[1], Bytes, Access::Mode::Read))
      A->Alignment = Aligned ? Bytes : 1;
  for (Access *A : accessBytes(E, C, C.Values[0], Bytes, Access::Mode::Write)) {
    A->Alignment = Aligned ? Bytes : 1;
    A->Async = true;
  }
  E.forget(C.Values[0]);
  return true;
}

bool primitiveCopy(Evaluator &E, Call &C) {
  return start(E, C, C.Values[2], /*Aligned=*/true,
               C.Values.size() == 3 || C.Values[3].isFalse());
}

/// \p Spared is null if the wait is not known to leave a number of groups.
bool wait(Evaluator &E, const Call &C, Term Spared) {
  if (!E.onDevice())
    return false;
  auto &Event = E.emit<CopyWait>(C.Site);
  Event.ForAll = !Spared || !Spared.constant();
  if (Event.ForAll)
    E.gap(Gap::Kind::CopyStages, C.Site, nameOf(C));
  else
    Event.Spared = Spared.value();
  return true;
}

bool primitiveWait(Evaluator &E, Call &C) { return wait(E, C, C.Values[0]); }

bool commit(Evaluator &E, Call &C) {
  if (E.onDevice())
    E.emit<CopyCommit>(C.Site);
  return true;
}

/// Whether \p Type is a pipeline of one thread. A wider one also waits for
/// others.
bool isOwnPipeline(QualType Type) {
  const auto *Class = instanceOf(Type);
  if (!Class || Class->getName() != "pipeline")
    return false;
  const TemplateArgument &Scope = Class->getTemplateArgs()[0];
  const EnumDecl *Scopes = Scope.getIntegralType()->getAsEnumDecl();
  return Scopes &&
         llvm::any_of(Scopes->enumerators(),
                      [&](const EnumConstantDecl *Named) {
                        return Named->getName() == "thread_scope_thread" &&
                               llvm::APSInt::isSameValue(Named->getInitVal(),
                                                         Scope.getAsIntegral());
                      });
}

bool pipelineCopy(Evaluator &E, Call &C) {
  const auto Parameters = C.Callee->parameters();
  if (Parameters.size() != 4 || !isOwnPipeline(Parameters[3]->getType()))
    return false;
  const bool Plain = Parameters[2]->getType()->isIntegerType();
  return start(E, C,
               Plain ? C.Values[2] : E.peek({C.Values[2]}, Scalar::size()),
               /*Aligned=*/false, /*ReadsAll=*/true);
}

bool pipelineStep(Evaluator &E, Call &C) {
  const auto *Method = dyn_cast<CXXMethodDecl>(C.Callee);
  QualType Type = C.ResultType;
  if (Method || !C.Values.empty())
    Type = Method ? Method->getFunctionObjectParameterType()
                  : C.Callee->getParamDecl(0)->getType();
  if (!isOwnPipeline(Type))
    return false;
  if (nameOf(C) == "producer_commit")
    return commit(E, C);
  if (!nameOf(C).contains("wait"))
    return true;
  const TemplateArgumentList *Prior =
      Method ? nullptr : C.Callee->getTemplateSpecializationArgs();
  return wait(
      E, C,
      Prior ? E.pool().constant(Prior->get(0).getAsIntegral().getExtValue())
            : Term());
}

constexpr auto Entries = std::to_array<SummaryEntry>({
    {"__pipeline_memcpy_async", 3, primitiveCopy},
    {"__pipeline_wait_prior", 1, primitiveWait},
    {"__pipeline_commit", 0, commit},
    {"cuda::memcpy_async", 4, pipelineCopy},
    {"cuda::pipeline::* cuda::make_pipeline cuda::pipeline_consumer_wait_prior",
     0, pipelineStep},
});

} // namespace

llvm::ArrayRef<SummaryEntry> asyncCopySummaries() { return Entries; }

} // namespace cudatidy
