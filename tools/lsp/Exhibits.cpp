#include "lsp/Exhibits.h"

#include "findings/Reproducer.h"
#include "findings/formats/Formats.h"
#include "frontend/OutputFile.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using json::Array;
using json::Object;

namespace cudatidy::lsp {
namespace {

constexpr StringLiteral ShowPicture = "cuda-tidy.showPicture";
constexpr StringLiteral Reproduce = "cuda-tidy.reproduce";

Object action(StringRef Title, StringRef Command, const Finding &F) {
  const std::string Full = formatv("{0} {1}", Title, F.Rule);
  return Object{{"title", Full},
                {"kind", "quickfix"},
                {"command", Object{{"title", Full},
                                   {"command", Command},
                                   {"arguments", Array{exhibitKey(F)}}}}};
}

std::string pageOf(const Finding &F) {
  std::string Text;
  raw_string_ostream Out(Text);
  printHtml(Out,
            {.Findings = F, .Root = sys::path::parent_path(F.At.File).str()});
  return Text;
}

} // namespace

Array exhibitCommands() { return Array{ShowPicture, Reproduce}; }

json::Value exhibitKey(const Finding &F) {
  return located(F.At,
                 Object{{"rule", F.Rule}, {"kernel", validUtf8(F.Kernel)}});
}

Array exhibitActions(const Finding &F) {
  Array Actions;
  if (F.Shown.Shape != Evidence::Picture::None)
    Actions.push_back(action("Show a picture of this", ShowPicture, F));
  if (expectedToOptional(reproducerOf(F, "")))
    Actions.push_back(action("Write a reproducer of this", Reproduce, F));
  return Actions;
}

Expected<Object> writeExhibit(StringRef Command, const Finding &F) {
  const bool IsPage = Command == ShowPicture;
  if (!IsPage && Command != Reproduce)
    return createStringError("no such command: " + Command);
  Expected<std::string> Text = IsPage ? pageOf(F) : reproducerOf(F, stemOf(F));
  if (!Text)
    return Text.takeError();
  SmallString<128> Path;
  if (const std::error_code Failure =
          sys::fs::createUniqueDirectory("cuda-tidy", Path))
    return errorCodeToError(Failure);
  sys::path::append(Path, stemOf(F) + (IsPage ? ".html" : ".cu"));
  if (Error Failure = writeWhole(Path, *Text))
    return Failure;
  return Object{{"uri", "file://" + percentEncoded(Path)},
                {"external", IsPage},
                {"takeFocus", true}};
}

} // namespace cudatidy::lsp
