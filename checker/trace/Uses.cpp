#include "trace/Uses.h"

#include "trace/Rounds.h"

using llvm::dyn_cast;

namespace cudatidy {
namespace {

/// Null if there are gaps between the rows.
Term stretchOf(const Buffer &Side, Term Bytes, Term Rows) {
  if (!Side.Pitch || Bytes.isFalse())
    return Bytes;
  return Rows.isFalse() ? Rows : Term();
}

class Collector {
public:
  std::vector<Use> Uses;

  void add(const Event &E) {
    if (const auto *A = dyn_cast<Access>(&E)) {
      Uses.push_back({&E, nullptr, A->Target, E.Guard.pool().truth(true),
                      A->Offset, E.Guard.pool().constant(A->Width),
                      A->writes()});
    } else if (const auto *Moved = dyn_cast<Copy>(&E)) {
      const Term Bytes = stretchOf(Moved->To, Moved->Bytes, Moved->Rows);
      pointer(E, Moved->From.Pointer, Bytes, false);
      pointer(E, Moved->To.Pointer, Bytes, true);
    } else if (const auto *Set = dyn_cast<Fill>(&E)) {
      pointer(E, Set->To.Pointer, stretchOf(Set->To, Set->Bytes, Set->Rows),
              true);
    } else if (const auto *Site = dyn_cast<Launch>(&E)) {
      if (Site->Run)
        onDevice(E, *Site->Run);
    } else if (const auto *Algorithm = dyn_cast<DeviceCall>(&E)) {
      onDevice(E, Algorithm->Run);
    } else if (const auto *Waits = dyn_cast<Wait>(&E)) {
      handle(E, Waits->For);
      handle(E, Waits->Waiter);
    } else if (const auto *Marks = dyn_cast<Record>(&E)) {
      handle(E, Marks->Marker);
    }
    handle(E, streamOf(E));
  }

private:
  void pointer(const Event &E, Term Pointer, Term Bytes, bool Writes) {
    for (const Target &T : targetsOf(Pointer))
      if (const Term When = assuming(T.Condition, E.condition());
          !When.isFalse() && (T.Pointee || T.Offset.isFalse()))
        Uses.push_back({&E, nullptr, T.Pointee, When, T.Offset, Bytes, Writes});
  }

  /// Small numbers are the default streams.
  void handle(const Event &E, Term Handle) {
    if (Handle && llvm::all_of(targetsOf(Handle), [](const Target &T) {
          return T.Pointee != nullptr;
        }))
      pointer(E, Handle, {}, false);
  }

  void onDevice(const Event &Site, const KernelTrace &Kernel) {
    llvm::DenseSet<std::tuple<const Object *, Term, unsigned>> Seen;
    for (const Access *A : Kernel.Events.of<Access>()) {
      if (A->How == Access::Mode::Opaque ||
          (A->Target && (A->Target->Where == Space::Local ||
                         A->Target->Where == Space::Shared ||
                         A->Target->Where == Space::Unknown)))
        continue;
      llvm::SmallVector<Term, 8> Parts = conjuncts(A->Guard);
      llvm::erase_if(Parts,
                     [](Term Part) { return Part.has(Varying | OnShape); });
      const Term Start = atStart(A->Offset);
      if (Seen.insert({A->Target, Start, A->writes() ? 1 : 0}).second)
        Uses.push_back({&Site, A, A->Target, allOf(A->Guard.pool(), Parts),
                        Start, Term(), A->writes()});
    }
  }
};

bool leadsTo(Term Pointer, const Object &O) {
  return llvm::any_of(targetsOf(Pointer),
                      [&](const Target &T) { return T.Pointee == &O; });
}

} // namespace

std::vector<Use> usesOf(const HostRun &Run) {
  Collector All;
  for (const Event &E : Run.Events.all())
    All.add(E);
  return std::move(All.Uses);
}

Term streamOf(const Event &E) {
  if (const auto *Moved = dyn_cast<Copy>(&E))
    return Moved->Stream;
  if (const auto *Set = dyn_cast<Fill>(&E))
    return Set->Stream;
  if (const auto *Site = dyn_cast<Launch>(&E))
    return Site->Stream;
  if (const auto *Marks = dyn_cast<Record>(&E))
    return Marks->Stream;
  return {};
}

bool mayBeRegistered(const HostRun &Run, const Object &O, const Event &E) {
  for (const Event &Earlier : llvm::make_range(
           Run.Events.all().begin(), Run.Events.all().begin() + E.Index)) {
    const auto *Registers = dyn_cast<Registration>(&Earlier);
    if (Registers &&
        llvm::any_of(targetsOf(Registers->Pointer), [&](const Target &T) {
          return T.Pointee == &O || !T.Pointee ||
                 T.Pointee->Where == Space::Unknown;
        }))
      return true;
    const auto *Unseen = dyn_cast<OpaqueCall>(&Earlier);
    if (Unseen && Unseen->MayUseCuda &&
        llvm::any_of(Unseen->Arguments,
                     [&](Term Value) { return leadsTo(Value, O); }))
      return true;
  }
  return false;
}

const Allocation *allocationOf(const HostRun &Run, const Object &O) {
  for (const Event &E : Run.Events.all())
    if (const auto *Made = dyn_cast<Allocation>(&E); Made && Made->Made == &O)
      return Made;
  return nullptr;
}

std::optional<int64_t> statedDirection(const Copy &Moved) {
  const std::optional<int64_t> Kind = Moved.Direction.constant();
  return Kind && Range{0, ToDevice | FromDevice}.contains(*Kind) ? Kind
                                                                 : std::nullopt;
}

} // namespace cudatidy
