// A temporary folder in which a test writes files and runs programs.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <ostream>
#include <string>
#include <vector>

namespace cudatidy::test {

using Strings = std::vector<std::string>;

/// A finding, read back from the program's text output.
struct Printed {
  std::string File;
  unsigned Line = 0;
  std::string Level;
  std::string Message;
  std::string Rule;
  Strings Notes;
};

struct Outcome {
  int Status = 0;
  std::string Out;
  std::string Err;

  [[nodiscard]] std::vector<Printed> findings() const;
  /// Those that `--show-gaps` lists, each with its kind for a rule.
  [[nodiscard]] std::vector<Printed> gaps() const;
  /// "file:line" for each finding.
  [[nodiscard]] Strings places() const;
  /// Whether standard error holds \p Text.
  [[nodiscard]] bool says(llvm::StringRef Text) const;
};

std::ostream &operator<<(std::ostream &Stream, const Outcome &Ran);

/// The content of \p Path; fails the test if it cannot be read.
std::string readFile(const std::string &Path);

class Workspace {
public:
  Workspace();
  ~Workspace();
  Workspace(const Workspace &) = delete;
  Workspace &operator=(const Workspace &) = delete;

  [[nodiscard]] std::string path(llvm::StringRef Relative) const;
  /// Makes the folders on the way.
  void write(llvm::StringRef Relative, llvm::StringRef Text) const;
  [[nodiscard]] std::string read(llvm::StringRef Relative) const;

  /// Runs a program, found on PATH, in the subfolder \p In.
  [[nodiscard]] Outcome run(const Strings &Command,
                            llvm::StringRef In = ".") const;
  /// Runs the cuda-tidy that was built.
  [[nodiscard]] Outcome tidy(Strings Arguments, llvm::StringRef In = ".") const;

private:
  std::string Root;
};

} // namespace cudatidy::test
