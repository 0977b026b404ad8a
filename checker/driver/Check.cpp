#include "driver/Check.h"

#include "driver/MissingHeaders.h"
#include "driver/Signals.h"
#include "driver/project/Inference.h"
#include "findings/Reporter.h"
#include "findings/Wording.h"
#include "frontend/SourceFiles.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Decl.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/BuryPointer.h"

#include <set>

using namespace clang;

namespace cudatidy {
namespace {

using Clock = std::chrono::steady_clock;

/// Later errors mostly follow from the first ones.
constexpr size_t MostErrorsShown = 10;

std::vector<const View *> viewsOf(const Unit &U) {
  std::vector<const View *> Views;
  Views.reserve(U.Devices.size() + 1);
  for (const View &V : U.Devices)
    Views.push_back(&V);
  if (U.SeparateHost)
    Views.push_back(U.SeparateHost.get());
  return Views;
}

bool includes(const View &V, StringRef Header) {
  const SourceManager &Sources = V.Context->getSourceManager();
  const OptionalFileEntryRef Entry =
      Sources.getFileManager().getOptionalFileRef(Header);
  const FileID File = Entry ? Sources.translateFile(*Entry) : FileID();
  return File.isValid() &&
         V.place(Sources.getLocForStartOfFile(File)).isUserCode();
}

bool holdsAny(const View &V, const FunctionDecl &Function,
              ArrayRef<ParseError> Errors) {
  const Location Begin = locate(V.place(Function.getBeginLoc()));
  const Location End = locate(V.place(Function.getEndLoc()));
  return llvm::any_of(Errors, [&](const ParseError &Error) {
    const Location At = locate(Error.At);
    return At.File == Begin.File && Begin.Line <= At.Line &&
           At.Line <= End.Line;
  });
}

/// Names the functions that did not parse, once for all their instantiations.
void addBrokenFunctions(const View &V, ArrayRef<ParseError> Unexplained,
                        std::set<Problem> &Problems) {
  for (const FunctionDecl *Function : V.Broken) {
    const bool Explained = holdsAny(V, *Function, V.Errors) &&
                           !holdsAny(V, *Function, Unexplained);
    if (Explained || !Place::of(*Function).isUserCode())
      continue;
    const FunctionDecl *Pattern = Function->getTemplateInstantiationPattern();
    Location At = locate(Place::of(*Function));
    At.SourceLine.clear();
    Problems.insert(
        {At, "'" + (Pattern ? Pattern : Function)->getQualifiedNameAsString() +
                 "' was not checked, because it could not be parsed"});
  }
}

std::vector<Problem> parseProblems(const Job &Work, const Unit &U,
                                   ArrayRef<ParseError> Unexplained) {
  if (Unexplained.empty())
    return {};
  std::vector<Problem> Missing;
  // Whatever else is wrong may follow from a missing header.
  for (const ParseError &Error : Unexplained)
    if (Error.DiagnosticId == diag::err_pp_file_not_found) {
      const StringRef Name =
          StringRef(Error.Message).split('\'').second.rsplit('\'').first;
      Missing.push_back({{}, describeMissing(Name)});
    }
  if (!Missing.empty()) {
    Missing.push_back(
        {{Work.File}, "not fully checked, because a header is missing"});
    return Missing;
  }
  std::set<Problem> Errors;
  std::vector<Problem> Problems;
  for (const ParseError &Error : Unexplained) {
    const Problem Next = {Error.At.isValid() ? locate(Error.At)
                                             : Location{Work.File},
                          Error.Message};
    if (Errors.insert(Next).second && Errors.size() <= MostErrorsShown)
      Problems.push_back(Next);
  }
  std::set<Problem> Functions;
  for (const View *V : viewsOf(U))
    addBrokenFunctions(*V, Unexplained, Functions);
  llvm::append_range(Problems, Functions);
  Problems.push_back({{Work.File},
                      "not fully checked, because of " +
                          counted(Errors.size(), "parse error")});
  return Problems;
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
    return notChecked(Work.File, "the file does not exist");
  const auto Started = Clock::now();
  const Activity Parsing("parsing it");
  Expected<Unit> Parsed =
      parseUnit(adjusted(Work.Command, Configured), Settings.Parsing);
  if (!Parsed)
    return notChecked(Work.File, toString(Parsed.takeError()));

  const auto ParsedAt = Clock::now();
  const Activity Analysing("analysing it");
  AnalysisOptions Options = Settings.Analysing;
  Options.Budget = Configured.Own.Budget.value_or(1);
  Options.Declared = Configured.Own.Launches;
  Options.Callers = Work.Callers;
  Options.DefinedElsewhere = Work.DefinedElsewhere;
  for (const auto &[Key, Set] : Configured.CheckOptions)
    Options.CheckOptions[Key] = Set.Value;
  Analysis Done =
      analyse(*Parsed, enabledRules(Configured, Settings.Rules), Options);

  UnitResult Result = {
      std::move(Done.Findings), parseProblems(Work, *Parsed, Done.Unexplained),
      std::move(Done.Gaps),     Done.Seen,
      std::move(Done.Rows),     std::move(Done.Calls),
      std::move(Done.Matched)};
  Result.Parsed = true;
  if (Settings.Profile)
    Result.Time = {ParsedAt - Started, Clock::now() - ParsedAt};
  for (const std::string &Header : Work.Headers)
    if (llvm::any_of(viewsOf(*Parsed),
                     [&](const View *V) { return includes(*V, Header); }))
      Result.Headers.push_back(Header);
  // The worker is about to end, and taking an AST apart takes long.
  llvm::BuryPointer(std::make_unique<Unit>(std::move(*Parsed)));
  return Result;
}

} // namespace cudatidy
