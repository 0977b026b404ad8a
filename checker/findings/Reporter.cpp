#include "findings/Reporter.h"

#include "findings/GapText.h"
#include "findings/Rule.h"
#include "frontend/Unit.h"
#include "trace/Event.h"

#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

#include <map>

using namespace clang;

namespace cudatidy {
namespace {

const LangOptions &lexerOptions() {
  static const LangOptions Options = [] {
    LangOptions Result;
    Result.CPlusPlus = Result.CPlusPlus11 = Result.CPlusPlus14 = true;
    Result.LineComment = true;
    return Result;
  }();
  return Options;
}

std::string absolutePath(const SourceManager &Sources, FileID File) {
  OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File);
  if (!Entry)
    return Sources.getBufferName(Sources.getLocForStartOfFile(File)).str();
  return Sources.getFileManager().getCanonicalName(*Entry).str();
}

auto position(const Location &At) {
  return std::tie(At.File, At.Line, At.Column);
}

} // namespace

Location locate(const Place &At) {
  if (!At.isValid())
    return {};
  const SourceManager &Sources = *At.Sources;
  const auto [File, Offset] =
      Sources.getDecomposedLoc(Sources.getFileLoc(At.Range.getBegin()));
  Location Result;
  Result.File = absolutePath(Sources, File);
  Result.Line = Sources.getLineNumber(File, Offset);
  Result.Column = Sources.getColumnNumber(File, Offset);
  const unsigned LineStart = Offset - (Result.Column - 1);
  Result.SourceLine = Sources.getBufferData(File).substr(LineStart).take_until(
      [](char C) { return C == '\n' || C == '\r'; });

  SourceLocation Last = Sources.getFileLoc(At.Range.getEnd());
  if (Sources.getFileID(Last) != File || Sources.getFileOffset(Last) < Offset)
    Last = Sources.getComposedLoc(File, Offset);
  const size_t End = Sources.getFileOffset(Last) +
                     Lexer::MeasureTokenLength(Last, Sources, lexerOptions());
  Result.EndColumn = std::min(End - LineStart, Result.SourceLine.size()) + 1;
  return Result;
}

UserFrame FindingBuilder::frameOf(const Event &E) { return Owner.frameOf(E); }

FindingBuilder &FindingBuilder::note(const Place &At, const Twine &Message) {
  Note Added{locate(At), Message.str()};
  if (At.isValid() && !llvm::is_contained(Target.Notes, Added))
    Target.Notes.push_back(std::move(Added));
  return *this;
}

FindingBuilder &FindingBuilder::quote(const Place &At, const Twine &Message) {
  const size_t Before = Target.Notes.size();
  note(At, Message);
  if (Target.Notes.size() > Before)
    Target.Notes.back().ShowsSource = Target.Notes.back().At != Target.At;
  return *this;
}

void FindingBuilder::needsSize(StringRef Name, int64_t Size) {
  if (Target.Severity != Level::Possible)
    return;
  Target.BreaksAt = std::max(Target.BreaksAt, Size);
  Owner.Causes[&Target].insert(Name.str());
}

FindingBuilder &FindingBuilder::show(llvm::function_ref<Evidence()> Make) {
  if (Owner.keeps(Target))
    Target.Shown = Make();
  return *this;
}

FindingBuilder &FindingBuilder::replace(const Place &Tokens,
                                        const Twine &Text) {
  return edit(Tokens, Anchor::Over, Text);
}

FindingBuilder &FindingBuilder::insertBefore(const Place &Tokens,
                                             const Twine &Text) {
  return edit(Tokens, Anchor::Before, Text);
}

FindingBuilder &FindingBuilder::insertAfter(const Place &Tokens,
                                            const Twine &Text) {
  return edit(Tokens, Anchor::After, Text);
}

FindingBuilder &FindingBuilder::edit(const Place &Tokens, Anchor Where,
                                     const Twine &Text) {
  CharSourceRange Range;
  if (Tokens.isUserCode())
    Range =
        Lexer::makeFileCharRange(CharSourceRange::getTokenRange(Tokens.Range),
                                 *Tokens.Sources, lexerOptions());
  FixWithdrawn |= Range.isInvalid();
  if (FixWithdrawn) {
    Target.Fix.clear();
    return *this;
  }
  const auto [File, Begin] = Tokens.Sources->getDecomposedLoc(Range.getBegin());
  const unsigned End = Tokens.Sources->getFileOffset(Range.getEnd());
  Target.Fix.push_back({absolutePath(*Tokens.Sources, File),
                        Where == Anchor::After ? End : Begin,
                        Where == Anchor::Over ? End - Begin : 0, Text.str()});
  return *this;
}

