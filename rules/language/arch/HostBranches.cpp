#include "frontend/RawLines.h"
#include "language/arch/Parts.h"
#include "language/support/DeviceCode.h"
#include "syntax/Syntax.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace cudatidy {
namespace {

constexpr llvm::StringLiteral ArchMacro = "__CUDA_ARCH__";

/// How a directive uses `__CUDA_ARCH__`.
struct Test {
  bool IsDefined = false;
  bool Compares = false;
};

Test testOf(const ArchBranch &Branch) {
  const std::vector<RawLine> Lines =
      rawLines({Branch.Directive.Sources, Branch.Directive.Range.getBegin()});
  Test Result;
  if (Lines.empty())
    return Result;
  StringRef Before;
  for (const StringRef Token : Lines.front().Tokens) {
    if (Token == ArchMacro) {
      const bool Asks = Before == "defined" || Before.ends_with("def");
      Result.IsDefined |= Asks;
      Result.Compares |= !Asks;
    }
    if (Token != "(")
      Before = Token;
  }
  // `#if !__CUDA_ARCH__` compares with nothing.
  Result.Compares &=
      llvm::any_of(Lines.front().Tokens,
                   [](StringRef Token) {
                     return llvm::is_contained(
                         {"<", "<=", ">", ">=", "==", "!="}, Token);
                   }) &&
      Lines.front().Tokens.back() != "0";
  return Result;
}

/// Whether the branch has a statement that would matter if it ran. Checks when
/// compiling do work in the device pass, and a stub only keeps it quiet.
bool holdsCode(const View &V, const ArchBranch &Branch, bool MayBeStub) {
  static constexpr StringRef StubTokens[] = {"return", "0",
                                             "false",  "nullptr",
                                             "NULL",   "{",
                                             "}",      "(",
                                             ")",      ";",
                                             "assert", "__trap",
                                             "abort",  "__builtin_unreachable"};
  bool InAssertion = false;
  for (const RawLine &Line : rawLines(V.place(
           {Branch.Directive.Range.getBegin(), Branch.Body.getEnd()}))) {
    const ArrayRef<StringRef> Tokens = Line.Tokens;
    if (Tokens.front() == "#" ||
        (Tokens.size() > 1 && Tokens[0] == "(" && Tokens[1] == "void"))
      continue;
    for (const StringRef Token : Tokens) {
      InAssertion |= Token == "static_assert";
      if (!InAssertion && !(MayBeStub && llvm::is_contained(StubTokens, Token)))
        return true;
      InAssertion &= Token != ";";
    }
  }
  return false;
}

/// Whether the device pass has a use for the body of \p Function.
bool mayRunOnDevice(const FunctionDecl &Function) {
  return isMarkedForDevice(Function) ||
         (Function.isConstexpr() && !isLambdaCallOperator(&Function));
}

/// By the file in which each body starts.
using FunctionsByFile =
    llvm::DenseMap<FileID, std::vector<const FunctionDecl *>>;

FunctionsByFile functionsByFile(const View &V) {
  const SourceManager &Sources = V.Context->getSourceManager();
  FunctionsByFile Found;
  for (const FunctionDecl *Function : V.Functions)
    if (const Stmt *Body = Function->getBody(); Body && !Function->isImplicit())
      Found[Sources.getDecomposedExpansionLoc(Body->getBeginLoc()).first]
          .push_back(Function);
  return Found;
}

/// The function of \p V that \p Branch is in, if that is for the host alone.
const FunctionDecl *hostFunctionAround(const View &V,
                                       const FunctionsByFile &Functions,
                                       const ArchBranch &Branch) {
  const SourceManager &Sources = V.Context->getSourceManager();
  const auto Holds = [&](const Stmt *Body) {
    return Body &&
           Sources.isPointWithin(Branch.Directive.Range.getBegin(),
                                 Sources.getExpansionLoc(Body->getBeginLoc()),
                                 Sources.getExpansionLoc(Body->getEndLoc()));
  };
  const FunctionDecl *Found = nullptr;
  // A body may include the branch's file.
  std::vector<const FunctionDecl *> Near;
  for (FileID File = Sources.getFileID(Branch.Directive.Range.getBegin());
       File.isValid(); File = Sources.getDecomposedIncludedLoc(File).first)
    if (const auto In = Functions.find(File); In != Functions.end())
      Near.insert(Near.begin(), In->second.begin(), In->second.end());
  for (const FunctionDecl *Function : Near) {
    if (!Holds(Function->getBody()))
      continue;
    bool OnDevice = mayRunOnDevice(*Function);
    // A generic lambda may have no instance in this view.
    forEachStmt(*Function, Walk::Written, [&](const Stmt &S) {
      const auto *Lambda = dyn_cast<LambdaExpr>(&S);
      OnDevice |= Lambda && Holds(Lambda->getBody()) &&
                  isMarkedForDevice(*Lambda->getCallOperator());
    });
    if (OnDevice)
      return nullptr;
    Found = Function;
  }
  return Found;
}

class BranchChecker {
public:
  BranchChecker(const Unit &U, Reporter &Report)
      : Host(*U.SeparateHost), Functions(functionsByFile(Host)),
        Report(Report) {
    for (const View &V : U.Devices)
      for (const ArchBranch &Branch : V.ArchBranches)
        if (Branch.Taken)
          TakenOn.try_emplace(Branch.Directive.key(), V.Archs.front());
  }

