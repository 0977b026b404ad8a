#pragma once

#include "findings/KernelRow.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"

namespace cudatidy {

/// The table of `--kernels`.
void printKernelTable(llvm::raw_ostream &Out, llvm::ArrayRef<KernelRow> Rows);

/// One row, with a line for each column.
std::string kernelCard(const KernelRow &Row);

} // namespace cudatidy
