// Atomic functions, `cuda::atomic` and `cuda::atomic_ref`, and fences.
#include "evaluator/Primitives.h"
#include "evaluator/library/Summaries.h"

using namespace clang;

namespace cudatidy {
namespace {

/// The values of `cuda::memory_order`.
enum MemoryOrder : uint8_t {
  Relaxed,
  Consume,
  Acquire,
  Release,
  AcquireRelease,
  Sequential
};

void deliver(Evaluator &E, Call &C, Term Value) {
  C.Result = Value;
  if (C.Destination)
    E.fillFrom(Value, C.Destination, C.ResultType);
}

Range rangeOf(const Evaluator &E, QualType Type) {
  const std::optional<Scalar> Plain = E.scalarOf(Type);
  return Plain ? Plain->range() : Range{};
}

Reach reachOfName(StringRef Name) {
  if (Name.ends_with("_block"))
    return Reach::Block;
  return Name.ends_with("_cluster") ? Reach::Cluster : Reach::Device;
}

Reach reachOf(ThreadScope Scope) {
  return Scope >= ThreadScope::Block ? Reach::Block : Reach::Device;
}

bool releases(int64_t Order) { return Order >= Release; }
bool acquires(int64_t Order) { return Order != Relaxed && Order != Release; }

bool function(Evaluator &E, Call &C) {
  const QualType Type = C.Callee->getParamDecl(0)->getType()->getPointeeType();
  if (Type.isNull())
    return false;
  llvm::SmallVector<Term, 4> Operands;
  for (size_t I = 1; I < C.Values.size(); ++I)
    Operands.push_back(E.valueOf(C, I));
  const StringRef Name = C.Callee->getName();
  deliver(
      E, C,
      Primitives(E, C.Site).atomic(C.Values[0], Type, Operands,
                                   {.Exchanges = Name.starts_with("atomicExch"),
                                    .Counts = Name.starts_with("atomicAdd") ||
                                              Name.starts_with("atomicSub"),
                                    .Scope = reachOfName(Name),
                                    .SystemScoped = Name.ends_with("_system")},
                                   rangeOf(E, C.ResultType)));
  return true;
}

bool isMemoryOrder(QualType Type) {
  const EnumDecl *Enum = Type->getAsEnumDecl();
  return Enum &&
         (Enum->getName() == "memory_order" ||
          (Enum->getTypedefNameForAnonDecl() &&
           Enum->getTypedefNameForAnonDecl()->getName() == "memory_order"));
}

/// The `cuda::atomic` or `cuda::atomic_ref` that \p C is called on, or null.
const ClassTemplateSpecializationDecl *atomicClassOf(const Call &C) {
  const auto *Class =
      C.ThisArgument
          ? instanceOf(C.ThisArgument->IgnoreParenImpCasts()->getType())
          : nullptr;
  return Class && (Class->getName() == "atomic" ||
                   Class->getName() == "atomic_ref")
             ? Class
             : nullptr;
}

bool bind(Evaluator &E, Call &C) {
  const bool Copies =
      cast<CXXConstructorDecl>(C.Callee)->isCopyOrMoveConstructor();
  E.poke({C.This},
         Copies ? E.peek({C.Values[0]}, Scalar::pointer()) : C.Values[0],
         Scalar::pointer());
  return true;
}

bool member(Evaluator &E, Call &C) {
  const ClassTemplateSpecializationDecl *Class = atomicClassOf(C);
  if (!Class)
    return false;
  const QualType Type = Class->getTemplateArgs()[0].getAsType();
  const StringRef Name = nameOf(C);
  const bool Compares = Name.starts_with("compare_exchange");
  const bool Awaits = Name == "wait";
  const bool Loads =
      Awaits || Name == "load" || isa<CXXConversionDecl>(C.Callee);
  const bool Stores =
      Name == "store" || C.Callee->getOverloadedOperator() == OO_Equal;
  llvm::SmallVector<Term, 2> Operands;
  std::optional<int64_t> Order;
  for (const auto [I, Parameter] : llvm::enumerate(C.Callee->parameters()))
    if (!isMemoryOrder(Parameter->getType()))
      Operands.push_back(E.valueOf(C, I));
    else if (!Order)
      Order = C.Values[I].constant();
  if (Awaits)
    Operands.clear();
  else if (Operands.empty() && !Loads)
    Operands.push_back(E.pool().constant(1));
  const ThreadScope Scope =
      threadScopeOf(E.context().getCanonicalTagType(Class));
  const int64_t Is = Order.value_or(Sequential);
  const Term Before = Primitives(E, C.Site).atomic(
      Class->getName() == "atomic" ? C.This
                                   : E.peek({C.This}, Scalar::pointer()),
      Type, Operands,
      {.Exchanges = Stores || Name == "exchange",
       .Counts = Name == "fetch_add" || Name == "fetch_sub",
       .Scope = reachOf(Scope),
       .SystemScoped = Scope == ThreadScope::System,
       .Releases = !Loads && releases(Is),
       .Acquires = !Stores && acquires(Is),
       .Awaits = Awaits},
      rangeOf(E, Type));
  if (Compares && E.scalarOf(Type))
    E.poke({C.Values[0]}, Before, *E.scalarOf(Type));
  deliver(E, C, Compares ? equal(Before, Operands.front()) : Before);
  return true;
}

bool notify(Evaluator & /*E*/, Call &C) { return atomicClassOf(C) != nullptr; }

bool semaphore(Evaluator &E, Call &C) {
  const QualType Type =
      cast<CXXMethodDecl>(C.Callee)->getFunctionObjectParameterType();
  const bool Takes = nameOf(C) == "acquire";
  Primitives(E, C.Site).atomic(C.This, E.context().IntTy, E.pool().constant(1),
                               {.Scope = reachOf(threadScopeOf(Type)),
                                .Releases = !Takes,
                                .Acquires = Takes,
                                .Awaits = Takes},
                               {});
  return true;
}

bool fence(Evaluator &E, Call &C) {
  int64_t Order = Sequential;
  Reach Scope = reachOfName(nameOf(C));
  for (const auto [Parameter, Value] :
       llvm::zip(C.Callee->parameters(), C.Values)) {
    const std::optional<int64_t> Given = Value.constant();
    if (Given && isMemoryOrder(Parameter->getType()))
      Order = *Given;
    else if (const EnumDecl *Scopes = Parameter->getType()->getAsEnumDecl();
             Scopes && Given)
      Scope = reachOf(threadScopeOf(*Scopes, *Given));
  }
  if (Order != Relaxed)
    Primitives(E, C.Site).fence(Scope, releases(Order), acquires(Order));
  return true;
}

#define MEMBER(NAME) "cuda::*::" #NAME " "

constexpr auto Entries = std::to_array<SummaryEntry>({
    {"atomicAdd atomicSub atomicExch atomicMin atomicMax atomicInc atomicDec "
     "atomicCAS atomicAnd atomicOr atomicXor",
     2, inKernel<function>},
    {"cuda::atomic_ref::new", 1, inKernel<bind>},
    {MEMBER(load) MEMBER(store) MEMBER(exchange) MEMBER(compare_exchange_weak)
         MEMBER(compare_exchange_strong) MEMBER(fetch_add) MEMBER(fetch_sub)
             MEMBER(fetch_and) MEMBER(fetch_or) MEMBER(fetch_xor)
                 MEMBER(fetch_min) MEMBER(fetch_max) MEMBER(
                     convert) "cuda::*::operator++ cuda::*::operator-- "
                              "cuda::*::operator+= cuda::*::operator-= "
                              "cuda::*::operator&= cuda::*::operator|= "
                              "cuda::*::operator^= cuda::atomic::operator= "
                              "cuda::atomic_ref::operator=",
     0, inKernel<member>},
    {MEMBER(wait), 1, inKernel<member>},
    {MEMBER(notify_one) MEMBER(notify_all), 0, inKernel<notify>},
    {"cuda::__atomic_semaphore::acquire cuda::__atomic_semaphore::release", 0,
     inKernel<semaphore>},
    {"__threadfence __threadfence_block __threadfence_system "
     "__threadfence_cluster __nv_atomic_thread_fence cuda::atomic_thread_fence",
     0, inKernel<fence>},
});

} // namespace

llvm::ArrayRef<SummaryEntry> atomicSummaries() { return Entries; }

} // namespace cudatidy
