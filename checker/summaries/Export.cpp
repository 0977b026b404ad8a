#include "summaries/Export.h"

#include "frontend/UnreadBodies.h"
#include "logic/Rewrite.h"
#include "trace/Uses.h"

using namespace clang;

namespace cudatidy {
namespace {

/// Beyond these, a value is passed as an unknown.
constexpr size_t MostTerms = 2000;
constexpr size_t MostCells = 64;
constexpr unsigned DeepestPointer = 2;

class Exporter {
public:
  Exporter(const HostRun &Run, const Event &At, ForeignCall &Call)
      : Run(Run), At(At), Call(Call) {}

  ForeignCall::TermRef add(Term Value, unsigned Depth = 0) {
    if (!Value)
      return 0;
    Value = chosen(Value, At.condition());
    Roots.push_back(Value);
    return store(Value, Depth);
  }

  /// Adds what the objects hold, and then what is known of all the unknowns.
  void finish() {
    size_t Done = 0; // Adding one may find more.
    while (Done < Pending.size()) {
      const auto [O, Depth] = Pending[Done++];
      ForeignCall::StoredObject Stored = {spaceOf(*O), add(O->Size), O->Name,
                                          Spot::of(O->Origin), O->OfTensor};
      for (const auto &[Offset, Held] : O->Held.Cells)
        if (Offset >= 0 && Depth < DeepestPointer &&
            Stored.Cells.size() < MostCells)
          Stored.Cells.push_back(
              {Offset, Held.Type, add(Held.Value, Depth + 1)});
      Call.Objects.push_back(std::move(Stored));
    }
    Closed = true;
    Call.Condition = store(bearingOn(At.condition(), Roots), 0);
  }

private:
  /// The other unit has none of the events that would go with other kinds.
  [[nodiscard]] Space spaceOf(const Object &O) const {
    if (O.isPageable())
      return O.Mapped || mayBeRegistered(Run, O, At) ? Space::Unknown : O.Where;
    return llvm::is_contained({Space::Pinned, Space::Managed, Space::Device},
                              O.Where)
               ? O.Where
               : Space::Unknown;
  }

  ForeignCall::TermRef store(Term T, unsigned Depth) {
    if (const ForeignCall::TermRef Known = Refs.lookup(T))
      return Known;
    ForeignCall::StoredTerm Stored = {Op::Var, 0, T.range()};
    const Symbol *Var = T.symbol();
    if (Var && Var->Pointee && !Closed) {
      Pending.emplace_back(Var->Pointee, Depth);
      Stored.Value = Pending.size();
    } else if (Var || (Call.Terms.size() > MostTerms && !T.constant())) {
      Stored.Name = Var ? Var->Name : "";
      Stored.From =
          Var && Var->Kind == Role::Input ? Var->From : Source::Result;
    } else {
      Stored.Kind = T.op();
      Stored.Value = T.value();
      Stored.Coefficients = T.coefficients();
      for (const Term Operand : T.operands())
        Stored.Operands.push_back(store(Operand, Depth));
    }
    Call.Terms.push_back(std::move(Stored));
    return Refs[T] = Call.Terms.size();
  }

  const HostRun &Run;
  const Event &At;
  ForeignCall &Call;
  llvm::DenseMap<Term, ForeignCall::TermRef> Refs;
  std::vector<std::pair<const Object *, unsigned>> Pending;
  std::vector<Term> Roots;
  bool Closed = false;
};

} // namespace

std::shared_ptr<const ForeignCall>
exportCall(const HostRun &Run, const Event &At, const FunctionDecl &Callee,
           ArrayRef<Term> Arguments, Term This) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Callee);
  if (!Callee.getIdentifier() || isDefinedInUnit(Callee) ||
      Callee.isInvalidDecl() ||
      !llvm::binary_search(Run.DefinedElsewhere, Callee.getName()) ||
      !Callee.isExternallyVisible() || (Method && Method->isVirtual()) ||
      Callee.getNumParams() != Arguments.size())
    return nullptr;
  const auto Call = std::make_shared<ForeignCall>(
      ForeignCall{.Name = Callee.getNameAsString(),
                  .QualifiedName = Callee.getQualifiedNameAsString(),
                  .Symbol = symbolOf(Callee),
                  .Declaration = Spot::of(Place::of(Callee)),
                  .Parameters = shapesOf(Callee),
                  .Chain = {{Spot::of(At.At), Callee.getNameAsString()}}});
  for (const CallSite *Link = At.Via; Link; Link = Link->Caller)
    Call->Chain.push_back({Spot::of(Link->At), Link->Name});

  Exporter Values(Run, At, *Call);
  for (const Term Argument : Arguments)
    Call->Arguments.push_back(Values.add(Argument));
  Call->This = Values.add(This);
  if (const auto *Site = dyn_cast<Launch>(&At)) {
    for (const Term Extent : llvm::concat<const Term>(Site->Grid, Site->Block))
      Call->Configuration.push_back(Values.add(Extent));
    for (const Term Part : {Site->SharedBytes, Site->Stream})
      Call->Configuration.push_back(Values.add(Part));
  }
  Values.finish();
  return Call;
}

} // namespace cudatidy
