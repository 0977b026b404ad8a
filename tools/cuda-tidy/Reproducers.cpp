#include "Reproducers.h"

#include "findings/Reproducer.h"
#include "findings/TextOutput.h"
#include "findings/Wording.h"
#include "frontend/OutputFile.h"
#include "frontend/SourceFiles.h"

#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace cudatidy {

Error writeReproducers(const Invocation &Asked, ArrayRef<Finding> Findings) {
  const std::string &Folder = Asked.Reproducers;
  const bool IsNew = !sys::fs::exists(Folder);
  if (const std::error_code Failure = sys::fs::create_directories(Folder))
    return createFileError(Folder, Failure);
  if (IsNew)
    if (Error Failure = writeWhole(Folder + "/" + ReproducersMark.str(), ""))
      return Failure;
  StringMap<unsigned> Uses;
  size_t Written = 0;
  for (const Finding &F : Findings) {
    std::string Stem = stemOf(F);
    if (const unsigned Number = ++Uses[Stem]; Number > 1)
      Stem += "." + std::to_string(Number);
    Expected<std::string> Text = reproducerOf(F, Stem);
    if (!Text) {
      const std::string Why = toString(Text.takeError());
      if (!Asked.Quiet)
        printNotice(errs(),
                    formatv("no reproducer for {0} at {1}:{2}: {3}", F.Rule,
                            displayPath(F.At.File), F.At.Line, Why));
      continue;
    }
    const std::string Path = formatv("{0}/{1}.cu", Folder, Stem);
    if (sys::fs::exists(Path) && !isReproducer(sourceText(Path)))
      return createStringError("--reproduce would overwrite '" + Path +
                               "', which is not a reproducer; name another "
                               "folder");
    if (Error Failure = writeWhole(Path, *Text))
      return Failure;
    ++Written;
  }
  if (!Asked.Quiet)
    printNotice(errs(),
                "wrote " + counted(Written, "reproducer") + " to " + Folder);
  return Error::success();
}

} // namespace cudatidy
