// The page draws itself from the JSON output, so no user's text becomes markup.
#include "findings/formats/Formats.h"
#include "frontend/SourceFiles.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/SHA256.h"

using namespace llvm;
using json::Object;

namespace cudatidy {
namespace {

constexpr StringLiteral Body =
#include "body.html.inc"
    ;
constexpr StringLiteral Style =
#include "style.css.inc"
    ;
constexpr StringLiteral Script =
#include "dom.js.inc"
#include "pictures.js.inc"
#include "report.js.inc"
    ;

constexpr size_t LongestLine = 400;

/// The lines that the page shows, by file.
class Excerpts {
public:
  void add(const Location &At, unsigned Around = 0) {
    if (At.Line == 0)
      return;
    for (unsigned Line = At.Line - std::min(Around, At.Line - 1);
         Line <= At.Line + Around; ++Line)
      Wanted[At.File].insert(Line);
  }

  [[nodiscard]] Object read() const {
    Object Files;
    for (const auto &[File, Numbers] : Wanted) {
      const std::string Text = sourceText(File);
      const auto Lines = to_vector(split(Text, '\n'));
      Object Kept;
      for (const unsigned Number : Numbers)
        if (Number <= Lines.size())
          Kept[std::to_string(Number)] =
              validUtf8(Lines[Number - 1].rtrim('\r').take_front(LongestLine));
      Files[validUtf8(File)] = std::move(Kept);
    }
    return Files;
  }

private:
  std::map<std::string, std::set<unsigned>> Wanted;
};

Object sourcesOf(const Listing &All) {
  constexpr unsigned Around = 3;
  Excerpts Lines;
  for (const Finding &F : All.Findings) {
    Lines.add(F.At, Around);
    for (const Note &N : concat<const Note>(F.Notes, F.Shown.Path))
      Lines.add(N.At);
    for (const Moment &M : F.Shown.Moments)
      Lines.add(M.At, M.Plays == Moment::Part::Context ? 0 : Around);
  }
  return Lines.read();
}

std::string allowed(StringRef Text) {
  return "'sha256-" + encodeBase64(SHA256::hash(arrayRefFromStringRef(Text))) +
         "'";
}

} // namespace

void printHtml(raw_ostream &Out, const Listing &All) {
  Object Data = listingJson(All);
  Object Rules;
  for (const Rule *R : All.Rules)
    Rules[R->info().Name] = R->info().Summary;
  Data["rules"] = std::move(Rules);
  Data["root"] = validUtf8(All.Root);
  Data["sources"] = sourcesOf(All);

  Out << "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
         "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src "
         "'none'; script-src "
      << allowed(Script) << "; style-src " << allowed(Style) << "\">\n"
      << "<style>" << Style << "</style>\n"
      << Body << R"(<script type="application/json" id="data">)";
  // Only '<' can end the element, and JSON has it only inside strings.
  const std::string Text = formatv("{0}", json::Value(std::move(Data)));
  interleave(split(Text, '<'), Out, "\\u003c");
  Out << "</script>\n<script>" << Script << "</script>\n</html>\n";
}

} // namespace cudatidy
