#include "findings/TextOutput.h"
#include "findings/Unicode.h"
#include "findings/Wording.h"
#include "findings/formats/Formats.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cudatidy {
namespace {

/// An unescaped line end would let a file's name or text start a command.
std::string escaped(StringRef Text, StringRef Special = "%\r\n") {
  std::string Result;
  for (const char C : validUtf8(Text))
    Result +=
        Special.contains(C) ? "%" + toHex(StringRef(&C, 1)) : std::string(1, C);
  return Result;
}

void annotate(raw_ostream &Out, StringRef Kind, const Location &At,
              StringRef Title, StringRef Message, StringRef Root) {
  Out << "::" << Kind << " ";
  if (!At.File.empty())
    Out << "file=" << escaped(pathFrom(Root, At.File), "%\r\n:,") << ',';
  if (const TextRange Span = rangeOf(At); At.Line != 0)
    Out << formatv("line={0},col={1},endColumn={2},", At.Line,
                   Span.Begin.Column + 1, Span.End.Column + 1);
  Out << "title=" << Title << "::" << escaped(Message) << '\n';
}

} // namespace

void printAnnotations(raw_ostream &Out, const Listing &All) {
  for (const Finding &F : All.Findings) {
    std::string Message = shownMessage(F);
    for (const Note &N : F.Notes)
      Message += formatv("\n{0}:{1}: {2}", pathFrom(All.Root, N.At.File),
                         N.At.Line, N.Message);
    annotate(Out, F.isError() ? "error" : "warning", F.At, F.Rule, Message,
             All.Root);
  }
  for (const ReportedGap &Gap : All.Gaps)
    annotate(Out, "notice", Gap.At, "cuda-tidy gap", withAdvice(Gap), All.Root);
  for (const Problem &P : All.Problems)
    annotate(Out, "error", P.At, "cuda-tidy", P.Message, All.Root);
}

} // namespace cudatidy
