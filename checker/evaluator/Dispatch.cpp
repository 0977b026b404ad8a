// Calls and casts whose target is found at run time. In place of a virtual
// table, an object and each of its bases hold the address of its class.
#include "evaluator/Evaluator.h"
#include "logic/Rewrite.h"

#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace cudatidy {
namespace {

/// A pointer to a data member is its offset plus this, so that null is 0.
constexpr int64_t MemberBias = 1;

const CXXRecordDecl *classBehind(const Object *Table) {
  return Table && Table->Where == Space::Code
             ? dyn_cast_if_present<CXXRecordDecl>(Table->Decl)
             : nullptr;
}

/// Visits \p Class, which lies at \p Offset, and its bases but the virtual.
void forEachBase(
    const CXXRecordDecl &Class, int64_t Offset,
    llvm::function_ref<void(const CXXRecordDecl &, int64_t)> Visit) {
  if (Class.isInvalidDecl())
    return;
  Visit(Class, Offset);
  const ASTRecordLayout &Layout =
      Class.getASTContext().getASTRecordLayout(&Class);
  for (const CXXBaseSpecifier &Specifier : Class.bases())
    if (const CXXRecordDecl *Base = Specifier.getType()->getAsCXXRecordDecl();
        !Specifier.isVirtual())
      forEachBase(*Base, Offset + Layout.getBaseClassOffset(Base).getQuantity(),
                  Visit);
}

/// How far \p To lies behind \p From, if a \p Whole holds each of them once.
std::optional<int64_t> distanceIn(const CXXRecordDecl &Whole,
                                  const CXXRecordDecl *From,
                                  const CXXRecordDecl *To) {
  llvm::SmallVector<int64_t, 1> Starts;
  llvm::SmallVector<int64_t, 1> Ends;
  forEachBase(Whole, 0, [&](const CXXRecordDecl &Base, int64_t Offset) {
    if (declaresSameEntity(&Base, From))
      Starts.push_back(Offset);
    if (declaresSameEntity(&Base, To))
      Ends.push_back(Offset);
  });
  if (Starts.size() != 1 || Ends.size() != 1)
    return std::nullopt;
  return Ends.front() - Starts.front();
}

} // namespace

void Evaluator::callEach(
    Call &C, Term Pointer,
    llvm::function_ref<void(Call &, const Object *)> Perform) {
  Term Result;
  for (const Target &T : resolve(Pointer)) {
    Call One = C;
    branch(T.Condition, [&] { Perform(One, T.Pointee); }, [] {});
    if (One.Result)
      Result = Result ? select(T.Condition, One.Result, Result) : One.Result;
  }
  C.Result = Result;
}

void Evaluator::callThroughPointer(Call &C, Term Pointer) {
  callEach(C, Pointer, [&](Call &One, const Object *Code) {
    if (!Code)
      return;
    const auto *Function = dyn_cast_if_present<FunctionDecl>(Code->Decl);
    if (Function)
      emit<IndirectCall>(C.Site).Code = Code;
    if (!Function || Code->OnDevice != onDevice() ||
        &Function->getASTContext() != &context()) {
      opaque(One);
      return;
    }
    One.Callee = Function;
    dispatch(One);
  });
}

void Evaluator::dispatch(Call &C) {
  const auto *Method = dyn_cast<CXXMethodDecl>(C.Callee);
  if (!Method || !Method->isVirtual() || !C.This ||
      (C.ThisArgument &&
       Method->getDevirtualizedMethod(C.ThisArgument, /*IsAppleKext=*/false) ==
           Method)) {
    invoke(C);
    return;
  }
  const Term Table = load({C.This}, context().VoidPtrTy, C.Site);
  callEach(C, Table, [&](Call &One, const Object *Held) {
    const CXXRecordDecl *Class = classBehind(Held);
    if (Class) {
      auto &Event = emit<IndirectCall>(C.Site);
      Event.Code = Held;
      Event.Virtual = Method;
    }
    const CXXMethodDecl *Override =
        Class && &Class->getASTContext() == &context()
            ? Method->getCorrespondingMethodInClass(Class)
            : nullptr;
    const std::optional<int64_t> Distance =
        Override
            ? distanceIn(*Class, Method->getParent(), Override->getParent())
            : std::nullopt;
    if (!Distance) {
      opaque(One, Gap::Kind::IndirectCall);
      return;
    }
    One.Callee = Override;
    One.This = chosen(C.This, Guard) + *Distance;
    invoke(One);
  });
}

void Evaluator::markClass(Term Address, const CXXRecordDecl &Class) {
  forEachBase(Class, 0, [&](const CXXRecordDecl &Base, int64_t Offset) {
    if (Base.isDynamicClass())
      poke({Address + Offset}, code(Class, nullptr), Scalar::pointer());
  });
}

Term Evaluator::dynamicCast(Term Pointer, const CastExpr &E) {
  auto ClassOf = [](const Expr &Side) {
    const QualType Type = Side.getType();
    return (Type->isPointerType() ? Type->getPointeeType() : Type)
        ->getAsCXXRecordDecl();
  };
  const Term Table = peek({Pointer}, Scalar::pointer());
  const CXXRecordDecl *Class = classBehind(soleObject(Table));
  const std::optional<int64_t> Distance =
      Class ? distanceIn(*Class, ClassOf(*E.getSubExpr()), ClassOf(E))
            : std::nullopt;
  return Distance ? Pointer + *Distance : Term();
}

Term Evaluator::pointerToMember(const Expr &Name) {
  const Decl *Member = Name.getReferencedDeclOfCallee();
  if (const auto *Method = dyn_cast_if_present<CXXMethodDecl>(Member))
    return code(*Method, &Name);
  const auto *Field = dyn_cast_if_present<FieldDecl>(Member);
  return Field ? field({Pool.constant(MemberBias)}, *Field).Address : Term();
}

Term Evaluator::pointedMember(const BinaryOperator &E) {
  const Term Holder = evaluate(E.getLHS());
  const Term Member = scalar(E.getRHS());
  if (Member.constant())
    return Holder + Member - MemberBias;
  // Any member may be written through it.
  if (!Kernel)
    forget(Holder);
  return {};
}

} // namespace cudatidy
