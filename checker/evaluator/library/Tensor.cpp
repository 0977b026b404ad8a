#include "evaluator/library/Tensor.h"

#include "evaluator/library/Library.h"
#include "logic/Rewrite.h"

using namespace clang;

namespace cudatidy {
namespace {

Term known(const Evaluator &E) {
  return both(E.guard(), assuming(E.facts(), E.guard()));
}

/// Whether a pointer to \p Type is likelier the tensor's own type than a view
/// of its bytes or of several elements at once.
bool isElementType(const TypeRef &Type) {
  return Type.bytes() > 1 &&
         (Type.Type->isArithmeticType() || Type.bytes() == 2);
}

} // namespace

Tensor::Tensor(Evaluator &E, Term Handle)
    : Tensor(E, Handle, E.peek({Handle}, Scalar::pointer())) {}

Tensor Tensor::renewed(Evaluator &E, Term Handle) {
  E.poke({Handle}, E.memory().unknown(Scalar::pointer()), Scalar::pointer());
  return {E, Handle};
}

Tensor Tensor::behind(Evaluator &E, const Object &Memory) {
  return {E, Memory.Address, Memory.Backing};
}

bool Tensor::isSettled(Term Address) {
  return llvm::all_of(targetsOf(Address), [](const Target &T) {
    return T.Pointee && T.Offset.constant() &&
           T.Pointee->Held.Cells.contains(T.Offset.value());
  });
}

Term Tensor::at(Term Address) const { return E.peek({Address}, Integer); }
Term Tensor::get(Field Which) const { return at(Record + Which); }
Term Tensor::shape() const {
  return E.peek({Record + Shape}, Scalar::pointer());
}

void Tensor::set(Field Which, Term Value) const {
  E.poke({Record + Which}, Value,
         Which == Data || Which == Shape ? Scalar::pointer() : Integer);
}

/// Names an unknown after the call that gives it, for messages.
Term Tensor::named(Term Value, const Twine &Member) const {
  const Object *Variable = soleObject(Handle);
  if (isFree(Value) && comesFrom(Source::OutOfSight, Value))
    Value.symbol()->From = Source::User;
  if (const Symbol *Var = Value.symbol();
      Var && Var->Name.empty() && Variable && !Variable->Name.empty())
    Var->Name = (Variable->Name + "." + Member).str();
  return Value;
}

Term Tensor::device() const {
  const bool IsNew = !isSettled(Record + Device);
  const Term Index = get(Device);
  if (IsNew && Index.symbol())
    TermPool::narrow(Index, {0, MostGpus - 1});
  return named(Index, "device()");
}

Term Tensor::axes() const {
  const bool IsNew = !isSettled(shape() + Axes);
  const Term Rank = at(shape() + Axes);
  if (IsNew && Rank.symbol())
    TermPool::narrow(Rank, {0, MostAxes});
  return named(Rank, "dim()");
}

std::optional<int64_t> Tensor::rank() const {
  const Term Rank = axes();
  const Term Known = known(E);
  for (int64_t Guess = 0; Guess <= MostAxes; ++Guess)
    if (assuming(equal(Rank, Guess), Known).isTrue())
      return Guess;
  return std::nullopt;
}

/// \p Axis as a number from 0 if the rank is known, and else from -1 if it
/// counts from the end.
Term Tensor::fromStart(Term Axis) const {
  if (const Term FromEnd = Axis - axes();
      !Axis.constant() && FromEnd.constant())
    Axis = FromEnd;
  const std::optional<int64_t> Rank = rank();
  return Rank && Axis.constant() && Axis.value() < 0 ? Axis + *Rank : Axis;
}

Term Tensor::size(Term Axis) const {
  Axis = fromStart(Axis);
  if (!Axis.constant())
    return at(shape() + Sizes + Axis * Integer.Bytes);
  const std::string Name = "size(" + std::to_string(Axis.value()) + ")";
  const bool IsLast = Axis.value() == -1 || (Axis.value() + 1 == rank() &&
                                             isSettled(shape() + LastSize));
  if (IsLast)
    return named(at(shape() + LastSize), Name);
  if (Axis.value() < 0)
    Axis = axes() + Axis;
  return named(at(shape() + Sizes + Axis * Integer.Bytes), Name);
}

bool Tensor::isContiguous() const {
  return assuming(nonZero(get(Contiguous)), known(E)).isTrue();
}

Term Tensor::stride(Term Axis) const {
  TermPool &Pool = E.pool();
  Axis = fromStart(Axis);
  const std::optional<int64_t> Rank = rank();
  const int64_t End =
      Axis.constant() && Axis.value() < 0 ? 0 : Rank.value_or(-1);
  if (isContiguous() && Axis.constant() && End >= 0) {
    Term Product = Pool.constant(1);
    for (int64_t Inner = Axis.value() + 1; Inner < End; ++Inner)
      Product = Product * size(Pool.constant(Inner));
    return Product;
  }
  Term Slot = Record + Strides + Axis * Integer.Bytes;
  if (Axis.constant() == -2)
    Slot = Record + RowStride;
  else if (Axis.constant() && Axis.value() < 0)
    Slot = Slot + axes() * Integer.Bytes;
  Term Value = at(Slot);
  if (Axis.constant())
    Value = named(Value, "stride(" + Twine(Axis.value()) + ")");
  if (!Axis.constant() || Axis.value() < -2)
    set(HasOtherStrides, Pool.truth(true));
  measure();
  return Value;
}

Term Tensor::strides() const {
  set(HasOtherStrides, E.pool().truth(true));
  measure();
  return Record + Strides;
}

Term Tensor::count(bool ByRows) const {
  const Term Slot = shape() + Count;
  if (isSettled(Slot))
    return named(at(Slot), "numel()");
  if (const std::optional<int64_t> Rank = rank()) {
    Term Product = E.pool().constant(1);
    for (int64_t Axis = 0; Axis < *Rank; ++Axis)
      Product = Product * size(E.pool().constant(Axis));
    return Product;
  }
  if (ByRows || isSettled(shape() + LastSize))
    return named(at(shape() + Rows), "numel() / size(-1)") *
           size(E.pool().constant(-1));
  return named(at(Slot), "numel()");
}

Term Tensor::span() const {
  TermPool &Pool = E.pool();
  bool HasStrides = false;
  for (int64_t Axis = 0; Axis < MostAxes; ++Axis)
    HasStrides |= isSettled(Record + Strides + Axis * Integer.Bytes);
  const bool HasRowStride = isSettled(Record + RowStride);
  const bool HasOthers = isSettled(Record + HasOtherStrides);
  if (isContiguous() || (!HasStrides && !HasRowStride && !HasOthers))
    return count();
  const std::optional<int64_t> Rank = rank();
  if (!HasStrides && !HasOthers && !isSettled(shape() + Count))
    return (at(shape() + Rows) - 1) * get(RowStride) + size(Pool.constant(-1));
  if (!Rank || HasRowStride || HasOthers)
    return {};
  // An axis whose stride the code never asks for is taken to have no gaps.
  Term Last = Pool.constant(0), Step = Pool.constant(1);
  for (int64_t Axis = *Rank; Axis-- > 0;) {
    if (const Term Slot = Record + Strides + Axis * Integer.Bytes;
        isSettled(Slot))
      Step = at(Slot);
    if (assuming(equal(Step, 1), known(E)).isTrue())
      Step = Pool.constant(1);
    Last = Last + (size(Pool.constant(Axis)) - 1) * Step;
    Step = Step * size(Pool.constant(Axis));
  }
  return Last + 1;
}

Term Tensor::elementBytes() const {
  const bool IsNew = !isSettled(Record + ElementBytes);
  const Term Bytes = named(get(ElementBytes), "element_size()");
  if (IsNew && Bytes.symbol())
    TermPool::narrow(Bytes, {1, 16});
  return Bytes;
}

void Tensor::measure() const {
  Object *Memory = isSettled(Record + TypedElementBytes)
                       ? soleObject(E.peek({Record + Data}, Scalar::pointer()))
                       : nullptr;
  const Term Width = Memory ? get(TypedElementBytes) : Term();
  if (!Width || !Width.constant())
    return;
  const Term Elements = span();
  const Term Bytes =
      Elements ? Elements * Width : E.pool().result({0, Range::Highest});
  // Dispatch reads one tensor as several types, each on a branch of its own.
  Memory->Size = Memory->Size ? select(branch(), Bytes, Memory->Size) : Bytes;
}

/// What the guard says of this tensor, if that includes the type of its
/// elements, and else all of the guard.
Term Tensor::branch() const {
  const Object *Own = soleObject(Record);
  if (!Own)
    return E.guard();
  llvm::DenseSet<Term> Properties, Types;
  for (const auto &[Offset, Held] : Own->Held.Cells)
    (Offset >= ElementType && Offset < Strides ? Types : Properties)
        .insert(Held.Value);
  Properties.insert(axes());
  SmallVector<Term, 8> Parts;
  bool HasType = false;
  for (const Term Part : conjuncts(E.guard())) {
    const bool OfType =
        mentions(Part, [&](Term T) { return T.symbol() && Types.contains(T); });
    HasType |= OfType;
    if (OfType || mentions(Part, [&](Term T) {
          return T.symbol() && Properties.contains(T);
        }))
      Parts.push_back(Part);
  }
  return HasType ? allOf(E.pool(), Parts) : E.guard();
}

void Tensor::checkElements(QualType Element, const Stmt *At) const {
  if (const int64_t Bytes = E.typeRef(Element).bytes();
      Bytes != 0 && isSettled(Record + ElementBytes))
    E.abortIf(negation(equal(elementBytes(), Bytes)), At);
}

Term Tensor::data(QualType Element) const {
  const Term Pointer = E.peek({Record + Data}, Scalar::pointer());
  Object *Memory = soleObject(Pointer);
  if (!Memory)
    return Pointer;
  Memory->OfTensor = true;
  Memory->Backing = Record;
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
  if (!Memory->isPageable())
    Memory->Device = device();
  if (const TypeRef Type = E.typeRef(Element); Type && Type.bytes() != 0) {
    Memory->Type = Type;
    set(TypedElementBytes, E.pool().constant(Type.bytes()));
    measure();
  } else if (Memory->Size) {
    // What it was read as on another branch says nothing of this one.
    Memory->Size =
        select(branch(), E.pool().result({0, Range::Highest}), Memory->Size);
  }
  return Pointer;
}

void Tensor::reshape(Term Extents, Term Rank) const {
  E.poke({shape() + Axes}, Rank, Integer);
  set(Contiguous, E.pool().truth(true));
  for (int64_t Axis = 0; Axis < std::min(Rank.constant().value_or(0), MostAxes);
       ++Axis)
    E.poke({shape() + Sizes + Axis * Integer.Bytes},
           at(Extents + Axis * Integer.Bytes), Integer);
}

void Tensor::putOnHost(const Stmt *At) const {
  Object &Memory = E.memory().lasting(Space::Heap);
  Memory.Origin = E.place(At);
  set(Data, Memory.Address);
  set(OnGpu, E.pool().truth(false));
}

void noteTensorElements(Evaluator &E, Term Pointer, QualType Element) {
  const Object *Memory = soleObject(Pointer);
  if (Memory && Memory->OfTensor && Memory->Backing &&
      Pointer == Memory->Address && isElementType(E.typeRef(Element)))
    std::ignore = Tensor::behind(E, *Memory).data(Element);
}

void describeDlpackTensor(Evaluator &E, Object &Given) {
  const RecordDecl *Class =
      Given.Type ? Given.Type.Type->getAsRecordDecl() : nullptr;
  if (!Class || Given.Type.bytes() == 0)
    return;
  const NamedDecl *Named = Class->getIdentifier()
                               ? cast<NamedDecl>(Class)
                               : Class->getTypedefNameForAnonDecl();
  // A `DLManagedTensor` starts with its `DLTensor`.
  if (!Named ||
      (Named->getName() != "DLTensor" && Named->getName() != "DLManagedTensor"))
    return;
  // The offsets of its members, which DLPack's ABI fixes.
  constexpr int64_t DeviceId = 12, Rank = 16, Shape = 24, Strides = 32;
  Object &Holder = E.memory().lasting(Space::Unknown);
  Holder.Name = Given.Name;
  Holder.Origin = Given.Origin;
  const Tensor T = Tensor::renewed(E, Holder.Address);
  E.poke({Given.Address}, T.data({}), Scalar::pointer());
  E.poke({Given.Address + DeviceId}, T.device(), Scalar::integer());
  E.poke({Given.Address + Rank}, T.axes(), Scalar::integer());
  E.poke({Given.Address + Shape}, T.shape() + Tensor::Sizes, Scalar::pointer());
  // Reading one of them settles it, as asking for it does.
  E.poke({Given.Address + Strides}, T.record() + Tensor::Strides,
         Scalar::pointer());
}

} // namespace cudatidy
