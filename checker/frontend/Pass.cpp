#include "frontend/Pass.h"

#include "frontend/Collector.h"
#include "frontend/Instances.h"
#include "frontend/SourceFiles.h"
#include "frontend/preamble/OwnHeaders.h"

#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cudatidy {
namespace {

using Making = OwnHeaders::Making;
using Verdict = Visibility::Verdict;

/// A repair may uncover code that needs another.
constexpr unsigned MostRepairRounds = 8;

/// How the last parse of a file went. It only saves time: each parse is checked
/// all the same.
struct History {
  static std::optional<History> load(const CacheFolder &Cache, StringRef Key) {
    const std::optional<CacheEntry> Entry = Cache.load(Key);
    if (!Entry || Entry->Parts.size() < 2)
      return std::nullopt;
    return History{Entry->Parts[0].str(),
                   Entry->Parts[1].str(),
                   {Entry->Parts.begin() + 2, Entry->Parts.end()}};
  }

  void store(const CacheFolder &Cache, StringRef Key) const {
    std::vector<StringRef> Parts = {Text, Refused};
    llvm::append_range(Parts, Headers);
    Cache.store(Key, Parts);
  }

  bool operator==(const History &) const = default;

  std::string Text; ///< A key of the file's content.
  /// The keys of the lists of headers that changed its meaning, run together.
  std::string Refused;
  HeaderNames Headers; ///< Its system layer.
};

/// A finished parse.
struct Parsed : Reading {
  std::shared_ptr<const OwnHeaders> Own;
};

/// Parses from as many precompiled headers as leave the result unchanged.
class Runner {
public:
  Runner(const Compilation &C, const TargetArch *Device, const PassSetup &Setup,
         const ParseOptions &Options, Repairs &Known)
      : Line(C.Line), Setup(Setup), Options(Options), Known(Known),
        Cache(Options.CacheDir), Layers(Cache, C, Device, Reads) {}

  llvm::Expected<Parsed> run() {
    if (Options.CacheDir.empty() || programIdentity().empty())
      return parse(nullptr, Making::Never);
    Reads.add(Line.File);
    Text = sourceText(Line.File);
    std::vector<std::string> Inputs = Setup.Words;
    llvm::append_values(Inputs, "history", Line.File);
    const std::string Key = cacheKey(Inputs);
    Last = History::load(Cache, Key);
    Now = Last.value_or(History());
    Now.Text = cacheKey({Text});
    llvm::Expected<Parsed> Done = parseFromBestLayer();
    if (Done && Now != Last)
      Now.store(Cache, Key);
    return Done;
  }

private:
  llvm::Expected<Parsed> parseFromBestLayer() {
    const bool WasEdited = Last && Last->Text != Now.Text;
    const Making When = WasEdited              ? Making::Always
                        : Options.ExpectsEdits ? Making::IfNew
                                               : Making::Never;
    const Repairs Before = Known;
    std::string Doubted;
    for (unsigned Choice = 0;; ++Choice) {
      Now.Headers = Choice < 2 ? choose(Choice) : HeaderNames();
      const std::string Name = cacheKey(Now.Headers);
      if (!Now.Headers.empty() &&
          StringRef(Now.Refused + Doubted).contains(Name))
        continue;
      llvm::Expected<Parsed> Done = parse(Chosen ? std::exchange(Chosen, {})
                                                 : Layers.layerOf(Now.Headers),
                                          When);
      if (!Done)
        return Done;
      if (Done->Layer == Verdict::Harmless) {
        // Errors of the file's own are no reason to do without a layer later.
        Now.Refused += Done->S->Log.Errors.empty() ? Doubted : "";
        return Done;
      }
      (Done->Layer == Verdict::Misread ? Now.Refused : Doubted) += Name;
      Known = Before;
    }
  }

  /// The system headers to try first, and those to try second.
  HeaderNames choose(unsigned Choice) {
    if (!Options.ExpectsEdits) {
      if (Choice > 0)
        return {};
      return Last ? Last->Headers : Layers.sharedBy(Options);
    }
    if (Choice == 0 && Last && !Last->Headers.empty() && stillServes())
      return Last->Headers;
    return Layers.guess(Setup);
  }

