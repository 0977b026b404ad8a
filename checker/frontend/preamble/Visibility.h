// A layer of system headers is read ahead of the project's code, and may hold
// headers that a file never includes. This checks that the file cannot tell.
#pragma once

#include "frontend/preamble/MacroWatcher.h"
#include "frontend/preamble/SystemHeaders.h"

namespace cudatidy {

/// A file of the layer is hidden until the parse includes it.
class Visibility : public MacroWatcher {
public:
  enum class Verdict : uint8_t {
    Harmless,
    /// An error has to do with the layer, and may be the code's own too.
    Doubtful,
    Misread,
  };

  /// Watches \p S, which has begun and owns the result. \p Saved is the state
  /// in which a layer on top left the files, if there is one.
  static Visibility &watch(Session &S, const SystemLayer &Layer,
                           llvm::StringRef Saved);

  /// Takes each error and note.
  void read(const clang::Diagnostic &Info);
  /// Ends the check with the names that \p Roots refer to.
  Verdict finish(llvm::ArrayRef<clang::Decl *> Roots);

  /// Whether no declaration of \p D has been included before \p At, or at all
  /// if that is invalid.
  bool hides(const clang::Decl &D, clang::SourceLocation At = {});
  [[nodiscard]] const std::string &saved() const { return States; }

  void InclusionDirective(clang::SourceLocation Hash,
                          const clang::Token &Keyword, llvm::StringRef Name,
                          bool IsAngled, clang::CharSourceRange NameRange,
                          clang::OptionalFileEntryRef File,
                          llvm::StringRef SearchPath,
                          llvm::StringRef RelativePath,
                          const clang::Module *Module, bool ModuleImported,
                          clang::SrcMgr::CharacteristicKind Kind) override;
  void FileChanged(clang::SourceLocation Loc, FileChangeReason Reason,
                   clang::SrcMgr::CharacteristicKind Kind,
                   clang::FileID Previous) override;
  void MacroDefined(const clang::Token &Name,
                    const clang::MacroDirective *Now) override;
  void MacroUndefined(const clang::Token &Name,
                      const clang::MacroDefinition &Earlier,
                      const clang::MacroDirective *Now) override;

  Visibility(Session &S, const SystemLayer &Layer, llvm::StringRef Saved);

private:
  enum State : char {
    Hidden = 'h',
    /// Hidden, and mentions a macro that the parse has since changed.
    Outdated = 'o',
    Shown = 's',
  };

  void consulted(const clang::Token &Name,
                 const clang::MacroInfo *Macro) override;
  [[nodiscard]] bool matters(const clang::Token &Macro) const;
  void misread();
  void show(uint32_t File, clang::SourceLocation At);
  bool hides(clang::SourceLocation Loc, clang::SourceLocation At = {});

  Session &S;
  const clang::SourceManager &Sources;
  const HeaderIndex &Index;
  /// What the layer's locations have been moved by.
  clang::SourceLocation::UIntTy Shift;
  llvm::StringMap<uint32_t> Numbers; ///< By path.
  std::string States;                ///< By file.
  std::vector<clang::SourceLocation> ShownAt;
  clang::SourceLocation LastShownAt;
  size_t StillHidden;
  llvm::DenseSet<const clang::MacroInfo *> FairMacros;
  bool InSystemHeader = false;
  Verdict Found = Verdict::Harmless;
};

} // namespace cudatidy
