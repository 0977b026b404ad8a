// Maps whose keys are spelt out. Whatever its real layout, a map is held as two
// pointers: to an object that has an entry for each key, and to one that says
// which are present. Any other key may be one of those, so a call with it is
// opaque, and the map's values are no longer known.
#include "evaluator/library/Summaries.h"

#include "llvm/Support/xxhash.h"

using namespace clang;

namespace cudatidy {
namespace {

/// An object, and the expression that made it if that is known.
struct Operand {
  Term Address;
  QualType Type;
  const Expr *Source = nullptr;
};

Operand argument(const Call &C, size_t Index) {
  return {C.Values[Index],
          C.Callee->getParamDecl(Index)->getType().getNonReferenceType(),
          C.Arguments[Index]};
}

/// Few enough bits that a hash times an entry's size is still an offset.
int64_t hashOf(StringRef Text) {
  constexpr unsigned Bits = 36;
  return static_cast<int64_t>(llvm::xxh3_64bits(Text) >> (64 - Bits));
}

/// The same for each spelling of one key, if that is known. A `std::string`
/// holds its own.
std::optional<int64_t> hashOf(Evaluator &E, const Operand &Key) {
  if (const auto *Text = dyn_cast_if_present<StringLiteral>(
          Key.Source ? Key.Source->IgnoreUnlessSpelledInSource() : nullptr))
    return hashOf(Text->getBytes());
  const auto *Class = Key.Type->isRecordType() ? instanceOf(Key.Type) : nullptr;
  if (Class && Class->getName() == "basic_string")
    return E.peek({Key.Address}, Scalar::size()).constant();
  const std::optional<Scalar> Type = E.scalarOf(Key.Type);
  const std::optional<int64_t> Number =
      Type && Type->isInteger() ? E.peek({Key.Address}, *Type).constant()
                                : std::nullopt;
  return Number ? std::optional(hashOf(std::to_string(*Number))) : std::nullopt;
}

bool isPair(QualType Type) {
  return instanceOf(Type) && instanceOf(Type)->getName() == "pair";
}

/// Member \p Index of \p Pair.
Operand part(const Operand &Pair, unsigned Index) {
  const FieldDecl *Field =
      *std::next(instanceOf(Pair.Type)->field_begin(), Index);
  const Expr *Made =
      Pair.Source ? Pair.Source->IgnoreUnlessSpelledInSource() : nullptr;
  const auto *Braced = dyn_cast_if_present<CXXConstructExpr>(Made);
  const auto Bits = Field->getASTContext().getFieldOffset(Field);
  return {
      Pair.Address + static_cast<int64_t>(Bits / CHAR_BIT), Field->getType(),
      Braced && Braced->getNumArgs() == 2 ? Braced->getArg(Index) : nullptr};
}

/// The map that a member function is called on.
class Map {
public:
  Map(Evaluator &E, Call &C) : E(E), C(C) {
    const auto *Class =
        cast<ClassTemplateSpecializationDecl>(C.Callee->getDeclContext());
    const auto *Allocator =
        instanceOf(Class->getTemplateArgs().asArray().back().getAsType());
    if (Allocator && Allocator->isInStdNamespace())
      Entry = E.typeRef(Allocator->getTemplateArgs()[0].getAsType());
  }

  void clear() {
    for (const int64_t Offset : {EntriesOffset, FlagsOffset}) {
      Object &Made = E.memory().fresh(Space::Heap, {}, E.guard());
      Made.Held.Elsewhere = Offset == FlagsOffset ? Contents::Rest::Zero
                                                  : Contents::Rest::Unknown;
      E.poke({C.This + Offset}, Made.Address, Scalar::pointer());
    }
  }

  /// Makes \p Key the one that the functions below speak of, if it is known.
  bool choose(const Operand &Key) {
    const std::optional<int64_t> Hash = hashOf(E, Key);
    const Object *Entries = soleObject(pointer(EntriesOffset));
    if (!Hash || Entry.bytes() == 0 || !Entries ||
        Entries->Where != Space::Heap)
      return false;
    Slot = *Hash;
    return true;
  }

  Term entry() { return pointer(EntriesOffset) + (Slot * Entry.bytes()); }
  Operand value() { return part({entry(), Entry.Type}, 1); }
  Term isPresent() { return E.peek(flag(), Scalar::boolean()); }
  void setPresent() { E.poke(flag(), E.pool().truth(true), Scalar::boolean()); }

  /// Leaves alone an entry that is there. Says whether that is understood.
  bool insert(const Operand &Key, const Operand &Value) {
    if (!choose(Key) || !Value.Type.isTriviallyCopyableType(E.context()) ||
        !ASTContext::hasSameUnqualifiedType(Value.Type, value().Type))
      return false;
    E.branch(
        isPresent(), [] {},
        [&] { E.copyValue({value().Address}, {Value.Address}, Value.Type); });
    setPresent();
    if (C.Destination) {
      E.forget(C.Destination);
      E.poke({C.Destination}, entry(), Scalar::pointer());
    }
    return true;
  }

private:
  static constexpr int64_t EntriesOffset = 0, FlagsOffset = 8;

