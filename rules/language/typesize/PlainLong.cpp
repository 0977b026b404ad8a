#include "frontend/Instances.h"
#include "frontend/IntegerWidth.h"
#include "frontend/RawLines.h"
#include "language/typesize/Parts.h"
#include "syntax/Syntax.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/Expr.h"

using namespace clang;

namespace cudatidy {
namespace {

/// Whether \p D is a `static_assert` that compares the size of `long` with a
/// size that is not itself one of `long`.
bool assertsWidth(const Decl &D) {
  const auto *Assert = dyn_cast<StaticAssertDecl>(&D);
  if (!Assert || !Place::of(D).isUserCode())
    return false;
  unsigned Sizes = 0;
  forEachStmt(Assert->getAssertExpr(), D.getASTContext(), Walk::Written,
              [&](const Stmt &S) {
                const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(&S);
                Sizes += Size && widthOf(Size->getTypeOfArgument()) ==
                                     IntegerWidth::PlainLong;
              });
  return Sizes == 1;
}

/// An assertion in a template holds only if that is instantiated.
bool holdsAssertion(const Decl *D) {
  if (!isa<RecordDecl, FunctionDecl>(D))
    return assertsWidth(*D);
  return !D->isTemplated() &&
         llvm::any_of(cast<DeclContext>(D)->decls(), holdsAssertion);
}

} // namespace

void checkPlainLong(const View &V, ArrayRef<const FunctionDecl *> OnDevice,
                    Reporter &Report) {
  if (llvm::any_of(declarationsOf(V), holdsAssertion))
    return;
  checkLongPointers(V, Report);
  checkLongValues(V, OnDevice, Report);
}

void reportPlainLong(const Place &At, const Twine &Problem,
                     const NamedDecl *Declared, Reporter &Report) {
  if (Report.hasReported(At) || isPlatformSpecific(At))
    return;
  FindingBuilder Finding = Report.report(
      Level::Warning, At, Problem + ", but 'long' has 32 bits on Windows");
  if (Declared && Place::of(*Declared).isUserCode())
    Finding.note(Place::of(*Declared), quoted(*Declared) + " is declared here");
  Finding.note(At, "write 'int64_t' or 'uint64_t' for the 'long', or leave "
                   "'windows' out of the Platforms option");
}

} // namespace cudatidy
