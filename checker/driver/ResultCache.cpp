#include "driver/ResultCache.h"

#include "driver/QuietRuns.h"
#include "driver/project/Database.h"
#include "frontend/SourceFiles.h"

#include "clang/Basic/Version.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace cudatidy {
namespace {

enum Part : uint8_t { ReadsPart, ResultPart };

/// Tells this build of the program from any other. Empty if it cannot be found.
std::string programIdentity() {
  const std::string Path = sys::fs::getMainExecutable(nullptr, nullptr);
  sys::fs::file_status Status;
  if (sys::fs::status(Path, Status))
    return "";
  return formatv("{0} {1} {2} {3}", Path, Status.getSize(),
                 Status.getLastModificationTime().time_since_epoch().count(),
                 clang::getClangFullVersion());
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
  const std::string Program = programIdentity();
  const AnalysisOptions &Options = Settings.Analysing;
  if (!Settings.Parsing.CacheDir.empty() && !Program.empty() &&
      !Settings.Profile)
    Common = {"result",
              Program,
              Settings.Parsing.CudaPath,
              utostr(Settings.ListReads),
              utostr(Options.Possible),
              utostr(Options.KernelRows),
              utostr(Options.DumpTrace),
              textOf(Options.AssumedBlock),
              textOf(Options.AssumedGrid)};
}

std::string ResultCache::keyOf(const Job &Work,
                               const Config &Configured) const {
  std::vector<std::string> Inputs = Common;
  append_values(
      Inputs, Work.File, Work.Command.Directory, Configured.asText(),
      surroundingsOf(adjusted(Work.Command, Configured), Settings.Parsing),
      utostr(Work.Headers.size()), utostr(to_underlying(Work.Role)),
      join(Work.DefinedElsewhere, " "), encode(Work.Callers));
  for (const Definer &Other : Work.Definers)
    append_values(Inputs, Other.Command.Directory,
                  join(Other.Command.CommandLine, StringRef("\0", 1)),
                  join(Other.Functions, " "));
  for (const DeclaredLaunch &Launch : Configured.Own.Launches)
    Inputs.push_back(sourceText(Launch.At.File));
  append_range(Inputs, concat<const std::string>(Work.Headers,
                                                 Work.Command.CommandLine));
  return cacheKey(Inputs);
}

std::optional<UnitResult> ResultCache::find(const Job &Work,
                                            const Config &Configured) {
  const std::optional<CacheEntry> Entry =
      Common.empty() ? std::nullopt : Folder.load(keyOf(Work, Configured));
  if (!Entry || Entry->Parts.size() != ResultPart + 1 ||
      !Dependencies::deserialize(Entry->Parts[ReadsPart]).agreeWith(Now))
    return std::nullopt;
  return decode(Entry->Parts[ResultPart]);
}

UnitResult ResultCache::check(const Job &Work, const Config &Configured) const {
  const std::string Key = Common.empty() ? "" : keyOf(Work, Configured);
  Dependencies Reads;
  CheckSettings Recording = Settings;
  Recording.Parsing.Reads = &Reads;
  std::vector<std::string> Setting = Common;
  Setting.push_back(Configured.asText());
  QuietRuns Quiet(Folder, Setting);
  if (!Key.empty())
    Recording.Analysing.Quiet = &Quiet;
  UnitResult Result = checkUnit(Work, Configured, Recording);
  if (Settings.ListReads)
    Result.Reads = Reads.files();
  noteFilesToEdit(Reads, Result);
  Quiet.save();
  // A unit that could not be started has not said what it needs.
  if (Result.Parsed && !Key.empty())
    Folder.store(Key, {Reads.serialize(), encode(Result)});
  return Result;
}

} // namespace cudatidy
