// A `goto` forwards is a jump like `break`. One backwards, to a label of a
// block around it, makes a loop.
#include "evaluator/Evaluator.h"

using namespace clang;

namespace cudatidy {
namespace {

/// Visits \p S and the statements in it, but not expressions.
void forEachNested(const Stmt &S,
                   llvm::function_ref<void(const Stmt &)> Visit) {
  Visit(S);
  for (const Stmt *Child : S.children())
    if (Child && !isa<Expr>(Child))
      forEachNested(*Child, Visit);
}

/// Whether \p S declares something that must outlive a round of a loop.
bool declaresOwner(const Stmt *S) {
  while (const auto *Label = dyn_cast<LabelStmt>(S))
    S = Label->getSubStmt();
  const auto *Decls = dyn_cast<DeclStmt>(S);
  return Decls && llvm::any_of(Decls->decls(), [](const Decl *D) {
           return isa<VarDecl>(D) &&
                  cast<VarDecl>(D)->getType().isDestructedType();
         });
}

} // namespace

void Evaluator::openLabels(const Stmt &Body) {
  forEachNested(Body, [&](const Stmt &S) {
    if (const auto *Label = dyn_cast<LabelStmt>(&S)) {
      frame().Labels[Label->getDecl()] = Pending.size();
      Pending.push_back(Pool.truth(false));
    }
  });
}

size_t Evaluator::gotoLoopLength(llvm::ArrayRef<const Stmt *> List) {
  const auto *Head = dyn_cast<LabelStmt>(List.front());
  if (!Head || !frame().Labels.contains(Head->getDecl()) ||
      llvm::is_contained(frame().LoopLabels, Head->getDecl()))
    return 0;
  // The loop takes in any other that starts inside it.
  size_t Length = 0;
  llvm::SmallDenseMap<const LabelDecl *, size_t> Starts;
  for (const auto [Position, S] : llvm::enumerate(List)) {
    if (const auto *Label = dyn_cast<LabelStmt>(S))
      Starts[Label->getDecl()] = Position;
    forEachNested(*S, [&](const Stmt &Inner) {
      const auto *Goto = dyn_cast<GotoStmt>(&Inner);
      const auto Start = Starts.find(Goto ? Goto->getLabel() : nullptr);
      if (Start != Starts.end() && Start->second < std::max<size_t>(Length, 1))
        Length = Position + 1;
    });
  }
  auto IsWayIn = [&](const Stmt *S) {
    const auto *Label = dyn_cast<LabelStmt>(S);
    return Label
               ? Label != Head &&
                     !Pending[frame().Labels.lookup(Label->getDecl())].isFalse()
               : isa<SwitchCase>(S);
  };
  List = List.take_front(Length);
  return llvm::any_of(List, IsWayIn) || llvm::any_of(List, declaresOwner)
             ? 0
             : Length;
}

void Evaluator::executeGoto(const GotoStmt &Goto) {
  const LabelDecl *Label = Goto.getLabel();
  const bool Backwards = context().getSourceManager().isBeforeInTranslationUnit(
      Label->getLocation(), Goto.getGotoLoc());
  if (frame().Labels.contains(Label) &&
      (!Backwards || llvm::is_contained(frame().LoopLabels, Label)))
    jumpTo(frame().Labels.lookup(Label));
  else
    losePaths(Goto);
}

/// The paths that are at \p At leave the function, whose caller goes on.
void Evaluator::losePaths(const Stmt &At) {
  giveUp(Gap::Kind::Goto, &At);
  // They must not be missed at the barriers that they would have come to.
  if (Kernel)
    emit<Exit>(&At);
  frame().LostPaths = true;
  jumpTo(frame().Return);
}

} // namespace cudatidy