FindingBuilder Reporter::report(Level Severity, const Place &At,
                                const Twine &Message) {
  Finding &Added = Findings.emplace_back();
  // One in a system header keeps no location, and is dropped at the end.
  if (At.isUserCode())
    Added.At = locate(At);
  Added.Rule = Current->info().Name;
  Added.Severity = Severity;
  Added.Message = Message.str();
  return {Added, *this};
}

FindingBuilder Reporter::report(Level Severity, const Event &E,
                                const Twine &Message) {
  const UserFrame Frame = frameOf(E);
  FindingBuilder Builder = report(Severity, Frame.At, Message);
  llvm::append_range(Findings.back().InHelpers,
                     llvm::map_range(Frame.InHelpers, locate));
  if (Kernel)
    Findings.back().Kernel = Kernel->getQualifiedNameAsString();
  return Builder;
}

void Reporter::gap(const Gap &Left) {
  const UserFrame Frame = Frames.outsideLibraries(Left.At, Left.Via, Kernel);
  if (!Frame.At.isUserCode())
    return;
  ReportedGap Added = describe(Left);
  Added.At = locate(Frame.At);
  // A host function is entered from many others, and has the gap in them all.
  const FunctionDecl *Owner =
      !Kernel && Frame.Via && Frame.Via->Callee ? Frame.Via->Callee : Root;
  Added.Function = Owner ? Owner->getQualifiedNameAsString() : "";
  Gaps.insert(std::move(Added));
}

void Reporter::explainErrorsIn(const Place &Tokens) {
  if (Tokens.isValid())
    Explained.emplace_back(locate({Tokens.Sources, Tokens.Range.getBegin()}),
                           locate({Tokens.Sources, Tokens.Range.getEnd()}));
}

bool Reporter::explains(const ParseError &Error) const {
  const Location At = locate(Error.At);
  return llvm::any_of(Explained, [&](const auto &Range) {
    return position(Range.first) <= position(At) &&
           position(At) <= position(Range.second);
  });
}

bool Reporter::hasReported(const Place &At) const {
  if (Findings.empty())
    return false;
  const Location Wanted = locate(At);
  return llvm::any_of(Findings, [&](const Finding &F) {
    return F.Severity != Level::Possible && F.Rule == Current->info().Name &&
           position(F.InHelpers.empty() ? F.At : F.InHelpers.front()) ==
               position(Wanted);
  });
}

bool Reporter::keeps(const Finding &Latest) const {
  if (Latest.At.File.empty() ||
      (Latest.Severity == Level::Possible && !WantsPossible))
    return false;
  return llvm::none_of(Findings, [&](const Finding &F) {
    return &F != &Latest && F.Severity <= Latest.Severity &&
           position(F.At) == position(Latest.At) &&
           std::tie(F.Rule, F.Kernel) == std::tie(Latest.Rule, Latest.Kernel);
  });
}

StringRef Reporter::option(StringRef Name) const {
  const auto Set = Options.find((Current->info().Name + "." + Name).str());
  if (Set != Options.end())
    return Set->second;
  for (const RuleOption &Option : Current->info().Options)
    if (Option.Name == Name)
      return Option.Default;
  llvm_unreachable("the rule does not list this option");
}

void Reporter::dropRepeatedCauses() {
  std::map<std::pair<std::string, std::set<std::string>>, Finding *> Soonest;
  for (Finding &F : Findings) {
    const auto Cause = Causes.find(&F);
    if (Cause == Causes.end() || F.At.File.empty())
      continue;
    // A witness that cannot say which size has to be large shows nothing.
    if (Cause->second == std::set<std::string>{""}) {
      if (F.BreaksAt > 0)
        F.At = {};
      continue;
    }
    Finding *&Kept = Soonest[{F.Rule, Cause->second}];
    Finding *Later =
        !Kept || F.BreaksAt < Kept->BreaksAt ? std::exchange(Kept, &F) : &F;
    if (Later)
      Later->At = {};
  }
  Causes.clear();
}

std::vector<Finding> Reporter::takeFindings() {
  dropRepeatedCauses();
  std::map<
      std::tuple<std::string, unsigned, unsigned, std::string, std::string>,
      Finding>
      Kept;
  for (Finding &F : Findings) {
    if (F.At.File.empty() || (F.Severity == Level::Possible && !WantsPossible))
      continue;
    const auto [Slot, IsNew] = Kept.try_emplace(
        {F.At.File, F.At.Line, F.At.Column, F.Rule, F.Kernel}, F);
    if (!IsNew && F.Severity < Slot->second.Severity)
      Slot->second = std::move(F);
  }
  Findings.clear();
  const auto Values = llvm::make_second_range(Kept);
  return {Values.begin(), Values.end()};
}

} // namespace cudatidy
