#include "frontend/preamble/Preamble.h"

#include "frontend/Collector.h"

#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Serialization/ASTReader.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cudatidy {
namespace {

enum Part : uint8_t { ReadsPart, MacrosPart, AstPart, FirstNote };

std::string astPath(const Preamble &P) { return P.SourcePath + ".pch"; }

/// A redeclaration that only nvcc accepts is invalid, and stands apart. In
/// C++20 a parse that loads it takes it for the function, and drops each use of
/// that.
void removeInvalidFunctions(DeclContext &Scope) {
  for (Decl *Member : llvm::to_vector(Scope.noload_decls()))
    if (isa<NamespaceDecl, LinkageSpecDecl>(Member))
      removeInvalidFunctions(*cast<DeclContext>(Member));
    else if (isa<FunctionDecl>(Member) && Member->isInvalidDecl())
      Scope.removeDecl(Member);
}

} // namespace

SourceLocation::UIntTy locationShiftOf(const serialization::ModuleFile &Layer) {
  // The first two offsets of every parse are reserved, and are not written.
  return Layer.SLocEntryBaseOffset - 2;
}

/// Whether any value matters, and then the steps.
std::string serialize(const ArchDependence &Dependence) {
  std::string Text = Dependence.OnValue ? "*" : "";
  for (const uint64_t Step : Dependence.Steps)
    Text += " " + llvm::utostr(Step);
  return Text;
}

ArchDependence deserializeDependence(StringRef Text) {
  ArchDependence Dependence = {.OnValue = Text.starts_with("*")};
  for (const StringRef Word : llvm::split(Text, ' '))
    if (uint64_t Step = 0; !Word.getAsInteger(10, Step))
      Dependence.Steps.insert(Step);
  return Dependence;
}

std::string Preamble::keyOf(std::vector<std::string> Inputs) const {
  // A layer refers to the one below by offsets, so it needs those very bytes.
  llvm::append_values(Inputs, SourcePath, Source,
                      Below ? llvm::utostr(Below->Entry.Checksum)
                            : programIdentity());
  return cacheKey(Inputs);
}

Preamble::Found Preamble::load(const CacheFolder &Cache, StringRef Key,
                               size_t NoteCount) {
  std::optional<CacheEntry> Stored = Cache.load(Key);
  if (!Stored || Stored->Parts.size() != FirstNote + NoteCount)
    return Found::Nothing;
  Reads = Dependencies::deserialize(Stored->Parts[ReadsPart]);
  if (!Reads.areCurrent())
    return Found::Stale;
  Entry = std::move(*Stored);
  for (const StringRef Line : llvm::split(Entry.Parts[MacrosPart], '\n'))
    if (const auto [Name, Rest] = Line.split(' '); !Name.empty())
      Macros[Name.str()] = deserializeDependence(Rest);
  Ast = Entry.Parts[AstPart];
  Notes = ArrayRef(Entry.Parts).drop_front(FirstNote);
  return Found::Current;
}

void Preamble::store(const CacheFolder &Cache, StringRef Key, const Session &S,
                     StringRef Ast, ArrayRef<std::string> Notes) {
  std::string Macros;
  for (const auto &[Name, Dependence] : S.Uses.Macros)
    Macros += Name + ' ' + serialize(Dependence) + '\n';
  const std::string Reads = S.Reads.serialize();
  std::vector<StringRef> Parts = {Reads, Macros, Ast};
  llvm::append_range(Parts, Notes);
  Cache.store(Key, Parts);
}

void Preamble::attachAstTo(Session &S) const {
  for (const Preamble *Layer = this; Layer; Layer = Layer->Below.get()) {
    S.addFile(Layer->SourcePath, Layer->Source, shared_from_this());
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

serialization::ModuleFile &Preamble::loadedIn(Session &S) const {
  return *llvm::find_if(S.Clang.getASTReader()->getModuleManager(),
                        [&](const serialization::ModuleFile &File) {
                          return File.FileName == astPath(*this);
                        });
}

PreambleWriter::PreambleWriter(Session &S, const Preamble &Made)
    : PCHGenerator(S.Clang.getPreprocessor(), S.Clang.getModuleCache(),
                   astPath(Made), /*isysroot=*/"",
                   std::make_shared<PCHBuffer>(), S.Clang.getCodeGenOpts(), {},
                   /*AllowASTWithErrors=*/false, /*IncludeTimestamps=*/false),
      S(S) {}

void PreambleWriter::HandleCXXImplicitFunctionInstantiation(
    FunctionDecl *Queued) {
  S.Bodies.reconsider(*Queued, S.Clang.getSema());
}

void PreambleWriter::HandleTranslationUnit(ASTContext &Context) {
  // The next parse starts with the macros that a system header sees.
  const SourceManager &Sources = Context.getSourceManager();
  getPreprocessor().getPPCallbacks()->FileChanged(
      Sources.getLocForEndOfFile(Sources.getMainFileID()),
      PPCallbacks::SystemHeaderPragma, SrcMgr::C_System);
  removeInvalidFunctions(*Context.getTranslationUnitDecl());
  PCHGenerator::HandleTranslationUnit(Context);
}

bool PreambleWriter::shouldSkipFunctionBody(Decl *D) {
  return isDeviceOnly(*D);
}

StringRef PreambleWriter::ast() const {
  return {getPCH().data(), isComplete() ? getPCH().size() : 0};
}

} // namespace cudatidy
