#include "frontend/preamble/OwnHeaders.h"

#include "frontend/Collector.h"
#include "frontend/Instances.h"
#include "frontend/SourceFiles.h"

#include "clang/Lex/Lexer.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Serialization/ASTReader.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cudatidy {
namespace {

enum Note : uint8_t {
  RootsNote,
  BranchesNote,
  DependenceNote,
  HostDiffersNote,
  FileStatesNote,
  NoteCount
};

/// Where the directives at the top of \p Text end, as far as the last one that
/// includes a file and leaves no conditional open. Clang's own bounds would go
/// on to the macros that follow, which are edited far more often.
size_t endOfIncludes(StringRef Text, const LangOptions &Language) {
  Lexer Raw({}, Language, Text.begin(), Text.begin(), Text.end());
  size_t End = 0;
  int Depth = 0;
  bool Includes = false;
  Token Tok;
  Raw.LexFromRawLexer(Tok);
  while (Tok.is(tok::hash)) {
    Raw.LexFromRawLexer(Tok);
    if (Tok.isNot(tok::raw_identifier) || Tok.isAtStartOfLine() ||
        Tok.getRawIdentifier() == "line")
      break;
    const StringRef Keyword = Tok.getRawIdentifier();
    Depth += int(Keyword.starts_with("if")) - int(Keyword == "endif");
    Includes |= Keyword == "include";
    size_t Last = 0;
    do {
      Last = Raw.getCurrentBufferOffset();
      Raw.LexFromRawLexer(Tok);
    } while (!Tok.isAtStartOfLine() && Tok.isNot(tok::eof));
    if (Depth == 0 && std::exchange(Includes, false))
      End = Last;
  }
  return End;
}

/// The repairs that bear on the first \p Length bytes of \p File, as text.
std::string repairsBefore(size_t Length, StringRef File, const Repairs &Known) {
  const auto Status = sourceFileSystem()->status(File);
  std::string Text = Known.header();
  for (const Leniency Mode : Known.Modes)
    Text += " " + llvm::utostr(llvm::to_underlying(Mode));
  for (const Repair &R : Known.OfTokens)
    for (const auto &[At, Does, Words] : R.Edits)
      if (!Status || At.ExpansionFile != Status->getUniqueID() ||
          At.ExpansionOffset < Length)
        Text += llvm::formatv("\n{0} {1} {2} {3} {4} {5}",
                              At.SpellingFile.getFile(), At.SpellingOffset,
                              At.ExpansionFile.getFile(), At.ExpansionOffset,
                              int(Does), Words);
  return Text;
}

/// Whether the layer saves any reading, and is the whole of what it read: a
/// header that includes the file itself would have found only its top.
bool isWorthKeeping(const SourceManager &Sources) {
  const OptionalFileEntryRef Main =
      Sources.getFileEntryRefForID(Sources.getMainFileID());
  unsigned Others = 0, Itself = 0;
  for (unsigned I = 0; I < Sources.local_sloc_entry_size(); ++I)
    if (const SrcMgr::SLocEntry &Entry = Sources.getLocalSLocEntry(I);
        Entry.isFile())
      if (const auto File = Entry.getFile().getContentCache().OrigEntry)
        ++(File == Main ? Itself : Others);
  return Others > 0 && Itself == 1;
}

/// Most of a template library is templates, which add nothing to a view until
/// they are instantiated. Leaving them out spares loading them.
std::string serializeRoots(const Reading &Done, bool WithAllFunctions) {
  std::vector<Decl *> Members;
  for (Decl *Root : Done.S->Roots)
    addMembersOf(*Root, Members);
  std::string Text;
  for (const Decl *D : Members) {
    const auto *Template = dyn_cast<FunctionTemplateDecl>(D);
    if (Template ? WithAllFunctions || leadsToKernel(*Template)
                 : !D->isTemplated())
      Text +=
          llvm::utostr(Done.Writer->getWriter().getDeclID(D).getRawValue()) +
          ' ';
  }
  return Text;
}

std::string serializeBranches(ArrayRef<ArchBranch> Branches) {
  std::string Text;
  for (const auto &[Directive, Body, Macro, Taken] : Branches) {
    for (const SourceLocation Loc :
         {Directive.Range.getBegin(), Directive.Range.getEnd(), Body.getBegin(),
          Body.getEnd()})
      Text += llvm::utostr(Loc.getRawEncoding()) + ' ';
    Text += (Taken ? '+' : '-') + Macro + '\n';
  }
  return Text;
}

/// Takes a number and the space after it from \p Text.
uint64_t takeNumber(StringRef &Text) {
  uint64_t Number = 0;
  Text.consumeInteger(10, Number);
  Text = Text.substr(1);
  return Number;
}

/// Stores an entry even if the layer is of no use, so as not to try it again.
void build(const OwnHeaders &Layer, ReadingPlan Plan, const CacheFolder &Cache,
           StringRef Key) {
  Plan.Text = Layer.Source;
  Plan.Writes = &Layer;
  Plan.RecordsReads = true;
  const std::optional<Reading> Done = expectedToOptional(Reading::of(Plan));
  if (!Done)
    return;
  Session &S = *Done->S;
  S.Reads.remove(Plan.Line.File);
  std::array<std::string, NoteCount> Notes;
  if (Done->Writer->ast().empty() ||
      Done->Layer != Visibility::Verdict::Harmless ||
      !isWorthKeeping(S.Clang.getSourceManager())) {
    Preamble::store(Cache, Key, S, "", Notes);
    return;
  }
  Notes[RootsNote] = serializeRoots(*Done, !Plan.Instances.empty());
  Notes[BranchesNote] = serializeBranches(S.Uses.Branches);
  Notes[DependenceNote] = serialize(S.Uses.Dependence);
  if (View Scratch = {.Context = &S.Clang.getASTContext()};
      !S.Uses.Sites.empty() &&
      hostDiffers(S.Uses, collect(S.Roots, S.Log, Scratch)))
    Notes[HostDiffersNote] = "yes";
  Notes[FileStatesNote] = Done->FileStates;
  Preamble::store(Cache, Key, S, Done->Writer->ast(), Notes);
}

} // namespace

