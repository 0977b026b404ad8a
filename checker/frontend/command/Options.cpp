#include "frontend/command/Options.h"

#include "clang/Basic/Diagnostic.h"
#include "clang/Basic/TargetInfo.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/TargetParser/Host.h"

#include <array>

using namespace llvm;

namespace cudatidy {
namespace {

enum Form : uint8_t {
  Flag,   ///< `-name`
  Prefix, ///< `-name` and whatever follows it
  Value,  ///< `-name value`, `-name=value`
  Joined, ///< The same, or `-namevalue`
};

struct Row {
  StringLiteral Names; ///< Separated by spaces.
  Form Written;
  Effect Does;
  bool IsList = false;
  StringLiteral Implied = ""; ///< The value of a `Flag` or a `Prefix`.
};

// The first match wins.
constexpr auto Rows = std::to_array<Row>({
    {"-o --output-file -MF -MT -MQ -Xlinker --linker-options -Xptxas "
     "--ptxas-options -Xnvlink --nvlink-options -Xarchive --archive-options "
     "-Xcudafe -Xcicc -Xfatbin -Xcuda-ptxas -Xcuda-fatbinary -Xassembler "
     "-run-args --run-args -mllvm -include-pch -Ofc",
     Value, Effect::Skip},
    {"--define-macro", Value, Effect::Define, true},
    {"-D", Joined, Effect::Define, true},
    {"--undefine-macro", Value, Effect::Undefine, true},
    {"-U", Joined, Effect::Undefine, true},
    {"--include-path", Value, Effect::IncludeDir, true},
    {"--include-directory", Value, Effect::IncludeDir},
    {"-I", Joined, Effect::IncludeDir, true},
    {"--system-include", Value, Effect::SystemIncludeDir, true},
    {"-isystem", Joined, Effect::SystemIncludeDir, true},
    {"--pre-include --include", Value, Effect::ForcedInclude, true},
    {"-include", Joined, Effect::ForcedInclude, true},
    {"-iquote", Joined, Effect::IncludeDir},
    {"-idirafter -isysroot -imacros", Joined, Effect::KeepPath},
    {"--sysroot --gcc-toolchain --gcc-install-dir", Value, Effect::KeepPath},
    {"-std --std", Value, Effect::Standard},
    {"--x", Value, Effect::Language},
    {"-x", Joined, Effect::Language},
    {"-Xcompiler --compiler-options", Value, Effect::HostOptions, true},
    {"-Wp,", Joined, Effect::PreprocessorOptions},
    {"-optf --options-file", Value, Effect::OptionsFile, true},
    {"-ccbin --compiler-bindir", Value, Effect::HostCompiler},
    {"--cuda-path", Value, Effect::CudaPath},
    {"-arch --gpu-architecture --cuda-gpu-arch --offload-arch", Value,
     Effect::Architecture},
    {"--fallback-arch", Value, Effect::FallbackArchitecture},
    {"-gpu", Value, Effect::GpuOptions},
    {"-cuda -Mcuda", Flag, Effect::CudaMode},
    {"--host-only", Flag, Effect::HostOnly},
    {"-ptx --ptx -cubin --cubin -fatbin --fatbin -optix-ir --optix-ir -ltoir "
     "--ltoir --cuda-device-only --offload-device-only",
     Flag, Effect::DeviceOnly},
    {"-code --gpu-code", Value, Effect::Code},
    {"-gencode --generate-code", Value, Effect::GenerateCode},
    {"-rdc --relocatable-device-code", Value, Effect::Relocatable},
    {"-dc --device-c -dlto --dlink-time-opt -lto --lto -fgpu-rdc -fcuda-rdc",
     Flag, Effect::Relocatable},
    {"-dw --device-w -fno-gpu-rdc", Flag, Effect::Relocatable, false, "false"},
    {"-expt-relaxed-constexpr --expt-relaxed-constexpr", Flag,
     Effect::RelaxedConstexpr},
    {"-extended-lambda --extended-lambda -expt-extended-lambda "
     "--expt-extended-lambda",
     Flag, Effect::ExtendedLambda},
    {"-default-stream --default-stream -fgpu-default-stream", Value,
     Effect::DefaultStream},
    {"--optimize", Value, Effect::Optimize},
    {"-O", Prefix, Effect::Optimize},
    {"--c++11 --c++14 --c++17 --c++20 --c++23", Flag, Effect::Standard},
    // These set their macros alone: loops stay plain loops, and a `throw` is
    // left to the rules.
    {"-fopenmp -qopenmp -mp -mp=gpu -mp=multicore -fopenmp=libomp "
     "-fopenmp=libgomp",
     Flag, Effect::Rewrite, false, "-D_OPENMP=201511"},
    {"-noeh --no-exceptions -fno-exceptions", Flag, Effect::Rewrite, false,
     "-U__cpp_exceptions -U__EXCEPTIONS"},
    {"-fexceptions", Flag, Effect::Rewrite, false,
     "-D__cpp_exceptions=199711L -D__EXCEPTIONS"},
    {"-fno-rtti", Flag, Effect::Rewrite, false, "-U__cpp_rtti -U__GXX_RTTI"},
    {"-frtti", Flag, Effect::Rewrite, false,
     "-D__cpp_rtti=199711L -D__GXX_RTTI"},
    {"-G --device-debug", Flag, Effect::Rewrite, false, "-D__CUDACC_DEBUG__"},
    {"-ewp --extensible-whole-program", Flag, Effect::Rewrite, false,
     "-D__CUDACC_EWP__"},
    {"-fsigned-char -funsigned-char -fshort-enums -fshort-wchar -fchar8_t "
     "-fno-char8_t -fms-extensions -fno-operator-names -fno-access-control "
     "-pthread",
     Flag, Effect::Keep},
    {"-fpack-struct -ftemplate-depth= -fconstexpr-depth= -fconstexpr-steps=",
     Prefix, Effect::Keep},
    {"-march= -mavx -msse -mssse3 -mfma -mf16c -mbmi -mpopcnt -mlzcnt -maes "
     "-mpclmul -mamx",
     Prefix, Effect::Machine},
});

/// Reads \p Word as the option \p Name, taking a separate value off \p Rest.
std::optional<Option> match(const Row &R, StringRef Name, StringRef Word,
                            ArrayRef<std::string> &Rest) {
  StringRef Tail = Word;
  if (!Tail.consume_front(Name) || (R.Written == Flag && !Tail.empty()))
    return std::nullopt;
  if (R.Written == Flag || R.Written == Prefix)
    return Option{R.Does, Word, R.Implied};
  if (Tail.empty()) {
    if (Rest.empty())
      return Option{R.Does, Name, "", R.IsList, /*LacksValue=*/true};
    return Option{R.Does, Name, Rest.consume_front(), R.IsList};
  }
  if (Tail.consume_front("=") || R.Written == Joined)
    return Option{R.Does, Name, Tail, R.IsList};
  return std::nullopt;
}

} // namespace

Option takeOption(ArrayRef<std::string> &Words) {
  const StringRef Word = Words.consume_front();
  // CMake passes a forced include to Clang as `-Xclang -include -Xclang file`.
  if (Words.size() >= 2 && Word == "-include" && Words.front() == "-Xclang")
    Words.consume_front();
  for (const Row &R : Rows)
    for (const StringRef Name : split(R.Names, ' '))
      if (const std::optional<Option> Found = match(R, Name, Word, Words))
        return *Found;
  return {};
}

std::string withoutSlash(StringRef Word) {
  static constexpr std::pair<StringRef, StringRef> Spellings[] = {
      {"/D", "-D"}, {"/U", "-U"}, {"/I", "-I"}, {"/FI", "-include"}};
  for (const auto &[Theirs, Ours] : Spellings)
    if (!sys::fs::exists(Word) && Word.consume_front(Theirs))
      return (Ours + Word).str();
  return Word.str();
}

bool suitsThisMachine(StringRef Option) {
  clang::DiagnosticOptions Quiet;
  clang::DiagnosticsEngine Ignored(clang::DiagnosticIDs::create(), Quiet,
                                   new clang::IgnoringDiagConsumer);
  clang::TargetOptions Machine;
  Machine.Triple = sys::getDefaultTargetTriple();
  const IntrusiveRefCntPtr<clang::TargetInfo> Target =
      clang::TargetInfo::CreateTargetInfo(Ignored, Machine);
  if (Option.consume_front("-march="))
    return Option == "native" || Target->isValidCPUName(Option);
  return Option.consume_front("-m") && Target->isValidFeatureName(Option);
}

std::vector<std::string> splitList(StringRef List) {
  std::vector<std::string> Items(1);
  bool Quoted = false;
  for (; !List.empty(); List = List.drop_front()) {
    if (List.starts_with("\\,"))
      List = List.drop_front();
    else if (List.front() == ',' && !Quoted) {
      Items.emplace_back();
      continue;
    }
    Quoted = Quoted != (List.front() == '"');
    Items.back() += List.front();
  }
  erase(Items, "");
  return Items;
}

} // namespace cudatidy
