// Findings, fixes and kernel rows in the protocol's terms.
#pragma once

#include "findings/Finding.h"
#include "findings/KernelRow.h"
#include "findings/Problem.h"
#include "findings/ReportedGap.h"

#include "llvm/Support/JSON.h"

namespace cudatidy::lsp {

/// How the editor sees a file, given its real path.
class EditorFiles {
public:
  virtual ~EditorFiles() = default;
  [[nodiscard]] virtual std::string uriOf(const std::string &File) const = 0;
  [[nodiscard]] virtual std::string textOf(const std::string &File) const = 0;
};

llvm::json::Object diagnostic(const Finding &F, const EditorFiles &Files);

llvm::json::Object hint(const ReportedGap &Gap);

/// One quiet line for all that was not checked, since the errors themselves are
/// clangd's to show.
llvm::json::Object notFullyChecked(llvm::ArrayRef<Problem> Problems);

/// The fix of \p F if it has one, its suppression, and then its exhibits.
llvm::json::Array codeActions(const Finding &F, const EditorFiles &Files);

/// Markdown for those of \p Rows that are defined or launched at \p Line, which
/// counts from 1. Null if there are none.
llvm::json::Value hover(llvm::ArrayRef<KernelRow> Rows, llvm::StringRef File,
                        unsigned Line);

} // namespace cudatidy::lsp
