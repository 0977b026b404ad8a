#include "frontend/Unit.h"

#include "clang/AST/ASTContext.h"

namespace cudatidy {

Place View::place(clang::SourceRange Range) const {
  return {&Context->getSourceManager(), Range};
}

} // namespace cudatidy
