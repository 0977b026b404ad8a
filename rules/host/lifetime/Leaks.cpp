#include "host/lifetime/Parts.h"
#include "trace/Rounds.h"

namespace cudatidy {
namespace {

class LeakCheck {
public:
  LeakCheck(const HostRun &Run, const Releases &All, Reporter &Report)
      : Run(Run), All(All), Report(Report),
        Allocations(Run.Events.of<Allocation>()) {}

  void run() {
    // A graph may own what is allocated in a stream's order.
    const bool HasGraphs = !Run.Events.of<GraphStep>().empty();
    for (const Allocation *Made : Allocations) {
      const Object &O = *Made->Made;
      if ((Made->From != Family::Cuda && Made->From != Family::CudaHost) ||
          O.Escaped || !O.Keeper || (Made->Stream && HasGraphs) ||
          Report.hasReported(Made->At))
        continue;
      if (!checkLoop(*Made) && O.Keeper->Where == Space::Stack)
        checkReturn(*Made);
    }
  }

private:
  [[nodiscard]] bool isReleasedIn(const Object &O, unsigned Begin,
                                  unsigned End) const {
    return llvm::any_of(All, [&](const Released &R) {
      return R.What.Pointee == &O && Begin < R.By->Index && R.By->Index < End;
    });
  }

  /// Whether the same call overwrites the only pointer to what \p Made made.
  [[nodiscard]] bool isOverwritten(const Allocation &Made) const {
    const Object &O = *Made.Made;
    const bool InPlace =
        soleObject(Made.Destination) == O.Keeper && O.KeptAt.constant();
    if (O.KeptTwice || (!InPlace && O.Keeper->Where != Space::Stack))
      return false;
    if (const Loop *L = Made.Inside)
      return !isReleasedIn(O, L->Index, L->End) && O.KeptAt.constant() &&
             assuming(Made.Guard, L->Continues).isTrue() &&
             llvm::none_of(All, [&](const Released &R) {
               return L->contains(*R.By) &&
                      R.What.Pointee->Where == Space::Unknown;
             });
    // A reset at the program's end does not make up for it.
    return llvm::none_of(All,
                         [&](const Released &R) {
                           return R.What.Pointee == &O &&
                                  R.By->By != Family::Reset;
                         }) &&
           llvm::any_of(Allocations, [&](const Allocation *Next) {
             const Object &New = *Next->Made;
             const bool SameVariable = New.Keeper == O.Keeper ||
                                       (New.Keeper && New.Keeper->Decl &&
                                        New.Keeper->Decl == O.Keeper->Decl &&
                                        New.Keeper->Frame == O.Keeper->Frame);
             return Next->Index > Made.Index && Next->At == Made.At &&
                    !isReleasedIn(O, Made.Index, Next->Index) && SameVariable &&
                    New.KeptAt == O.KeptAt && Next->Guard == Made.Guard;
           });
  }

  bool checkLoop(const Allocation &Made) {
    std::optional<Witness> Found =
        isOverwritten(Made) ? findPath(Run, Made) : std::nullopt;
    if (!Found)
      return false;
    Found->assume(Assumption::Unintended);
    reportAt(Report, Made, *Found,
             Made.Made->quoted() +
                 " is allocated again before it is released, so the "
                 "earlier memory is lost")
        .note(Made.At,
              "release it each time, or allocate it once, before the loop");
    return true;
  }

  /// That the memory is neither released nor given up with on an error.
  [[nodiscard]] Term isStillHeld(const Allocation &Made) const {
    llvm::SmallVector<Term, 8> Parts;
    // A release in a loop is taken to happen in one of its rounds.
    auto Outside = [&](const Event &E, Term Guard) {
      for (const Loop *L = E.Inside; L && !L->contains(Made); L = L->Inside)
        Guard = L->Guard;
      return Guard;
    };
    for (const Released &R : All)
      if (R.What.Pointee == Made.Made)
        Parts.push_back(negation(Outside(
            *R.By, R.By->By == Family::Reset ? R.By->Guard : R.guard())));
    for (const Exit *GivesUp : Run.Events.of<Exit>())
      if (GivesUp->Index > Made.Index)
        Parts.push_back(
            negation(guardSeenFrom(GivesUp->Guard, *GivesUp, Made)));
    return allOf(Made.Guard.pool(), Parts);
  }

  void checkReturn(const Allocation &Made) {
    const Object &Keeper = *Made.Made->Keeper;
    const CallSite *Frame =
        Keeper.Frame && Keeper.Frame->Callee ? Keeper.Frame : nullptr;
    const clang::FunctionDecl *Owner = Frame ? Frame->Callee : Run.Entry;
    if (Owner->isMain() || !Keeper.Decl || Keeper.Escaped ||
        (!Frame && isReturned(*Made.Made)))
      return;
    const Term Returns = Frame ? Frame->Returns : Run.Returns;
    const Term Lost =
        assuming(assuming(isStillHeld(Made), Made.condition()), Returns);
    if (Returns.isFalse() || Lost.isFalse())
      return;
    Event Ends = Made;
    Ends.Facts = both(Made.Facts, Returns);
    std::optional<Witness> Found = findPath(Run, Ends, Lost);
    // One forgotten clean-up loses several buffers at once.
    if (!Found ||
        (!Reported.insert({Owner, Found->sure() == Certainty::Possible})
              .second))
      return;
    Found->assume(Assumption::Unintended);
    reportAt(
        Report, Made, *Found,
        formatv(
            "{0} is lost when '{1}' returns",
            (Keeper.Type.Type->isPointerType() ? Keeper : *Made.Made).quoted(),
            Owner->getNameAsString()))
        .note(
            {Made.At.Sources, Owner->getEndLoc()},
            "release it on every way out, or give it to a class that owns it");
  }

  [[nodiscard]] bool isReturned(const Object &O) const {
    return Run.Result &&
           llvm::any_of(targetsOf(Run.Result), [&](const Target &T) {
             return T.Pointee == &O || T.Pointee == O.Keeper;
           });
  }

  const HostRun &Run;
  const Releases &All;
  Reporter &Report;
  std::vector<const Allocation *> Allocations;
  std::set<std::pair<const clang::FunctionDecl *, bool>> Reported;
};

} // namespace

void checkLeaks(const HostRun &Run, const Releases &All, Reporter &Report) {
  if (Run.Complete && Run.Entry)
    LeakCheck(Run, All, Report).run();
}

} // namespace cudatidy
