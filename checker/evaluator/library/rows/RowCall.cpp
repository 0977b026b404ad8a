#include "evaluator/library/rows/RowCall.h"

#include "evaluator/library/Summaries.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace cudatidy {
namespace {

using Kind = Phrase::Kind;
using Side = Operand::Side;

constexpr Scalar FieldType = {Scalar::Signed, 8};
constexpr int64_t MostRounds = 16;

struct Constant {
  StringRef Name;
  int64_t Value;

  constexpr Constant(StringRef Name, auto Value)
      : Name(Name), Value(static_cast<int64_t>(Value)) {}
};

constexpr auto Constants = std::to_array<Constant>({
    {"Read", Reading},
    {"Write", Writing},
    {"Update", Reading | Writing},
    {"OnDevice", Side::Device},
    {"OnHost", Side::Host},
    {"DeviceScalar", Side::DeviceScalar},
    {"HostScalar", Side::HostScalar},
    {"Anywhere", Side::Anywhere},
    {"Device", Space::Device},
    {"Managed", Space::Managed},
    {"Pinned", Space::Pinned},
    {"Pageable", Space::Heap},
    {"Array", Space::Array},
    {"Stream", Space::Stream},
    {"Event", Space::Event},
    {"Handle", Space::Handle},
    {"Legacy", LegacyStream},
});

/// Where a field that only the model has lies: far beyond the object's own
/// bytes, and at the same place in every unit.
int64_t modelOffset(StringRef Field) {
  constexpr uint64_t Slots = uint64_t{1} << 28;
  return static_cast<int64_t>(Slots + (llvm::xxh3_64bits(Field) % Slots)) *
         FieldType.Bytes;
}

Term operate(StringRef Operator, Term A, Term B) {
  using Operation = Term (*)(Term, Term);
  static const llvm::StringMap<Operation> Operations = {
      {"+", [](Term X, Term Y) { return X + Y; }},
      {"-", [](Term X, Term Y) { return X - Y; }},
      {"*", [](Term X, Term Y) { return X * Y; }},
      {"/", [](Term X, Term Y) { return X / Y; }},
      {"%", [](Term X, Term Y) { return X % Y; }},
      {"==", [](Term X, Term Y) { return equal(X, Y); }},
      {"!=", [](Term X, Term Y) { return negation(equal(X, Y)); }},
      {"<", less},
      {"<=", lessOrEqual},
      {">", [](Term X, Term Y) { return less(Y, X); }},
      {">=", [](Term X, Term Y) { return lessOrEqual(Y, X); }},
      {"&&", [](Term X, Term Y) { return both(nonZero(X), nonZero(Y)); }},
      {"||", [](Term X, Term Y) { return either(nonZero(X), nonZero(Y)); }}};
  return A && B ? Operations.at(Operator)(A, B) : Term();
}

/// Whether \p Value, of type \p Type, is a handle whose life is followed.
bool isHandle(Term Value, QualType Type) {
  const Object *Named = soleObject(Value);
  const RecordDecl *Behind = Type->getPointeeType().isNull()
                                 ? nullptr
                                 : Type->getPointeeType()->getAsRecordDecl();
  return Named && (Named->isHandle() || (Named->Where == Space::Unset &&
                                         Behind && !Behind->getDefinition()));
}

/// A choice between 0 and 1 is held as its condition, which may be known.
Term settled(const Evaluator &E, Term Value) {
  return Range::boolean().contains(Value.range()) ? assuming(Value, E.guard())
                                                  : Value;
}

bool isOnHost(const Operand &Used) {
  return Used.On == Side::Host || Used.On == Side::HostScalar;
}

} // namespace

std::optional<int64_t> constantNamed(StringRef Name,
                                     const ASTContext &Context) {
  for (const Constant &Known : Constants)
    if (Known.Name == Name)
      return Known.Value;
  for (const NamedDecl *Found :
       Context.getTranslationUnitDecl()->lookup(&Context.Idents.get(Name)))
    if (const auto *Enumerator = dyn_cast<EnumConstantDecl>(Found))
      return Enumerator->getInitVal().tryExtValue();
  return std::nullopt;
}

const Verb *findVerb(StringRef Name) {
  for (const ArrayRef<Verb> Verbs :
       {valueVerbs(), memoryVerbs(), streamVerbs()})
    for (const Verb &Each : Verbs)
      if (Each.Name == Name)
        return &Each;
  return nullptr;
}

