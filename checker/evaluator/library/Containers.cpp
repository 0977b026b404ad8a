// Vectors, Thrust's vectors, and the C++ library's other sequences. Whatever
// its real layout, each is held as a pointer and then a count.
#include "evaluator/library/Summaries.h"

using namespace clang;

namespace cudatidy {
namespace {

constexpr int64_t CountOffset = 8;

bool isVector(QualType Type) {
  const auto *Class = instanceOf(Type);
  return Class && Class->getName().contains("vector");
}

/// Whether \p Type is held as a pointer and then a count.
bool isSequence(QualType Type) {
  static constexpr std::array<StringRef, 5> Others = {
      "deque", "list", "queue", "stack", "initializer_list"};
  const auto *Class = instanceOf(Type);
  return isVector(Type) || (Class && Class->isInStdNamespace() &&
                            llvm::is_contained(Others, Class->getName()));
}

/// Notes that the vector at \p Owner has taken over the memory that it holds.
void adopt(Evaluator &E, Term Owner) {
  for (const Target &T : targetsOf(E.peek({Owner}, Scalar::pointer())))
    if (T.Pointee && T.Pointee->Container)
      T.Pointee->Container = soleObject(Owner);
}

/// The vector that a member function is called on.
class Vector {
public:
  Vector(Evaluator &E, Call &C) : E(E), C(C) {
    const auto *Class =
        dyn_cast<ClassTemplateSpecializationDecl>(C.Callee->getDeclContext());
    if (!Class || !C.This || E.onDevice() ||
        Class->getTemplateArgs().size() != 2)
      return;
    const QualType Type = Class->getTemplateArgs()[0].getAsType();
    const auto *Allocator = instanceOf(Class->getTemplateArgs()[1].getAsType());
    if (Allocator && Allocator->getName() == "device_allocator")
      Where = thrustUsesGpu(*C.Callee) ? Space::Device : Space::Heap;
    else if (Allocator && Allocator->isInStdNamespace())
      Where = Space::Heap;
    // `std::vector<bool>` packs its elements.
    if (!Type->isBooleanType() || Where == Space::Device)
      Element = E.typeRef(Type);
  }

  [[nodiscard]] bool isKnown() const { return Element.bytes() != 0; }
  [[nodiscard]] bool onGpu() const { return Where == Space::Device; }

  Term count(Term Of = {}) {
    return E.peek({(Of ? Of : C.This) + CountOffset}, Scalar::size());
  }

  Term data() {
    const Term Pointer = E.peek({C.This}, Scalar::pointer());
    // A vector from out of sight still says by its type where its memory is.
    if (Object *Held = soleObject(Pointer);
        Held && Held->Where == Space::Unknown)
      describe(*Held);
    return Pointer;
  }

  Term at(Term Index) { return data() + Index * Element.bytes(); }

  /// Gives it new memory for \p Count elements; null if that is not known.
  void reallocate(Term Count) {
    Object &Made = E.memory().fresh(
        Where, Count ? Count * Element.bytes() : Term(), E.guard());
    Made.Held.Elsewhere = Contents::Rest::Unknown;
    Made.Origin = E.place(C.Site);
    describe(Made);
    if (onGpu()) {
      auto &Event = E.emit<Allocation>(C.Site);
      Event.Made = &Made;
      Event.From = Family::Container;
      Made.Device = Event.Device;
    }
    E.poke({C.This}, Made.Address, Scalar::pointer());
    setCount(Count ? Count : E.memory().unknown(Scalar::size()));
  }

  void setCount(Term Count) {
    E.poke({C.This + CountOffset}, Count, Scalar::size());
  }

  [[nodiscard]] QualType element() const { return Element.Type; }

  void skipDestructors() { E.skipDestructors(data(), element(), C.Site); }

  /// Stops knowing how much memory it has.
  void loosen() {
    for (const Target &T : targetsOf(data()))
      if (T.Pointee)
        T.Pointee->Size = {};
  }

  /// Returns \p Pointer as it is, or in an iterator or a reference class.
  bool give(Term Pointer) {
    C.Result = Pointer;
    if (C.Destination)
      E.poke({C.Destination}, Pointer, Scalar::pointer());
    return true;
  }

private:
  void describe(Object &Memory) {
    Memory.Where = Where;
    Memory.Watched = onGpu();
    Memory.Type = Element;
    Memory.Container = soleObject(C.This);
    if (Memory.Container && Memory.Name.empty() && Memory.Container->Type &&
        isVector(Memory.Container->Type.Type))
      Memory.Name = Memory.Container->Name;
  }

