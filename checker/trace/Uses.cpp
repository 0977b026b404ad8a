#include "trace/Uses.h"

#include "trace/Rounds.h"

#include "llvm/ADT/TypeSwitch.h"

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
  explicit Collector(const HostRun &Run) : Run(Run) {}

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
      textures(*Site);
    } else if (const auto *Work = dyn_cast<DeviceCall>(&E)) {
      library(*Work);
    } else if (const auto *Callback = dyn_cast<HostCallback>(&E)) {
      callback(*Callback);
    } else if (const auto *Step = dyn_cast<GraphStep>(&E)) {
      handle(E, Step->Graph);
      handle(E, Step->Stream);
      if (Step->Does == GraphStep::Operation::Derive)
        handle(E, Step->Subject);
    } else if (const auto *Waits = dyn_cast<Wait>(&E)) {
      handle(E, Waits->For);
      handle(E, Waits->Waiter);
    } else if (const auto *Marks = dyn_cast<Record>(&E)) {
      handle(E, Marks->Marker);
    }
    handle(E, streamOf(E));
  }

private:
  void library(const DeviceCall &Work) {
    for (const Operand &Given : Work.Operands) {
      // What the host touches is an access of its own.
      if (Given.On == Operand::Side::Host ||
          Given.On == Operand::Side::HostScalar)
        continue;
      const size_t First = Uses.size();
      pointer(Work, Given.Pointer, Given.Dense ? Given.Bytes : Term(),
              Given.Writes);
      for (Use &U : llvm::drop_begin(Uses, First)) {
        U.When = both(U.When, Given.When);
        U.AsOperand = &Given;
      }
    }
    for (const Term Handle : Work.Handles)
      handle(Work, Handle);
    onDevice(Work, Work.Run);
  }

  void callback(const HostCallback &Callback) {
    for (unsigned I = Callback.Index + 1; I < Callback.End; ++I)
      if (const auto *A = dyn_cast<Access>(&Run.Events[I]);
          A && A->Target && !A->Volatile)
        Uses.push_back({&Callback, nullptr, A->Target,
                        atStart(relativeTo(A->Guard, Callback.Guard)),
                        A->Offset, A->Guard.pool().constant(A->Width),
                        A->writes()});
  }

  void textures(const Launch &Site) {
    for (const Term Argument : Site.Arguments)
      if (const Object *Texture = soleObject(Argument);
          Texture && Texture->Where == Space::Handle && Texture->Backing) {
        handle(Site, Argument);
        pointer(Site, Texture->Backing, {}, false);
      }
  }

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

  const HostRun &Run;
};

bool leadsTo(Term Pointer, const Object &O) {
  return llvm::any_of(targetsOf(Pointer),
                      [&](const Target &T) { return T.Pointee == &O; });
}

} // namespace

std::vector<Use> usesOf(const HostRun &Run) {
  Collector All(Run);
  unsigned CallbackEnd = 0;
  for (const Event &E : Run.Events.all()) {
    if (E.Index >= CallbackEnd || !llvm::isa<Access>(E))
      All.add(E);
    if (const auto *Callback = dyn_cast<HostCallback>(&E))
      CallbackEnd = Callback->End;
  }
  return std::move(All.Uses);
}

std::vector<Use> usesOf(const HostRun &Run, const Event &E) {
  Collector One(Run);
  One.add(E);
  return std::move(One.Uses);
}

Term streamOf(const Event &E) {
  return llvm::TypeSwitch<const Event *, Term>(&E)
      .Case<Copy, Fill, Launch, Record, DeviceCall, HostCallback, Allocation,
            Release>([](const auto *Work) { return Work->Stream; })
      .Case([](const GraphStep *Step) {
        return Step->Does == GraphStep::Operation::Run ? Step->Stream : Term();
      })
      .Default(Term());
}

std::vector<const Event *> possiblyRecorded(const HostRun &Run) {
  using Operation = GraphStep::Operation;
  std::vector<const Event *> Found;
  const GraphStep *Last = nullptr;
  int Captures = 0;
  for (const Event &E : Run.Events.all()) {
    if (const auto *Step = dyn_cast<GraphStep>(&E)) {
      Last =
          Step->Does == Operation::AddNode || Step->Does == Operation::Replace
              ? Step
              : nullptr;
      Captures += Step->Does == Operation::BeginCapture ? 1 : 0;
      Captures -= Step->Does == Operation::EndCapture && Captures > 0 ? 1 : 0;
    } else if (Captures > 0 || Last) {
      if (const Term Stream = streamOf(E);
          Stream && (Captures > 0 || Stream == Last->Stream))
        Found.push_back(&E);
    }
  }
  return Found;
}

bool hasExpired(const Object &O, const Event &E) {
  const Object &Local = O.Container ? *O.Container : O;
  if (Local.Where != Space::Stack || !Local.Frame)
    return false;
  for (const CallSite *Link = E.Via; Link; Link = Link->Caller)
    if (Link == Local.Frame)
      return false;
  return true;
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