  /// Whether the last system layer leaves little to be parsed after each edit.
  bool stillServes() {
    const auto System = Layers.layerOf(Last->Headers);
    if (System)
      Found = OwnHeaders::get(Cache, planFor(System), Making::Never);
    const bool Serves =
        Found ||
        llvm::all_of(Layers.guess(Setup), [&](const std::string &Name) {
          return llvm::is_contained(Last->Headers, Name);
        });
    Chosen = Serves ? System : nullptr;
    return Serves;
  }

  [[nodiscard]] ReadingPlan
  planFor(std::shared_ptr<const SystemLayer> System) const {
    return {.Line = Line,
            .Setup = Setup,
            .Known = Known,
            .Instances = Options.Instances,
            .Text = Text,
            .System = std::move(System),
            .RecordsReads = Options.Reads != nullptr};
  }

  /// Parses again for as long as the errors call for new repairs.
  llvm::Expected<Parsed> parse(const std::shared_ptr<const SystemLayer> &System,
                               Making When) {
    for (unsigned Round = 0;; ++Round) {
      ReadingPlan Plan = planFor(System);
      if (System)
        Plan.Own = Found ? std::exchange(Found, {})
                         : OwnHeaders::get(Cache, Plan, When);
      llvm::Expected<Reading> Done = Reading::of(Plan);
      if (!Done)
        return Done.takeError();
      noteReads(*Done->S, Plan);
      ErrorLog &Log = Done->S->Log;
      if (Line.IsCuda)
        Log.forgetUnusedTemplates(Done->S->Roots);
      if (Done->Layer != Verdict::Harmless || Log.Errors.empty() ||
          Round == MostRepairRounds || !Known.merge(Done->Wanted))
        return Parsed{std::move(*Done), Plan.Own};
    }
  }

  void noteReads(const Session &S, const ReadingPlan &Plan) const {
    if (!Options.Reads)
      return;
    Options.Reads->merge(Reads);
    Options.Reads->merge(S.Reads);
    const Preamble *Layer = Plan.Own.get();
    for (Layer = Layer ? Layer : Plan.System.get(); Layer;
         Layer = Layer->Below.get())
      Options.Reads->merge(Layer->Reads);
  }

  const CommandLine &Line;
  const PassSetup &Setup;
  const ParseOptions &Options;
  Repairs &Known;
  CacheFolder Cache;
  Dependencies Reads;
  SystemHeaders Layers;
  std::string Text;
  std::optional<History> Last;
  History Now;
  /// Layers that were loaded in order to choose, and are yet to be used.
  std::shared_ptr<const SystemLayer> Chosen;
  std::shared_ptr<const OwnHeaders> Found;
};

} // namespace

llvm::Expected<Pass> runPass(const Compilation &C, const TargetArch *Device,
                             const ParseOptions &Options, Repairs &Known) {
  llvm::Expected<PassSetup> Setup = PassSetup::create(C, Device);
  if (!Setup)
    return Setup.takeError();
  llvm::Expected<Parsed> File = Runner(C, Device, *Setup, Options, Known).run();
  if (!File)
    return File.takeError();
  Session &S = *File->S;

  Pass Done;
  Done.Result.Context = &S.Clang.getASTContext();
  Done.Result.Owner = File->S;
  if (Device)
    Done.Result.Archs = {Device->Gpu};
  Done.Result.ArchBranches = S.Uses.Branches;
  Done.Dependence = S.Uses.Dependence;
  Done.HostDiffers =
      hostDiffers(S.Uses, collect(S.Roots, S.Log, Done.Result)) ||
      (File->Own && File->Own->hostDiffers());
  Done.Result.Instances = instancesOf(Options.Instances, S);
  if (Device)
    guessInstances(S, Options.GuessesIn, Done.Result);
  return Done;
}

} // namespace cudatidy
