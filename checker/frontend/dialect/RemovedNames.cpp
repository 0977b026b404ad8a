#include "frontend/dialect/RemovedNames.h"

#include "clang/Basic/CharInfo.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace cudatidy {
namespace {

struct Removal {
  unsigned Toolkit; ///< The first major version without it.
  /// Separated by spaces. A template's name may end in `<`.
  StringRef Names;
  StringRef Declarations;
};

constexpr auto Removed = std::to_array<Removal>({
    {12,
     "texture< surface< textureReference surfaceReference cudaUnbindTexture "
     "cudaBindTexture cudaBindTexture2D cudaBindTextureToArray "
     "cudaBindSurfaceToArray cudaGetTextureReference",
     R"cpp(
struct textureReference {
  int normalized, sRGB;
  cudaTextureFilterMode filterMode, mipmapFilterMode;
  cudaTextureAddressMode addressMode[3];
  cudaChannelFormatDesc channelDesc;
  unsigned maxAnisotropy;
  float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
};
struct surfaceReference { cudaChannelFormatDesc channelDesc; };

namespace __cuda_tidy {
template <class T, int Mode> struct texel { typedef T type; };
template <class T> struct texel<T, cudaReadModeNormalizedFloat> {
  static float as(const void *);
  static float2 as(const char2 *), as(const uchar2 *), as(const short2 *),
      as(const ushort2 *);
  static float4 as(const char4 *), as(const uchar4 *), as(const short4 *),
      as(const ushort4 *);
  typedef decltype(as((T *)0)) type;
};
}

template <class T, int Shape = 1,
          cudaTextureReadMode Mode = cudaReadModeElementType>
struct texture : textureReference {
  texture();
  texture(int, cudaTextureFilterMode = cudaFilterModePoint,
          cudaTextureAddressMode = cudaAddressModeClamp);
  texture(int, cudaTextureFilterMode, cudaTextureAddressMode,
          cudaChannelFormatDesc);
};
template <class T, int Shape = 1> struct surface : surfaceReference {};

#define __CUDA_TIDY_FETCH(name) \
  template <class T, int S, cudaTextureReadMode M, class... A> \
  __device__ typename __cuda_tidy::texel<T, M>::type \
  name(const texture<T, S, M> &, A...);
#define __CUDA_TIDY_ACCESS(shape) \
  __CUDA_TIDY_FETCH(tex##shape) __CUDA_TIDY_FETCH(tex##shape##Lod) \
  __CUDA_TIDY_FETCH(tex##shape##Grad) \
  template <class T, int S, class... A> \
  __device__ T surf##shape##read(const surface<void, S> &, A...); \
  template <class T, int S, class... A> \
  __device__ void surf##shape##read(T *, const surface<void, S> &, A...); \
  template <class T, int S, class... A> \
  __device__ void surf##shape##write(T, const surface<void, S> &, A...);
__CUDA_TIDY_FETCH(tex1Dfetch)
__CUDA_TIDY_ACCESS(1D) __CUDA_TIDY_ACCESS(2D) __CUDA_TIDY_ACCESS(3D)
__CUDA_TIDY_ACCESS(1DLayered) __CUDA_TIDY_ACCESS(2DLayered)
__CUDA_TIDY_ACCESS(Cubemap) __CUDA_TIDY_ACCESS(CubemapLayered)

#define __CUDA_TIDY_BINDINGS(Texture, Surface, Format) \
  cudaError_t cudaBindTexture(size_t *, Texture, const void *, Format, \
                              size_t = ~0U); \
  cudaError_t cudaBindTexture2D(size_t *, Texture, const void *, Format, \
                                size_t, size_t, size_t); \
  cudaError_t cudaBindTextureToArray(Texture, cudaArray_const_t, Format); \
  cudaError_t cudaBindTextureToMipmappedArray( \
      Texture, cudaMipmappedArray_const_t, Format); \
  cudaError_t cudaBindSurfaceToArray(Surface, cudaArray_const_t, Format); \
  cudaError_t cudaGetTextureAlignmentOffset(size_t *, Texture); \
  cudaError_t cudaUnbindTexture(Texture);
__CUDA_TIDY_BINDINGS(const textureReference *, const surfaceReference *,
                     const cudaChannelFormatDesc *)
__CUDA_TIDY_BINDINGS(const textureReference &, const surfaceReference &,
                     const cudaChannelFormatDesc &)
cudaError_t cudaBindTexture(size_t *, const textureReference &, const void *,
                            size_t = ~0U),
    cudaBindTexture2D(size_t *, const textureReference &, const void *, size_t,
                      size_t, size_t),
    cudaBindTextureToArray(const textureReference &, cudaArray_const_t),
    cudaBindTextureToMipmappedArray(const textureReference &,
                                    cudaMipmappedArray_const_t),
    cudaBindSurfaceToArray(const surfaceReference &, cudaArray_const_t),
    cudaGetTextureReference(const textureReference **, const void *),
    cudaGetSurfaceReference(const surfaceReference **, const void *);
)cpp"},
    {12, "cudaProfilerInitialize cudaOutputMode_t cudaKeyValuePair cudaCSV",
     R"cpp(
typedef enum cudaOutputMode { cudaKeyValuePair, cudaCSV } cudaOutputMode_t;
cudaError_t cudaProfilerInitialize(const char *, const char *, cudaOutputMode_t);
)cpp"},
    {13, "cudaThreadSynchronize",
     R"cpp(extern "C" cudaError_t cudaThreadSynchronize();)cpp"},
    {13, "cudaThreadExit", "#define cudaThreadExit cudaDeviceReset"},
    {13, "cudaThreadGetLimit cudaThreadSetLimit", R"cpp(
#define cudaThreadGetLimit cudaDeviceGetLimit
#define cudaThreadSetLimit cudaDeviceSetLimit
)cpp"},
    {13, "cudaThreadGetCacheConfig cudaThreadSetCacheConfig", R"cpp(
#define cudaThreadGetCacheConfig cudaDeviceGetCacheConfig
#define cudaThreadSetCacheConfig cudaDeviceSetCacheConfig
)cpp"},
    {13, "cudaMemAdvise_v2 cudaMemPrefetchAsync_v2 cudaGetDeviceProperties_v2",
     R"cpp(
#define cudaMemAdvise_v2 cudaMemAdvise
#define cudaMemPrefetchAsync_v2 cudaMemPrefetchAsync
#define cudaGetDeviceProperties_v2 cudaGetDeviceProperties
)cpp"},
    {13, "cudaStreamGetCaptureInfo_v2 cudaStreamGetCaptureInfo_v3", R"cpp(
#define cudaStreamGetCaptureInfo_v2 cudaStreamGetCaptureInfo
#define cudaStreamGetCaptureInfo_v3 cudaStreamGetCaptureInfo
)cpp"},
    {13, "cudaSetDoubleForDevice cudaSetDoubleForHost",
     "cudaError_t cudaSetDoubleForDevice(double *), "
     "cudaSetDoubleForHost(double *);"},
    {13,
     "cudaLaunchParams cudaLaunchCooperativeKernelMultiDevice "
     "cudaDevAttrCooperativeMultiDeviceLaunch",
     R"cpp(
struct cudaLaunchParams {
  void *func;
  dim3 gridDim, blockDim;
  void **args;
  size_t sharedMem;
  cudaStream_t stream;
};
cudaError_t cudaLaunchCooperativeKernelMultiDevice(cudaLaunchParams *, unsigned,
                                                   unsigned = 0);
#define cudaCooperativeLaunchMultiDeviceNoPreSync 1
#define cudaCooperativeLaunchMultiDeviceNoPostSync 2
#define cudaDevAttrCooperativeMultiDeviceLaunch cudaDevAttrReserved96
)cpp"},
    {13,
     "CUFFT_INCOMPLETE_PARAMETER_LIST CUFFT_PARSE_ERROR CUFFT_LICENSE_ERROR",
     R"cpp(
#define CUFFT_INCOMPLETE_PARAMETER_LIST cufftResult(10)
#define CUFFT_PARSE_ERROR cufftResult(12)
#define CUFFT_LICENSE_ERROR cufftResult(15)
)cpp"},
    {13, "cub::Sum cub::Max cub::Min cub::Equality", R"cpp(
#define __CUDA_TIDY_OPERATOR(name, result) \
  struct name { \
    template <class A, class B> __host__ __device__ auto \
    operator()(A a, B b) const -> __remove_cvref(decltype(result)) { \
      return result; \
    } \
  };
namespace cub {
__CUDA_TIDY_OPERATOR(Sum, a + b) __CUDA_TIDY_OPERATOR(Equality, a == b)
__CUDA_TIDY_OPERATOR(Max, a < b ? b : a) __CUDA_TIDY_OPERATOR(Min, b < a ? b : a)
}
)cpp"},
    {13, "thrust::unary_function thrust::binary_function", R"cpp(
namespace thrust {
template <class A, class R> struct unary_function {
  typedef A argument_type;
  typedef R result_type;
};
template <class A, class B, class R> struct binary_function {
  typedef A first_argument_type;
  typedef B second_argument_type;
  typedef R result_type;
};
}
)cpp"},
    {13, "thrust::identity", R"cpp(
namespace thrust {
template <class = void> struct identity {
  template <class T> __host__ __device__ T operator()(T x) const { return x; }
};
}
)cpp"},
});

/// Functions that are still there, with other parameters.
constexpr auto Changed = std::to_array<Removal>({
    {12, "cudaGraphExecUpdate", R"cpp(
cudaError_t cudaGraphExecUpdate(cudaGraphExec_t, cudaGraph_t, cudaGraphNode_t *,
                                cudaGraphExecUpdateResult *);
)cpp"},
    {13, "cudaMemPrefetchAsync", R"cpp(
cudaError_t cudaMemPrefetchAsync(const void *, size_t, int, cudaStream_t = 0);
)cpp"},
    {13, "cudaMemAdvise",
     "cudaError_t cudaMemAdvise(const void *, size_t, cudaMemoryAdvise, int);"},
    {13,
     "cudaGraphAddDependencies cudaGraphRemoveDependencies cudaGraphGetEdges "
     "cudaGraphNodeGetDependencies cudaGraphNodeGetDependentNodes "
     "cudaGraphAddNode cudaStreamUpdateCaptureDependencies "
     "cudaStreamGetCaptureInfo cudaStreamGetCaptureInfo_v2",
     R"cpp(
cudaError_t cudaGraphAddDependencies(cudaGraph_t, const cudaGraphNode_t *,
                                     const cudaGraphNode_t *, size_t),
    cudaGraphRemoveDependencies(cudaGraph_t, const cudaGraphNode_t *,
                                const cudaGraphNode_t *, size_t),
    cudaGraphGetEdges(cudaGraph_t, cudaGraphNode_t *, cudaGraphNode_t *,
                      size_t *),
    cudaGraphNodeGetDependencies(cudaGraphNode_t, cudaGraphNode_t *, size_t *),
    cudaGraphNodeGetDependentNodes(cudaGraphNode_t, cudaGraphNode_t *, size_t *),
    cudaGraphAddNode(cudaGraphNode_t *, cudaGraph_t, const cudaGraphNode_t *,
                     size_t, cudaGraphNodeParams *);
// As templates, these lose to the toolkit's where both would do.
template <class = void>
cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t, cudaGraphNode_t *,
                                                size_t, unsigned = 0);
template <class = void>
cudaError_t cudaStreamGetCaptureInfo(cudaStream_t, cudaStreamCaptureStatus *,
                                     unsigned long long *, cudaGraph_t *,
                                     const cudaGraphNode_t **, size_t *);
)cpp"},
    {13, "cuCtxCreate cuMemAdvise cuMemPrefetchAsync", R"cpp(
#include <cuda.h>
CUresult cuCtxCreate(CUcontext *, unsigned, CUdevice),
    cuMemAdvise(CUdeviceptr, size_t, CUmem_advise, CUdevice),
    cuMemPrefetchAsync(CUdeviceptr, size_t, CUdevice, CUstream);
)cpp"},
});

struct RemovedMember {
  StringRef Record, Name, StandIn;
};

/// All that is known of a property is that it is an `int` which the GPU sets.
constexpr auto Members = std::to_array<RemovedMember>({
    {"cudaDeviceProp", "clockRate", "reserved[0]"},
    {"cudaDeviceProp", "memoryClockRate", "reserved[1]"},
    {"cudaDeviceProp", "deviceOverlap", "reserved[2]"},
    {"cudaDeviceProp", "kernelExecTimeoutEnabled", "reserved[3]"},
    {"cudaDeviceProp", "computeMode", "reserved[4]"},
    {"cudaDeviceProp", "maxTexture1DLinear", "reserved[5]"},
    {"cudaDeviceProp", "singleToDoublePrecisionPerfRatio", "reserved[6]"},
    {"cudaDeviceProp", "cooperativeMultiDeviceLaunch", "reserved[7]"},
    {"cudaPointerAttributes", "memoryType", "type"},
});

constexpr auto UnknownNameErrors = std::to_array<diag::kind>(
    {diag::err_undeclared_var_use, diag::err_unknown_typename,
     diag::err_no_template, diag::err_no_member, diag::err_no_member_template,
     diag::err_typename_nested_not_found, diag::err_expected_class_name,
     diag::err_explicit_spec_non_template, diag::err_unknown_template_name});

constexpr auto CallErrors =
    std::to_array<diag::kind>({diag::err_ovl_no_viable_function_in_call,
                               diag::err_typecheck_call_too_few_args,
                               diag::err_typecheck_call_too_few_args_at_least,
                               diag::err_typecheck_call_too_many_args});

bool isInName(char C) { return isAsciiIdentifierContinue(C); }

/// Whether \p Name is in \p Text, with its last part at \p Offset.
bool isWrittenAt(StringRef Name, StringRef Text, size_t Offset) {
  const bool IsTemplate = Name.consume_back("<");
  const size_t Qualifier = Name.size() - Name.rsplit("::").second.size();
  if (Name.contains("::") && Offset >= Qualifier)
    Offset -= Qualifier;
  StringRef Rest = Text.substr(Offset);
  if (!Rest.consume_front(Name) || (!Rest.empty() && isInName(Rest.front())))
    return false;
  return !IsTemplate || Rest.ltrim().starts_with("<");
}

/// Whether one of the row's names is written at \p Loc, or is a macro that
/// expands to what is there.
bool isNamed(const Removal &Row, const SourceManager &Sources,
             SourceLocation Loc) {
  const auto [File, Offset] = Sources.getDecomposedSpellingLoc(Loc);
  const StringRef Text = Sources.getBufferData(File);
  for (const StringRef Name : llvm::split(Row.Names, ' '))
    if (isWrittenAt(Name, Text, Offset))
      return true;
  if (Loc.isFileID())
    return false;
  return isNamed(Row, Sources,
                 Sources.isMacroArgExpansion(Loc)
                     ? Sources.getImmediateSpellingLoc(Loc)
                     : Sources.getImmediateExpansionRange(Loc).getBegin());
}

} // namespace

std::vector<std::string> declareRemovedNames(const Diagnostic &Error) {
  ArrayRef<Removal> Rows;
  if (llvm::is_contained(UnknownNameErrors, Error.getID()))
    Rows = Removed;
  else if (llvm::is_contained(CallErrors, Error.getID()))
    Rows = Changed;
  // An error about the number of arguments has the callee as a range.
  SmallVector<SourceLocation> Places = {Error.getLocation()};
  for (const CharSourceRange &Range : Error.getRanges())
    if (Range.isValid())
      Places.push_back(Range.getEnd());
  std::vector<std::string> Texts;
  for (const Removal &Row : Rows)
    if (llvm::any_of(Places, [&](SourceLocation Loc) {
          return isNamed(Row, Error.getSourceManager(), Loc);
        }))
      Texts.push_back(llvm::formatv("#include <cuda_runtime.h>\n"
                                    "#if CUDART_VERSION >= {0}000\n"
                                    "{1}\n#endif\n",
                                    Row.Toolkit, Row.Declarations));
  return Texts;
}

StringRef standInForMember(StringRef Record, StringRef Member) {
  for (const RemovedMember &Row : Members)
    if (Row.Record == Record && Row.Name == Member)
      return Row.StandIn;
  return {};
}

} // namespace cudatidy
