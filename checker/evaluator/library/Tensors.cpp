// PyTorch's tensors. A tensor is held as a pointer to a record of the model's
// own, which its copies share.
#include "evaluator/library/Summaries.h"
#include "logic/Rewrite.h"

using namespace clang;

namespace cudatidy {
namespace {

constexpr Scalar Integer = {Scalar::Signed, 8};
constexpr int64_t MostAxes = 8;

/// Byte offsets in the record.
enum Field : uint8_t {
  Data = 0,
  Count = 8,
  Axes = 16,
  OnGpu = 24,
  Sizes = 32,
  Strides = Sizes + (8 * MostAxes),
};

bool isClass(QualType Type, StringRef Name) {
  const CXXRecordDecl *Class = Type.getNonReferenceType()->getAsCXXRecordDecl();
  return Class && Class->getName() == Name;
}

class Tensor {
public:
  Tensor(Evaluator &E, Term Handle)
      : E(E), Handle(Handle), Record(E.peek({Handle}, Scalar::pointer())) {}

  /// Gives the tensor at \p Handle a record of which nothing is known.
  static Tensor renewed(Evaluator &E, Term Handle) {
    E.poke({Handle}, E.memory().unknown(Scalar::pointer()), Scalar::pointer());
    return {E, Handle};
  }

  [[nodiscard]] Term get(int64_t Offset) const {
    return E.peek({Record + Offset}, Integer);
  }
  void set(int64_t Offset, Term Value) const {
    E.poke({Record + Offset}, Value, Integer);
  }

  /// Names an unknown after the call that gives it, for messages.
  [[nodiscard]] Term named(Term Value, const Twine &Member) const {
    const Object *Variable = soleObject(Handle);
    if (isFree(Value) && comesFrom(Source::OutOfSight, Value))
      Value.symbol()->From = Source::User;
    if (const Symbol *Var = Value.symbol();
        Var && Var->Name.empty() && Variable && !Variable->Name.empty())
      Var->Name = (Variable->Name + "." + Member).str();
    return Value;
  }

  [[nodiscard]] Term along(Field Table, Term Axis) const {
    if (Axis.constant() < 0)
      Axis = get(Axes) + Axis;
    return E.peek({Record + Table + Axis * Integer.Bytes}, Integer);
  }

  void takeShapeOf(const Tensor &Other) const {
    for (const int64_t Offset : {Count, Axes})
      set(Offset, Other.get(Offset));
    for (int64_t Offset = Sizes; Offset < Strides; Offset += Integer.Bytes)
      set(Offset, Other.get(Offset));
  }

  void putOnHost(const Call &C) const {
    Object &Memory = E.memory().lasting(Space::Heap);
    Memory.Origin = E.place(C.Site);
    E.poke({Record + Data}, Memory.Address, Scalar::pointer());
    set(OnGpu, E.pool().truth(false));
  }

  /// \p Element is null where the caller does not say.
  [[nodiscard]] Term data(QualType Element) const {
    const Term Pointer = E.peek({Record + Data}, Scalar::pointer());
    Object *Memory = soleObject(Pointer);
    if (!Memory)
      return Pointer;
    Memory->OfTensor = true;
    if (const Object *Variable = soleObject(Handle);
        Variable && Memory->Name.empty()) {
      Memory->Name = Variable->Name;
      if (!Memory->Origin.isValid())
        Memory->Origin = Variable->Origin;
    }
    if (Memory->Where == Space::Unknown &&
        assuming(nonZero(get(OnGpu)), E.facts()).isTrue()) {
      Memory->Where = Space::Device;
      Memory->Watched = true;
    }
    // Dispatch reads one tensor as several types, each on a branch of its own.
    if (const TypeRef Type = E.typeRef(Element); Type && Type.bytes() != 0) {
      const Term Bytes = named(get(Count), "numel()") * Type.bytes();
      Memory->Size =
          Memory->Size ? select(E.guard(), Bytes, Memory->Size) : Bytes;
      Memory->Type = Type;
    }
    return Pointer;
  }

