#include "frontend/Session.h"

#include "frontend/Prelude.h"
#include "frontend/Specifiers.h"

#include "clang/Basic/DiagnosticLex.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace clang;
namespace vfs = llvm::vfs;

namespace cudatidy {
namespace {

IntrusiveRefCntPtr<vfs::FileSystem>
fileSystemWith(const std::map<std::string, std::string> &Virtual) {
  auto Memory = llvm::makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  for (const BuiltinHeader &Header : builtinHeaders())
    Memory->addFile(Header.Path, 0,
                    llvm::MemoryBuffer::getMemBuffer(Header.Text, Header.Path));
  for (const auto &[Path, Text] : Virtual)
    Memory->addFile(Path, 0, llvm::MemoryBuffer::getMemBufferCopy(Text, Path));
  auto Both = llvm::makeIntrusiveRefCnt<vfs::OverlayFileSystem>(
      vfs::createPhysicalFileSystem());
  Both->pushOverlay(Memory);
  return Both;
}

llvm::Error failure(const ErrorLog &Log) {
  return llvm::createStringError(Log.Errors.empty()
                                     ? "Clang could not start"
                                     : Log.Errors.front().Message);
}

llvm::Expected<std::shared_ptr<CompilerInvocation>>
invocationFor(ArrayRef<std::string> Flags, StringRef File,
              const IntrusiveRefCntPtr<vfs::FileSystem> &Files) {
  const std::string Input = File.str();
  std::vector<const char *> Args = {"clang"};
  for (const std::string &Flag : Flags)
    Args.push_back(Flag.c_str());
  Args.push_back(Input.c_str());

  ErrorLog Log;
  DiagnosticOptions Options;
  std::shared_ptr<CompilerInvocation> Invocation = createInvocation(
      Args, {.Diags = CompilerInstance::createDiagnostics(
                 *Files, Options, &Log, /*ShouldOwnClient=*/false),
             .VFS = Files});
  if (!Invocation)
    return failure(Log);
  Invocation->getFrontendOpts().DisableFree = false;
  return Invocation;
}

} // namespace

Session::Session(std::shared_ptr<CompilerInvocation> Invocation, bool IsCuda)
    : Clang(std::move(Invocation)), IsCuda(IsCuda) {}

Session::~Session() {
  Log.Semantics = nullptr;
  if (Action)
    Action->EndSourceFile();
}

llvm::Expected<std::unique_ptr<Session>>
Session::create(const CommandLine &Line, ArrayRef<std::string> Flags,
                StringRef File,
                const std::map<std::string, std::string> &Virtual) {
  registerSpecifiers();
  const IntrusiveRefCntPtr<vfs::FileSystem> Files = fileSystemWith(Virtual);
  auto Invocation = invocationFor(Flags, File, Files);
  if (!Invocation)
    return Invocation.takeError();

  std::unique_ptr<Session> Result(new Session(*Invocation, Line.IsCuda));
  CompilerInstance &Clang = Result->Clang;
  Clang.setVirtualFileSystem(Files);
  Clang.createDiagnostics(&Result->Log, /*ShouldOwnClient=*/false);
  // Fatal by default, which would stop all further instantiation.
  Clang.getDiagnostics().setSeverity(diag::err_pp_file_not_found,
                                     diag::Severity::Error, {});
  if (Line.IsCuda)
    allowNvccDialect(Clang.getDiagnostics());
  if (!Clang.createTarget())
    return failure(Result->Log);
  return Result;
}

llvm::Error Session::begin(std::unique_ptr<FrontendAction> What) {
  if (!What->BeginSourceFile(Clang, Clang.getFrontendOpts().Inputs.front()))
    return failure(Log);
  Action = std::move(What);
  Preprocessor &PP = Clang.getPreprocessor();
  if (IsCuda) {
    Rewriter.emplace(PP);
    PP.addPPCallbacks(trackArchUses(PP, Uses));
  }
  PP.setPreprocessToken(true);
  PP.setTokenWatcher([this](const Token &Tok) {
    // The watcher is handed the very token that its caller is about to return.
    if (Rewriter)
      Rewriter->rewrite(const_cast<Token &>(Tok));
    if (OnToken)
      OnToken(Tok);
  });
  return llvm::Error::success();
}

llvm::Error Session::execute() {
  if (!Action->usesPreprocessorOnly()) {
    Clang.createSema(Action->getTranslationUnitKind(), nullptr);
    Log.Semantics = &Clang.getSema();
  }
  llvm::Error Result = Action->Execute();
  Log.Semantics = nullptr;
  return Result;
}

} // namespace cudatidy
