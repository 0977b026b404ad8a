// Control flow, other than loops.
#include "evaluator/Evaluator.h"
#include "evaluator/library/Library.h"
#include "frontend/RawLines.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cudatidy {

void Evaluator::gap(Gap::Kind Why, const Stmt *At, StringRef Subject) {
  // While a call is being abandoned, values are unknown for that reason alone.
  if (!isAbandoning() && !Guard.isFalse())
    trace().addGap({Why, place(At), frame().Via, Subject.str()});
}

void Evaluator::giveUp(Gap::Kind Why, const Stmt *At) {
  isComplete() = false;
  gap(Why, At);
}

Term Evaluator::settled(Term Condition) const {
  return assuming(assuming(Condition, Guard), Facts);
}

Term Evaluator::condition(const Expr *E) { return settled(nonZero(scalar(E))); }

void Evaluator::abortIf(Term Condition, const Stmt *At) {
  branch(
      settled(Condition),
      [&] {
        // A time-out, or a check that is not tracked, is taken not to fire.
        if (Kernel && Guard.has(OnInexact))
          return;
        if (Kernel && Guard.has(Varying)) {
          emit<Exit>(At).Aborts = true;
          jumpTo(Trap);
          return;
        }
        // What is always reached ends the program, and says nothing of it.
        if (!Guard.isTrue())
          Facts = both(Facts, negation(Guard));
        Guard = Pool.truth(false);
      },
      [] {});
}

void Evaluator::jumpTo(size_t Target) {
  Pending[Target] = either(Pending[Target], Guard);
  Guard = Pool.truth(false);
}

void Evaluator::rejoin(Term Entry, const Jumps &Before) {
  Guard = Entry;
  for (const auto [Old, New] : llvm::zip(Before, Pending))
    if (Old != New)
      Guard = both(Guard, negation(assuming(New, Entry)));
}

void Evaluator::branch(Term Condition, llvm::function_ref<void()> Then,
                       llvm::function_ref<void()> Else) {
  if (Condition.constant()) {
    Condition.isTrue() ? Then() : Else();
    return;
  }
  const Term Entry = Guard;
  const Jumps Before = Pending;
  Guard = both(Entry, Condition);
  if (!Guard.isFalse())
    Then();
  const Term AfterThen = Guard;
  Guard = both(Entry, negation(Condition));
  if (!Guard.isFalse())
    Else();
  // Aborted paths stay in the guard, which keeps it short: the facts rule them
  // out.
  if (Pending == Before && !(AfterThen.isFalse() && Guard.isFalse()))
    Guard = Entry;
  else
    Guard = either(AfterThen, Guard);
}

void Evaluator::runCleanups(std::vector<Cleanup> Frame::*List, size_t Keep) {
  while ((frame().*List).size() > Keep) {
    const Cleanup Last = (frame().*List).back();
    (frame().*List).pop_back();
    // Every path that built the object destroys it, by whichever way it left.
    const bool Left = !Guard.isFalse() || !llvm::all_of(Pending, [](Term T) {
      return T.isFalse();
    });
    const llvm::SaveAndRestore Scope(Guard, Last.Guard);
    if (Left)
      destroy(Last.Address, Last.Type, nullptr);
  }
}

void Evaluator::executeAll(llvm::ArrayRef<const Stmt *> List) {
  while (!List.empty()) {
    const size_t Length = gotoLoopLength(List);
    if (Length == 0)
      execute(List.front());
    else
      executeLoop(List.take_front(Length));
    List = List.drop_front(std::max<size_t>(Length, 1));
  }
}

void Evaluator::executeBlock(const CompoundStmt &Block) {
  const size_t Keep = frame().Cleanups.size();
  executeAll({Block.body_begin(), Block.size()});
  runCleanups(&Frame::Cleanups, Keep);
}

void Evaluator::executeIf(const IfStmt &If) {
  execute(If.getInit());
  execute(If.getConditionVariableDeclStmt());
  const Term Holds = If.isConsteval() ? Pool.truth(If.isNegatedConsteval())
                                      : condition(If.getCond());
  branch(Holds, [&] { execute(If.getThen()); }, [&] { execute(If.getElse()); });
}

Term Evaluator::matches(const CaseStmt &Case) {
  const Term Value = frame().SwitchValue;
  const Term Low = constantOf(*Case.getLHS());
  if (!Case.getRHS())
    return equal(Value, Low);
  return both(lessOrEqual(Low, Value),
              lessOrEqual(Value, constantOf(*Case.getRHS())));
}

void Evaluator::executeSwitch(const SwitchStmt &Switch) {
  execute(Switch.getInit());
  execute(Switch.getConditionVariableDeclStmt());
  const Term Value = scalar(Switch.getCond());
  const Term Entry = Guard;
  const Jumps Before = Pending;
  const llvm::SaveAndRestore KeepValue(frame().SwitchValue, Value);
  const llvm::SaveAndRestore KeepEntry(frame().SwitchEntry, Entry);

  llvm::SmallVector<Term, 16> Misses;
  bool HasDefault = false;
  for (const SwitchCase *C = Switch.getSwitchCaseList(); C;
       C = C->getNextSwitchCase()) {
    if (const auto *Case = dyn_cast<CaseStmt>(C))
      Misses.push_back(negation(settled(matches(*Case))));
    else
      HasDefault = true;
  }
  const Term NoCase = both(Entry, allOf(Pool, Misses));
  const llvm::SaveAndRestore KeepDefault(frame().SwitchDefault, NoCase);
  const llvm::SaveAndRestore KeepBreak(frame().Break, Pending.size());

  Pending.push_back(Pool.truth(false));
  Guard = Pool.truth(false);
  if (const auto *Block = dyn_cast<CompoundStmt>(Switch.getBody()))
    executeBlock(*Block);
  else
    execute(Switch.getBody());
  // A case inside a block that no other path enters is never come to.
  for (const SwitchCase *C = Switch.getSwitchCaseList(); C && !isAbandoning();
       C = C->getNextSwitchCase()) {
    if (frame().CasesPassed.erase(C))
      continue;
    const llvm::SaveAndRestore Jumped(Guard, Pool.truth(false));
    arriveAt(*C);
    if (!Guard.isFalse())
      losePaths(*C);
  }
  const bool Reached = !Pending.pop_back_val().isFalse() || !Guard.isFalse() ||
                       (!HasDefault && !NoCase.isFalse());
  if (Reached)
    rejoin(Entry, Before);
}

