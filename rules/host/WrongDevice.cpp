#include "Registry.h"
#include "execution/Graphs.h"
#include "logic/Rewrite.h"
#include "support/HostNotes.h"

using llvm::dyn_cast;

namespace cudatidy {
namespace {

constexpr llvm::StringLiteral Page = R"(## What it reports

Memory, streams, events and library handles belong to the GPU that was current when
they were made. Each thread of the host has its own current GPU, and starts with
GPU 0. The rule reports:

- a kernel or a library's call on the stream or the handle of another GPU, or on its
  memory with no peer access;
- an event that is recorded on another GPU's stream, or timed against another's event;
- a device variable, or a kernel's limit on shared memory, that is set only on
  another GPU than the kernel runs on;
- as a warning, a `cudaDeviceSynchronize` that misses work on another GPU, whose
  results are then used;
- as a warning, a kernel on a framework's tensor with no device guard.

## Example

```cuda
void scale(torch::Tensor x) {
  // The current GPU need not be that of 'x'.
  scaleKernel<<<blocks, 256, 0, at::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>());
}
```

## The way out

Call `cudaSetDevice` first, in each thread. In an extension, start with
`const at::cuda::CUDAGuard guard(x.device());` or the framework's equivalent.

## What it leaves alone

- Peer access, managed and pinned memory, copies, and `cudaStreamWaitEvent`.
- Programs that never choose a GPU, and anything after a call out of sight that may.
- A missing guard in a function whose caller was not followed into it.
)";

class DeviceCheck {
public:
  DeviceCheck(const HostRun &Run, Reporter &Report)
      : Run(Run), Report(Report) {}

  void run() {
    llvm::DenseSet<Term> Devices;
    for (const Event &E : Run.Events.all())
      if (const ApiCall *Api = apiCallOf(E))
        Devices.insert(Api->Device);
    checkGuards();
    if (Devices.size() < 2)
      return;
    for (const Event &E : Run.Events.all()) {
      if (llvm::isa<Launch, DeviceCall>(E) && streamOf(E) &&
          !Report.hasReported(E.At))
        checkWork(E);
      else if (const auto *Marks = dyn_cast<Record>(&E))
        checkRecord(*Marks);
      else if (const auto *W = dyn_cast<Wait>(&E); W && W->Expects)
        checkTiming(*W);
    }
    checkWaits();
  }

private:
  /// Values with which \p E happens where \p When holds and the GPUs differ.
  [[nodiscard]] std::optional<Witness> findDifferent(const Event &E, Term When,
                                                     Term A, Term B) const {
    if (!A || !B || A == B)
      return std::nullopt;
    const Term Known = both(E.condition(), When);
    const Term Differ = negation(equal(chosen(A, Known), chosen(B, Known)));
    return hasUnfollowedResult(Differ) ? std::nullopt
                                       : findPath(Run, E, both(When, Differ));
  }

  /// Reports that \p E, on the GPU \p On, is given \p O. Says whether for
  /// certain.
  bool checkOwner(const Event &E, Term When, Term On, const Object &O,
                  llvm::StringRef WayOut) {
    const std::optional<Witness> Found = findDifferent(E, When, On, O.Device);
    if (!Found)
      return false;
    FindingBuilder Finding =
        reportAt(Report, E, *Found,
                 formatv("{0} works on GPU {1}, but {2} belongs to GPU {3}",
                         actorOf(E), Found->Values.valueOf(On), O.quoted(),
                         Found->Values.valueOf(O.Device)));
    noteOrigin(Finding, O);
    Finding.note(E.At, WayOut);
    return Found->sure() != Certainty::Possible;
  }

  /// Whether code that this run does not show may have set things up for \p E.
  [[nodiscard]] bool hasUnseenSetUp(const Event &E) const {
    return llvm::any_of(
        Run.Events.of<OpaqueCall>(), [&](const OpaqueCall *Call) {
          return Call->MayUseCuda && Call->Index < E.Index &&
                 (!Call->Callee || Place::of(*Call->Callee).isUserCode());
        });
  }

