#include "frontend/preamble/SystemHeaders.h"

#include "frontend/dialect/Prelude.h"

#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cudatidy {
namespace {

/// Each header with an error costs another attempt at the layer.
constexpr unsigned MostAttempts = 6;
/// So many units are enough to tell which headers are common.
constexpr size_t MostSurveyed = 48;

/// Macros that are meant for system headers need no trial to show it.
constexpr auto LibraryPrefixes = std::to_array<StringRef>(
    {"_", "NDEBUG", "CUDA_API_", "CCCL_", "CUB_", "THRUST_"});

/// The macro of a `-D` or `-U` flag, or nothing.
StringRef macroOf(StringRef Flag) {
  if (!Flag.consume_front("-D") && !Flag.consume_front("-U"))
    return "";
  return Flag.take_front(Flag.find_first_of("=("));
}

/// The folder of an `-I` or `-iquote` flag, or nothing.
StringRef folderOf(StringRef Flag) {
  return Flag.consume_front("-I") || Flag.consume_front("-iquote") ? Flag : "";
}

void defineLater(Session &S, ArrayRef<std::string> Flags) {
  for (const StringRef Flag : Flags)
    S.Clang.getPreprocessorOpts().Macros.emplace_back(Flag.drop_front(2),
                                                      Flag.starts_with("-U"));
}

class WriteAction : public ASTFrontendAction {
public:
  WriteAction(Session &S, const Preamble &Made) : S(S), Made(Made) {}

  TranslationUnitKind getTranslationUnitKind() override { return TU_Prefix; }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance & /*Clang*/,
                                                 StringRef /*File*/) override {
    return std::make_unique<PreambleWriter>(S, Made);
  }

private:
  Session &S;
  const Preamble &Made;
};

/// Which line of the layer's source leads to the first error.
size_t firstFaultyHeader(const Session &S) {
  if (S.Log.Errors.empty())
    return 0;
  const SourceManager &Sources = S.Clang.getSourceManager();
  for (SourceLocation Loc =
           Sources.getExpansionLoc(S.Log.Errors.front().At.Range.getBegin());
       Loc.isValid(); Loc = Sources.getIncludeLoc(Sources.getFileID(Loc)))
    if (Sources.isWrittenInMainFile(Loc))
      return Sources.getSpellingLineNumber(Loc) - 1;
  return 0;
}

/// Stores an entry even for headers with an error, so as not to try them again.
/// Its notes are the index, and then the first such header.
llvm::Error build(const Preamble &P, const PassSetup &Setup,
                  const CacheFolder &Cache, StringRef Key) {
  Session S(Setup, /*Record=*/true);
  if (P.Below)
    P.Below->attachAstTo(S);
  S.addFile(P.SourcePath, P.Source, nullptr);
  S.ShowsGcc = false;
  S.Clang.getLangOpts().CompilingPCH = true;
  S.Clang.getLangOpts().PCHInstantiateTemplates = true;
  if (llvm::Error E =
          S.begin(P.SourcePath, std::make_unique<WriteAction>(S, P)))
    return E;
  const auto Finish = HeaderIndex::record(S);
  if (llvm::Error E = S.execute())
    return E;
  std::vector<std::string> Notes;
  llvm::append_range(Notes, Finish());
  Notes.push_back(llvm::utostr(firstFaultyHeader(S)));
  Preamble::store(Cache, Key, S,
                  static_cast<PreambleWriter &>(S.Clang.getASTConsumer()).ast(),
                  Notes);
  return llvm::Error::success();
}

/// Notes each system header that the project includes, and leaves it unread.
class Guesser : public PPCallbacks {
public:
  Guesser(SourceManager &Sources, const Preamble &Base, HeaderNames &Headers)
      : Sources(Sources), Base(Base), Headers(Headers) {}

  void InclusionDirective(SourceLocation Hash, const Token & /*Keyword*/,
                          StringRef Name, bool /*IsAngled*/,
                          CharSourceRange /*NameRange*/,
                          OptionalFileEntryRef File, StringRef /*SearchPath*/,
                          StringRef /*RelativePath*/, const Module * /*Module*/,
                          bool /*ModuleImported*/,
                          SrcMgr::CharacteristicKind Kind) override {
    if (!File || !SrcMgr::isSystem(Kind) ||
        Base.Reads.contains(File->getName()) || !Seen.insert(*File).second)
      return;
    Sources.overrideFileContents(*File, llvm::MemoryBuffer::getMemBuffer(""));
    if (!Sources.isInSystemHeader(Hash))
      Headers.push_back(Name.str());
  }

private:
  SourceManager &Sources;
  const Preamble &Base;
  HeaderNames &Headers;
  llvm::DenseSet<FileEntryRef> Seen;
};

