// Puts a witness into words, for the pictures and the reproducers.
#pragma once

#include "execution/StreamOrder.h"
#include "support/Notes.h"

namespace cudatidy {

/// Replays \p F once more. \p Finding says where the user's code has an event.
Evidence evidenceOf(const KernelRun &Run, const Fault &F,
                    FindingBuilder &Finding);

/// The stream work of \p Run around \p H.
Evidence evidenceOf(const HostRun &Run, const Hazard &H,
                    FindingBuilder &Finding);

/// Appends the calls that lead to \p E, the outermost first.
void appendCalls(std::vector<Note> &Path, const Event &E,
                 FindingBuilder &Finding);

/// The index of the lane called \p Name, which is added if it is new.
unsigned laneNamed(Evidence &Shown, const std::string &Name);

/// The indices of the few of \p Parts that a reader needs: those that play a
/// part, and what comes just before and after them.
std::vector<size_t> worthShowing(llvm::ArrayRef<Moment::Part> Parts,
                                 size_t Before);

/// Stands for \p Count steps that are left out.
Moment omission(size_t Count);

} // namespace cudatidy