  [[nodiscard]] bool mayReach(const Event &E, const Object &O) const {
    const Term On = apiCallOf(E)->Device;
    return hasUnseenSetUp(E) || (!isMain() && namesPeerAccess()) ||
           llvm::any_of(Run.Events.of<PeerAccess>(),
                        [&](const PeerAccess *Allows) {
                          return Allows->Index < E.Index &&
                                 (!Allows->Peer ||
                                  (mayBeSameDevice(Allows->Device, On) &&
                                   mayBeSameDevice(Allows->Peer, O.Device)));
                        });
  }

  [[nodiscard]] bool isMain() const { return Run.Entry && Run.Entry->isMain(); }

  [[nodiscard]] bool namesPeerAccess() const {
    clang::ASTContext &Context = *Run.Source->host().Context;
    return llvm::any_of(
        Context.getTranslationUnitDecl()->lookup(
            &Context.Idents.get("cudaDeviceEnablePeerAccess")),
        [](const clang::NamedDecl *D) { return D->isReferenced(); });
  }

  void checkWork(const Event &E) {
    const Term On = apiCallOf(E)->Device;
    for (const Use &U : usesOf(Run, E)) {
      if (!U.Of || U.Of->OfTensor)
        continue;
      if (U.Of->isHandle()
              ? checkOwner(E, U.When, On, *U.Of,
                           "make that GPU current first, with cudaSetDevice")
              : U.Of->Where == Space::Device && U.Of->Device != On &&
                    !mayReach(E, *U.Of) &&
                    checkOwner(E, U.When, On, *U.Of,
                               "make that GPU current first, or call "
                               "cudaDeviceEnablePeerAccess on this one"))
        return;
      if (!U.Writes &&
          (U.Of->Where == Space::Constant || U.Of->Where == Space::Symbol))
        checkVariable(E, *U.Of);
    }
    if (const auto *Site = dyn_cast<Launch>(&E))
      checkOptIn(*Site);
  }

  /// Reports \p E if all of \p Settings, which come before it, are for other
  /// GPUs.
  void checkSettings(const Event &E, llvm::ArrayRef<const Event *> Settings,
                     const std::string &What) {
    if (Settings.empty() || !isMain() || hasUnseenSetUp(E))
      return;
    const Term On = apiCallOf(E)->Device;
    Term Others = On.pool().truth(true);
    for (const Event *Set : Settings) {
      if (Set->Inside || hasUnfollowedResult(apiCallOf(*Set)->Device))
        return;
      Others = both(Others, negation(equal(apiCallOf(*Set)->Device, On)));
    }
    const Term Last = apiCallOf(*Settings.back())->Device;
    if (const std::optional<Witness> Found = findDifferent(E, Others, On, Last))
      reportAt(Report, E, *Found,
               formatv("{0} runs on GPU {1}, but {2} is set only on GPU {3}",
                       actorOf(E), Found->Values.valueOf(On), What,
                       Found->Values.valueOf(Last)))
          .note(Settings.back()->At, "it is set here")
          .note(Settings.back()->At, "each GPU has its own: set it on each");
  }

  void checkVariable(const Event &E, const Object &Variable) {
    std::vector<const Event *> Stores;
    for (const Event &Earlier :
         llvm::make_range(Run.Events.all().begin(),
                          Run.Events.all().begin() + E.Index + 1)) {
      if (const auto *Query = dyn_cast<SymbolQuery>(&Earlier);
          Query && soleObject(Query->Symbol.Pointer) == &Variable)
        return;
      if (apiCallOf(Earlier) &&
          llvm::any_of(usesOf(Run, Earlier), [&](const Use &U) {
            return U.Of == &Variable && U.Writes;
          }))
        Stores.push_back(&Earlier);
    }
    checkSettings(E, Stores, Variable.quoted());
  }

  void checkOptIn(const Launch &Site) {
    std::vector<const Event *> Raised;
    for (const SharedOptIn *Set : Run.Events.of<SharedOptIn>())
      if (const Object *Code = soleObject(Set->Kernel);
          Set->Index < Site.Index && (!Code || Code->Decl == Site.Kernel))
        Raised.push_back(Set);
    if (Site.SharedBytes.range().Low > DefaultSharedBytes)
      checkSettings(Site, Raised, "its limit on shared memory");
  }

