#include "witness/Expectation.h"

#include "logic/Rewrite.h"

namespace cudatidy {
namespace {

using enum Fault::Kind;

enum class Memory : uint8_t { Any, Shared, Global };

struct Symptom {
  Fault::Kind Is;
  Memory In;
  llvm::StringRef Tool;
  llvm::StringRef Expected;
};

constexpr llvm::StringLiteral Invalid = "a report of an invalid access";
constexpr llvm::StringLiteral Unaligned = "a report of a misaligned access";
constexpr llvm::StringLiteral Hazard = "a report of a race";
constexpr llvm::StringLiteral BadMask = "a report of a barrier error";

/// compute-sanitizer has no check for the rest, such as a race in global
/// memory or an index that stays inside its struct.
constexpr auto Symptoms = std::to_array<Symptom>({
    {OutOfBounds, Memory::Global, "memcheck", Invalid},
    {OutOfBounds, Memory::Shared, "memcheck",
     "a report of an invalid access, if some thread leaves all of the block's "
     "shared memory and not only this array"},
    {Misaligned, Memory::Any, "memcheck", Unaligned},
    {UnevenlyAligned, Memory::Any, "memcheck", Unaligned},
    {NoSuchPeer, Memory::Any, "memcheck", Invalid},
    {Race, Memory::Shared, "racecheck", Hazard},
    {Collision, Memory::Shared, "racecheck", Hazard},
    {CopyNotAwaited, Memory::Shared, "racecheck", Hazard},
    {SkippedBarrier, Memory::Any, "synccheck", BadMask},
    {NotInMask, Memory::Any, "synccheck", BadMask},
});

bool isIn(const Fault &F, Memory Wanted) {
  return Wanted == Memory::Any ||
         (Wanted == Memory::Shared ? isShared : isGlobal)(F.access());
}

/// The unknowns whose values a reproducer hands to the kernel.
std::vector<Term> suppliedTo(const KernelRun &Run) {
  std::vector<Term> Terms = Run.Site.Arguments;
  llvm::append_range(Terms,
                     llvm::concat<const Term>(Run.Site.Grid, Run.Site.Block));
  for (const Term Argument : Run.Site.Arguments)
    if (const Object *Copy = Argument ? soleObject(Argument) : nullptr)
      for (const Cell &Member : llvm::make_second_range(Copy->Held.Cells))
        Terms.push_back(Member.Value);
  for (const Access *A : Run.Shape.Accesses)
    if (isGlobal(*A) && !A->writes())
      Terms.push_back(A->Value);
  return unknownsOf(Terms);
}

/// Whether the kernel may not end, by a fault or on data that is made up.
bool mayHang(const KernelRun &Run) {
  auto Blocks = [](const Fault &F) {
    return F.isOfBarrier() ||
           llvm::is_contained({SkippedBarrier, LaneAbsent, NotInMask}, F.Is);
  };
  const std::vector<Term> Supplied = suppliedTo(Run);
  auto IsSupplied = [&](Term T) { return llvm::is_contained(Supplied, T); };
  auto Waits = [&](const Event &E) {
    if (const auto *L = llvm::dyn_cast<Loop>(&E))
      return L->Continues.has(OnData | OnInexact) ||
             !llvm::all_of(unknownsOf(L->Continues), IsSupplied);
    if (const auto *Wait = llvm::dyn_cast<Barrier>(&E))
      return Wait->Among == Barrier::Scope::Unknown;
    const auto *A = llvm::dyn_cast<Access>(&E);
    return A ? A->Awaits : llvm::isa<RegisterLimit>(E);
  };
  return Run.Shape.IsConcurrent || !Run.Code.Complete ||
         llvm::any_of(Run.explored().Faults, Blocks) ||
         llvm::any_of(Run.Code.Events.all(), Waits);
}

/// Whether \p F lies within one warp, which shuffles or votes between the two
/// accesses. CUDA does not promise that this orders memory.
bool spansWarpOperation(const KernelRun &Run, const Fault &F) {
  if (!F.isConflict() || F.Thread / WarpSize != F.OtherThread / WarpSize)
    return false;
  const auto [First, Last] = std::minmax(F.At->Index, F.Other->Index);
  return llvm::any_of(Run.Code.Events.all(), [&](const Event &E) {
    return llvm::isa<WarpOperation>(E) && First < E.Index && E.Index < Last;
  });
}

/// With -G no access is optimised away. But a matrix is then moved one element
/// at a time, which needs no alignment.
llvm::StringRef debugFlagFor(const Fault &F) {
  const bool MovesRows =
      llvm::is_contained({Misaligned, UnevenlyAligned}, F.Is) &&
      F.access().Width > F.access().Type.bytes();
  return MovesRows ? "-lineinfo" : "-G";
}

} // namespace

Recipe expectationOf(const KernelRun &Run, const Fault &F,
                     const Recording &Kept) {
  Recipe Result = {.Flags = {debugFlagFor(F).str()},
                   .Expected = "no report, since compute-sanitizer has no "
                               "check for this fault; follow the launch in "
                               "cuda-gdb",
                   .MayHang = Kept.Endless || mayHang(Run)};
  if (F.Is == Deadlock)
    Result.Expected = "a kernel that does not end";
  for (const Symptom &Row : Symptoms)
    if (Row.Is == F.Is && isIn(F, Row.In))
      std::tie(Result.Tool, Result.Expected) = std::tie(Row.Tool, Row.Expected);
  if (Result.Tool == "racecheck" && spansWarpOperation(Run, F))
    Result.Expected += ", unless racecheck takes the shuffle or vote between "
                       "the two accesses to order them";
  return Result;
}

} // namespace cudatidy
