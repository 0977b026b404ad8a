#include "language/constant/ConstantUses.h"

#include "logic/Rewrite.h"
#include "support/HostNotes.h"
#include "trace/Rounds.h"

using llvm::dyn_cast;

namespace cudatidy {
namespace {

bool isConstantVariable(const Object *O) {
  return O && O->Decl && O->Where == Space::Constant;
}

void checkAllocation(const HostRun &Run, const Allocation &Made,
                     Reporter &Report) {
  const Object *Slot =
      Made.Destination ? soleObject(Made.Destination) : nullptr;
  const std::optional<Witness> Found =
      isConstantVariable(Slot) ? findPath(Run, Made) : std::nullopt;
  if (!Found || llvm::any_of(Run.Events.of<Copy>(), [&](const Copy *Moved) {
        return Moved->Index > Made.Index &&
               soleObject(Moved->To.Pointer) == Slot &&
               soleObject(Moved->From.Pointer) == Slot;
      }))
    return;
  FindingBuilder Finding =
      reportAt(Report, Made, *Found,
               formatv("{0} stores its pointer in the host's shadow of the "
                       "__constant__ variable "
                       "{1}, so the device's copy is not set",
                       Made.Function, Slot->quoted()));
  noteOrigin(Finding, *Slot);
  Finding.note(
      Made.At,
      "allocate into a host variable, and copy that with cudaMemcpyToSymbol");
  Report.blame(Slot->Origin);
}

void checkCopy(const HostRun &Run, const Copy &Moved, const Buffer &Side,
               Reporter &Report) {
  const Object *O = soleObject(Side.Pointer);
  if (!Side.IsSymbol || !isConstantVariable(O) || !O->Size)
    return;
  const Term End = inLastRounds(Side.Pointer - O->Address + Moved.Bytes, Moved);
  const std::optional<Witness> Found =
      findWitness(Run, inLastRounds(Moved.condition(), Moved), End,
                  [&](llvm::ArrayRef<Term> Values) {
                    return less(O->Size, idealised(Values[0]));
                  });
  if (!Found)
    return;
  FindingBuilder Finding =
      reportAt(Report, Moved, *Found,
               formatv("{0} reaches byte {1} of the __constant__ variable {2}, "
                       "which has {3} bytes",
                       Moved.Function, grouped(Found->Values.valueOf(End)),
                       O->quoted(), grouped(O->Size.value())),
               End);
  noteOrigin(Finding, *O);
  Finding.note(O->Origin,
               "size it for the largest case, or use memory from cudaMalloc");
  if (Found->sure() != Certainty::Possible)
    Report.blame(O->Origin);
}

void checkKernelWrites(const Launch &Site, Reporter &Report) {
  for (const Access *A : Site.Run->Events.of<Access>()) {
    if (!isConstantVariable(A->Target) || !A->writes() ||
        A->How == Access::Mode::Opaque || !A->Aims.isTrue() ||
        Report.hasReported(A->At))
      continue;
    FindingBuilder Finding =
        Report.report(Level::Error, A->At,
                      formatv("the kernel {0} the __constant__ variable {1}, "
                              "which the device can only read",
                              verbOf(*A), A->Target->quoted()));
    noteCalls(Finding, *A);
    Finding.note(A->Target->Origin, "make it a __device__ variable");
  }
}

} // namespace

void checkConstantUses(const HostRun &Run, Reporter &Report) {
  for (const Event &E : Run.Events.all()) {
    if (const auto *Made = dyn_cast<Allocation>(&E)) {
      checkAllocation(Run, *Made, Report);
    } else if (const auto *Moved = dyn_cast<Copy>(&E)) {
      checkCopy(Run, *Moved, Moved->To, Report);
      checkCopy(Run, *Moved, Moved->From, Report);
    } else if (const auto *Site = dyn_cast<Launch>(&E); Site && Site->Run) {
      checkKernelWrites(*Site, Report);
    }
  }
}

} // namespace cudatidy