RowCall::RowCall(Evaluator &E, Call &C, const FoundRow &Found)
    : E(E), C(C), Work{.Callee = C.Callee, .Of = Found.Of}, Does(Found.Is.Does),
      Entry(E.guard()) {
  if (!C.Callee)
    return;
  SmallVector<StringRef, 8> Listed;
  llvm::SplitString(Found.Is.Parameters, Listed);
  for (const StringRef Name : Listed)
    Names[Name.ltrim('?')] = {};
  for (const auto [I, Parameter] : llvm::enumerate(C.Callee->parameters())) {
    RowValue Value = valueOf(C.Values[I], Parameter->getType(), C.Arguments[I],
                             Parameter->getName());
    Value.Pointee = pointeeOf(C, I);
    if (Value.Number && isHandle(Value.Number, Value.Type))
      Work.Handles.push_back(Value.Number);
    if (I < Listed.size())
      Names[Listed[I].ltrim('?')] = Value;
    for (const FunctionDecl *Declaration : C.Callee->redecls())
      Names.try_emplace(Declaration->getParamDecl(I)->getName(), Value);
  }
  if (const auto *Method = dyn_cast<CXXMethodDecl>(C.Callee); Method && C.This)
    Names["this"] = valueOf(C.This, Method->getThisType(), nullptr, "this");
}

RowValue RowCall::valueOf(Term Value, QualType Type, const Expr *Argument,
                          StringRef Name) const {
  RowValue Made = {.Type = Type.getNonReferenceType(),
                   .Argument = Argument,
                   .Text = Name.str()};
  if (Type->isReferenceType() || !E.scalarOf(Type))
    Made.Address = Value;
  else
    Made.Number = settled(E, chosen(Value, E.guard()));
  return Made;
}

void RowCall::bind(StringRef Name, const Expr &Argument) {
  if (Names.contains(Name))
    return;
  const QualType Type = Argument.getType();
  Names[Name] = valueOf(
      E.evaluate(&Argument),
      Argument.isGLValue() ? E.context().getLValueReferenceType(Type) : Type,
      &Argument, Name);
}

Term RowCall::read(const RowValue &Value) {
  if (Value.Number || !Value.Address)
    return Value.Number;
  if (Value.Type.isNull()) {
    // A library's handle from out of sight has settings that cannot be chosen.
    const bool IsSet =
        llvm::all_of(targetsOf(Value.Address), [](const Target &T) {
          return T.Pointee && T.Offset.constant() &&
                 T.Pointee->Held.Cells.contains(T.Offset.value());
        });
    return IsSet || Work.Of == Vendor::Project
               ? settled(E, E.peek({Value.Address}, FieldType))
               : E.pool().result(FieldType.range());
  }
  if (const std::optional<Scalar> Plain = E.scalarOf(Value.Type))
    return settled(E, E.peek({Value.Address}, *Plain));
  if (Value.Type->isArrayType() || Value.Type->isFunctionType())
    return Value.Address;
  return iteratedType(Value.Type).isNull()
             ? Term()
             : E.peek({Value.Address}, Scalar::pointer());
}

std::optional<int64_t> RowCall::constant(const RowValue &Value) {
  const Term Number = read(Value);
  return Number ? Number.constant() : std::nullopt;
}

void RowCall::write(const RowValue &To, Term Value) {
  if (!To.Address)
    return;
  std::optional<Scalar> Type = FieldType;
  if (!To.Type.isNull())
    Type = E.scalarOf(To.Type);
  else if (Value && targetsOf(Value).front().Pointee)
    Type = Scalar::pointer();
  if (Type)
    E.poke({To.Address}, Value ? Value : E.pool().result(Type->range()), *Type);
}

TypeRef RowCall::elementOf(const RowValue &Pointer) const {
  if (Pointer.Type.isNull())
    return {};
  QualType Element = Pointer.Type->getPointeeType();
  if (Pointer.Type->isArrayType())
    Element = E.context().getAsArrayType(Pointer.Type)->getElementType();
  else if (Element.isNull())
    Element = iteratedType(Pointer.Type);
  return E.typeRef(Element).bytes() != 0 ? E.typeRef(Element) : TypeRef();
}

Term RowCall::takeStream() {
  StreamIsTaken = true;
  return Work.Stream;
}

