#include "evaluator/ptx/Opcodes.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace cudatidy {

const Opcode *findOpcode(const PtxInstruction &I) {
  static const auto Table = [] {
    llvm::StringMap<const Opcode *> All;
    for (const auto Rows : {arithmeticOpcodes(), memoryOpcodes(), warpOpcodes(),
                            barrierOpcodes(), wgmmaOpcodes()})
      for (const Opcode &Row : Rows)
        for (const StringRef Name : llvm::split(Row.Names, ' '))
          All[Name] = &Row;
    return All;
  }();
  for (StringRef Name = I.Opcode;; Name = Name.rsplit('.').first)
    if (const Opcode *Row = Table.lookup(Name); Row || !Name.contains('.'))
      return Row;
}

bool hasTrait(const PtxText &Code, OpcodeTrait Trait) {
  return llvm::any_of(Code.instructions(), [&](const PtxInstruction &I) {
    const Opcode *Row = findOpcode(I);
    return I.Label.empty() && (!Row || (Row->Traits & Trait) != 0);
  });
}

} // namespace cudatidy
