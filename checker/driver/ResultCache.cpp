#include "driver/ResultCache.h"

#include "driver/QuietRuns.h"
#include "driver/project/Database.h"
#include "frontend/SourceFiles.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace cudatidy {
namespace {

enum Part : uint8_t { ReadsPart, OutsidePart, ResultPart };

/// The files outside \p Home that are reached from inside it, as through `..`.
/// Findings name them by their real paths, which a move does change.
std::vector<std::string> filesOutside(const Checkout &Home,
                                      const Dependencies &Reads) {
  std::vector<std::string> Pairs;
  for (const std::string &Path : Reads.files())
    if (isUnder(Path, Home.Root))
      if (std::string Real = realPath(Path); !isUnder(Real, Home.Root))
        append_values(Pairs, Home.portable(Path), Real);
  return Pairs;
}

bool areInPlace(StringRef Pairs, const Checkout &Home) {
  for (StringRef Path, Real; !Pairs.empty();) {
    std::tie(Path, Pairs) = Pairs.split('\0');
    std::tie(Real, Pairs) = Pairs.split('\0');
    if (realPath(Home.local(Path)) != Real)
      return false;
  }
  return true;
}

std::string textOf(const std::optional<std::array<int64_t, 3>> &Extents) {
  return Extents
             ? formatv("{0:$[,]}", make_range(Extents->begin(), Extents->end()))
                   .str()
             : "";
}

void noteFilesToEdit(const Dependencies &Reads, UnitResult &Result) {
  std::set<std::string> Edited;
  for (const Finding &F : Result.Findings)
    for (const Edit &Change : F.Fix)
      Edited.insert(Change.File);
  if (Edited.empty())
    return;
  for (const std::string &Path : Reads.files())
    if (const std::string Real = realPath(Path); Edited.contains(Real))
      Result.ToEdit.emplace_back(Real, Reads.checksumOf(Path));
}

} // namespace

ResultCache::ResultCache(const CheckSettings &Settings)
    : Settings(Settings), Folder(Settings.Parsing.CacheDir) {
  const AnalysisOptions &Options = Settings.Analysing;
  if (!Settings.Parsing.CacheDir.empty() && !Settings.Profile &&
      !programIdentity().empty())
    Common = {"result",
              programIdentity(),
              Settings.Parsing.CudaPath,
              utostr(Settings.ListReads),
              utostr(Options.Possible),
              utostr(Options.KernelRows),
              utostr(Options.DumpTrace),
              textOf(Options.AssumedBlock),
              textOf(Options.AssumedGrid)};
}

std::string ResultCache::keyOf(const Job &Work, const Config &Configured,
                               const Checkout &Home) const {
  std::vector<std::string> Inputs = Common;
  append_values(
      Inputs, Work.File, Work.Command.Directory, Configured.asText(),
      surroundingsOf(adjusted(Work.Command, Configured), Settings.Parsing),
      utostr(Work.Headers.size()), utostr(to_underlying(Work.Role)),
      join(Work.DefinedElsewhere, " "));
  for (const Definer &Other : Work.Definers)
    append_values(Inputs, Other.Command.Directory,
                  join(Other.Command.CommandLine, StringRef("\0", 1)),
                  join(Other.Functions, " "));
  for (const DeclaredLaunch &Launch : Configured.Own.Launches)
    Inputs.push_back(sourceText(Launch.At.File));
  append_range(Inputs, concat<const std::string>(Work.Headers,
                                                 Work.Command.CommandLine));
  for (std::string &Input : Inputs)
    Input = Home.portable(Input);
  // The analysis matches this pattern against whole paths.
  const std::string Excluded = Configured.ExcludeHeaderFilterRegex.value_or("");
  append_values(
      Inputs, encode(Work.Callers, &Home),
      utostr(!Excluded.empty() && Regex(Excluded).match(Home.Root + "/")));
  return cacheKey(Inputs);
}

std::optional<UnitResult> ResultCache::find(const Job &Work,
                                            const Config &Configured) {
  if (Common.empty())
    return std::nullopt;
  const Checkout Home = Checkout::of(Work.File);
  const std::optional<CacheEntry> Entry =
      Folder.load(keyOf(Work, Configured, Home));
  if (!Entry || Entry->Parts.size() != ResultPart + 1 ||
      !Dependencies::deserialize(Home.local(Entry->Parts[ReadsPart]))
           .agreeWith(Now) ||
      !areInPlace(Entry->Parts[OutsidePart], Home))
    return std::nullopt;
  return decode(Entry->Parts[ResultPart], &Home);
}

UnitResult ResultCache::check(const Job &Work, const Config &Configured) const {
  const Checkout Home = Checkout::of(Work.File);
  const std::string Key = Common.empty() ? "" : keyOf(Work, Configured, Home);
  Dependencies Reads;
  CheckSettings Recording = Settings;
  Recording.Parsing.Reads = &Reads;
  std::vector<std::string> Setting = Common;
  Setting.push_back(Configured.asText());
  QuietRuns Quiet(Folder, Setting, Home);
  if (!Key.empty())
    Recording.Analysing.Quiet = &Quiet;
  UnitResult Result = checkUnit(Work, Configured, Recording);
  if (Settings.ListReads)
    Result.Reads = Reads.files();
  noteFilesToEdit(Reads, Result);
  Quiet.save();
  // A unit that could not be started has not said what it needs.
  if (Result.Parsed && !Key.empty())
    Folder.store(Key, {Home.portable(Reads.serialize()),
                       join(filesOutside(Home, Reads), StringRef("\0", 1)),
                       encode(Result, &Home)});
  return Result;
}

} // namespace cudatidy
