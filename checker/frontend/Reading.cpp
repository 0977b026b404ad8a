#include "frontend/Reading.h"

#include "frontend/Collector.h"
#include "frontend/Instances.h"
#include "frontend/dialect/Prelude.h"
#include "frontend/dialect/RepairFinder.h"
#include "frontend/preamble/OwnHeaders.h"

#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/PreprocessorOptions.h"

using namespace clang;

namespace cudatidy {
namespace {

constexpr llvm::StringLiteral RepairsPath = "/cuda-tidy-builtin/repairs.h";

/// Notes the declarations as Clang finishes them, instantiations included.
class RootConsumer : public ASTConsumer {
public:
  RootConsumer(Session &S, bool KeepsInstancesApart)
      : S(S), KeepsInstancesApart(KeepsInstancesApart) {}

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    llvm::append_range(S.Roots, Group);
    if (KeepsInstancesApart)
      for (const Decl *Made : Group)
        hideExternArrays(*Made);
    return !S.IsInVain;
  }
  void HandleInterestingDecl(DeclGroupRef /*FromPrecompiled*/) override {}
  void HandleCXXStaticMemberVarInstantiation(VarDecl *Var) override {
    S.Roots.push_back(Var);
  }
  void HandleCXXImplicitFunctionInstantiation(FunctionDecl *Queued) override {
    S.Bodies.reconsider(*Queued, S.Clang.getSema());
  }
  /// Asked only in a host pass.
  bool shouldSkipFunctionBody(Decl *D) override { return isDeviceOnly(*D); }

private:
  Session &S;
  bool KeepsInstancesApart;
};

/// Has no use for its arguments once the parse has begun.
class ParseAction : public ASTFrontendAction {
public:
  ParseAction(const ReadingPlan &Plan, Reading &Result)
      : Plan(Plan), Result(Result),
        Kind(Plan.Writes ? TU_Prefix : TU_Complete) {}

  TranslationUnitKind getTranslationUnitKind() override { return Kind; }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance & /*Clang*/,
                                                 StringRef /*File*/) override {
    auto Roots =
        std::make_unique<RootConsumer>(*Result.S, !Plan.Instances.empty());
    if (!Plan.Writes)
      return Roots;
    auto Writer = std::make_unique<PreambleWriter>(*Result.S, *Plan.Writes);
    Result.Writer = Writer.get();
    std::vector<std::unique_ptr<ASTConsumer>> Both;
    Both.push_back(std::move(Roots));
    Both.push_back(std::move(Writer));
    return std::make_unique<MultiplexConsumer>(std::move(Both));
  }

private:
  const ReadingPlan &Plan;
  Reading &Result;
  TranslationUnitKind Kind;
};

/// Says what \p S, which has not begun, reads before the file's own text.
void setUp(Session &S, const ReadingPlan &Plan) {
  PreprocessorOptions &Options = S.Clang.getPreprocessorOpts();
  const auto Header = std::make_shared<std::string>(Plan.Known.header());
  if (!Header->empty())
    S.addFile(RepairsPath, *Header, Header);
  if (Plan.Own || Plan.Writes)
    Options.addRemappedFile(
        Plan.Line.File,
        llvm::MemoryBuffer::getMemBufferCopy(Plan.Text, Plan.Line.File)
            .release());
  S.Clang.getLangOpts().CompilingPCH = Plan.Writes != nullptr;
  if (Plan.Own) {
    Plan.Own->attachTo(S);
    return;
  }
  if (Plan.System)
    Plan.System->attachTo(S);
  else if (Plan.Line.IsCuda)
    Options.Includes.push_back(PreludePath.str());
  if (!Header->empty())
    Options.Includes.push_back(RepairsPath.str());
  llvm::append_range(Options.Includes, Plan.Line.ForcedIncludes);
}

} // namespace

llvm::Expected<Reading> Reading::of(const ReadingPlan &Plan) {
  Reading Result = {std::make_shared<Session>(Plan.Setup, Plan.RecordsReads)};
  Session &S = *Result.S;
  setUp(S, Plan);
  if (llvm::Error E =
          S.begin(Plan.Line.File, std::make_unique<ParseAction>(Plan, Result)))
    return E;
  S.repair(Plan.Known);
  if (!Plan.Instances.empty() && !Plan.Writes)
    S.Epilogue = [&] { return instantiationsOf(Plan.Instances, S); };
  Visibility *Files =
      Plan.System && Plan.System->Below
          ? &Visibility::watch(S, *Plan.System,
                               Plan.Own ? Plan.Own->fileStates() : "")
          : nullptr;
  RepairFinder Finder;
  S.Log.OnDiagnostic = [&](const Diagnostic &Info) {
    if (Files)
      Files->read(Info);
    if (!Plan.Line.IsC)
      Finder.read(Info);
  };
  llvm::Error Failure = S.execute([&] {
    if (Plan.Own)
      Plan.Own->restore(S);
  });
  S.Log.OnDiagnostic = nullptr;
  if (Failure)
    return Failure;
  if (Files) {
    Result.Layer =
        Files->finish(ArrayRef(S.Roots).drop_front(S.PrecompiledRoots));
    Result.FileStates = Files->saved();
  }
  Result.Wanted = std::move(Finder.Found);
  return Result;
}

bool hostDiffers(const ArchUses &Uses, ArrayRef<SourceRange> DeviceBodies) {
  return llvm::any_of(Uses.Sites, [&](SourceLocation Site) {
    return llvm::none_of(DeviceBodies, [&](SourceRange Body) {
      return Body.fullyContains(Site);
    });
  });
}

} // namespace cudatidy
