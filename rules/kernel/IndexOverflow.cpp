#include "Registry.h"
#include "logic/Rewrite.h"
#include "support/Notes.h"
#include "trace/Rounds.h"
#include "verdict/Sizes.h"

namespace cudatidy {
namespace {

constexpr llvm::StringLiteral Page = R"(## What it reports

Arithmetic in `int` or `unsigned` whose result does not fit, and is then converted
to 64 bits or added to a pointer, in a kernel or on the host. The wider type comes
too late to help.

With `--possible` it also reports a product of unknown sizes, such as
`row * stride`, with a size at which it breaks: in a kernel, or on the host where it
sizes or places the GPU's data.

## Example

```cuda
size_t i = blockIdx.x * blockDim.x + threadIdx.x;  // With 2^32 threads or more.
```

## The way out

Widen an operand, not the result: `size_t(blockIdx.x) * blockDim.x`. `--fix` does
so where the whole product is written in the place that widens it.

## What it leaves alone

- Unsigned arithmetic that wraps on purpose, as in a hash.
- Values that are loaded from memory.
)";

using namespace clang;

/// Hashes and generators multiply by large numbers with no round factor.
bool wrapsOnPurpose(const Widening &Wide) {
  constexpr int64_t Large = 1 << 16;
  auto IsMixer = [](int64_t Factor) {
    return (Factor > Large || Factor < -Large) && Factor % 2 != 0;
  };
  return Wide.Fits.Low == 0 && mentions(Wide.Exact, [&](Term T) {
           return T.is(Op::BitXor) || llvm::any_of(T.coefficients(), IsMixer);
         });
}

/// Finds the operand to widen in each product of the sum \p E.
void collectFactors(const Expr *E, bool InProduct,
                    std::vector<const Expr *> &Factors) {
  const auto *Binary = dyn_cast<BinaryOperator>(E->IgnoreParenImpCasts());
  if (Binary && Binary->isAdditiveOp()) {
    collectFactors(Binary->getLHS(), InProduct, Factors);
    collectFactors(Binary->getRHS(), false, Factors);
  } else if (Binary &&
             (Binary->getOpcode() == BO_Mul || Binary->getOpcode() == BO_Shl)) {
    collectFactors(Binary->getLHS(), true, Factors);
  } else if (InProduct) {
    Factors.push_back(E->IgnoreParenImpCasts());
  }
}

void finish(FindingBuilder &Finding, const Widening &Wide) {
  const llvm::StringRef Type = Wide.Fits.Low == 0 ? "size_t" : "long long";
  Finding.note(Wide.At, formatv("widen an operand before the arithmetic, with "
                                "static_cast<{0}>",
                                Type));
  std::vector<const Expr *> Factors;
  collectFactors(Wide.Operand, false, Factors);
  for (const Expr *Factor : Factors) {
    const Place Tokens = {Wide.At.Sources, Factor->getSourceRange()};
    Finding.insertBefore(Tokens, "static_cast<" + Type + ">(")
        .insertAfter(Tokens, ")");
  }
}

std::string problem(const Widening &Wide, int64_t Value) {
  return formatv("{0}, which overflows '{1}' before it is {2}", grouped(Value),
                 Wide.Fits.Low == 0 ? "unsigned" : "int",
                 Wide.IntoPointer ? "added to the pointer" : "widened");
}

/// Whether what \p Wide computes sizes or places a buffer, a copy or a launch.
bool isForTheGpu(const HostRun &Run, const Widening &Wide) {
  std::vector<Term> Uses;
  for (const Event &E : Run.Events.all())
    if (const auto *Made = dyn_cast<Allocation>(&E);
        Made && !Made->Made->isPageable())
      Uses.push_back(Made->Count.Bytes);
    else if (const auto *Moved = dyn_cast<Copy>(&E))
      llvm::append_values(Uses, Moved->Bytes, Moved->To.Pointer,
                          Moved->From.Pointer);
    else if (const auto *Site = dyn_cast<Launch>(&E))
      llvm::append_range(Uses, Site->Arguments);
  llvm::erase(Uses, Term());
  const Linear Parts(Wide.Exact);
  return llvm::any_of(Uses, [&](Term Use) {
    return llvm::all_of(llvm::make_first_range(Parts.Parts), [&](Term Part) {
      return mentions(Use, [&](Term T) { return T == Part; });
    });
  });
}

class IndexOverflow : public Rule {
public:
  IndexOverflow()
      : Rule({.Name = "cuda-index-overflow",
              .Summary = "32-bit index arithmetic wraps before it is widened.",
              .Page = Page}) {}

  void checkKernel(const KernelRun &Run, Reporter &Report) const override {
    for (const Fault *F : Run.faults({Fault::Kind::Overflow})) {
      const auto &Wide = llvm::cast<Widening>(*F->At);
      if (wrapsOnPurpose(Wide))
        continue;
      FindingBuilder Finding =
          reportFault(Report, Run, *F,
                      threadText(*F) + " computes " + problem(Wide, F->Value));
      finish(Finding, Wide);
      return;
    }
  }

  void checkHost(const HostRun &Run, Reporter &Report) const override {
    llvm::DenseSet<Term> Reported;
    for (const Widening *Wide : Run.Events.of<Widening>()) {
      const Term Exact = inLastRounds(Wide->Exact, *Wide);
      if (wrapsOnPurpose(*Wide) || Reported.contains(Exact) ||
          (Exact.has(OnInput) && !Report.wantsPossible() &&
           statedSizesOf(Exact).empty() &&
           !mentions(Exact, [](Term T) { return T.is(Op::Select); })))
        continue;
      const std::optional<Witness> Found = findWitness(
          Run, inLastRounds(Wide->condition(), *Wide), Exact,
          [&](llvm::ArrayRef<Term> Values) {
            return less(Exact.pool().constant(Wide->Fits.High), Values[0]);
          });
      // One unknown alone must itself be near the limit, and what the host
      // keeps to itself is no matter of CUDA's.
      if (!Found ||
          (Found->sure() == Certainty::Possible &&
           (!mentions(Exact, [](Term T) { return T.is(Op::Product); }) ||
            !isForTheGpu(Run, *Wide))))
        continue;
      Reported.insert(Exact);
      FindingBuilder Finding = Report.report(
          levelOf(Found->sure()), Wide->At,
          "this comes to " + problem(*Wide, Found->Values.valueOf(Exact)));
      noteWitness(Finding, *Wide, *Found, Exact);
      finish(Finding, *Wide);
    }
  }
};

const RegisterRule<IndexOverflow> Registered;

} // namespace
} // namespace cudatidy
