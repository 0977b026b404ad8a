#include "verdict/KernelRun.h"

#include "logic/Rewrite.h"
#include "verdict/Explorer.h"

namespace cudatidy {

namespace {

using Kind = Fault::Kind;

/// Whether \p F is only what the mistake behind \p Cause leads to.
bool follows(const Fault &F, const Fault &Cause) {
  const bool SameMemory = F.target() && Cause.target() &&
                          &F.target()->bytes() == &Cause.target()->bytes();
  // What a wrong pairing leads to says more than the pairing.
  if (F.Is == Kind::Ambiguous)
    return Cause.Is == Kind::Deadlock || Cause.Is == Kind::BarrierMisuse ||
           (Cause.isConflict() && llvm::isa<Mbarrier>(F.At));
  if (F.Is == Kind::Miscounted)
    return SameMemory &&
           (Cause.Is == Kind::Uninitialised || Cause.Is == Kind::OutOfBounds);
  switch (Cause.Is) {
  case Kind::SkippedBarrier:
    return F.Is == Kind::Race || F.Is == Kind::Uninitialised ||
           F.Is == Kind::LaneAbsent || F.Is == Kind::SourceAbsent;
  case Kind::Overflow:
    return F.Is == Kind::Race || F.Is == Kind::OutOfBounds;
  case Kind::Aliased:
    return SameMemory && F.Is == Kind::Race;
  case Kind::Race:
    return SameMemory && F.Is == Kind::Uninitialised;
  case Kind::CopyNotAwaited:
  case Kind::InFlight:
    return SameMemory && (F.Is == Kind::Uninitialised || F.Is == Kind::Race ||
                          F.Is == Kind::NoProxyFence);
  case Kind::BarrierMisuse:
    return F.isConflict() || F.Is == Kind::Uninitialised ||
           F.Is == Kind::PeerNotStarted;
  case Kind::PeerNotStarted:
    return F.isConflict();
  case Kind::OutOfBounds:
  case Kind::OutOfMember:
    return (SameMemory && (F.Is == Kind::Uninitialised || F.isConflict())) ||
           F.Is == Kind::Uncovered;
  case Kind::Misaligned:
    return SameMemory && (F.Is == Kind::Race || F.Is == Kind::OutOfMember);
  case Kind::NotInMask:
  case Kind::LaneAbsent:
    return F.Is == Kind::SourceAbsent;
  case Kind::StrideGap:
    return F.Is == Kind::Race && isGlobal(F.access());
  default:
    return false;
  }
}

} // namespace

const Exploration &KernelRun::explored() const {
  if (Result)
    return *Result;
  Result = explore(*this);
  const std::vector<Fault> All = Result->Faults;
  llvm::erase_if(Result->Faults, [&](const Fault &F) {
    return llvm::any_of(All, [&](const Fault &Cause) {
      return !isOnlyPossible(Cause.Assumes) && follows(F, Cause);
    });
  });
  return *Result;
}

bool isNeverLaunched(const Launch &Site) {
  return Solver().isImpossible(bearingOn(Site.condition(), Site.Block));
}

bool KernelRun::isDead() const {
  const Scenario *World = explored().Typical.get();
  return (!World || World->Approximate) && isNeverLaunched(Site);
}

std::optional<int64_t> KernelRun::sharedBytesIn(const Scenario &World) const {
  const std::vector<Term> OfBlock = unknownsOf(Site.Block);
  const int64_t Dynamic = World.Values.valueOf(Site.SharedBytes);
  if (!Site.Visible && llvm::none_of(Code.SharedObjects, [](const Object *O) {
        return O->DynamicBase;
      }))
    return Code.staticSharedBytes();
  if (Dynamic < 0 ||
      !llvm::all_of(
          unknownsOf(Site.SharedBytes),
          [&](Term Unknown) { return llvm::is_contained(OfBlock, Unknown); }))
    return std::nullopt;
  return Code.staticSharedBytes() + Dynamic;
}

std::vector<const Fault *>
KernelRun::faults(std::initializer_list<Fault::Kind> Kinds) const {
  std::vector<const Fault *> Found;
  for (const Fault &F : explored().Faults)
    if (llvm::is_contained(Kinds, F.Is))
      Found.push_back(&F);
  llvm::sort(Found, [](const Fault *A, const Fault *B) {
    return std::pair(certaintyOf(A->Assumes), A) <
           std::pair(certaintyOf(B->Assumes), B);
  });
  return Found;
}

} // namespace cudatidy