  std::vector<Span> run() {
    for (const ArchBranch &Branch : Host.ArchBranches) {
      const Span Whole = {locate(Branch.Directive),
                          Span::of(Host.place(Branch.Body)).End};
      if (isInReported(Whole.Begin) || check(Branch))
        Reported.push_back(Whole);
    }
    return std::move(Reported);
  }

private:
  /// One finding serves for all the branches of a conditional.
  [[nodiscard]] bool isInReported(const Location &At) const {
    return llvm::any_of(Reported,
                        [&](const Span &S) { return S.contains(At); });
  }

  /// What becomes of \p Branch on the host, if that cannot be what was meant.
  [[nodiscard]] StringRef faultOf(const ArchBranch &Branch) const {
    const Test Written = testOf(Branch);
    if (Branch.Taken)
      return Written.Compares && !Written.IsDefined &&
                     holdsCode(Host, Branch, /*MayBeStub=*/false)
                 ? "always"
                 : "";
    const bool Meant =
        Written.Compares || TakenOn.contains(Branch.Directive.key());
    return Meant && holdsCode(Host, Branch, /*MayBeStub=*/!Written.Compares)
               ? "never"
               : "";
  }

  bool check(const ArchBranch &Branch) {
    const FunctionDecl *Function = hostFunctionAround(Host, Functions, Branch);
    const StringRef Fate = Function ? faultOf(Branch) : "";
    if (Fate.empty())
      return false;
    const auto Device = TakenOn.find(Branch.Directive.key());
    const bool Differs = Branch.Taken != (Device != TakenOn.end());
    const std::string Through =
        Branch.Macro == ArchMacro
            ? ""
            : "'" + Branch.Macro + "' depends on it, and ";
    FindingBuilder Finding = Report.report(
        Differs ? Level::Error : Level::Warning, Branch.Directive,
        "__CUDA_ARCH__ is not defined in host " + describe(*Function) + ": " +
            Through + "this branch is " + Fate + " taken, whatever the GPU");
    if (Differs && !Branch.Taken)
      Finding.note(Branch.Directive,
                   "only the pass for " + Device->second.name() +
                       " takes it, and that pass discards host functions");
    Finding.note(Branch.Directive, AskAtRunTime);
    return true;
  }

  const View &Host;
  FunctionsByFile Functions;
  Reporter &Report;
  /// The lowest target that takes each branch.
  llvm::StringMap<Arch> TakenOn;
  std::vector<Span> Reported;
};

} // namespace

Span Span::of(const Place &Tokens) {
  return {locate({Tokens.Sources, Tokens.Range.getBegin()}),
          locate({Tokens.Sources, Tokens.Range.getEnd()})};
}

bool Span::contains(const Location &At) const {
  return At.File == Begin.File && Begin.Line <= At.Line && At.Line <= End.Line;
}

std::vector<Span> checkHostBranches(const Unit &U, Reporter &Report) {
  return BranchChecker(U, Report).run();
}

} // namespace cudatidy