/// Only an AST action can start from a preamble.
class DirectivesAction : public ASTFrontendAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance & /*Clang*/,
                                                 StringRef /*File*/) override {
    return std::make_unique<ASTConsumer>();
  }

  void ExecuteAction() override {
    Preprocessor &PP = getCompilerInstance().getPreprocessor();
    PP.SetMacroExpansionOnlyInDirectives();
    PP.EnterMainSourceFile();
    PP.LexTokensUntilEOF();
  }
};

/// Whether \p Folder has one of \p Names. Notes in \p Reads where it looks.
bool hides(StringRef Folder, ArrayRef<StringRef> Names, Dependencies &Reads) {
  return llvm::any_of(Names, [&](StringRef Name) {
    return Reads.exists((Folder + "/" + Name.split('/').first).str()) &&
           Reads.isFile((Folder + "/" + Name).str());
  });
}

} // namespace

void SystemLayer::attachTo(Session &S) const {
  attachAstTo(S);
  defineLater(S, LaterMacros);
}

SystemHeaders::SystemHeaders(const CacheFolder &Cache, const Compilation &C,
                             const TargetArch *Device, Dependencies &Reads)
    : Cache(Cache), C(C), Device(Device), Reads(Reads) {}

bool SystemHeaders::keeps(StringRef Flag) const {
  if (const StringRef Folder = folderOf(Flag); !Folder.empty())
    return Kept.contains(Folder);
  const StringRef Macro = macroOf(Flag);
  return Macro.empty() || Kept.contains(Macro) ||
         llvm::any_of(LibraryPrefixes, [&](StringRef Prefix) {
           return Macro.starts_with(Prefix);
         });
}

Compilation SystemHeaders::withoutProject(Compilation Whole) const {
  llvm::erase_if(Whole.Line.Flags,
                 [&](StringRef Flag) { return !keeps(Flag); });
  return Whole;
}

std::vector<std::string>
SystemHeaders::macrosLeftOut(const CommandLine &Line) const {
  std::vector<std::string> Flags;
  llvm::copy_if(Line.Flags, std::back_inserter(Flags), [&](StringRef Flag) {
    return !macroOf(Flag).empty() && !keeps(Flag);
  });
  return Flags;
}

bool SystemHeaders::keepFlagsThatBearOn(const SystemLayer &Layer) {
  const size_t Before = Kept.size();
  const std::vector<StringRef> Sought = Layer.Index.sought();
  for (const StringRef Flag : C.Line.Flags) {
    if (keeps(Flag))
      continue;
    if (const StringRef Macro = macroOf(Flag); !Macro.empty()) {
      if (!Layer.Index.mentioning(Macro).empty())
        Kept.emplace(Macro);
    } else if (hides(folderOf(Flag), Sought, Reads)) {
      Kept.emplace(folderOf(Flag));
    }
  }
  if (Kept.size() == Before)
    return false;
  Shared.reset();
  Base.reset();
  return true;
}

std::shared_ptr<const SystemLayer>
SystemHeaders::get(const std::shared_ptr<const SystemLayer> &Below,
                   ArrayRef<std::string> Headers) {
  if (!Shared)
    Shared = expectedToOptional(PassSetup::create(withoutProject(C), Device));
  if (!Shared)
    return nullptr;
  const auto P = std::make_shared<SystemLayer>();
  P->Below = Below;
  P->SourcePath =
      Below ? "/cuda-tidy-builtin/headers.h" : "/cuda-tidy-builtin/base.h";
  if (!Below && C.Line.IsCuda)
    P->Source = ("#include \"" + PreludePath + "\"\n").str();
  for (const std::string &Name : Headers)
    P->Source += "#include <" + Name + ">\n";

  const std::string Key = P->keyOf(Shared->Words);
  auto Load = [&] {
    return P->load(Cache, Key, HeaderIndex::Parts + 1) ==
           Preamble::Found::Current;
  };
  bool Loaded = Load();
  if (!Loaded)
    Cache.whileLocked(Key, [&] {
      Loaded =
          Load() || (!errorToBool(build(*P, *Shared, Cache, Key)) && Load());
    });
  if (!Loaded)
    return nullptr;
  P->Index = HeaderIndex(P->Notes);
  P->LaterMacros = macrosLeftOut(C.Line);
  return P;
}

