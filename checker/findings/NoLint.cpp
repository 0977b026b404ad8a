#include "findings/NoLint.h"

#include "findings/Reporter.h"
#include "frontend/SourceFiles.h"

#include "clang-tidy/NoLintDirectiveHandler.h"
#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Tooling/Core/Diagnostic.h"

using namespace clang;

namespace cudatidy {

/// A finding is plain data, so its file is opened again for clang-tidy to read.
struct NoLintComments::File {
  File(StringRef Path, std::unique_ptr<llvm::MemoryBuffer> Content)
      : Text(std::move(Content)), Sources(Path, Text->getBuffer()) {}

  std::unique_ptr<llvm::MemoryBuffer> Text;
  SourceManagerForFile Sources;
  tidy::NoLintDirectiveHandler Handler;
};

NoLintComments::NoLintComments() = default;
NoLintComments::~NoLintComments() = default;

bool NoLintComments::silences(const Finding &F,
                              std::vector<Problem> &Problems) {
  auto Covers = [&](const Location &At) { return covers(At, F, Problems); };
  return Covers(F.At) || llvm::any_of(F.InHelpers, Covers);
}

bool NoLintComments::covers(const Location &At, const Finding &F,
                            std::vector<Problem> &Problems) {
  const auto [Slot, IsNew] = Files.try_emplace(At.File);
  if (IsNew)
    if (auto Text = readSource(At.File))
      Slot->second = std::make_unique<File>(At.File, std::move(*Text));
  if (!Slot->second || At.Line == 0)
    return false;

  SourceManager &Sources = Slot->second->Sources.get();
  const FileID Main = Sources.getMainFileID();
  const DiagnosticStorage NoArguments = {};
  const Diagnostic Asked(&Sources.getDiagnostics(),
                         Sources.translateLineCol(Main, At.Line, At.Column),
                         /*DiagID=*/0, NoArguments, F.Message);
  SmallVector<tooling::Diagnostic, 0> Unmatched;
  const bool Silenced = Slot->second->Handler.shouldSuppress(
      DiagnosticsEngine::Warning, Asked, F.Rule, Unmatched, /*AllowIO=*/true,
      /*EnableNoLintBlocks=*/true);
  for (const tooling::Diagnostic &Error : Unmatched) {
    Location Comment = locate(
        {&Sources, Sources.getComposedLoc(Main, Error.Message.FileOffset)});
    Problems.push_back({std::move(Comment), Error.Message.Message});
  }
  return Silenced;
}

} // namespace cudatidy
