// Prints terms as a programmer would write them.
#include "logic/Rewrite.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace cudatidy {
namespace {

constexpr size_t LongestSpelling = 80;

class Speller {
public:
  std::string run(Term T) {
    const std::string Text = whole(T);
    return Failed || Text.size() > LongestSpelling ? std::string() : Text;
  }

private:
  std::string operand(Term T) {
    const bool Simple = T.operands().empty() || T.is(Op::Min) || T.is(Op::Max);
    return Simple ? whole(T) : "(" + whole(T) + ")";
  }

  std::string joined(Term T, llvm::StringRef Operator) {
    return llvm::join(
        llvm::map_range(T.operands(), [&](Term Part) { return operand(Part); }),
        Operator);
  }

  std::string sum(Term T) {
    std::string Text;
    auto Append = [&](int64_t Factor, const std::string &Part) {
      if (!Text.empty())
        Text += Factor < 0 ? " - " : " + ";
      else if (Factor < 0)
        Text = "-";
      const uint64_t Size = llvm::AbsoluteValue(Factor);
      if (Part.empty() || Size != 1)
        Text += std::to_string(Size) + (Part.empty() ? "" : " * ");
      Text += Part;
    };
    for (const auto [Part, Factor] : llvm::zip(T.operands(), T.coefficients()))
      Append(Factor, Part.is(Op::Product) ? whole(Part) : operand(Part));
    if (T.value() != 0)
      Append(T.value(), "");
    return Text;
  }

  std::string negated(Term T) {
    if (T.is(Op::AtMost))
      return whole(T[0]) + " >= " + std::to_string(T.value() + 1);
    if (T.is(Op::Equals))
      return whole(T[0]) + " != " + std::to_string(T.value());
    if (!T.is(Op::And))
      return "!" + operand(T);
    return llvm::join(
        llvm::map_range(T.operands(),
                        [&](Term Part) { return whole(negation(Part)); }),
        " || ");
  }

  std::string whole(Term T) {
    Failed = Failed || ++Visited > LongestSpelling;
    if (Failed)
      return {};
    switch (T.op()) {
    case Op::Const:
      return std::to_string(T.value());
    case Op::Var:
      Failed = T.symbol()->Name.empty();
      return T.symbol()->Name;
    case Op::Sum:
      return sum(T);
    case Op::Product:
      return joined(T, " * ");
    case Op::Div:
      return joined(T, " / ");
    case Op::Mod:
      return joined(T, " % ");
    case Op::Min:
    case Op::Max:
      return (T.is(Op::Min) ? "min(" : "max(") + whole(T[0]) + ", " +
             whole(T[1]) + ")";
    case Op::Wrap:
      return operand(T[0]) + " % " + std::to_string(int64_t{1} << T.value());
    case Op::AtMost:
      return whole(T[0]) + " <= " + std::to_string(T.value());
    case Op::Equals:
      return whole(T[0]) + " == " + std::to_string(T.value());
    case Op::Not:
      return negated(T[0]);
    case Op::And:
      return joined(T, " && ");
    case Op::Select:
      return whole(T[0]) + " ? " + operand(T[1]) + " : " + operand(T[2]);
    default:
      Failed = true;
      return {};
    }
  }

  bool Failed = false;
  size_t Visited = 0;
};

} // namespace

std::string spell(Term T) { return Speller().run(idealised(T)); }

} // namespace cudatidy