void Evaluator::arriveAt(const Stmt &Label) {
  Term Arriving;
  if (const auto *Named = dyn_cast<LabelStmt>(&Label)) {
    const auto Target = frame().Labels.find(Named->getDecl());
    Arriving = Target == frame().Labels.end()
                   ? Pool.truth(false)
                   : std::exchange(Pending[Target->second], Pool.truth(false));
  } else if (const auto *Case = dyn_cast<CaseStmt>(&Label)) {
    const Term Entry = frame().SwitchEntry;
    Arriving = both(Entry, assuming(assuming(matches(*Case), Entry), Facts));
  } else {
    Arriving = frame().SwitchDefault;
  }
  Guard = either(Guard, Arriving);
}

bool Evaluator::reportsFailure(const Expr *Returned) {
  if (Guard.isFalse() || Guard.isTrue())
    return false;
  const std::optional<Scalar> Type =
      Returned && frame().Result ? scalarOf(frame().Function->getReturnType())
                                 : std::nullopt;
  if (Guard == LastPrinted || !Type)
    return Guard == LastPrinted;
  const std::optional<int64_t> Value = peek({frame().Result}, *Type).constant();
  const bool ZeroIsFailure =
      Type->Kind == Scalar::Bool || Type->Kind == Scalar::Pointer;
  return Value && (*Value == 0) == ZeroIsFailure;
}

void Evaluator::executeReturn(const ReturnStmt &Return) {
  const Expr *Value = Return.getRetValue();
  const VarDecl *Elided = Return.getNRVOCandidate();
  if (Value && !frame().Result)
    discard(Value);
  else if (Value &&
           !(Elided && frame().Variables.lookup(Elided) == frame().Result))
    initialise(frame().Result, Value, frame().Function->getReturnType());
  if (Kernel && frame().Function == Kernel->Kernel && !Guard.isFalse())
    emit<Exit>(&Return);
  else if (!Kernel && !frame().Outside.isValid() && reportsFailure(Value))
    emit<Exit>(&Return).Aborts = true;
  jumpTo(frame().Return);
}

void Evaluator::execute(const Stmt *S) {
  if (!S || !step())
    return;
  if (isa<LabelStmt, SwitchCase>(S)) {
    arriveAt(*S);
    const auto *Named = dyn_cast<LabelStmt>(S);
    if (!Named)
      frame().CasesPassed.insert(S);
    execute(Named ? Named->getSubStmt() : cast<SwitchCase>(S)->getSubStmt());
    return;
  }
  if (Guard.isFalse() || followMacro(*this, *S))
    return;
  if (const auto *E = dyn_cast<Expr>(S)) {
    discard(E);
    return;
  }
  if (!Kernel && isa<CompoundStmt, ForStmt>(S) && isOffloaded(place(S))) {
    giveUp(Gap::Kind::Statement, S);
    return;
  }
  switch (S->getStmtClass()) {
  case Stmt::CompoundStmtClass:
    executeBlock(*cast<CompoundStmt>(S));
    break;
  case Stmt::DeclStmtClass:
    for (const Decl *D : cast<DeclStmt>(S)->decls())
      if (const auto *Var = dyn_cast<VarDecl>(D))
        declare(*Var);
    break;
  case Stmt::IfStmtClass:
    executeIf(*cast<IfStmt>(S));
    break;
  case Stmt::SwitchStmtClass:
    executeSwitch(*cast<SwitchStmt>(S));
    break;
  case Stmt::ForStmtClass:
  case Stmt::WhileStmtClass:
  case Stmt::DoStmtClass:
  case Stmt::CXXForRangeStmtClass:
    executeLoop(*S);
    break;
  case Stmt::ReturnStmtClass:
    executeReturn(*cast<ReturnStmt>(S));
    break;
  case Stmt::BreakStmtClass:
    jumpTo(frame().Break);
    break;
  case Stmt::ContinueStmtClass:
    jumpTo(frame().Continue);
    break;
  case Stmt::GotoStmtClass:
    executeGoto(*cast<GotoStmt>(S));
    break;
  case Stmt::AttributedStmtClass:
    execute(cast<AttributedStmt>(S)->getSubStmt());
    break;
  case Stmt::CXXTryStmtClass:
    executeTry(*cast<CXXTryStmt>(S));
    break;
  case Stmt::GCCAsmStmtClass:
    executeAssembly(*cast<GCCAsmStmt>(S));
    break;
  case Stmt::NullStmtClass:
    break;
  default:
    giveUp(Gap::Kind::Statement, S);
  }
}

} // namespace cudatidy
