#include "findings/Json.h"
#include "findings/Unicode.h"
#include "findings/formats/Formats.h"

using namespace llvm;
using json::Object;

namespace cudatidy {
namespace {

constexpr auto Pictures = std::to_array<StringLiteral>(
    {"", "extent", "threads", "pipeline", "streams"});
constexpr auto Kinds = std::to_array<StringLiteral>(
    {"read", "write", "barrier", "signal", "wait", "other", "omitted"});
constexpr auto Parts =
    std::to_array<StringLiteral>({"context", "counterpart", "fault"});

Object step(const Moment &M) {
  Object Fields{{"kind", Kinds[to_underlying(M.Is)]},
                {"part", Parts[to_underlying(M.Plays)]},
                {"lanes", json::Array(M.Lanes)},
                {"text", validUtf8(M.Text)}};
  if (!M.State.empty())
    Fields["state"] = M.State;
  return located(M.At, std::move(Fields));
}

Object datum(const Datum &D) {
  Object Fields{{"offset", D.Offset}, {"bytes", D.Bytes}, {"value", D.Bits}};
  if (D.Buffer >= 0)
    Fields["buffer"] = D.Buffer;
  return Fields;
}

Object region(const Region &R) {
  Object Fields{{"name", validUtf8(R.Name)},
                {"type", validUtf8(R.Type)},
                {"bytes", R.Bytes},
                {"contents", jsonArray(R.Contents, datum)}};
  if (!R.Value.empty())
    Fields["value"] = R.Value;
  if (R.SizeIsAssumed)
    Fields["sizeIsAssumed"] = true;
  return Fields;
}

Object launch(const LaunchSetup &Setup) {
  return Object{{"kernel", validUtf8(Setup.Kernel)},
                {"grid", json::Array(Setup.Grid)},
                {"block", json::Array(Setup.Block)},
                {"cluster", json::Array(Setup.Cluster)},
                {"dynamicSharedBytes", Setup.SharedBytes},
                {"arguments", jsonArray(Setup.Arguments, region)},
                {"buffers", jsonArray(Setup.Buffers, region)}};
}

Object extent(const Spread &Touched) {
  Object Fields{
      {"array", validUtf8(Touched.Array)},
      {"elementBytes", Touched.ElementBytes},
      {"width", Touched.Width},
      {"thread", Touched.Thread},
      {"stretches", jsonArray(Touched.Stretches, [](const Spread::Stretch &S) {
         return Object{{"thread", S.Thread},
                       {"count", S.Count},
                       {"offset", S.Offset},
                       {"stride", S.Stride}};
       })}};
  if (Touched.Bound >= 0)
    Fields["bound"] =
        Object{{"offset", Touched.Bound}, {"text", Touched.BoundText}};
  if (Touched.Alignment > 1)
    Fields["alignment"] =
        Object{{"bytes", Touched.Alignment}, {"offset", Touched.Aligned}};
  if (Touched.NotLaunched)
    Fields["notLaunched"] = true;
  return Fields;
}

} // namespace

Object witnessJson(const Evidence &Shown) {
  Object Fields{{"picture", Pictures[to_underlying(Shown.Shape)]},
                {"path", jsonArray(Shown.Path, remark<Note>)},
                {"lanes", jsonArray(Shown.Lanes, validUtf8)},
                {"steps", jsonArray(Shown.Moments, step)}};
  if (!Shown.Launched.Kernel.empty())
    Fields["launch"] = launch(Shown.Launched);
  if (Shown.Shape == Evidence::Picture::Extent)
    Fields["extent"] = extent(Shown.Touched);
  return Fields;
}

} // namespace cudatidy
