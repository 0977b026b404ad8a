#include "findings/GapText.h"

using llvm::StringRef;

namespace cudatidy {
namespace {

using enum Gap::Kind;

struct Row {
  Gap::Kind Is;
  StringRef Name;
  StringRef Reason;  ///< With `{0}` for the subject.
  StringRef Unnamed; ///< Stands for a subject that has no name.
  StringRef Advice;
};

constexpr StringRef RaiseBudget = "raise the limit with --budget";

constexpr auto Rows = std::to_array<Row>({
    {Unparsed, "unparsed", "{0} did not parse, so it is left out", "this code",
     "mend the parse error"},
    {NoInstance, "no-instance",
     "the kernel template {0} has no instance, so it is at most checked with "
     "guessed arguments",
     "",
     "name one under Instantiate in .cuda-tidy, or check a file that launches "
     "it"},
    {OverBudget, "budget",
     "{0} takes too many steps, so the rest of it is left out", "the function",
     RaiseBudget},
    {CostlyCall, "costly-call",
     "{0} takes too many steps, so it is taken to change or wait for whatever "
     "it could",
     "the callee", RaiseBudget},
    {Recursion, "recursion",
     "{0} recurses too deeply to follow, so it is taken to change or wait for "
     "whatever it could",
     "the callee", RaiseBudget},
    {OpaqueCall, "opaque-call",
     "{0} is not followed, so it is taken to change or wait for whatever it "
     "could",
     "this call", "if it is the project's own, let this file see its body"},
    {IndirectCall, "indirect-call",
     "the target of {0} is not known, so it is taken to change or wait for "
     "whatever it could",
     "this call", "call it directly, or choose it where this code can see"},
    {LibraryCall, "library-call",
     "what {0} does is not known, so it is taken to change or wait for "
     "whatever it could",
     "this library call", ""},
    {Variadic, "variadic",
     "the buffers that {0} takes through '...' are not followed into it",
     "the callee", "give it named parameters, or a parameter pack"},
    {Assembly, "inline-ptx",
     "the instruction {0} is not understood, so it is taken to change or wait "
     "for whatever it could",
     "here", ""},
    {TensorMap, "tensor-map",
     "the box of this tensor map is not known, so the copy is checked only "
     "where it starts, and its bytes are not counted",
     "", "let this file see the call of cuTensorMapEncodeTiled"},
    {Statement, "statement", "this kind of statement is left out", "", ""},
    {Goto, "goto",
     "a jump into the middle of a block or a loop is not followed, so the rest "
     "of {0} is left out where it is taken",
     "the function", "write it as a loop or a branch"},
    {Handler, "catch-block",
     "this handler uses CUDA, and no throw that is in sight leads to it", "",
     "move its work into a function, which is then checked by itself"},
    {UnsettledLoop, "unsettled-loop",
     "what this loop changes could not be worked out, so it is left out", "",
     ""},
    {UnseenKernel, "unseen-kernel",
     "the body of {0} is out of sight, so this launch is not checked against "
     "it",
     "the kernel", "check the file that defines it in the same run"},
    {DeviceLaunch, "device-launch",
     "a launch from a kernel is not followed, so its kernel is checked without "
     "it",
     "", "describe it under Launches in .cuda-tidy"},
    {ManyLaunches, "many-launches",
     "{0} has too many different launches, so this one is not checked",
     "the kernel", RaiseBudget},
    {ManyCalls, "many-calls",
     "{0} is called in too many different ways, so this call is not followed "
     "into its file",
     "the callee", RaiseBudget},
    {NoScenario, "no-scenario",
     "no values were found with which this launch happens and is valid, so the "
     "kernel is checked in part or not at all",
     "", "describe a launch under Launches in .cuda-tidy"},
    {ReplayBudget, "replay-budget",
     "running the kernel takes too long, so some blocks or sizes were not "
     "tried",
     "", RaiseBudget},
    {LongLoop, "long-loop", "this loop is stopped before its last rounds", "",
     RaiseBudget},
    {Unreached, "unreached",
     "the kernel has too many branches on its arguments, so this one and those "
     "after it were not tried",
     "", RaiseBudget},
    {Untracked, "untracked-value",
     "where or whether this happens rests on a value that is not tracked, so "
     "it is not checked",
     "", ""},
    {Protocol, "protocol",
     "atomics, flags or code that is not followed may order this access, so it "
     "is not checked for races",
     "", ""},
    {Synchronisation, "synchronisation",
     "this barrier operation rests on data or on something that is not "
     "tracked, so the kernel is not run past it",
     "", ""},
    {Unjudged, "unjudged",
     "this may go wrong, but that rests on more unknowns than can be weighed",
     "", "see it with --possible"},
    {AssumedWait, "assumed-wait",
     "{0} is not followed, and is taken to wait for the stream work before it",
     "this call", "wait explicitly, if it does not"},
    {AssumedOptIn, "assumed-opt-in",
     "the launch needs more than 48 KiB of shared memory, and code out of "
     "sight is taken to opt the kernel in",
     "", "call cudaFuncSetAttribute on the way to the launch"},
    {ManyOperations, "many-operations",
     "there is too much stream work, so the order of what follows is not "
     "checked",
     "", RaiseBudget},
    {SolverBudget, "solver-budget",
     "{0} raises too many questions for the solver, so the last ones are left "
     "open",
     "the function", RaiseBudget},
});

static_assert(Rows.size() == static_cast<size_t>(SolverBudget) + 1 &&
                  std::ranges::is_sorted(Rows, {}, &Row::Is),
              "each kind has its row, in order");

const Row &rowOf(Gap::Kind Is) { return Rows[static_cast<size_t>(Is)]; }

} // namespace

StringRef nameOf(Gap::Kind Is) { return rowOf(Is).Name; }

ReportedGap describe(const Gap &Left) {
  const Row &Text = rowOf(Left.Is);
  const auto [Before, After] = Text.Reason.split("{0}");
  const std::string Subject =
      Left.Subject.empty() ? Text.Unnamed.str() : "'" + Left.Subject + "'";
  return {.Kind = Text.Name.str(),
          .Reason =
              (Before + (Before == Text.Reason ? "" : Subject) + After).str(),
          .Advice = Text.Advice.str()};
}

} // namespace cudatidy
