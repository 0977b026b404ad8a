#include "support/Input.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace cudatidy::test {
namespace {

/// The text after `// Key:` on \p Line, up to any further comment.
StringRef valueOn(StringRef Line, StringRef Key) {
  return Line.split(("// " + Key + ":").str())
      .second.split(" // ")
      .first.trim();
}

} // namespace

bool Input::hasFault() const {
  return is_contained(split(Text, '\n'), "#if BUG");
}

std::string Input::variant(bool Faulty) const {
  std::string Result;
  unsigned Depth = 0; // Of conditionals, counting from an `#if BUG`.
  bool Keep = true;
  for (const StringRef Line : split(Text, '\n')) {
    const StringRef Trimmed = Line.trim();
    bool IsMarker = false;
    if (Depth == 0 && Line == "#if BUG") {
      IsMarker = true;
      Keep = Faulty;
      Depth = 1;
    } else if (Depth > 0 && Trimmed.starts_with("#if")) {
      ++Depth;
    } else if (Depth == 1 && Trimmed.starts_with("#else")) {
      IsMarker = true;
      Keep = !Faulty;
    } else if (Depth > 0 && Trimmed.starts_with("#endif")) {
      --Depth;
      IsMarker = Depth == 0;
      Keep |= IsMarker;
    }
    if (Keep && !IsMarker)
      Result += Line;
    Result += '\n';
  }
  return Result;
}

Strings Input::values(StringRef Key) const {
  Strings Values;
  for (const StringRef Line : split(Text, '\n'))
    if (const StringRef Value = valueOn(Line, Key); !Value.empty())
      Values.push_back(Value.str());
  return Values;
}

Strings Input::words(StringRef Key) const {
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Words;
  cl::TokenizeGNUCommandLine(join(values(Key), " "), Saver, Words);
  return {Words.begin(), Words.end()};
}

std::map<unsigned, std::set<std::string>> Input::expected() const {
  std::map<unsigned, std::set<std::string>> Rules;
  const std::string Source = variant(/*Faulty=*/true);
  unsigned Number = 0;
  for (const StringRef Line : split(Source, '\n')) {
    ++Number;
    for (const StringRef Rule : split(valueOn(Line, "expect"), '|'))
      if (!Rule.empty())
        Rules[Number].insert(Rule.trim().str());
  }
  return Rules;
}

} // namespace cudatidy::test
