// Vectors, Thrust's pointers and shared pointers. Whatever its real layout, a
// vector is held as a pointer and then a count, and the others as a pointer.
#include "evaluator/library/Summaries.h"

using namespace clang;

namespace cudatidy {
namespace {

bool isVector(QualType Type) {
  const auto *Class = instanceOf(Type);
  return Class && Class->getName().contains("vector");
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
      Where = Space::Device;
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
    }
    E.poke({C.This}, Made.Address, Scalar::pointer());
    setCount(Count ? Count : E.memory().unknown(Scalar::size()));
  }

  void setCount(Term Count) {
    E.poke({C.This + CountOffset}, Count, Scalar::size());
  }

  [[nodiscard]] QualType element() const { return Element.Type; }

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
  static constexpr int64_t CountOffset = 8;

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
    V.reallocate(C.Values[0]);
  } else if (isVector(First) && First->isRValueReferenceType()) {
    E.poke({C.This}, E.peek({C.Values[0]}, Scalar::pointer()),
           Scalar::pointer());
    V.setCount(V.count(C.Values[0]));
    E.forget(C.Values[0], E.pool().constant(16));
  } else if (isVector(First) ||
             (instanceOf(First) &&
              instanceOf(First)->getName() == "initializer_list")) {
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
  if (Name.ends_with("end") || Name == "back")
    return V.give(V.at(V.count() - (Name == "back" ? 1 : 0)));
  return V.give(C.Values.empty() ? V.data() : V.at(C.Values[0]));
}

bool modify(Evaluator &E, Call &C) {
  Vector V(E, C);
  if (!V.isKnown())
    return false;
  const auto *Method = cast<CXXMethodDecl>(C.Callee);
  if (!Method->isConst() && nameOf(C) == "swap")
    return false;
  if (!Method->isConst()) {
    const Term Count = V.count();
    V.loosen();
    if (nameOf(C) != "reserve")
      E.forget(V.data());
    if (nameOf(C).ends_with("_back"))
      V.setCount(Count + (nameOf(C) == "pop_back" ? -1 : 1));
    else if (nameOf(C) != "reserve")
      V.setCount(E.memory().unknown(Scalar::size()));
  }
  handOverArguments(E, C, V.onGpu());
  if (C.Destination)
    E.forget(C.Destination);
  return true;
}

/// `push_back` or `emplace_back`, which keep the elements that are there.
bool append(Evaluator &E, Call &C) {
  Vector V(E, C);
  if (!V.isKnown() || V.onGpu())
    return modify(E, C);
  const QualType Type = V.element();
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (Class && Class->isInStdNamespace() &&
      Class->getName().ends_with("thread") && startThread(E, C)) {
    C.Values.clear();
    C.Arguments.clear();
  }
  if (C.Values.size() != 1 || !C.Arguments[0] ||
      !Type.isTriviallyCopyableType(E.context()) ||
      !E.context().hasSameUnqualifiedType(C.Arguments[0]->getType(), Type))
    return modify(E, C);
  V.loosen();
  C.Result = V.at(V.count());
  E.access({C.Values[0]}, Access::Mode::Read, Type, C.Arguments[0]);
  E.copyValue({C.Result}, {C.Values[0]}, Type);
  V.setCount(V.count() + 1);
  return true;
}

/// Passes a pointer on, into or out of a class that wraps it.
bool rewrap(Evaluator &E, Call &C) {
  const bool Builds = isa<CXXConstructorDecl>(C.Callee);
  if (C.This && !Builds && !C.Values.empty())
    return false;
  Term Pointer = E.pool().constant(0);
  if (!C.Values.empty()) {
    if (!C.Arguments[0])
      return false;
    const QualType Type = C.Arguments[0]->getType();
    if (!Type->isPointerType() && !instanceOf(Type))
      return false;
    Pointer = Type->isPointerType() ? E.valueOf(C, 0)
                                    : E.peek({C.Values[0]}, Scalar::pointer());
  } else if (!Builds) {
    Pointer = E.peek({C.This}, Scalar::pointer());
  }
  if (Builds || C.Destination)
    E.poke({Builds ? C.This : C.Destination}, Pointer, Scalar::pointer());
  C.Result = Pointer;
  return true;
}

/// The last owner releases the memory, at a time that is not tracked.
bool share(Evaluator &E, Call &C) {
  if (!rewrap(E, C))
    return false;
  E.memory().escape(C.Result);
  return true;
}

/// The object is the host's; what its constructor does is not followed.
bool makeShared(Evaluator &E, Call &C) {
  if (E.onDevice() || !C.Destination)
    return false;
  handOverArguments(E, C, /*AsEvent=*/false);
  const auto *Owner = instanceOf(C.ResultType);
  const CXXRecordDecl *Class =
      Owner ? Owner->getTemplateArgs()[0].getAsType()->getAsCXXRecordDecl()
            : nullptr;
  if (Class && !Class->hasTrivialDestructor())
    return false;
  Object &Made = E.memory().lasting(Space::Heap);
  Made.Origin = E.place(C.Site);
  E.poke({C.Destination}, Made.Address, Scalar::pointer());
  return true;
}

constexpr auto Entries = std::to_array<SummaryEntry>({
    {"std::vector::new std::vector::operator= std::vector::resize "
     "std::vector::assign thrust::device_vector::new thrust::host_vector::new "
     "thrust::device_vector::operator= thrust::host_vector::operator= "
     "thrust::vector_base::resize thrust::vector_base::assign",
     0, refill},
    {"std::vector::delete thrust::device_vector::delete "
     "thrust::host_vector::delete std::shared_ptr::delete",
     0, destroy},
    {"std::vector::size std::vector::empty std::vector::data "
     "std::vector::operator[] std::vector::at std::vector::front "
     "std::vector::back std::vector::begin std::vector::end "
     "std::vector::cbegin std::vector::cend thrust::vector_base::size "
     "thrust::vector_base::empty thrust::vector_base::data "
     "thrust::vector_base::operator[] thrust::vector_base::front "
     "thrust::vector_base::back thrust::vector_base::begin "
     "thrust::vector_base::end thrust::vector_base::cbegin "
     "thrust::vector_base::cend",
     0, inspect},
    {"std::vector::push_back std::vector::emplace_back", 0, append},
    {"std::vector::* thrust::vector_base::*", 0, modify},
    {"thrust::raw_pointer_cast thrust::device_pointer_cast "
     "thrust::device_ptr::new thrust::pointer::get "
     "thrust::reference::operator& "
     "std::__shared_ptr::get",
     0, rewrap},
    {"std::shared_ptr::new", 0, share},
    {"std::make_shared", 0, makeShared},
});

} // namespace

llvm::ArrayRef<SummaryEntry> containerSummaries() { return Entries; }

} // namespace cudatidy
