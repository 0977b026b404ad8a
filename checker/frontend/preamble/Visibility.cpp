#include "frontend/preamble/Visibility.h"

#include "frontend/Collector.h"

#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"
#include "clang/Serialization/ModuleFile.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cudatidy {
namespace {

/// Walks until it meets a hidden declaration.
class Names : public ConstDynamicRecursiveASTVisitor {
public:
  Names(Visibility &Files, bool ByPlace) : Files(Files), ByPlace(ByPlace) {}

  bool VisitDeclRefExpr(const DeclRefExpr *E) override {
    return use(E->getFoundDecl(), E->getLocation());
  }
  bool VisitMemberExpr(const MemberExpr *E) override {
    return use(E->getMemberDecl(), E->getMemberLoc());
  }
  bool VisitCXXConstructExpr(const CXXConstructExpr *E) override {
    return use(E->getConstructor(), E->getLocation());
  }
  bool VisitTagTypeLoc(TagTypeLoc T) override {
    return use(T.getDecl(), T.getNameLoc());
  }
  bool VisitTypedefTypeLoc(TypedefTypeLoc T) override {
    return use(T.getDecl(), T.getNameLoc());
  }
  bool VisitUsingTypeLoc(UsingTypeLoc T) override {
    return use(T.getDecl(), T.getNameLoc());
  }
  bool
  VisitTemplateSpecializationTypeLoc(TemplateSpecializationTypeLoc T) override {
    return use(T.getTypePtr()->getTemplateName().getAsTemplateDecl(),
               T.getTemplateNameLoc());
  }
  bool VisitUsingDecl(const UsingDecl *D) override {
    return D->shadows().empty() ||
           llvm::any_of(D->shadows(), [&](const UsingShadowDecl *Each) {
             return use(Each->getTargetDecl(), D->getLocation());
           });
  }
  /// The project's own function must not turn into the library's.
  bool VisitDeclaratorDecl(const DeclaratorDecl *D) override {
    return !D->getPreviousDecl() ||
           use(D->getCanonicalDecl(), D->getLocation());
  }

private:
  bool use(const Decl *D, SourceLocation Loc) {
    if (const auto *Function = dyn_cast_if_present<FunctionDecl>(D);
        Function && Function->getPrimaryTemplate())
      D = Function->getPrimaryTemplate();
    return !D || !Files.hides(*D, ByPlace ? Loc : SourceLocation());
  }

  Visibility &Files;
  bool ByPlace;
};

} // namespace

Visibility::Visibility(Session &S, const SystemLayer &Layer, StringRef Saved)
    : S(S), Sources(S.Clang.getSourceManager()), Index(Layer.Index),
      Shift(locationShiftOf(Layer.loadedIn(S))), States(Saved) {
  const std::vector<StringRef> Paths = Index.paths();
  for (const auto [Number, Spellings] : llvm::enumerate(Paths))
    for (const StringRef Path : llvm::split(Spellings, '\n'))
      Numbers[Path] = Number;
  States.resize(Paths.size(), Hidden);
  ShownAt.resize(Paths.size());
  StillHidden = States.size() - llvm::count(States, Shown);
}

Visibility &Visibility::watch(Session &S, const SystemLayer &Layer,
                              StringRef Saved) {
  auto Watcher = std::make_unique<Visibility>(S, Layer, Saved);
  Visibility &Files = *Watcher;
  S.Clang.getPreprocessor().addPPCallbacks(std::move(Watcher));
  S.IsHidden = [&Files](const Decl &D) { return Files.hides(D); };
  return Files;
}

void Visibility::misread() {
  Found = Verdict::Misread;
  S.IsInVain = true;
}

bool Visibility::hides(SourceLocation Loc, SourceLocation At) {
  if (Loc.isInvalid() || !Sources.isLoadedSourceLocation(Loc))
    return false;
  const SourceLocation Start = Sources.getLocForStartOfFile(
      Sources.getFileID(Sources.getExpansionLoc(Loc)));
  const std::optional<uint32_t> File =
      Index.fileAt(Start.getRawEncoding() - Shift);
  if (!File)
    return false;
  return States[*File] != Shown ||
         (At.isValid() && ShownAt[*File].isValid() &&
          Sources.isBeforeInTranslationUnit(At, ShownAt[*File]));
}

bool Visibility::hides(const Decl &D, SourceLocation At) {
  if (!hides(D.getCanonicalDecl()->getLocation(), At))
    return false;
  return llvm::all_of(D.redecls(), [&](const Decl *Each) {
    return !Each->isFromASTFile() || hides(Each->getLocation(), At);
  });
}