  Term pointer(int64_t Offset) {
    return E.peek({C.This + Offset}, Scalar::pointer());
  }

  LValue flag() { return {pointer(FlagsOffset) + Slot}; }

  Evaluator &E;
  Call &C;
  TypeRef Entry;
  int64_t Slot = 0;
};

/// The braced list of entries that \p C is given first, or null.
const InitListExpr *bracedEntries(const Call &C) {
  const auto *Braced = dyn_cast_if_present<CXXStdInitializerListExpr>(
      C.Arguments[0] ? C.Arguments[0]->IgnoreImplicit() : nullptr);
  return Braced ? dyn_cast<InitListExpr>(Braced->getSubExpr()->IgnoreImplicit())
                : nullptr;
}

bool create(Evaluator &E, Call &C) {
  Map M(E, C);
  const InitListExpr *List = C.Values.empty() ? nullptr : bracedEntries(C);
  if (!C.Values.empty() && !List)
    return false;
  M.clear();
  if (!List)
    return true;
  Term Next = E.peek({C.Values[0]}, Scalar::pointer());
  return llvm::all_of(List->inits(), [&](const Expr *Init) {
    const Operand Pair = {Next, Init->getType(), Init};
    Next = Next + E.typeRef(Pair.Type).bytes();
    return M.insert(part(Pair, 0), part(Pair, 1));
  });
}

bool insert(Evaluator &E, Call &C) {
  const Operand First = argument(C, 0);
  if (C.Values.size() == 2 && nameOf(C) != "insert")
    return Map(E, C).insert(First, argument(C, 1));
  return C.Values.size() == 1 && isPair(First.Type) &&
         Map(E, C).insert(part(First, 0), part(First, 1));
}

bool subscript(Evaluator &E, Call &C) {
  Map M(E, C);
  if (!M.choose(argument(C, 0)))
    return false;
  if (nameOf(C) != "at")
    M.setPresent();
  C.Result = M.value().Address;
  return true;
}

bool count(Evaluator &E, Call &C) {
  if (Map M(E, C); M.choose(argument(C, 0)))
    C.Result = M.isPresent();
  return true;
}

/// It is null, which an iterator that is not known may or may not be.
bool end(Evaluator &E, Call &C) {
  if (!C.Values.empty())
    return false;
  E.poke({C.Destination}, E.pool().constant(0), Scalar::pointer());
  return true;
}

bool find(Evaluator &E, Call &C) {
  Map M(E, C);
  if (!M.choose(argument(C, 0)))
    return false;
  E.poke({C.Destination},
         select(M.isPresent(), M.entry(), E.pool().constant(0)),
         Scalar::pointer());
  return true;
}

/// A string that is all of a literal, or of such a string, may become a key.
bool makeString(Evaluator &E, Call &C) {
  const Operand Text = argument(C, 0);
  const bool IsWhole = llvm::all_of(llvm::drop_begin(C.Arguments),
                                    llvm::IsaAndPresentPred<CXXDefaultArgExpr>);
  const std::optional<int64_t> Hash = IsWhole ? hashOf(E, Text) : std::nullopt;
  if (!Hash)
    return false;
  if (C.Callee->getParamDecl(0)->getType()->isRValueReferenceType())
    E.forget(Text.Address, E.pool().constant(Scalar::size().Bytes));
  E.poke({C.This}, E.pool().constant(*Hash), Scalar::size());
  return true;
}

constexpr auto Entries = std::to_array<SummaryEntry>({
    {"std::basic_string::new", 1, makeString},
    {"std::map::new std::unordered_map::new", 0, create},
    {"std::map::insert std::map::emplace std::map::try_emplace "
     "std::unordered_map::insert std::unordered_map::emplace "
     "std::unordered_map::try_emplace",
     1, insert},
    {"std::map::operator[] std::map::at std::unordered_map::operator[] "
     "std::unordered_map::at",
     1, subscript},
    {"std::map::count std::map::contains std::unordered_map::count "
     "std::unordered_map::contains",
     1, count},
    {"std::map::find std::unordered_map::find", 1, find},
    {"std::map::delete std::map::size std::map::empty "
     "std::unordered_map::delete std::unordered_map::size "
     "std::unordered_map::empty",
     0, noEffect},
    {"std::map::end std::unordered_map::end", 0, end},
});

} // namespace

llvm::ArrayRef<SummaryEntry> mapSummaries() { return Entries; }

} // namespace cudatidy
