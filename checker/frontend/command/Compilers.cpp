#include "frontend/command/Compilers.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace cudatidy {

CompilerKind kindOfCompiler(StringRef Program) {
  const StringRef Name = sys::path::filename(Program);
  if (Name.contains("nvcc_wrapper"))
    return CompilerKind::NvccWrapper;
  if (Name.contains("nvcc"))
    return CompilerKind::Nvcc;
  if (Name == "nvc++" || Name == "pgc++")
    return CompilerKind::Nvhpc;
  return CompilerKind::Other;
}

bool isCompiler(StringRef Program) {
  static const Regex Names(
      R"(^(.*-)?(nvcc(_wrapper)?|(nv|pg|mpi)?c\+\+|g\+\+|g?cc|CC|clang(\+\+)?|)"
      R"(mpi(cxx|cc|CC)|icp[cx])(-[0-9.]+)?$)");
  return Names.match(sys::path::filename(Program));
}

bool precedesCompiler(StringRef Word) {
  static constexpr auto Launchers = std::to_array<StringRef>(
      {"ccache", "sccache", "distcc", "icecc", "buildcache", "env", "time",
       "nice", "kokkos_launch_compiler"});
  const bool IsAssignment = Word.contains('=') && !Word.starts_with("-");
  return IsAssignment || is_contained(Launchers, sys::path::stem(Word));
}

} // namespace cudatidy
