// Runs the script of a row for one call.
#pragma once

#include "evaluator/Evaluator.h"
#include "evaluator/library/rows/Rows.h"

namespace cudatidy {

/// What an expression of a script comes to. One that has neither a number nor
/// an address is absent, and so is all that is computed from it.
struct RowValue {
  Term Number;
  Term Address;         ///< Set if it stands in memory.
  clang::QualType Type; ///< Null for a field that only the model has.
  const clang::Expr *Argument = nullptr;
  clang::QualType Pointee; ///< Before any conversion to `void *`.
  std::string Text;        ///< For messages.
  /// For a side of a copy; see `Buffer`.
  Term Pitch, Skipped;
  bool IsSymbol = false;

  explicit operator bool() const { return Number || Address; }
};

/// The arguments of a verb. Those that are left out are absent.
class Given {
public:
  explicit Given(llvm::ArrayRef<RowValue> Values) : Values(Values) {}

  const RowValue &operator[](size_t Index) const {
    static const RowValue Absent;
    return Index < Values.size() ? Values[Index] : Absent;
  }
  [[nodiscard]] llvm::ArrayRef<RowValue> all() const { return Values; }

private:
  llvm::ArrayRef<RowValue> Values;
};

/// The values of `Read`, `Write` and `Update` in a script.
enum DirectionOfUse : uint8_t { Reading = 1, Writing = 2 };

class RowCall {
public:
  RowCall(Evaluator &E, Call &C, const FoundRow &Found);

  void bind(llvm::StringRef Name, const clang::Expr &Argument);
  void run() { execute(scriptOf(Does)); }
  /// Emits what the script has gathered. Null if that is nothing.
  DeviceCall *finish();

  /// Null if \p Value is absent, or is of a class that is not followed.
  Term read(const RowValue &Value);
  std::optional<int64_t> constant(const RowValue &Value);
  void write(const RowValue &To, Term Value);
  /// What \p Pointer points to in the code; null if that has no size.
  [[nodiscard]] TypeRef elementOf(const RowValue &Pointer) const;
  /// The guard, beyond that of the call.
  [[nodiscard]] Term when() const { return relativeTo(E.guard(), Entry); }
  /// The stream for an event of its own, which then stands for the call's work.
  Term takeStream();

  Evaluator &E;
  Call &C;
  /// What the verbs have said so far.
  DeviceCallFields Work;
  Term Device; ///< Set if it does not run on the current GPU.
  /// For Thrust, the side of a range that is a plain pointer.
  Operand::Side PlainSide = Operand::Side::Device;
  /// What the script returns, in the innermost shorthand or else to the caller.
  RowValue Returned;

private:
  void execute(const Phrase &P);
  RowValue evaluate(const Phrase &P);
  RowValue lookUp(llvm::StringRef Name);
  RowValue member(const RowValue &Base, llvm::StringRef Name);
  RowValue element(const RowValue &Base, Term Index);
  RowValue choose(const Phrase &P);
  RowValue call(const Phrase &P);
  RowValue valueOf(Term Value, clang::QualType Type,
                   const clang::Expr *Argument, llvm::StringRef Name) const;
  void touchOnHost();

  llvm::StringRef Does;
  llvm::StringMap<RowValue> Names;
  Term Entry;
  bool StreamIsTaken = false;
};

/// A term of the language that is not made of others.
struct Verb {
  llvm::StringRef Name;
  unsigned Least; ///< Arguments.
  RowValue (*Perform)(RowCall &, Given);
};
const Verb *findVerb(llvm::StringRef Name);
llvm::ArrayRef<Verb> valueVerbs();
llvm::ArrayRef<Verb> memoryVerbs();
llvm::ArrayRef<Verb> streamVerbs();

/// For a verb that has no value.
template <void (*Perform)(RowCall &, Given)>
RowValue statement(RowCall &R, Given Arguments) {
  Perform(R, Arguments);
  return {};
}

/// A constant of the language, or an enumerator outside namespaces.
std::optional<int64_t> constantNamed(llvm::StringRef Name,
                                     const clang::ASTContext &Context);

/// These say whether they took the call.
bool followThrust(RowCall &R);
bool followCub(RowCall &R);

} // namespace cudatidy
