#include "lsp/Presentation.h"

#include "findings/Fixes.h"
#include "findings/KernelTable.h"
#include "findings/TextOutput.h"
#include "findings/Unicode.h"
#include "findings/Wording.h"
#include "frontend/command/Toolkit.h"
#include "lsp/Exhibits.h"

#include "llvm/Support/FileSystem.h"

using namespace llvm;
using json::Array;
using json::Object;

namespace cudatidy::lsp {
namespace {

enum Severity : uint8_t { AsError = 1, AsWarning, AsInformation, AsHint };

Object range(const TextRange &Span) {
  auto Position = [](const TextPosition &At) {
    return Object{{"line", At.Line}, {"character", At.Column}};
  };
  return Object{{"start", Position(Span.Begin)}, {"end", Position(Span.End)}};
}

Object replacement(const TextRange &Span, StringRef Text) {
  return Object{{"range", range(Span)}, {"newText", validUtf8(Text)}};
}

Object action(const std::string &Title, Object Changes, const Finding &F,
              const EditorFiles &Files) {
  return Object{{"title", validUtf8(Title)},
                {"kind", "quickfix"},
                {"diagnostics", Array{diagnostic(F, Files)}},
                {"edit", Object{{"changes", std::move(Changes)}}}};
}

Object fix(const Finding &F, const EditorFiles &Files) {
  Object Changes;
  for (const Edit &Change : editsOf(F))
    Changes.try_emplace(Files.uriOf(Change.File), Array())
        .first->second.getAsArray()
        ->push_back(replacement(rangeOf(Change, Files.textOf(Change.File)),
                                Change.Text));
  Object Result = action(describeFix(F), std::move(Changes), F, Files);
  Result["isPreferred"] = true;
  return Result;
}

Object suppression(const Finding &F, const EditorFiles &Files) {
  // A line comment would swallow the line that a backslash joins on.
  const StringRef Line = StringRef(F.At.SourceLine).rtrim();
  const bool Continues = Line.ends_with("\\");
  Location End = F.At;
  End.Column = End.EndColumn = Line.size() + (Continues ? 0 : 1);
  const std::string Comment =
      formatv(Continues ? "/* NOLINT({0}) */ " : " // NOLINT({0})", F.Rule);
  return action("Suppress " + F.Rule + " on this line",
                Object{{Files.uriOf(F.At.File),
                        Array{replacement(rangeOf(End), Comment)}}},
                F, Files);
}

} // namespace

Object diagnostic(const Finding &F, const EditorFiles &Files) {
  Array Related;
  for (const Note &N : F.Notes)
    Related.push_back(
        Object{{"location", Object{{"uri", Files.uriOf(N.At.File)},
                                   {"range", range(rangeOf(N.At))}}},
               {"message", validUtf8(N.Message)}});
  Object Result{{"range", range(rangeOf(F.At))},
                {"severity", int{F.isError() ? AsError : AsWarning}},
                {"source", "cuda-tidy"},
                {"code", F.Rule},
                {"message", validUtf8(shownMessage(F))},
                {"relatedInformation", std::move(Related)}};
  if (const std::string Page =
          ownPrefix() + "/share/doc/cuda-tidy/rules/" + F.Rule + ".md";
      sys::fs::exists(Page))
    Result["codeDescription"] =
        Object{{"href", "file://" + percentEncoded(Page)}};
  return Result;
}

Object hint(const ReportedGap &Gap) {
  return Object{{"range", range(rangeOf(Gap.At))},
                {"severity", int{AsHint}},
                {"source", "cuda-tidy"},
                {"code", Gap.Kind},
                {"message", validUtf8(withAdvice(Gap))}};
}

Object notFullyChecked(ArrayRef<Problem> Problems) {
  // The last is the verdict on the file; one without a place is its cause.
  std::string Message = Problems.back().Message;
  for (const Problem &P : Problems.drop_back())
    if (P.At.File.empty())
      Message += "; " + P.Message;
  return Object{{"range", range({})},
                {"severity", int{AsInformation}},
                {"source", "cuda-tidy"},
                {"message", validUtf8(Message)}};
}

Array codeActions(const Finding &F, const EditorFiles &Files) {
  Array Actions;
  if (!F.Fix.empty())
    Actions.push_back(fix(F, Files));
  Actions.push_back(suppression(F, Files));
  append_range(Actions, exhibitActions(F));
  return Actions;
}

json::Value hover(ArrayRef<KernelRow> Rows, StringRef File, unsigned Line) {
  auto IsHere = [&](const Location &At) {
    return At.File == File && At.Line == Line;
  };
  std::string Text;
  for (const KernelRow &Row : Rows)
    if (IsHere(Row.Definition) || IsHere(Row.Launch))
      Text += (Text.empty() ? "" : "\n") + kernelCard(Row);
  if (Text.empty())
    return nullptr;
  // Indented, so that Markdown takes every name as plain text.
  const std::string Block =
      "    " + join(split(validUtf8(Text), '\n'), "\n    ");
  return Object{{"contents", Object{{"kind", "markdown"}, {"value", Block}}}};
}

} // namespace cudatidy::lsp
