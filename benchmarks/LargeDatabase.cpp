#include "LargeDatabase.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

#include <fstream>

using namespace llvm;

namespace cudatidy::benchmark {
namespace {

constexpr size_t FilesInFolder = 100, KernelsInFile = 4;

std::string madeUpText(size_t File) {
  std::string Text;
  for (size_t Kernel = 0; Kernel < KernelsInFile; ++Kernel)
    Text += formatv(R"(__global__ void scale{0}_{1}(float *x, int n) {{
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] *= {1};
}
void launch{2}_{1}(float *x, int n);
void launch{0}_{1}(float *x, int n) {{
  scale{0}_{1}<<<(n + 255) / 256, 256>>>(x, n);
  launch{2}_{1}(x, n / 2);
}
)",
                    File, Kernel, File + 1);
  return Text;
}

} // namespace

void writeJson(const std::string &Path, const json::Value &Value) {
  std::ofstream(Path) << formatv("{0:2}\n", Value).str();
}

std::string writeLargeDatabase(ArrayRef<Job> Real, size_t Size,
                               const std::string &Folder) {
  json::Array Entries;
  for (const Job &Unit : Real)
    Entries.push_back(
        json::Object{{"directory", Unit.Command.Directory},
                     {"file", Unit.File},
                     {"arguments", json::Array(Unit.Command.CommandLine)}});
  for (size_t I = Real.size(); I < Size; ++I) {
    const std::string Part = Folder + "/tree/part" + utostr(I / FilesInFolder);
    const std::string File = Part + "/unit" + utostr(I) + ".cu";
    std::ignore = sys::fs::create_directories(Part);
    std::ofstream(File) << madeUpText(I);
    Entries.push_back(json::Object{
        {"directory", Part},
        {"file", File},
        {"command",
         formatv("nvcc -forward-unknown-to-host-compiler -DPART={0} -DNDEBUG "
                 "-I{1} -I{2}/include -O3 -std=c++17 -gencode "
                 "arch=compute_80,code=sm_80 -Xcompiler=-fPIC -x cu -c {3} -o "
                 "{3}.o",
                 I / FilesInFolder, Part, Folder, File)
             .str()}});
  }
  const std::string Path = Folder + "/large.json";
  writeJson(Path, std::move(Entries));
  return Path;
}

} // namespace cudatidy::benchmark
