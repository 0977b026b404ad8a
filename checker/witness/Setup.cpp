#include "witness/Setup.h"

#include "syntax/Kernels.h"
#include "syntax/Syntax.h"
#include "trace/Opaque.h"
#include "witness/Expectation.h"
#include "witness/Spelling.h"

#include "llvm/Support/Format.h"

using namespace clang;

namespace cudatidy {
namespace {

/// For a buffer whose size the code does not show.
constexpr int64_t LeastAssumedBytes = int64_t{1} << 20;
constexpr int64_t RegistersOfBlock = 65536, RegistersOfThread = 255;

/// Values that only the runtime or the driver can make.
constexpr auto Handles = std::to_array<llvm::StringLiteral>(
    {"CUtensorMap", "CUtensorMap_st", "cudaTextureObject_t",
     "cudaSurfaceObject_t"});

bool holdsHandle(QualType Type) {
  while (const auto *Alias = Type->getAs<TypedefType>()) {
    if (llvm::is_contained(Handles, Alias->getDecl()->getName()))
      return true;
    Type = Alias->desugar();
  }
  const CXXRecordDecl *Record =
      Type->getPointeeOrArrayElementType()->getAsCXXRecordDecl();
  if (Record && Record->getIdentifier() &&
      llvm::is_contained(Handles, Record->getName()))
    return true;
  return Record && !Type->isPointerType() && Record->hasDefinition() &&
         llvm::any_of(Record->fields(), [](const FieldDecl *Member) {
           return holdsHandle(Member->getType());
         });
}

class Builder {
public:
  Builder(const Assignment &Values, const Recording &Kept, Evidence &Shown)
      : Values(Values), Kept(Kept), Made(Shown.Launched),
        Obstacle(Shown.Rerun.Obstacle) {}

  void addArgument(const ParmVarDecl &Parameter, Term Value) {
    const TypeRef Type = {Parameter.getType(), &Parameter.getASTContext()};
    const QualType Plain = Type.Type.getCanonicalType();
    Region Argument = {Parameter.getNameAsString(), Type.name(), Type.bytes()};
    if (holdsHandle(Type.Type))
      Obstacle = "the argument '" + Argument.Name +
                 "' is or holds a tensor map, a texture or a surface";
    if (Plain->isReferenceType())
      Argument.Bytes = Scalar::pointer().Bytes;
    if (!Plain->isRecordType())
      addScalar(Plain, Value, Argument);
    else if (const Object *Copy = Value ? soleObject(Value) : nullptr)
      Argument.Contents = contentsOf(Copy->Held.Cells, Argument.Bytes);
    Made.Arguments.push_back(std::move(Argument));
  }

  /// The device variables that the kernel reads, and then what each buffer
  /// holds, which may lead to more buffers.
  void addMemory() {
    for (const auto &[Variable, Used] : Kept.Memory)
      if (isVariable(*Variable) && !Used.Contents.empty())
        indexOf(*Variable);
    for (size_t Index = 0; Index < Objects.size(); ++Index) {
      std::vector<Datum> Contents =
          contentsOf(Kept.Memory.lookup(Objects[Index]).Contents,
                     Made.Buffers[Index].Bytes);
      Made.Buffers[Index].Contents = std::move(Contents);
    }
  }

private:
  static bool isVariable(const Object &O) {
    return (O.Where == Space::Symbol || O.Where == Space::Constant) && O.Decl &&
           O.Decl->getDeclContext()->getRedeclContext()->isFileContext() &&
           !cast<ValueDecl>(O.Decl)->getType().isConstant(
               O.Decl->getASTContext());
  }

  void addScalar(QualType Type, Term Value, Region &Argument) {
    Scalar As = {Type->isRealFloatingType() ? Scalar::Float : Scalar::Signed,
                 static_cast<unsigned>(Argument.Bytes)};
    if (Type->isPointerType() || Type->isReferenceType())
      As = Scalar::pointer();
    const Datum Held = datumOf(0, {Value, As});
    Argument.Contents = {Held};
    if (Held.Buffer >= 0)
      Argument.Value =
          llvm::formatv("buffer {0}{1}", Held.Buffer,
                        Held.Bits ? " + " + grouped(Held.Bits) + " bytes" : "");
    else if (As.Kind == Scalar::Float)
      Argument.Value = llvm::formatv("{0}", llvm::format("%g", floatOf(Value)));
    else
      Argument.Value = grouped(Held.Bits);
  }

  /// No fault rests on a floating-point value that is not known.
  [[nodiscard]] double floatOf(Term Value) const {
    if (!Value || !Value.is(Op::Ratio))
      return Value ? asConstantFloat(Value).value_or(1) : 1;
    const int64_t Above = Values.valueOf(Value[0]);
    const int64_t Below = Values.valueOf(Value[1]);
    return Above == NoValue || Below == NoValue || Below == 0
               ? 1
               : static_cast<double>(Above) / static_cast<double>(Below);
  }

  [[nodiscard]] int64_t numberOf(Term Value) const {
    const int64_t Number = Value ? Values.valueOf(Value) : NoValue;
    return Number == NoValue ? 0 : Number;
  }

