#include "frontend/preamble/Hoisting.h"

#include "frontend/preamble/MacroUses.h"

#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/Sema.h"

#include <bit>

using namespace clang;

namespace cudatidy {
namespace {

/// Reports each `#include` that finds a system header.
class SystemIncludeWatcher : public PPCallbacks {
public:
  void InclusionDirective(SourceLocation Hash, const Token & /*Keyword*/,
                          StringRef Name, bool /*IsAngled*/,
                          CharSourceRange /*NameRange*/,
                          OptionalFileEntryRef File, StringRef /*SearchPath*/,
                          StringRef /*RelativePath*/, const Module * /*Module*/,
                          bool /*ModuleImported*/,
                          SrcMgr::CharacteristicKind Kind) override {
    if (File && SrcMgr::isSystem(Kind))
      included(Hash, Name, *File);
  }

private:
  virtual void included(SourceLocation Hash, StringRef Name,
                        FileEntryRef File) = 0;
};

bool isAmong(ArrayRef<SystemHeader> Headers, FileEntryRef File) {
  return llvm::is_contained(
      llvm::map_range(Headers,
                      [](const SystemHeader &H) { return StringRef(H.Path); }),
      File.getName());
}

class Guesser : public SystemIncludeWatcher {
public:
  Guesser(SourceManager &Sources, const Preamble &Base,
          std::vector<SystemHeader> &Headers)
      : Sources(Sources), Base(Base), Headers(Headers) {}

private:
  void included(SourceLocation Hash, StringRef Name,
                FileEntryRef File) override {
    if (Base.Reads.contains(File.getName()) || isAmong(Headers, File))
      return;
    Sources.overrideFileContents(File, llvm::MemoryBuffer::getMemBuffer(""));
    if (!Sources.isInSystemHeader(Hash) && Headers.size() < MaxPreambleHeaders)
      Headers.push_back({Name.str(), File.getName().str()});
  }

  SourceManager &Sources;
  const Preamble &Base;
  std::vector<SystemHeader> &Headers;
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

/// Finds the first header that the code before it could influence, or be
/// influenced by, through the preprocessor.
class MacroGuard : public SystemIncludeWatcher {
public:
  MacroGuard(Session &S, const Preamble &Hoisted, HoistCheck &Check)
      : S(S), Hoisted(Hoisted), Check(Check) {}

  void mention(const Token &Tok) {
    if (isWatching() && Tok.is(tok::identifier))
      conflictWith(useOf(Tok).Change);
  }

  void MacroDefined(const Token &Name,
                    const MacroDirective * /*Now*/) override {
    if (isWatching())
      conflictWith(useOf(Name).Mention);
  }

  void MacroUndefined(const Token &Name, const MacroDefinition & /*Earlier*/,
                      const MacroDirective *Now) override {
    MacroDefined(Name, Now);
  }

  // A header without an include guard is read again, which is as it should be.
  void LexedFileChanged(FileID /*File*/, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind Kind, FileID /*Previous*/,
                        SourceLocation /*Loc*/) override {
    if (Reason == LexedFileChangeReason::ExitFile)
      Depth -= Depth > 0 ? 1 : 0;
    else if (Depth > 0 || SrcMgr::isSystem(Kind))
      ++Depth;
  }

private:
  [[nodiscard]] size_t reached() const { return Check.IncludedAt.size(); }
  [[nodiscard]] bool isWatching() const {
    return Depth == 0 && reached() < Check.Safe;
  }
  [[nodiscard]] MacroUse useOf(const Token &Name) const {
    return findMacroUse(Hoisted.MacroUses, Name.getIdentifierInfo()->getName());
  }

  void conflictWith(HeaderSet Headers) {
    if (const HeaderSet Ahead = Headers >> reached())
      Check.Safe = std::min(Check.Safe, reached() + std::countr_zero(Ahead));
  }

  void included(SourceLocation Hash, StringRef /*Name*/,
                FileEntryRef File) override {
    const ArrayRef<SystemHeader> Headers = Hoisted.Headers;
    if (!isWatching() || Hoisted.Base->Reads.contains(File.getName()) ||
        isAmong(Headers.take_front(reached()), File))
      return;
    const bool IsPacked = S.Clang.getSema().AlignPackStack.hasValue();
    if (Headers[reached()].Path == File.getName() && !IsPacked)
      Check.IncludedAt.push_back(Hash);
    else
      Check.Safe = reached();
  }

  Session &S;
  const Preamble &Hoisted;
  HoistCheck &Check;
  unsigned Depth = 0;
};

/// Finds the first header whose declarations are used before it is included.
class NameGuard : public ConstDynamicRecursiveASTVisitor {
public:
  NameGuard(const SourceManager &Sources, HoistCheck &Check)
      : Sources(Sources), Check(Check) {}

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
  bool
  VisitTemplateSpecializationTypeLoc(TemplateSpecializationTypeLoc T) override {
    return use(T.getTypePtr()->getTemplateName().getAsTemplateDecl(),
               T.getTemplateNameLoc());
  }

private:
  bool use(const Decl *D, SourceLocation Loc) {
    if (!D || Loc.isInvalid())
      return true;
    if (const auto *Function = dyn_cast<FunctionDecl>(D);
        Function && Function->getPrimaryTemplate())
      D = Function->getPrimaryTemplate();
    const std::optional<size_t> Header =
        Preamble::headerAt(D->getCanonicalDecl()->getLocation(), Sources);
    if (Header && *Header < Check.Safe &&
        Sources.isBeforeInTranslationUnit(Loc, Check.IncludedAt[*Header]))
      Check.Safe = *Header;
    return true;
  }

  const SourceManager &Sources;
  HoistCheck &Check;
};

bool isInstantiation(const Decl &D) {
  if (const auto *Var = dyn_cast<VarDecl>(&D))
    return isTemplateInstantiation(Var->getTemplateSpecializationKind());
  const auto *Function = dyn_cast<FunctionDecl>(&D);
  return Function && Function->isTemplateInstantiation();
}

} // namespace

std::vector<SystemHeader> guessSystemHeaders(const CommandLine &Line,
                                             const PassSetup &Setup,
                                             const Preamble &Base) {
  std::vector<SystemHeader> Headers;
  Session S(Setup, /*Record=*/false);
  Base.attachTo(S);
  S.Clang.getPreprocessorOpts().Includes = Line.ForcedIncludes;
  if (errorToBool(S.begin(Line.File, std::make_unique<DirectivesAction>())))
    return {};
  S.Clang.getPreprocessor().addPPCallbacks(
      std::make_unique<Guesser>(S.Clang.getSourceManager(), Base, Headers));
  consumeError(S.execute());
  return Headers;
}

void HoistCheck::watch(Session &S, const Preamble &Hoisted) {
  Safe = Hoisted.Headers.size();
  auto Guard = std::make_unique<MacroGuard>(S, Hoisted, *this);
  S.OnToken = [Seen = Guard.get()](const Token &Tok) { Seen->mention(Tok); };
  S.Clang.getPreprocessor().addPPCallbacks(std::move(Guard));
}

void HoistCheck::finish(ArrayRef<Decl *> Roots, const SourceManager &Sources) {
  Safe = std::min(Safe, IncludedAt.size());
  NameGuard Guard(Sources, *this);
  for (const Decl *Root : Roots)
    if (Safe > 0 && Place::of(*Root).isUserCode() && !isInstantiation(*Root) &&
        Sources.isBeforeInTranslationUnit(Root->getLocation(),
                                          IncludedAt[Safe - 1]))
      Guard.TraverseDecl(Root);
}

} // namespace cudatidy
