#include "frontend/command/ClangFlags.h"

#include "frontend/dialect/Prelude.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace cudatidy {
namespace {

using Flags = std::vector<std::string>;

void define(Flags &To, const Twine &Name, const Twine &Value = "1") {
  To.push_back(("-D" + Name + "=" + Value).str());
}

void addNvccMacros(Flags &To, const Compilation &C) {
  const ToolkitVersion Version = C.Cuda.Version;
  const std::initializer_list<std::pair<StringRef, bool>> Switches = {
      {"__CUDACC__", true},
      {"__NVCC__", true},
      {"__NVCC_DIAG_PRAGMA_SUPPORT__", true},
      {"__CUDACC_DEVICE_ATOMIC_BUILTINS__", Version >= ToolkitVersion{12, 8}},
      {"__CUDACC_RDC__", C.Line.Relocatable},
      {"__CUDACC_EXTENDED_LAMBDA__", C.Line.ExtendedLambda},
      {"__CUDACC_RELAXED_CONSTEXPR__", C.Line.RelaxedConstexpr},
      {"CUDA_API_PER_THREAD_DEFAULT_STREAM", C.Line.PerThreadStream}};
  for (const auto &[Name, IsOn] : Switches)
    if (IsOn)
      define(To, Name);
  for (const StringRef Prefix : {"__CUDACC_VER_", "__CUDA_API_VER_"}) {
    define(To, Prefix + "MAJOR__", Twine(Version.Major));
    define(To, Prefix + "MINOR__", Twine(Version.Minor));
  }
  // The headers do not record it.
  define(To, "__CUDACC_VER_BUILD__", "0");
  define(To, "__CUDA_ARCH_LIST__",
         join(map_range(C.Targets,
                        [](const TargetArch &T) {
                          return utostr(T.Gpu.Number * 10ULL);
                        }),
              ","));
}

void addDeviceMacros(Flags &To, const TargetArch &Device) {
  const unsigned Value = Device.Gpu.Number * 10;
  define(To, "__CUDA_ARCH__", Twine(Value));
  define(To, "CUDA_DOUBLE_MATH_FUNCTIONS");
  if (Device.Suffix)
    define(To, "__CUDA_ARCH_FAMILY_SPECIFIC__", Twine(Value));
  if (Device.Suffix == 'a') {
    define(To, "__CUDA_ARCH_SPECIFIC__", Twine(Value));
    define(To, "__CUDA_ARCH_FEAT_SM" + Twine(Device.Gpu.Number) + "_ALL");
  }
}

} // namespace

Flags clangFlags(const Compilation &C, const TargetArch *Device) {
  const CommandLine &Line = C.Line;
  Flags Result = {
      "-fsyntax-only", "-resource-dir=" + C.ResourceDir,
      Line.IsC ? "-xc" : "-xc++", "-ferror-limit=0",
      // A guess at a misspelt name would be analysed as if written.
      "-fno-spell-checking",
      // Including the warnings that Clang makes errors by default.
      "-w", "-Wno-everything",
      // Keeps the terminal and the working folder out of cache keys.
      "-fno-color-diagnostics", "-fmessage-length=0",
      "-ffile-compilation-dir=."};
  if (!Line.Standard.empty() &&
      StringRef(Line.Standard).contains("++") != Line.IsC)
    Result.push_back("-std=" + Line.Standard);
  if (const std::string Gcc = findGccInstallation(Line); !Gcc.empty())
    Result.push_back("--gcc-install-dir=" + Gcc);
  if (Line.IsCuda)
    addNvccMacros(Result, C);
  if (Device)
    addDeviceMacros(Result, *Device);
  append_range(Result, Line.Flags);
  if (Line.Optimizes)
    define(Result, "__OPTIMIZE__");
  // It would turn calls of the C library into those of its checked variants.
  Result.emplace_back("-U_FORTIFY_SOURCE");
  // Moving /usr/include up the path would break the C++ library's headers.
  for (const std::string &Folder : C.Cuda.includeDirs())
    if (Folder != "/usr/include")
      Result.push_back("-isystem" + Folder);
  Result.push_back(("-idirafter" + FallbackIncludeDir).str());
  return Result;
}

} // namespace cudatidy
