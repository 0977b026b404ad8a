#include "driver/Includes.h"

#include "driver/Database.h"
#include "frontend/CommandLine.h"
#include "frontend/SourceFiles.h"

#include "clang/Lex/Lexer.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace clang;
using namespace llvm;

namespace cudatidy {
namespace {

/// The runtime's functions are `cudaMalloc`, `cudaFree` and so on.
bool isRuntimeName(StringRef Name) {
  return Name.consume_front("cuda") && !Name.empty() && isUpper(Name.front());
}

/// The operand of an `#include`, without its closing mark.
StringRef includedName(StringRef Rest) {
  Rest = Rest.ltrim(" \t");
  if (!Rest.starts_with("\"") && !Rest.starts_with("<"))
    return {};
  return Rest.take_front(Rest.find_first_of("\">\n", 1));
}

} // namespace

const IncludeScanner::Outline &IncludeScanner::outlineOf(StringRef Path) {
  const auto [Slot, IsNew] = Outlines.try_emplace(Path);
  Outline &Result = Slot->second;
  if (!IsNew)
    return Result;
  const auto Buffer = readSource(Path);
  if (!Buffer)
    return Result;

  const StringRef Text = (*Buffer)->getBuffer();
  LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.CPlusPlus14 = true;
  Language.LineComment = Language.RawStringLiterals = true;
  Lexer Tokens({}, Language, Text.begin(), Text.begin(), Text.end());
  StringRef LastName;
  bool AfterHash = false;
  Token Next;
  do {
    Tokens.LexFromRawLexer(Next);
    const StringRef Name =
        Next.is(tok::raw_identifier) ? Next.getRawIdentifier() : "";
    if (AfterHash && Name == "include")
      if (const StringRef Operand =
              includedName(Text.substr(Name.end() - Text.begin()));
          !Operand.empty())
        Result.Includes.push_back(Operand.str());
    Result.CallsRuntime |= Next.is(tok::l_paren) && isRuntimeName(LastName);
    Result.HasDeviceCode |= Name == "__global__" || Name == "__device__";
    AfterHash = Next.is(tok::hash);
    LastName = Name;
  } while (Next.isNot(tok::eof));
  return Result;
}

StringRef IncludeScanner::lookUp(StringRef Folder, StringRef Name) {
  SmallString<256> Path(Name);
  sys::path::make_absolute(Folder, Path);
  const auto [Slot, IsNew] = RealPaths.try_emplace(Path);
  if (IsNew && sys::fs::is_regular_file(Path))
    Slot->second = realPath(Path);
  return Slot->second;
}

const StringSet<> &IncludeScanner::filesOf(const Job &Work) {
  const auto [Slot, IsNew] =
      Reached.try_emplace(Work.File + join(Work.Command.CommandLine, " "));
  StringSet<> &Files = Slot->second;
  if (!IsNew)
    return Files;
  // A command that cannot be read is reported if its unit is checked.
  const CommandLine Command =
      expectedToOptional(readCommandLine(Work.Command)).value_or(CommandLine());
  SmallVector<StringRef> Pending = {Work.File};
  for (const std::string &Name : Command.ForcedIncludes)
    Pending.push_back(lookUp(Command.Directory, Name));
  while (!Pending.empty()) {
    const StringRef File = Pending.pop_back_val();
    if (!Files.insert(File).second)
      continue;
    for (StringRef Name : outlineOf(File).Includes) {
      StringRef Found;
      if (Name.front() == '"')
        Found = lookUp(sys::path::parent_path(File), Name.drop_front());
      for (const std::string &Folder : Command.IncludeDirs)
        if (Found.empty())
          Found = lookUp(Folder, Name.drop_front());
      if (!Found.empty())
        Pending.push_back(Found);
    }
  }
  return Files;
}

bool IncludeScanner::includes(const Job &Work, StringRef Header) {
  return Header != Work.File && filesOf(Work).contains(Header);
}

bool IncludeScanner::callsRuntime(const Job &Work) {
  return any_of(filesOf(Work).keys(),
                [&](StringRef File) { return outlineOf(File).CallsRuntime; });
}

bool IncludeScanner::hasDeviceCode(StringRef Path) {
  return outlineOf(Path).HasDeviceCode;
}

} // namespace cudatidy
