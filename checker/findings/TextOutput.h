// Findings as a compiler prints them. Colour follows the stream's setting.
#pragma once

#include "findings/Causes.h"
#include "findings/ReportedGap.h"

#include "llvm/Support/raw_ostream.h"

namespace cudatidy {

void printFinding(llvm::raw_ostream &Out, const Finding &F);

void printGap(llvm::raw_ostream &Out, const ReportedGap &Gap);

void printProblem(llvm::raw_ostream &Out, const Problem &P);
void printCause(llvm::raw_ostream &Out, const Cause &Shared);

/// A line from the program itself, such as "cuda-tidy: note: ...".
void printNotice(llvm::raw_ostream &Out, const llvm::Twine &Message);
void printError(llvm::raw_ostream &Out, const llvm::Twine &Message);

/// The message as it is shown, which says when a finding is only possible.
std::string shownMessage(const Finding &F);

/// All that there is to say of \p Gap, for formats that have one text for it.
std::string withAdvice(const ReportedGap &Gap);

} // namespace cudatidy
