#include "driver/Analysis.h"

#include "driver/KernelRows.h"
#include "driver/QuietRuns.h"
#include "driver/UnitResult.h"
#include "evaluator/Evaluator.h"
#include "evaluator/HostEntries.h"
#include "findings/Reporter.h"
#include "findings/Rule.h"
#include "frontend/CudaDecls.h"
#include "logic/Rewrite.h"
#include "trace/Fingerprint.h"
#include "verdict/KernelRun.h"

#include "llvm/Support/GlobPattern.h"

#include <set>

using clang::FunctionDecl;

namespace cudatidy {
namespace {

/// One kernel instance is replayed under at most this many different launches.
constexpr unsigned MostLaunches = 16;

/// A unit passes on at most this many different calls of one function.
constexpr unsigned MostCalls = 8;

enum Outcome : uint8_t { BlockKnown = 1, OverBudget = 2, Faulty = 4 };

/// Whether \p Run starts in an inline function that its unit never calls.
bool startsUnused(const HostRun &Run) {
  return Run.Entry && Run.Entry->isInlined() && !Run.Entry->isUsed();
}

class Analyser {
public:
  Analyser(const Unit &U, llvm::ArrayRef<const Rule *> Rules,
           const AnalysisOptions &Options)
      : U(U), Rules(Rules), Options(Options),
        Replaying{Options.AssumedBlock, Options.AssumedGrid},
        Report(Options.CheckOptions, Options.Possible) {}

  Analysis run() {
    forEachRule([&](const Rule &R) { R.checkUnit(U, Report); });
    const std::vector<const FunctionDecl *> Entries =
        hostEntries(U.host(), Options.DefinedElsewhere);
    if (U.Devices.empty())
      checkView(nullptr, Entries);
    for (const View &Device : U.Devices) {
      checkView(&Device, Entries);
      keepErrors(Device);
    }
    if (U.SeparateHost)
      keepErrors(*U.SeparateHost);
    for (const auto &[Name, Seen] : Kernels) {
      ++Result.Seen.Kernels;
      Result.Seen.KnownBlock += Seen.KnownBlock ? 1 : 0;
      Result.Seen.Incomplete += Seen.Incomplete ? 1 : 0;
    }
    Result.Findings = Report.takeFindings();
    return std::move(Result);
  }

private:
  struct KernelRecord {
    bool KnownBlock = false;
    bool Incomplete = false;
  };

  void forEachRule(llvm::function_ref<void(const Rule &)> Ask) {
    for (const Rule *R : Rules) {
      Report.setRule(*R);
      Ask(*R);
    }
  }

  void keepErrors(const View &V) {
    for (const ParseError &Error : V.Errors)
      if (!Report.explains(Error))
        Result.Unexplained.push_back(Error);
  }

  [[nodiscard]] HostRun newRun(const View *Device) const {
    return {.Source = &U,
            .Device = Device,
            .WantsPossible = Options.Possible,
            .DefinedElsewhere = Options.DefinedElsewhere};
  }

  /// What \p Foreign is meant to call, if this unit has it.
  [[nodiscard]] const FunctionDecl *
  definitionOf(const ForeignCall &Foreign) const {
    const View &Side =
        Foreign.isLaunch() && !U.Devices.empty() ? U.Devices.front() : U.host();
    std::vector<const FunctionDecl *> Namesakes;
    for (const FunctionDecl *Function : Side.Functions) {
      if (!Function->getIdentifier() || Function->getName() != Foreign.Name ||
          !Function->isExternallyVisible() || Function->isInvalidDecl() ||
          Side.Broken.contains(Function) ||
          (executionOf(*Function) == Execution::Kernel) != Foreign.isLaunch())
        continue;
      if (symbolOf(*Function) == Foreign.Symbol)
        return Function;
      if (Function->getQualifiedNameAsString() == Foreign.QualifiedName)
        Namesakes.push_back(Function);
    }
    return Foreign.isLaunch() && Foreign.HasOneDefiner &&
                   Namesakes.size() == 1 &&
                   !Namesakes.front()->getPrimaryTemplate()
               ? Namesakes.front()
               : nullptr;
  }

