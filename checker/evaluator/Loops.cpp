// Loops. One round is evaluated with a symbol for each variable that the loop
// changes, and a recurrence that says how. A short host loop with a known
// count is then unrolled instead; a kernel's loops are run by the replay.
#include "evaluator/Evaluator.h"
#include "logic/Rewrite.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cudatidy {
namespace {

constexpr unsigned MostAttempts = 8;
constexpr size_t LongestSweep = 32;
/// A loop is unrolled if it has at most so many rounds and costs at most so
/// many steps in all.
constexpr std::array<std::pair<int64_t, int64_t>, 2> UnrollLimits = {
    {{8, 30000}, {64, 4000}}};

struct LoopParts {
  llvm::SmallVector<const Stmt *, 4> Setup;
  const Stmt *ConditionVariable = nullptr;
  const Expr *Condition = nullptr;
  const Stmt *RoundVariable = nullptr;
  const Stmt *Body = nullptr;
  const Expr *Increment = nullptr;
  bool TestsFirst = true;
  /// In place of `Body`: statements that a `goto` to the first one repeats.
  llvm::ArrayRef<const Stmt *> Repeated;
};

LoopParts partsOf(const Stmt &S) {
  if (const auto *For = dyn_cast<ForStmt>(&S))
    return {{For->getInit()}, For->getConditionVariableDeclStmt(),
            For->getCond(),   nullptr,
            For->getBody(),   For->getInc()};
  if (const auto *While = dyn_cast<WhileStmt>(&S))
    return {{},
            While->getConditionVariableDeclStmt(),
            While->getCond(),
            nullptr,
            While->getBody()};
  if (const auto *Do = dyn_cast<DoStmt>(&S))
    return {{}, nullptr, Do->getCond(), nullptr, Do->getBody(), nullptr, false};
  const auto &Each = cast<CXXForRangeStmt>(S);
  return {{Each.getInit(), Each.getRangeStmt(), Each.getBeginStmt(),
           Each.getEndStmt()},
          nullptr,
          Each.getCond(),
          Each.getLoopVarStmt(),
          Each.getBody(),
          Each.getInc()};
}

} // namespace

class Evaluator::LoopRunner {
public:
  LoopRunner(Evaluator &E, const Stmt &S, LoopParts Parts)
      : E(E), Pool(E.Pool), Statement(S), Parts(std::move(Parts)) {}

  /// Says whether the loop was unrolled.
  bool run() {
    for (const Stmt *Setup : Parts.Setup)
      E.execute(Setup);
    Entry = E.Guard;
    Before = E.Pending;
    FactsBefore = E.Facts;
    JournalSize = E.Heap.journal().size();
    FirstEvent = E.trace().mark();
    FirstSerial = E.Heap.nextSerial();

    // `do { ... } while (0)` is how macros make a statement.
    if (!Parts.TestsFirst && Parts.Condition &&
        Parts.Condition->isEvaluatable(E.context()) &&
        E.constantOf(*Parts.Condition).isFalse()) {
      unroll(1);
      return true;
    }
    recall();
    for (unsigned Attempt = 0; Attempt < MostAttempts; ++Attempt) {
      const int64_t Start = E.Steps;
      // An unknown object that each attempt makes anew belongs to one round.
      const unsigned FirstTerm = Attempt == 0 ? ~0U : Pool.size();
      symbolicRound();
      if (!learn(FirstTerm)) {
        if (pollsBarrier() && waitOnce())
          return true;
        const std::optional<int64_t> Rounds = unrollable(E.Steps - Start);
        if (Rounds) {
          rollBack();
          unroll(*Rounds);
        }
        const bool Unrolled = Rounds || visitGpus(E.Steps - Start);
        if (!Unrolled)
          finish();
        remember();
        return Unrolled;
      }
      rollBack();
    }
    for (const auto &[Holder, Offset] : llvm::make_first_range(Changed))
      E.Heap.forget(*Holder);
    if (E.onDevice())
      E.mayOrder(Gap::Kind::UnsettledLoop, &Statement, {});
    E.giveUp(Gap::Kind::UnsettledLoop, &Statement);
    return false;
  }

private:
  /// A cell that the loop changes.
  struct Carried {
    Scalar Type;
    bool Dropped = false;    ///< The loop leaves nothing known in it.
    bool Retargeted = false; ///< A pointer that moves to another object.
    Recurrence *Flow = nullptr;
    Term Start; ///< Its value before the loop.
    Term Installed;
    /// The pointer whose value it takes in each round, as in a swap.
    std::optional<std::pair<Object *, int64_t>> TakesFrom;
  };