std::shared_ptr<const SystemLayer> SystemHeaders::layerOf(HeaderNames Headers) {
  for (unsigned Attempt = 0;; ++Attempt) {
    while (!Base) {
      const auto Made = get(nullptr, {});
      if (!Made)
        return nullptr;
      if (!keepFlagsThatBearOn(*Made))
        Base = Made;
    }
    if (Base->Ast.empty())
      return nullptr;
    if (Headers.empty() || Attempt == MostAttempts)
      return Base;
    auto Layer = get(Base, Headers);
    if (!Layer)
      return Base;
    if (keepFlagsThatBearOn(*Layer))
      continue;
    if (!Layer->Ast.empty())
      return Layer;
    size_t Faulty = 0;
    llvm::to_integer(Layer->Notes.back(), Faulty);
    Headers.erase(Headers.begin() + std::min(Faulty, Headers.size() - 1));
  }
}

HeaderNames SystemHeaders::guess(const PassSetup &Setup) {
  return layerOf({}) ? guess(C.Line, Setup) : HeaderNames();
}

HeaderNames SystemHeaders::guess(const CommandLine &Line,
                                 const PassSetup &Setup) {
  HeaderNames Headers;
  Session S(Setup, /*Record=*/false);
  Base->attachAstTo(S);
  defineLater(S, macrosLeftOut(Line));
  S.Clang.getPreprocessorOpts().Includes = Line.ForcedIncludes;
  if (errorToBool(S.begin(Line.File, std::make_unique<DirectivesAction>())))
    return {};
  S.Clang.getPreprocessor().addPPCallbacks(
      std::make_unique<Guesser>(S.Clang.getSourceManager(), *Base, Headers));
  consumeError(S.execute());
  return Headers;
}

HeaderNames SystemHeaders::survey(const ParseOptions &Options) {
  const std::vector<std::string> Flags = clangFlags(withoutProject(C), Device);
  std::vector<Compilation> Alike;
  for (const tooling::CompileCommand &Peer : Options.Peers)
    if (auto Unit = expectedToOptional(prepare(Peer, Options));
        Unit && clangFlags(withoutProject(*Unit), Device) == Flags)
      Alike.push_back(std::move(*Unit));
  llvm::MapVector<std::string, unsigned, llvm::StringMap<unsigned>> Users;
  const size_t Step = llvm::divideCeil(Alike.size(), MostSurveyed);
  for (size_t I = 0; Alike.size() > 1 && I < Alike.size(); I += Step)
    if (const auto Setup =
            expectedToOptional(PassSetup::create(Alike[I], Device)))
      for (const std::string &Name : guess(Alike[I].Line, *Setup))
        ++Users[Name];
  HeaderNames Common;
  for (const auto &[Name, Count] : Users)
    if (Count > 1)
      Common.push_back(Name);
  return Common;
}

HeaderNames SystemHeaders::sharedBy(const ParseOptions &Options) {
  if (Options.Peers.size() < 2 || !Options.Isolate || !layerOf({}))
    return {};
  std::vector<std::string> Inputs = {"survey",
                                     llvm::utostr(Base->Entry.Checksum)};
  for (const tooling::CompileCommand &Peer : Options.Peers)
    llvm::append_values(Inputs, Peer.Directory, Peer.Filename);
  const std::string Key = cacheKey(Inputs);
  std::optional<CacheEntry> Entry = Cache.load(Key);
  if (!Entry)
    Cache.whileLocked(Key, [&] {
      if (!Cache.load(Key))
        Cache.store(Key, {Options.Isolate([&] {
                      return llvm::join(survey(Options), "\n");
                    })});
      Entry = Cache.load(Key);
    });
  SmallVector<StringRef> Names;
  if (Entry && !Entry->Parts.empty())
    llvm::SplitString(Entry->Parts.front(), Names, "\n");
  return {Names.begin(), Names.end()};
}

} // namespace cudatidy
