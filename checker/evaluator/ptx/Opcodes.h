// The one table of what PTX's instructions do, in parts by subject.
#pragma once

#include "evaluator/ptx/Parser.h"

namespace cudatidy {

class PtxInterpreter;

enum OpcodeTrait : uint8_t {
  Orders = 1,      ///< It is a barrier, a fence or an atomic.
  AcrossLanes = 2, ///< Its result depends on other lanes.
};

struct Opcode {
  /// Separated by spaces. Each is the first words of an opcode.
  llvm::StringRef Names;
  /// Returns false, before it has done anything, for a form that it does not
  /// know. Null for an instruction of which only the traits are known.
  bool (*Execute)(PtxInterpreter &, const PtxInstruction &);
  uint8_t Traits = 0;
};

llvm::ArrayRef<Opcode> arithmeticOpcodes();
llvm::ArrayRef<Opcode> memoryOpcodes();
llvm::ArrayRef<Opcode> warpOpcodes();
llvm::ArrayRef<Opcode> barrierOpcodes();
llvm::ArrayRef<Opcode> wgmmaOpcodes();

/// The row with the longest name that \p I starts with, or null.
const Opcode *findOpcode(const PtxInstruction &I);

/// Whether some instruction of \p Code has \p Trait, or is not known.
bool hasTrait(const PtxText &Code, OpcodeTrait Trait);

inline bool ignore(PtxInterpreter & /*P*/, const PtxInstruction & /*I*/) {
  return true;
}

} // namespace cudatidy
