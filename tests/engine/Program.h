// Small random kernels, and what really happens when they run.
#pragma once

#include <array>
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

/// The threads that a barrier holds, from the most to the fewest.
enum class Scope : uint8_t { Block, Warp, EachHalf, LowHalf };

/// Each is printed on a line of its own.
struct Statement {
  enum class Kind : uint8_t {
    Read,
    Write,
    Barrier,
    Shuffle, ///< Sets `p` to the value in the lane that `Step` flips to.
    If,
    IfData, ///< Tests the thread's own flag in a third array.
    For,
    Call,
    Return,
  };

  Kind Is = Kind::Barrier;
  bool Shared = false; ///< The array of a read or a write.
  Expression Value;    ///< The index, the condition, or the loop's bound.
  Scope Among = Scope::Block;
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

  [[nodiscard]] int threads() const { return Width * Height; }

  int Width = 1, Height = 1, SharedSize = 1;
  /// The host takes any `n` from the one to the other.
  int Least = 1, Most = 1;
  Expression Blocks, GlobalSize; ///< In terms of `n`.
  std::vector<Statement> Body;
  std::string Text; ///< As printed.
};

/// What the code leaves open.
struct Inputs {
  enum class Flags : uint8_t { All, Odd, None };

  int N = 1;
  Flags Set = Flags::All;

  auto operator<=>(const Inputs &) const = default;
};

/// One thread's execution of a read or a write.
struct Touch {
  const Statement *At;
  int Block, Thread, Element;
  /// How many barriers have held all of the thread's block, warp and half-warp.
  std::array<int, 3> Barriers;
  bool InBounds;

  /// Whether a barrier stands between this and \p Later, of another thread.
  [[nodiscard]] bool precedes(const Touch &Later) const;
  [[nodiscard]] bool racesWith(const Touch &Other) const;
};

/// Runs \p P thread by thread.
std::vector<Touch> interpret(const Program &P, const Inputs &Given);

} // namespace cudatidy::test
