#include "trace/Fingerprint.h"

#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/xxhash.h"

namespace cudatidy {
namespace {

class Digest {
public:
  template <typename... T> void add(const T &...Values) {
    (addOne(Values), ...);
  }

  void addTrace(const Trace &Events) {
    add(Events.size());
    for (const Event &E : Events.all()) {
      add(E.Is, E.Guard, E.Facts, E.Inside ? E.Inside->Index + 1 : 0);
      // A compound assignment is told by its read and write being at one place.
      add(E.Index > 0 && E.At == Events[E.Index - 1].At);
      addDeviceEvent(E);
      addHostEvent(E);
    }
  }

  [[nodiscard]] std::string result() const {
    const llvm::XXH128_hash_t Hash =
        llvm::xxh3_128bits({reinterpret_cast<const uint8_t *>(Words.data()),
                            Words.size() * sizeof(int64_t)});
    return llvm::formatv("{0:x-16}{1:x-16}", Hash.high64, Hash.low64);
  }

private:
  void addDeviceEvent(const Event &E) {
    llvm::TypeSwitch<const Event *>(&E)
        .Case([&](const Loop *L) {
          add(L->End, L->Iteration, L->Continues, L->Variables);
        })
        .Case([&](const Access *A) {
          add(A->How, A->Target, A->Offset, A->Width, A->Alignment, A->Value,
              A->Member.Start, A->Member.Bytes, A->Volatile, A->Summarised,
              A->Exchanges, A->Async, A->Type.bytes());
        })
        .Case([&](const Widening *Wide) { add(Wide->Exact, Wide->Fits); })
        .Case([&](const IndirectCall *Call) {
          add(Call->Code, Call->Virtual != nullptr);
        })
        .Case([&](const Barrier *Wait) { add(Wait->Among, Wait->GroupSize); })
        .Case([&](const WarpOperation *W) {
          add(W->Name, W->Mask, W->Source, W->Width, W->Result, W->Maskless);
        })
        .Case([&](const Exit *Leaves) { add(Leaves->Aborts); });
  }

  void addHostEvent(const Event &E) {
    llvm::TypeSwitch<const Event *>(&E)
        .Case([&](const Copy *C) {
          add(C->To.Pointer, C->From.Pointer, C->From.Pitch, C->Bytes,
              C->Direction);
        })
        .Case([&](const Fill *Set) { add(Set->To.Pointer); })
        .Case([&](const Registration *R) { add(R->Pointer); })
        .Case([&](const OpaqueCall *Call) {
          add(Call->Arguments, Call->MayUseCuda);
        })
        .Case([&](const Launch *Site) {
          add(Site->Grid, Site->Block, Site->SharedBytes, Site->Arguments,
              Site->Visible, Site->Run != nullptr);
          if (const KernelTrace *K = Site->Run.get()) {
            add(K->ThreadIdx, K->BlockIdx, K->BlockDim, K->GridDim, K->Facts,
                K->UsesThreadAxis, K->UsesBlockAxis, K->SharedObjects,
                K->Complete, K->launchBound().value_or(0));
            addTrace(K->Events);
          }
        });
  }

  template <typename T> void addOne(const T &Value) {
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      Words.push_back(static_cast<int64_t>(Value));
    } else {
      add(Value.size());
      for (const auto &Item : Value)
        addOne(Item);
    }
  }
  void addOne(Range Values) { add(Values.Low, Values.High); }
  void addOne(Arch Target) { add(Target.Number); }
  void addOne(TargetArch Target) { add(Target.Gpu, Target.Suffix); }
  void addOne(const Object *O) { add(O ? O->Address : Term()); }
  void addOne(Object *O) { add(static_cast<const Object *>(O)); }
  void addOne(const Recurrence *Flow) {
    add(Flow->Current, Flow->Initial, Flow->Next, Flow->Closed, Flow->AtExit,
        Flow->Final, Flow->Inexact);
  }

  void addOne(Term T) {
    add(T ? T.id() + 1 : 0);
    if (!T || !Seen.insert(T).second)
      return;
    add(T.op(), T.value(), T.range(), T.divisor(), T.depth(), T.node()->Traits,
        T.operands(), T.coefficients());
    const Symbol *Var = T.symbol();
    if (Var)
      add(Var->Kind, Var->IsResult);
    if (Var && Var->Flow)
      add(Var->Flow);
    if (const Object *O = Var ? Var->Pointee : nullptr)
      add(O->Where, O->Size, O->DynamicBase, O->Indirect, O->Escaped,
          O->OnDevice);
  }

  std::vector<int64_t> Words;
  llvm::DenseSet<Term> Seen;
};

} // namespace

std::string fingerprintOf(const HostRun &Run) {
  Digest All;
  All.add(Run.Terms.size(), Run.WantsUnlucky, Run.Device->Archs,
          Run.Device->Gpus);
  All.addTrace(Run.Events);
  return All.result();
}

} // namespace cudatidy
