#include "frontend/Session.h"

#include "frontend/SourceFiles.h"
#include "frontend/dialect/HostCompiler.h"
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

  PassSetup Setup{.IsCuda = C.Line.IsCuda, .ReadsBody = C.ReadsBody};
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
  // nvcc knows `typeof` under any standard.
  Invocation->getLangOpts().GNUKeywords |= Setup.IsCuda;
  Setup.Gcc = adoptGcc(C.Line, Invocation->getHeaderSearchOpts());
  if (Setup.Gcc)
    Setup.Words.push_back("GCC " + Setup.Gcc->getAsString());
  if (!Setup.ReadsBody)
    Setup.Words.emplace_back("all bodies");
  Setup.Invocation = Invocation;
  return Setup;
}

Session::Session(const PassSetup &Setup, bool Record)
    : Bodies(Setup.ReadsBody),
      Clang(std::make_shared<CompilerInvocation>(*Setup.Invocation)),
      IsCuda(Setup.IsCuda), Gcc(Setup.Gcc),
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
    Grammar.emplace(PP);
    PP.addPPCallbacks(trackArchUses(PP, Uses));
  }
  PP.addPPCallbacks(Log.Uncertain.track(PP));
  if (Gcc && ShowsGcc)
    PP.addPPCallbacks(showGccMacros(PP, *Gcc));
  PP.setPreprocessToken(true);
  // The watcher is handed the very token that its caller is about to return.
  PP.setTokenWatcher(
      [this](const Token &Tok) { watch(const_cast<Token &>(Tok)); });
  return llvm::Error::success();
}

void Session::repair(const Repairs &Known) {
  Known.relax(Clang.getLangOpts(), Clang.getDiagnostics());
  if (Grammar)
    Grammar->DropsLooseRestrict = Known.Modes.contains(Leniency::LooseRestrict);
  if (!Known.OfTokens.empty())
    Editor.emplace(Clang.getPreprocessor(), Known.OfTokens);
}

void Session::watch(Token &Tok) {
  Budget.countToken(Tok, Clang.getSourceManager());
  if (Rewriter)
    Rewriter->rewrite(Tok);
  if (OnToken)
    OnToken(Tok);
  // The tokens of directives and of macros' arguments are not counted.
  const unsigned Count = Clang.getPreprocessor().getTokenCount();
  if (std::exchange(Received, Count) == Count)
    return;
  Budget.countParsed(Tok);
  if (Tok.is(tok::eof) && Epilogue)
    appendEpilogue(Tok);
  else
    filter(Tok);
}

void Session::appendEpilogue(Token &End) {
  // There is no lexer left for the parser's look-ahead to fall back on.
  constexpr size_t LookAhead = 8;
  Preprocessor &PP = Clang.getPreprocessor();
  Tokens With =
      makeTokens(PP, std::exchange(Epilogue, nullptr)(), End.getLocation());
  if (With.empty())
    return;
  With.append(LookAhead, End);
  replaceToken(PP, End, With);
}

void Session::filter(Token &Tok) {
  Preprocessor &PP = Clang.getPreprocessor();
  const std::optional<StringRef> Prefix =
      Grammar ? Grammar->pass(Tok) : StringRef();
  if (!Prefix) {
    replaceToken(PP, Tok, {});
    return;
  }
  const std::optional<Tokens> Edited =
      Editor ? Editor->pass(Tok) : std::nullopt;
  if (Prefix->empty() && !Edited)
    return;
  Tokens With = makeTokens(PP, *Prefix, Tok.getLocation());
  With.append(Edited.value_or(Tokens{Tok}));
  replaceToken(PP, Tok, With);
}

llvm::Error Session::execute(llvm::function_ref<void()> Prepare) {
  // Lets Clang move to a new stack when templates nest deeply.
  noteBottomOfStack();
  Clang.createSema(Action->getTranslationUnitKind(), nullptr);
  Log.Semantics = &Clang.getSema();
  Budget.watch(Clang.getSema());
  if (Prepare)
    Prepare();
  llvm::Error Result = Action->Execute();
  Log.Semantics = nullptr;
  return Result;
}

} // namespace cudatidy
