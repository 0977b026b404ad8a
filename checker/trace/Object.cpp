#include "trace/Object.h"

#include "clang/AST/ASTContext.h"

namespace cudatidy {
namespace {

/// A pointer with more alternatives than this counts as a plain number.
constexpr size_t MostTargets = 16;

bool isPointer(Term T, unsigned Depth = 0) {
  if (const Symbol *Var = T.symbol())
    return Var->Pointee != nullptr;
  if (Depth == MostTargets)
    return false;
  if (T.is(Op::Select))
    return isPointer(T[1], Depth + 1) || isPointer(T[2], Depth + 1);
  int64_t Bases = 0;
  for (const auto [Part, Factor] : llvm::zip(T.operands(), T.coefficients()))
    if ((Factor == 1 || Factor == -1) && isPointer(Part, Depth + 1))
      Bases += Factor;
  return Bases == 1;
}

void collect(Term Base, Term Condition, Term Offset,
             llvm::SmallVectorImpl<Target> &Found) {
  if (Condition.isFalse() || Found.size() > MostTargets)
    return;
  if (!isPointer(Base)) {
    Found.push_back({Condition, nullptr, Base + Offset});
  } else if (const Symbol *Var = Base.symbol()) {
    Found.push_back({Condition, Var->Pointee, Offset});
  } else if (Base.is(Op::Select)) {
    const Term Choice = assuming(Base[0], Condition);
    collect(Base[1], both(Condition, Choice), Offset, Found);
    collect(Base[2], both(Condition, negation(Choice)), Offset, Found);
  } else {
    for (const auto [Part, Factor] :
         llvm::zip(Base.operands(), Base.coefficients()))
      if (Factor == 1 && isPointer(Part)) {
        collect(Part, Condition, Offset + (Base - Part), Found);
        return;
      }
  }
}

} // namespace

llvm::StringRef describe(Space Where) {
  switch (Where) {
  case Space::Stack:
    return "the host's stack";
  case Space::Static:
    return "the host's static memory";
  case Space::Heap:
    return "the host's heap";
  case Space::Pinned:
    return "pinned host memory";
  case Space::Managed:
    return "managed memory";
  case Space::Device:
  case Space::Symbol:
    return "device memory";
  case Space::Constant:
    return "constant memory";
  case Space::Shared:
    return "shared memory";
  case Space::Array:
    return "a CUDA array";
  case Space::Local:
    return "local memory";
  default:
    return "memory";
  }
}

int64_t TypeRef::bytes() const {
  if (Type.isNull() || Type->isIncompleteType() || Type->isDependentType() ||
      Type->isFunctionType() || Type->isUndeducedType() ||
      Type->isPlaceholderType() || Type->containsErrors() ||
      !Type->isConstantSizeType())
    return 0;
  if (const auto *Record = Type->getBaseElementTypeUnsafe()->getAsRecordDecl();
      Record && Record->isInvalidDecl())
    return 0;
  return Context->getTypeSizeInChars(Type).getQuantity();
}

TypeRef TypeRef::element() const {
  return Type.isNull() ? *this
                       : TypeRef{Context->getBaseElementType(Type), Context};
}

std::string TypeRef::name() const {
  return Type.getUnqualifiedType().getAsString(Context->getPrintingPolicy());
}

Range Scalar::range() const {
  if (Kind == Bool)
    return Range::boolean();
  return Kind == Float ? Range{} : Range::ofBits(Bytes * 8, Kind == Signed);
}

std::string Object::quoted() const {
  if (!Name.empty())
    return "'" + Name + "'";
  if (Where == Space::Stream || Where == Space::Event)
    return Where == Space::Stream ? "the stream" : "the event";
  return Where == Space::Handle ? "the handle" : "the buffer";
}

llvm::SmallVector<Target, 2> targetsOf(Term Pointer) {
  TermPool &Pool = Pointer.pool();
  llvm::SmallVector<Target, 2> Found;
  collect(Pointer, Pool.truth(true), Pool.constant(0), Found);
  if (Found.empty() || Found.size() > MostTargets)
    return {{Pool.truth(true), nullptr, Pointer}};
  return Found;
}

Object *soleObject(Term Pointer) {
  const llvm::SmallVector<Target, 2> Targets = targetsOf(Pointer);
  for (const Target &T : Targets)
    if (T.Pointee != Targets.front().Pointee)
      return nullptr;
  return Targets.front().Pointee;
}

} // namespace cudatidy
