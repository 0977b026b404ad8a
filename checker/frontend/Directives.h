// The directives of a file, whether or not the preprocessor skips them. Clang's
// dependency scanner will not do: it drops branches that hold no directive.
#pragma once

#include "frontend/ArchCondition.h"

#include "clang/Basic/IdentifierTable.h"

namespace cudatidy {

struct Directive {
  clang::tok::PPKeywordKind Kind = clang::tok::pp_not_keyword;
  unsigned Hash = 0; ///< The offset of its `#`.
  /// From the keyword on. Their text lies in the file's.
  llvm::SmallVector<ConditionToken, 4> Tokens;
};

struct Directives {
  /// \p Text must be followed by a null character, as a file's buffer is.
  Directives(llvm::StringRef Text, const clang::LangOptions &Language);

  [[nodiscard]] unsigned offsetOf(const ConditionToken &Tok) const {
    return Tok.Text.data() - Text.data();
  }
  /// The condition of a branch, with `#ifdef X` as `defined X`.
  [[nodiscard]] llvm::SmallVector<ConditionToken>
  conditionOf(size_t Index) const;

  llvm::StringRef Text;
  /// The conditionals, and each `#define` and `#undef` with its name only.
  std::vector<Directive> All;
  /// For the offset of each `if`, the indexes of its branches and its `#endif`.
  llvm::DenseMap<unsigned, llvm::SmallVector<size_t, 3>> Conditionals;
};

} // namespace cudatidy
