// The iterators of lists, deques and maps. Whatever its real layout, one is
// held as the address of its element.
#include "evaluator/library/Summaries.h"

using namespace clang;

namespace cudatidy {
namespace {

constexpr std::array<StringRef, 6> Classes = {
    "_List_iterator",    "_List_const_iterator",    "_Deque_iterator",
    "_Rb_tree_iterator", "_Rb_tree_const_iterator", "_Node_iterator_base"};

Term elementOf(Evaluator &E, Term Iterator) {
  return E.peek({Iterator}, Scalar::pointer());
}

bool dereference(Evaluator &E, Call &C) {
  C.Result = elementOf(E, C.This);
  return true;
}

/// Where an operand points. A shared pointer is held as an iterator is.
Term targetOf(Evaluator &E, const Call &C, unsigned Index) {
  const QualType Type = C.Callee->getParamDecl(Index)->getType();
  if (Type->isNullPtrType())
    return E.pool().constant(0);
  const auto *Class = instanceOf(Type);
  return Class && (llvm::is_contained(Classes, Class->getName()) ||
                   Class->getName() == "shared_ptr")
             ? elementOf(E, C.Values[Index])
             : Term();
}

bool compare(Evaluator &E, Call &C) {
  const Term Left = targetOf(E, C, 0), Right = targetOf(E, C, 1);
  if (!Left || !Right)
    return false;
  const Term Same = equal(Left, Right);
  C.Result = C.Callee->getOverloadedOperator() == OO_EqualEqual
                 ? Same
                 : negation(Same);
  return true;
}

bool increment(Evaluator &E, Call &C) {
  const auto *Class =
      cast<ClassTemplateSpecializationDecl>(C.Callee->getDeclContext());
  const Term Before = elementOf(E, C.This);
  const TypeRef Element = E.typeRef(Class->getTemplateArgs()[0].getAsType());
  E.poke({C.This}, Before + Element.bytes(), Scalar::pointer());
  if (C.Destination)
    E.poke({C.Destination}, Before, Scalar::pointer());
  C.Result = C.This;
  return true;
}

/// Any element may be written through the result. The call is opaque otherwise.
bool jump(Evaluator &E, Call &C) {
  if (C.This)
    E.forget(elementOf(E, C.This));
  for (const auto [Parameter, Value] :
       llvm::zip(C.Callee->parameters(), C.Values))
    if (const auto *Class = instanceOf(Parameter->getType());
        Class && Class->getName() == "_Deque_iterator")
      E.forget(elementOf(E, Value));
  return false;
}

constexpr auto Entries = std::to_array<SummaryEntry>({
    {"std::_List_iterator::operator* std::_List_iterator::operator-> "
     "std::_List_const_iterator::operator* "
     "std::_List_const_iterator::operator-> std::_Deque_iterator::operator* "
     "std::_Deque_iterator::operator-> std::_Rb_tree_iterator::operator* "
     "std::_Rb_tree_iterator::operator-> "
     "std::_Rb_tree_const_iterator::operator* "
     "std::_Rb_tree_const_iterator::operator-> std::_Node_iterator::operator* "
     "std::_Node_iterator::operator-> std::_Node_const_iterator::operator* "
     "std::_Node_const_iterator::operator->",
     0, dereference},
    {"std::_List_iterator::operator++ std::_List_const_iterator::operator++ "
     "std::_Deque_iterator::operator++",
     0, increment},
    {"std::operator== std::operator!=", 2, compare},
    {"std::operator+ std::operator- std::_Deque_iterator::operator[]", 1, jump},
});

} // namespace

llvm::ArrayRef<SummaryEntry> iteratorSummaries() { return Entries; }

} // namespace cudatidy