  Evaluator &E;
  Call &C;
  TypeRef Element;
  Space Where = Space::Unknown;
};

/// \p AsEvent: the call matters, since in Thrust it waits.
void handOverArguments(Evaluator &E, Call &C, bool AsEvent) {
  Call Rest = C;
  Rest.This = Rest.Destination = {};
  AsEvent ? E.opaque(Rest) : E.handOver(Rest);
}

/// A constructor, an assignment or `resize`.
bool refill(Evaluator &E, Call &C) {
  Vector V(E, C);
  if (!V.isKnown())
    return false;
  C.Result = C.This;
  const QualType First =
      C.Values.empty() ? QualType() : C.Callee->getParamDecl(0)->getType();
  if (First.isNull()) {
    V.reallocate({});
    V.setCount(E.pool().constant(0));
  } else if (First->isIntegerType()) {
    const Term Old = nameOf(C) == "resize" && !V.onGpu() ? V.data() : Term();
    const std::optional<int64_t> Kept =
        Old ? minimum(V.count(), C.Values[0]).constant() : std::nullopt;
    V.reallocate(C.Values[0]);
    if (Kept > 0)
      E.memory().copy(V.data(), Old, V.at(E.pool().constant(*Kept)) - V.data(),
                      E.guard());
  } else if (isSequence(First) && First->isRValueReferenceType()) {
    E.poke({C.This}, E.peek({C.Values[0]}, Scalar::pointer()),
           Scalar::pointer());
    V.setCount(V.count(C.Values[0]));
    E.forget(C.Values[0], E.pool().constant(16));
    adopt(E, C.This);
  } else if (isSequence(First)) {
    const Term Count = V.count(C.Values[0]);
    const Term Source = E.peek({C.Values[0]}, Scalar::pointer());
    V.reallocate(Count);
    E.memory().copy(V.data(), Source, V.at(Count) - V.data(), E.guard());
    if (!C.Callee->isInStdNamespace() &&
        !C.Callee->getDeclContext()->getParent()->isStdNamespace())
      emitApi<Wait>(E, C).For = E.pool().constant(0);
    C.Result = C.This;
  } else {
    V.reallocate({});
    if (First->isPointerType() && !V.onGpu())
      accessBytes(E, C, C.Values[0], 1, Access::Mode::Read);
    handOverArguments(E, C, V.onGpu());
  }
  return true;
}

bool destroy(Evaluator &E, Call &C) {
  Vector V(E, C);
  if (V.isKnown() && V.onGpu()) {
    const Term Pointer = V.data();
    auto &Event = E.emit<Release>(C.Site);
    Event.Pointer = Pointer;
    Event.By = Family::Container;
  } else if (V.isKnown()) {
    V.skipDestructors();
  }
  return true;
}

bool inspect(Evaluator &E, Call &C) {
  Vector V(E, C);
  if (!V.isKnown())
    return false;
  const StringRef Name = nameOf(C);
  if (Name == "size" || Name == "empty")
    return V.give(Name == "size" ? V.count() : equal(V.count(), 0));
  if (V.onGpu() && !Name.ends_with("begin") && !Name.ends_with("end") &&
      Name != "data")
    emitApi<Wait>(E, C).For = E.pool().constant(0);
  const bool IsLast = Name == "back" || Name == "top";
  if (IsLast || Name.ends_with("end"))
    return V.give(V.at(V.count() - (IsLast ? 1 : 0)));
  return V.give(C.Values.empty() ? V.data() : V.at(C.Values[0]));
}

bool modify(Evaluator &E, Call &C) {
  Vector V(E, C);
  if (!V.isKnown())
    return false;
  if (!cast<CXXMethodDecl>(C.Callee)->isConst()) {
    const size_t JournalSize = E.memory().journal().size();
    const Term Count = V.count();
    V.loosen();
    if (nameOf(C) != "reserve") {
      V.skipDestructors();
      E.forget(V.data());
    }
    if (nameOf(C).ends_with("_back"))
      V.setCount(Count + (nameOf(C) == "pop_back" ? -1 : 1));
    else if (nameOf(C) == "clear")
      V.setCount(E.pool().constant(0));
    else if (nameOf(C) != "reserve")
      V.setCount(E.memory().unknown(Scalar::size()));
    if (nameOf(C) != "clear" && E.memory().lostBufferSince(JournalSize))
      E.gap(Gap::Kind::LibraryCall, C.Site, nameOf(C));
  }
  handOverArguments(E, C, V.onGpu());
  if (C.Destination)
    E.forget(C.Destination);
  return true;
}

bool append(Evaluator &E, Call &C) {
  Vector V(E, C);
  if (!V.isKnown() || V.onGpu())
    return modify(E, C);
  const QualType Type = V.element();
  const Term Slot = V.at(V.count());
  V.loosen();
  if (C.Values.size() == 1 && C.Arguments[0] &&
      Type.isTriviallyCopyableType(E.context()) &&
      E.context().hasSameUnqualifiedType(C.Arguments[0]->getType(), Type)) {
    E.access({C.Values[0]}, Access::Mode::Read, Type, C.Arguments[0]);
    E.copyValue({Slot}, {C.Values[0]}, Type);
  } else if (!E.emplace(Slot, Type, C)) {
    return modify(E, C);
  }
  // Its destructor is not run, so what it owns is not tracked.
  if (Type.isDestructedType())
    E.memory().escape(Slot);
  V.setCount(V.count() + 1);
  C.Result = Slot;
  return true;
}

template <bool First> bool pop(Evaluator &E, Call &C) {
  Vector V(E, C);
  if (!V.isKnown() || V.onGpu())
    return modify(E, C);
  V.loosen();
  V.skipDestructors();
  if (First)
    E.poke({C.This}, V.at(E.pool().constant(1)), Scalar::pointer());
  V.setCount(V.count() - 1);
  return true;
}

bool swap(Evaluator &E, Call &C) {
  const Term Left = C.This ? C.This : C.Values.front();
  const Term Right = C.Values.back();
  if (!isSequence(C.Callee->getParamDecl(0)->getType()) || E.onDevice())
    return false;
  for (const auto &[Offset, Type] : {std::pair(int64_t{0}, Scalar::pointer()),
                                     std::pair(CountOffset, Scalar::size())}) {
    const Term Held = E.peek({Left + Offset}, Type);
    E.poke({Left + Offset}, E.peek({Right + Offset}, Type), Type);
    E.poke({Right + Offset}, Held, Type);
  }
  adopt(E, Left);
  adopt(E, Right);
  return true;
}

constexpr auto Entries = std::to_array<SummaryEntry>({
    {"std::vector::new std::vector::operator= std::vector::resize "
     "std::vector::assign thrust::device_vector::new thrust::host_vector::new "
     "thrust::device_vector::operator= thrust::host_vector::operator= "
     "thrust::vector_base::resize thrust::vector_base::assign "
     "std::deque::new std::list::new std::queue::new std::stack::new",
     0, refill},
    {"std::vector::delete thrust::device_vector::delete "
     "thrust::host_vector::delete std::deque::delete std::list::delete "
     "std::queue::delete std::stack::delete",
     0, destroy},
    {"std::vector::size std::vector::empty std::vector::data "
     "std::vector::operator[] std::vector::at std::vector::front "
     "std::vector::back std::vector::begin std::vector::end "
     "std::vector::cbegin std::vector::cend thrust::vector_base::size "
     "thrust::vector_base::empty thrust::vector_base::data "
     "thrust::vector_base::operator[] thrust::vector_base::front "
     "thrust::vector_base::back thrust::vector_base::begin "
     "thrust::vector_base::end thrust::vector_base::cbegin "
     "thrust::vector_base::cend std::deque::size std::deque::empty "
     "std::deque::operator[] std::deque::at std::deque::front std::deque::back "
     "std::deque::begin std::deque::end std::list::size std::list::empty "
     "std::list::front std::list::back std::list::begin std::list::end "
     "std::queue::size std::queue::empty std::queue::front std::queue::back "
     "std::stack::size std::stack::empty std::stack::top",
     0, inspect},
    {"std::vector::push_back std::vector::emplace_back std::deque::push_back "
     "std::deque::emplace_back std::list::push_back std::list::emplace_back "
     "std::queue::push std::queue::emplace std::stack::push "
     "std::stack::emplace",
     0, append},
    {"std::vector::pop_back std::deque::pop_back std::list::pop_back "
     "std::stack::pop",
     0, pop</*First=*/false>},
    {"std::deque::pop_front std::list::pop_front std::queue::pop", 0,
     pop</*First=*/true>},
    {"std::vector::swap thrust::vector_base::swap std::deque::swap "
     "std::list::swap",
     1, swap},
    {"std::vector::* thrust::vector_base::*", 0, modify},
});

} // namespace

llvm::ArrayRef<SummaryEntry> containerSummaries() { return Entries; }

} // namespace cudatidy
