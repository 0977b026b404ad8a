#include "frontend/Pass.h"

#include "frontend/Collector.h"
#include "frontend/Prelude.h"
#include "frontend/Session.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/Decl.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/PreprocessorOptions.h"

using namespace clang;

namespace cudatidy {
namespace {

/// Notes the declarations as Clang finishes them, instantiations included.
class RootConsumer : public ASTConsumer {
public:
  explicit RootConsumer(std::vector<Decl *> &Roots) : Roots(Roots) {}

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    llvm::append_range(Roots, Group);
    return true;
  }
  void HandleInterestingDecl(DeclGroupRef /*FromPrecompiled*/) override {}
  void HandleCXXStaticMemberVarInstantiation(VarDecl *Var) override {
    Roots.push_back(Var);
  }
  /// Asked only in a host pass.
  bool shouldSkipFunctionBody(Decl *D) override {
    const FunctionDecl *Function = D->getAsFunction();
    return Function && isDeviceOnly(*Function);
  }

private:
  std::vector<Decl *> &Roots;
};

class ParseAction : public ASTFrontendAction {
public:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance & /*Clang*/,
                                                 StringRef /*File*/) override {
    return std::make_unique<RootConsumer>(Roots);
  }

  std::vector<Decl *> Roots;
};

bool anyOutside(ArrayRef<SourceLocation> Sites, ArrayRef<SourceRange> Ranges) {
  return llvm::any_of(Sites, [&](SourceLocation Site) {
    return llvm::none_of(
        Ranges, [&](SourceRange Range) { return Range.fullyContains(Site); });
  });
}

} // namespace

llvm::Expected<Pass> runPass(const Compilation &C, const Target *Device) {
  auto Created = Session::create(C.Line, clangFlags(C, Device), C.Line.File);
  if (!Created)
    return Created.takeError();
  const std::shared_ptr<Session> S = std::move(*Created);
  std::vector<std::string> &Includes = S->Clang.getPreprocessorOpts().Includes;
  if (C.Line.IsCuda)
    Includes.push_back(PreludePath.str());
  llvm::append_range(Includes, C.Line.ForcedIncludes);
  S->Clang.getFrontendOpts().SkipFunctionBodies = C.Line.IsCuda && !Device;

  auto Action = std::make_unique<ParseAction>();
  const std::vector<Decl *> &Roots = Action->Roots;
  if (llvm::Error E = S->begin(std::move(Action)))
    return E;
  if (llvm::Error E = S->execute())
    return E;

  Pass Done;
  Done.Result.Context = &S->Clang.getASTContext();
  Done.Result.Owner = S;
  if (Device)
    Done.Result.Archs = {Device->Gpu};
  Done.Result.ArchBranches = S->Uses.Branches;
  Done.Dependence = S->Uses.Dependence;
  Done.HostDiffers =
      anyOutside(S->Uses.Sites, collect(Roots, S->Log, Done.Result));
  return Done;
}

} // namespace cudatidy
