#include "language/typesize/Parts.h"
#include "syntax/Syntax.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/RecordLayout.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace cudatidy {
namespace {

constexpr uint64_t ByteBits = 8;

struct Member {
  std::string Name;
  const FieldDecl *Field = nullptr;
  uint64_t Offset = 0; ///< In bits, like the width.
  uint64_t Width = 0;
};

/// A class as one view lays it out.
struct Layout {
  const CXXRecordDecl *Record = nullptr;
  std::string Side;
  int64_t Bytes = 0;
  std::vector<Member> Members;

  [[nodiscard]] const Member *find(const Member &Wanted) const {
    const auto Found = llvm::find_if(
        Members, [&](const Member &M) { return M.Name == Wanted.Name; });
    return Found == Members.end() ? nullptr : &*Found;
  }
};

std::string nameOf(const FieldDecl &Field, const CXXRecordDecl &Record) {
  if (Record.isLambda() && Field.getFieldIndex() < Record.capture_size()) {
    const LambdaCapture &Capture = *Record.getCapture(Field.getFieldIndex());
    if (Capture.capturesVariable())
      return quoted(*Capture.getCapturedVar());
  }
  return Field.getDeclName()
             ? quoted(Field)
             : "member " + std::to_string(Field.getFieldIndex() + 1);
}

Layout layOut(const View &V, const CXXRecordDecl &Record) {
  const ASTRecordLayout &Offsets = V.Context->getASTRecordLayout(&Record);
  Layout Result{&Record, V.Archs.empty() ? "the host" : V.Archs.front().name(),
                Offsets.getSize().getQuantity()};
  for (const FieldDecl *Field : Record.fields())
    Result.Members.push_back(
        {nameOf(*Field, Record), Field,
         Offsets.getFieldOffset(Field->getFieldIndex()),
         Field->isBitField()
             ? Field->getBitWidthValue()
             : ByteBits * bytesOf(Field->getType(), *V.Context).value_or(0)});
  return Result;
}

std::string extentOf(const Member &M) {
  if (M.Field->isBitField())
    return llvm::formatv("{0} bits at bit {1}", M.Width, M.Offset);
  return llvm::formatv("{0} bytes at offset {1}", M.Width / ByteBits,
                       M.Offset / ByteBits);
}

struct Difference {
  Place At;
  std::string Text;
};

/// The first member of \p One that \p Other lacks.
std::optional<Difference> extraMember(const Layout &One, const Layout &Other) {
  for (const Member &M : One.Members)
    if (!Other.find(M))
      return Difference{Place::of(*M.Field), M.Name + " exists on " + One.Side +
                                                 " but not on " + Other.Side};
  return std::nullopt;
}

std::optional<Difference> movedMember(const Layout &Host,
                                      const Layout &Device) {
  for (const Member &M : Host.Members) {
    const Member *Twin = Device.find(M);
    if (Twin && (Twin->Offset != M.Offset || Twin->Width != M.Width))
      return Difference{Place::of(*Twin->Field),
                        M.Name + " is " + extentOf(M) + " on " + Host.Side +
                            " and " + extentOf(*Twin) + " on " + Device.Side};
  }
  return std::nullopt;
}

/// A member on one side only is harmless while it moves nothing, as in a union.
std::optional<Difference> compare(const Layout &Host, const Layout &Device) {
  std::optional<Difference> Moved = movedMember(Host, Device);
  if (!Moved && Host.Bytes == Device.Bytes)
    return std::nullopt;
  if (std::optional<Difference> Extra = extraMember(Host, Device))
    return Extra;
  if (std::optional<Difference> Extra = extraMember(Device, Host))
    return Extra;
  if (Moved)
    return Moved;
  return Difference{Place::of(*Device.Record),
                    "its alignment, bases or virtual functions differ"};
}

using RecordSet = llvm::SmallPtrSet<const CXXRecordDecl *, 4>;

/// Whether a part of \p Record accounts for any difference. Clang, unlike nvcc,
/// gives `long double` another size on the device; it has a finding of its own.
bool hasKnownCause(const CXXRecordDecl &Record, const RecordSet &Known) {
  const auto IsCause = [&](QualType Type) {
    const clang::Type *Element = Type->getBaseElementTypeUnsafe();
    return Element->isSpecificBuiltinType(BuiltinType::LongDouble) ||
           Known.contains(Element->getAsCXXRecordDecl());
  };
  return llvm::any_of(Record.fields(),
                      [&](const auto *F) { return IsCause(F->getType()); }) ||
         llvm::any_of(Record.bases(),
                      [&](const auto &B) { return IsCause(B.getType()); });
}

void reportDifference(const View &V, const SharedData &Data, const Layout &Host,
                      const Layout &Device, const Difference &Cause,
                      Reporter &Report) {
  const Place At = Cause.At.isUserCode() ? Cause.At : Place::of(*Data.Holder);
  const std::string Name =
      Device.Record->isLambda() ? "the lambda" : quoted(Data.Type, *V.Context);
  const std::string Sizes =
      Host.Bytes == Device.Bytes
          ? "is laid out in two ways"
          : llvm::formatv("has {0} bytes on {1} and {2} on {3}", Host.Bytes,
                          Host.Side, Device.Bytes, Device.Side)
                .str();
  FindingBuilder Finding =
      Report.report(Level::Error, At, Name + " " + Sizes + ": " + Cause.Text);
  noteCrossing(Finding, V, Data);
  Finding.note(At, "give it the same members whatever __CUDA_ARCH__ is");
}

} // namespace

void checkLayouts(const View &Host, const View &Device,
                  ArrayRef<SharedData> Data, Reporter &Report) {
  // A class's full name is all that two views have in common.
  llvm::StringMap<const CXXRecordDecl *> OnHost;
  for (const SharedData &Item : sharedData(Host))
    if (const CXXRecordDecl *Record = Item.Type->getAsCXXRecordDecl())
      OnHost.try_emplace(Item.Type.getAsString(), Record);

  RecordSet Known;
  for (const SharedData &Item : Data) {
    const CXXRecordDecl *Record = Item.Type->getAsCXXRecordDecl();
    if (!Record || Known.contains(Record))
      continue;
    if (hasKnownCause(*Record, Known)) {
      Known.insert(Record);
      continue;
    }
    const CXXRecordDecl *Twin = OnHost.lookup(Item.Type.getAsString());
    if (!Twin)
      continue;
    const Layout HostLayout = layOut(Host, *Twin);
    const Layout DeviceLayout = layOut(Device, *Record);
    if (const auto Cause = compare(HostLayout, DeviceLayout)) {
      Known.insert(Record);
      reportDifference(Device, Item, HostLayout, DeviceLayout, *Cause, Report);
    }
  }
}

} // namespace cudatidy
