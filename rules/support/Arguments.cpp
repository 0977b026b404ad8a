#include "support/Arguments.h"

#include "logic/Rewrite.h"
#include "trace/Rounds.h"

namespace cudatidy {
namespace {

using Relation = Requirement::Relation;

bool checkRequirement(const HostRun &Run, const DeviceCall &Work,
                      const Requirement &Wanted, Reporter &Report) {
  static constexpr std::array<llvm::StringLiteral, 4> Words = {
      "at least ", "at most ", "", "a multiple of "};
  const std::optional<Witness> Found = findWitness(
      Run, both(Work.condition(), Wanted.When), {Wanted.Value, Wanted.Bound},
      [&](llvm::ArrayRef<Term> Values) {
        return isBroken(Wanted.Is, idealised(Values[0]), idealised(Values[1]));
      });
  if (!Found)
    return false;
  if (Wanted.Is == Relation::Holds) {
    reportAt(Report, Work, *Found,
             actorOf(Work) + " is called wrongly: " + Wanted.Reason)
        .note(Work.At, "make the arguments agree");
  } else {
    reportAt(Report, Work, *Found,
             formatv("{0} needs '{1}' to be {2}{3}, but it is {4}",
                     actorOf(Work), Wanted.Name,
                     Words[static_cast<size_t>(Wanted.Is)],
                     grouped(Found->Values.valueOf(Wanted.Bound)),
                     grouped(Found->Values.valueOf(Wanted.Value))),
             {Wanted.Value, Wanted.Bound})
        .note(Work.At, Wanted.Reason);
  }
  return Found->sure() != Certainty::Possible;
}

void reportOverrun(const DeviceCall &Work, const Operand &Given,
                   const Object &O, Term End, Term Size, const Witness &Found,
                   Reporter &Report) {
  const int64_t Needed = Found.Values.valueOf(End);
  const int64_t Held = Found.Values.valueOf(Size);
  const int64_t Unit =
      Needed % Given.ElementBytes == 0 && Held % Given.ElementBytes == 0
          ? Given.ElementBytes
          : 1;
  FindingBuilder Finding =
      reportAt(Report, Work, Found,
               formatv("{0} {1} the first {2} {3} of {4}, but it has {5}",
                       actorOf(Work), Given.Writes ? "writes" : "reads",
                       grouped(Needed / Unit), Unit == 1 ? "bytes" : "elements",
                       O.quoted(), grouped(Held / Unit)),
               {End, Size});
  noteOrigin(Finding, O);
  Finding.note(Work.At,
               "it is given as '" + Given.Name +
                   "'; correct the sizes of the call, or make it larger");
}

bool checkExtent(const HostRun &Run, const DeviceCall &Work,
                 const Operand &Given, Reporter &Report) {
  for (const Target &To : targetsOf(Given.Pointer)) {
    if (!Given.Bytes || !To.Pointee || !To.Pointee->Size ||
        Report.isBlamed(To.Pointee->Origin))
      continue;
    const Term End = To.Offset + Given.Bytes;
    const Term Last = inLastRounds(End, Work);
    const Term Reached =
        allOf(End.pool(), {Work.condition(), Given.When, To.Condition});
    const Term Size =
        Last == End ? To.Pointee->Size : inLastRounds(To.Pointee->Size, Work);
    std::optional<Witness> Found =
        findWitness(Run, Last == End ? Reached : inLastRounds(Reached, Work),
                    {Last, Size}, [](llvm::ArrayRef<Term> Values) {
                      return less(idealised(Values[1]), idealised(Values[0]));
                    });
    if (!Found)
      continue;
    if (!assuming(To.Condition, Work.condition()).isTrue())
      Found->assume(Assumption::HostChoice);
    reportOverrun(Work, Given, *To.Pointee, Last, Size, *Found, Report);
    if (Found->sure() != Certainty::Possible)
      return true;
  }
  return false;
}

} // namespace

bool checkArguments(const HostRun &Run, const DeviceCall &Work,
                    Reporter &Report) {
  return llvm::any_of(Work.Requirements,
                      [&](const Requirement &Wanted) {
                        return checkRequirement(Run, Work, Wanted, Report);
                      }) ||
         llvm::any_of(Work.Operands, [&](const Operand &Given) {
           return checkExtent(Run, Work, Given, Report);
         });
}

} // namespace cudatidy
