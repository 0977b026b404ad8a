#include "frontend/dialect/Repairs.h"

#include "clang/Basic/DiagnosticSema.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cudatidy {
namespace {

/// What edits name. The types follow the operand's own, because a template has
/// one text for all its instances.
constexpr llvm::StringLiteral EditNames = R"cpp(
#define __cuda_tidy_aligned(...) __attribute__((aligned(__VA_ARGS__)))
namespace __cuda_tidy {
template <class T> using value = __remove_cvref(T);
template <class T> using writable = __remove_cvref(T) &;
template <class T, class = __remove_cv(__remove_pointer(__remove_cvref(T)))>
struct bytes { using type = T; };
template <class T> struct bytes<T, void> { using type = char *; };
template <class T> struct bytes<T &, void> { using type = char *&; };
template <class T> using byte_pointer = typename bytes<T>::type;
}
)cpp";

llvm::sys::fs::UniqueID identityOf(const SourceManager &Sources, FileID File) {
  const OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File);
  return Entry ? Entry->getUniqueID() : llvm::sys::fs::UniqueID(0, 0);
}

bool isMadeUp(const SourceManager &Sources, SourceLocation Spelling) {
  return !Sources.getFileEntryRefForID(Sources.getFileID(Spelling)) &&
         Sources.getBufferName(Spelling) == "<scratch space>";
}

} // namespace

TokenSite TokenSite::of(const SourceManager &Sources, SourceLocation Loc) {
  // A token that was pasted or put in by an edit counts as the one it came of.
  while (Loc.isMacroID() && isMadeUp(Sources, Sources.getSpellingLoc(Loc)))
    Loc = Sources.isMacroArgExpansion(Loc)
              ? Sources.getImmediateSpellingLoc(Loc)
              : Sources.getImmediateExpansionRange(Loc).getBegin();
  auto [Spelt, SpeltAt] = Sources.getDecomposedSpellingLoc(Loc);
  // The lines of the command's macros move from one pass to the next.
  if (!Sources.getFileEntryRefForID(Spelt))
    SpeltAt = Sources.getColumnNumber(Spelt, SpeltAt);
  const auto [Used, UsedAt] = Sources.getDecomposedExpansionLoc(Loc);
  return {SpeltAt, UsedAt, identityOf(Sources, Spelt),
          identityOf(Sources, Used)};
}

bool TokenSite::operator<(const TokenSite &Other) const {
  const auto Key = [](const TokenSite &Site) {
    return std::tie(Site.SpellingOffset, Site.ExpansionOffset,
                    Site.SpellingFile, Site.ExpansionFile);
  };
  return Key(*this) < Key(Other);
}

bool Repairs::merge(const Repairs &Found) {
  const size_t Before = Modes.size() + Declarations.size();
  Modes.insert(Found.Modes.begin(), Found.Modes.end());
  Declarations.insert(Found.Declarations.begin(), Found.Declarations.end());
  bool IsNew = Modes.size() + Declarations.size() != Before;
  std::set<TokenSite> Answered;
  for (const Repair &R : OfTokens)
    Answered.insert(R.Error);
  for (const Repair &R : Found.OfTokens)
    if (Answered.insert(R.Error).second) {
      OfTokens.push_back(R);
      IsNew = true;
    }
  return IsNew;
}

std::string Repairs::header() const {
  if (OfTokens.empty() && Declarations.empty())
    return "";
  return "#pragma clang system_header\n" + EditNames.str() +
         llvm::join(Declarations, "\n");
}

void Repairs::relax(LangOptions &Language, DiagnosticsEngine &Diags) const {
  if (Modes.contains(Leniency::Constants)) {
    // From C++23 on, Clang reads a static member through any reference.
    Language.CPlusPlus23 = true;
    // The variable keeps its initialiser, and is evaluated like any other.
    Diags.setSeverity(diag::err_constexpr_var_requires_const_init,
                      diag::Severity::Ignored, {});
  }
  // It lets a cast truncate a pointer, and `static` follow a declaration.
  if (Modes.contains(Leniency::Microsoft))
    Language.MicrosoftExt = true;
  if (Modes.contains(Leniency::LateOperators))
    Language.DelayedTemplateParsing = true;
  if (Modes.contains(Leniency::AutoParameters))
    Language.CPlusPlus20 = true;
}

} // namespace cudatidy
