// One run of Clang, set up for nvcc's dialect.
#pragma once

#include "frontend/ArchTracker.h"
#include "frontend/Dependencies.h"
#include "frontend/ErrorLog.h"
#include "frontend/ParseBudget.h"
#include "frontend/command/ClangFlags.h"
#include "frontend/dialect/Dialect.h"
#include "frontend/dialect/Grammar.h"
#include "frontend/dialect/TokenEditor.h"

#include "clang/Frontend/CompilerInstance.h"

namespace llvm::vfs {
class InMemoryFileSystem;
} // namespace llvm::vfs

namespace cudatidy {

/// Clang's settings for one pass, apart from the files to read.
struct PassSetup {
  static llvm::Expected<PassSetup> create(const Compilation &C,
                                          const TargetArch *Device);

  std::shared_ptr<const clang::CompilerInvocation> Invocation;
  /// The same as text, with the include path that Clang worked out.
  std::vector<std::string> Words;
  bool IsCuda = false;
  /// Set if the host compiler is GCC.
  std::optional<llvm::VersionTuple> Gcc;
  BodyFilter ReadsBody = nullptr;
};

/// Owns everything that an AST or a preprocessor refers to.
class Session {
public:
  /// With \p Record set, `Reads` notes every use of the file system.
  Session(const PassSetup &Setup, bool Record);
  Session(const Session &) = delete;
  Session &operator=(const Session &) = delete;
  ~Session();

  /// Adds a file that exists only in memory. \p Owner keeps \p Bytes alive.
  void addFile(llvm::StringRef Path, llvm::StringRef Bytes,
               std::shared_ptr<const void> Owner);
  /// Opens \p File for \p What. The preprocessor exists from here on.
  llvm::Error begin(llvm::StringRef File,
                    std::unique_ptr<clang::FrontendAction> What);
  /// Has the parse, which has begun, make \p Known repairs.
  void repair(const Repairs &Known);
  /// Reads the file to its end. \p Prepare may load precompiled declarations.
  llvm::Error execute(llvm::function_ref<void()> Prepare = {});

  // Clang refers to these, so they are declared first and outlive it.
  std::vector<std::shared_ptr<const void>> Owners;
  ErrorLog Log;
  ParseBudget Budget;
  ArchUses Uses;
  Dependencies Reads;
  UnreadBodies Bodies;
  /// Sees every token after the dialect's rewriting.
  std::function<void(const clang::Token &)> OnToken;
  /// Gives code to parse after the file, once all of that has been read.
  std::function<std::string()> Epilogue;
  /// Whether \p D is there only because a preamble is shared with other files.
  std::function<bool(const clang::Decl &D)> IsHidden;
  /// Ends the parse early, because it is going to be made again.
  bool IsInVain = false;
  /// Whether the files that are not the system's see GCC's macros, if it is the
  /// host compiler.
  bool ShowsGcc = true;
  /// The top-level declarations and the instantiations, as Clang finishes them.
  std::vector<clang::Decl *> Roots;
  /// So many of them, at the start, are from the project's precompiled headers.
  size_t PrecompiledRoots = 0;
  clang::CompilerInstance Clang;

private:
  void watch(clang::Token &Tok);
  void appendEpilogue(clang::Token &End);
  void filter(clang::Token &Tok);

  bool IsCuda;
  std::optional<llvm::VersionTuple> Gcc;
  llvm::IntrusiveRefCntPtr<llvm::vfs::InMemoryFileSystem> Memory;
  std::unique_ptr<clang::FrontendAction> Action;
  std::optional<TokenRewriter> Rewriter;
  std::optional<GrammarFilter> Grammar;
  std::optional<TokenEditor> Editor;
  /// How many tokens the parser has received.
  unsigned Received = 0;
};

} // namespace cudatidy
