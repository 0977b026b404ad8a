#include "frontend/Place.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclBase.h"
#include "clang/Basic/SourceManager.h"

namespace cudatidy {

Place Place::of(const clang::Decl &D) {
  return {&D.getASTContext().getSourceManager(), D.getLocation()};
}

bool Place::isUserCode() const {
  return isValid() &&
         !Sources->isInSystemHeader(Sources->getExpansionLoc(Range.getBegin()));
}

std::string Place::key() const {
  return isValid()
             ? Sources->getFileLoc(Range.getBegin()).printToString(*Sources)
             : std::string();
}

} // namespace cudatidy
