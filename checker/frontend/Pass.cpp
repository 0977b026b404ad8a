#include "frontend/Pass.h"

#include "frontend/Collector.h"
#include "frontend/Instances.h"
#include "frontend/dialect/Prelude.h"
#include "frontend/dialect/RepairFinder.h"
#include "frontend/preamble/Hoisting.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/Decl.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/PreprocessorOptions.h"

using namespace clang;

namespace cudatidy {
namespace {

/// A repair may uncover code that needs another.
constexpr unsigned MostRepairRounds = 8;
constexpr llvm::StringLiteral RepairsPath = "/cuda-tidy-builtin/repairs.h";

/// Notes the declarations as Clang finishes them, instantiations included.
class RootConsumer : public ASTConsumer {
public:
  RootConsumer(std::vector<Decl *> &Roots, bool KeepsInstancesApart)
      : Roots(Roots), KeepsInstancesApart(KeepsInstancesApart) {}

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    llvm::append_range(Roots, Group);
    if (KeepsInstancesApart)
      for (const Decl *Made : Group)
        hideExternArrays(*Made);
    return true;
  }
  void HandleInterestingDecl(DeclGroupRef /*FromPrecompiled*/) override {}
  void HandleCXXStaticMemberVarInstantiation(VarDecl *Var) override {
    Roots.push_back(Var);
  }
  /// Asked only in a host pass.
  bool shouldSkipFunctionBody(Decl *D) override { return isDeviceOnly(*D); }

private:
  std::vector<Decl *> &Roots;
  bool KeepsInstancesApart;
};

class ParseAction : public ASTFrontendAction {
public:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance & /*Clang*/,
                                                 StringRef /*File*/) override {
    return std::make_unique<RootConsumer>(Roots, KeepsInstancesApart);
  }

  std::vector<Decl *> Roots;
  bool KeepsInstancesApart = false;
};

bool anyOutside(ArrayRef<SourceLocation> Sites, ArrayRef<SourceRange> Ranges) {
  return llvm::any_of(Sites, [&](SourceLocation Site) {
    return llvm::none_of(
        Ranges, [&](SourceRange Range) { return Range.fullyContains(Site); });
  });
}

/// A finished parse.
struct Parsed {
  std::shared_ptr<Session> S;
  const std::vector<Decl *> *Roots = nullptr; ///< The session owns them.
  /// How many of the preamble's headers were right to be read early.
  size_t SafeHeaders = 0;
  /// What its errors call for.
  Repairs Wanted;
};

class Runner {
public:
  Runner(const CommandLine &Line, const PassSetup &Setup,
         const ParseOptions &Options, Repairs &Known)
      : Line(Line), Setup(Setup), Options(Options), Known(Known),
        Cache(Options.CacheDir) {}

  /// Parses from as much of a preamble as leaves the result unchanged.
  llvm::Expected<Parsed> run() {
    if (Options.CacheDir.empty())
      return parse(nullptr);
    const auto Base = Preamble::get(Cache, Setup, nullptr, {});
    if (!Base || Base->Ast.empty())
      return parse(nullptr);
    if (std::optional<Parsed> Done = parseHoisted(Base))
      return std::move(*Done);
    llvm::Expected<Parsed> Done = parse(Base.get());
    // Errors of the file's own are no reason to do without a preamble later.
    if (Done && Done->S->Log.Errors.empty())
      rememberLimit();
    return Done;
  }

private:
  std::optional<Parsed>
  parseHoisted(const std::shared_ptr<const Preamble> &Base) {
    const std::vector<SystemHeader> Headers =
        guessSystemHeaders(Line, Setup, *Base);
    recallLimit(Headers, *Base);
    while (Limit > 0) {
      const auto Hoisted = Preamble::get(Cache, Setup, Base,
                                         ArrayRef(Headers).take_front(Limit));
      if (!Hoisted) {
        Recalled = Limit;
        break;
      }
      if (Hoisted->Ast.empty()) {
        Limit = std::min(Hoisted->Parsed, Limit - 1);
        continue;
      }
      std::optional<Parsed> Done = expectedToOptional(parse(Hoisted.get()));
      if (Done && Done->SafeHeaders == Limit && Done->S->Log.Errors.empty()) {
        rememberLimit();
        return Done;
      }
      // An error may come from the move, so it is confirmed without one.
      Limit = Done && Done->SafeHeaders < Limit ? Done->SafeHeaders : 0;
    }
    return std::nullopt;
  }

