#include "frontend/UncertainCode.h"

#include "frontend/Directives.h"
#include "frontend/command/Libraries.h"

#include "clang/AST/ASTContext.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;

namespace cudatidy {
namespace {

/// Whether the conditional of \p Branches is its header's include guard.
bool isGuard(const Directives &In, ArrayRef<size_t> Branches) {
  if (Branches.size() != 2 || Branches.front() != 0 ||
      Branches.back() != In.All.size() - 1)
    return false;
  const Directive &Next = In.All[1];
  if (Next.Kind != tok::pp_define || Next.Tokens.size() < 2)
    return false;
  // `#ifndef SIZE`, `#define SIZE 8`, `#endif` is a default, and guards
  // nothing.
  const StringRef Inside =
      In.Text.slice(Next.Hash, In.All[Branches.back()].Hash);
  return Inside.trim().contains('\n') &&
         llvm::any_of(In.All.front().Tokens, [&](const ConditionToken &Tok) {
           return Tok.Text == Next.Tokens[1].Text;
         });
}

/// Whether \p Text, between a conditional's ends, holds only specifiers such
/// as `__device__`.
bool isUnfinished(StringRef Text) {
  bool HasCode = false;
  for (const StringRef Line : llvm::split(Text, '\n'))
    HasCode |= Line.ltrim().starts_with("__");
  return HasCode && Text.find_first_of(";}") == StringRef::npos;
}

class Tracker : public PPCallbacks {
public:
  Tracker(Preprocessor &PP, std::vector<SourceRange> &Ranges)
      : PP(PP), Sources(PP.getSourceManager()), Ranges(Ranges) {}

  void InclusionDirective(SourceLocation /*Hash*/, const Token & /*Keyword*/,
                          StringRef Name, bool /*IsAngled*/,
                          CharSourceRange /*Written*/,
                          OptionalFileEntryRef File, StringRef /*Folder*/,
                          StringRef /*Relative*/, const Module * /*Suggested*/,
                          bool /*Imported*/,
                          SrcMgr::CharacteristicKind /*Kind*/) override {
    if (!File)
      Missing.insert(libraryOf(Name));
  }

  void If(SourceLocation Loc, SourceRange /*Condition*/,
          ConditionValueKind /*Value*/) override {
    enterConditional(Loc);
  }
  void Ifdef(SourceLocation Loc, const Token & /*Name*/,
             const MacroDefinition & /*Macro*/) override {
    enterConditional(Loc);
  }
  void Ifndef(SourceLocation Loc, const Token & /*Name*/,
              const MacroDefinition & /*Macro*/) override {
    enterConditional(Loc);
  }

  // For the headers that such a conditional includes.
  void MacroDefined(const Token &Name,
                    const MacroDirective * /*Macro*/) override {
    if (isInRange(Name.getLocation()))
      Macros.insert(Name.getIdentifierInfo()->getName());
  }

  void MacroExpands(const Token &Name, const MacroDefinition &Macro,
                    SourceRange Range, const MacroArgs * /*Args*/) override {
    if (Macros.empty() || PP.isParsingIfOrElifDirective() ||
        !Macros.contains(Name.getIdentifierInfo()->getName()))
      return;
    if (const SourceLocation At = Sources.getExpansionLoc(Name.getLocation());
        !isInRange(At))
      Ranges.emplace_back(At, Macro.getMacroInfo()->tokens_empty()
                                  ? tokenAfter(Range.getEnd())
                                  : At);
  }

private:
  /// Code that is left out belongs to no declaration, so its range is made to
  /// reach into the next.
  [[nodiscard]] SourceLocation tokenAfter(SourceLocation Loc) const {
    Loc = Sources.getExpansionRange(Loc).getEnd();
    const std::optional<Token> Next =
        Lexer::findNextToken(Loc, Sources, PP.getLangOpts());
    return Next ? Next->getLocation() : Loc;
  }

