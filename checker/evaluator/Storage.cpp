// Loads and stores through pointers, and the access events that they make.
#include "evaluator/Evaluator.h"
#include "logic/Rewrite.h"
#include "syntax/Syntax.h"
#include "trace/Opaque.h"

using namespace clang;

namespace cudatidy {
namespace {

/// Numbers below this, used as pointers, are offsets from null.
constexpr int64_t NullPage = 4096;

MemberArray relativeArray(MemberArray Array, const Object &Holder) {
  if (!Array.Start || soleObject(Array.Start) != &Holder ||
      Array.Start.is(Op::Select))
    return {};
  Array.Start = Array.Start - Holder.Address;
  return Array;
}

bool fitsUnit(const LValue &Field, Scalar Type) {
  return Field.FirstBit + Field.Bits <= Type.Bytes * CHAR_BIT;
}

/// A short path such as "prop.major" for the lvalue \p E, or nothing.
std::string pathOf(const Expr *E) {
  E = E->IgnoreParenCasts();
  if (const auto *Reference = dyn_cast<DeclRefExpr>(E))
    return Reference->getDecl()->getNameAsString();
  if (const auto *Member = dyn_cast<MemberExpr>(E)) {
    const std::string Base = pathOf(Member->getBase());
    return (Base.empty() ? Base : Base + (Member->isArrow() ? "->" : ".")) +
           Member->getMemberDecl()->getNameAsString();
  }
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
    if (const auto *Index =
            dyn_cast<IntegerLiteral>(Element->getIdx()->IgnoreParenImpCasts()))
      return pathOf(Element->getBase()) + "[" +
             std::to_string(Index->getValue().getLimitedValue()) + "]";
  return {};
}

bool isEmptyClass(QualType Type) {
  const CXXRecordDecl *Class =
      Type.isNull() ? nullptr : Type->getAsCXXRecordDecl();
  return Class && Class->hasDefinition() && Class->isEmpty();
}

} // namespace

llvm::SmallVector<Target, 2> Evaluator::resolve(Term Pointer) {
  llvm::SmallVector<Target, 2> Targets = targetsOf(Pointer);
  for (Target &T : Targets) {
    T.Condition = settled(T.Condition);
    if (T.Pointee || (T.Offset.constant() && T.Offset.value() < NullPage))
      continue;
    // A sum with no base may be an index from null, or a laundered address.
    T.Pointee = &Heap.behind(T.Offset);
    T.Pointee->Indirect = true;
    T.Offset = Pool.constant(0);
  }
  llvm::erase_if(Targets,
                 [](const Target &T) { return T.Condition.isFalse(); });
  return Targets;
}

Term Evaluator::peek(const LValue &From, Scalar Type) {
  if (From.isBitField())
    return fitsUnit(From, Type)
               ? bitsOf(peek({From.Address}, {Scalar::Unsigned, Type.Bytes}),
                        From.FirstBit, From.Bits, Type.Kind == Scalar::Signed)
               : Heap.unknown(Type);
  Term Result;
  for (const Target &T : resolve(From.Address)) {
    if (!T.Pointee)
      continue;
    const Term Held = Heap.read(*T.Pointee, T.Offset, Type,
                                relativeArray(From.Member, *T.Pointee));
    const Term Value = chosen(chosen(Held, Guard), Facts);
    Result = Result ? select(T.Condition, Value, Result) : Value;
  }
  return Result ? Result : Heap.unknown(Type);
}

void Evaluator::poke(const LValue &To, Term Value, Scalar Type) {
  if (Guard.isFalse())
    return;
  if (To.isBitField() && !fitsUnit(To, Type)) {
    forget(To.Address, Pool.constant(Type.Bytes + 1));
    return;
  }
  if (To.isBitField()) {
    Type.Kind = Scalar::Unsigned;
    const Term Unit = peek({To.Address}, Type);
    Value = Unit + (bitsOf(Value, 0, To.Bits, /*Signed=*/false) -
                    bitsOf(Unit, To.FirstBit, To.Bits, /*Signed=*/false)) *
                       (int64_t{1} << To.FirstBit);
  }
  for (const Target &T : resolve(To.Address))
    if (T.Pointee)
      Heap.write(*T.Pointee, T.Offset, {Value, Type}, both(Guard, T.Condition),
                 relativeArray(To.Member, *T.Pointee));
}

/// A pointer that the host follows without testing it is not null.
void Evaluator::noteDereference(const Object &Pointee) const {
  const Term Address = Pointee.Address;
  if (Address.range().Low == 0 &&
      !mentions(Guard, [&](Term T) { return T == Address; }))
    TermPool::narrow(Address, {NullPage, Range::Highest});
}

llvm::SmallVector<Access *, 2> Evaluator::access(const LValue &At,
                                                 Access::Mode How,
                                                 QualType Type,
                                                 const Stmt *Site) {
  llvm::SmallVector<Access *, 2> Added;
  if (Guard.isFalse() || !Site || isEmptyClass(Type))
    return Added;
  for (const Target &T : resolve(At.Address)) {
    if (T.Pointee && !Kernel && !T.Pointee->Watched) {
      noteDereference(*T.Pointee);
      continue;
    }
    const int64_t Width = typeRef(Type).bytes();
    const int64_t Natural =
        Width == 0 ? 1 : context().getTypeAlignInChars(Type).getQuantity();
    const int64_t Alignment =
        At.Alignment != 0 ? std::min(At.Alignment, Natural) : Natural;
    // Most accesses are to a thread's own variables, and plainly right.
    if (T.Pointee && T.Pointee->Where == Space::Local &&
        !T.Pointee->Accumulates &&
        (!T.Pointee->Size ||
         (T.Offset.divisor() % Alignment == 0 && T.Offset.range().Low >= 0 &&
          lessOrEqual(T.Offset + Width, T.Pointee->Size).isTrue())))
      continue;
    auto &A = emit<Access>(Site);
    A.Guard = both(Guard, T.Condition);
    A.Aims = T.Condition;
    A.How = How;
    A.Target = T.Pointee;
    A.Offset = T.Offset;
    for (const auto &[Mark, Parameter] : AliasMarks)
      if (Linear(A.Offset).coefficientOf(Mark) == 1)
        std::tie(A.Offset, A.Through) = std::pair(A.Offset - Mark, Parameter);
    if (T.Pointee && T.Pointee->Where == Space::Shared)
      A.Peer = Peers.takeRank(A.Offset);
    A.Width = std::max<int64_t>(Width, 1);
    A.Alignment = At.isBitField() ? 1 : Alignment;
    A.Type = typeRef(Type);
    A.Volatile = !Type.isNull() && Type.isVolatileQualified();
    A.Summarised = At.isBitField();
    if (At.isBitField()) {
      A.Offset = A.Offset + (At.FirstBit / CHAR_BIT);
      A.Width = llvm::divideCeil((At.FirstBit % CHAR_BIT) + At.Bits, CHAR_BIT);
    }
    if (T.Pointee)
      A.Member = relativeArray(At.Member, *T.Pointee);
    Added.push_back(&A);
  }
  return Added;
}

void Evaluator::nameAfter(Term Value, const Expr *Holder) {
  if (Holder && !Kernel)
    applyRange(Value, namedBy(*Holder));
  const Symbol *Var = Value.symbol();
  if (!Var || !Holder || frame().Outside.isValid())
    return;
  if (Var->Pointee && Var->Pointee->Name.empty())
    Var->Pointee->Name = pathOf(Holder);
  else if (Var->Kind == Role::Input && Var->Name.empty())
    Var->Name = pathOf(Holder);
}

Term Evaluator::load(const LValue &From, QualType Type, const Expr *At) {
  const Term Value = peek(From, scalarOf(Type).value_or(Scalar::integer()));
  for (Access *A : access(From, Access::Mode::Read, Type, At))
    A->Value = Value;
  nameAfter(Value, At);
  return Value;
}

void Evaluator::store(const LValue &To, Term Value, QualType Type,
                      const Expr *At) {
  for (Access *A : access(To, Access::Mode::Write, Type, At))
    A->Value = Value;
  poke(To, Value, scalarOf(Type).value_or(Scalar::integer()));
  nameAfter(Value, At);
}

void Evaluator::forget(Term Pointer, Term Bytes) {
  for (const Target &T : resolve(Pointer))
    if (T.Pointee)
      Heap.forget(*T.Pointee, T.Offset, Bytes);
}

Term Evaluator::digest(Term Address, QualType Type) {
  llvm::SmallVector<Term, 8> Parts;
  for (const Leaf &L : leavesOf(Type))
    Parts.push_back(peek({Address + L.Offset}, L.Type));
  if (Parts.empty())
    Parts.push_back(peek({Address}, {Scalar::Float, 1}));
  return applied("aggregate", Parts);
}

void Evaluator::fillFrom(Term Seed, Term Address, QualType Type) {
  const llvm::ArrayRef<Leaf> Parts = leavesOf(Type);
  for (const Leaf &L : Parts)
    poke({Address + L.Offset},
         Heap.derived(applied("part", {Seed, Pool.constant(L.Offset)}), L.Type),
         L.Type);
  if (Parts.empty())
    forget(Address, sizeOfType(Type));
}

void Evaluator::copyValue(const LValue &To, const LValue &From, QualType Type) {
  if (isEmptyClass(Type))
    return;
  const llvm::ArrayRef<Leaf> Parts = leavesOf(Type);
  if (Parts.empty()) {
    Heap.copy(To.Address, From.Address, sizeOfType(Type), Guard);
    return;
  }
  llvm::SmallVector<Term, 8> Values;
  for (const Leaf &L : Parts)
    Values.push_back(peek({From.Address + L.Offset, 0, From.Member}, L.Type));
  for (const auto [L, Value] : llvm::zip(Parts, Values))
    poke({To.Address + L.Offset, 0, To.Member}, Value, L.Type);
}

void Evaluator::copyObject(const LValue &To, const Expr *ToSite,
                           const Expr *From, QualType Type) {
  const LValue Source = lvalue(From);
  if (isEmptyClass(Type))
    return;
  llvm::SmallVector<Access *, 2> Events =
      access(Source, Access::Mode::Read, Type, From);
  Events.append(access(To, Access::Mode::Write, Type, ToSite));
  for (Access *A : Events)
    A->Value = digest(Source.Address, Type);
  copyValue(To, Source, Type);
}

} // namespace cudatidy
