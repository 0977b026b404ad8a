#include "support/Paths.h"

namespace cudatidy::test {

std::string sourcePath(const llvm::Twine &Relative) {
  return (SOURCE_FOLDER "/" + Relative).str();
}

std::string buildPath(const llvm::Twine &Relative) {
  return (BINARY_FOLDER "/" + Relative).str();
}

} // namespace cudatidy::test
