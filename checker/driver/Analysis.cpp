#include "driver/Analysis.h"

#include "driver/Guesses.h"
#include "driver/Importer.h"
#include "driver/KernelRows.h"
#include "driver/LaunchOutcome.h"
#include "driver/QuietRuns.h"
#include "driver/UnitResult.h"
#include "evaluator/Evaluator.h"
#include "evaluator/HostEntries.h"
#include "findings/Reporter.h"
#include "findings/Rule.h"
#include "frontend/CudaDecls.h"
#include "frontend/Instances.h"
#include "logic/Rewrite.h"
#include "syntax/Kernels.h"
#include "syntax/Syntax.h"
#include "trace/Dump.h"
#include "trace/Fingerprint.h"
#include "verdict/KernelRun.h"

#include "llvm/Support/GlobPattern.h"

#include <set>

using clang::FunctionDecl;

namespace cudatidy {
namespace {

/// One kernel instance is replayed under this many different launches, and then
/// only under the first and the last from each place in the code, up to the
/// second limit.
constexpr unsigned MostLaunches = 16, MostPlaces = 64;

/// A unit passes on at most this many different calls of one function.
constexpr unsigned MostCalls = 8;

/// A host function is evaluated again so many times, with other units' code.
constexpr unsigned MostImports = 2;

/// A template with no instance is checked under so many guessed ones.
constexpr size_t MostGuesses = 3;

/// Whether \p Run starts in an inline function that its unit never calls.
bool startsUnused(const HostRun &Run) {
  return Run.Entry && Run.Entry->isInlined() && !Run.Entry->isUsed();
}

/// Tells apart the places of launches, each with the calls that lead to it.
std::string placeOf(const Launch &Site) {
  std::string Key = Site.At.key();
  for (const CallSite *Link = Site.Via; Link; Link = Link->Caller)
    Key += Link->At.key();
  return Key;
}

class Analyser {
public:
  Analyser(const Unit &U, llvm::ArrayRef<const Rule *> Rules,
           const AnalysisOptions &Options)
      : U(U), Rules(Rules), Options(Options),
        Replaying{Options.AssumedBlock, Options.AssumedGrid},
        Report(Options.CheckOptions, Options.Possible,
               Options.ExcludedHeaders) {}

