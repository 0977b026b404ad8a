#pragma once

#include "summaries/ForeignCall.h"
#include "trace/HostRun.h"

namespace cudatidy {

/// What the call or launch \p At of \p Callee passes, as memory is now. Null
/// unless another of the run's units may define \p Callee.
std::shared_ptr<const ForeignCall> exportCall(const HostRun &Run,
                                              const Event &At,
                                              const clang::FunctionDecl &Callee,
                                              llvm::ArrayRef<Term> Arguments,
                                              Term This = {});

} // namespace cudatidy
