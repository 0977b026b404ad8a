#pragma once

#include "clang/Basic/SourceLocation.h"

namespace clang {
class Decl;
class SourceManager;
} // namespace clang

namespace cudatidy {

/// A token range together with the view that it belongs to. The host and device
/// views of a unit number their locations differently.
struct Place {
  const clang::SourceManager *Sources = nullptr;
  clang::SourceRange Range;

  /// The name of \p D where it is declared.
  static Place of(const clang::Decl &D);

  [[nodiscard]] bool isValid() const { return Sources && Range.isValid(); }
  /// Whether this is the project's own code, not a system or toolkit header.
  [[nodiscard]] bool isUserCode() const;
  /// "file:line:column", which is the same in every view of a unit.
  [[nodiscard]] std::string key() const;

  bool operator==(const Place &) const = default;
};

} // namespace cudatidy
