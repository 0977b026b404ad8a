#include "frontend/OutputFile.h"

#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace cudatidy {

Error writeWhole(StringRef Path, StringRef Content) {
  // Any other path is written through a file stream.
  if (Path == "/dev/null")
    return Error::success();
  return writeToOutput(Path, [&](raw_ostream &Out) -> Error {
    Out << Content;
    Out.flush();
    // Left to itself, the stream would keep the cut-off file after a full disk,
    // and then end the program.
    auto &File = static_cast<raw_fd_ostream &>(Out);
    const std::error_code Failure = File.error();
    File.clear_error();
    return Failure ? createFileError(Path, Failure) : Error::success();
  });
}

} // namespace cudatidy