RowValue RowCall::lookUp(StringRef Name) {
  if (const auto Known = Names.find(Name); Known != Names.end())
    return Known->second;
  if (Name == "result" && C.Callee && !C.ResultType->isVoidType()) {
    const Term Slot = C.Destination ? C.Destination : E.temporary(C.ResultType);
    return Returned = Names[Name] = {.Address = Slot, .Type = C.ResultType};
  }
  const std::optional<int64_t> Value = constantNamed(Name, E.context());
  return {.Number = Value ? E.pool().constant(*Value) : Term()};
}

RowValue RowCall::member(const RowValue &Base, StringRef Name) {
  const bool IsInPlace = !Base.Type.isNull() && Base.Type->isRecordType();
  const Term Start = IsInPlace ? Base.Address : read(Base);
  if (!Start)
    return {};
  RowValue Part = {.Address = Start + modelOffset(Name),
                   .Text = Base.Text + "." + Name.str()};
  const TypeRef Whole = IsInPlace ? E.typeRef(Base.Type) : elementOf(Base);
  if (Whole.bytes() == 0 || !Whole.Type->isRecordType())
    return Part;
  for (const NamedDecl *Found :
       Whole.Type->getAsRecordDecl()->lookup(&E.context().Idents.get(Name)))
    if (isa<FieldDecl, IndirectFieldDecl>(Found)) {
      const auto *Field = cast<ValueDecl>(Found);
      Part.Address =
          Start + static_cast<int64_t>(E.context().getFieldOffset(Field) / 8);
      Part.Type = Field->getType();
    }
  return Part;
}

RowValue RowCall::element(const RowValue &Base, Term Index) {
  const Term Start = read(Base);
  const TypeRef Type = elementOf(Base);
  if (!Start || !Index || !Type)
    return {};
  return {.Address = Start + Index * Type.bytes(),
          .Type = Type.Type,
          .Argument = Base.Argument,
          .Text = Base.Text};
}

RowValue RowCall::choose(const Phrase &P) {
  const Term Value = read(evaluate(P.Parts[0]));
  if (!Value)
    return {};
  const Term Condition = assuming(nonZero(Value), E.guard());
  if (Condition.constant())
    return evaluate(P.Parts[Condition.isTrue() ? 1 : 2]);
  const Term Then = read(evaluate(P.Parts[1]));
  const Term Else = read(evaluate(P.Parts[2]));
  return {.Number = Then && Else ? select(Condition, Then, Else) : Term(),
          .Text = P.Text.str()};
}

RowValue RowCall::call(const Phrase &P) {
  SmallVector<RowValue, 8> Values;
  for (const Phrase &Part : P.Parts)
    Values.push_back(evaluate(Part));
  if (const Verb *Named = findVerb(P.Word))
    return Named->Perform(*this, Given(Values));
  const Shorthand &Shared = *findShorthand(P.Word);
  SmallVector<StringRef, 8> Parameters;
  llvm::SplitString(Shared.Parameters, Parameters);
  const llvm::SaveAndRestore Scope(Names, {});
  const llvm::SaveAndRestore Result(Returned, {});
  for (const auto [I, Name] : llvm::enumerate(Parameters))
    Names[Name] = Given(Values)[I];
  execute(scriptOf(Shared.Does));
  return Returned;
}

RowValue RowCall::evaluate(const Phrase &P) {
  TermPool &Pool = E.pool();
  switch (P.Is) {
  case Kind::Number:
    return {.Number = Pool.constant(P.Number)};
  case Kind::Name:
  case Kind::OptionalName:
    return lookUp(P.Word);
  case Kind::Member:
    return member(evaluate(P.Parts[0]), P.Word);
  case Kind::Index: {
    const Term Index = read(evaluate(P.Parts[1]));
    RowValue Item = element(evaluate(P.Parts[0]), Index);
    if (Index && Index.constant())
      Item.Text += "[" + std::to_string(Index.value()) + "]";
    return Item;
  }
  case Kind::Unary:
    if (P.Word == "*")
      return element(evaluate(P.Parts[0]), Pool.constant(0));
    return {.Number = operate(P.Word == "!" ? "==" : "-", Pool.constant(0),
                              read(evaluate(P.Parts[0])))};
  case Kind::Binary: {
    const RowValue Left = evaluate(P.Parts[0]);
    const RowValue Right = evaluate(P.Parts[1]);
    const Term First = read(Left);
    auto Spelt = [](const RowValue &Value, const Phrase &From) {
      return Value.Text.empty() ? From.Text.str() : Value.Text;
    };
    return {.Number = operate(P.Word, First, read(Right)),
            .Pointee = Left.Pointee,
            .Text = Spelt(Left, P.Parts[0]) + " " + P.Word.str() + " " +
                    Spelt(Right, P.Parts[1])};
  }
  case Kind::Choice:
    return choose(P);
  case Kind::Call:
    return call(P);
  default:
    return {.Text = P.Word.str()};
  }
}

