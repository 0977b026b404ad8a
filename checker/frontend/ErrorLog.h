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
  /// Whether an error may have taken code from \p Function.
  [[nodiscard]] bool damages(const clang::FunctionDecl &Function) const;

  /// Forgets the errors in function templates that none of \p Roots is an
  /// instance of. nvcc does not parse those for the device.
  void forgetUnusedTemplates(llvm::ArrayRef<clang::Decl *> Roots);

  /// Forgets the errors, and what they have damaged.
  void clear() override;

  /// Sees every error and note.
  std::function<void(const clang::Diagnostic &)> OnDiagnostic;
  /// Tells where the parser is when an error arrives; null outside a parse.
  const clang::Sema *Semantics = nullptr;
  std::vector<ParseError> Errors;
  /// Functions and template patterns that were being parsed or instantiated.
  llvm::DenseSet<const clang::FunctionDecl *> Damaged;
  UncertainCode Uncertain;

private:
  void blameProject(ParseError &Error);
  [[nodiscard]] const clang::FunctionDecl *templateBeingParsed() const;

  /// For each of `Errors`, the template whose own text has it, if any.
  std::vector<const clang::FunctionDecl *> Templates;
};

} // namespace cudatidy
