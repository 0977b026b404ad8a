// Thrust's pointers and shared pointers. Whatever its real layout, each is held
// as a pointer.
#include "evaluator/library/Summaries.h"

using namespace clang;

namespace cudatidy {
namespace {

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

bool disown(Evaluator &E, Call &C) {
  const auto *Class =
      cast<ClassTemplateSpecializationDecl>(C.Callee->getDeclContext());
  E.skipDestructors(E.peek({C.This}, Scalar::pointer()),
                    Class->getTemplateArgs()[0].getAsType(), C.Site);
  return true;
}

bool assign(Evaluator &E, Call &C) {
  disown(E, C);
  E.poke({C.This}, E.peek({C.Values[0]}, Scalar::pointer()), Scalar::pointer());
  C.Result = C.This;
  const auto *Source = instanceOf(C.Callee->getParamDecl(0)->getType());
  return Source && Source->getName() == "shared_ptr";
}

bool isSet(Evaluator &E, Call &C) {
  C.Result = nonZero(E.peek({C.This}, Scalar::pointer()));
  return true;
}

bool makeShared(Evaluator &E, Call &C) {
  const auto *Owner = instanceOf(C.ResultType);
  if (E.onDevice() || !C.Destination || !Owner)
    return false;
  Object &Made = E.memory().fresh(Space::Heap, {}, E.guard());
  Made.Held.Elsewhere = Contents::Rest::Unknown;
  Made.Origin = E.place(C.Site);
  if (!E.emplace(Made.Address, Owner->getTemplateArgs()[0].getAsType(), C))
    return false;
  E.memory().escape(Made.Address);
  E.poke({C.Destination}, Made.Address, Scalar::pointer());
  return true;
}

constexpr auto Entries = std::to_array<SummaryEntry>({
    {"thrust::raw_pointer_cast thrust::device_pointer_cast "
     "thrust::device_ptr::new thrust::pointer::get "
     "thrust::reference::operator& std::__shared_ptr::get",
     0, rewrap},
    {"std::__shared_ptr::convert", 0, isSet},
    {"std::shared_ptr::new", 0, share},
    {"std::shared_ptr::operator=", 1, assign},
    {"std::shared_ptr::delete", 0, disown},
    {"std::make_shared", 0, makeShared},
});

} // namespace

llvm::ArrayRef<SummaryEntry> pointerSummaries() { return Entries; }

} // namespace cudatidy
