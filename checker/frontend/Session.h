// One run of Clang, set up for nvcc's dialect.
#pragma once

#include "frontend/ArchTracker.h"
#include "frontend/CommandLine.h"
#include "frontend/Dialect.h"
#include "frontend/ErrorLog.h"

#include "clang/Frontend/CompilerInstance.h"

namespace cudatidy {

/// Owns everything that an AST or a preprocessor refers to.
class Session {
public:
  /// Prepares to read \p File with \p Flags. The file may be one of \p Virtual,
  /// which maps paths to their text.
  static llvm::Expected<std::unique_ptr<Session>>
  create(const CommandLine &Line, llvm::ArrayRef<std::string> Flags,
         llvm::StringRef File,
         const std::map<std::string, std::string> &Virtual = {});

  Session(const Session &) = delete;
  Session &operator=(const Session &) = delete;
  ~Session();

  /// Opens the file for \p What. The preprocessor exists from here on.
  llvm::Error begin(std::unique_ptr<clang::FrontendAction> What);
  /// Reads the file to its end.
  llvm::Error execute();

  ErrorLog Log;
  ArchUses Uses;
  /// Sees every token after the dialect's rewriting.
  std::function<void(const clang::Token &)> OnToken;
  clang::CompilerInstance Clang;

private:
  Session(std::shared_ptr<clang::CompilerInvocation> Invocation, bool IsCuda);

  bool IsCuda;
  std::unique_ptr<clang::FrontendAction> Action;
  std::optional<TokenRewriter> Rewriter;
};

} // namespace cudatidy