  /// Runs one round, and leaves the guard as the condition for the next.
  void round() {
    const size_t Keep = E.frame().Cleanups.size();
    auto Check = [&] {
      E.execute(Parts.ConditionVariable);
      Test = Parts.Condition && !E.Guard.isFalse()
                 ? E.condition(Parts.Condition)
                 : Pool.truth(true);
      E.Guard = both(E.Guard, Test);
    };
    if (Parts.TestsFirst)
      Check();
    const Term BodyEntry = E.Guard;
    const Jumps Earlier = E.Pending;
    const llvm::SaveAndRestore Scope(E.frame().Continue, E.Pending.size());
    E.Pending.push_back(Pool.truth(false));
    E.execute(Parts.RoundVariable);
    E.execute(Parts.Body);
    if (!E.Pending.pop_back_val().isFalse())
      E.rejoin(BodyEntry, Earlier);
    E.runCleanups(&Frame::Cleanups, Keep);
    E.execute(Parts.Increment);
    if (!Parts.TestsFirst)
      Check();
  }

  /// Likewise for a loop of gotos. The paths that take none leave by \p Exit.
  void gotoRound(size_t Exit) {
    const Term Entered = E.Guard;
    E.executeAll(Parts.Repeated);
    E.jumpTo(Exit);
    E.arriveAt(Statement);
    Test = relativeTo(E.Guard, Entered);
  }

  /// Says whether some path left by `break`.
  bool rounds(int64_t Count) {
    const size_t Exit = E.Pending.size();
    const bool OfGotos = !Parts.Repeated.empty();
    const llvm::SaveAndRestore Scope(E.frame().Break,
                                     OfGotos ? E.frame().Break : Exit);
    E.Pending.push_back(Pool.truth(false));
    for (int64_t I = 0; I < Count && !E.Guard.isFalse(); ++I)
      OfGotos ? gotoRound(Exit) : round();
    return !E.Pending.pop_back_val().isFalse();
  }

  void unroll(int64_t Count) {
    Test = Pool.truth(true);
    if (rounds(Count) || Test.isFalse())
      E.rejoin(Entry, Before);
  }

  /// Whether the loop ends on a test of a barrier that it makes.
  [[nodiscard]] bool pollsBarrier() const {
    for (unsigned I = Record->Index; I < Record->End; ++I)
      if (const auto *Test = dyn_cast<Mbarrier>(&E.trace()[I]);
          Test && Test->waits() && Test->Result && Test->Inside == Record &&
          mentions(Record->Continues,
                   [&](Term T) { return T == Test->Result; }))
        return true;
    return false;
  }

  /// Takes those tests for waits, if the loop then ends at once. Otherwise it
  /// leaves the symbolic round as it was.
  bool waitOnce() {
    constexpr int64_t MostRounds = 2;
    rollBack();
    {
      const llvm::SaveAndRestore Spin(E.Spinning, true);
      Test = Pool.truth(true);
      const bool Broke = rounds(MostRounds);
      if (E.Guard.isFalse()) {
        if (Broke || Test.isFalse())
          E.rejoin(Entry, Before);
        return true;
      }
    }
    rollBack();
    symbolicRound();
    return false;
  }