void Visibility::show(uint32_t File, SourceLocation At) {
  llvm::SetVector<uint32_t> New;
  New.insert(File);
  for (size_t I = 0; I < New.size(); ++I)
    for (const HeaderIndex::Row &Next : Index.includedBy(New[I]))
      if (States[Next.Value] != Shown)
        New.insert(Next.Value);
  bool IsAsBuilt = !S.Clang.getSema().AlignPackStack.hasValue();
  for (const uint32_t Each : New) {
    IsAsBuilt &= States[Each] != Outdated;
    for (const HeaderIndex::Row &By : Index.configuring(Each)) {
      const uint32_t Other = By.Value / 2;
      IsAsBuilt &=
          New.contains(Other) || (States[Other] == Shown) == (By.Value % 2);
    }
  }
  if (!IsAsBuilt)
    misread();
  for (const uint32_t Each : New) {
    States[Each] = Shown;
    ShownAt[Each] = At;
  }
  StillHidden -= New.size();
  LastShownAt = At;
}

void Visibility::InclusionDirective(
    SourceLocation Hash, const Token & /*Keyword*/, StringRef /*Name*/,
    bool /*IsAngled*/, CharSourceRange /*NameRange*/, OptionalFileEntryRef File,
    StringRef /*SearchPath*/, StringRef /*RelativePath*/,
    const Module * /*Module*/, bool /*ModuleImported*/,
    SrcMgr::CharacteristicKind Kind) {
  const auto Known = File ? Numbers.find(File->getName()) : Numbers.end();
  if (Known == Numbers.end() || States[Known->second] == Shown)
    return;
  // Included from here first, it would have been the project's code.
  if (!SrcMgr::isSystem(Kind))
    misread();
  show(Known->second, Hash);
}

void Visibility::FileChanged(SourceLocation /*Loc*/,
                             FileChangeReason /*Reason*/,
                             SrcMgr::CharacteristicKind Kind,
                             FileID /*Previous*/) {
  InSystemHeader = SrcMgr::isSystem(Kind);
}

bool Visibility::matters(const Token &Macro) const {
  return StillHidden > 0 &&
         !(InSystemHeader &&
           isLibrarysOwn(Macro.getIdentifierInfo()->getName()));
}

void Visibility::MacroDefined(const Token &Name, const MacroDirective *Now) {
  // Headers with no include guard define `NULL` and `assert` again and again.
  const MacroDirective *Earlier = Now ? Now->getPrevious() : nullptr;
  const bool IsAgain = InSystemHeader && Earlier && Earlier->getMacroInfo() &&
                       Now->getMacroInfo()->isIdenticalTo(
                           *Earlier->getMacroInfo(), S.Clang.getPreprocessor(),
                           /*Syntactically=*/true);
  if (IsAgain || !matters(Name))
    return;
  for (const HeaderIndex::Row &File :
       Index.mentioning(Name.getIdentifierInfo()->getName()))
    if (States[File.Value] == Hidden)
      States[File.Value] = Outdated;
}

void Visibility::MacroUndefined(const Token &Name,
                                const MacroDefinition &Earlier,
                                const MacroDirective * /*Now*/) {
  if (Earlier && !InSystemHeader)
    MacroDefined(Name, nullptr);
}

void Visibility::consulted(const Token &Name, const MacroInfo *Macro) {
  if (!Macro || !matters(Name) || !FairMacros.insert(Macro).second)
    return;
  // A hidden file may have defined it just as another had before.
  Preprocessor &PP = S.Clang.getPreprocessor();
  for (const MacroDirective *Each =
           PP.getLocalMacroDirectiveHistory(Name.getIdentifierInfo());
       Each; Each = Each->getPrevious())
    if (const auto *Definition = dyn_cast<DefMacroDirective>(Each))
      if (!hides(Definition->getInfo()->getDefinitionLoc()) &&
          Definition->getInfo()->isIdenticalTo(*Macro, PP,
                                               /*Syntactically=*/true))
        return;
  misread();
}

void Visibility::read(const Diagnostic &Info) {
  const SourceLocation At = Info.getLocation();
  if (At.isInvalid())
    return;
  // A system header that is read again, or in another order, may not parse.
  const bool StartsInLibrary =
      S.Log.Errors.empty() && Info.getID() != diag::err_pp_file_not_found &&
      S.Clang.getSema().CodeSynthesisContexts.empty() &&
      Sources.isInSystemHeader(At);
  if (StartsInLibrary || hides(At))
    Found = std::max(Found, Verdict::Doubtful);
}

Visibility::Verdict Visibility::finish(ArrayRef<Decl *> Roots) {
  for (const Decl *Root : Roots) {
    if (Found == Verdict::Misread)
      break;
    if (!Place::of(*Root).isUserCode())
      continue;
    const bool IsEarly =
        LastShownAt.isValid() && !isInstance(*Root) &&
        Sources.isBeforeInTranslationUnit(Root->getLocation(), LastShownAt);
    if ((IsEarly || StillHidden > 0) &&
        !Names(*this, IsEarly).TraverseDecl(Root))
      misread();
  }
  return Found;
}

} // namespace cudatidy
