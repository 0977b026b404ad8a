// The members and the factories of tensors.
#include "evaluator/library/Summaries.h"
#include "evaluator/library/Tensor.h"
#include "syntax/Syntax.h"

using namespace clang;

namespace cudatidy {
namespace {

constexpr Scalar Integer = Tensor::Integer;

bool isClass(QualType Type, StringRef Name) {
  const CXXRecordDecl *Class = Type.getNonReferenceType()->getAsCXXRecordDecl();
  return Class && Class->getName() == Name;
}

bool isTensor(QualType Type) {
  return isClass(Type, "Tensor") || isClass(Type, "TensorView");
}

bool copyHandle(Evaluator &E, Call &C) {
  if (!C.This || C.Values.size() != 1 ||
      !isTensor(C.Callee->getParamDecl(0)->getType()))
    return false;
  E.poke({C.This}, Tensor(E, C.Values[0]).record(), Scalar::pointer());
  C.Result = C.This;
  return true;
}

/// Whether the function that has the variable which \p C is called on asks it
/// for the size of its last axis.
bool asksForLastSize(const Evaluator &E, const Call &C) {
  const ValueDecl *Variable =
      C.ThisArgument ? namedBy(*C.ThisArgument) : nullptr;
  const auto *Owner = dyn_cast_if_present<FunctionDecl>(
      Variable ? Variable->getDeclContext() : nullptr);
  bool Asks = false;
  if (Owner && Owner->doesThisDeclarationHaveABody())
    forEachStmt(*Owner, Walk::Written, [&](const Stmt &S) {
      const auto *Asked = dyn_cast<CXXMemberCallExpr>(&S);
      if (!Asked || Asked->getNumArgs() != 1 || !Asked->getMethodDecl() ||
          Asked->getMethodDecl()->getNameAsString() != "size" ||
          namedBy(*Asked->getImplicitObjectArgument()) != Variable)
        return;
      const auto Axis = constantOf(*Asked->getArg(0), E.context());
      Asks |= Axis && *Axis == -1;
    });
  return Asks;
}

template <Term (Tensor::*Member)(Term) const>
bool along(Evaluator &E, Call &C) {
  if (!C.Callee->getParamDecl(0)->getType()->isIntegerType())
    return false;
  C.Result = (Tensor(E, C.This).*Member)(C.Values[0]);
  return true;
}

template <Term (Tensor::*Member)() const> bool ask(Evaluator &E, Call &C) {
  C.Result = (Tensor(E, C.This).*Member)();
  return true;
}

template <Tensor::Field Which> bool test(Evaluator &E, Call &C) {
  // PyTorch also knows other orders in which a tensor has no gaps.
  if (!C.Arguments.empty() &&
      !isa_and_present<CXXDefaultArgExpr>(C.Arguments[0]))
    return true;
  C.Result = nonZero(Tensor(E, C.This).get(Which));
  return true;
}

bool count(Evaluator &E, Call &C) {
  C.Result = Tensor(E, C.This).count(asksForLastSize(E, C));
  return true;
}

/// The result is a pointer, and then a length.
template <bool OfStrides> bool list(Evaluator &E, Call &C) {
  if (!C.Destination)
    return false;
  const Tensor T(E, C.This);
  E.poke({C.Destination}, OfStrides ? T.strides() : T.shape() + Tensor::Sizes,
         Scalar::pointer());
  E.poke({C.Destination + Integer.Bytes}, T.axes(), Integer);
  return true;
}

/// The result is a kind of device, and then an index.
bool device(Evaluator &E, Call &C) {
  const RecordDecl *Class = C.ResultType->getAsRecordDecl();
  if (!C.Destination || !Class || llvm::range_size(Class->fields()) != 2)
    return false;
  const Tensor T(E, C.This);
  // DLPack numbers the CPU and CUDA from 1, and PyTorch from 0.
  const Term Kind =
      nonZero(T.get(Tensor::OnGpu)) + (Class->getName() == "Device" ? 0 : 1);
  for (const auto [Field, Value] :
       llvm::zip(Class->fields(), std::array{Kind, T.device()}))
    if (const std::optional<Scalar> Type = E.scalarOf(Field->getType()))
      E.poke({C.Destination +
              static_cast<int64_t>(E.context().getFieldOffset(Field) / 8)},
             Value, *Type);
  return true;
}

bool elementType(Evaluator &E, Call &C) {
  const Term Slot = Tensor(E, C.This).record() + Tensor::ElementType;
  if (const std::optional<Scalar> Plain = E.scalarOf(C.ResultType)) {
    // It is one of a few, and no count.
    constexpr Range ScalarTypes = {0, 63};
    C.Result = E.peek({Slot}, *Plain);
    if (C.Result.symbol())
      TermPool::narrow(C.Result, ScalarTypes);
  } else if (C.Destination) {
    E.copyValue({C.Destination}, {Slot}, C.ResultType);
  }
  return true;
}

bool dataPointer(Evaluator &E, Call &C) {
  if (!C.ResultType->isPointerType())
    return false;
  const QualType Element = C.ResultType->getPointeeType();
  Tensor(E, C.This).checkElements(Element, C.Site);
  C.Result =
      Tensor(E, C.This).data(Element->isVoidType() ? QualType() : Element);
  return true;
}

/// An accessor is a pointer, the sizes and then the strides.
bool accessor(Evaluator &E, Call &C) {
  const TemplateArgumentList *Given = C.Callee->getTemplateSpecializationArgs();
  if (!Given || !C.Destination)
    return false;
  const Tensor T(E, C.This);
  const int64_t Rank = Given->get(1).getAsIntegral().getExtValue();
  E.abortIf(negation(equal(T.axes(), Rank)), C.Site);
  const Scalar Index = {Scalar::Signed, nameOf(C).ends_with("32") ? 4U : 8U};
  E.poke({C.Destination}, T.data(Given->get(0).getAsType()), Scalar::pointer());
  Term Slot = C.Destination + Scalar::pointer().Bytes;
  for (const auto Member : {&Tensor::size, &Tensor::stride})
    for (int64_t Axis = 0; Axis < Rank; ++Axis, Slot = Slot + Index.Bytes)
      E.poke({Slot},
             wrap((T.*Member)(E.pool().constant(Axis)), Index.Bytes * 8, true),
             Index);
  return true;
}

/// Whether \p Options, of a factory, can name no device.
bool namesNoDevice(const Expr *Options) {
  if (isa<CXXDefaultArgExpr>(Options))
    return true;
  const Expr *Written = Options->IgnoreUnlessSpelledInSource();
  const auto *Made = dyn_cast<CallExpr>(Written);
  const FunctionDecl *Maker = Made ? Made->getDirectCallee() : nullptr;
  const EnumDecl *Enum = Written->getType()->getAsEnumDecl();
  return (Enum && Enum->getName() == "ScalarType") ||
         (Maker && !isa<CXXMethodDecl>(Maker) &&
          Maker->getNameAsString() == "dtype");
}

bool create(Evaluator &E, Call &C) {
  const auto *Sizes =
      llvm::find_if(C.Callee->parameters(), [](const ParmVarDecl *P) {
        return isClass(P->getType(), "ArrayRef") ||
               isClass(P->getType(), "HeaderOnlyArrayRef");
      });
  if (!C.Destination || Sizes == C.Callee->param_end())
    return false;
  const Term List = C.Values[Sizes - C.Callee->param_begin()];
  const Tensor Made = Tensor::renewed(E, C.Destination);
  Made.reshape(E.peek({List}, Scalar::pointer()),
               E.peek({List + Integer.Bytes}, Integer));
  for (const auto [Parameter, Argument] :
       llvm::zip(C.Callee->parameters(), C.Arguments))
    if (isClass(Parameter->getType(), "TensorOptions") && Argument && !C.This &&
        namesNoDevice(Argument))
      Made.putOnHost(C.Site);
  return true;
}

/// A new tensor of the same shape as `this`, or as the first argument.
bool createAlike(Evaluator &E, Call &C) {
  if (!C.Destination || !isTensor(C.ResultType))
    return false;
  const Tensor Model(E, C.This ? C.This : C.Values[0]);
  const Tensor Made = Tensor::renewed(E, C.Destination);
  Made.set(Tensor::Shape, Model.shape());
  if (nameOf(C) == "cpu")
    Made.putOnHost(C.Site);
  if (nameOf(C) == "contiguous" && !C.Arguments.empty() &&
      isa_and_present<CXXDefaultArgExpr>(C.Arguments.back()))
    Made.set(Tensor::Contiguous, E.pool().truth(true));
  return true;
}

/// By PyTorch's convention, a name that ends in `_` changes the tensor in
/// place.
bool other(Evaluator &E, Call &C) {
  if (C.This && (nameOf(C).ends_with("_") || nameOf(C) == "set_data"))
    E.forget(Tensor(E, C.This).record());
  return false;
}

/// The members that each of the classes of tensors has.
#define TENSOR(MEMBER)                                                         \
  "at::TensorBase::" MEMBER " at::Tensor::" MEMBER " torch::Tensor::" MEMBER   \
  " tvm::Tensor::" MEMBER " tvm::TensorView::" MEMBER " "

constexpr auto Entries = std::to_array<SummaryEntry>({
    {TENSOR("new") TENSOR("operator="), 0, copyHandle},
    {TENSOR("delete"), 0, noEffect},
    {TENSOR("size"), 1, along<&Tensor::size>},
    {TENSOR("stride"), 1, along<&Tensor::stride>},
    {TENSOR("sizes") TENSOR("shape"), 0, list</*OfStrides=*/false>},
    {TENSOR("strides"), 0, list</*OfStrides=*/true>},
    {TENSOR("numel"), 0, count},
    {TENSOR("dim") TENSOR("ndim") TENSOR("ndimension"), 0, ask<&Tensor::axes>},
    {TENSOR("element_size") TENSOR("itemsize"), 0, ask<&Tensor::elementBytes>},
    {TENSOR("get_device") TENSOR("get_device_index"), 0, ask<&Tensor::device>},
    {TENSOR("device"), 0, device},
    {TENSOR("scalar_type") "tvm::Tensor::dtype tvm::TensorView::dtype", 0,
     elementType},
    {TENSOR("is_cuda"), 0, test<Tensor::OnGpu>},
    {TENSOR("is_contiguous") TENSOR("IsContiguous"), 0,
     test<Tensor::Contiguous>},
    {TENSOR("data_ptr") TENSOR("mutable_data_ptr")
         TENSOR("const_data_ptr") "at::Tensor::data",
     0, dataPointer},
    {"at::TensorBase::packed_accessor32 at::TensorBase::packed_accessor64", 0,
     accessor},
    {"at::empty at::zeros at::ones at::full at::rand at::randn torch::empty "
     "torch::zeros torch::ones torch::full torch::rand torch::randn "
     "torch::new_empty torch::new_zeros at::Tensor::new_empty "
     "at::Tensor::new_zeros",
     1, create},
    {"at::empty_like at::zeros_like at::ones_like at::full_like "
     "torch::empty_like torch::zeros_like torch::ones_like torch::full_like "
     "torch::contiguous torch::clone",
     1, createAlike},
    {"at::Tensor::contiguous at::Tensor::clone at::Tensor::to at::Tensor::cpu "
     "at::Tensor::cuda",
     0, createAlike},
    {"at::Tensor::*", 0, other},
});

#undef TENSOR

} // namespace

ArrayRef<SummaryEntry> tensorSummaries() { return Entries; }

} // namespace cudatidy