  void rollBack() {
    E.Heap.rollBack(JournalSize);
    E.trace().rollBack(FirstEvent);
    E.Guard = Entry;
    E.Pending = Before;
    E.Facts = FactsBefore;
  }

  void recall() {
    for (const auto &[Decl, Offset, Type] : E.LoopVariables.lookup(&Statement))
      if (Object *Variable = E.LatestObject.lookup(Decl))
        Changed[{Variable, Offset}] = {Type};
  }

  void remember() {
    auto &Known = E.LoopVariables[&Statement];
    Known.clear();
    for (const auto &[Where, Variable] : Changed)
      if (Where.first->Decl && Variable.Flow && Variable.Flow->Next &&
          Variable.Flow->Next != Variable.Flow->Current)
        Known.emplace_back(Where.first->Decl, Where.second, Variable.Type);
  }

  Term loopSymbol(Role Kind, Range Values, unsigned Depth,
                  const Recurrence *Flow) {
    return Pool.variable(
        {.Kind = Kind,
         .Values = Values,
         .Traits = E.onDevice() ? uint8_t{OnDeviceLoop} : uint8_t{OnInput},
         .Depth = Depth,
         .Flow = Flow});
  }

  /// Puts a symbol in a cell. A pointer keeps its object, and the symbol is how
  /// far it has moved.
  void install(Object &Holder, int64_t Offset, Carried &Variable) {
    Variable.Flow = nullptr;
    if (Variable.Dropped) {
      if (Offset >= 0)
        E.Heap.forget(Holder, Pool.constant(Offset),
                      Pool.constant(Variable.Type.Bytes));
      else
        E.Heap.set(Holder, Offset, std::nullopt);
      return;
    }
    const auto Held = Holder.Held.Cells.find(Offset);
    if (Offset >= 0)
      Variable.Start = chosen(
          E.Heap.read(Holder, Pool.constant(Offset), Variable.Type, {}), Entry);
    else
      Variable.Start = Held == Holder.Held.Cells.end() ? Pool.constant(0)
                                                       : Held->second.Value;
    if (const Term Turn = rotated(Variable, Record->Iteration)) {
      Variable.Installed = Turn;
    } else if (Variable.Retargeted) {
      Variable.Installed = select(equal(Record->Iteration, 0), Variable.Start,
                                  E.Heap.unknown(Variable.Type));
    } else {
      const bool IsPointer = Variable.Type.Kind == Scalar::Pointer;
      Recurrence &Flow = Pool.recurrence();
      Flow.Current =
          loopSymbol(Role::Carried, rangeOf(Variable), E.LoopDepth, &Flow);
      Flow.Current.symbol()->Name = Offset == 0 ? Holder.Name : "";
      Flow.Initial = IsPointer ? Pool.constant(0) : Variable.Start;
      Flow.Inexact = Variable.Type.Kind == Scalar::Float;
      Variable.Flow = &Flow;
      Variable.Installed =
          IsPointer ? Variable.Start + Flow.Current : Flow.Current;
    }
    E.Heap.set(Holder, Offset, Cell{Variable.Installed, Variable.Type});
  }

  /// What \p Variable holds after \p Rounds, if it is one of some pointers that
  /// trade places; otherwise null.
  [[nodiscard]] Term rotated(const Carried &Variable, Term Rounds) const {
    llvm::SmallVector<Term, 4> Turns;
    const Carried *Next = &Variable;
    do {
      if (!Next->TakesFrom || Next->Dropped || Turns.size() == Changed.size())
        return {};
      Turns.push_back(Next->Start);
      Next = &Changed.find(*Next->TakesFrom)->second;
    } while (Next != &Variable);
    Term Value = Turns.back();
    for (int64_t Turn = std::ssize(Turns) - 1; Turn-- > 0;)
      Value =
          select(equal(Rounds % std::ssize(Turns), Turn), Turns[Turn], Value);
    return Value;
  }

