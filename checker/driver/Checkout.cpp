#include "driver/Checkout.h"

#include "driver/project/SourceTree.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cudatidy {
namespace {

/// It is followed by `RootMark`, or by itself if the text had it.
constexpr char Escape = '\x01', RootMark = 'R';

bool isInName(char C) { return isAlnum(C) || StringRef("._-").contains(C); }

/// Whether a path starts after \p Before: not so the `/src` of `/usr/src`, but
/// that of `-I/src`.
bool startsPath(StringRef Before) {
  const StringRef Word = Before.take_back(
      llvm::find_if_not(reverse(Before), isInName) - Before.rbegin());
  if (Before.drop_back(Word.size()).ends_with("/"))
    return false;
  return Word.empty() || Word.starts_with("-");
}

} // namespace

Checkout Checkout::of(StringRef File) { return {SourceTree::rootOf(File)}; }

std::string Checkout::portable(StringRef Text) const {
  std::string Result;
  Result.reserve(Text.size());
  for (size_t I = 0; I < Text.size(); ++I) {
    const size_t End = I + Root.size();
    if (Text[I] == '/' && Root.size() > 1 && Text.substr(I).starts_with(Root) &&
        (End == Text.size() || !isInName(Text[End])) &&
        startsPath(Text.take_front(I))) {
      Result += {Escape, RootMark};
      I = End - 1;
    } else {
      Result.append(Text[I] == Escape ? 2 : 1, Text[I]);
    }
  }
  return Result;
}

std::string Checkout::local(StringRef Portable) const {
  std::string Result;
  while (!Portable.empty()) {
    const auto [Plain, Rest] = Portable.split(Escape);
    Result += Plain;
    if (!Rest.empty())
      Result += Rest.front() == RootMark ? StringRef(Root) : Rest.take_front();
    Portable = Rest.substr(1);
  }
  return Result;
}

} // namespace cudatidy
