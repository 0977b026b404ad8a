#include "support/Paths.h"

#include "frontend/command/Toolkit.h"

namespace cudatidy::test {

std::string sourcePath(const llvm::Twine &Relative) {
  return (SOURCE_FOLDER "/" + Relative).str();
}

std::string buildPath(const llvm::Twine &Relative) {
  return (BINARY_FOLDER "/" + Relative).str();
}

std::string cudaHeaders() {
  return llvm::cantFail(findToolkit("", {})).IncludeDir;
}

} // namespace cudatidy::test