  Evaluator &E;
  Term Handle, Record;
};

bool copyHandle(Evaluator &E, Call &C) {
  if (!C.This || C.Values.size() != 1 ||
      !isClass(C.Callee->getParamDecl(0)->getType(), "Tensor"))
    return false;
  E.poke({C.This}, Tensor(E, C.Values[0]).Record, Scalar::pointer());
  C.Result = C.This;
  return true;
}

bool inspect(Evaluator &E, Call &C) {
  const Tensor T(E, C.This);
  const StringRef Name = nameOf(C);
  if (Name == "size" || Name == "stride") {
    if (!C.Callee->getParamDecl(0)->getType()->isIntegerType())
      return false;
    const std::optional<int64_t> Axis = C.Values[0].constant();
    C.Result = T.along(Name == "size" ? Sizes : Strides, C.Values[0]);
    if (Axis)
      C.Result = T.named(C.Result, Name + "(" + Twine(*Axis) + ")");
  } else if (Name == "sizes" || Name == "strides") {
    // An ArrayRef: a pointer, and then a length.
    E.poke({C.Destination}, T.Record + (Name == "sizes" ? Sizes : Strides),
           Scalar::pointer());
    E.poke({C.Destination + Integer.Bytes}, T.get(Axes), Integer);
  } else if (Name == "is_cuda") {
    C.Result = nonZero(T.get(OnGpu));
  } else {
    C.Result = T.named(T.get(Name == "numel" ? Count : Axes), Name + "()");
  }
  return true;
}

bool dataPointer(Evaluator &E, Call &C) {
  if (!C.ResultType->isPointerType())
    return false;
  const QualType Element = C.ResultType->getPointeeType();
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
  const Scalar Index = {Scalar::Signed, nameOf(C).ends_with("32") ? 4U : 8U};
  E.poke({C.Destination}, T.data({}), Scalar::pointer());
  Term Slot = C.Destination + Scalar::pointer().Bytes;
  for (const Field Table : {Sizes, Strides})
    for (int64_t Axis = 0; Axis < Rank; ++Axis, Slot = Slot + Index.Bytes)
      E.poke(
          {Slot},
          wrap(T.along(Table, E.pool().constant(Axis)), Index.Bytes * 8, true),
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
  if (!C.Destination ||
      !isClass(C.Callee->getParamDecl(0)->getType(), "ArrayRef"))
    return false;
  const Tensor Made = Tensor::renewed(E, C.Destination);
  const Term Extents = E.peek({C.Values[0]}, Scalar::pointer());
  const Term Rank = E.peek({C.Values[0] + Integer.Bytes}, Integer);
  Made.set(Axes, Rank);
  if (Rank.constant() && Rank.value() <= MostAxes) {
    Term Product = E.pool().constant(1);
    for (int64_t At = 0; At < Rank.value() * Integer.Bytes;
         At += Integer.Bytes) {
      Made.set(Sizes + At, E.peek({Extents + At}, Integer));
      Product = Product * Made.get(Sizes + At);
    }
    Made.set(Count, Product);
  }
  for (const auto [Parameter, Argument] :
       llvm::zip(C.Callee->parameters(), C.Arguments))
    if (isClass(Parameter->getType(), "TensorOptions") && Argument &&
        namesNoDevice(Argument))
      Made.putOnHost(C);
  return true;
}

/// A new tensor of the same shape as `this`, or as the first argument.
bool createAlike(Evaluator &E, Call &C) {
  if (!C.Destination || !isClass(C.ResultType, "Tensor"))
    return false;
  const Tensor Model(E, C.This ? C.This : C.Values[0]);
  const Tensor Made = Tensor::renewed(E, C.Destination);
  Made.takeShapeOf(Model);
  if (nameOf(C) == "cpu")
    Made.putOnHost(C);
  return true;
}

/// By convention, a name that ends in `_` changes the tensor in place.
bool other(Evaluator &E, Call &C) {
  if (C.This && (nameOf(C).ends_with("_") || nameOf(C) == "set_data"))
    E.forget(Tensor(E, C.This).Record);
  return false;
}

bool noEffect(Evaluator & /*E*/, Call & /*C*/) { return true; }

constexpr auto Entries = std::to_array<SummaryEntry>({
    {"at::Tensor::new at::Tensor::operator=", 0, copyHandle},
    {"at::Tensor::delete", 0, noEffect},
    {"at::TensorBase::size at::Tensor::size at::TensorBase::stride "
     "at::Tensor::stride at::TensorBase::sizes at::TensorBase::strides "
     "at::TensorBase::numel at::TensorBase::dim at::TensorBase::ndimension "
     "at::TensorBase::is_cuda",
     0, inspect},
    {"at::TensorBase::data_ptr at::TensorBase::mutable_data_ptr "
     "at::TensorBase::const_data_ptr at::Tensor::data",
     0, dataPointer},
    {"at::TensorBase::packed_accessor32 at::TensorBase::packed_accessor64", 0,
     accessor},
    {"at::empty at::zeros at::ones at::full at::rand at::randn torch::empty "
     "torch::zeros torch::ones torch::full torch::rand torch::randn",
     1, create},
    {"at::empty_like at::zeros_like at::ones_like at::full_like "
     "torch::empty_like torch::zeros_like torch::ones_like torch::full_like",
     1, createAlike},
    {"at::Tensor::contiguous at::Tensor::clone at::Tensor::to at::Tensor::cpu "
     "at::Tensor::cuda",
     0, createAlike},
    {"at::Tensor::*", 0, other},
});

} // namespace

ArrayRef<SummaryEntry> tensorSummaries() { return Entries; }

} // namespace cudatidy
