// A tensor of PyTorch, of its stable interface, of tvm-ffi or of DLPack.
// Whatever its real layout, one is held as a pointer to a record of the model's
// own, which its copies share.
#pragma once

#include "evaluator/Evaluator.h"

namespace cudatidy {

class Tensor {
public:
  static constexpr Scalar Integer = {Scalar::Signed, 8};
  static constexpr int64_t MostAxes = 8;

  /// Byte offsets in the record.
  enum Field : uint8_t {
    Data = 0,
    Shape = 8, ///< Points to a record of its own, which like tensors share.
    OnGpu = 16,
    Device = 24,
    Contiguous = 32,
    ElementBytes = 40,      ///< Once the code has asked.
    TypedElementBytes = 48, ///< Of the type that it was last read as.
    RowStride = 56,         ///< That of the last axis but one, of unknown rank.
    HasOtherStrides =
        64, ///< Set once the code has asked for any but those here.
    ElementType = 72,
    Strides = 80,
  };
  /// Likewise, in that of the shape.
  enum ShapeField : uint8_t {
    Count = 0,
    Axes = 8,
    LastSize = 16, ///< While the number of axes is not known.
    Rows = 24,     ///< The count, over that.
    Sizes = 32,
  };

  Tensor(Evaluator &E, Term Handle);
  /// Gives the tensor at \p Handle a record of which nothing is known.
  static Tensor renewed(Evaluator &E, Term Handle);
  /// The tensor whose memory is \p Memory.
  static Tensor behind(Evaluator &E, const Object &Memory);

  [[nodiscard]] Term record() const { return Record; }
  [[nodiscard]] Term shape() const;
  [[nodiscard]] Term get(Field Which) const;
  void set(Field Which, Term Value) const;
  [[nodiscard]] Term device() const;

  [[nodiscard]] Term axes() const;
  [[nodiscard]] Term size(Term Axis) const;
  [[nodiscard]] Term stride(Term Axis) const;
  /// With \p ByRows, the code is going to ask for the size of the last axis.
  [[nodiscard]] Term count(bool ByRows = false) const;
  [[nodiscard]] Term elementBytes() const;
  /// The address of all of its strides.
  [[nodiscard]] Term strides() const;
  /// \p Element is null where the caller does not say.
  [[nodiscard]] Term data(clang::QualType Element) const;

  /// The framework throws unless its elements are of type \p Element.
  void checkElements(clang::QualType Element, const clang::Stmt *At) const;

  /// Makes it contiguous, with the \p Rank sizes at \p Extents.
  void reshape(Term Extents, Term Rank) const;
  void putOnHost(const clang::Stmt *At) const;

private:
  Tensor(Evaluator &E, Term Handle, Term Record)
      : E(E), Handle(Handle), Record(Record) {}

  /// Whether the code has been told the value at \p Address.
  static bool isSettled(Term Address);
  [[nodiscard]] Term at(Term Address) const;
  [[nodiscard]] Term named(Term Value, const llvm::Twine &Member) const;
  [[nodiscard]] std::optional<int64_t> rank() const;
  [[nodiscard]] Term fromStart(Term Axis) const;
  [[nodiscard]] bool isContiguous() const;
  /// The elements from its first to its last; null if that is not known.
  [[nodiscard]] Term span() const;
  [[nodiscard]] Term branch() const;
  /// Brings the size of its memory up to date.
  void measure() const;

  Evaluator &E;
  Term Handle, Record;
};

} // namespace cudatidy
