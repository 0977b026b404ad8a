// Changes that make Clang read, in a later parse, what it rejected and nvcc
// accepts. Only Clang's errors tell where they are needed.
#pragma once

#include "clang/Basic/Diagnostic.h"
#include "clang/Basic/LangOptions.h"
#include "llvm/Support/FileSystem/UniqueID.h"

#include <set>
#include <string>
#include <vector>

namespace cudatidy {

/// A token, named in a way that holds from one parse to the next: where it is
/// spelt, and where the outermost macro that yields it is used.
struct TokenSite {
  static TokenSite of(const clang::SourceManager &Sources,
                      clang::SourceLocation Loc);
  bool operator==(const TokenSite &) const = default;
  bool operator<(const TokenSite &Other) const;

  unsigned SpellingOffset = 0, ExpansionOffset = 0;
  llvm::sys::fs::UniqueID SpellingFile{}, ExpansionFile{};
};

/// In `TokenEdit::Text`, stands for the tokens since the matching `Open`.
constexpr llvm::StringLiteral Operand = "__operand";

struct TokenEdit {
  enum Kind : uint8_t {
    Open,  ///< The text goes before the token.
    Close, ///< The text goes after the token. Each `Open` has one.
    Replace,
    /// Puts `template` before the next member that the text names.
    MarkTemplate,
    /// Until its scope ends, the name is another one with the same spelling.
    Separate,
    /// Leaves out the initialiser of the array whose name or bound is here.
    DropInitializer,
  };

  TokenSite At;
  Kind Does = Replace;
  std::string Text;
};

/// The edits that answer one error.
struct Repair {
  TokenSite Error;
  std::vector<TokenEdit> Edits;
};

/// A way of reading that is off unless a file needs it.
enum class Leniency : uint8_t {
  Constants,
  Microsoft,
  LateOperators,
  AutoParameters,
  LooseRestrict,
};

struct Repairs {
  /// Adds those of \p Found, and tells whether any of them is new.
  bool merge(const Repairs &Found);
  /// The header to read before the file; empty if none is needed.
  [[nodiscard]] std::string header() const;
  /// Turns on the modes. Clang's macros and keywords must be set up by now.
  void relax(clang::LangOptions &Language,
             clang::DiagnosticsEngine &Diags) const;

  /// An operand's repair comes before that of the expression around it.
  std::vector<Repair> OfTokens;
  std::set<Leniency> Modes;
  /// Of names that the toolkit no longer has.
  std::set<std::string> Declarations;
};

} // namespace cudatidy
