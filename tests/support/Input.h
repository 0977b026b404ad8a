// A file of test-inputs/, whose format docs/adding-a-rule.md describes.
#pragma once

#include "support/Workspace.h"

#include <map>
#include <set>

namespace cudatidy::test {

class Input {
public:
  explicit Input(std::string Text) : Text(std::move(Text)) {}

  [[nodiscard]] bool hasFault() const;

  /// One side of each `#if BUG`, with every line at its own number.
  [[nodiscard]] std::string variant(bool Faulty) const;

  /// The value of each `// Key: value` comment.
  [[nodiscard]] Strings values(llvm::StringRef Key) const;

  /// Those values, split as a shell would split them.
  [[nodiscard]] Strings words(llvm::StringRef Key) const;

  /// The rules that `// expect:` names in the faulty variant, by line.
  [[nodiscard]] std::map<unsigned, std::set<std::string>> expected() const;

private:
  std::string Text;
};

} // namespace cudatidy::test
