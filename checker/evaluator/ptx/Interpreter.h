// Runs the instructions of one inline PTX statement on terms.
#pragma once

#include "evaluator/Primitives.h"
#include "evaluator/ptx/Parser.h"

namespace cudatidy {

/// The type that a qualifier such as `u32` or `f16x2` names.
struct PtxType {
  unsigned Bits = 0; ///< 0 if the word is not a type.
  bool Signed = false, Floating = false;

  static PtxType named(llvm::StringRef Word);
  /// The first or the last that \p I has.
  static PtxType firstOf(const PtxInstruction &I);
  static PtxType lastOf(const PtxInstruction &I);
};

/// The scope that the qualifiers of \p I name, or else \p Otherwise.
Reach reachOf(const PtxInstruction &I, Reach Otherwise = Reach::Device);

/// A `%N` of the statement.
struct PtxOperand {
  Term Value;  ///< Null for an output that has none yet.
  Term Home;   ///< The address of an output.
  Term Source; ///< The address of the variable that an input of a wgmma is.
  int64_t Bytes = 0;
  bool Written = false;
};

class PtxInterpreter {
public:
  PtxInterpreter(Evaluator &E, const clang::GCCAsmStmt &Asm,
                 std::vector<PtxOperand> &Operands)
      : E(E), Asm(Asm), Operands(Operands), Emit(E, &Asm) {}

  void run(const PtxText &Code);

  // For the opcodes.
  Evaluator &evaluator() { return E; }
  Primitives &emit() { return Emit; }
  [[nodiscard]] const clang::Stmt *site() const { return &Asm; }
  /// Whether the statement loops, and so repeats a test until it succeeds.
  [[nodiscard]] bool loops() const { return Loops; }

  Term read(llvm::StringRef Operand);
  /// Every register in \p List, which may hold vectors.
  llvm::SmallVector<Term, 8> readAll(llvm::ArrayRef<llvm::StringRef> List);
  /// As an integer of \p Type.
  Term read(llvm::StringRef Operand, PtxType Type);
  /// Where `[address]` or `[address + offset]` leads; null if that is not
  /// known.
  Term pointer(llvm::StringRef Operand);
  void write(llvm::StringRef Operand, Term Value);
  /// Gives each register of \p Operand a value that \p Seed decides.
  void writeDerived(llvm::StringRef Operand, Term Seed, bool Floating);
  /// Null unless \p Name is a `%N`.
  PtxOperand *operandNamed(llvm::StringRef Name);
  void jump(llvm::StringRef Label);

private:
  void execute(const PtxInstruction &I);
  void skip(const PtxInstruction &I);
  Term specialRegister(llvm::StringRef Name);
  Term unknown();

  Evaluator &E;
  const clang::GCCAsmStmt &Asm;
  std::vector<PtxOperand> &Operands;
  Primitives Emit;
  llvm::StringMap<Term> Registers;
  /// The paths that have jumped to each label further on; null once it is
  /// passed.
  llvm::StringMap<Term> Jumped;
  Term Active;  ///< The paths that come to the instruction.
  Term Enabled; ///< Those of them where its predicate holds.
  bool Loops = false;
};

} // namespace cudatidy