  Analysis run() {
    forEachRule([&](const Rule &R) { R.checkUnit(U, Report); });
    const std::vector<const FunctionDecl *> Entries =
        hostEntries(U.host(), Options.DefinedElsewhere, Options.Described);
    if (U.Devices.empty())
      checkView(nullptr, Entries);
    for (const View &Device : U.Devices) {
      checkView(&Device, Entries);
      keepErrors(Device);
    }
    checkTemplates();
    if (U.SeparateHost)
      keepErrors(*U.SeparateHost);
    for (const auto &[Name, Seen] : Kernels) {
      ++Result.Seen.Kernels;
      Result.Seen.KnownBlock += Seen.KnownBlock ? 1 : 0;
      Result.Seen.Incomplete += Seen.Incomplete ? 1 : 0;
    }
    Result.Findings = Report.takeFindings();
    checkGuesses();
    Result.Gaps = Report.gaps();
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

  void checkTemplates() {
    for (const View &Device : U.Devices) {
      for (const clang::FunctionTemplateDecl *Template :
           kernelTemplatesOf(Device)) {
        const Place At = Place::of(*Template->getTemplatedDecl());
        Report.setRoot(Template->getTemplatedDecl(), /*OnDevice=*/true);
        if (llvm::none_of(Device.UnusedTemplates,
                          [&](const View::Unused &Each) {
                            return Each.Template == Template;
                          }))
          Result.Instantiated.push_back(locate(At));
        else
          Report.gap({Gap::Kind::NoInstance, At, nullptr,
                      Template->getNameAsString()});
      }
      for (const View::Instance &Asked : Device.Instances)
        Result.Matched.push_back(Asked.Text);
    }
  }

  /// Nothing if nvcc would refuse a kernel of \p Guess for its shared memory.
  std::optional<std::vector<Finding>> findingsOf(const View &Device,
                                                 const FunctionDecl &Guess) {
    HostRun Run = newRun(&Device);
    if (executionOf(Guess) == Execution::Kernel)
      Evaluator(Run, /*RunKernels=*/true).runUnlaunched(Guess);
    else
      Evaluator(Run, /*RunKernels=*/true).runEntry(Guess);
    for (const Launch *Site : Run.Events.of<Launch>())
      if (Site->Run && Site->Run->staticSharedBytes() > DefaultSharedBytes)
        return std::nullopt;
    Analyser Apart(U, Rules, Options);
    Apart.checkRun(Run);
    return Apart.Report.takeFindings();
  }

  void checkGuesses() {
    for (const View &Device : U.Devices)
      for (const View::Unused &Each : Device.UnusedTemplates) {
        std::vector<GuessedInstance> Tried;
        for (const FunctionDecl *Guess : Each.Guesses) {
          if (auto Found = findingsOf(Device, *Guess))
            Tried.push_back({instanceName(*Guess), std::move(*Found)});
          if (Tried.size() == MostGuesses ||
              (!Tried.empty() && Tried.back().Findings.empty()))
            break;
        }
        if (Tried.size() > 1 || Each.Guesses.size() == 1)
          llvm::append_range(
              Result.Findings,
              commonFindings(Tried, locate(Place::of(
                                        *Each.Template->getTemplatedDecl()))));
      }
  }

  void reportGaps(const Trace &Events, const FunctionDecl *Root,
                  bool OnDevice) {
    Report.setRoot(Root, OnDevice);
    for (const Gap &Left : Events.gaps())
      Report.gap(Left);
  }

  [[nodiscard]] HostRun newRun(const View *Device) const {
    return {.Source = &U,
            .Device = Device,
            .WantsPossible = Options.Possible,
            .Budget = Options.Budget,
            .DefinedElsewhere = Options.DefinedElsewhere,
            .Described = Options.Described,
            .Ranges = &Options.Ranges,
            .Foreign =
                Options.Imports ? &Options.Imports->definitions() : nullptr};
  }

  /// Has \p Start evaluate a host function, and again whenever that calls for
  /// another unit's functions. Then gives the run to \p Finish.
  void evaluate(const View *Device, llvm::function_ref<void(Evaluator &)> Start,
                llvm::function_ref<void(HostRun &)> Finish) const {
    for (unsigned Round = 0;; ++Round) {
      HostRun Run = newRun(Device);
      {
        Evaluator Running(Run, /*RunKernels=*/true);
        Start(Running);
      }
      if (Round == MostImports || !Options.Imports ||
          !Options.Imports->importFor(Run)) {
        Finish(Run);
        return;
      }
    }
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
      evaluate(
          Device, [&](Evaluator &E) { E.runCalled(*Definition, Foreign); },
          [&](const HostRun &Run) {
            Entered.insert_range(Run.Entered);
            checkRun(Run);
          });
    }
  }

