// Small random kernels, and what really happens when they run.
#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <vector>

namespace cudatidy::test {

/// An `int` expression.
struct Expression {
  std::string Text; ///< A number, a variable, or with operands an operator.
  std::vector<Expression> Operands;
};

/// Each is printed on a line of its own.
struct Statement {
  enum class Kind : uint8_t { Read, Write, Barrier, If, For, Return };

  Kind Is = Kind::Barrier;
  bool Shared = false; ///< The array of a read or a write.
  Expression Value;    ///< The index, the condition, or the loop's bound.
  Expression Start, Step;
  std::string Counter;
  std::vector<Statement> Body;
  unsigned Line = 0;
};

/// A kernel with one shared and one global array of `int`, and its launch.
struct Program {
  static Program random(std::mt19937 &Random);
  /// Appends it to \p Source, and sets the statements' lines.
  void print(const std::string &Name, std::string &Source);

  int Blocks = 1, Threads = 1, Argument = 0, SharedSize = 1, GlobalSize = 1;
  std::vector<Statement> Body;
  std::string Text; ///< As printed.
};

/// One thread's execution of a read or a write.
struct Touch {
  const Statement *At;
  int Block, Thread, Element;
  int Barriers; ///< How many the thread has passed.
  bool InBounds;

  [[nodiscard]] bool racesWith(const Touch &Other) const;
};

/// Runs \p P thread by thread.
std::vector<Touch> interpret(const Program &P);

} // namespace cudatidy::test
