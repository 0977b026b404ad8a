// Clang's preprocessor is not used here. It cannot be stopped within one
// expansion, and this runs outside the workers.
#include "driver/project/UnitOutlines.h"

#include "frontend/SourceFiles.h"

#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace cudatidy {
namespace {

using Words = std::vector<StringRef>;

/// Macros may multiply a text without end.
constexpr int64_t MostBytes = 1 << 22;
constexpr size_t DeepestExpansion = 32;

/// The tokens of \p Text, which must end in a null character. With
/// \p SkipsDirectives, those of the preprocessor's lines are left out.
Words wordsOf(StringRef Text, bool SkipsDirectives) {
  clang::LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.CPlusPlus14 = true;
  Language.LineComment = Language.RawStringLiterals = true;
  clang::Lexer Tokens({}, Language, Text.begin(), Text.begin(), Text.end());
  Words All;
  bool InDirective = false;
  for (clang::Token Next;
       Tokens.LexFromRawLexer(Next), Next.isNot(clang::tok::eof);) {
    if (Next.isAtStartOfLine())
      InDirective = Next.is(clang::tok::hash);
    // A token at the start of a continued line begins with the line's break.
    if (!InDirective || !SkipsDirectives)
      All.push_back(StringRef(Tokens.getBufferLocation() - Next.getLength(),
                              Next.getLength())
                        .ltrim("\\\r\n"));
  }
  return All;
}

/// Takes what stands between the parentheses that \p Rest starts with.
std::vector<Words> takeArguments(ArrayRef<StringRef> &Rest) {
  std::vector<Words> Arguments(1);
  Rest.consume_front();
  for (int Depth = 1; !Rest.empty();) {
    const StringRef Word = Rest.consume_front();
    Depth += int(Word == "(") - int(Word == ")");
    if (Depth == 0)
      break;
    if (Depth == 1 && Word == ",")
      Arguments.emplace_back();
    else
      Arguments.back().push_back(Word);
  }
  return Arguments;
}

class Expander {
public:
  explicit Expander(const StringMap<StringRef> &Defines) : Defines(Defines) {}

  /// A macro without parameters is expanded only \p InArgument, where it may
  /// become part of a name. Elsewhere it may stand for CUDA's own words.
  Words expand(ArrayRef<StringRef> Rest, bool InArgument) {
    Words Done;
    while (!Rest.empty() && Spent < MostBytes) {
      const StringRef Name = Rest.consume_front();
      Spent += std::ssize(Name) + 1;
      ArrayRef<StringRef> Body = bodyOf(Name);
      const bool HasParameters =
          !Body.empty() && Body[0] == "(" && Body[0].begin()[-1] == Name.back();
      const bool IsCalled = !Rest.empty() && Rest.front() == "(";
      if (Body.empty() || !(HasParameters ? IsCalled : InArgument)) {
        Done.push_back(Name);
        continue;
      }
      StringMap<Words> Given;
      if (HasParameters)
        Given = bind(takeArguments(Body), takeArguments(Rest));
      const Words Filled = fill(Body, Given);
      Open.push_back(Name);
      append_range(Done, expand(Filled, InArgument));
      Open.pop_back();
    }
    return Done;
  }

private:
  /// What follows the name in its `#define`; nothing if it is not to expand.
  ArrayRef<StringRef> bodyOf(StringRef Name) {
    if (!Defines.contains(Name) || is_contained(Open, Name) ||
        Open.size() >= DeepestExpansion)
      return {};
    const auto [Known, IsNew] = Bodies.try_emplace(Name);
    if (IsNew)
      Known->second = wordsOf(Saver.save(Defines.lookup(Name)), false);
    return ArrayRef(Known->second).drop_front(3);
  }

  static StringMap<Words> bind(ArrayRef<Words> Parameters,
                               ArrayRef<Words> Arguments) {
    StringMap<Words> Given;
    for (const auto [I, Argument] : enumerate(Arguments)) {
      const Words &Parameter = Parameters[std::min(I, Parameters.size() - 1)];
      if (Parameter.empty())
        continue;
      Words &Value =
          Given[Parameter[0] == "..." ? "__VA_ARGS__" : Parameter[0]];
      if (I >= Parameters.size())
        Value.emplace_back(",");
      append_range(Value, Argument);
    }
    return Given;
  }

  Words fill(ArrayRef<StringRef> Body, const StringMap<Words> &Given) {
    Words Filled;
    Open.emplace_back();
    for (size_t I = 0; I < Body.size() && Spent < MostBytes; ++I) {
      if (Body[I] == "##" || Body[I] == "#")
        continue;
      const bool Joins = I > 0 && Body[I - 1] == "##";
      const bool IsJoined =
          Joins || (I + 1 < Body.size() && Body[I + 1] == "##");
      Words Part = {Body[I]};
      if (I > 0 && Body[I - 1] == "#")
        Part = {"\"\""};
      else if (const auto Value = Given.find(Body[I]); Value != Given.end())
        Part = IsJoined ? Value->second : expand(Value->second, true);
      if (Joins && !Filled.empty() && !Part.empty() && Filled.back() != ",") {
        Part.front() = Saver.save(Filled.back() + Part.front());
        Filled.pop_back();
      }
      for (const StringRef Word : Part)
        Spent += std::ssize(Word) + 1;
      append_range(Filled, Part);
    }
    Open.pop_back();
    return Filled;
  }

  const StringMap<StringRef> &Defines;
  BumpPtrAllocator Arena;
  StringSaver Saver{Arena};
  StringMap<Words> Bodies;
  Words Open; ///< The macros being expanded, and a blank for each argument.
  int64_t Spent = 0;
};

/// Whether a macro may define a function in \p Own, or put a name together.
bool needsExpanding(const FileOutline &Own,
                    const StringMap<StringRef> &Defines) {
  auto IsMacro = [&](StringRef Name) { return Defines.contains(Name); };
  return any_of(Own.Applied.keys(), IsMacro) ||
         (any_of(Defines,
                 [](const auto &Each) { return Each.second.contains("##"); }) &&
          any_of(Own.Definitions, [&](const FileOutline::Definition &D) {
            return any_of(D.Uses, IsMacro);
          }));
}

} // namespace

const FileOutline &UnitOutlines::of(const Job &Work) {
  const auto [Entry, IsNew] = Known.try_emplace(Work.File);
  std::optional<Expanded> &Made = Entry->second;
  if (!IsNew)
    return Made ? Made->Outline : Scanner.outlineOf(Work.File);
  // Of several definitions, the longest says the most.
  StringMap<StringRef> Defines;
  for (const StringRef File : Scanner.filesOf(Work).keys()) {
    const FileOutline &Each = Scanner.outlineOf(File);
    for (const auto [Name, Text] : zip(Each.Macros, Each.Defines))
      if (StringRef &Kept = Defines[Name];
          std::pair(Text.size(), Text) > std::pair(Kept.size(), Kept))
        Kept = Text;
  }
  const FileOutline &Own = Scanner.outlineOf(Work.File);
  if (!needsExpanding(Own, Defines))
    return Own;
  const std::string Source = sourceText(Work.File);
  Made.emplace();
  Expander Macros(Defines);
  Made->Text = join(Macros.expand(wordsOf(Source, true), false), " ");
  Made->Outline = Own;
  const FileOutline More = FileOutline::of(Made->Text);
  append_range(Made->Outline.Definitions, More.Definitions);
  Made->Outline.Declared.insert_range(More.Declared.keys());
  return Made->Outline;
}

} // namespace cudatidy