  Datum datumOf(int64_t Offset, const Cell &Held) {
    Datum Result = {Offset, Held.Type.Bytes};
    if (Held.Type.Kind == Scalar::Float) {
      const double Value = floatOf(Held.Value);
      Result.Bits = Result.Bytes == sizeof(float)
                        ? std::bit_cast<int32_t>(static_cast<float>(Value))
                        : std::bit_cast<int64_t>(Value);
      return Result;
    }
    if (Held.Type.Kind != Scalar::Pointer || !Held.Value) {
      Result.Bits = numberOf(Held.Value);
      return Result;
    }
    for (const Target &T : targetsOf(Held.Value))
      if (T.Pointee && Values.valueOf(T.Condition) != 0) {
        Result.Bits = numberOf(T.Offset);
        Result.Buffer = indexOf(*T.Pointee);
        break;
      }
    return Result;
  }

  std::vector<Datum> contentsOf(const std::map<int64_t, Cell> &Cells,
                                int64_t Bytes) {
    std::vector<Datum> Contents;
    for (const auto &[Offset, Held] : Cells)
      if (Offset >= 0 && Offset + Held.Type.Bytes <= Bytes)
        Contents.push_back(datumOf(Offset, Held));
    return Contents;
  }

  int64_t indexOf(const Object &O) {
    if (const auto Known = llvm::find(Objects, &O); Known != Objects.end())
      return Known - Objects.begin();
    if (O.Where == Space::Code)
      Obstacle = "the kernel is given a function's address, or an object with "
                 "virtual functions";
    const Usage Used = Kept.Memory.lookup(&O);
    const TypeRef Element = Used.Element ? Used.Element : O.Type;
    Region Buffer = {O.Name, Element ? Element.name() : "",
                     O.Size ? Values.valueOf(O.Size) : NoValue};
    Buffer.SizeIsAssumed = Buffer.Bytes < 0;
    if (Buffer.SizeIsAssumed)
      Buffer.Bytes = std::max(LeastAssumedBytes, 2 * Used.Reach);
    if (isVariable(O))
      Buffer.Symbol = spellName(*O.Decl);
    else if (Element && Element.Type->isRealFloatingType() &&
             std::cmp_greater_equal(Element.bytes(), sizeof(float)))
      Buffer.FloatBytes = Element.bytes();
    Objects.push_back(&O);
    Made.Buffers.push_back(std::move(Buffer));
    return std::ssize(Objects) - 1;
  }

  const Assignment &Values;
  const Recording &Kept;
  LaunchSetup &Made;
  std::string &Obstacle;
  std::vector<const Object *> Objects; ///< One for each buffer.
};

/// What the launch gives, or else what the kernel's accesses need.
int64_t dynamicBytes(const KernelRun &Run, const Fault &F,
                     const Recording &Kept) {
  const int64_t Given = F.World->Values.valueOf(Run.Site.SharedBytes);
  const bool IsTooSmall =
      F.Is == Fault::Kind::OutOfBounds && isShared(F.access());
  const bool IsShown = Run.Site.Visible || Run.Site.SharedBytes.constant();
  if (IsShown && (IsTooSmall || Run.sharedBytesIn(*F.World)))
    return std::max<int64_t>(Given, 0);
  return std::max(IsShown ? Given : 0, Kept.DynamicReach);
}

std::string archFlag(const TargetArch &Target) {
  // -arch=sm_90a would build for plain compute_90 too, which has no wgmma.
  return Target.Suffix
             ? llvm::formatv("-gencode=arch=compute_{0}{1},code={2}",
                             Target.Gpu.Number, Target.Suffix, Target.name())
                   .str()
             : "-arch=" + Target.name();
}

} // namespace

void describeSetup(const KernelRun &Run, const Fault &F, const Recording &Kept,
                   Evidence &Shown) {
  const FunctionDecl &Kernel = *Run.Code.Kernel;
  const Scenario &World = *F.World;
  LaunchSetup &Made = Shown.Launched;
  Made = {.Kernel = instanceName(Kernel),
          .Grid = World.Grid,
          .Block = World.Block,
          .Cluster = {1, 1, 1},
          .SharedBytes = dynamicBytes(Run, F, Kept),
          .Cooperative = Run.Site.Cooperative};
  for (const auto [Extent, Known] :
       llvm::zip_equal(Made.Cluster, Run.Code.ClusterDim))
    Extent = Known ? Known.value() : 1;

  Recipe &Rerun = Shown.Rerun;
  Rerun = expectationOf(Run, F, Kept);
  Rerun.Grid = Kept.Grid;
  Rerun.Function = spellKernel(Kernel);
  if (Rerun.Function.empty())
    Rerun.Obstacle = "other code cannot name this instance of the kernel, "
                     "which rests on a lambda or a local type";
  if (!Run.Code.Device->Gpus.empty())
    Rerun.Flags.push_back(archFlag(Run.Code.Device->Gpus.front()));
  // Code that is not optimised may take more registers than this block allows.
  constexpr int64_t WarpsOfQuarter = 4 * WarpSize;
  if (const int64_t Registers =
          RegistersOfBlock / static_cast<int64_t>(llvm::alignTo(
                                 volume(World.Block), WarpsOfQuarter));
      Registers < RegistersOfThread)
    Rerun.Flags.push_back("-maxrregcount=" + std::to_string(Registers / 8 * 8));

  Builder Parts(World.Values, Kept, Shown);
  for (const auto [Parameter, Value] :
       llvm::zip(Kernel.parameters(), Run.Site.Arguments))
    Parts.addArgument(*Parameter, Value);
  Parts.addMemory();
}

} // namespace cudatidy
