// Integer terms. Equal terms are one node, and each operation simplifies as it
// builds, so most questions are settled by comparing pointers or ranges.
//
// Arithmetic is that of 64-bit integers; `wrap` models narrower types. A
// condition is a term that is 0 or 1.
#pragma once

#include "logic/Range.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Allocator.h"

#include <array>
#include <deque>
#include <optional>
#include <string>
#include <vector>

namespace cudatidy {

class TermPool;
struct Node;
struct Object;
struct Recurrence;
struct Symbol;

enum class Op : uint8_t {
  Const,
  Var,
  Sum,     ///< Value + the operands times their coefficients.
  Product, ///< Of two or more operands.
  Div,     ///< Rounds towards zero, as in C.
  Mod,
  Min,
  Max,
  BitAnd,
  BitOr,
  BitXor,
  Shl,
  Shr,
  Wrap,       ///< The low Value bits.
  WrapSigned, ///< The low Value bits, sign-extended.
  PopCount,
  FirstSet,  ///< As `ffs`.
  BitLength, ///< The position of the highest set bit, from 1.
  AtMost,    ///< Operand <= Value.
  Equals,    ///< Operand == Value.
  Below,     ///< Less than, comparing 64 bits without sign.
  Not,
  And,
  Select,
  Ratio,     ///< A floating-point value known as a fraction.
  Apply,     ///< The unmodelled pure function numbered Value.
  Sample,    ///< An integer that its operand, an `Apply`, decides.
  Untracked, ///< An integer that the operands feed, but that is not tracked.
  Load, ///< What the memory state numbered Value holds at the first operand.
  AtomicResult, ///< What the atomic operation before event Value returns.
  Shuffle,      ///< The first operand, in the thread whose rank is the second.
  Ballot,       ///< The lanes of the warp where the first operand holds.
};

/// What a term depends on, as bits.
enum Trait : uint8_t {
  OnThread = 1,
  OnBlock = 2,
  OnData = 4, ///< Memory that a kernel loads.
  OnDeviceLoop = 8,
  OnInexact = 16,
  OnInput = 32,
  OnShape = 64, ///< An extent of the launch that is not a constant.
  /// Anything that is not one value for a whole launch.
  Varying = OnThread | OnBlock | OnData | OnDeviceLoop | OnInexact,
};

class Term {
public:
  Term() = default;
  explicit Term(const Node *N) : N(N) {}

  explicit operator bool() const { return N != nullptr; }
  bool operator==(const Term &) const = default;

  [[nodiscard]] const Node *node() const { return N; }
  [[nodiscard]] inline TermPool &pool() const;
  [[nodiscard]] inline Op op() const;
  [[nodiscard]] inline unsigned id() const;
  [[nodiscard]] inline int64_t value() const;
  [[nodiscard]] inline llvm::ArrayRef<Term> operands() const;
  [[nodiscard]] inline llvm::ArrayRef<int64_t> coefficients() const;
  [[nodiscard]] inline Range range() const;
  /// A number that divides every value of the term; 0 if the term is 0.
  [[nodiscard]] inline int64_t divisor() const;
  /// The nesting depth of the innermost loop whose iteration matters.
  [[nodiscard]] inline unsigned depth() const;
  [[nodiscard]] inline bool has(unsigned Traits) const;
  /// Null unless the term is a variable.
  [[nodiscard]] inline const Symbol *symbol() const;

