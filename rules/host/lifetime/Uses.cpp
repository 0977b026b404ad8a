#include "host/lifetime/Parts.h"
#include "trace/Rounds.h"

namespace cudatidy {
namespace {

void checkDestination(const HostRun &Run, const Allocation &Made,
                      Reporter &Report) {
  const Object *Slot =
      Made.Destination ? soleObject(Made.Destination) : nullptr;
  if (!Made.Destination ||
      !(Made.Destination.isFalse() || (Slot && Slot->Where == Space::Unset)))
    return;
  const std::optional<Witness> Found = findPath(Run, Made);
  if (!Found)
    return;
  FindingBuilder Finding = reportAt(
      Report, Made, *Found,
      formatv("{0} is to store its result through a pointer that is {1}",
              Made.Function, Slot ? "not set" : "null"));
  Finding.note(Made.At, "pass the address of the pointer, with '&'");
  const clang::Expr *Given =
      Made.Call ? Made.Call->getArg(0)->IgnoreParenCasts() : nullptr;
  if (llvm::isa_and_present<clang::DeclRefExpr, clang::MemberExpr>(Given) &&
      Given->getType()->isPointerType() &&
      !Given->getType()->getPointeeType()->isPointerType())
    Finding.insertBefore(placeOf(Made, *Given), "&");
}

bool isNeeded(const Use &U) {
  if (U.InKernel)
    return U.When.isTrue() && !U.InKernel->Guard.has(OnData) &&
           U.InKernel->Aims.isTrue();
  return !U.Bytes || !U.Bytes.isFalse();
}

bool checkUnallocated(const HostRun &Run, const Use &U, Reporter &Report) {
  const std::optional<Witness> Found =
      isNeeded(U) && !llvm::isa<Access, HostCallback>(U.By)
          ? findPath(Run, *U.By, U.When)
          : std::nullopt;
  if (!Found || Found->sure() != Certainty::Always)
    return false;
  FindingBuilder Finding =
      reportAt(Report, *U.By, *Found,
               U.Of ? actorOf(*U.By) + " uses " + U.Of->quoted() +
                          ", which was never given a value"
                    : actorOf(*U.By) + " uses a null pointer");
  if (U.Of)
    noteOrigin(Finding, *U.Of);
  noteKernelUse(Finding, U);
  Finding.note(U.By->At,
               "allocate or create it first; a helper that does so needs the "
               "variable's address, not its value");
  return true;
}

bool checkReleased(const HostRun &Run, const Use &U, const Released &R,
                   Reporter &Report) {
  const std::optional<Witness> Found = findPath(
      Run, *U.By, both(U.When, guardSeenFrom(R.guard(), *R.By, *U.By)));
  if (!Found)
    return false;
  FindingBuilder Finding = reportAt(Report, *U.By, *Found,
                                    actorOf(*U.By) + " uses " + U.Of->quoted() +
                                        " after it is released");
  Finding.note(R.By->At, "it is released here, by " + actorOf(*R.By));
  noteCalls(Finding, *R.By);
  noteOrigin(Finding, *U.Of);
  noteKernelUse(Finding, U);
  Finding.note(R.By->At, "release it after its last use");
  return Found->sure() != Certainty::Possible;
}

void reportUnordered(const Hazard &H, const Witness &Found, Reporter &Report) {
  const Event &Next = *H.Next.By;
  const Event &Pending = *H.Pending.By;
  const bool Releases = llvm::isa<Release>(Next);
  FindingBuilder Finding = reportAt(
      Report, Next, Found,
      Releases ? actorOf(Next) + " releases " + H.Next.Of->quoted() +
                     " while " + actorOf(Pending) + " may still be using it"
               : actorOf(Next) + " uses " + H.Next.Of->quoted() + " before " +
                     actorOf(Pending) + " is known to have allocated it");
  Finding.note(Pending.At, "that work is started here");
  noteKernelUse(Finding, Releases ? H.Pending : H.Next);
  Finding.note(Next.At, streamOf(Next) ? "use the same stream, or have this "
                                         "one wait for an event of the other"
                                       : "wait for that stream first");
}

} // namespace

void checkOrder(const HostRun &Run, Reporter &Report) {
  if (llvm::none_of(Run.Events.all(), [](const Event &E) {
        return llvm::isa<HostCallback, Registration>(E) ||
               (llvm::isa<Allocation, Release>(E) && streamOf(E));
      }))
    return;
  const StreamHazards Streams = hazardsOf(Run);
  llvm::DenseSet<const Object *> Reported;
  for (const Hazard &H : Streams.Hazards) {
    if (!isOfLifetime(H) || Reported.contains(H.Next.Of))
      continue;
    if (const std::optional<Witness> Found = witnessOf(Run, H)) {
      reportUnordered(H, *Found, Report);
      if (Found->sure() != Certainty::Possible)
        Reported.insert(H.Next.Of);
    }
  }
  for (const Use &U : Streams.Outlived)
    if (const std::optional<Witness> Found = findPath(Run, *U.By, U.When)) {
      FindingBuilder Finding =
          reportAt(Report, *U.By, *Found,
                   actorOf(*U.By) + " uses " + U.Of->quoted() +
                       ", whose function returns without waiting for it");
      noteOrigin(Finding, *U.Of);
      Finding.note(U.By->At, "wait for the stream, or put the data on the heap "
                             "and let the callback release it");
    }
}

void checkUses(const HostRun &Run, const Graphs &Recordings,
               const Releases &All, Reporter &Report) {
  // A failed allocation is the cause of the null pointers that follow.
  bool Failed = false;
  for (const Allocation *Made : Run.Events.of<Allocation>()) {
    checkDestination(Run, *Made, Report);
    Failed |= Report.hasReported(Made->At);
  }
  llvm::DenseSet<const Object *> Reported;
  for (const Use &U : usesOf(Run)) {
    if (Reported.contains(U.Of))
      continue;
    bool Found = false;
    if (!U.Of || U.Of->Where == Space::Unset)
      Found = Failed || !Run.Complete || checkUnallocated(Run, U, Report);
    for (const Released &R : All)
      Found = Found || (R.What.Pointee == U.Of && R.By->Index < U.By->Index &&
                        (!R.In || R.In == Recordings.Recorded.lookup(U.By)) &&
                        !mayBeRevived(Run, R, *U.By) &&
                        checkReleased(Run, U, R, Report));
    if (Found)
      Reported.insert(U.Of);
  }
}

} // namespace cudatidy
