// Asynchronous copies and the pipelines that wait for them.
#include "evaluator/Primitives.h"
#include "evaluator/library/Summaries.h"

using namespace clang;

namespace cudatidy {
namespace {

using Operation = Mbarrier::Operation;

/// Whatever its real layout, a pipeline is held as the counts of the stages
/// that this thread has committed and consumed, and for a block as its shared
/// state.
class Pipeline {
public:
  Pipeline(Evaluator &E, const Call &C, Term Address, QualType Type)
      : E(E), Emit(E, C.Site), Address(Address),
        Shared(threadScopeOf(Type) != ThreadScope::Thread) {}

  void start(Term State, int64_t Stages) {
    E.poke({Address + StateOffset}, State, Scalar::pointer());
    E.poke({Address + StagesOffset}, E.pool().constant(Stages), Counter);
    for (const int64_t Count : {Committed, Consumed})
      E.poke({Address + Count}, E.pool().constant(0), Counter);
  }

  /// Each stage has a barrier for its producers, and then one for its
  /// consumers.
  Term barrierOf(Term Stage, bool OfConsumers) {
    constexpr int64_t BarrierBytes = 8;
    return E.peek({Address + StateOffset}, Scalar::pointer()) +
           (Stage * 2 + (OfConsumers ? 1 : 0)) * BarrierBytes;
  }

  void acquire() {
    if (Shared)
      Emit.test(Operation::WaitParity,
                barrierOf(count(Committed) % stages(), true),
                (count(Committed) / stages() + 1) % 2, /*Blocks=*/true);
  }

  void commit() {
    if (Shared) {
      const Term Barrier = barrierOf(count(Committed) % stages(), false);
      Emit.mbarrier(Operation::TrackCopies, Barrier);
      Emit.arrive(Barrier, E.pool().constant(1));
    } else {
      Emit.commit(Queue::Copy);
    }
    advance(Committed);
  }

  void wait() {
    if (Shared) {
      Emit.test(Operation::WaitParity,
                barrierOf(count(Consumed) % stages(), false),
                count(Consumed) / stages() % 2, /*Blocks=*/true);
      return;
    }
    // A thread's own pipeline moves on here, and a release does nothing.
    Emit.waitForGroups(Queue::Copy, count(Committed) - count(Consumed) - 1);
    E.poke({Address + Consumed}, minimum(count(Consumed) + 1, count(Committed)),
           Counter);
  }

  void release() {
    if (!Shared)
      return;
    Emit.arrive(barrierOf(count(Consumed) % stages(), true),
                E.pool().constant(1));
    advance(Consumed);
  }

  void waitForAllBut(int64_t Prior) {
    Emit.waitForGroups(Queue::Copy, E.pool().constant(Prior));
    E.poke({Address + Consumed}, count(Committed) - Prior, Counter);
  }

private:
  static constexpr int64_t Committed = 0, Consumed = 4, StagesOffset = 8,
                           StateOffset = 16;
  static constexpr Scalar Counter = Scalar::integer();

  Term count(int64_t Which) { return E.peek({Address + Which}, Counter); }
  Term stages() { return count(StagesOffset); }
  void advance(int64_t Which) {
    E.poke({Address + Which}, count(Which) + 1, Counter);
  }

