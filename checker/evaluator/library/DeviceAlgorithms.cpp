// What Thrust's algorithms and CUB's device-wide ones share: the side and the
// stream that they run on, their functors and their iterators. Their ranges are
// in rows/AlgorithmRows.cpp.
#include "evaluator/library/Summaries.h"
#include "evaluator/library/rows/RowCall.h"
#include "frontend/CudaDecls.h"

using namespace clang;

namespace cudatidy {
namespace {

bool isNamed(const CXXRecordDecl *Class, StringRef Name) {
  return Class && Class->getName() == Name;
}

/// Whether \p Type belongs to Thrust's CUDA system.
bool isOfCuda(QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  for (const DeclContext *In = Class; In; In = In->getParent())
    if (const auto *Space = dyn_cast<NamespaceDecl>(In);
        Space && Space->getName() == "cuda_cub")
      return true;
  const auto *Instance =
      dyn_cast_if_present<ClassTemplateSpecializationDecl>(Class);
  if (!isNamed(Instance, "execute_with_allocator"))
    return false;
  const TemplateDecl *Base =
      Instance->getTemplateArgs()[1].getAsTemplate().getAsTemplateDecl();
  return Base && Base->getName().starts_with("execute_on_stream");
}

/// The call operator of the project's functor \p Argument, if the device can
/// run it.
const FunctionDecl *callOperatorOf(const Expr *Argument) {
  if (!Argument || !Argument->getType()->isRecordType())
    return nullptr;
  auto Found = functionsBehind(*Argument);
  llvm::erase_if(Found, [](const FunctionDecl *F) {
    return !F->hasBody() || !F->isReferenced() ||
           executionOf(*F) == Execution::Host;
  });
  return Found.size() == 1 ? Found.front()->getDefinition() : nullptr;
}

/// The policy that a parameter of type \p Type takes, or null.
QualType policyOf(QualType Type) {
  const auto *Class = instanceOf(Type);
  return isNamed(Class, "execution_policy_base")
             ? Class->getTemplateArgs()[0].getAsType()
             : QualType();
}

/// Ends a call that runs on the device: its functors run there, and what it
/// reaches in ways that are not followed is given up.
void finishOnDevice(RowCall &R) {
  Evaluator &E = R.E;
  const Call &C = R.C;
  if (DeviceCall *Event = R.finish())
    E.runAlgorithm(*Event, [&] {
      for (const auto [Argument, Value] : llvm::zip(C.Arguments, C.Values))
        if (const FunctionDecl *Operator = callOperatorOf(Argument))
          E.callFunctor(*Operator, Value);
    });
  for (const auto [Parameter, Argument, Value] :
       llvm::zip(C.Callee->parameters(), C.Arguments, C.Values)) {
    const QualType Type = Parameter->getType().getNonReferenceType();
    if (!Type->isRecordType() || !iteratedType(Type).isNull() ||
        !policyOf(Type).isNull() || callOperatorOf(Argument))
      continue;
    if (E.reachesGpuMemory(Value))
      E.gap(Gap::Kind::LibraryCall, C.Site, nameOf(C));
    E.invalidate(Value, C.Site);
  }
}

/// A policy with a stream is held as that stream.
bool attachStream(Evaluator &E, Call &C) {
  if (!C.Destination || E.onDevice())
    return false;
  E.poke({C.Destination}, E.valueOf(C, 0), Scalar::pointer());
  return true;
}

bool advance(Evaluator &E, Call &C) {
  const QualType Element = iteratedType(C.ResultType);
  if (Element.isNull() || !C.Destination ||
      C.Values.size() != (C.This ? 1 : 2) ||
      !C.Callee->parameters().back()->getType()->isIntegerType())
    return false;
  const Term Start = E.peek({C.This ? C.This : C.Values[0]}, Scalar::pointer());
  const Term Bytes = C.Values.back() * E.typeRef(Element).bytes();
  E.poke({C.Destination},
         C.Callee->getOverloadedOperator() == OO_Plus ? Start + Bytes
                                                      : Start - Bytes,
         Scalar::pointer());
  return true;
}

constexpr auto Entries = std::to_array<SummaryEntry>({
    {"thrust::par_t::on thrust::par_nosync_t::on", 1, attachStream},
    {"thrust::operator+ thrust::operator- thrust::*::operator+ "
     "thrust::*::operator-",
     1, advance},
});

} // namespace

bool thrustUsesGpu(const FunctionDecl &Function) {
  const DeclContext *Outermost = &Function;
  while (!Outermost->getParent()->getRedeclContext()->isTranslationUnit())
    Outermost = Outermost->getParent();
  for (const NamedDecl *Found : Outermost->getPrimaryContext()->lookup(
           &Function.getASTContext().Idents.get("device_system_tag")))
    if (const auto *Alias = dyn_cast<TypedefNameDecl>(Found))
      return isOfCuda(Alias->getUnderlyingType());
  return true;
}

QualType iteratedType(QualType Type) {
  const auto *Class = Type->isRecordType() ? instanceOf(Type) : nullptr;
  if (isNamed(Class, "device_ptr"))
    return Class->getTemplateArgs()[0].getAsType();
  if (!isNamed(Class, "normal_iterator") &&
      !isNamed(Class, "__normal_iterator"))
    return {};
  const QualType Inner = Class->getTemplateArgs()[0].getAsType();
  return Inner->isPointerType() ? Inner->getPointeeType() : iteratedType(Inner);
}

bool isDeviceIterator(QualType Type) {
  const auto *Class =
      !Type.isNull() && Type->isRecordType() ? instanceOf(Type) : nullptr;
  return isNamed(Class, "device_ptr") ||
         (isNamed(Class, "normal_iterator") &&
          isDeviceIterator(Class->getTemplateArgs()[0].getAsType()));
}

bool followThrust(RowCall &R) {
  Evaluator &E = R.E;
  const Call &C = R.C;
  const QualType Policy = policyOf(C.Callee->getParamDecl(0)->getType());
  const bool ByPolicy = !Policy.isNull() && isOfCuda(Policy);
  bool OnDevice = ByPolicy, SideIsKnown = true;
  for (const ParmVarDecl *Parameter : C.Callee->parameters()) {
    const QualType Type = Parameter->getType();
    const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
    OnDevice |= Policy.isNull() && isDeviceIterator(Type);
    // Iterators that are not followed, such as a counting one, choose the side
    // too.
    SideIsKnown &=
        !Class || !iteratedType(Type).isNull() ||
        Class->lookup(&E.context().Idents.get("difference_type")).empty();
  }
  if (!thrustUsesGpu(*C.Callee) ||
      (!OnDevice && !SideIsKnown && Policy.isNull()))
    return false;
  R.PlainSide = ByPolicy ? Operand::Side::Device : Operand::Side::Host;
  R.run();
  if (!OnDevice) {
    R.finish();
    return false;
  }
  const StringRef Kind =
      ByPolicy ? Policy->getAsCXXRecordDecl()->getName() : "par_t";
  if (Kind == "par_t" || Kind == "par_nosync_t" || Kind == "tag")
    R.Work.Stream = E.pool().constant(0);
  else if (Kind == "execute_on_stream" || Kind == "execute_on_stream_nosync")
    R.Work.Stream = E.peek({C.Values[0]}, Scalar::pointer());
  else
    R.Work.Stream = E.pool().result({});
  // An algorithm that returns a value waits for it whatever the policy.
  const bool MayGoOn =
      Kind == "par_nosync_t" || Kind == "execute_on_stream_nosync";
  if (!MayGoOn)
    R.Work.Blocks = E.pool().truth(true);
  else if (!C.ResultType->isVoidType() && nameOf(C) != "transform" &&
           nameOf(C) != "for_each")
    R.Work.Blocks = E.pool().result(Range::boolean());
  finishOnDevice(R);
  return true;
}

/// With null storage it only says how much it needs.
bool followCub(RowCall &R) {
  Evaluator &E = R.E;
  Call &C = R.C;
  const auto Parameters = C.Callee->parameters();
  const bool HasStorage = Parameters.size() > 2 &&
                          Parameters[0]->getType()->isVoidPointerType() &&
                          Parameters[1]->getType()->isLValueReferenceType();
  const Term Storage = HasStorage ? chosen(C.Values[0], E.guard()) : Term();
  auto AskSize = [&] {
    const Term Bytes = E.pool().input({1, std::numeric_limits<int32_t>::max()});
    E.poke({C.Values[1]}, Bytes, Scalar::size());
    return Bytes;
  };
  if (Storage && Storage.isFalse()) {
    R.Work.Storage = Storage;
    R.Work.StorageBytes = AskSize();
    R.finish();
    return true;
  }
  const Object *Held = Storage ? soleObject(Storage) : nullptr;
  if (Held && Held->Where != Space::Unknown) {
    R.Work.Storage = Storage;
    R.Work.StorageBytes = E.peek({C.Values[1]}, Scalar::size());
    R.Work.Operands.push_back({.Name = Parameters[0]->getNameAsString(),
                               .Pointer = Storage,
                               .When = E.pool().truth(true),
                               .Writes = true});
  } else if (Storage) {
    // It may be either call.
    return false;
  }
  R.run();
  const bool HasStream = Parameters.back()->getType()->isPointerType() &&
                         argumentNamed(C, "stream");
  R.Work.Stream = HasStream ? argumentNamed(C, "stream") : E.pool().result({});
  finishOnDevice(R);
  return true;
}

ArrayRef<SummaryEntry> deviceAlgorithmSummaries() { return Entries; }

} // namespace cudatidy
