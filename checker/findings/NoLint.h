#pragma once

#include "findings/Finding.h"
#include "findings/Problem.h"

#include <map>
#include <memory>

namespace cudatidy {

/// Reads the four NOLINT comments, with clang-tidy's own code.
class NoLintComments {
public:
  NoLintComments();
  ~NoLintComments();

  /// Whether a comment silences \p F, at its own place or in a helper. Adds a
  /// block comment without its partner to \p Problems.
  bool silences(const Finding &F, std::vector<Problem> &Problems);

private:
  bool covers(const Location &At, const Finding &F,
              std::vector<Problem> &Problems);

  struct File;
  std::map<std::string, std::unique_ptr<File>> Files;
};

} // namespace cudatidy