  Term operator[](size_t I) const { return operands()[I]; }
  [[nodiscard]] bool is(Op Kind) const { return op() == Kind; }
  [[nodiscard]] std::optional<int64_t> constant() const {
    return is(Op::Const) ? std::optional(value()) : std::nullopt;
  }
  [[nodiscard]] bool isTrue() const { return is(Op::Const) && value() != 0; }
  [[nodiscard]] bool isFalse() const { return is(Op::Const) && value() == 0; }

private:
  const Node *N = nullptr;
};

enum class Role : uint8_t {
  Input,   ///< An unknown that has one value for a whole launch.
  Address, ///< Where an object starts.
  ThreadIdx,
  BlockIdx,
  Extent,    ///< An axis of the block or grid.
  Iteration, ///< Counts a loop's rounds from 0.
  Carried,   ///< A variable at the start of a loop's round.
  Final,     ///< A variable after a loop in a kernel.
  Window,    ///< A fixed number that shared addresses are made of.
  Outcome,   ///< What an operation on a barrier returns.
};

/// Where an input comes from, which says what values it may be given.
enum class Source : uint8_t {
  OutOfSight, ///< A parameter with no caller, a member, an opaque result.
  Result,     ///< The code computes it, in a way that is not followed.
  User,       ///< An argument, a file, a tensor's shape.
  Gpu,        ///< The runtime picks it, and may pick any in its range.
  Stated,     ///< The configuration gives its range, all of which occurs.
};

struct Symbol {
  Role Kind = Role::Input;
  Range Values;
  int64_t Divisor = 1;
  uint8_t Traits = 0;
  unsigned Depth = 0;
  /// For messages. An input is named after the first variable to hold it.
  mutable std::string Name;
  mutable Source From = Source::OutOfSight;
  Object *Pointee = nullptr;        ///< Of an address.
  const Recurrence *Flow = nullptr; ///< Of a carried or final value.
  Object *Shared = nullptr; ///< Whose start in the shared window this is.
};

/// How a variable changes from one round of a loop to the next.
struct Recurrence {
  Term Current; ///< The symbol for its value as a round starts.
  Term Initial;
  Term Next;   ///< As the next round starts.
  Term Closed; ///< `Current` in terms of the iteration, where that is known.
  Term AtExit; ///< If this round is the last.
  Term Final;  ///< The symbol for its value after the loop.
  /// It is a floating-point value, which only stands for what went into it.
  bool Inexact = false;
};

struct Node {
  Op Kind = Op::Const;
  uint8_t Traits = 0;
  unsigned Id = 0;
  unsigned Depth = 0;
  int64_t Value = 0;
  int64_t Divisor = 1;
  Range Values;
  llvm::ArrayRef<Term> Operands;
  llvm::ArrayRef<int64_t> Coefficients;
  const Symbol *Var = nullptr;
  TermPool *Pool = nullptr;
  unsigned Hash = 0;
  /// A bit for each variable in it, shared by several. Terms with no bit in
  /// common have no variable in common.
  uint64_t Signature = 0;
};

/// Owns terms and their symbols.
class TermPool {
public:
  TermPool() = default;
  TermPool(const TermPool &) = delete;
  TermPool &operator=(const TermPool &) = delete;

  Term constant(int64_t Value);
  Term truth(bool Value) { return constant(Value ? 1 : 0); }
  Term variable(Symbol Description);
  Term input(Range Values, std::string Name = {});
  /// An input that stands for what the code computes in a way that is not
  /// followed.
  Term result(Range Values);
  /// Tells the terms that are built from now on more about \p Variable.
  static void narrow(Term Variable, Range Values);
  Recurrence &recurrence() { return Recurrences.emplace_back(); }

  /// Builds a node as given. \p Values narrows what the operands allow.
  Term make(Op Kind, llvm::ArrayRef<Term> Operands, int64_t Value = 0,
            Range Values = {}, llvm::ArrayRef<int64_t> Coefficients = {});

  [[nodiscard]] unsigned size() const { return Count; }

  /// For `bearingOn`, which meets the same conditions at every event.
  llvm::DenseMap<const Node *, std::vector<Term>> UnknownsOfConditions;

private:
  struct SameNode : llvm::DenseMapInfo<const Node *> {
    static unsigned getHashValue(const Node *N) { return N->Hash; }
    static bool isEqual(const Node *A, const Node *B);
  };

  Node &allocate();

