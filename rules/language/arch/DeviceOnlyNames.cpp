// What a device pass has and the host pass lacks: launches and declarations.

#include "frontend/CudaDecls.h"
#include "language/arch/Parts.h"
#include "language/support/DeviceCode.h"
#include "language/support/Launches.h"
#include "syntax/Syntax.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;

namespace cudatidy {
namespace {

std::string tokenAt(const View &V, const Place &At) {
  SmallString<32> Buffer;
  return Lexer::getSpelling(At.Sources->getSpellingLoc(At.Range.getBegin()),
                            Buffer, *At.Sources, V.Context->getLangOpts())
      .str();
}

/// The branch of \p V that declares \p D, which the host pass then skips.
const ArchBranch *branchAround(const View &V, const Decl &D) {
  const Location At = locate(Place::of(D));
  const auto Found = llvm::find_if(V.ArchBranches, [&](const ArchBranch &B) {
    return B.Taken && Span::of(V.place(B.Body)).contains(At);
  });
  return Found == V.ArchBranches.end() ? nullptr : &*Found;
}

/// What host code of \p V names at the place \p Key, and the code that does.
std::pair<const NamedDecl *, Place> namedAt(const View &V, StringRef Key) {
  std::pair<const NamedDecl *, Place> Found;
  for (const FunctionDecl *Function : V.Functions) {
    if (isMarkedForDevice(*Function))
      continue;
    forEachStmt(*Function, Walk::Written, [&](const Stmt &S) {
      const auto *Call = dyn_cast<CallExpr>(&S);
      const auto *Name = dyn_cast<DeclRefExpr>(
          Call ? Call->getCallee()->IgnoreParenImpCasts() : &S);
      if (Name && !Found.first && V.place(Name->getLocation()).key() == Key)
        Found = {Name->getDecl(), V.place(S.getSourceRange())};
    });
  }
  return Found;
}

void checkUndeclared(const Unit &U, const ParseError &Error, Reporter &Report) {
  if (tokenAt(*U.SeparateHost, Error.At) == "__CUDA_ARCH__") {
    Report.explainErrorsIn(Error.At);
    Report
        .report(Level::Error, Error.At,
                "__CUDA_ARCH__ is used as a value, but the host pass does not "
                "define it")
        .note(Error.At, AskAtRunTime);
    return;
  }
  for (const View &V : U.Devices) {
    const auto [Named, Use] = namedAt(V, Error.At.key());
    const ArchBranch *Branch = Named ? branchAround(V, *Named) : nullptr;
    if (!Branch)
      continue;
    Report.explainErrorsIn(Use);
    Report
        .report(Level::Error, Error.At,
                "host code uses " + quoted(*Named) +
                    ", which is declared only when __CUDA_ARCH__ is defined")
        .note(Branch->Directive, "the host pass skips this branch")
        .note(Place::of(*Named), "declare it in every pass, and test "
                                 "__CUDA_ARCH__ inside the device code");
    return;
  }
}

} // namespace

void checkHostErrors(const Unit &U, Reporter &Report) {
  for (const ParseError &Error : U.SeparateHost->Errors)
    if (Error.At.isValid() &&
        llvm::is_contained<std::initializer_list<unsigned>>(
            {diag::err_undeclared_var_use, diag::err_undeclared_var_use_suggest,
             diag::err_no_member},
            Error.DiagnosticId))
      checkUndeclared(U, Error, Report);
}

void checkLostLaunches(const Unit &U, ArrayRef<Span> Reported,
                       Reporter &Report) {
  // An error may have taken a launch out of the host's view.
  if (!U.SeparateHost->Errors.empty())
    return;
  llvm::StringSet<> OnHost;
  for (const KernelUse &Use : kernelUses(*U.SeparateHost))
    OnHost.insert(Use.At.key());
  for (const View &V : U.Devices)
    for (const KernelUse &Use : kernelUses(V)) {
      if (isMarkedForDevice(*Use.User) || OnHost.contains(Use.At.key()) ||
          llvm::any_of(Reported, [&](const Span &S) {
            return S.contains(locate(Use.At));
          }))
        continue;
      Report
          .report(Level::Error, Use.At,
                  "the host never launches " + quoted(*Use.Kernel) +
                      " here: the launch depends on __CUDA_ARCH__, and only "
                      "the pass for " +
                      V.Archs.front().name() + " sees it")
          .note(Use.At, AskAtRunTime);
    }
}

} // namespace cudatidy
