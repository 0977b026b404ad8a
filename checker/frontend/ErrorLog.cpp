#include "frontend/ErrorLog.h"

#include "clang/Sema/Sema.h"

using namespace clang;

namespace cudatidy {

bool ErrorLog::hasErrorIn(const Decl &D) const {
  const SourceManager &Sources = D.getASTContext().getSourceManager();
  const SourceRange Whole =
      Sources.getExpansionRange(D.getSourceRange()).getAsRange();
  return llvm::any_of(Errors, [&](const ParseError &Error) {
    return Error.At.isValid() && Whole.fullyContains(Sources.getExpansionLoc(
                                     Error.At.Range.getBegin()));
  });
}

void ErrorLog::HandleDiagnostic(DiagnosticsEngine::Level Level,
                                const Diagnostic &Info) {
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
