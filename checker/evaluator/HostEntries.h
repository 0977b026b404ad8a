#pragma once

#include "frontend/Unit.h"
#include "trace/DescribedFunction.h"

namespace cudatidy {

/// The host functions that have to do with CUDA or call one of \p
/// DefinedElsewhere, each before those that it calls and `main` first. One that
/// an earlier entry's run has entered needs no run.
std::vector<const clang::FunctionDecl *>
hostEntries(const View &Host, llvm::ArrayRef<std::string> DefinedElsewhere,
            llvm::ArrayRef<DescribedFunction> Described);

/// The definitions that another function of \p Host calls by name.
llvm::DenseSet<const clang::FunctionDecl *> calledFunctions(const View &Host);

} // namespace cudatidy
