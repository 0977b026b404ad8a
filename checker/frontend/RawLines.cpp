#include "frontend/RawLines.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace cudatidy {
namespace {

constexpr StringRef PlatformMacros[] = {
    "_WIN32",     "_WIN64",    "WIN32",    "WIN64",           "_MSC_VER",
    "__linux__",  "__linux",   "__unix__", "__unix",          "__APPLE__",
    "__GNUC__",   "__LP64__",  "_LP64",    "__SIZEOF_LONG__", "__LONG_MAX__",
    "__WORDSIZE", "ULONG_MAX", "LONG_MAX"};

/// \p Directive is what follows a `#`.
bool offloads(StringRef Directive) {
  auto Takes = [&](std::initializer_list<StringRef> Words) {
    Directive = Directive.ltrim(" \t\\\r\n");
    return llvm::any_of(
        Words, [&](StringRef Word) { return Directive.consume_front(Word); });
  };
  if (!Takes({"pragma"}))
    return false;
  if (Takes({"acc"}))
    return Takes({"parallel", "kernels", "serial"});
  return Takes({"omp"}) && Takes({"target"}) &&
         !Takes({"data", "enter", "exit", "update"});
}

} // namespace

std::vector<RawLine> rawLines(const Place &Range) {
  if (!Range.isValid())
    return {};
  const SourceManager &Sources = *Range.Sources;
  const auto [File, Begin] =
      Sources.getDecomposedExpansionLoc(Range.Range.getBegin());
  const unsigned End =
      Sources.getDecomposedExpansionLoc(Range.Range.getEnd()).second;
  const StringRef Text = Sources.getBufferData(File);
  LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.CPlusPlus14 = true;
  Language.LineComment = true;
  const unsigned LineStart = Begin + 1 - Sources.getColumnNumber(File, Begin);
  Lexer Raw(Sources.getLocForStartOfFile(File), Language, Text.begin(),
            Text.begin() + LineStart, Text.end());

  std::vector<RawLine> Lines;
  Token Next;
  for (Raw.LexFromRawLexer(Next); Next.isNot(tok::eof);
       Raw.LexFromRawLexer(Next)) {
    const unsigned Offset = Sources.getFileOffset(Next.getLocation());
    if (Lines.empty() || Next.isAtStartOfLine()) {
      if (Offset > End)
        break;
      Lines.emplace_back();
    }
    Lines.back().Tokens.push_back(Text.substr(Offset, Next.getLength()));
  }
  return Lines;
}

bool isOffloaded(const Place &At) {
  if (!At.isValid() || At.Range.getBegin().isMacroID())
    return false;
  const auto [File, Begin] = At.Sources->getDecomposedLoc(At.Range.getBegin());
  StringRef Before = At.Sources->getBufferData(File).take_front(Begin);
  // The pragma may stand under a condition, or among others.
  while (true) {
    Before = Before.rtrim();
    size_t Break = Before.rfind('\n');
    while (Break != StringRef::npos &&
           Before.take_front(Break).rtrim('\r').ends_with("\\"))
      Break = Before.rfind('\n', Break);
    StringRef Line = Before.substr(Break + 1).ltrim();
    if (!Line.consume_front("#"))
      return false;
    if (offloads(Line))
      return true;
    Before = Before.take_front(Break + 1);
  }
}

bool isPlatformSpecific(const Place &At) {
  if (!At.isValid())
    return false;
  const SourceLocation End = At.Sources->getExpansionLoc(At.Range.getBegin());
  const SourceLocation Start =
      At.Sources->getLocForStartOfFile(At.Sources->getFileID(End));
  // For each open conditional, whether a branch so far has such a test.
  SmallVector<bool> Open;
  for (const RawLine &Line : rawLines({At.Sources, {Start, End}})) {
    const StringRef Directive = Line.directive();
    const auto Tests = [&] {
      return llvm::any_of(PlatformMacros, [&](StringRef Macro) {
        return llvm::is_contained(Line.Tokens, Macro);
      });
    };
    if (Directive.starts_with("if"))
      Open.push_back(Tests());
    else if (!Open.empty() && Directive.starts_with("elif"))
      Open.back() |= Tests();
    else if (!Open.empty() && Directive == "endif")
      Open.pop_back();
  }
  return llvm::is_contained(Open, true);
}

} // namespace cudatidy
