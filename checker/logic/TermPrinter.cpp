#include "logic/TermPrinter.h"

#include "llvm/ADT/StringExtras.h"

namespace cudatidy {
namespace {

constexpr size_t LongestInline = 72;

constexpr auto OpNames = std::to_array<llvm::StringRef>(
    {"const",   "var",    "sum",         "mul",       "div",    "mod",
     "min",     "max",    "bitand",      "bitor",     "bitxor", "shl",
     "shr",     "wrap",   "wrap_signed", "popcount",  "ffs",    "bit_length",
     "at_most", "equals", "below",       "not",       "and",    "select",
     "ratio",   "apply",  "sample",      "untracked", "load",   "atomic_result",
     "shuffle", "ballot"});
static_assert(OpNames.size() == static_cast<size_t>(Op::Ballot) + 1);

constexpr auto RoleNames = std::to_array<llvm::StringRef>(
    {"input", "address", "thread", "block", "extent", "round", "carried",
     "final", "window", "outcome"});
static_assert(RoleNames.size() == static_cast<size_t>(Role::Outcome) + 1);

std::string variableText(Term T) {
  const Symbol &Var = *T.symbol();
  const std::string Name = Var.Name.empty()
                               ? RoleNames[static_cast<size_t>(Var.Kind)].str()
                               : Var.Name;
  // A kernel has one of each, and other names may repeat.
  const bool IsBuiltin = T.has(OnThread | OnBlock | OnShape);
  return IsBuiltin ? Name : Name + "#" + std::to_string(T.id());
}

} // namespace

std::string TermPrinter::expand(Term T) {
  if (T.constant())
    return std::to_string(T.value());
  if (T.symbol())
    return variableText(T);
  std::vector<std::string> Parts;
  for (const Term Operand : T.operands())
    Parts.push_back((*this)(Operand));
  for (auto [Part, Factor] : llvm::zip(Parts, T.coefficients()))
    if (Factor != 1)
      Part = llvm::formatv("{0}*{1}", Factor, Part);
  if (T.value() != 0 || T.is(Op::AtMost) || T.is(Op::Equals))
    Parts.push_back(std::to_string(T.value()));
  if (T.is(Op::Sum))
    return "(" + llvm::join(Parts, " + ") + ")";
  return llvm::formatv("{0}({1})", OpNames[static_cast<size_t>(T.op())],
                       llvm::join(Parts, ", "));
}

std::string TermPrinter::operator()(Term T) {
  if (const auto Known = Texts.find(T); Known != Texts.end())
    return Known->second;
  std::string Text = expand(T);
  if (Text.size() > LongestInline) {
    Definitions.push_back(llvm::formatv("%{0} = {1}", T.id(), Text));
    Text = "%" + std::to_string(T.id());
  }
  return Texts[T] = Text;
}

} // namespace cudatidy