  void checkCallers(const View *Device,
                    llvm::DenseSet<const FunctionDecl *> &Entered) {
    for (const ForeignCall &Foreign : Options.Callers) {
      const FunctionDecl *Definition = definitionOf(Foreign);
      if (!Definition)
        continue;
      if (!Foreign.suits(*Definition)) {
        if (Device)
          forEachRule([&](const Rule &R) {
            R.checkMisfit(Foreign, *Definition, Report);
          });
        continue;
      }
      HostRun Run = newRun(Device);
      Evaluator(Run, /*RunKernels=*/true).runCalled(*Definition, Foreign);
      Entered.insert_range(Run.Entered);
      checkRun(Run);
    }
  }

  void checkDeclared(const View &Device, const FunctionDecl &Kernel) {
    for (const DeclaredLaunch &Declared : Options.Declared) {
      const auto Glob =
          llvm::cantFail(llvm::GlobPattern::create(Declared.Kernel));
      if (Declared.Kernel != nameOf(Kernel) && !Glob.match(nameOf(Kernel)) &&
          !Glob.match(Kernel.getQualifiedNameAsString()) &&
          !Glob.match(Kernel.getNameAsString()))
        continue;
      Result.Matched.push_back(Declared.Kernel);
      for (const std::string &Name : llvm::make_first_range(Declared.Arguments))
        if (llvm::any_of(Kernel.parameters(), [&](const clang::ParmVarDecl *P) {
              return P->getName() == Name;
            }))
          Result.Matched.push_back(Declared.Kernel + "(" + Name + ")");
      HostRun Run = newRun(&Device);
      Evaluator(Run, /*RunKernels=*/true).runUnlaunched(Kernel, &Declared);
      checkRun(Run);
    }
  }

  void keepCalls(const HostRun &Run) {
    // Code that did not parse may have changed what is passed.
    if (!Run.Complete && !U.host().Errors.empty())
      return;
    for (const Event &E : Run.Events.all()) {
      const auto *Site = llvm::dyn_cast<Launch>(&E);
      const auto *Unseen = llvm::dyn_cast<OpaqueCall>(&E);
      if (const ForeignCall *Foreign = Site     ? Site->Exported.get()
                                       : Unseen ? Unseen->Exported.get()
                                                : nullptr) {
        std::set<std::string> &Known = Passed[Foreign->Symbol];
        if (Known.size() < MostCalls &&
            Known.insert(encodeValues(*Foreign)).second)
          Result.Calls.emplace_back(*Foreign).FromUnusedCode =
              startsUnused(Run);
      }
    }
  }

  void checkView(const View *Device,
                 llvm::ArrayRef<const FunctionDecl *> Entries) {
    llvm::DenseSet<const FunctionDecl *> Called, Entered;
    Launches.clear();
    checkCallers(Device, Called);
    for (const FunctionDecl *Entry : Entries) {
      const FunctionDecl *Same =
          Device && U.SeparateHost ? Device->counterpart(*Entry) : nullptr;
      // The twin that shows what `__CUDA_ARCH__` changes needs a run of its
      // own.
      if (Entered.contains(Entry) || (Called.contains(Entry) && !Same))
        continue;
      HostRun Run = newRun(Device);
      Evaluator(Run, /*RunKernels=*/true).runEntry(*Entry);
      Entered.insert_range(Run.Entered);
      HostRun Twin = {.Source = &U, .Device = Device};
      if (Same) {
        Evaluator(Twin, /*RunKernels=*/false).runEntry(*Same);
        Run.AsDeviceSeesIt = &Twin;
      }
      checkRun(Run, /*Vague=*/Called.contains(Entry) || startsUnused(Run));
    }
    if (!Device)
      return;
    for (const FunctionDecl *Kernel : Device->Functions) {
      if (executionOf(*Kernel) != Execution::Kernel)
        continue;
      checkDeclared(*Device, *Kernel);
      if (!Launches.contains(Kernel)) {
        HostRun Run = newRun(Device);
        Evaluator(Run, /*RunKernels=*/true).runUnlaunched(*Kernel);
        checkRun(Run);
      }
    }
  }

  /// What tells one launch from another of the same run.
  static std::vector<const void *> signatureOf(const Launch &Site) {
    std::vector<const void *> Parts = {Site.Kernel, Site.SharedBytes.node()};
    for (const Term Part :
         llvm::concat<const Term>(Site.Grid, Site.Block, Site.Arguments))
      Parts.push_back(Part.node());
    return Parts;
  }