  /// Says whether it is news that \p Variable moves to another object.
  bool retarget(Carried &Variable, Term Last) {
    if (std::exchange(Variable.Retargeted, true))
      return false;
    for (const auto &[Where, Other] : Changed)
      if (E.onDevice() && Other.Flow &&
          Other.Installed == chosen(Last, Record->Continues))
        Variable.TakesFrom = Where;
    return true;
  }

  static Range rangeOf(const Carried &Variable) {
    constexpr int64_t Far = int64_t{1} << 48;
    return Variable.Type.Kind == Scalar::Pointer ? Range{-Far, Far}
                                                 : Variable.Type.range();
  }

  void symbolicRound() {
    Record = &E.emit<Loop>(&Statement);
    const llvm::SaveAndRestore Inside(E.Enclosing,
                                      static_cast<const Loop *>(Record));
    const llvm::SaveAndRestore Deeper(E.LoopDepth, E.LoopDepth + 1);
    Record->Iteration =
        loopSymbol(Role::Iteration, Range::ofBits(31, /*Signed=*/false),
                   E.LoopDepth, nullptr);
    if (E.onDevice())
      E.Heap.DeviceLoops.push_back(Record->Iteration);
    for (Object *Target : Renewed)
      E.Heap.renew(*Target);
    // Dropping a thread's own cells feeds another cell, so those go first.
    for (const bool Dropped : {true, false})
      for (auto &[Where, Variable] : Changed)
        if (Variable.Dropped == Dropped)
          install(*Where.first, Where.second, Variable);
    RoundJournal = E.Heap.journal().size();
    rounds(1);
    // A round that is cut short lacks what orders it before the next.
    Record->Continues = E.isAbandoning() ? Pool.truth(false) : E.Guard;
    Record->End = E.trace().size();
    if (E.onDevice())
      E.Heap.DeviceLoops.pop_back();
    for (auto &[Where, Variable] : Changed)
      if (Variable.Flow && Where.first->Held.Cells.contains(Where.second))
        close(Variable, Where.first->Held.Cells.at(Where.second).Value);
  }

  /// Completes the recurrence of a variable that ends the round as \p Last.
  void close(const Carried &Variable, Term Last) {
    Recurrence &Flow = *Variable.Flow;
    const Term Base = Variable.Installed - Flow.Current;
    Flow.AtExit = chosen(Last, Entry) - Base;
    Flow.Next = chosen(Last, Record->Continues) - Base;
    const bool Wraps = Flow.Next.is(Op::Wrap) || Flow.Next.is(Op::WrapSigned);
    const Term Stride = (Wraps ? Flow.Next[0] : Flow.Next) - Flow.Current;
    if (Stride.depth() < E.LoopDepth) {
      Flow.Closed = Flow.Initial + Stride * Record->Iteration;
      if (Wraps)
        Flow.Closed =
            wrap(Flow.Closed, Flow.Next.value(), Flow.Next.is(Op::WrapSigned));
    } else if (!E.onDevice()) {
      llvm::SmallVector<Term, 8> Values = sweepOf(Flow);
      if (Values.empty())
        Values = {Flow.Initial, Pool.make(Op::Untracked, Record->Iteration, 0,
                                          rangeOf(Variable))};
      Flow.Closed = Values.back();
      for (int64_t Round = std::ssize(Values) - 1; Round-- > 0;)
        Flow.Closed =
            select(equal(Record->Iteration, Round), Values[Round], Flow.Closed);
    }
  }

  /// What \p Flow holds in each round, if it alone ends the loop after a few,
  /// as in a sweep over sizes.
  [[nodiscard]] llvm::SmallVector<Term, 8>
  sweepOf(const Recurrence &Flow) const {
    llvm::SmallVector<Term, 8> Values;
    for (Term Now = Flow.Initial;
         Parts.TestsFirst && Now.constant() && Values.size() <= LongestSweep;
         Now = substitute(Flow.Next, {{Flow.Current, Now}})) {
      const Term Goes = substitute(Test, {{Flow.Current, Now}});
      if (Goes.isFalse())
        return Values;
      if (!Goes.isTrue())
        break;
      Values.push_back(Now);
    }
    return {};
  }

