#include "frontend/ErrorLog.h"

#include "clang/Sema/Sema.h"

using namespace clang;

namespace cudatidy {
namespace {

/// An error at the very end may be a lost brace, which swallows other code.
bool isInsideBody(const Place &At, const FunctionDecl &Function) {
  const Stmt *Body = Function.getBody();
  return Body && At.isValid() && !Function.isInvalidDecl() &&
         At.Sources->isBeforeInTranslationUnit(At.Range.getBegin(),
                                               Body->getEndLoc());
}

} // namespace

bool ErrorLog::hasErrorIn(const Decl &D) const {
  const SourceManager &Sources = D.getASTContext().getSourceManager();
  const SourceRange Whole =
      Sources.getExpansionRange(D.getSourceRange()).getAsRange();
  return llvm::any_of(Errors, [&](const ParseError &Error) {
    return Error.At.isValid() && Whole.fullyContains(Sources.getExpansionLoc(
                                     Error.At.Range.getBegin()));
  });
}

bool ErrorLog::damages(const FunctionDecl &Function) const {
  if (Function.isInvalidDecl() || Damaged.contains(&Function) ||
      Damaged.contains(Function.getTemplateInstantiationPattern()))
    return true;
  return !Function.isTemplateInstantiation() && hasErrorIn(Function);
}

void ErrorLog::HandleDiagnostic(DiagnosticsEngine::Level Level,
                                const Diagnostic &Info) {
  if (OnDiagnostic)
    OnDiagnostic(Info);
  if (Level < DiagnosticsEngine::Error)
    return;
  SmallString<128> Message;
  Info.FormatDiagnostic(Message);
  ParseError Error{Info.getID(), {}, Message.str().str()};
  if (Info.hasSourceManager())
    Error.At = {&Info.getSourceManager(), Info.getLocation()};
  if (Semantics) {
    for (const DeclContext *In = Semantics->CurContext; In;
         In = In->getParent())
      if (const auto *Function = dyn_cast<FunctionDecl>(In))
        Damaged.insert(Function);
    if (Error.At.isValid() && !Error.At.isUserCode())
      blameProject(Error);
  }
  Errors.push_back(std::move(Error));
  // The preprocessor reads a template whether or not it is used.
  Templates.push_back(
      Info.getID() >= diag::DIAG_START_PARSE ? templateBeingParsed() : nullptr);
}

const FunctionDecl *ErrorLog::templateBeingParsed() const {
  if (!Semantics)
    return nullptr;
  const FunctionDecl *Outermost = nullptr;
  for (const DeclContext *In = Semantics->CurContext; In; In = In->getParent())
    if (const auto *Function = dyn_cast<FunctionDecl>(In))
      Outermost = Function;
  return Outermost && Outermost->isTemplated() ? Outermost : nullptr;
}

void ErrorLog::forgetUnusedTemplates(ArrayRef<Decl *> Roots) {
  if (Errors.empty())
    return;
  llvm::DenseSet<const Decl *> Used;
  for (const Decl *Root : Roots)
    if (const auto *Function = dyn_cast<FunctionDecl>(Root))
      if (const Decl *Pattern = Function->getTemplateInstantiationPattern())
        Used.insert(Pattern->getCanonicalDecl());
  // Any other error may be the reason why a template has no instance.
  for (const auto &[Error, Template] : llvm::zip_equal(Errors, Templates))
    if (!Template || Used.contains(Template->getCanonicalDecl()) ||
        !isInsideBody(Error.At, *Template))
      return;
  clear();
}

void ErrorLog::clear() {
  Errors.clear();
  Templates.clear();
  Damaged.clear();
}

/// Moves an error inside a library's template to the code that instantiated it.
void ErrorLog::blameProject(ParseError &Error) {
  for (const auto &Frame : llvm::reverse(Semantics->CodeSynthesisContexts)) {
    const Place Use{Error.At.Sources, Frame.PointOfInstantiation};
    if (!Use.isUserCode())
      continue;
    Error.Message += " (at " + Error.At.key() + ")";
    Error.At = Use;
    return;
  }
}

} // namespace cudatidy
