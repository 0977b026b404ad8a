#include "support/Notes.h"

#include "findings/Wording.h"
#include "logic/Rewrite.h"
#include "support/evidence/Evidence.h"
#include "syntax/Kernels.h"
#include "verdict/Sizes.h"

#include "llvm/ADT/StringExtras.h"

namespace cudatidy {
namespace {

constexpr size_t MostValues = 4;
constexpr size_t MostCalls = 8;

void noteAssumptions(FindingBuilder &Finding, const Place &At,
                     const Assumptions &Made) {
  for (const llvm::StringRef Sentence : describe(Made))
    Finding.note(At, Sentence);
}

void noteCase(FindingBuilder &Finding, const Place &At, Term Case) {
  if (const std::string Text = Case && !Case.isTrue() ? spell(Case) : "";
      !Text.empty())
    Finding.note(At, "this is the case when '" + Text + "'");
}

} // namespace

Level levelOf(Certainty Sure) {
  if (Sure == Certainty::Always)
    return Level::Error;
  return Sure == Certainty::Sometimes ? Level::Warning : Level::Possible;
}

std::string positionText(const Triple &Position, const Triple &Extents) {
  if (Extents[1] == 1 && Extents[2] == 1)
    return grouped(Position[0]);
  if (Extents[2] == 1)
    return formatv("({0}, {1})", Position[0], Position[1]);
  return formatv("({0}, {1}, {2})", Position[0], Position[1], Position[2]);
}

std::string extentsText(const Triple &Extents) {
  std::string Text = grouped(Extents[0]);
  if (Extents[1] != 1 || Extents[2] != 1)
    Text += " x " + grouped(Extents[1]);
  return Extents[2] != 1 ? Text + " x " + grouped(Extents[2]) : Text;
}

std::string threadText(const Scenario &World, int64_t Rank,
                       const Triple &Block) {
  const std::string Text =
      "thread " + positionText(coordinatesOf(Rank, World.Block), World.Block);
  return Block == Triple{}
             ? Text
             : Text + " of block " + positionText(Block, World.Grid);
}

llvm::StringRef verbOf(const Access &A) {
  if (A.How == Access::Mode::Atomic)
    return "updates";
  return A.writes() ? "writes" : "reads";
}

TypeRef unitOf(const Access &A) {
  const TypeRef Declared = A.Target->Type.element();
  return Declared.bytes() > 1 || !A.Type ? Declared : A.Type;
}

std::string elementText(const Access &A, int64_t Offset) {
  const Object &O = *A.Target;
  const int64_t Unit = unitOf(A).bytes();
  const bool IsVariable = O.Decl && O.Type && !O.Type.Type->isArrayType();
  if (Offset == NoValue || (IsVariable && (Offset == 0 || A.Summarised)))
    return O.quoted();
  if (Unit == 0 || IsVariable || (Offset % Unit != 0 && A.Width >= Unit))
    return formatv("byte {0} of {1}", grouped(Offset), O.quoted());
  if (O.Name.empty())
    return formatv("element {0} of the buffer", grouped(Offset / Unit));
  std::string Text = O.Name;
  for (TypeRef Row = O.Type; Row && Row.Type->isArrayType() && Offset >= 0;) {
    Row.Type = Row.Context->getAsArrayType(Row.Type)->getElementType();
    if (!Row.Type->isArrayType() || Row.bytes() == 0)
      break;
    Text += formatv("[{0}]", Offset / Row.bytes());
    Offset %= Row.bytes();
  }
  return formatv("'{0}[{1}]'", Text, llvm::divideFloorSigned(Offset, Unit));
}

std::string capacityText(const Access &A, int64_t Bytes) {
  const int64_t Unit = unitOf(A).bytes();
  if (Unit == 0 || Bytes % Unit != 0)
    return grouped(Bytes) + (Bytes == 1 ? " byte" : " bytes");
  return grouped(Bytes / Unit) + (Bytes == Unit ? " element" : " elements");
}

std::string valuesText(const Assignment &Values, llvm::ArrayRef<Term> Terms) {
  std::vector<std::string> Parts;
  for (const Term Unknown : unknownsOf(Terms))
    if (const Symbol &Var = *Unknown.symbol(); Var.Kind == Role::Input &&
                                               !Var.Name.empty() &&
                                               Parts.size() < MostValues)
      Parts.push_back(
          formatv("'{0}' is {1}", Var.Name, grouped(Values.valueOf(Unknown))));
  if (Parts.size() < 2)
    return Parts.empty() ? "" : Parts.front();
  return llvm::join(llvm::drop_end(Parts), ", ") + " and " + Parts.back();
}

Place placeBetween(const Event &Later, const Event &Earlier) {
  Place At = Later.At;
  for (const CallSite *Link = Later.Via; Link; Link = Link->Caller) {
    for (const CallSite *Other = Earlier.Via; Other; Other = Other->Caller)
      if (Other == Link)
        return At;
    At = Link->At;
  }
  return At;
}

void noteCalls(FindingBuilder &Finding, const Event &E) {
  const UserFrame Frame = Finding.frameOf(E);
  if (Frame.Via != E.Via)
    Finding.note(E.At, "it happens here, inside '" + E.Via->Name + "'");
  size_t Count = 0;
  for (const CallSite *Link = Frame.Via; Link && Count++ < MostCalls;
       Link = Link->Caller)
    Finding.note(Link->At,
                 (Link->Name == "operator()" ? "a lambda or functor"
                                             : "'" + Link->Name + "'") +
                     " is called here");
}

void noteOrigin(FindingBuilder &Finding, const Object &O) {
  const bool Declared = O.Decl || O.OfTensor || O.Where == Space::Stack ||
                        O.Where == Space::Static || O.Where == Space::Unknown ||
                        O.Where == Space::Unset;
  Finding.note(O.Origin, O.quoted() + (Declared       ? " is declared here"
                                       : O.isHandle() ? " is created here"
                                                      : " is allocated here"));
}

void noteWitness(FindingBuilder &Finding, const Event &At, const Witness &Found,
                 llvm::ArrayRef<Term> Terms) {
  noteCase(Finding, At.At, Found.Case);
  llvm::SmallVector<Term, 8> Figures;
  for (const Term T : Terms)
    if (T)
      Figures.push_back(Found.Case ? decided(T, Found.Case) : T);
  if (const std::string Text = valuesText(Found.Values, Figures); !Text.empty())
    Finding.note(At.At, "the figures are for when " + Text);
  for (const Term Unknown : unknownsOf(Figures))
    if (isSize(Unknown))
      Finding.needsSize(Unknown.symbol()->Name, Found.Values.valueOf(Unknown));
  noteAssumptions(Finding, At.At, Found.Assumes);
  noteCalls(Finding, At);
}

void noteLaunch(FindingBuilder &Finding, const KernelRun &Run,
                const Scenario &World, const Event &E) {
  const Launch &Site = Run.Site;
  const Place At = Site.Visible ? Site.At : Place::of(*Run.Code.Kernel);
  const std::string Threads =
      extentsText(World.Block) +
      (volume(World.Block) == 1 ? " thread" : " threads");
  const std::string Shape =
      extentsText(World.Grid) +
      (volume(World.Grid) == 1 ? " block of " : " blocks of ") + Threads;
  const std::string Kernel = "'" + instanceName(*Run.Code.Kernel) + "'";
  if (World.AssumedBlock || World.AssumedGrid)
    Finding.note(At, "this rests on an assumed launch of " + Kernel + " with " +
                         Shape);
  else if (World.TriedBlock)
    Finding.note(At, "the block size of " + Kernel +
                         " is not known, so this assumes " + Threads +
                         "; the other sizes that fit the kernel fail too");
  else if (World.TriedGrid)
    Finding.note(At, Kernel + " is launched here with " + Threads +
                         " a block; the grid is not known, and is assumed");
  else if (World.Picked == Scenario::Pick::Suggested)
    Finding.note(At, Kernel +
                         " is launched here with the block that the "
                         "occupancy calculator gives, which may be " +
                         Threads);
  else
    Finding.note(At, Kernel + " is launched here with " + Shape);
  if (Run.Host.Source->Devices.size() > 1)
    Finding.note(At, "the kernel is as compiled for " +
                         Run.Code.Device->Archs.front().name());

  std::vector<Term> Terms = {E.Guard};
  if (const auto *A = llvm::dyn_cast<Access>(&E))
    llvm::append_values(Terms, A->Offset, A->Target ? A->Target->Size : Term());
  else if (const auto *Wide = llvm::dyn_cast<Widening>(&E))
    Terms.push_back(Wide->Exact);
  if (!World.TriedGrid &&
      (World.Uneven != Scenario::Remainder::None || llvm::isa<Widening>(E)))
    llvm::append_range(Terms, Site.Grid);
  if (World.Picked != Scenario::Pick::None)
    Terms.push_back(Site.Block[0]);
  Event Where = Site;
  Where.At = At;
  noteWitness(Finding, Where, {World.Values, World.Case}, Terms);
}

FindingBuilder reportFault(Reporter &Report, const KernelRun &Run,
                           const Fault &F, const llvm::Twine &Message) {
  FindingBuilder Finding =
      Report.report(levelOf(certaintyOf(F.Assumes)), *F.At, Message);
  noteCalls(Finding, *F.At);
  if (F.target() && F.Is != Fault::Kind::Race)
    noteOrigin(Finding, *F.target());
  noteLaunch(Finding, Run, *F.World, *F.At);
  noteAssumptions(Finding, Finding.frameOf(*F.At).At, F.Assumes);
  return Finding.show([&] { return evidenceOf(Run, F, Finding); });
}

FindingBuilder reportConflict(Reporter &Report, const KernelRun &Run,
                              const Fault &F, const llvm::Twine &Message,
                              const llvm::Twine &Other) {
  FindingBuilder Finding =
      Report.report(levelOf(certaintyOf(F.Assumes)), *F.At, Message);
  noteCalls(Finding, *F.At);
  Finding.quote(Finding.frameOf(*F.Other).At, Other);
  noteCalls(Finding, *F.Other);
  // Where warps have roles, or blocks differ, no one barrier is the last.
  if (F.Interval && F.Is == Fault::Kind::Race && F.Block == F.OtherBlock &&
      !Run.Shape.IsConcurrent)
    Finding.quote(Finding.frameOf(*F.Interval).At,
                  "this is the last barrier that the block passed before both");
  noteLaunch(Finding, Run, *F.World, *F.At);
  noteAssumptions(Finding, Finding.frameOf(*F.At).At, F.Assumes);
  return Finding.show([&] { return evidenceOf(Run, F, Finding); });
}

std::string otherThreadText(const Fault &F) {
  const bool InFirst = F.Block != F.OtherBlock && F.OtherBlock == Triple{};
  return threadText(*F.World, F.OtherThread, F.OtherBlock) +
         (InFirst ? " of the first block" : "");
}

std::string barrierText(const Fault &F) {
  if (const auto *Step = llvm::dyn_cast<Mbarrier>(F.At)) {
    constexpr int64_t BarrierBytes = 8;
    const Object &Holder = *Step->Target;
    if (!Holder.Type || Holder.Type.element().bytes() != BarrierBytes)
      return formatv("the barrier at byte {0} of {1}", grouped(F.State.Number),
                     Holder.quoted());
    return Holder.Type.Type->isArrayType()
               ? formatv("'{0}[{1}]'", Holder.Name,
                         F.State.Number / BarrierBytes)
               : Holder.quoted();
  }
  const auto *Meeting = llvm::dyn_cast<Rendezvous>(F.At);
  if (!Meeting)
    return F.State.Number == 0 ? "the block's barrier" : "its group's barrier";
  return Meeting->Id ? "named barrier " + grouped(F.State.Number)
                     : "the cluster's barrier";
}

std::vector<const Fault *>
firstForEachObject(llvm::ArrayRef<const Fault *> Faults) {
  std::vector<const Fault *> Kept;
  llvm::DenseSet<const Object *> Seen;
  for (const Fault *F : Faults)
    if (Seen.insert(F->target() ? &F->target()->bytes() : nullptr).second)
      Kept.push_back(F);
  return Kept;
}

bool isSharedSizeFault(const KernelRun &Run, const Fault &F) {
  const Access &A = F.access();
  if (!isShared(A) || F.Value < 0)
    return false;
  if (F.Is != Fault::Kind::Uninitialised)
    return A.Target->DynamicBase || mentions(A.Offset, Role::ThreadIdx);
  // The threads fill it from the start, a slot each, and run out. Adding into a
  // slot, by contrast, takes it to have been cleared.
  const auto *Next = A.Index + 1 < Run.Code.Events.size()
                         ? llvm::dyn_cast<Access>(&Run.Code.Events[A.Index + 1])
                         : nullptr;
  if (A.writes() || (Next && Next->writes() && Next->At == A.At))
    return false;
  return F.Limit > 0 && F.Value >= F.Limit &&
         F.World->Uneven == Scenario::Remainder::None &&
         llvm::any_of(Run.Shape.Accesses, [&](const Access *Write) {
           return Write->Target == A.Target &&
                  Write->How == Access::Mode::Write && Write->Index < A.Index &&
                  Linear(idealised(Write->Offset))
                          .coefficientOf(Run.Code.ThreadIdx[0]) != 0 &&
                  !Write->Guard.has(OnBlock) &&
                  Linear(Write->Offset).Constant == 0 &&
                  llvm::none_of(
                      conjuncts(Write->Guard),
                      [](Term Part) { return Part.is(Op::AtMost); });
         });
}

} // namespace cudatidy
