// Most throws report a failure, and the code is judged as if they did not
// happen. One is followed to its handler only if it is certain, or if the
// handler uses CUDA.
#include "evaluator/Evaluator.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cudatidy {
namespace {

bool catches(const CXXCatchStmt &Catch, QualType Thrown) {
  if (!Catch.getExceptionDecl())
    return true;
  const QualType Wanted = Catch.getCaughtType().getNonReferenceType();
  const CXXRecordDecl *Class = Thrown->getAsCXXRecordDecl();
  const CXXRecordDecl *Base = Wanted->getAsCXXRecordDecl();
  return ASTContext::hasSameUnqualifiedType(Thrown, Wanted) ||
         (Class && Base && Class->isDerivedFrom(Base));
}

bool catchesInvalidArgument(const CXXCatchStmt &Catch) {
  if (!Catch.getExceptionDecl())
    return true;
  static constexpr std::array<StringRef, 3> Classes = {
      "invalid_argument", "logic_error", "exception"};
  const CXXRecordDecl *Class =
      Catch.getCaughtType().getNonReferenceType()->getAsCXXRecordDecl();
  return Class && Class->isInStdNamespace() &&
         llvm::is_contained(Classes, Class->getName());
}

} // namespace

void Evaluator::executeThrow(const CXXThrowExpr &Throw) {
  const Expr *Thrown = Kernel ? nullptr : Throw.getSubExpr();
  const auto Open = llvm::reverse(Handlers);
  const auto Found = llvm::find_if(Open, [&](const Handler &H) {
    return Thrown && catches(*H.Catch, Thrown->getType());
  });
  if (Found != Open.end() && (Found->UsesCuda || Guard == Found->Entry))
    jumpTo(Found->Slot);
  else
    abortIf(Pool.truth(true), &Throw);
}

void Evaluator::mayRejectInput() {
  const auto Open = llvm::reverse(Handlers);
  const auto Found = llvm::find_if(
      Open, [](const Handler &H) { return catchesInvalidArgument(*H.Catch); });
  if (Found != Open.end() && Found->UsesCuda)
    branch(
        Heap.unknown(Scalar::boolean()), [&] { jumpTo(Found->Slot); }, [] {});
}

void Evaluator::executeTry(const CXXTryStmt &Try) {
  const Term Entry = Guard;
  const Jumps Before = Pending;
  for (unsigned I = Try.getNumHandlers(); I-- > 0;) {
    const CXXCatchStmt *Catch = Try.getHandler(I);
    Handlers.push_back({Catch, Pending.size(), Entry,
                        effects().of(*Catch, *frame().Function).UsesCuda});
    Pending.push_back(Pool.truth(false));
  }
  execute(Try.getTryBlock());

  llvm::SmallVector<std::pair<Handler, Term>, 2> Closed;
  while (Closed.size() < Try.getNumHandlers())
    Closed.emplace_back(Handlers.pop_back_val(), Pending.pop_back_val());
  bool Recovers = false;
  for (const auto &[H, Caught] : Closed) {
    const llvm::SaveAndRestore Scope(Guard, Caught.isFalse() ? Entry : Caught);
    if (Caught.isFalse()) {
      // A library, or code out of sight, may still throw.
      if (H.UsesCuda)
        gap(Gap::Kind::Handler, H.Catch);
      continue;
    }
    if (const VarDecl *Exception = H.Catch->getExceptionDecl())
      frame().Variables[Exception] = Heap.unknown(Scalar::pointer());
    execute(H.Catch->getHandlerBlock());
    Recovers |= !Guard.isFalse();
  }
  if (Recovers)
    rejoin(Entry, Before);
}

} // namespace cudatidy
