// CUB's device-wide algorithms are called twice: with null storage, to learn
// how much they need, and then with that much.
#include "host/bytecount/Parts.h"

namespace cudatidy {
namespace {

void checkSize(const HostRun &Run, const DeviceCall &Work, Reporter &Report) {
  const Target Storage = targetsOf(Work.Storage).front();
  if (!Storage.Pointee->Size)
    return;
  const Term Size = Storage.Pointee->Size - Storage.Offset;
  const std::optional<Witness> Found =
      findWitness(Run, Work.condition(), {Size, Work.StorageBytes},
                  [](llvm::ArrayRef<Term> Bytes) {
                    return either(less(Bytes[0], Bytes[1]), equal(Bytes[1], 0));
                  });
  if (!Found)
    return;
  const int64_t Held = Found->Values.valueOf(Size);
  FindingBuilder Finding = reportAt(
      Report, Work, *Found,
      Work.StorageBytes.isFalse()
          ? actorOf(Work) + " is told that its temporary storage has 0 bytes"
          : formatv(
                "{0} is told that {1} has the bytes it needs, but it has {2}",
                actorOf(Work), Storage.Pointee->quoted(), grouped(Held))
                .str());
  noteOrigin(Finding, *Storage.Pointee);
  Finding.note(Work.At, "call it with null storage first, and allocate the "
                        "size that this returns");
}

/// Whether storage was allocated for \p Query that nothing can have used.
bool isForgotten(const HostRun &Run, const DeviceCall &Query) {
  return llvm::any_of(Run.Events.of<Allocation>(), [&](const Allocation *Made) {
    const Object &O = *Made->Made;
    return O.Size == Query.StorageBytes && !O.Escaped && O.Keeper &&
           O.Keeper->Where == Space::Stack && O.Keeper->Decl &&
           llvm::any_of(Run.Events.of<Release>(), [&](const Release *Frees) {
             return soleObject(Frees->Pointer) == &O;
           });
  });
}

} // namespace

void checkTemporaryStorage(const HostRun &Run, Reporter &Report) {
  const std::vector<const DeviceCall *> Calls = Run.Events.of<DeviceCall>();
  for (const DeviceCall *Work : Calls) {
    if (!Work->Storage)
      continue;
    if (!Work->Storage.isFalse()) {
      checkSize(Run, *Work, Report);
      continue;
    }
    const bool RunsLater =
        llvm::any_of(Run.Events.of<OpaqueCall>(),
                     [&](const OpaqueCall *Later) {
                       return Later->Callee == Work->Callee;
                     }) ||
        llvm::any_of(Calls, [&](const DeviceCall *Later) {
          return Later->Callee == Work->Callee && Later->Stream;
        });
    const bool Repeats = llvm::any_of(Calls, [&](const DeviceCall *Earlier) {
      return Earlier->Index < Work->Index && Earlier->Callee == Work->Callee &&
             Earlier->Via == Work->Via && Earlier->Guard == Work->Guard &&
             Earlier->Storage && Run.Entry->isMain();
    });
    if (RunsLater || !Run.Complete || !(Repeats || isForgotten(Run, *Work)))
      continue;
    if (const std::optional<Witness> Found = findPath(Run, *Work))
      reportAt(Report, *Work, *Found,
               actorOf(*Work) + " is only ever called with null storage, so it "
                                "returns a size and does no work")
          .note(Work->At, "call it again with storage of that size");
  }
}

} // namespace cudatidy
