// Functions that the C++ library calls for the program: `std::function` and
// threads. A thread runs to its end as it starts, which is one way that it may
// go.
#include "evaluator/library/Summaries.h"

using namespace clang;

namespace cudatidy {
namespace {

/// A `std::function` is held as the address of its code and then of its
/// functor.
constexpr int64_t FunctorOffset = 8;

struct Callable {
  const FunctionDecl *Function = nullptr;
  Term Functor; ///< Null for a plain function.
};

bool isInstanceOf(QualType Type, StringRef Name) {
  const auto *Class = Type->isPointerType() ? nullptr : instanceOf(Type);
  return Class && Class->isInStdNamespace() && Class->getName() == Name;
}

const FunctionDecl *functionAt(const Evaluator &E, Term Code) {
  const Object *Target = Code.symbol() ? Code.symbol()->Pointee : nullptr;
  const auto *Function =
      dyn_cast_if_present<FunctionDecl>(Target ? Target->Decl : nullptr);
  return Function && &Function->getASTContext() == &E.context() ? Function
                                                                : nullptr;
}

Callable heldBy(Evaluator &E, Term Wrapper) {
  const Term Functor = E.peek({Wrapper + FunctorOffset}, Scalar::pointer());
  return {functionAt(E, E.peek({Wrapper}, Scalar::pointer())),
          Functor.isFalse() ? Term() : Functor};
}

Callable callableAt(Evaluator &E, const Call &C, size_t Index) {
  const Expr *Argument = C.Arguments[Index];
  if (!Argument)
    return {};
  const QualType Type = Argument->getType();
  if (isInstanceOf(Type, "function"))
    return heldBy(E, C.Values[Index]);
  if (Type->isFunctionType() || Type->isFunctionPointerType() ||
      Type->isMemberFunctionPointerType())
    return {functionAt(E, E.valueOf(C, Index))};
  const auto Functions = functionsBehind(*Argument);
  if (Functions.size() != 1)
    return {};
  return {Functions.front(), Type->isRecordType() ? C.Values[Index] : Term()};
}

/// Argument \p Index of \p C, as a parameter of type \p Wanted takes it.
Term passed(Evaluator &E, const Call &C, size_t Index, QualType Wanted) {
  const Expr *Argument = C.Arguments[Index];
  const QualType Given = Argument->getType();
  const QualType Plain = Wanted.getNonReferenceType();
  const std::optional<Scalar> Number = E.scalarOf(Plain);
  if (isInstanceOf(Given, "reference_wrapper")) {
    const Term Referent = E.peek({C.Values[Index]}, Scalar::pointer());
    return Number && Plain == Wanted ? E.peek({Referent}, *Number) : Referent;
  }
  const bool Same = E.context().hasSameUnqualifiedType(Given, Plain);
  if (Wanted->isReferenceType() && Same && Argument->isGLValue())
    return C.Values[Index];
  const Term Copy = E.temporary(Plain);
  if (!Number) {
    Same ? E.copyValue({Copy}, {C.Values[Index]}, Plain) : E.forget(Copy);
    return Copy;
  }
  const Term Value = Given->isArrayType()
                         ? C.Values[Index]
                         : E.convert(E.valueOf(C, Index), Given, Plain);
  E.poke({Copy}, Value, *Number);
  return Wanted->isReferenceType() ? Copy : Value;
}

/// Calls \p Target with the arguments of \p C from \p First on.
bool invoke(Evaluator &E, Call &C, const Callable &Target, size_t First) {
  if (!Target.Function || llvm::is_contained(C.Arguments, nullptr))
    return false;
  Call Inner = {.Site = C.Site,
                .Callee = Target.Function,
                .This = Target.Functor,
                .ResultType = Target.Function->getReturnType()};
  const auto *Method = dyn_cast<CXXMethodDecl>(Target.Function);
  const bool TakesObject = Method && Method->isInstance() && !Inner.This;
  if (First + (TakesObject ? 1 : 0) + Target.Function->getNumParams() !=
      C.Values.size())
    return false;
  if (TakesObject) {
    const bool IsPointer = C.Arguments[First]->getType()->isPointerType();
    Inner.This =
        passed(E, C, First++,
               IsPointer ? Method->getThisType()
                         : Method->getFunctionObjectParameterReferenceType());
  }
  for (const ParmVarDecl *Parameter : Target.Function->parameters()) {
    Inner.Values.push_back(passed(E, C, First++, Parameter->getType()));
    Inner.Arguments.push_back(nullptr);
  }
  const bool SameResult =
      E.context().hasSameUnqualifiedType(Inner.ResultType, C.ResultType);
  Inner.Destination = SameResult ? C.Destination : Term();
  E.dispatch(Inner);
  if (SameResult)
    C.Result = Inner.Result;
  else if (C.Destination)
    E.forget(C.Destination);
  return true;
}

/// Copies or moves the functor that \p C is given first to the heap, where it
/// is never destroyed. Null if it is not known how.
Term keepFunctor(Evaluator &E, const Call &C) {
  const Expr *Argument = C.Arguments[0];
  const QualType Type = Argument->getType();
  const Term Copy = E.memory().fresh(Space::Heap, {}, E.guard()).Address;
  if (Type.isTriviallyCopyableType(E.context())) {
    E.copyValue({Copy}, {C.Values[0]}, Type);
    return Copy;
  }
  Call Build = {.Site = C.Site,
                .This = Copy,
                .Values = {C.Values[0]},
                .Arguments = {nullptr},
                .ResultType = E.context().VoidTy};
  for (const CXXConstructorDecl *Way : Type->getAsCXXRecordDecl()->ctors())
    if (Way->isUsed() &&
        (Way->isMoveConstructor() ? !Argument->isLValue()
                                  : Way->isCopyConstructor() && !Build.Callee))
      Build.Callee = Way;
  if (!Build.Callee)
    return {};
  E.invoke(Build);
  if (Type.isDestructedType())
    E.memory().escape(Copy);
  return Copy;
}

bool wrapFunction(Evaluator &E, Call &C) {
  Callable Held = C.Values.size() == 1 ? callableAt(E, C, 0) : Callable();
  if (!Held.Function)
    return false;
  if (Held.Functor && !isInstanceOf(C.Arguments[0]->getType(), "function")) {
    Held.Functor = keepFunctor(E, C);
    if (!Held.Functor)
      return false;
  } else if (const auto *Method = dyn_cast<CXXMethodDecl>(Held.Function);
             Held.Functor && Method && !Method->isConst()) {
    // Each copy of such a functor has a state of its own.
    const Term Copy = E.memory().fresh(Space::Heap, {}, E.guard()).Address;
    E.copyValue({Copy}, {Held.Functor},
                Method->getFunctionObjectParameterType());
    Held.Functor = Copy;
  }
  E.poke({C.This}, E.code(*Held.Function, C.Site), Scalar::pointer());
  E.poke({C.This + FunctorOffset},
         Held.Functor ? Held.Functor : E.pool().constant(0), Scalar::pointer());
  C.Result = C.This;
  return true;
}

bool callFunction(Evaluator &E, Call &C) {
  E.callEach(C, E.peek({C.This}, Scalar::pointer()),
             [&](Call &One, const Object * /*Code*/) {
               if (!invoke(E, One, heldBy(E, C.This), 0))
                 E.opaque(One);
             });
  return true;
}

bool isSet(Evaluator &E, Call &C) {
  C.Result = heldBy(E, C.This).Function ? E.pool().truth(true) : Term();
  return true;
}

/// One that waits for its starter would not see what that has done by then.
bool runThread(Evaluator &E, Call &C, size_t Index) {
  const Callable Target =
      Index < C.Values.size() ? callableAt(E, C, Index) : Callable();
  if (!Target.Function)
    return false;
  const Effects &May = E.effects().of(*Target.Function);
  if (!May.UsesCuda || May.Blocks)
    return false;
  const Term Device = E.currentDevice();
  E.emit<ThreadStep>(C.Site).Does = ThreadStep::Operation::Start;
  E.chooseDevice(E.pool().constant(0));
  const bool Ran = invoke(E, C, Target, Index + 1);
  E.chooseDevice(Device);
  E.emit<ThreadStep>(C.Site).Does = ThreadStep::Operation::End;
  return Ran;
}

bool startThread(Evaluator &E, Call &C) { return runThread(E, C, 0); }

/// The call is opaque otherwise.
bool join(Evaluator &E, Call &C) {
  if (!E.onDevice())
    E.emit<ThreadStep>(C.Site);
  return false;
}

bool startPosixThread(Evaluator &E, Call &C) {
  E.forget(C.Values[0], E.pool().constant(Scalar::size().Bytes));
  return runThread(E, C, 2);
}

bool callOnce(Evaluator &E, Call &C) {
  const LValue Flag = {C.Values[0]};
  E.branch(
      equal(E.peek(Flag, Scalar::integer()), 0),
      [&] {
        if (!invokeArgument(E, C, 1))
          E.opaque(C);
      },
      [] {});
  E.poke(Flag, E.pool().constant(1), Scalar::integer());
  return true;
}

bool runAsync(Evaluator &E, Call &C) {
  const bool HasPolicy = C.Callee->getParamDecl(0)->getType()->isEnumeralType();
  return runThread(E, C, HasPolicy ? 1 : 0);
}

constexpr auto Entries = std::to_array<SummaryEntry>({
    {"std::function::new std::function::operator=", 1, wrapFunction},
    {"std::function::operator()", 0, callFunction},
    {"std::function::convert", 0, isSet},
    {"std::function::delete", 0, noEffect},
    {"std::thread::new std::jthread::new", 1, startThread},
    {"std::thread::join std::jthread::join std::jthread::delete "
     "std::future::delete std::mutex::lock std::recursive_mutex::lock "
     "std::lock_guard::new std::scoped_lock::new std::unique_lock::new "
     "std::unique_lock::lock std::shared_lock::new pthread_join "
     "pthread_mutex_lock",
     0, join},
    {"std::async", 1, runAsync},
    {"pthread_create", 4, startPosixThread},
    {"std::call_once", 2, callOnce},
});

} // namespace

bool invokeArgument(Evaluator &E, Call &C, size_t Index) {
  return invoke(E, C, callableAt(E, C, Index), Index + 1);
}

llvm::ArrayRef<SummaryEntry> callableSummaries() { return Entries; }

} // namespace cudatidy
