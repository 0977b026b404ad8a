// Keeps Clang's errors, and notes which functions they damage.
#pragma once

#include "frontend/UncertainCode.h"
#include "frontend/Unit.h"

#include "clang/Basic/Diagnostic.h"

namespace clang {
class Sema;
} // namespace clang

namespace cudatidy {

class ErrorLog : public clang::DiagnosticConsumer {
public:
  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override;

  [[nodiscard]] bool hasErrorIn(const clang::Decl &D) const;

  /// Tells where the parser is when an error arrives; null outside a parse.
  const clang::Sema *Semantics = nullptr;
  std::vector<ParseError> Errors;
  /// Functions and template patterns that were being parsed or instantiated.
  llvm::DenseSet<const clang::FunctionDecl *> Damaged;
  UncertainCode Uncertain;

private:
  void blameProject(ParseError &Error);
};

} // namespace cudatidy