  [[nodiscard]] bool isInRange(SourceLocation Loc) const {
    return !Ranges.empty() &&
           !Sources.isBeforeInTranslationUnit(Ranges.back().getEnd(), Loc);
  }

  bool isUncertain(StringRef Name, llvm::StringSet<> &Seen) const {
    if (!Seen.insert(Name).second)
      return false;
    if (Macros.contains(Name))
      return true;
    if (const MacroInfo *Macro = PP.getMacroInfo(PP.getIdentifierInfo(Name)))
      return llvm::any_of(Macro->tokens(), [&](const Token &Tok) {
        const IdentifierInfo *Inner = Tok.getIdentifierInfo();
        return Inner && Macro->getParameterNum(Inner) < 0 &&
               isUncertain(Inner->getName(), Seen);
      });
    // Names such as `_WIN32` are the compiler's to define.
    return !Name.starts_with("_") &&
           !llvm::is_contained<StringRef>({"defined", "true", "false"}, Name) &&
           llvm::any_of(Missing, [&](const Library *From) {
             return !From || From->mayDefine(Name);
           });
  }

  [[nodiscard]] bool isUncertain(const Directives &In,
                                 ArrayRef<size_t> Branches) const {
    llvm::StringSet<> Seen;
    for (const size_t Branch : Branches.drop_back())
      for (const ConditionToken &Tok : In.conditionOf(Branch))
        if (Tok.Kind == tok::identifier && isUncertain(Tok.Text, Seen))
          return true;
    return false;
  }

  void enterConditional(SourceLocation Keyword) {
    if (Missing.empty() || Sources.isInSystemHeader(Keyword))
      return;
    const auto [File, Offset] = Sources.getDecomposedLoc(Keyword);
    const StringRef Text = Sources.getBufferData(File);
    const Directives &In =
        Files.try_emplace(Text.data(), Text, PP.getLangOpts()).first->second;
    const SmallVector<size_t, 3> Branches = In.Conditionals.lookup(Offset);
    if (Branches.empty() || isGuard(In, Branches) || !isUncertain(In, Branches))
      return;
    for (const Directive &D : ArrayRef(In.All).slice(
             Branches.front(), Branches.back() - Branches.front()))
      if (D.Kind == tok::pp_define && D.Tokens.size() > 1)
        Macros.insert(D.Tokens[1].Text);
    const unsigned Closing = In.offsetOf(In.All[Branches.back()].Tokens.back());
    const SourceLocation End = Sources.getComposedLoc(File, Closing);
    if (!isInRange(Keyword))
      Ranges.emplace_back(Keyword, isUnfinished(Text.slice(Offset, Closing))
                                       ? tokenAfter(End)
                                       : End);
  }

  Preprocessor &PP;
  const SourceManager &Sources;
  std::vector<SourceRange> &Ranges;
  /// Whose headers are missing; null for one that is not known.
  std::set<const Library *> Missing;
  llvm::StringSet<> Macros; ///< Those that uncertain code defines.
  std::map<const char *, Directives> Files;
};

} // namespace

std::unique_ptr<PPCallbacks> UncertainCode::track(Preprocessor &PP) {
  return std::make_unique<Tracker>(PP, Ranges);
}

bool UncertainCode::touches(const Decl &D) const {
  return !empty() &&
         touches(D.getSourceRange(), D.getASTContext().getSourceManager());
}

bool UncertainCode::touches(SourceRange Code,
                            const SourceManager &Sources) const {
  if (empty() || Code.isInvalid())
    return false;
  const CharSourceRange Whole = Sources.getExpansionRange(Code);
  const auto Next = llvm::partition_point(Ranges, [&](SourceRange Range) {
    return Sources.isBeforeInTranslationUnit(Range.getEnd(), Whole.getBegin());
  });
  return Next != Ranges.end() &&
         !Sources.isBeforeInTranslationUnit(Whole.getEnd(), Next->getBegin());
}

} // namespace cudatidy
