// Splits the text of an inline PTX statement into instructions.
#pragma once

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace cudatidy {

/// An instruction, or with no opcode a label.
struct PtxInstruction {
  llvm::StringRef Label;
  llvm::StringRef Predicate; ///< With its `!`, if it has one.
  llvm::StringRef Opcode;    ///< With its qualifiers.
  llvm::SmallVector<llvm::StringRef, 8> Words;
  /// A vector or an address is one, with its brackets.
  llvm::SmallVector<llvm::StringRef, 4> Operands;

  [[nodiscard]] bool has(llvm::StringRef Word) const {
    return llvm::is_contained(Words, Word);
  }
  /// Empty past the last.
  [[nodiscard]] llvm::StringRef operand(size_t Index) const {
    return Index < Operands.size() ? Operands[Index] : "";
  }
};

class PtxText {
public:
  explicit PtxText(llvm::StringRef Code);
  PtxText(const PtxText &) = delete;
  PtxText &operator=(const PtxText &) = delete;

  [[nodiscard]] llvm::ArrayRef<PtxInstruction> instructions() const {
    return Instructions;
  }
  [[nodiscard]] bool readsSpecialRegister() const;

private:
  std::string Text; ///< Without comments. The instructions point into it.
  std::vector<PtxInstruction> Instructions;
};

/// The parts of a vector or an address, or else \p Operand alone.
llvm::SmallVector<llvm::StringRef, 4> elementsOf(llvm::StringRef Operand);

} // namespace cudatidy
