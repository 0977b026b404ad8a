// The calls of the runtime that are no rows: a GPU's properties, and the
// attributes of kernels and launches.
#include "evaluator/library/Summaries.h"

using namespace clang;

namespace cudatidy {
namespace {

/// What a GPU may say of itself, as a field of `cudaDeviceProp` or by
/// attribute.
struct Property {
  StringRef Field;
  StringRef Attribute;
  Range Values;
};

constexpr auto Properties = std::to_array<Property>({
    {"warpSize", "cudaDevAttrWarpSize", Range::of(WarpSize)},
    {"maxThreadsPerBlock", "cudaDevAttrMaxThreadsPerBlock",
     Range::of(MaxThreadsPerBlock)},
    {"sharedMemPerBlock", "cudaDevAttrMaxSharedMemoryPerBlock",
     Range::of(DefaultSharedBytes)},
    {"sharedMemPerBlockOptin",
     "cudaDevAttrMaxSharedMemoryPerBlockOptin",
     {DefaultSharedBytes, 227 * KiB}},
    {"maxThreadsPerMultiProcessor",
     "cudaDevAttrMaxThreadsPerMultiProcessor",
     {1024, 2048}},
    {"multiProcessorCount", "cudaDevAttrMultiProcessorCount", {1, 255}},
    // Code that asks is prepared for either answer, and only this one can fail.
    {"pageableMemoryAccess", "cudaDevAttrPageableMemoryAccess", Range::of(0)},
    {"major", "cudaDevAttrComputeCapabilityMajor", {3, 15}},
    {"minor", "cudaDevAttrComputeCapabilityMinor", {0, 9}},
});

/// The compute capabilities that run the device code as \p Run sees it.
Range capabilitiesOf(const HostRun &Run) {
  constexpr int64_t Highest = 159;
  if (!Run.Device || Run.Source->Devices.size() == 1)
    return {0, Highest};
  Range Result = {Run.Device->Archs.front().Number, Highest};
  for (const Arch Target : Run.Source->Settings.Archs)
    if (Target > Run.Device->Archs.back())
      Result.High = std::min<int64_t>(Result.High, Target.Number - 1);
  return Result;
}

Term valueOf(const Evaluator &E, const Property &P) {
  const Range Capabilities = capabilitiesOf(E.run());
  const Range Majors = {Capabilities.Low / 10, Capabilities.High / 10};
  Range Values = P.Values;
  if (P.Field == "major")
    Values = Values.meet(Majors);
  else if (P.Field == "minor" && Majors.Low == Majors.High)
    Values = {Capabilities.Low % 10, Capabilities.High % 10};
  return Values.Low == Values.High ? E.pool().constant(Values.Low)
                                   : E.pool().input(Values);
}

StringRef enumeratorOf(const Call &C, size_t Index) {
  const auto *Enum = C.Callee->getParamDecl(Index)->getType()->getAsEnumDecl();
  if (Enum && C.Values[Index].constant())
    for (const EnumConstantDecl *Constant : Enum->enumerators())
      if (Constant->getInitVal() == C.Values[Index].value())
        return Constant->getName();
  return {};
}

/// Calls \p Visit with the address of each field of the struct at argument 0.
void forEachField(const Evaluator &E, const Call &C,
                  llvm::function_ref<void(const FieldDecl &, Term)> Visit) {
  const QualType Type = C.Callee->getParamDecl(0)->getType()->getPointeeType();
  if (!Type.isNull() && Type->getAsRecordDecl())
    for (const FieldDecl *Field : Type->getAsRecordDecl()->fields())
      Visit(*Field, C.Values[0] + static_cast<int64_t>(
                                      E.context().getFieldOffset(Field) / 8));
}

bool deviceProperties(Evaluator &E, Call &C) {
  query(E, C);
  forEachField(E, C, [&](const FieldDecl &Field, Term Address) {
    const std::optional<Scalar> Type = E.scalarOf(Field.getType());
    for (const Property &P : Properties)
      if (P.Field == Field.getName() && Type)
        E.poke({Address}, valueOf(E, P), *Type);
    if (Field.getName() != "maxThreadsDim" && Field.getName() != "maxGridSize")
      return;
    for (const auto [Axis, Limit] : llvm::enumerate(
             Field.getName() == "maxGridSize" ? MaxGridExtent : MaxBlockExtent))
      E.poke({Address + static_cast<int64_t>(Axis * 4)},
             E.pool().constant(Limit), Scalar::integer());
  });
  return true;
}

bool deviceAttribute(Evaluator &E, Call &C) {
  query(E, C);
  for (const Property &P : Properties)
    if (P.Attribute == enumeratorOf(C, 1))
      E.poke({C.Values[0]}, valueOf(E, P), Scalar::integer());
  return true;
}

bool residentBlocks(Evaluator &E, Call &C) {
  query(E, C);
  E.poke({C.Values[0]}, E.pool().input({1, 32}), Scalar::integer());
  return true;
}

bool kernelAttribute(Evaluator &E, Call &C) {
  const StringRef Attribute = enumeratorOf(C, 1);
  if (!Attribute.empty() &&
      Attribute != "cudaFuncAttributeMaxDynamicSharedMemorySize" &&
      Attribute != "CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES")
    return query(E, C);
  auto &Event = emitApi<SharedOptIn>(E, C);
  Event.Kernel = C.Values[0];
  Event.Bytes = C.Values[2];
  return true;
}

/// Reads the \p Count `cudaLaunchAttribute` values at \p Array, whose type is
/// \p Type.
void readAttributes(Evaluator &E, Term Array, Term Count, QualType Type,
                    LaunchRequest &Request) {
  // From `cudaLaunchAttributeID`. The value follows the padded id.
  constexpr int64_t Cooperative = 2, ClusterDimension = 4,
                    ProgrammaticSerialization = 6;
  constexpr int64_t ValueOffset = 8, MostAttributes = 16;
  Extents Cluster;
  Cluster.fill(E.pool().constant(1));
  // What is not known may be any attribute.
  bool AllKnown = Count.range().High <= MostAttributes;
  for (int64_t I = 0; AllKnown && I < Count.range().High; ++I) {
    const Term Entry = Array + I * E.typeRef(Type).bytes();
    const std::optional<int64_t> Id =
        E.peek({Entry}, {Scalar::Unsigned, 4}).constant();
    const Term Value = E.peek({Entry + ValueOffset}, Scalar::integer());
    const bool Present = I < Count.range().Low;
    AllKnown = Id && (Present || Id != ClusterDimension);
    if (Id == ClusterDimension)
      Cluster = E.extentsAt(Entry + ValueOffset);
    Request.Cooperative |= Id == Cooperative && !Value.isFalse();
    Request.Overlaps |=
        Id == ProgrammaticSerialization && Present && Value.isTrue();
  }
  if (AllKnown)
    Request.Cluster = Cluster;
}

bool launchConfigured(Evaluator &E, Call &C) {
  LaunchRequest Request = {.Kernel = C.Values[1], .Function = nameOf(C)};
  const FieldDecl *Attributes = nullptr;
  Term Array;
  forEachField(E, C, [&](const FieldDecl &Field, Term Address) {
    if (Field.getName() == "gridDim" || Field.getName() == "gridDimX")
      Request.Grid = E.extentsAt(Address);
    else if (Field.getName() == "blockDim" || Field.getName() == "blockDimX")
      Request.Block = E.extentsAt(Address);
    else if (Field.getName() == "dynamicSmemBytes")
      Request.SharedBytes = E.peek({Address}, Scalar::size());
    else if (Field.getName() == "sharedMemBytes")
      Request.SharedBytes = E.peek({Address}, {Scalar::Unsigned, 4});
    else if (Field.getName() == "stream" || Field.getName() == "hStream")
      Request.Stream = E.peek({Address}, Scalar::pointer());
    else if (Field.getName() == "attrs")
      std::tie(Attributes, Array) =
          std::pair(&Field, E.peek({Address}, Scalar::pointer()));
    else if (Field.getName() == "numAttrs" && Attributes)
      readAttributes(E, Array, E.peek({Address}, {Scalar::Unsigned, 4}),
                     Attributes->getType()->getPointeeType(), Request);
  });
  const auto *Kernel = C.Callee->getParamDecl(1)
                           ->getType()
                           ->getPointeeType()
                           ->getAs<FunctionProtoType>();
  if (!Request.Stream || (Kernel ? Kernel->getNumParams() + 2 != C.Values.size()
                                 : C.Values.size() < 3))
    return otherRuntimeCall(E, C);
  if (!Kernel)
    Request.PackedArguments = C.Values[2];
  for (size_t I = 2; Kernel && I < C.Values.size(); ++I) {
    const QualType Wanted = Kernel->getParamType(I - 2);
    const QualType Given = C.Arguments[I]->getType();
    if (!E.scalarOf(Wanted) || Given->isArrayType())
      Request.Arguments.push_back(C.Values[I]);
    else
      Request.Arguments.push_back(E.convert(E.valueOf(C, I), Given, Wanted));
  }
  E.launch(Request, C.Site);
  C.Result = E.pool().constant(0);
  return true;
}

constexpr auto Entries = std::to_array<SummaryEntry>({
    {"cudaTriggerProgrammaticLaunchCompletion", 0, noEffect},
    {"cudaOccupancyMaxActiveBlocksPerMultiprocessor", 1, residentBlocks},
    {"cudaGetDeviceProperties", 1, deviceProperties},
    {"cudaDeviceGetAttribute", 2, deviceAttribute},
    {"cudaFuncSetAttribute cuFuncSetAttribute", 3, kernelAttribute},
    {"cudaLaunchKernelEx cudaLaunchKernelExC cuLaunchKernelEx", 2,
     launchConfigured},
});

} // namespace

bool query(Evaluator &E, Call &C) {
  for (const auto [Parameter, Value] :
       llvm::zip(C.Callee->parameters(), C.Values)) {
    const QualType Answer = Parameter->getType()->getPointeeType();
    if (!Answer.isNull() && !Answer.isConstQualified() &&
        E.typeRef(Answer).bytes() != 0)
      E.forget(Value, E.pool().constant(E.typeRef(Answer).bytes()));
  }
  if (C.ResultType->isEnumeralType())
    C.Result = E.pool().constant(0);
  return true;
}

bool otherRuntimeCall(Evaluator &E, Call &C) {
  E.opaque(C);
  C.Result = E.pool().constant(0);
  return true;
}

llvm::ArrayRef<SummaryEntry> runtimeControlSummaries() { return Entries; }

} // namespace cudatidy
