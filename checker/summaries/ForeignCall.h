// What one unit passes to a function or kernel that another defines. It is
// plain data, so that it can be cached and read without the caller's AST.
#pragma once

#include "trace/Object.h"

namespace cudatidy {

/// A token range in a file that need not belong to the unit.
struct Spot {
  std::string File;
  unsigned Begin = 0, End = 0; ///< Byte offsets.

  static Spot of(const Place &At);
  /// Makes the file known to \p Context. Invalid if it cannot be read.
  [[nodiscard]] Place in(clang::ASTContext &Context) const;
};

/// What both sides of a call must agree on about a parameter.
struct ParameterShape {
  enum class Class : uint8_t { Integer, Float, Pointer, Aggregate };

  std::string Type;
  Class Kind = Class::Integer;
  int64_t Bytes = 0;
  std::string Pointee;
  int64_t PointeeBytes = 0; ///< 0 for `void`, bytes and incomplete types.
  /// Of the members of the class that it is or points to.
  std::vector<int64_t> Offsets;
};

std::vector<ParameterShape> shapesOf(const clang::FunctionDecl &Function);
/// Whether a value passed as \p A arrives whole as \p B.
bool agree(const ParameterShape &A, const ParameterShape &B);
/// The name by which the linker knows \p Function.
std::string symbolOf(const clang::FunctionDecl &Function);

struct ForeignCall {
  /// A place in `Terms`, from 1; 0 for none.
  using TermRef = uint32_t;

  struct StoredTerm {
    Op Kind = Op::Const;
    int64_t Value = 0; ///< For a variable, its place in `Objects`, from 1.
    Range Values;
    std::vector<TermRef> Operands; ///< Earlier ones.
    std::vector<int64_t> Coefficients;
    std::string Name;
    Source From = Source::OutOfSight;
  };

  struct StoredCell {
    int64_t Offset = 0;
    Scalar Type;
    TermRef Value = 0;
  };

  struct StoredObject {
    Space Where = Space::Unknown;
    TermRef Size = 0;
    std::string Name;
    Spot Origin;
    bool OfTensor = false;
    std::vector<StoredCell> Cells;
  };

  struct Step {
    Spot At;
    std::string Callee;
  };

  std::string Name, QualifiedName, Symbol;
  Spot Declaration;
  std::vector<ParameterShape> Parameters;
  /// The call, and then those that led to it.
  std::vector<Step> Chain;

  std::vector<StoredTerm> Terms;
  std::vector<StoredObject> Objects;
  std::vector<TermRef> Arguments;
  TermRef This = 0;
  TermRef Condition = 0; ///< What holds of the arguments' unknowns.
  /// For a launch: the grid, the block, the shared bytes and the stream.
  std::vector<TermRef> Configuration;
  /// It starts in an inline function that its unit has but never calls.
  bool FromUnusedCode = false;
  /// Set by the driver if no other file defines anything of this name.
  bool HasOneDefiner = false;

  [[nodiscard]] bool isLaunch() const { return !Configuration.empty(); }
  /// Whether a definition with these parameters receives what is passed.
  [[nodiscard]] bool suits(const clang::FunctionDecl &Definition) const;
};

/// A launch that the configuration describes, for kernels that are launched
/// from another language.
struct DeclaredLaunch {
  std::string Kernel;               ///< A glob.
  std::vector<int64_t> Block, Grid; ///< Empty if not known.
  std::optional<int64_t> SharedBytes;
  /// An integer's value, or how many elements a pointer leads to.
  std::map<std::string, int64_t> Arguments;
  Spot At;
};

} // namespace cudatidy