  llvm::BumpPtrAllocator Arena;
  llvm::DenseSet<const Node *, SameNode> Nodes;
  std::array<Term, 65> SmallConstants;
  std::deque<Symbol> Symbols;
  std::deque<Recurrence> Recurrences;
  unsigned Count = 0;
};

TermPool &Term::pool() const { return *N->Pool; }
Op Term::op() const { return N->Kind; }
unsigned Term::id() const { return N->Id; }
int64_t Term::value() const { return N->Value; }
llvm::ArrayRef<Term> Term::operands() const { return N->Operands; }
llvm::ArrayRef<int64_t> Term::coefficients() const { return N->Coefficients; }
Range Term::range() const { return N->Values; }
int64_t Term::divisor() const { return N->Divisor; }
unsigned Term::depth() const { return N->Depth; }
bool Term::has(unsigned Traits) const { return (N->Traits & Traits) != 0; }
const Symbol *Term::symbol() const { return N->Var; }

/// Orders terms by age, which does not depend on addresses.
inline bool isOlder(Term A, Term B) { return A.id() < B.id(); }

/// The range of a node of kind \p Kind whose operands lie in \p Operands.
Range rangeOf(Op Kind, int64_t Value, llvm::ArrayRef<Range> Operands,
              llvm::ArrayRef<int64_t> Coefficients);

// Arithmetic.

/// A term as a constant plus multiples of terms that are not sums.
struct Linear {
  int64_t Constant = 0;
  llvm::SmallVector<std::pair<Term, int64_t>, 6> Parts;

  Linear() = default;
  explicit Linear(Term T) { add(T, 1); }
  void add(Term T, int64_t Factor);
  [[nodiscard]] int64_t coefficientOf(Term Part) const;
  [[nodiscard]] Term build(TermPool &Pool) const;
};

Term operator+(Term A, Term B);
Term operator-(Term A, Term B);
Term operator*(Term A, Term B);
Term operator/(Term A, Term B);
Term operator%(Term A, Term B);
inline Term operator+(Term A, int64_t B) { return A + A.pool().constant(B); }
inline Term operator-(Term A, int64_t B) { return A - A.pool().constant(B); }
inline Term operator*(Term A, int64_t B) { return A * A.pool().constant(B); }
inline Term operator/(Term A, int64_t B) { return A / A.pool().constant(B); }
inline Term operator%(Term A, int64_t B) { return A % A.pool().constant(B); }
Term minimum(Term A, Term B);
Term maximum(Term A, Term B);
Term bitAnd(Term A, Term B);
Term bitOr(Term A, Term B);
Term bitXor(Term A, Term B);
Term shiftLeft(Term A, Term B);
Term shiftRight(Term A, Term B);
Term wrap(Term A, unsigned Bits, bool Signed);
/// \p Count bits of \p A, from bit \p First on.
Term bitsOf(Term A, unsigned First, unsigned Count, bool Signed);
/// \p Kind is `PopCount`, `FirstSet` or `BitLength`.
Term countBits(Op Kind, Term A);

// Conditions.

Term lessOrEqual(Term A, Term B);
inline Term less(Term A, Term B) { return lessOrEqual(A + 1, B); }
Term lessUnsigned(Term A, Term B);
Term equal(Term A, Term B);
inline Term equal(Term A, int64_t B) { return equal(A, A.pool().constant(B)); }
Term negation(Term A);
inline Term nonZero(Term A) { return negation(equal(A, 0)); }
Term allOf(TermPool &Pool, llvm::ArrayRef<Term> Conditions);
inline Term both(Term A, Term B) {
  if (A.isTrue() || B.isTrue() || A == B)
    return A.isTrue() ? B : A;
  return allOf(A.pool(), {A, B});
}
Term either(Term A, Term B);
Term select(Term Condition, Term Then, Term Else);

/// The conditions that \p Condition joins with "and"; none if it is true.
llvm::SmallVector<Term, 8> conjuncts(Term Condition);
/// \p Condition without the conjuncts that \p Known has too.
Term relativeTo(Term Condition, Term Known);
/// \p Condition, less whatever \p Known plainly settles.
Term assuming(Term Condition, Term Known);
/// \p Value, with the outer choices that \p Known settles made.
Term chosen(Term Value, Term Known);

} // namespace cudatidy

template <> struct llvm::DenseMapInfo<cudatidy::Term> {
  using Pointer = DenseMapInfo<const cudatidy::Node *>;
  static cudatidy::Term getEmptyKey() {
    return cudatidy::Term(Pointer::getEmptyKey());
  }
  static cudatidy::Term getTombstoneKey() {
    return cudatidy::Term(Pointer::getTombstoneKey());
  }
  static unsigned getHashValue(cudatidy::Term T) {
    return Pointer::getHashValue(T.node());
  }
  static bool isEqual(cudatidy::Term A, cudatidy::Term B) { return A == B; }
};