  /// Takes in what the round changed. Says whether any of it is news, which
  /// makes the round invalid.
  bool learn(unsigned FirstTerm) {
    bool News = false;
    for (const Memory::Change &C : E.Heap.journal().drop_front(RoundJournal)) {
      if (C.Target->Serial >= FirstSerial ||
          C.Target->Address.id() >= FirstTerm ||
          C.Target->Where == Space::Shared)
        continue;
      if (!C.Offset) {
        // What a kernel loads is keyed by the iteration already.
        News |= !E.onDevice() && Renewed.insert(C.Target);
        continue;
      }
      const auto Now = C.Target->Held.Cells.find(*C.Offset);
      const bool Gone = Now == C.Target->Held.Cells.end();
      const auto [Known, IsNew] = Changed.try_emplace(
          {C.Target, *C.Offset},
          Carried{Gone ? C.Old.value_or(Cell{}).Type : Now->second.Type});
      Carried &Variable = Known->second;
      News |= IsNew;
      if (Gone || *C.Offset == Memory::IndexedCell ||
          Now->second.Type.Bytes != Variable.Type.Bytes)
        News |= !std::exchange(Variable.Dropped, true);
      else if (Variable.Type.Kind == Scalar::Pointer && Variable.Start &&
               !Variable.Dropped && retargets(Variable, Now->second.Value))
        News |= retarget(Variable, Now->second.Value);
    }
    return News && !E.isAbandoning();
  }

  static bool retargets(const Carried &Variable, Term Last) {
    const llvm::SmallVector<Target, 2> Old = targetsOf(Variable.Start);
    return llvm::any_of(targetsOf(Last), [&](const Target &New) {
      return !New.Pointee ||
             (Old.size() > 1 && !Last.is(Op::Sum) && !Last.is(Op::Select)) ||
             llvm::none_of(Old, [&](const Target &T) {
               return T.Pointee == New.Pointee;
             });
    });
  }

  /// The number of rounds, counting a last one that only fails the test, if
  /// the loop is worth unrolling at \p Cost steps a round.
  std::optional<int64_t> unrollable(int64_t Cost) {
    if (E.onDevice() || E.isAbandoning())
      return std::nullopt;
    if (Record->Continues.isFalse())
      return 1;
    return countRounds(Cost, [&](Term Goes, int64_t /*Count*/) {
      return assuming(Goes, Entry);
    });
  }

  /// Likewise, where \p Decide settles the test of each round or leaves it
  /// open.
  std::optional<int64_t>
  countRounds(int64_t Cost, llvm::function_ref<Term(Term, int64_t)> Decide) {
    llvm::DenseMap<Term, Term> Values;
    llvm::SmallVector<const Recurrence *, 4> Counters;
    walk(Test, [&](Term T) {
      const Recurrence *Flow = T.symbol() ? T.symbol()->Flow : nullptr;
      if (Flow && T.depth() > E.LoopDepth && Flow->Next) {
        Counters.push_back(Flow);
        Values[T] = Flow->Initial;
      }
      return !Flow;
    });
    for (int64_t Count = 1;; ++Count) {
      const Term Goes = Decide(substitute(Test, Values), Count);
      if (!Goes.isTrue())
        return Goes.isFalse() ? std::optional(Count) : std::nullopt;
      if (llvm::none_of(UnrollLimits, [&](auto Limit) {
            return Count <= Limit.first && Count * Cost <= Limit.second;
          }))
        return std::nullopt;
      llvm::DenseMap<Term, Term> Next;
      for (const Recurrence *Flow : Counters)
        Next[Flow->Current] = substitute(Flow->Next, Values);
      Values = std::move(Next);
    }
  }