  Evaluator &E;
  Primitives Emit;
  Term Address;
  bool Shared;
};

bool primitiveCopy(Evaluator &E, Call &C) {
  if (C.Values[2].constant() <= 0)
    return false;
  Primitives(E, C.Site).copy(C.Values[0], C.Values[1], C.Values[2].value(),
                             /*Aligned=*/true,
                             C.Values.size() == 3 || C.Values[3].isFalse());
  return true;
}

bool primitiveWait(Evaluator &E, Call &C) {
  Primitives(E, C.Site).waitForGroups(Queue::Copy, C.Values[0]);
  return true;
}

bool primitiveCommit(Evaluator &E, Call &C) {
  Primitives(E, C.Site).commit(Queue::Copy);
  return true;
}

bool primitiveTrack(Evaluator &E, Call &C) {
  Primitives(E, C.Site).mbarrier(Operation::TrackCopies, C.Values[0]);
  return true;
}

/// What a `cuda::aligned_size_t` promises of both addresses, as far as a copy
/// can rely on it.
int64_t alignmentOf(QualType Size) {
  constexpr int64_t Widest = 16;
  const auto *Promise = instanceOf(Size);
  return Promise && Promise->getName() == "aligned_size_t"
             ? std::min(
                   Promise->getTemplateArgs()[0].getAsIntegral().getExtValue(),
                   Widest)
             : 1;
}

/// By one thread or, with a group first, by all of it.
bool copyAsync(Evaluator &E, Call &C) {
  constexpr int64_t WidestCopy = 16;
  const size_t First = C.Values.size() - 4;
  const Term Rank = First == 0 ? E.pool().constant(0) : rankInGroup(E, C);
  const Term To = C.Values[First], From = C.Values[First + 1];
  if (!Rank || !C.Callee->getParamDecl(First)->getType()->isPointerType())
    return false;
  Primitives Emit(E, C.Site);
  const Term Bytes = sizeAt(E, C, First + 2);
  const int64_t Alignment =
      alignmentOf(C.Callee->getParamDecl(First + 2)->getType());
  if (First == 0 && Bytes.constant() > 0 && Bytes.value() <= WidestCopy)
    Emit.copy(To, From, Bytes.value(), /*Aligned=*/Alignment == Bytes.value(),
              /*ReadsAll=*/true);
  else
    E.branch(
        equal(Rank, 0),
        [&] {
          Emit.range(From, Access::Mode::Read, Bytes, Queue::Copy, Alignment);
          Emit.range(To, Access::Mode::Write, Bytes, Queue::Copy, Alignment);
        },
        [] {});
  if (instanceOf(C.Callee->parameters().back()->getType())->getName() ==
      "barrier")
    Emit.mbarrier(Operation::TrackCopies, C.Values.back());
  return true;
}

bool copyWithTransaction(Evaluator &E, Call &C) {
  Primitives(E, C.Site).bulkLoad(C.Values[0], C.Values[1], sizeAt(E, C, 2),
                                 C.Values[3]);
  return true;
}

/// Who produces and who consumes, by the argument that follows the state.
std::pair<Term, Term> rolesOf(Evaluator &E, const Call &C, Term Rank) {
  if (C.Values.size() == 2)
    return {E.pool().truth(true), E.pool().truth(true)};
  const bool IsRole = C.Callee->getParamDecl(2)->getType()->isEnumeralType();
  const Term Produces =
      IsRole ? equal(C.Values[2], 0) : less(Rank, C.Values[2]);
  return {Produces, negation(Produces)};
}

bool makePipeline(Evaluator &E, Call &C) {
  if (!C.Destination)
    return false;
  Pipeline Made(E, C, C.Destination, C.ResultType);
  if (C.Values.empty()) {
    Made.start(E.pool().constant(0), 1);
    return true;
  }
  const Term Rank = rankInGroup(E, C);
  const auto *State = instanceOf(C.Callee->getParamDecl(1)->getType());
  if (!State || Rank != E.threadRank())
    return false;
  const int64_t Stages =
      State->getTemplateArgs()[1].getAsIntegral().getExtValue();
  Made.start(C.Values[1], Stages);
  const auto [Produces, Consumes] = rolesOf(E, C, Rank);
  for (int64_t Stage = 0; Stage < Stages; ++Stage)
    for (const bool OfConsumers : {false, true})
      E.branch(
          OfConsumers ? Consumes : Produces,
          [&] {
            if (Mbarrier *Init = Primitives(E, C.Site).mbarrier(
                    Operation::Init,
                    Made.barrierOf(E.pool().constant(Stage), OfConsumers)))
              Init->ExcusesExits = true;
          },
          [] {});
  E.emit<Barrier>(C.Site);
  return true;
}

template <void (Pipeline::*Step)()> bool step(Evaluator &E, Call &C) {
  Pipeline Own(E, C, C.This,
               cast<CXXMethodDecl>(C.Callee)->getFunctionObjectParameterType());
  (Own.*Step)();
  C.Result = E.pool().truth(true);
  return true;
}

bool waitPrior(Evaluator &E, Call &C) {
  Pipeline(E, C, C.Values[0], C.Callee->getParamDecl(0)->getType())
      .waitForAllBut(C.Callee->getTemplateSpecializationArgs()
                         ->get(0)
                         .getAsIntegral()
                         .getExtValue());
  return true;
}

bool commitToBarrier(Evaluator &E, Call &C) {
  Primitives(E, C.Site).mbarrier(Operation::TrackCopies, C.Values[1]);
  return true;
}

/// `cudaGetDriverEntryPoint`, by which programs that do not link the driver
/// encode their maps.
bool findDriverFunction(Evaluator &E, Call &C) {
  const auto *Name = dyn_cast_if_present<StringLiteral>(
      C.Arguments[0] ? C.Arguments[0]->IgnoreParenImpCasts() : nullptr);
  ASTContext &Context = E.context();
  const auto *Function =
      Name ? Context.getTranslationUnitDecl()
                 ->lookup(&Context.Idents.get(Name->getString()))
                 .find_first<FunctionDecl>()
           : nullptr;
  E.poke({C.Values[1]},
         Function ? E.code(*Function, C.Site)
                  : E.memory().unknown(Scalar::pointer()),
         Scalar::pointer());
  C.Result = E.pool().constant(0);
  if (C.Callee->parameters().back()->getType()->isPointerType())
    E.poke({C.Values.back()}, C.Result, {Scalar::Unsigned, 4});
  return true;
}

constexpr auto Entries = std::to_array<SummaryEntry>({
    {"__pipeline_memcpy_async", 3, inKernel<primitiveCopy>},
    {"__pipeline_wait_prior", 1, inKernel<primitiveWait>},
    {"__pipeline_commit", 0, inKernel<primitiveCommit>},
    {"__pipeline_arrive_on", 1, inKernel<primitiveTrack>},
    {"cuda::memcpy_async", 4, inKernel<copyAsync>},
    {"cuda::memcpy_async_tx", 4, inKernel<copyWithTransaction>},
    {"cuda::make_pipeline", 0, inKernel<makePipeline>},
    {"cuda::pipeline::producer_acquire", 0, inKernel<step<&Pipeline::acquire>>},
    {"cuda::pipeline::producer_commit", 0, inKernel<step<&Pipeline::commit>>},
    {"cuda::pipeline::consumer_wait cuda::pipeline::consumer_wait_for "
     "cuda::pipeline::consumer_wait_until",
     0, inKernel<step<&Pipeline::wait>>},
    {"cuda::pipeline::consumer_release", 0, inKernel<step<&Pipeline::release>>},
    {"cuda::pipeline::delete cuda::pipeline::quit", 0, noEffect},
    {"cuda::pipeline_consumer_wait_prior", 1, inKernel<waitPrior>},
    {"cuda::pipeline_producer_commit", 2, inKernel<commitToBarrier>},
    {"cudaGetDriverEntryPoint cudaGetDriverEntryPointByVersion "
     "cuGetProcAddress",
     3, findDriverFunction},
});

} // namespace

bool encodeTensorMap(Evaluator &E, Call &C) {
  // By the values of `CUtensorMapDataType`.
  constexpr auto ElementBytes =
      std::to_array<int64_t>({1, 2, 4, 4, 8, 8, 2, 4, 8, 2, 4, 4, 4});
  constexpr Scalar Extent = {Scalar::Unsigned, 4};
  const int64_t Type = C.Values[1].constant().value_or(-1);
  const int64_t Rank = C.Values[2].constant().value_or(0);
  if (Type < 0 || Type >= std::ssize(ElementBytes) ||
      !Range{1, 5}.contains(Rank))
    return false;
  Term Bytes = E.pool().constant(ElementBytes[Type]);
  for (int64_t Axis = 0; Axis < Rank; ++Axis) {
    const Term Step = Axis == 0
                          ? E.pool().constant(1)
                          : E.peek({C.Values[7] + Axis * Extent.Bytes}, Extent);
    Bytes = Bytes *
            ((E.peek({C.Values[6] + Axis * Extent.Bytes}, Extent) + Step - 1) /
             Step);
  }
  // Kernels reach the tensor in a way that is not followed.
  E.memory().escape(C.Values[3]);
  E.poke({C.Values[0]}, encodedTensorMap(Bytes), Scalar::size());
  C.Result = E.pool().constant(0);
  return true;
}

llvm::ArrayRef<SummaryEntry> asyncCopySummaries() { return Entries; }

} // namespace cudatidy
