#include "findings/UserFrames.h"

#include "findings/Reporter.h"
#include "syntax/Syntax.h"
#include "trace/Event.h"

#include "clang/AST/ASTLambda.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace cudatidy {
namespace {

const NamespaceDecl *outermostNamespace(const Decl &D) {
  const NamespaceDecl *Outermost = nullptr;
  for (const DeclContext *In = D.getDeclContext(); In; In = In->getParent())
    if (const auto *Space = dyn_cast<NamespaceDecl>(In);
        Space && !Space->isAnonymousNamespace())
      Outermost = Space->getCanonicalDecl();
  return Outermost;
}

/// Whether \p Function is a few straight lines that use nothing but what they
/// are given: no variable outside them, and so not the thread's index either.
/// One that \p Synchronises also converts addresses, and loops until it may go
/// on.
bool isAccessor(const FunctionDecl &Function, bool Synchronises) {
  const size_t MostStatements = Synchronises ? 6 : 3;
  const auto *Body = dyn_cast_if_present<CompoundStmt>(Function.getBody());
  if (!Body || Body->size() > MostStatements || isLambdaCallOperator(&Function))
    return false;
  bool Plain = true;
  forEachStmt(Function, Walk::Run, [&](const Stmt &S) {
    const auto *Reference = dyn_cast<DeclRefExpr>(&S);
    const auto *Var = dyn_cast_if_present<VarDecl>(
        Reference ? Reference->getDecl() : nullptr);
    const bool Branches =
        isa<IfStmt, SwitchStmt, ForStmt, CXXForRangeStmt>(S) ||
        (isa<WhileStmt>(S) && !Synchronises);
    Plain &= !Branches &&
             (!Var || Var->hasLocalStorage() ||
              Var->isUsableInConstantExpressions(Function.getASTContext()));
  });
  return Plain;
}

/// The class whose code \p Kernel only starts, as `device_kernel<Operator>`
/// does, or else the kernel itself.
const NamedDecl &ownerOf(const FunctionDecl &Kernel) {
  constexpr size_t MostStatements = 6;
  const TemplateArgumentList *Given = Kernel.getTemplateSpecializationArgs();
  const auto *Body = dyn_cast_if_present<CompoundStmt>(Kernel.getBody());
  const CXXRecordDecl *Class =
      Given && Given->size() == 1 &&
              Given->get(0).getKind() == TemplateArgument::Type
          ? Given->get(0).getAsType()->getAsCXXRecordDecl()
          : nullptr;
  if (Class && Body && Body->size() <= MostStatements &&
      !Class->methods().empty() && Place::of(*Class).isUserCode())
    return *Class;
  return Kernel;
}

void leave(UserFrame &Frame) {
  Frame.InHelpers.push_back(std::exchange(Frame.At, Frame.Via->At));
  Frame.Via = Frame.Via->Caller;
}

} // namespace

UserFrames::UserFrames(StringRef Excluded) {
  if (!Excluded.empty())
    this->Excluded.emplace(Excluded);
}

/// A library that comes through `-I` has a namespace and a folder that are not
/// the kernel's.
bool UserFrames::isLibrary(const FunctionDecl &Function,
                           const FunctionDecl *Kernel) {
  const auto [Known, IsNew] = Libraries.try_emplace({&Function, Kernel});
  if (!IsNew)
    return Known->second;
  const std::string File = locate(Place::of(Function)).File;
  const NamespaceDecl *Space = outermostNamespace(Function);
  return Known->second = (Excluded && Excluded->match(File)) ||
                         (Kernel && Space &&
                          Space != outermostNamespace(ownerOf(*Kernel)) &&
                          llvm::sys::path::parent_path(File) !=
                              llvm::sys::path::parent_path(
                                  locate(Place::of(ownerOf(*Kernel))).File));
}

UserFrame UserFrames::outsideLibraries(const Place &At, const CallSite *Via,
                                       const FunctionDecl *Kernel) {
  UserFrame Frame = {At, Via};
  while (Frame.Via && Frame.Via->Callee &&
         isLibrary(*Frame.Via->Callee, Kernel))
    leave(Frame);
  return Frame;
}

UserFrame UserFrames::of(const Event &E, const FunctionDecl *Kernel) {
  UserFrame Frame = {E.At, E.Via};
  const auto *Accessed = dyn_cast<Access>(&E);
  const bool Synchronises =
      isa<Mbarrier, Rendezvous>(E) || (Accessed && Accessed->isAsync());
  const bool SkipsAccessors = Kernel && (Accessed || Synchronises);
  while (Frame.Via && Frame.Via->Callee &&
         (isLibrary(*Frame.Via->Callee, Kernel) ||
          (SkipsAccessors && isAccessor(*Frame.Via->Callee, Synchronises))))
    leave(Frame);
  return Frame;
}

} // namespace cudatidy