  /// Whether each round works on the GPU that the loop's counter names.
  [[nodiscard]] bool countsGpus() const {
    for (unsigned I = Record->Index; I < Record->End; ++I) {
      const ApiCall *Api = apiCallOf(E.trace()[I]);
      for (const Case &Choice :
           Api ? casesOf(Api->Device, LongestSweep) : std::vector<Case>())
        if (Linear(idealised(Choice.Values[0]))
                .coefficientOf(Record->Iteration) == 1)
          return true;
    }
    return false;
  }

  /// Unrolls a loop over an unknown number of GPUs, for a machine with at most
  /// two, or as many as the program insists on. Later loops over that number
  /// are unrolled too. Says whether this is such a loop.
  bool visitGpus(int64_t Cost) {
    constexpr int64_t FewGpus = 2;
    if (E.onDevice() || E.isAbandoning() || !Parts.TestsFirst)
      return false;
    const bool Chooses = countsGpus();
    if (!Chooses && !E.AssumesFewGpus)
      return false;
    const Term Known = both(Entry, assuming(FactsBefore, Entry));
    Term Beyond; // That there are more.
    const std::optional<int64_t> Rounds =
        countRounds(Cost, [&](Term Goes, int64_t Count) {
          Goes = assuming(Goes, Known);
          if (Goes.constant() || Goes.depth() > E.LoopDepth)
            return Goes;
          if (Chooses && Count > FewGpus)
            Beyond = Goes;
          return Count <= FewGpus || Beyond ? Pool.truth(!Beyond) : Goes;
        });
    if (!Rounds)
      return false;
    rollBack();
    if (Beyond) {
      E.AssumesFewGpus = true;
      E.gap(Gap::Kind::LongLoop, &Statement);
      E.abortIf(Beyond, &Statement);
    }
    rounds(*Rounds - 1);
    E.rejoin(Entry, Before);
    return true;
  }

  /// The symbol for what \p Flow leaves behind.
  Term finalValue(Recurrence &Flow, Scalar Type, Range Values) {
    Record->Variables.push_back(&Flow);
    if (!E.onDevice())
      return Type.Kind == Scalar::Float ? E.Heap.unknown(Type)
                                        : Pool.result(Values);
    Flow.Final = loopSymbol(Role::Final, Values, E.LoopDepth, &Flow);
    return Flow.Final;
  }

  Term lastTarget(const Carried &Variable, Term Last) {
    if (Parts.TestsFirst && Record->Continues == both(Entry, Test) &&
        rotated(Variable, Record->Iteration)) {
      Recurrence &Count = Pool.recurrence();
      Count.AtExit = Record->Iteration;
      return rotated(Variable, finalValue(Count, Scalar::integer(),
                                          Record->Iteration.range()));
    }
    // After a loop that allocates in each round, the last allocation is held.
    const Term Next = chosen(Last, Record->Continues);
    const Object *Made = soleObject(Next);
    if (Made && Made->Serial >= FirstSerial && !E.onDevice())
      return Next;
    E.Heap.escape(Variable.Start);
    E.Heap.escape(Last);
    return E.Heap.unknown(Variable.Type);
  }

