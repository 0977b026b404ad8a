#include "findings/Fixes.h"
#include "findings/Json.h"
#include "findings/Unicode.h"
#include "findings/formats/Formats.h"

using namespace llvm;
using json::Object;

namespace cudatidy {
namespace {

constexpr int FormatVersion = 1;

Object edit(const Edit &Change) {
  return Object{{"file", validUtf8(Change.File)},
                {"offset", Change.Offset},
                {"length", Change.Length},
                {"text", validUtf8(Change.Text)}};
}

Object finding(const Finding &F) {
  Object Fields{{"rule", F.Rule},
                {"level", F.isError() ? "error" : "warning"},
                {"possible", F.Severity == Level::Possible},
                {"message", validUtf8(F.Message)},
                {"kernel", validUtf8(F.Kernel)},
                {"sourceLine", validUtf8(F.At.SourceLine)},
                {"notes", jsonArray(F.Notes, remark<Note>)},
                {"fix", jsonArray(editsOf(F), edit)}};
  if (F.Shown.Shape != Evidence::Picture::None)
    Fields["witness"] = witnessJson(F.Shown);
  return located(F.At, std::move(Fields));
}

Object gap(const ReportedGap &Gap) {
  return located(Gap.At, Object{{"function", validUtf8(Gap.Function)},
                                {"kind", Gap.Kind},
                                {"reason", validUtf8(Gap.Reason)},
                                {"advice", validUtf8(Gap.Advice)}});
}

Object tally(const AccessTally &Tally) {
  Object Undecided;
  for (const auto &[Reason, Count] : Tally.Undecided)
    Undecided[Reason] = Count;
  return Object{{"safe", Tally.Safe},
                {"reported", Tally.Reported},
                {"undecided", std::move(Undecided)}};
}

Object row(const KernelRow &Row) {
  Object Fields{{"name", validUtf8(Row.Name)},
                {"grid", Row.Grid},
                {"block", Row.Block},
                {"parameterBytes", Row.ParameterBytes},
                {"sharedBytes", Row.SharedBytes},
                {"sharedAccesses", tally(Row.Shared)},
                {"globalAccesses", tally(Row.Global)}};
  if (!Row.Launch.File.empty())
    Fields["launch"] = located(Row.Launch);
  if (!Row.BindingLimit.empty()) {
    Fields["residentBlocks"] = Row.ResidentBlocks;
    Fields["bindingLimit"] = Row.BindingLimit;
  }
  return located(Row.Definition, std::move(Fields));
}

} // namespace

Object located(const Location &At, Object Fields) {
  if (!At.File.empty())
    Fields["file"] = validUtf8(At.File);
  if (At.Line != 0) {
    Fields["line"] = At.Line;
    Fields["column"] = At.Column;
    Fields["endColumn"] = std::max(At.Column, At.EndColumn);
  }
  return Fields;
}

Object listingJson(const Listing &All) {
  Object Summary;
  for (const auto &[Name, Count] : All.Counts)
    Summary[Name] = Count;
  return Object{{"version", FormatVersion},
                {"findings", jsonArray(All.Findings, finding)},
                {"gaps", jsonArray(All.Gaps, gap)},
                {"problems", jsonArray(All.Problems, remark<Problem>)},
                {"kernels", jsonArray(All.Rows, row)},
                {"summary", std::move(Summary)}};
}

void printJson(raw_ostream &Out, const Listing &All) {
  Out << formatv("{0:2}\n", json::Value(listingJson(All)));
}

} // namespace cudatidy