void RowCall::execute(const Phrase &P) {
  if (E.guard().isFalse())
    return;
  if (P.Is == Kind::Block) {
    for (const Phrase &Part : P.Parts)
      execute(Part);
  } else if (P.Is == Kind::If) {
    if (const Term Value = read(evaluate(P.Parts[0])))
      E.branch(
          assuming(nonZero(Value), both(E.guard(), E.facts())),
          [&] { execute(P.Parts[1]); }, [&] { execute(P.Parts[2]); });
  } else if (P.Is == Kind::For) {
    const int64_t Rounds = constant(evaluate(P.Parts[0])).value_or(0);
    for (int64_t Round = 0; Round < std::min(Rounds, MostRounds); ++Round) {
      Names[P.Word] = {.Number = E.pool().constant(Round)};
      execute(P.Parts[1]);
    }
  } else if (P.Is != Kind::Assignment) {
    evaluate(P);
  } else if (const RowValue Value = evaluate(P.Parts[1]);
             P.Parts[0].Is == Kind::Name && P.Parts[0].Word != "result") {
    Names[P.Parts[0].Word] = Value;
  } else {
    const RowValue To = evaluate(P.Parts[0]);
    write(To, read(Value));
  }
}

void RowCall::touchOnHost() {
  for (const Operand &Used : llvm::make_filter_range(Work.Operands, isOnHost)) {
    // A number on the wrong side is a matter of the pointer mode.
    const Object *Named = soleObject(Used.Pointer);
    if (Used.On == Side::HostScalar &&
        (!Named || Named->Where == Space::Device ||
         Named->Where == Space::Symbol))
      continue;
    for (Access *A :
         accessBytes(E, C, Used.Pointer, 1,
                     Used.Writes ? Access::Mode::Write : Access::Mode::Read))
      A->Guard = both(A->Guard, Used.When);
  }
}

DeviceCall *RowCall::finish() {
  const bool Blocks = Work.Blocks && !Work.Blocks.isFalse();
  if (StreamIsTaken)
    Work.Stream = {};
  if (!Blocks)
    touchOnHost();
  DeviceCall *Event = nullptr;
  const bool HasNews = Work.Stream || Work.Storage || !Work.Operands.empty() ||
                       !Work.Requirements.empty() ||
                       (Work.Of != Vendor::Runtime && !Work.Handles.empty());
  if (HasNews && C.Callee) {
    Event = &emitApi<DeviceCall>(E, C);
    Event->Device = Device ? Device : Event->Device;
    std::tie(Event->Callee, Event->Of, Event->Stream, Event->Blocks) =
        std::tie(Work.Callee, Work.Of, Work.Stream, Work.Blocks);
    std::tie(Event->Operands, Event->Requirements, Event->Handles) =
        std::tie(Work.Operands, Work.Requirements, Work.Handles);
    std::tie(Event->Storage, Event->StorageBytes) =
        std::tie(Work.Storage, Work.StorageBytes);
  }
  if (Blocks)
    touchOnHost();
  for (const Operand &Used : Work.Operands)
    if (Used.Writes)
      E.forget(Used.Pointer, Used.Bytes);
  if (!C.Callee)
    return Event;
  // A status is one of success.
  const bool IsStatus =
      C.ResultType->isEnumeralType() && Work.Of != Vendor::Thrust;
  C.Result = IsStatus ? E.pool().constant(0) : Term();
  if (Returned)
    C.Result =
        C.ResultType->isReferenceType() ? Returned.Address : read(Returned);
  if (const std::optional<Scalar> Plain = E.scalarOf(C.ResultType);
      Plain && !C.Result)
    C.Result = E.memory().unknown(*Plain);
  else if (C.Destination && !Returned)
    E.forget(C.Destination, E.pool().constant(E.typeRef(C.ResultType).bytes()));
  return Event;
}

} // namespace cudatidy