  void finish() {
    llvm::SmallVector<std::pair<Object *, Memory::Formula>, 2> Filled;
    for (Object *Target : Renewed)
      if (const auto Elements = E.Heap.filledBy(*Record, *Target, RoundJournal))
        Filled.emplace_back(Target, *Elements);
    for (auto &[Where, Variable] : Changed) {
      const auto [Holder, Offset] = Where;
      const auto Held = Holder->Held.Cells.find(Offset);
      if (Variable.Dropped || !Variable.Start ||
          Held == Holder->Held.Cells.end()) {
        Variable.Dropped = true;
        install(*Holder, Offset, Variable);
        continue;
      }
      Term After = Variable.Start;
      if (Variable.Retargeted)
        After = lastTarget(Variable, Held->second.Value);
      else if (Variable.Flow && Variable.Flow->AtExit != Variable.Flow->Current)
        After = Variable.Installed - Variable.Flow->Current +
                finalValue(*Variable.Flow, Variable.Type, rangeOf(Variable));
      else if (Variable.Flow)
        Record->Variables.push_back(Variable.Flow);
      Finals.emplace_back(Holder, Offset, Cell{After, Variable.Type});
    }
    // The paths that never came to the loop keep what they had.
    const auto Installed =
        E.Heap.journal().slice(JournalSize, RoundJournal - JournalSize).vec();
    for (const Memory::Change &C : llvm::reverse(Installed))
      if (C.Offset && !Changed.lookup({C.Target, *C.Offset}).Dropped &&
          Changed.contains({C.Target, *C.Offset}))
        E.Heap.set(*C.Target, *C.Offset, C.Old);
    for (auto &[Holder, Offset, Value] : Finals) {
      if (Offset < 0)
        E.Heap.set(*Holder, Offset, Value);
      else
        E.Heap.write(*Holder, Pool.constant(Offset), Value, Entry, {});
    }
    for (Object *Target : Renewed)
      E.Heap.renew(*Target);
    for (const auto &[Target, Elements] : Filled)
      E.Heap.describe(*Target, Elements);
    leave();
  }

  /// Sums up the jumps out of the loop, whose conditions speak of one round.
  void leave() {
    for (auto [Old, New] : llvm::zip(Before, E.Pending)) {
      if (Old == New)
        continue;
      Recurrence &Flow = Pool.recurrence();
      Flow.AtExit = assuming(New, Entry);
      New = either(Old, both(Entry, finalValue(Flow, Scalar::boolean(),
                                               Range::boolean())));
    }
    llvm::SmallVector<Term, 8> Lasting = conjuncts(E.Facts);
    llvm::erase_if(Lasting, [&](Term T) { return T.depth() > E.LoopDepth; });
    E.Facts = allOf(Pool, Lasting);
    E.rejoin(Entry, Before);
  }

  Evaluator &E;
  TermPool &Pool;
  const Stmt &Statement;
  LoopParts Parts;

  // The state before the loop.
  Term Entry, FactsBefore;
  Jumps Before;
  size_t JournalSize = 0;
  Trace::Mark FirstEvent;
  unsigned FirstSerial = 0;

  llvm::MapVector<std::pair<Object *, int64_t>, Carried> Changed;
  llvm::SetVector<Object *> Renewed;
  std::vector<std::tuple<Object *, int64_t, Cell>> Finals;
  Loop *Record = nullptr;
  Term Test; ///< The loop's own condition in the last round.
  size_t RoundJournal = 0;
};

void Evaluator::executeLoop(const Stmt &S) {
  const size_t Keep = frame().Cleanups.size();
  LoopRunner(*this, S, partsOf(S)).run();
  runCleanups(&Frame::Cleanups, Keep);
}

void Evaluator::executeLoop(llvm::ArrayRef<const Stmt *> Body) {
  const auto &Head = cast<LabelStmt>(*Body.front());
  arriveAt(Head);
  if (Guard.isFalse())
    return;
  const unsigned FirstSerial = Heap.nextSerial();
  frame().LoopLabels.push_back(Head.getDecl());
  const bool Unrolled =
      LoopRunner(*this, Head, {.TestsFirst = false, .Repeated = Body}).run();
  frame().LoopLabels.pop_back();
  if (Unrolled)
    return;
  // Its variables stay in scope, but their values speak of one round.
  llvm::SmallVector<Object *> Declared;
  for (const Term Address : llvm::make_second_range(frame().Variables))
    if (Object *Variable = soleObject(Address);
        Variable && Variable->Serial >= FirstSerial)
      Declared.push_back(Variable);
  llvm::sort(Declared, [](const Object *A, const Object *B) {
    return A->Serial < B->Serial;
  });
  for (Object *Variable : Declared)
    Heap.forget(*Variable);
}

} // namespace cudatidy
