#include "frontend/ArchCondition.h"

#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace cudatidy {
namespace {

constexpr llvm::StringLiteral ArchMacro = "__CUDA_ARCH__";
/// Macros can multiply without end; past this we assume the worst.
constexpr size_t MaxTokens = 20000;

bool isLogical(tok::TokenKind Kind) {
  return llvm::is_contained({tok::ampamp, tok::pipepipe, tok::eof}, Kind);
}

class ConditionReader {
public:
  ConditionReader(Preprocessor &PP, const ArchMacros &Macros)
      : PP(PP), Macros(Macros) {}

  std::optional<ArchCondition> read(ArrayRef<ConditionToken> Tokens) {
    Flat.push_back({tok::eof});
    for (const ConditionToken &Tok : Tokens) {
      Written = Tok.Text;
      add(Tok);
    }
    Flat.push_back({tok::eof});
    if (!Result)
      return std::nullopt;
    Result->Dependence.OnValue |= Flat.size() > MaxTokens;
    for (size_t At = 0; At < Flat.size(); ++At)
      if (Flat[At].Text == ArchMacro && !addComparison(At))
        Result->Dependence.OnValue = true;
    return Result;
  }

private:
  void dependOn(const ArchDependence &Dependence) {
    if (!Result)
      Result = ArchCondition{Written};
    Result->Dependence.merge(Dependence);
  }

  /// Appends \p Tok with macros replaced by their text. Parentheses around one
  /// token are dropped, and so is the operand of `defined`.
  void add(const ConditionToken &Tok) {
    if (Tok.Kind == tok::identifier) {
      addName(Tok.Text);
    } else if (Tok.Kind == tok::r_paren && Flat.size() > 2 &&
               Flat[Flat.size() - 2].Kind == tok::l_paren) {
      Flat.erase(Flat.end() - 2);
    } else {
      Flat.push_back(Tok);
    }
  }

  void addName(StringRef Name) {
    const bool OnlyTested = std::exchange(AfterDefined, Name == "defined");
    if (Name == ArchMacro)
      dependOn({});
    else if (const auto Dependence = dependenceOfMacro(Name, Macros))
      dependOn(*Dependence);
    const MacroInfo *Macro = PP.getMacroInfo(PP.getIdentifierInfo(Name));
    if (OnlyTested || Name == ArchMacro || !Macro ||
        llvm::is_contained(Expanding, Macro) || Flat.size() > MaxTokens) {
      Flat.push_back({tok::identifier, OnlyTested ? "" : Name});
      return;
    }
    Expanding.push_back(Macro);
    for (const Token &Tok : Macro->tokens())
      add(describe(Tok));
    Expanding.pop_back();
  }

  ConditionToken describe(const Token &Tok) {
    if (const IdentifierInfo *Name = Tok.getIdentifierInfo())
      return {tok::identifier, Name->getName()};
    if (Tok.is(tok::numeric_constant))
      return {Tok.getKind(),
              {PP.getSourceManager().getCharacterData(Tok.getLocation()),
               Tok.getLength()}};
    return {Tok.getKind()};
  }

  /// Whether the three tokens from \p First are an operand of `&&` or `||`.
  [[nodiscard]] bool standsAlone(size_t First) const {
    return First >= 1 && First + 3 < Flat.size() &&
           (isLogical(Flat[First - 1].Kind) ||
            Flat[First - 1].Kind == tok::l_paren) &&
           (isLogical(Flat[First + 3].Kind) ||
            Flat[First + 3].Kind == tok::r_paren);
  }

  /// Records the steps of `__CUDA_ARCH__ op N` or `N op __CUDA_ARCH__`.
  bool addComparison(size_t At) {
    if (isLogical(Flat[At - 1].Kind) && isLogical(Flat[At + 1].Kind))
      return true;
    const bool OnLeft = standsAlone(At);
    if (!OnLeft && (At < 2 || !standsAlone(At - 2)))
      return false;
    const tok::TokenKind Op = Flat[OnLeft ? At + 1 : At - 1].Kind;
    uint64_t Bound = 0;
    if (Flat[OnLeft ? At + 2 : At - 2].Text.rtrim("uUlL").getAsInteger(0,
                                                                       Bound))
      return false;
    std::set<uint64_t> &Steps = Result->Dependence.Steps;
    if (Op == tok::equalequal || Op == tok::exclaimequal)
      Steps.insert({Bound, Bound + 1});
    else if (Op == tok::less || Op == tok::greaterequal)
      Steps.insert(OnLeft ? Bound : Bound + 1);
    else if (Op == tok::greater || Op == tok::lessequal)
      Steps.insert(OnLeft ? Bound + 1 : Bound);
    else
      return false;
    return true;
  }

  Preprocessor &PP;
  const ArchMacros &Macros;
  std::vector<ConditionToken> Flat;
  SmallVector<const MacroInfo *> Expanding;
  StringRef Written;
  bool AfterDefined = false;
  std::optional<ArchCondition> Result;
};

} // namespace

std::optional<ArchDependence> dependenceOfMacro(StringRef Name,
                                                const ArchMacros &Macros) {
  // __CUDA_ARCH__, __CUDA_ARCH_SPECIFIC__, __CUDA_ARCH_FEAT_SM90_ALL, ...
  if (Name.starts_with("__CUDA_ARCH_") && Name != "__CUDA_ARCH_LIST__")
    return ArchDependence{.OnValue = true};
  const auto Found = Macros.find(Name);
  return Found == Macros.end() ? std::nullopt : std::optional(Found->second);
}

std::optional<ArchCondition> readCondition(ArrayRef<ConditionToken> Tokens,
                                           Preprocessor &PP,
                                           const ArchMacros &Macros) {
  return ConditionReader(PP, Macros).read(Tokens);
}

} // namespace cudatidy
