// Chooses the frame that a finding stands in: the innermost one outside
// libraries and small accessors, which only do as their callers say.
#pragma once

#include "frontend/Place.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Regex.h"

#include <vector>

namespace clang {
class FunctionDecl;
} // namespace clang

namespace cudatidy {

struct CallSite;
struct Event;

struct UserFrame {
  Place At;
  const CallSite *Via = nullptr; ///< The calls that led to that frame.
  std::vector<Place>
      InHelpers; ///< The places passed over, the innermost first.
};

class UserFrames {
public:
  /// Headers whose paths match \p Excluded are libraries; none if it is empty.
  explicit UserFrames(llvm::StringRef Excluded);

  /// For something at \p At, in \p Kernel or else on the host.
  UserFrame outsideLibraries(const Place &At, const CallSite *Via,
                             const clang::FunctionDecl *Kernel);
  UserFrame of(const Event &E, const clang::FunctionDecl *Kernel);

private:
  bool isLibrary(const clang::FunctionDecl &Function,
                 const clang::FunctionDecl *Kernel);

  std::optional<llvm::Regex> Excluded;
  llvm::DenseMap<
      std::pair<const clang::FunctionDecl *, const clang::FunctionDecl *>, bool>
      Libraries;
};

} // namespace cudatidy
