#include "findings/TextOutput.h"

#include "findings/Wording.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Unicode.h"

using namespace llvm;

namespace cudatidy {
namespace {

struct Label {
  StringRef Text;
  raw_ostream::Colors Colour;
};
constexpr Label ErrorLabel = {"error", raw_ostream::RED};
constexpr Label WarningLabel = {"warning", raw_ostream::MAGENTA};
constexpr Label GapLabel = {"gap", raw_ostream::BLUE};
constexpr Label NoteLabel = {"note", raw_ostream::CYAN};

constexpr size_t TabWidth = 8;
constexpr size_t LongestShownLine = 4096;

/// Text as a terminal can show it.
struct Printable {
  std::string Text;
  size_t Width = 0;
};

/// Expands tabs, and spells out control characters and bytes that are not
/// UTF-8, so that a file's content can never drive the terminal.
Printable printable(StringRef Raw) {
  Printable Result;
  Raw.consume_front("\xEF\xBB\xBF");
  while (!Raw.empty()) {
    StringRef Character = Raw.take_front(getNumBytesForUTF8(Raw.front()));
    std::string Shown = Character.str();
    int Width = sys::unicode::columnWidthUTF8(Character);
    if (Width < 0) {
      Character = Raw.take_front();
      Shown = Character == "\t"
                  ? std::string(TabWidth - (Result.Width % TabWidth), ' ')
                  : formatv("<{0:X-2}>", unsigned(Raw.bytes_begin()[0])).str();
      Width = Shown.size();
    }
    Result.Text += Shown;
    Result.Width += Width;
    Raw = Raw.drop_front(Character.size());
  }
  return Result;
}

std::string position(const Location &At) {
  if (At.File.empty())
    return "cuda-tidy";
  if (At.Line == 0)
    return displayPath(At.File);
  return formatv("{0}:{1}:{2}", displayPath(At.File), At.Line, At.Column);
}

void printHeading(raw_ostream &Out, const Location &At, const Label &Kind,
                  const Twine &Message) {
  Out.changeColor(raw_ostream::SAVEDCOLOR, /*Bold=*/true)
      << printable(position(At)).Text << ": ";
  Out.changeColor(Kind.Colour, /*Bold=*/true) << Kind.Text << ": ";
  Out.resetColor();
  if (Kind.Text != NoteLabel.Text)
    Out.changeColor(raw_ostream::SAVEDCOLOR, /*Bold=*/true);
  Out << printable(Message.str()).Text;
  Out.resetColor() << '\n';
}

void printSourceLine(raw_ostream &Out, const Location &At) {
  const StringRef Line = At.SourceLine;
  if (Line.empty() || Line.size() > LongestShownLine)
    return;
  const size_t Begin = printable(Line.take_front(At.Column - 1)).Width;
  const size_t End =
      printable(Line.take_front(std::max(At.Column, At.EndColumn) - 1)).Width;
  const std::string Number = formatv("{0,5}", At.Line);
  Out << Number << " | " << printable(Line).Text << '\n';
  Out.indent(Number.size()) << " | ";
  Out.indent(Begin).changeColor(raw_ostream::GREEN, /*Bold=*/true)
      << '^' << std::string(End > Begin ? End - Begin - 1 : 0, '~');
  Out.resetColor() << '\n';
}

std::string shownMessage(const ReportedGap &Gap) {
  return (Gap.Function.empty() ? "" : "in '" + Gap.Function + "', ") +
         Gap.Reason;
}

} // namespace

std::string shownMessage(const Finding &F) {
  return (F.Severity == Level::Possible ? "possible: " : "") + F.Message;
}

std::string withAdvice(const ReportedGap &Gap) {
  return "not fully analysed: " + shownMessage(Gap) +
         (Gap.Advice.empty() ? "" : "; " + Gap.Advice);
}

void printFinding(raw_ostream &Out, const Finding &F) {
  printHeading(Out, F.At, F.isError() ? ErrorLabel : WarningLabel,
               shownMessage(F) + " [" + F.Rule +
                   (F.Promoted ? ",-warnings-as-errors]" : "]"));
  printSourceLine(Out, F.At);
  for (const Note &N : F.Notes) {
    printHeading(Out, N.At, NoteLabel, N.Message);
    if (N.ShowsSource)
      printSourceLine(Out, N.At);
  }
}

void printGap(raw_ostream &Out, const ReportedGap &Gap) {
  printHeading(Out, Gap.At, GapLabel,
               shownMessage(Gap) + " [" + Gap.Kind + "]");
  printSourceLine(Out, Gap.At);
  if (!Gap.Advice.empty())
    printHeading(Out, Gap.At, NoteLabel, Gap.Advice);
}

void printProblem(raw_ostream &Out, const Problem &P) {
  printHeading(Out, P.At, ErrorLabel, P.Message);
  printSourceLine(Out, P.At);
}

void printCause(raw_ostream &Out, const Cause &Shared) {
  constexpr size_t MostLines = 5;
  printProblem(Out, Shared.First);
  const ArrayRef<Location> Others = Shared.Others;
  if (Others.empty())
    return;
  // However many places are left out, every file is named.
  std::vector<Location> Named;
  for (const Location &At : Others)
    if (Named.size() < MostLines || At.File != Named.back().File)
      Named.push_back(At);
  const bool AreFiles =
      Shared.First.At.Line == 0 || !Shared.First.Remedy.empty();
  printHeading(
      Out, Shared.First.At, NoteLabel,
      "the same for " +
          counted(Others.size(), AreFiles ? "more file" : "more place") + ": " +
          join(map_range(Named, position), ", ") +
          (Named.size() < Others.size() ? ", ..." : ""));
}

void printNotice(raw_ostream &Out, const Twine &Message) {
  printHeading(Out, {}, NoteLabel, Message);
}

void printError(raw_ostream &Out, const Twine &Message) {
  printHeading(Out, {}, ErrorLabel, Message);
}

} // namespace cudatidy
