#include "host/lifetime/Parts.h"
#include "logic/Rewrite.h"
#include "trace/Rounds.h"

namespace cudatidy {
namespace {

bool isCuda(Family F) { return F != Family::Malloc && F != Family::New; }

llvm::StringRef releaserOf(const Allocation &Made) {
  switch (Made.From) {
  case Family::Cuda:
    return "cudaFree";
  case Family::CudaHost:
    return "cudaFreeHost";
  case Family::Malloc:
    return "free";
  case Family::New:
    return Made.Function == "new" ? "delete" : "delete[]";
  case Family::Stream:
    return "cudaStreamDestroy";
  case Family::Event:
    return "cudaEventDestroy";
  case Family::Array:
    return "cudaFreeArray";
  case Family::Handle:
    return "the function that destroys it";
  default:
    return "";
  }
}

void offerFix(FindingBuilder &Finding, const HostRun &Run, const Release &By,
              const Allocation &Made) {
  // A status that is checked cannot come from `free`.
  if (!By.Call || By.Stream ||
      (Made.From != Family::Cuda && Made.From != Family::CudaHost) ||
      !llvm::isa<clang::DeclRefExpr>(
          By.Call->getCallee()->IgnoreParenImpCasts()) ||
      !By.At.Range.getBegin().isValid() ||
      By.At.Range != By.Call->getSourceRange() ||
      !allAtSamePlace(Run, By, [&](const Release &Other) {
        const Object *O = soleObject(Other.Pointer);
        const Allocation *Own = O ? allocationOf(Run, *O) : nullptr;
        return Own && Own->From == Made.From;
      }))
    return;
  Finding.replace(placeOf(By, *By.Call->getCallee()), releaserOf(Made));
}

/// Says whether the function or the pointer is wrong for the object.
bool checkMatch(const HostRun &Run, const Released &R, Reporter &Report) {
  const Object &O = *R.What.Pointee;
  const Allocation *Made = allocationOf(Run, O);
  const bool NotAllocated = O.Where == Space::Stack ||
                            O.Where == Space::Static || (O.Decl && O.Watched);
  const bool Mismatch = Made && Made->From != R.By->By &&
                        Made->From != Family::Project &&
                        R.By->By != Family::Project;
  const bool Inside = R.What.Offset.constant().value_or(0) != 0 && Made;
  if ((!NotAllocated && !Mismatch && !Inside) ||
      (!isCuda(R.By->By) && !(Made && isCuda(Made->From))))
    return false;
  const std::optional<Witness> Found = findPath(Run, *R.By, R.What.Condition);
  if (!Found)
    return false;
  std::string Message = actorOf(*R.By) + " releases ";
  if (NotAllocated)
    Message += O.quoted() + ", which is a variable, not an allocation";
  else if (Mismatch)
    Message += O.quoted() + ", which comes from " + actorOf(*Made);
  else
    Message += formatv("a pointer {0} bytes into {1}",
                       grouped(R.What.Offset.value()), O.quoted());
  FindingBuilder Finding = reportAt(Report, *R.By, *Found, Message);
  noteOrigin(Finding, O);
  if (NotAllocated || Made->From == Family::Container) {
    Finding.note(R.By->At, "it needs no release");
  } else if (Mismatch) {
    Finding.note(R.By->At, "release it with " + releaserOf(*Made));
    offerFix(Finding, Run, *R.By, *Made);
  } else {
    Finding.note(
        R.By->At,
        "keep the pointer that the allocation returned, and release that");
  }
  return true;
}

bool reportAgain(const HostRun &Run, const Released &R, const Released &First,
                 Term Also, Reporter &Report) {
  const std::optional<Witness> Found =
      findPath(Run, *R.By, both(R.What.Condition, Also));
  if (!Found)
    return false;
  FindingBuilder Finding =
      reportAt(Report, *R.By, *Found,
               actorOf(*R.By) + " releases " + R.What.Pointee->quoted() +
                   " a second time");
  Finding.note(First.By->At, First.By == R.By
                                 ? "it was released in the loop's first round"
                                 : "it is first released here");
  noteCalls(Finding, *First.By);
  noteOrigin(Finding, *R.What.Pointee);
  Finding.note(R.By->At,
               "release it once, and let only one pointer or object own it");
  return Found->sure() != Certainty::Possible;
}

/// Whether each round of a loop releases what was made before the loop.
bool repeatsInLoop(const HostRun &Run, const Released &R,
                   const Allocation &Made) {
  const Loop *L = R.By->Inside;
  if (!L || L->contains(Made) || !assuming(R.guard(), L->Continues).isTrue())
    return false;
  Assignment Second;
  Second.set(L->Iteration, 1);
  return Run.Logic.satisfy(L->Continues, Second, false) &&
         Second.satisfies(L->Continues);
}

} // namespace

Releases releasesOf(const HostRun &Run, const Graphs &Recordings) {
  Releases All;
  for (const Release *By : Run.Events.of<Release>()) {
    for (Target T : targetsOf(By->Pointer)) {
      T.Condition = assuming(T.Condition, By->condition());
      if (T.Pointee && !T.Condition.isFalse())
        All.push_back({By, T, Recordings.Recorded.lookup(By)});
    }
    if (By->By != Family::Reset)
      continue;
    for (const Allocation *Made : Run.Events.of<Allocation>())
      if (const Term Same = equal(Made->Device, By->Device);
          Made->Index < By->Index && !Same.isFalse() && isCuda(Made->From) &&
          (Made->From != Family::Handle || Made->Made->Device))
        All.push_back({By, {Same, Made->Made, By->Pointer}});
  }
  return All;
}

bool mayBeRevived(const HostRun &Run, const Released &R, const Event &Later) {
  const Allocation *Made = allocationOf(Run, *R.What.Pointee);
  const bool IsUnknown = R.What.Pointee->Where == Space::Unknown;
  if (!IsUnknown && !(Made && Made->Stream))
    return false;
  for (unsigned I = R.By->Index + 1; I < Later.Index; ++I) {
    const auto *Unseen = llvm::dyn_cast<OpaqueCall>(&Run.Events[I]);
    const auto *Step = llvm::dyn_cast<GraphStep>(&Run.Events[I]);
    if ((Unseen && Unseen->MayUseCuda && IsUnknown) ||
        (Step && Step->Does == GraphStep::Operation::Run))
      return true;
  }
  return false;
}

void checkReleases(const HostRun &Run, const Releases &All, Reporter &Report) {
  llvm::DenseMap<const Object *, std::vector<const Released *>> Earlier;
  llvm::DenseSet<const Object *> Reported;
  for (const Released &R : All) {
    const Object *O = R.What.Pointee;
    if (Reported.contains(O) || R.In)
      continue;
    if (R.By->By == Family::Reset) {
      Earlier[O].push_back(&R);
      continue;
    }
    bool Found = checkMatch(Run, R, Report);
    for (const Released *First : Earlier[O])
      Found = Found ||
              (isCuda(R.By->By) && First->What.Offset == R.What.Offset &&
               !mayBeRevived(Run, *First, *R.By) &&
               reportAgain(Run, R, *First,
                           guardSeenFrom(First->guard(), *First->By, *R.By),
                           Report));
    const Allocation *Made =
        R.By->Inside && isCuda(R.By->By) ? allocationOf(Run, *O) : nullptr;
    if (!Found && Made && repeatsInLoop(Run, R, *Made))
      Found = reportAgain(Run, R, R, R.What.Condition, Report);
    if (Found)
      Reported.insert(O);
    Earlier[O].push_back(&R);
  }
}

} // namespace cudatidy