  /// The limit only saves failed attempts: each parse is checked all the same.
  void recallLimit(ArrayRef<SystemHeader> Headers, const Preamble &Base) {
    std::vector<std::string> Inputs = {"limit", Line.File,
                                       std::to_string(Base.Entry.Checksum)};
    for (const SystemHeader &Header : Headers)
      Inputs.push_back(Header.Path);
    LimitKey = cacheKey(Inputs);
    Limit = Headers.size();
    const std::optional<CacheEntry> Entry = Cache.load(LimitKey);
    if (size_t Stored = 0; Entry && Entry->Parts.size() == 1 &&
                           !Entry->Parts.front().getAsInteger(10, Stored))
      Limit = std::min(Limit, Stored);
    Recalled = Limit;
  }

  void rememberLimit() const {
    if (Limit != Recalled)
      Cache.store(LimitKey, {std::to_string(Limit)});
  }

  /// Parses again for as long as the errors call for new repairs.
  llvm::Expected<Parsed> parse(const Preamble *From) {
    for (;; ++RepairRounds) {
      llvm::Expected<Parsed> Done = parseOnce(From);
      if (!Done || RepairRounds == MostRepairRounds ||
          Done->S->Log.Errors.empty())
        return Done;
      const bool IsMisread = From && Done->SafeHeaders < From->Headers.size();
      if (IsMisread || !Known.merge(Done->Wanted))
        return Done;
    }
  }

  llvm::Expected<Parsed> parseOnce(const Preamble *From) const {
    const auto S = std::make_shared<Session>(Setup, Options.Reads != nullptr);
    std::vector<std::string> &Includes =
        S->Clang.getPreprocessorOpts().Includes;
    if (From)
      From->attachTo(*S);
    else if (Line.IsCuda)
      Includes.push_back(PreludePath.str());
    if (const auto Header = std::make_shared<std::string>(Known.header());
        !Header->empty()) {
      S->addFile(RepairsPath, *Header, Header);
      Includes.push_back(RepairsPath.str());
    }
    llvm::append_range(Includes, Line.ForcedIncludes);

    auto Action = std::make_unique<ParseAction>();
    Action->KeepsInstancesApart = !Options.Instances.empty();
    const std::vector<Decl *> &Roots = Action->Roots;
    if (llvm::Error E = S->begin(Line.File, std::move(Action)))
      return E;
    S->repair(Known);
    if (!Options.Instances.empty())
      S->Epilogue = [Wanted = Options.Instances,
                     &Context = S->Clang.getASTContext()] {
        return instantiationsOf(Wanted, Context);
      };
    const auto Finder = std::make_shared<RepairFinder>();
    if (!Line.IsC)
      S->Log.OnDiagnostic = std::bind_front(&RepairFinder::read, Finder);
    const auto Check = std::make_shared<HoistCheck>();
    S->Owners.push_back(Check);
    if (From && From->Base)
      Check->watch(*S, *From);
    if (llvm::Error E = S->execute())
      return E;
    Check->finish(Roots, S->Clang.getSourceManager());
    if (Line.IsCuda)
      S->Log.forgetUnusedTemplates(Roots);

    if (Options.Reads) {
      Options.Reads->merge(S->Reads);
      for (const Preamble *Layer = From; Layer; Layer = Layer->Base.get())
        Options.Reads->merge(Layer->Reads);
    }
    return Parsed{S, &Roots, Check->Safe, Finder->Found};
  }

  const CommandLine &Line;
  const PassSetup &Setup;
  const ParseOptions &Options;
  Repairs &Known;
  CacheFolder Cache;
  /// How many of the file's system headers to precompile.
  size_t Limit = 0;
  size_t Recalled = 0;
  unsigned RepairRounds = 0;
  std::string LimitKey;
};

} // namespace

llvm::Expected<Pass> runPass(const Compilation &C, const TargetArch *Device,
                             const ParseOptions &Options, Repairs &Known) {
  llvm::Expected<PassSetup> Setup = PassSetup::create(C, Device);
  if (!Setup)
    return Setup.takeError();
  llvm::Expected<Parsed> File = Runner(C.Line, *Setup, Options, Known).run();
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
      anyOutside(S.Uses.Sites, collect(*File->Roots, S.Log, Done.Result));
  Done.Result.Instances = instancesOf(Options.Instances, *Done.Result.Context);
  if (Device)
    guessInstances(S, *File->Roots, Options.GuessesIn, Done.Result);
  return Done;
}

} // namespace cudatidy
