#include "driver/Analysis.h"

#include "driver/KernelRows.h"
#include "driver/QuietRuns.h"
#include "findings/Reporter.h"
#include "findings/Rule.h"
#include "frontend/CudaDecls.h"
#include "model/Entries.h"
#include "model/Fingerprint.h"
#include "model/KernelRun.h"
#include "model/evaluator/Evaluator.h"

#include <set>

using clang::FunctionDecl;

namespace cudatidy {
namespace {

/// One kernel instance is replayed under at most this many different launches.
constexpr unsigned MostLaunches = 16;

enum Outcome : uint8_t { BlockKnown = 1, OverBudget = 2, Faulty = 4 };

class Analyser {
public:
  Analyser(const Unit &U, llvm::ArrayRef<const Rule *> Rules,
           const AnalysisOptions &Options)
      : U(U), Rules(Rules), Options(Options),
        Replaying{Options.AssumedBlock, Options.AssumedGrid},
        Report(Options.CheckOptions, Options.Possible) {}

  Analysis run() {
    forEachRule([&](const Rule &R) { R.checkUnit(U, Report); });
    const std::vector<const FunctionDecl *> Entries = hostEntries(U.host());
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

  void checkView(const View *Device,
                 llvm::ArrayRef<const FunctionDecl *> Entries) {
    llvm::DenseSet<const FunctionDecl *> Entered;
    Launches.clear();
    for (const FunctionDecl *Entry : Entries) {
      if (Entered.contains(Entry))
        continue;
      HostRun Run = {
          .Source = &U, .Device = Device, .WantsUnlucky = Options.Possible};
      Evaluator Model(Run, /*RunKernels=*/true);
      Model.runEntry(*Entry);
      Entered.insert_range(Model.Entered);
      HostRun Twin = {.Source = &U, .Device = Device};
      if (const FunctionDecl *Same = Device && U.SeparateHost
                                         ? Device->counterpart(*Entry)
                                         : nullptr) {
        Evaluator(Twin, /*RunKernels=*/false).runEntry(*Same);
        Run.AsDeviceSeesIt = &Twin;
      }
      checkRun(Run);
    }
    if (!Device)
      return;
    for (const FunctionDecl *Kernel : Device->Functions)
      if (executionOf(*Kernel) == Execution::Kernel &&
          !Launches.contains(Kernel)) {
        HostRun Run = {
            .Source = &U, .Device = Device, .WantsUnlucky = Options.Possible};
        Evaluator(Run, /*RunKernels=*/true).runUnlaunched(*Kernel);
        checkRun(Run);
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

  /// The launches of \p Run that are to be replayed.
  std::vector<const Launch *> launchesOf(const HostRun &Run) {
    std::vector<const Launch *> Sites;
    std::set<std::vector<const void *>> Done;
    for (const Launch *Site : Run.Events.of<Launch>()) {
      if (!Site->Run || !Place::of(*Site->Run->Kernel).isUserCode() ||
          !Done.insert(signatureOf(*Site)).second)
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

  void checkRun(const HostRun &Run) {
    forEachRule([&](const Rule &R) { R.checkHost(Run, Report); });
    const std::vector<const Launch *> Sites = launchesOf(Run);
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
  llvm::DenseMap<const FunctionDecl *, unsigned> Launches; ///< In this view.
};

} // namespace

Analysis analyse(const Unit &U, llvm::ArrayRef<const Rule *> Rules,
                 const AnalysisOptions &Options) {
  return Analyser(U, Rules, Options).run();
}

} // namespace cudatidy
