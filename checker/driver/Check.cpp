#include "driver/Check.h"

#include "driver/Importer.h"
#include "driver/ParseProblems.h"
#include "driver/Signals.h"
#include "driver/project/Inference.h"
#include "evaluator/library/Library.h"
#include "frontend/SourceFiles.h"
#include "frontend/command/CommandLine.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/FileSystem.h"

using namespace clang;

namespace cudatidy {
namespace {

using Clock = std::chrono::steady_clock;

bool includes(const View &V, StringRef Header) {
  const SourceManager &Sources = V.Context->getSourceManager();
  const OptionalFileEntryRef Entry =
      Sources.getFileManager().getOptionalFileRef(Header);
  const FileID File = Entry ? Sources.translateFile(*Entry) : FileID();
  return File.isValid() &&
         V.place(Sources.getLocForStartOfFile(File)).isUserCode();
}

std::map<std::string, size_t> definersByName(const Job &Work) {
  std::map<std::string, size_t> Numbers;
  for (const auto [Number, Other] : llvm::enumerate(Work.Definers))
    for (const std::string &Name : Other.Functions)
      Numbers[Name] = Number;
  return Numbers;
}

/// Tells the findings' recipes how nvcc would compile their unit.
void completeRecipes(std::vector<Finding> &Findings, const Job &Work,
                     const Config &Configured) {
  auto IsOfKernel = [](const Finding &F) {
    return !F.Shown.Launched.Kernel.empty();
  };
  if (llvm::none_of(Findings, IsOfKernel))
    return;
  const std::optional<CommandLine> Line = llvm::expectedToOptional(
      readCommandLine(adjusted(Work.Command, Configured)));
  if (!Line)
    return;
  // Clang allows what these two turn on.
  std::vector<std::string> Flags = {"--expt-relaxed-constexpr",
                                    "--extended-lambda"};
  if (StringRef Standard = Line->Standard; !Standard.empty())
    Flags.push_back(("-std=c" + Standard.substr(Standard.find('+'))).str());
  if (Line->Relocatable)
    Flags.emplace_back("-rdc=true");
  llvm::copy_if(Line->Flags, std::back_inserter(Flags), [](StringRef Flag) {
    return Flag.starts_with("-D") || Flag.starts_with("-U");
  });
  for (const std::string &Folder : Line->IncludeDirs)
    Flags.push_back("-I" + Folder);
  for (const std::string &Header : Line->ForcedIncludes)
    llvm::append_values(Flags, "-include", Header);
  for (Finding &F : llvm::make_filter_range(Findings, IsOfKernel)) {
    F.Shown.Rerun.Source = Work.File;
    llvm::append_range(F.Shown.Rerun.Flags, Flags);
  }
}

} // namespace

tooling::CompileCommand adjusted(tooling::CompileCommand Command,
                                 const Config &Configured) {
  const Config::ArgList None;
  const Config::ArgList Removed = Configured.RemovedArgs.value_or(None);
  Config::ArgList Before = Configured.ExtraArgsBefore.value_or(None);
  llvm::append_range(
      Before, llvm::map_range(Configured.Own.IncludeFolders, includeFlag));
  const Config::ArgList After = Configured.ExtraArgs.value_or(None);
  std::vector<std::string> &Words = Command.CommandLine;
  llvm::erase_if(Words, [&](const std::string &Word) {
    return llvm::is_contained(Removed, Word);
  });
  // The compiler need not be the first word: a launcher may come before it.
  const auto FirstFlag = llvm::find_if(Words, [](StringRef Word) {
    return Word.starts_with("-") || Word.starts_with("@");
  });
  Words.insert(FirstFlag, Before.begin(), Before.end());
  Words.insert(llvm::find(Words, "--"), After.begin(), After.end());
  return Command;
}

UnitResult checkUnit(const Job &Work, const Config &Configured,
                     const CheckSettings &Settings) {
  if (!sourceFileSystem()->exists(Work.File))
    return notChecked(Work.File,
                      llvm::sys::fs::exists(Work.Command.Directory)
                          ? "the file does not exist"
                          : "neither the file nor its command's folder exists, "
                            "so the database is from another machine or place; "
                            "configure the project here");
  const auto Started = Clock::now();
  const Activity Parsing("parsing it");
  ParseOptions ForAnyUnit = Settings.Parsing;
  ForAnyUnit.ReadsBody = [](const FunctionDecl &Function) {
    return isWorthEntering(Function, /*OnDevice=*/false);
  };
  ForAnyUnit.ExpectsEdits &= !Work.OnlyAsCaller;
  ParseOptions ToParse = ForAnyUnit;
  ToParse.Instances = Configured.Own.instances();
  ToParse.GuessesIn = Work.Headers;
  ToParse.GuessesIn.push_back(Work.File);
  Expected<Unit> Parsed =
      parseUnit(adjusted(Work.Command, Configured), ToParse);
  if (!Parsed)
    return notChecked(Work.File, toString(Parsed.takeError()));

  const auto ParsedAt = Clock::now();
  const Activity Analysing("analysing it");
  AnalysisOptions Options = Settings.Analysing;
  Options.Budget = Configured.Own.Budget.value_or(1);
  Options.ExcludedHeaders = Configured.ExcludeHeaderFilterRegex.value_or("");
  Options.Declared = Configured.Own.Launches;
  Options.Described = Configured.Own.Functions;
  Options.Ranges = Configured.Own.Ranges;
  const auto ParseDefiner = [&](size_t Number) {
    return llvm::expectedToOptional(parseUnit(
        adjusted(Work.Definers[Number].Command, Configured), ForAnyUnit));
  };
  auto Imports = std::make_unique<Importer>(definersByName(Work), ParseDefiner);
  Options.Imports = Work.Definers.empty() ? nullptr : Imports.get();
  Options.Callers = Work.Callers;
  Options.DefinedElsewhere = Work.DefinedElsewhere;
  for (const auto &[Key, Set] : Configured.CheckOptions)
    Options.CheckOptions[Key] = Set.Value;
  Analysis Done =
      analyse(*Parsed, enabledRules(Configured, Settings.Rules), Options);

  UnitResult Result = {std::move(Done.Findings), {},
                       std::move(Done.Gaps),     Done.Seen,
                       std::move(Done.Rows),     std::move(Done.Calls),
                       std::move(Done.Matched)};
  Result.Instantiated = std::move(Done.Instantiated);
  Result.Trace = std::move(Done.Trace);
  Result.Parsed = true;
  dropUncertain(*Parsed, Result.Findings);
  completeRecipes(Result.Findings, Work, Configured);
  Result.NeedsIncluder = needsIncluder(Work, Done.Unexplained);
  if (!Result.NeedsIncluder)
    Result.Missing = missingHeaders(Work, Done.Unexplained);
  // Whatever else is wrong may follow from a missing header.
  if (!Result.NeedsIncluder && Result.Missing.empty())
    Result.Problems = parseProblems(Work, *Parsed, Done.Unexplained);
  if (Settings.Profile)
    Result.Time = {ParsedAt - Started, Clock::now() - ParsedAt};
  for (const std::string &Header : Work.Headers)
    if (!Result.NeedsIncluder &&
        llvm::any_of(viewsOf(*Parsed),
                     [&](const View *V) { return includes(*V, Header); }))
      Result.Headers.push_back(Header);
  // The worker is about to end, and taking an AST apart takes long.
  llvm::BuryPointer(std::make_unique<Unit>(std::move(*Parsed)));
  llvm::BuryPointer(std::move(Imports));
  return Result;
}

} // namespace cudatidy