  KernelRecord &recordOf(const Launch &Site) {
    return Kernels[nameOf(*Site.Run->Kernel) +
                   Place::of(*Site.Run->Kernel).key()];
  }

  /// The launches of \p Run that are to be replayed. If it is \p Vague, as one
  /// is that lacks its real callers, its unknown blocks yield to other
  /// launches.
  std::vector<const Launch *> launchesOf(const HostRun &Run, bool Vague) {
    std::vector<const Launch *> Sites;
    std::set<std::vector<const void *>> Done;
    for (const Launch *Site : Run.Events.of<Launch>()) {
      if (!Site->Run || !Place::of(*Site->Run->Kernel).isUserCode() ||
          !Done.insert(signatureOf(*Site)).second)
        continue;
      if (Vague && Launches.contains(Site->Run->Kernel) &&
          idealised(Site->Block[0]).symbol())
        continue;
      if (++Launches[Site->Run->Kernel] > MostLaunches)
        recordOf(*Site).Incomplete = true;
      else
        Sites.push_back(Site);
    }
    return Sites;
  }

  /// Returns its `Outcome` bits.
  char checkLaunch(const HostRun &Run, const Launch &Site) {
    const KernelRun Kernel(Run, Site, Replaying);
    forEachRule([&](const Rule &R) { R.checkKernel(Kernel, Report); });
    if (Options.KernelRows && !Kernel.isDead())
      Result.Rows.push_back(rowOf(Kernel));
    const Exploration &Explored = Kernel.explored();
    const Scenario *World = Explored.Typical.get();
    const bool Known =
        World
            ? !World->TriedBlock && !World->AssumedBlock
            : llvm::all_of(Site.Block, [](Term T) { return T.is(Op::Const); });
    return static_cast<char>(
        (Known ? BlockKnown : 0) |
        (Site.Run->Complete && Explored.WithinBudget ? 0 : OverBudget) |
        (Explored.Faults.empty() ? 0 : Faulty));
  }

  /// The `Outcome` bits of each of \p Sites.
  std::string checkLaunches(const HostRun &Run,
                            llvm::ArrayRef<const Launch *> Sites) {
    const bool Remembers = Options.Quiet && !Options.KernelRows;
    const std::string Topic =
        locate(Place::of(*Sites.front()->Run->Kernel)).File;
    std::string Key = Remembers ? fingerprintOf(Run) : "";
    for (const Launch *Site : Sites)
      Key += " " + std::to_string(Site->Index);
    if (const std::optional<std::string> Known =
            Remembers ? Options.Quiet->find(Topic, Key) : std::nullopt;
        Known && Known->size() == Sites.size())
      return *Known;
    const size_t Before = Report.count();
    std::string Outcomes;
    for (const Launch *Site : Sites)
      Outcomes += checkLaunch(Run, *Site);
    if (Remembers && Report.count() == Before &&
        llvm::none_of(Outcomes, [](char Bits) { return (Bits & Faulty) != 0; }))
      Options.Quiet->add(Topic, Key, Outcomes);
    return Outcomes;
  }

  void checkRun(const HostRun &Run, bool Vague = false) {
    forEachRule([&](const Rule &R) { R.checkHost(Run, Report); });
    keepCalls(Run);
    const std::vector<const Launch *> Sites = launchesOf(Run, Vague);
    if (Sites.empty())
      return;
    const std::string Outcomes = checkLaunches(Run, Sites);
    for (const auto [Site, Bits] : llvm::zip(Sites, Outcomes)) {
      KernelRecord &Seen = recordOf(*Site);
      Seen.KnownBlock |= (Bits & BlockKnown) != 0;
      Seen.Incomplete |= (Bits & OverBudget) != 0;
    }
  }

  const Unit &U;
  llvm::ArrayRef<const Rule *> Rules;
  const AnalysisOptions &Options;
  ReplayOptions Replaying;
  Reporter Report;
  Analysis Result;
  llvm::StringMap<KernelRecord> Kernels;
  llvm::StringMap<std::set<std::string>> Passed;           ///< By symbol.
  llvm::DenseMap<const FunctionDecl *, unsigned> Launches; ///< In this view.
};

} // namespace

Analysis analyse(const Unit &U, llvm::ArrayRef<const Rule *> Rules,
                 const AnalysisOptions &Options) {
  return Analyser(U, Rules, Options).run();
}

} // namespace cudatidy