  void checkRecord(const Record &Marks) {
    for (const Target &Stream : targetsOf(Marks.Stream))
      for (const Target &Marker : targetsOf(Marks.Marker)) {
        const Term On = Stream.Pointee             ? Stream.Pointee->Device
                        : Stream.Offset.constant() ? Marks.Device
                                                   : Term();
        if (Marker.Pointee &&
            checkOwner(Marks, both(Stream.Condition, Marker.Condition), On,
                       *Marker.Pointee,
                       "create the event while the stream's GPU is current"))
          return;
      }
  }

  /// The wait for the first event comes just before \p W.
  void checkTiming(const Wait &W) {
    const auto *First =
        W.Index > 0 ? dyn_cast<Wait>(&Run.Events[W.Index - 1]) : nullptr;
    const Object *Start = First && First->Expects && First->Call == W.Call
                              ? soleObject(First->For)
                              : nullptr;
    if (const Object *End = soleObject(W.For);
        Start && End && !IsSecond.contains(First)) {
      IsSecond.insert(&W);
      checkOwner(W, W.Guard.pool().truth(true), Start->Device, *End,
                 "time each GPU with events of its own");
    }
  }

  void checkWaits() {
    const StreamHazards Streams = hazardsOf(Run);
    for (const Hazard &H : Streams.Hazards) {
      std::optional<Witness> Found =
          H.Misplaced && !Report.hasReported(H.Misplaced->At)
              ? witnessOf(Run, H)
              : std::nullopt;
      if (!Found)
        continue;
      Found->assume(Assumption::Timing);
      reportAt(Report, *H.Misplaced, *Found,
               formatv("{0} waits for GPU {1} only, but {2} runs on another",
                       actorOf(*H.Misplaced),
                       Found->Values.valueOf(H.Misplaced->Device),
                       actorOf(*H.Pending.By)))
          .note(H.Pending.By->At, "that work is started here")
          .note(H.Next.By->At, H.Next.Of->quoted() + " is then used here")
          .note(H.Misplaced->At,
                "wait for each GPU in turn, or for the work's stream");
    }
  }

  void checkGuards() {
    if (Run.LacksCaller)
      return;
    for (const Launch *Site : Run.Events.of<Launch>()) {
      const Object *Tensor = tensorOf(*Site);
      if (!Tensor || !Tensor->Device || Site->Device != Run.FirstDevice ||
          Report.hasReported(Site->At))
        continue;
      // Code that asks which GPU is current provides for the answer.
      if (mentions(Site->condition(),
                   [&](Term T) { return T == Tensor->Device; }) &&
          Run.Logic.implies(Site->condition(),
                            equal(Tensor->Device, Site->Device)))
        continue;
      if (!findPath(Run, *Site))
        continue;
      FindingBuilder Finding = Report.report(
          Level::Warning, Site->At,
          formatv(
              "{0} is launched with no device guard, so it fails whenever the "
              "tensor{1} is not on the current GPU",
              actorOf(*Site),
              Tensor->Name.empty() ? "" : " " + Tensor->quoted()));
      noteCalls(Finding, *Site);
      Finding.note(Site->At, "make the tensor's GPU current first, as "
                             "at::cuda::CUDAGuard does");
      // One guard would serve the whole function.
      return;
    }
  }

  const HostRun &Run;
  Reporter &Report;
  llvm::DenseSet<const Wait *> IsSecond;
};

class WrongDevice : public Rule {
public:
  WrongDevice()
      : Rule({.Name = "cuda-wrong-device",
              .Summary =
                  "What belongs to one GPU is used while another is current.",
              .Page = Page}) {}

  void checkHost(const HostRun &Run, Reporter &Report) const override {
    DeviceCheck(Run, Report).run();
  }
};

const RegisterRule<WrongDevice> Registered;

} // namespace
} // namespace cudatidy
