#include "frontend/preamble/Preamble.h"

#include "frontend/Collector.h"
#include "frontend/dialect/Prelude.h"
#include "frontend/preamble/MacroUses.h"

#include "clang/Basic/Version.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Serialization/ASTWriter.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cudatidy {
namespace {

/// Raise this when an entry's layout changes, or what the dialect makes of a
/// system header.
constexpr llvm::StringLiteral Format = "preamble 3";
enum Part : uint8_t { ReadsPart, ParsedPart, MacrosPart, UsesPart, AstPart };

constexpr llvm::StringLiteral BaseSource = "/cuda-tidy-builtin/base.h";
constexpr llvm::StringLiteral HeadersSource = "/cuda-tidy-builtin/headers.h";

StringRef sourcePath(const Preamble &P) {
  return P.Base ? HeadersSource : BaseSource;
}

std::string astPath(const Preamble &P) { return sourcePath(P).str() + ".pch"; }

class Writer : public PCHGenerator {
public:
  using PCHGenerator::PCHGenerator;

  bool shouldSkipFunctionBody(Decl *D) override { return isDeviceOnly(*D); }
};

class WriteAction : public ASTFrontendAction {
public:
  explicit WriteAction(std::shared_ptr<PCHBuffer> Output)
      : Output(std::move(Output)) {}

  TranslationUnitKind getTranslationUnitKind() override { return TU_Prefix; }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Clang,
                                                 StringRef File) override {
    return std::make_unique<Writer>(
        Clang.getPreprocessor(), Clang.getModuleCache(), File.str() + ".pch",
        /*isysroot=*/"", Output, Clang.getCodeGenOpts(),
        ArrayRef<std::shared_ptr<ModuleFileExtension>>(),
        /*AllowASTWithErrors=*/false, /*IncludeTimestamps=*/false);
  }

private:
  std::shared_ptr<PCHBuffer> Output;
};

/// A line for each macro: its name, whether any value matters, and the steps.
std::string serialize(const ArchMacros &Macros) {
  std::string Text;
  for (const auto &[Name, Dependence] : Macros) {
    Text += Name + (Dependence.OnValue ? " *" : "");
    for (const uint64_t Step : Dependence.Steps)
      Text += " " + llvm::utostr(Step);
    Text += '\n';
  }
  return Text;
}

ArchMacros deserialize(StringRef Text) {
  ArchMacros Macros;
  for (const StringRef Line : llvm::split(Text, '\n')) {
    const auto [Name, Rest] = Line.split(' ');
    if (Name.empty())
      continue;
    ArchDependence &Dependence = Macros[Name.str()];
    Dependence.OnValue = Rest.starts_with("*");
    for (const StringRef Word : llvm::split(Rest, ' '))
      if (uint64_t Step = 0; !Word.getAsInteger(10, Step))
        Dependence.Steps.insert(Step);
  }
  return Macros;
}

std::string keyOf(const Preamble &P, const PassSetup &Setup) {
  // A layer refers to its base by offsets, so it needs those very bytes.
  if (P.Base)
    return cacheKey({llvm::utostr(P.Base->Entry.Checksum), P.Source});
  std::vector<std::string> Inputs = Setup.Words;
  Inputs.insert(Inputs.end(), {Format.str(), getClangFullVersion(), P.Source});
  for (const BuiltinHeader &Header : builtinHeaders())
    Inputs.push_back(Header.Text.str());
  return cacheKey(Inputs);
}

bool load(Preamble &P, const CacheFolder &Cache, StringRef Key) {
  std::optional<CacheEntry> Entry = Cache.load(Key);
  if (!Entry || Entry->Parts.size() != AstPart + 1)
    return false;
  P.Reads = Dependencies::deserialize(Entry->Parts[ReadsPart]);
  if (!P.Reads.areCurrent() ||
      Entry->Parts[ParsedPart].getAsInteger(10, P.Parsed))
    return false;
  P.Macros = deserialize(Entry->Parts[MacrosPart]);
  P.MacroUses = Entry->Parts[UsesPart];
  P.Ast = Entry->Parts[AstPart];
  P.Entry = std::move(*Entry);
  return true;
}

/// Stores an entry even for headers with an error, so as not to try them again.
llvm::Error build(const Preamble &P, const PassSetup &Setup,
                  const CacheFolder &Cache, StringRef Key) {
  std::string MacroUses;
  Session S(Setup, /*Record=*/true);
  if (P.Base)
    P.Base->attachTo(S);
  S.addFile(sourcePath(P), P.Source, nullptr);
  S.Clang.getLangOpts().CompilingPCH = true;
  S.Clang.getLangOpts().PCHInstantiateTemplates = true;
  const auto Output = std::make_shared<PCHBuffer>();
  if (llvm::Error E =
          S.begin(sourcePath(P), std::make_unique<WriteAction>(Output)))
    return E;
  if (P.Base)
    recordMacroUses(S, MacroUses);
  if (llvm::Error E = S.execute())
    return E;

  size_t Parsed = 0;
  if (!S.Log.Errors.empty())
    Parsed = Preamble::headerAt(S.Log.Errors.front().At.Range.getBegin(),
                                S.Clang.getSourceManager())
                 .value_or(0);
  const StringRef Ast(Output->Data.data(),
                      Output->IsComplete ? Output->Data.size() : 0);
  Cache.store(Key, {S.Reads.serialize(), llvm::utostr(Parsed),
                    serialize(S.Uses.Macros), MacroUses, Ast});
  return llvm::Error::success();
}

} // namespace

std::shared_ptr<const Preamble>
Preamble::get(const CacheFolder &Cache, const PassSetup &Setup,
              std::shared_ptr<const Preamble> Base,
              ArrayRef<SystemHeader> Headers) {
  const auto P = std::make_shared<Preamble>();
  P->Base = std::move(Base);
  P->Headers = Headers;
  if (!P->Base && Setup.IsCuda)
    P->Source = ("#include \"" + PreludePath + "\"\n").str();
  for (const SystemHeader &Header : Headers)
    P->Source += "#include <" + Header.Name + ">\n";

  const std::string Key = keyOf(*P, Setup);
  bool Loaded = load(*P, Cache, Key);
  if (!Loaded)
    Cache.whileLocked(Key, [&] {
      Loaded =
          load(*P, Cache, Key) ||
          (!errorToBool(build(*P, Setup, Cache, Key)) && load(*P, Cache, Key));
    });
  return Loaded ? P : nullptr;
}

void Preamble::attachTo(Session &S) const {
  for (const Preamble *Layer = this; Layer; Layer = Layer->Base.get()) {
    S.addFile(sourcePath(*Layer), Layer->Source, shared_from_this());
    S.addFile(astPath(*Layer), Layer->Ast, nullptr);
  }
  S.Uses.Macros = Macros;
  PreprocessorOptions &Options = S.Clang.getPreprocessorOpts();
  Options.ImplicitPCHInclude = astPath(*this);
  // `Reads` has been checked, by content. Clang would go by time stamps.
  Options.DisablePCHOrModuleValidation = DisableValidationForModuleKind::PCH;
  // The preamble has them, as its headers left them.
  Options.Macros.clear();
}

std::optional<size_t> Preamble::headerAt(SourceLocation Loc,
                                         const SourceManager &Sources) {
  for (Loc = Sources.getExpansionLoc(Loc); Loc.isValid();
       Loc = Sources.getIncludeLoc(Sources.getFileID(Loc)))
    if (Sources.getFilename(Loc) == HeadersSource)
      return Sources.getSpellingLineNumber(Loc) - 1;
  return std::nullopt;
}

} // namespace cudatidy
