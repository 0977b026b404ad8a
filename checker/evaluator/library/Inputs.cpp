// Where a program gets its numbers: from its user, and from the runtime's
// advice.
#include "evaluator/library/Library.h"
#include "evaluator/library/Summaries.h"
#include "logic/Rewrite.h"
#include "target/Gpu.h"

using namespace clang;

namespace cudatidy {
namespace {

Term fromUser(Evaluator &E, Scalar Type) {
  const Term Value = E.memory().unknown(Type);
  if (isFree(Value))
    Value.symbol()->From = Source::User;
  return Value;
}

bool parse(Evaluator &E, Call &C) {
  const std::optional<Scalar> Type = E.scalarOf(C.ResultType);
  if (E.onDevice() || !Type)
    return false;
  E.opaque(C);
  C.Result = fromUser(E, *Type);
  return true;
}

/// `scanf` and `>>`, which fill the integers that they are given.
bool scan(Evaluator &E, Call &C) {
  if (E.onDevice())
    return false;
  E.opaque(C);
  for (const auto [Argument, Value] : llvm::zip(C.Arguments, C.Values)) {
    if (!Argument)
      continue;
    const QualType Type = Argument->isGLValue()
                              ? Argument->getType()
                              : Argument->getType()->getPointeeType();
    const std::optional<Scalar> Plain = E.scalarOf(Type);
    if (Plain && Plain->isInteger() && Plain->Bytes > 1 &&
        !Type.isConstQualified())
      E.poke({Value}, fromUser(E, *Plain), *Plain);
  }
  if (C.ResultType->isReferenceType())
    C.Result = C.This ? C.This : C.Values[0];
  return true;
}

/// `cudaOccupancyMaxPotentialBlockSize`
bool suggestBlock(Evaluator &E, Call &C) {
  const Term Limit = argumentNamed(C, "blockSizeLimit");
  if (!Limit || !Limit.constant() || !argumentNamed(C, "dynamicSMemSize"))
    return otherRuntimeCall(E, C);
  const int64_t Most = Limit.value() > 0
                           ? std::min(Limit.value(), MaxThreadsPerBlock)
                           : MaxThreadsPerBlock;
  E.poke({C.Values[0]}, E.pool().input({1, MaxThreadsPerBlock * WarpSize}),
         Scalar::integer());
  E.poke({C.Values[1]},
         E.pool().variable({.Kind = Role::Input,
                            .Values = {std::min<int64_t>(WarpSize, Most), Most},
                            .Traits = OnInput,
                            .From = Source::Gpu}),
         Scalar::integer());
  C.Result = E.pool().constant(0);
  return true;
}

constexpr auto Entries = std::to_array<SummaryEntry>({
    {"atoi atol atoll strtol strtoll strtoul strtoull std::stoi std::stol "
     "std::stoll std::stoul std::stoull",
     1, parse},
    {"scanf fscanf sscanf std::basic_istream::operator>> std::operator>>", 1,
     scan},
    {"cudaOccupancyMaxPotentialBlockSize "
     "cudaOccupancyMaxPotentialBlockSizeWithFlags",
     5, suggestBlock},
});

} // namespace

llvm::ArrayRef<SummaryEntry> inputSummaries() { return Entries; }

} // namespace cudatidy
