#include "driver/project/BuildLog.h"

#include "driver/project/Database.h"
#include "frontend/command/CommandLine.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace cudatidy {
namespace {

/// The parts of \p Line between the shell's operators.
SmallVector<StringRef> simpleCommands(StringRef Line) {
  SmallVector<StringRef> Parts;
  size_t Start = 0;
  char Quote = 0;
  for (size_t I = 0; I < Line.size(); ++I) {
    const char C = Line[I];
    if (C == '\\' && Quote != '\'') {
      ++I;
    } else if (Quote != 0 ? C == Quote : C == '"' || C == '\'') {
      Quote = Quote != 0 ? '\0' : C;
    } else if (Quote == 0 && StringRef(";&|").contains(C)) {
      Parts.push_back(Line.slice(Start, I));
      Start = I + 1;
    }
  }
  Parts.push_back(Line.substr(Start));
  return Parts;
}

/// \p Words without what a build tool puts before a command.
ArrayRef<std::string> withoutPreface(ArrayRef<std::string> Words) {
  // Ninja's count, "libtool: compile:" and a CI server's time stamp.
  Words = Words.drop_while([](StringRef Word) {
    return Word.starts_with("[") || Word.ends_with("]") ||
           Word.ends_with(":") ||
           (!Word.empty() && isDigit(Word.front()) && !isCompiler(Word));
  });
  // `/bin/sh ../libtool --mode=compile --tag=CXX`
  if (const auto *Mode = find(Words, "--mode=compile"); Mode != Words.end())
    return ArrayRef(Mode, Words.end()).drop_while([](StringRef Word) {
      return Word.starts_with("--");
    });
  return Words;
}

/// Adds an entry for each source of \p Words, if they run a compiler.
void addCompilations(ArrayRef<std::string> Words, StringRef Folder,
                     Commands &To) {
  Words = withoutPreface(Words);
  const auto *Compiler = find_if_not(Words, precedesCompiler);
  if (Compiler == Words.end() || !isCompiler(*Compiler))
    return;
  std::vector<std::string> Flags, Sources;
  for (const auto [I, Word] : enumerate(Words)) {
    const bool IsSource =
        &Word > Compiler && !Word.starts_with('-') && isSource(kindOf(Word)) &&
        !is_contained<StringRef>({"-o", "-include", "-MT", "-MF"},
                                 Words[I - 1]);
    (IsSource ? Sources : Flags).push_back(Word);
  }
  for (const std::string &Source : Sources)
    To.emplace_back(Folder, Source, Flags, "").CommandLine.push_back(Source);
}

} // namespace

Commands readBuildLog(StringRef Text, StringRef Folder) {
  static const Regex Moves("^[^ ]*: (Entering|Leaving) directory [`'](.*)'$");
  Commands Result;
  std::vector<std::string> Folders = {Folder.str()};
  std::string Line;
  Text.consume_front("\xEF\xBB\xBF");
  for (StringRef Part : split(Text, '\n')) {
    Part = Part.rtrim();
    const bool Continues = Part.consume_back("\\");
    Line += Part;
    if (Continues)
      continue;
    if (SmallVector<StringRef> Said; Moves.match(Line, &Said)) {
      if (Said[1] == "Entering")
        Folders.push_back(realPath(Said[2], Folders.back()));
      else if (Folders.size() > 1)
        Folders.pop_back();
    }
    std::string Here = Folders.back();
    for (const StringRef Command : simpleCommands(Line)) {
      const std::vector<std::string> Words = splitWords(Command.ltrim(" \t("));
      if (Words.size() == 2 && Words[0] == "cd")
        Here = realPath(Words[1], Here);
      addCompilations(Words, Here, Result);
    }
    Line.clear();
  }
  return Result;
}

} // namespace cudatidy
