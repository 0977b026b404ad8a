#include "frontend/Session.h"

#include "frontend/SourceFiles.h"
#include "frontend/dialect/Prelude.h"
#include "frontend/dialect/Specifiers.h"

#include "clang/Basic/DiagnosticLex.h"
#include "clang/Basic/Stack.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace clang;
namespace vfs = llvm::vfs;

namespace cudatidy {
namespace {

llvm::Error failure(const ErrorLog &Log) {
  return llvm::createStringError(Log.Errors.empty()
                                     ? "Clang could not start"
                                     : Log.Errors.front().Message);
}

} // namespace

llvm::Expected<PassSetup> PassSetup::create(const Compilation &C,
                                            const TargetArch *Device) {
  const std::vector<std::string> Flags = clangFlags(C, Device);
  std::vector<const char *> Args = {"clang", "-"};
  for (const std::string &Flag : Flags)
    Args.insert(Args.end() - 1, Flag.c_str());

  PassSetup Setup{.IsCuda = C.Line.IsCuda};
  ErrorLog Log;
  DiagnosticOptions Options;
  const std::shared_ptr<CompilerInvocation> Invocation =
      createInvocation(Args, {.Diags = CompilerInstance::createDiagnostics(
                                  *vfs::getRealFileSystem(), Options, &Log,
                                  /*ShouldOwnClient=*/false),
                              .CC1Args = &Setup.Words});
  if (!Invocation)
    return failure(Log);
  Invocation->getFrontendOpts().DisableFree = false;
  Invocation->getFrontendOpts().SkipFunctionBodies = Setup.IsCuda && !Device;
  // GCC honours `#pragma once` in the main file too.
  Invocation->getLangOpts().IsHeaderFile = true;
  Setup.Invocation = Invocation;
  return Setup;
}

Session::Session(const PassSetup &Setup, bool Record)
    : Clang(std::make_shared<CompilerInvocation>(*Setup.Invocation)),
      IsCuda(Setup.IsCuda),
      Memory(llvm::makeIntrusiveRefCnt<vfs::InMemoryFileSystem>()) {
  registerSpecifiers();
  for (const BuiltinHeader &Header : builtinHeaders())
    addFile(Header.Path, Header.Text, nullptr);
  auto Files = llvm::makeIntrusiveRefCnt<vfs::OverlayFileSystem>(
      Record ? Reads.recorder() : sourceFileSystem());
  Files->pushOverlay(Memory);
  Clang.setVirtualFileSystem(Files);

  Clang.createDiagnostics(&Log, /*ShouldOwnClient=*/false);
  // Fatal by default, which would stop all further instantiation.
  Clang.getDiagnostics().setSeverity(diag::err_pp_file_not_found,
                                     diag::Severity::Error, {});
  if (IsCuda)
    allowNvccDialect(Clang.getDiagnostics());
}

Session::~Session() {
  if (Action)
    Action->EndSourceFile();
}

void Session::addFile(StringRef Path, StringRef Bytes,
                      std::shared_ptr<const void> Owner) {
  Memory->addFileNoOwn(Path, 0, {Bytes, Path});
  Owners.push_back(std::move(Owner));
}

llvm::Error Session::begin(StringRef File,
                           std::unique_ptr<FrontendAction> What) {
  FrontendInputFile &Input = Clang.getFrontendOpts().Inputs.front();
  Input = {File, Input.getKind()};
  if (!Clang.createTarget() || !What->BeginSourceFile(Clang, Input))
    return failure(Log);
  Action = std::move(What);
  Preprocessor &PP = Clang.getPreprocessor();
  if (IsCuda) {
    Rewriter.emplace(PP);
    PP.addPPCallbacks(trackArchUses(PP, Uses));
  }
  PP.addPPCallbacks(Log.Uncertain.track(PP));
  PP.setPreprocessToken(true);
  PP.setTokenWatcher([this](const Token &Tok) {
    Budget.spend();
    // The watcher is handed the very token that its caller is about to return.
    if (Rewriter)
      Rewriter->rewrite(const_cast<Token &>(Tok));
    if (OnToken)
      OnToken(Tok);
  });
  return llvm::Error::success();
}

llvm::Error Session::execute() {
  // Lets Clang move to a new stack when templates nest deeply.
  noteBottomOfStack();
  Clang.createSema(Action->getTranslationUnitKind(), nullptr);
  Log.Semantics = &Clang.getSema();
  Budget.watch(Clang.getSema());
  llvm::Error Result = Action->Execute();
  Log.Semantics = nullptr;
  return Result;
}

} // namespace cudatidy