std::shared_ptr<const OwnHeaders>
OwnHeaders::get(const CacheFolder &Cache, ReadingPlan Plan, Making When) {
  const auto Layer = std::make_shared<OwnHeaders>();
  Layer->Length =
      endOfIncludes(Plan.Text, Plan.Setup.Invocation->getLangOpts());
  if (Layer->Length == 0)
    return nullptr;
  Layer->Below = Plan.System;
  Layer->SourcePath = "/cuda-tidy-builtin/own.h";
  Layer->Source = Plan.Text.take_front(Layer->Length).str() + '\n';
  std::vector<std::string> Inputs = Plan.Setup.Words;
  llvm::append_range(Inputs, Plan.Line.ForcedIncludes);
  llvm::append_values(Inputs, Plan.Line.File,
                      repairsBefore(Layer->Length, Plan.Line.File, Plan.Known),
                      llvm::utostr(Plan.Instances.empty()));
  const std::string Key = Layer->keyOf(Inputs);

  Found State = Layer->load(Cache, Key, NoteCount);
  const bool Makes = State == Found::Stale
                         ? When == Making::Always
                         : State == Found::Nothing && When != Making::Never;
  if (Makes)
    Cache.whileLocked(Key, [&] {
      State = Layer->load(Cache, Key, NoteCount);
      if (State == Found::Current)
        return;
      build(*Layer, std::move(Plan), Cache, Key);
      State = Layer->load(Cache, Key, NoteCount);
    });
  return State == Found::Current && !Layer->Ast.empty() ? Layer : nullptr;
}

void OwnHeaders::attachTo(Session &S) const {
  attachAstTo(S);
  S.Clang.getPreprocessorOpts().PrecompiledPreambleBytes = {Length, false};
}

void OwnHeaders::restore(Session &S) const {
  ASTReader &Reader = *S.Clang.getASTReader();
  serialization::ModuleFile &File = loadedIn(S);
  for (StringRef Text = Notes[RootsNote]; !Text.empty();)
    if (Decl *Root = Reader.GetLocalDecl(
            File, LocalDeclID::get(Reader, File, takeNumber(Text))))
      S.Roots.push_back(Root);
  S.PrecompiledRoots = S.Roots.size();

  S.Uses.Dependence = deserializeDependence(Notes[DependenceNote]);
  for (StringRef Line : llvm::split(Notes[BranchesNote], '\n')) {
    if (Line.empty())
      continue;
    std::array<SourceLocation, 4> At;
    for (SourceLocation &Loc : At)
      Loc = SourceLocation::getFromRawEncoding(takeNumber(Line) +
                                               locationShiftOf(File));
    S.Uses.Branches.push_back(
        {.Directive = {&S.Clang.getSourceManager(), {At[0], At[1]}},
         .Body = {At[2], At[3]},
         .Macro = Line.drop_front().str(),
         .Taken = Line.front() == '+'});
  }
}

StringRef OwnHeaders::fileStates() const { return Notes[FileStatesNote]; }

bool OwnHeaders::hostDiffers() const { return !Notes[HostDiffersNote].empty(); }

} // namespace cudatidy