  void checkDeclared(const View &Device, const FunctionDecl &Kernel) {
    for (const DeclaredLaunch &Declared : Options.Declared) {
      const auto Glob =
          llvm::cantFail(llvm::GlobPattern::create(Declared.Kernel));
      const bool IsItsInstance =
          llvm::any_of(Device.Instances, [&](const View::Instance &Asked) {
            return Asked.Text == Declared.Kernel && Asked.Made == &Kernel;
          });
      if (!IsItsInstance && Declared.Kernel != instanceName(Kernel) &&
          !Glob.match(instanceName(Kernel)) &&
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
    for (const Event &E : Run.Events.all()) {
      const auto *Site = llvm::dyn_cast<Launch>(&E);
      const auto *Unseen = llvm::dyn_cast<OpaqueCall>(&E);
      if (const ForeignCall *Foreign = Site     ? Site->Exported.get()
                                       : Unseen ? Unseen->Exported.get()
                                                : nullptr) {
        std::set<std::string> &Known = Passed[Foreign->Symbol];
        std::string Values = encodeValues(*Foreign);
        if (Known.contains(Values))
          continue;
        if (Known.size() >= MostCalls * Options.Budget) {
          Report.gap({Gap::Kind::ManyCalls, E.At, E.Via, Foreign->Name});
          continue;
        }
        Known.insert(std::move(Values));
        Result.Calls.emplace_back(*Foreign).FromUnusedCode = startsUnused(Run);
      }
    }
  }

  [[nodiscard]] bool hasUnreachedLaunch(const FunctionDecl &Function,
                                        const View &Device) const {
    bool Found = false;
    forEachStmt(Function, Walk::Run, [&](const clang::Stmt &S) {
      const auto *Site = llvm::dyn_cast<clang::CUDAKernelCallExpr>(&S);
      const FunctionDecl *Kernel = Site ? Site->getDirectCallee() : nullptr;
      if (Kernel && U.SeparateHost)
        Kernel = Device.counterpart(*Kernel);
      Found |= Kernel && Kernel->hasBody(Kernel) && !Launches.contains(Kernel);
    });
    return Found;
  }

  void checkView(const View *Device,
                 llvm::ArrayRef<const FunctionDecl *> Entries) {
    llvm::DenseSet<const FunctionDecl *> Called, Entered, Started;
    Launches.clear();
    checkCallers(Device, Called);
    for (const FunctionDecl *Entry : Entries) {
      const FunctionDecl *Same =
          Device && U.SeparateHost ? Device->counterpart(*Entry) : nullptr;
      // The twin that shows what `__CUDA_ARCH__` changes needs a run of its
      // own.
      if (Entered.contains(Entry) || (Called.contains(Entry) && !Same))
        continue;
      Started.insert(Entry);
      evaluate(
          Device, [&](Evaluator &E) { E.runEntry(*Entry); },
          [&](HostRun &Run) {
            Entered.insert_range(Run.Entered);
            Run.LacksCaller = HaveCallers.contains(Entry);
            HostRun Twin = newRun(Device);
            if (Same) {
              Evaluator(Twin, /*RunKernels=*/false).runEntry(*Same);
              Run.AsDeviceSeesIt = &Twin;
            }
            checkRun(Run,
                     /*Vague=*/Called.contains(Entry) || startsUnused(Run));
          });
    }
    if (!Device)
      return;
    // A launch gives its kernel a shape, even if no caller in sight comes to
    // it.
    for (const FunctionDecl *Entry : Entries)
      if (!Started.contains(Entry) && hasUnreachedLaunch(*Entry, *Device)) {
        HostRun Run = newRun(Device);
        Evaluator(Run, /*RunKernels=*/true).runEntry(*Entry);
        Run.LacksCaller = true;
        checkRun(Run, /*Vague=*/true);
      }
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

  KernelRecord &recordOf(const Launch &Site) {
    return Kernels[instanceName(*Site.Run->Kernel) +
                   Place::of(*Site.Run->Kernel).key()];
  }

  /// The launches of \p Run that are to be replayed. If it is \p Vague, as one
  /// is that lacks its real callers, its unknown blocks yield to other
  /// launches.
  std::vector<const Launch *> launchesOf(const HostRun &Run, bool Vague) {
    std::vector<const Launch *> Sites;
    std::set<std::vector<const void *>> Done;
    // A sweep over sizes most likely fails at its end.
    llvm::StringMap<const Launch *> Last;
    for (const Launch *Site : Run.Events.of<Launch>())
      Last[placeOf(*Site)] = Site;
    for (const Launch *Site : Run.Events.of<Launch>()) {
      if (!Site->Run || !Place::of(*Site->Run->Kernel).isUserCode() ||
          !Done.insert(Site->signature()).second)
        continue;
      if (Vague && Launches.contains(Site->Run->Kernel) &&
          idealised(Site->Block[0]).symbol())
        continue;
      if (admits(*Site, /*IsLast=*/Last[placeOf(*Site)] == Site)) {
        Sites.push_back(Site);
      } else {
        recordOf(*Site).Incomplete = true;
        Report.gap({Gap::Kind::ManyLaunches, Site->At, Site->Via,
                    Site->Run->Kernel->getNameAsString()});
      }
    }
    return Sites;
  }

  bool admits(const Launch &Site, bool IsLast) {
    auto &[Count, Places] = Launches[Site.Run->Kernel];
    const bool IsAtEnd = Places.insert(placeOf(Site)).second || IsLast;
    const bool Fits =
        Count < (IsAtEnd ? MostPlaces : MostLaunches) * Options.Budget;
    Count += Fits ? 1 : 0;
    return Fits;
  }

  std::vector<LaunchOutcome>
  checkLaunches(const HostRun &Run, llvm::ArrayRef<const Launch *> Sites) {
    bool Remembers = Options.Quiet && !Options.KernelRows;
    const std::string Topic =
        locate(Place::of(*Sites.front()->Run->Kernel)).File;
    std::string Key = Remembers ? fingerprintOf(Run) : "";
    for (const Launch *Site : Sites)
      Key += " " + std::to_string(Site->Index);
    std::vector<LaunchOutcome> Outcomes;
    if (Remembers)
      Outcomes = decodeOutcomes(Options.Quiet->find(Topic, Key).value_or(""));
    if (Outcomes.size() == Sites.size())
      return Outcomes;
    Outcomes.clear();
    const size_t Before = Report.count();
    for (const Launch *Site : Sites) {
      const KernelRun Kernel(Run, *Site, Replaying);
      Report.setRoot(Site->Run->Kernel, /*OnDevice=*/true);
      forEachRule([&](const Rule &R) { R.checkKernel(Kernel, Report); });
      if (Options.KernelRows && !Kernel.isDead())
        Result.Rows.push_back(rowOf(Kernel));
      Outcomes.push_back(LaunchOutcome::of(Kernel));
      Remembers &= Kernel.explored().Faults.empty();
    }
    if (Remembers && Report.count() == Before)
      Options.Quiet->add(Topic, Key, encode(Outcomes));
    return Outcomes;
  }

  void checkRun(const HostRun &Run, bool Vague = false) {
    if (Options.DumpTrace)
      Result.Trace += dumpOf(Run);
    reportGaps(Run.Events, Run.Entry, /*OnDevice=*/false);
    for (const DeviceCall *Algorithm : Run.Events.of<DeviceCall>())
      reportGaps(Algorithm->Run.Events, Run.Entry, /*OnDevice=*/false);
    forEachRule([&](const Rule &R) { R.checkHost(Run, Report); });
    if (Run.Logic.isExhausted() && Run.Entry)
      Report.gap({Gap::Kind::SolverBudget, Place::of(*Run.Entry), nullptr,
                  Run.Entry->getNameAsString()});
    keepCalls(Run);
    for (const std::string &Name : Run.Matched)
      if (!llvm::is_contained(Result.Matched, Name))
        Result.Matched.push_back(Name);
    const std::vector<const Launch *> Sites = launchesOf(Run, Vague);
    if (Sites.empty())
      return;
    for (const auto [Site, Outcome] :
         llvm::zip(Sites, checkLaunches(Run, Sites))) {
      KernelRecord &Seen = recordOf(*Site);
      Seen.KnownBlock |= Outcome.BlockKnown;
      Seen.Incomplete |= Outcome.Incomplete;
      reportGaps(Site->Run->Events, Site->Run->Kernel, /*OnDevice=*/true);
      for (const LaunchOutcome::PlacedGap &Left : Outcome.Gaps)
        Report.gap(gapAt(*Site, Left));
    }
  }

  const Unit &U;
  llvm::ArrayRef<const Rule *> Rules;
  const AnalysisOptions &Options;
  llvm::DenseSet<const FunctionDecl *> HaveCallers = calledFunctions(U.host());
  ReplayOptions Replaying;
  Reporter Report;
  Analysis Result;
  llvm::StringMap<KernelRecord> Kernels;
  llvm::StringMap<std::set<std::string>> Passed; ///< By symbol.
  /// In this view: how many launches were replayed, and the places of all.
  llvm::DenseMap<const FunctionDecl *, std::pair<unsigned, llvm::StringSet<>>>
      Launches;
};

} // namespace

Analysis analyse(const Unit &U, llvm::ArrayRef<const Rule *> Rules,
                 const AnalysisOptions &Options) {
  return Analyser(U, Rules, Options).run();
}

} // namespace cudatidy
