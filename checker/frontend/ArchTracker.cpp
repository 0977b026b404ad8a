#include "frontend/ArchTracker.h"

#include "frontend/Directives.h"

#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace cudatidy {
namespace {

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
    return Files.try_emplace(Text.data(), Text, PP.getLangOpts()).first->second;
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
        addBranch(File, In, In.All[Start], In.All[End], *SoFar);
    }
  }

  void addDefinitions(const Directives &In, size_t Start, size_t End,
                      const ArchDependence &Dependence) {
    for (const Directive &D : ArrayRef(In.All).slice(Start, End - Start))
      if (D.Kind == tok::pp_define && D.Tokens.size() > 1)
        Uses.Macros[D.Tokens[1].Text.str()].merge(Dependence);
  }

  void addBranch(FileID File, const Directives &In, const Directive &Opening,
                 const Directive &Closing, const ArchCondition &Condition) {
    const auto At = [&](unsigned Offset) {
      return Sources.getComposedLoc(File, Offset);
    };
    const ConditionToken &Last = Opening.Tokens.back();
    const SourceLocation Hash = At(Opening.Hash);
    Uses.Branches.push_back(
        {.Directive = {&Sources, {Hash, At(In.offsetOf(Last))}},
         .Body = {At(In.offsetOf(Last) + Last.Text.size()), At(Closing.Hash)},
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
