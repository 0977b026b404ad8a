#include "frontend/ArchTracker.h"

#include "frontend/ArchCondition.h"

#include "clang/Lex/DependencyDirectivesScanner.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;
namespace scan = clang::dependency_directives_scan;

namespace cudatidy {
namespace {

bool opensConditional(scan::DirectiveKind Kind) {
  return llvm::is_contained({scan::pp_if, scan::pp_ifdef, scan::pp_ifndef},
                            Kind);
}

bool continuesConditional(scan::DirectiveKind Kind) {
  return llvm::is_contained({scan::pp_elif, scan::pp_elifdef, scan::pp_elifndef,
                             scan::pp_else, scan::pp_endif},
                            Kind);
}

/// Every directive of one file. The preprocessor's callbacks would not do: they
/// say nothing of the branches that it skips.
struct Directives {
  StringRef Text;
  SmallVector<scan::Token, 0> Tokens;
  SmallVector<scan::Directive, 0> All;
  /// For the offset of each `if`, the indexes of its branches and its `#endif`.
  llvm::DenseMap<unsigned, SmallVector<size_t, 3>> Conditionals;

  void read(StringRef Source) {
    Text = Source;
    if (scanSourceForDependencyDirectives(Text, Tokens, All))
      return;
    SmallVector<SmallVector<size_t, 3>> Open;
    for (const auto &[Index, D] : llvm::enumerate(All)) {
      if (opensConditional(D.Kind))
        Open.push_back({Index});
      else if (continuesConditional(D.Kind) && !Open.empty())
        Open.back().push_back(Index);
      if (D.Kind == scan::pp_endif && !Open.empty()) {
        const unsigned Keyword = All[Open.back().front()].Tokens[1].Offset;
        Conditionals[Keyword] = Open.pop_back_val();
      }
    }
  }

  [[nodiscard]] StringRef textOf(const scan::Token &Tok) const {
    return Text.substr(Tok.Offset, Tok.Length);
  }

  [[nodiscard]] SmallVector<ConditionToken> conditionOf(size_t Index) const {
    SmallVector<ConditionToken> Condition;
    const scan::Directive &D = All[Index];
    if (D.Kind != scan::pp_if && D.Kind != scan::pp_elif)
      Condition.push_back({tok::identifier, "defined"});
    for (const scan::Token &Tok : D.Tokens.drop_front(2))
      if (Tok.isNot(tok::eod))
        Condition.push_back(
            {Tok.is(tok::raw_identifier) ? tok::identifier : Tok.Kind,
             textOf(Tok)});
    return Condition;
  }
};

class Tracker : public PPCallbacks {
public:
  Tracker(Preprocessor &PP, ArchUses &Uses)
      : PP(PP), Sources(PP.getSourceManager()), Uses(Uses) {}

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

  void MacroExpands(const Token &Name, const MacroDefinition & /*Macro*/,
                    SourceRange /*Range*/,
                    const MacroArgs * /*Args*/) override {
    if (PP.isParsingIfOrElifDirective() || InSystemHeader)
      return;
    if (const auto Dependence =
            dependenceOfMacro(Name.getIdentifierInfo()->getName(), Uses.Macros))
      addSite(Sources.getExpansionLoc(Name.getLocation()), *Dependence);
  }

  void FileChanged(SourceLocation /*Loc*/, FileChangeReason /*Reason*/,
                   SrcMgr::CharacteristicKind Kind,
                   FileID /*Previous*/) override {
    InSystemHeader = SrcMgr::isSystem(Kind);
  }

  void SourceRangeSkipped(SourceRange Skipped,
                          SourceLocation /*Endif*/) override {
    if (InSystemHeader)
      return;
    for (ArchBranch &Branch : Uses.Branches)
      if (Skipped.fullyContains(Branch.Body))
        Branch.Taken = false;
  }

private:
  void addSite(SourceLocation Loc, const ArchDependence &Dependence) {
    Uses.Sites.push_back(Loc);
    Uses.Dependence.merge(Dependence);
  }

  const Directives &directivesOf(FileID File) {
    const StringRef Text = Sources.getBufferData(File);
    const auto [It, IsNew] = Files.try_emplace(Text.data());
    if (IsNew)
      It->second.read(Text);
    return It->second;
  }

  void enterConditional(SourceLocation Keyword) {
    const auto [File, Offset] = Sources.getDecomposedLoc(Keyword);
    const Directives &In = directivesOf(File);
    const auto Found = In.Conditionals.find(Offset);
    if (Found == In.Conditionals.end())
      return;
    // Once one condition depends on the architecture, all later branches do.
    std::optional<ArchCondition> SoFar;
    const ArrayRef<size_t> Branches = Found->second;
    for (const auto [Start, End] : llvm::zip(Branches, Branches.drop_front())) {
      if (auto Own = readCondition(In.conditionOf(Start), PP, Uses.Macros)) {
        if (SoFar)
          Own->Dependence.merge(SoFar->Dependence);
        SoFar = Own;
      }
      if (!SoFar)
        continue;
      addDefinitions(In, Start, End, SoFar->Dependence);
      if (!InSystemHeader)
        addBranch(File, In.All[Start], In.All[End], *SoFar);
    }
  }

  void addDefinitions(const Directives &In, size_t Start, size_t End,
                      const ArchDependence &Dependence) {
    for (const scan::Directive &D : ArrayRef(In.All).slice(Start, End - Start))
      if ((D.Kind == scan::pp_define || D.Kind == scan::pp_undef) &&
          D.Tokens.size() > 2)
        Uses.Macros[In.textOf(D.Tokens[2]).str()].merge(Dependence);
  }

  void addBranch(FileID File, const scan::Directive &Opening,
                 const scan::Directive &Closing,
                 const ArchCondition &Condition) {
    const auto At = [&](unsigned Offset) {
      return Sources.getComposedLoc(File, Offset);
    };
    const scan::Token &Last = *llvm::find_if(
        llvm::reverse(Opening.Tokens),
        [](const scan::Token &Tok) { return Tok.isNot(tok::eod); });
    const SourceLocation Hash = At(Opening.Tokens.front().Offset);
    Uses.Branches.push_back(
        {.Directive = {&Sources, {Hash, At(Last.Offset)}},
         .Body = {At(Last.getEnd()), At(Closing.Tokens.front().Offset)},
         .Macro = Condition.Macro.str(),
         .Taken = true});
    addSite(Hash, Condition.Dependence);
  }

  Preprocessor &PP;
  const SourceManager &Sources;
  ArchUses &Uses;
  std::map<const char *, Directives> Files;
  bool InSystemHeader = false;
};

} // namespace

void ArchDependence::merge(const ArchDependence &Other) {
  Steps.insert(Other.Steps.begin(), Other.Steps.end());
  OnValue |= Other.OnValue;
}

bool ArchDependence::separates(Arch Lower, Arch Higher) const {
  const auto Step = Steps.upper_bound(Lower.Number * 10ULL);
  return OnValue || (Step != Steps.end() && *Step <= Higher.Number * 10ULL);
}

std::unique_ptr<PPCallbacks> trackArchUses(Preprocessor &PP, ArchUses &Uses) {
  return std::make_unique<Tracker>(PP, Uses);
}

} // namespace cudatidy
