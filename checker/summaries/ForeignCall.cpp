#include "summaries/ForeignCall.h"

#include "clang/AST/Mangle.h"
#include "clang/Basic/FileManager.h"

using namespace clang;

namespace cudatidy {
namespace {

ParameterShape shapeOf(QualType Declared, const ASTContext &Context) {
  using enum ParameterShape::Class;
  const TypeRef Type = {Declared.getCanonicalType().getUnqualifiedType(),
                        &Context};
  ParameterShape Shape = {.Type = Type.name(), .Bytes = Type.bytes()};
  TypeRef Data = Type;
  if (Declared->isPointerType() || Declared->isReferenceType()) {
    Data.Type = Type.Type->getPointeeType().getUnqualifiedType();
    Shape.Kind = Pointer;
    Shape.Bytes = Scalar::pointer().Bytes;
    Shape.Pointee = Data.name();
    if (Data.Type->isObjectType() && !Data.Type->isCharType())
      Shape.PointeeBytes = Data.bytes();
  } else if (!Declared->isIntegralOrEnumerationType()) {
    Shape.Kind = Declared->isRealFloatingType() ? Float : Aggregate;
  }
  if (const RecordDecl *Class = Data.Type->getAsRecordDecl();
      Class && Data.bytes() != 0 && !Class->isInvalidDecl())
    for (const FieldDecl *Field : Class->fields())
      Shape.Offsets.push_back(Context.getFieldOffset(Field) / CHAR_BIT);
  return Shape;
}

} // namespace

Spot Spot::of(const Place &At) {
  if (!At.isValid())
    return {};
  const SourceManager &Sources = *At.Sources;
  const auto [File, Begin] =
      Sources.getDecomposedLoc(Sources.getFileLoc(At.Range.getBegin()));
  const auto [LastFile, End] =
      Sources.getDecomposedLoc(Sources.getFileLoc(At.Range.getEnd()));
  const OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File);
  if (!Entry)
    return {};
  return {Sources.getFileManager().getCanonicalName(*Entry).str(), Begin,
          LastFile == File ? std::max(Begin, End) : Begin};
}

Place Spot::in(ASTContext &Context) const {
  SourceManager &Sources = Context.getSourceManager();
  const OptionalFileEntryRef Entry =
      File.empty() ? std::nullopt
                   : Sources.getFileManager().getOptionalFileRef(File);
  if (!Entry || std::cmp_greater(End, Entry->getSize()))
    return {};
  const SourceLocation Start = Sources.getLocForStartOfFile(
      Sources.getOrCreateFileID(*Entry, SrcMgr::C_User));
  return {&Sources,
          {Start.getLocWithOffset(Begin), Start.getLocWithOffset(End)}};
}

std::vector<ParameterShape> shapesOf(const FunctionDecl &Function) {
  std::vector<ParameterShape> Shapes;
  for (const ParmVarDecl *Parameter : Function.parameters())
    Shapes.push_back(shapeOf(Parameter->getType(), Function.getASTContext()));
  return Shapes;
}

bool agree(const ParameterShape &A, const ParameterShape &B) {
  using enum ParameterShape::Class;
  // C interfaces pass handles as integers, and mirror a class under another
  // name.
  if (A.Bytes != B.Bytes || (A.Kind == Float) != (B.Kind == Float))
    return false;
  const bool SameName =
      A.Pointee == B.Pointee && (A.Kind == Pointer || A.Type == B.Type);
  if (!A.Offsets.empty() && !B.Offsets.empty() && SameName &&
      A.Offsets != B.Offsets)
    return false;
  return A.PointeeBytes == 0 || B.PointeeBytes == 0 ||
         A.PointeeBytes == B.PointeeBytes ||
         (!SameName && (!A.Offsets.empty() || !B.Offsets.empty()));
}

std::string symbolOf(const FunctionDecl &Function) {
  return ASTNameGenerator(Function.getASTContext()).getName(&Function);
}

bool ForeignCall::suits(const FunctionDecl &Definition) const {
  return Symbol == symbolOf(Definition) &&
         std::ranges::equal(Parameters, shapesOf(Definition), agree);
}

} // namespace cudatidy
