#include "trace/Fingerprint.h"

#include "trace/Fields.h"

#include "llvm/Support/xxhash.h"

namespace cudatidy {
namespace {

class Digest {
public:
  template <typename... T> void add(const T &...Values) {
    (addOne(Values), ...);
  }

  [[nodiscard]] std::string result() const {
    const llvm::XXH128_hash_t Hash =
        llvm::xxh3_128bits({reinterpret_cast<const uint8_t *>(Words.data()),
                            Words.size() * sizeof(int64_t)});
    return llvm::formatv("{0:x-16}{1:x-16}", Hash.high64, Hash.low64);
  }

private:
  auto field() {
    return [this](llvm::StringRef, const auto &Value) { addOne(Value); };
  }

  template <typename T> void addOne(const T &Value) {
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      Words.push_back(static_cast<int64_t>(Value));
    } else if constexpr (HasFields<T>) {
      forEachField(Value, field());
    } else if constexpr (requires { *Value; }) {
      add(Value != nullptr);
      if (Value)
        addPointee(Value);
    } else {
      add(Value.size());
      for (const auto &Item : Value)
        addOne(Item);
    }
  }

  template <typename T> void addPointee(const std::shared_ptr<T> &Owner) {
    addPointee(Owner.get());
  }
  void addPointee(const Object *O) { add(O->Address); }
  void addPointee(const Loop *L) { add(L->Index); }
  void addPointee(const Recurrence *Flow) { add(*Flow); }
  void addPointee(const KernelTrace *K) {
    add(*K, K->launchBound().value_or(0));
  }
  // These only put a finding into words, and change with any edit.
  void addPointee(const clang::Decl *) {}
  void addPointee(const clang::Stmt *) {}
  void addPointee(const CallSite *) {}
  void addPointee(const ForeignCall *) {}
  void addPointee(const View *) {}
  void addOne(const Place &) {}

  void addOne(const TypeRef &Type) { add(Type.bytes()); }
  void addOne(Arch Target) { add(Target.Number); }
  void addOne(TargetArch Target) { add(Target.Gpu, Target.Suffix); }

  void addOne(const Trace &Events) {
    add(Events.size());
    for (const Event &E : Events.all()) {
      // A compound assignment is told by its read and write being at one place.
      add(E.Index > 0 && E.At == Events[E.Index - 1].At);
      visitEvent(E, [](llvm::StringRef) {}, field());
    }
  }

  void addOne(Term T) {
    add(T ? T.id() + 1 : 0);
    if (!T || !Seen.insert(T).second)
      return;
    add(T.op(), T.value(), T.range(), T.divisor(), T.depth(), T.node()->Traits,
        T.operands(), T.coefficients());
    const Symbol *Var = T.symbol();
    if (Var)
      add(Var->Kind, Var->From);
    if (Var && Var->Shared)
      add(Var->Shared);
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
  All.add(Run.Terms.size(), Run.WantsPossible, Run.Budget, Run.Device->Archs,
          Run.Device->Gpus, Run.Events);
  return All.result();
}

} // namespace cudatidy
