#include "evaluator/Layout.h"

#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace cudatidy {
namespace {

/// Larger aggregates are copied by the cells that are known.
constexpr size_t MostLeaves = 48;

bool collectLeaves(const TypeRef &Type, int64_t Offset,
                   std::vector<Leaf> &Found) {
  if (const std::optional<Scalar> Plain = scalarOf(Type)) {
    Found.push_back({Offset, *Plain});
    return Found.size() <= MostLeaves;
  }
  if (Type.bytes() == 0)
    return false;
  const ASTContext &Context = *Type.Context;
  if (const ConstantArrayType *Array =
          Context.getAsConstantArrayType(Type.Type)) {
    const TypeRef Element = {Array->getElementType(), &Context};
    const int64_t Count = Array->getSExtSize();
    bool Few = std::cmp_less_equal(Count, MostLeaves);
    for (int64_t I = 0; Few && I < Count; ++I)
      Few = collectLeaves(Element, Offset + (I * Element.bytes()), Found);
    return Few;
  }
  const CXXRecordDecl *Record = Type.Type->getAsCXXRecordDecl();
  if (!Record || Record->isUnion() || Record->isDynamicClass())
    return false;
  const ASTRecordLayout &Layout = Context.getASTRecordLayout(Record);
  for (const CXXBaseSpecifier &Base : Record->bases())
    if (!collectLeaves(
            {Base.getType(), &Context},
            Offset +
                Layout.getBaseClassOffset(Base.getType()->getAsCXXRecordDecl())
                    .getQuantity(),
            Found))
      return false;
  return llvm::all_of(Record->fields(), [&](const FieldDecl *Own) {
    const auto Bits =
        static_cast<int64_t>(Layout.getFieldOffset(Own->getFieldIndex()));
    return !Own->isBitField() &&
           collectLeaves({Own->getType(), &Context}, Offset + (Bits / CHAR_BIT),
                         Found);
  });
}

} // namespace

std::optional<Scalar> scalarOf(const TypeRef &Of) {
  const QualType Type = Of.Type;
  if (Type.isNull())
    return std::nullopt;
  if (Type->isReferenceType() || Type->isPointerType() || Type->isNullPtrType())
    return Scalar::pointer();
  if (!Type->isScalarType() || Type->isAnyComplexType())
    return std::nullopt;
  const auto Bytes = static_cast<unsigned>(Of.bytes());
  if (Type->isBooleanType())
    return Scalar::boolean();
  if (Type->isRealFloatingType())
    return Scalar{Scalar::Float, Bytes};
  return Scalar{Type->isUnsignedIntegerOrEnumerationType() ? Scalar::Unsigned
                                                           : Scalar::Signed,
                std::max(Bytes, 1U)};
}

Substance LeafCache::substanceOf(const TypeRef &Type) {
  const auto [Slot, IsNew] =
      Substances.try_emplace(Type.Type.getCanonicalType().getTypePtr());
  if (!IsNew)
    return Slot->second;
  std::vector<Leaf> Found;
  auto IsPointer = [](const Leaf &L) { return L.Type.Kind == Scalar::Pointer; };
  if (!collectLeaves(Type, 0, Found) || llvm::any_of(Found, IsPointer))
    return Slot->second = Substance::More;
  return Slot->second = Found.empty() ? Substance::Nothing : Substance::Numbers;
}

llvm::ArrayRef<Leaf> LeafCache::of(const TypeRef &Type) {
  const auto [Slot, IsNew] =
      Known.try_emplace(Type.Type.getCanonicalType().getTypePtr());
  if (IsNew && !collectLeaves(Type, 0, Slot->second))
    Slot->second.clear();
  return Slot->second;
}

} // namespace cudatidy
