#include "frontend/Unit.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/Mangle.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace cudatidy {
namespace {

/// Clang numbers lambdas in the order it meets them, which differs between
/// passes. Where they are written does not.
UnsignedOrNone numberByPlace(ASTContext &Context, const NamedDecl *D) {
  const auto *Record = dyn_cast<CXXRecordDecl>(D);
  if (!Record || !Record->isLambda())
    return std::nullopt;
  const std::string Where =
      Record->getLocation().printToString(Context.getSourceManager());
  constexpr unsigned Range = 1U << 30;
  return static_cast<unsigned>(llvm::xxh3_64bits(Where) % Range) + 1;
}

GlobalDecl globalDeclOf(const FunctionDecl &Function) {
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function))
    return {Constructor, Ctor_Complete};
  if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(&Function))
    return {Destructor, Dtor_Complete};
  return {&Function, KernelReferenceKind::Kernel};
}

std::string mangledName(const FunctionDecl &Function) {
  ASTContext &Context = Function.getASTContext();
  const std::unique_ptr<MangleContext> Mangler(ItaniumMangleContext::create(
      Context, Context.getDiagnostics(), numberByPlace));
  if (Function.isInvalidDecl() || !Mangler->shouldMangleDeclName(&Function))
    return Function.getQualifiedNameAsString();
  std::string Name;
  llvm::raw_string_ostream Out(Name);
  Mangler->mangleName(globalDeclOf(Function), Out);
  return Name;
}

StringRef plainName(const FunctionDecl &Function) {
  return Function.getIdentifier() ? Function.getName() : StringRef();
}

} // namespace

Place View::place(SourceRange Range) const {
  return {&Context->getSourceManager(), Range};
}

const FunctionDecl *
View::counterpart(const FunctionDecl &FromAnotherView) const {
  if (&FromAnotherView.getASTContext() == Context) {
    const FunctionDecl *Definition = FromAnotherView.getDefinition();
    return llvm::is_contained(Functions, Definition) ? Definition : nullptr;
  }
  const std::string Wanted = mangledName(FromAnotherView);
  for (const FunctionDecl *Candidate : Functions)
    if (plainName(*Candidate) == plainName(FromAnotherView) &&
        mangledName(*Candidate) == Wanted)
      return Candidate;
  return nullptr;
}

} // namespace cudatidy
