// Times cuda-tidy beside nvcc, clang-tidy and a bare Clang parse, in one run.
#include "Editor.h"
#include "LargeDatabase.h"
#include "Peers.h"
#include "driver/project/Database.h"
#include "frontend/SourceFiles.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Threading.h"

#include <fstream>

using namespace llvm;

namespace cudatidy::benchmark {
namespace {

cl::OptionCategory Options("Options");
cl::opt<std::string> DatabasePath(cl::Positional, cl::Required,
                                  cl::cat(Options),
                                  cl::desc("<compile_commands.json>"));
cl::opt<unsigned>
    Parallel("j", cl::Prefix, cl::cat(Options),
             cl::desc("Files at once, for every tool (default: one a core)"));
cl::opt<unsigned> Every("every", cl::init(1), cl::cat(Options),
                        cl::desc("Measure only every nth file by itself"));
cl::opt<bool> Cpu("cpu", cl::cat(Options),
                  cl::desc("Compare processor time, for a busy machine"));
cl::opt<bool> ProjectOnly("project-only", cl::cat(Options),
                          cl::desc("Leave out scaling and the editor"));

/// Short runs are repeated, and the median is taken.
constexpr unsigned Repeats = 3;

constexpr size_t LargeDatabase = 20'000;

double secondsOf(const Cost &Spent) {
  return Cpu ? Spent.CpuSeconds : Spent.Seconds;
}

class Benchmark {
public:
  Benchmark(Database Project, std::string Scratch)
      : Project(std::move(Project)), Scratch(std::move(Scratch)),
        Jobs(hardware_concurrency(Parallel).compute_thread_count()) {
    for (const Job *Unit : this->Project.entries())
      if (compilesCuda(Unit->Command))
        Entries.push_back(*Unit);
  }

  Error run() {
    if (Entries.empty())
      return createStringError("the database has no CUDA unit");
    outs() << "Seconds: nvcc, Clang parse, cuda-tidy cold, after an edit. "
              "MiB: Clang, cuda-tidy.\n";
    std::vector<Command> ClangTidy;
    for (const auto &[Index, Unit] : enumerate(Entries)) {
      Expected<Peers> Others = peersOf(Unit, Scratch);
      if (!Others)
        return Others.takeError();
      ClangTidy.push_back(Others->ClangTidy);
      if (Index % std::max(Every.getValue(), 1U) == 0)
        if (Error Failure = measureFile(Unit, *Others))
          return Failure;
    }
    outs() << '\n';
    print("one file after an edit: times faster than nvcc, median",
          median(OverNvcc));
    print("one file, empty cache: times a Clang parse, median",
          median(OverParse));
    print("  and at most", *max_element(OverParse));
    print("peak memory: times that of a Clang parse, at most",
          *max_element(OverMemory));
    measureProject(ClangTidy);
    const Job &Typical = *std::next(ByTime.begin(), ByTime.size() / 2)->second;
    measureError(Typical);
    measureDatabase(Typical);
    if (!ProjectOnly) {
      measureScaling();
      measureEditor();
    }
    return Error::success();
  }

private:
  static void print(StringRef What, double Ratio) {
    outs() << formatv("{0,8:f2}  {1}\n", Ratio, What);
  }

  void emptyCache() const {
    std::ignore = sys::fs::remove_directories(Scratch + "/cache");
  }

  [[nodiscard]] Command tidy(const Words &Arguments) const {
    const std::string Own = sys::fs::getMainExecutable(nullptr, nullptr);
    Command Result = {Scratch,
                      {sys::path::parent_path(Own).str() + "/cuda-tidy",
                       "--config={}", "--cache-dir=" + Scratch + "/cache",
                       "-j" + std::to_string(Jobs)}};
    append_range(Result.Line, Arguments);
    return Result;
  }

  static double repeated(const Command &What) {
    std::vector<double> Times(Repeats);
    for (double &Time : Times)
      Time = secondsOf(measure(What));
    return median(Times);
  }

  Error measureFile(const Job &Unit, const Peers &Others) {
    const Cost Nvcc = measure(Others.Nvcc);
    if (Nvcc.Status != 0)
      return createStringError("nvcc failed on '" + Unit.File + "'");
    const Cost Parse = measure(Others.Parses);
    emptyCache();
    const Cost Cold = measure(tidy({"-p", Project.Path, Unit.File}));
    // As after an edit, this keeps the precompiled headers and not the result.
    const double Edited = repeated(
        tidy({"-p", Project.Path, "--enable-check-profile", Unit.File}));
    ByTime[Edited] = &Unit;
    OverNvcc.push_back(secondsOf(Nvcc) / Edited);
    OverParse.push_back(secondsOf(Cold) / secondsOf(Parse));
    OverMemory.push_back(Cold.Mebibytes / Parse.Mebibytes);
    outs() << formatv(
        "{0,7:f2} {1,6:f2} {2,6:f2} {3,6:f2} {4,6:f0} {5,6:f0}  {6}{7}{8}\n",
        secondsOf(Nvcc), secondsOf(Parse), secondsOf(Cold), Edited,
        Parse.Mebibytes, Cold.Mebibytes, sys::path::filename(Unit.File),
        Parse.Status != 0 ? " (Clang has errors)" : "",
        Cold.Status > 1 ? " (not fully checked)" : "");
    outs().flush();
    return Error::success();
  }

  void measureProject(ArrayRef<Command> ClangTidy) const {
    Words Arguments = {"-p", Project.Path};
    for (const Job &Unit : Entries)
      Arguments.push_back(Unit.File);
    const double Peer = secondsOf(measure(ClangTidy, Jobs));
    emptyCache();
    const double Cold = secondsOf(measure(tidy(Arguments)));
    const double Unchanged = repeated(tidy(Arguments));
    print(formatv("all files, empty cache: times faster than clang-tidy "
                  "({0:f1} s, {1:f1} s)",
                  Cold, Peer)
              .str(),
          Peer / Cold);
    print(formatv("all files, unchanged: times faster than that ({0:f2} s)",
                  Unchanged)
              .str(),
          Cold / Unchanged);
  }

  /// Checks \p Unit after each of a few edits, which put a function with
  /// \p Body at its end. The file itself is left as it is.
  [[nodiscard]] double afterEdits(const Job &Unit, StringRef Body,
                                  const Words &Arguments) const {
    const std::string Overlay = Scratch + "/overlay.json";
    const std::string Edited = Scratch + "/edited";
    writeJson(Overlay,
              json::Object{{"version", 0},
                           {"roots", json::Array{json::Object{
                                         {"type", "file"},
                                         {"name", Unit.File},
                                         {"external-contents", Edited}}}}});
    Command Check = tidy({"--vfsoverlay=" + Overlay, Unit.File});
    Check.Folder = Unit.Command.Directory;
    append_range(Check.Line, Arguments);
    // The first two runs fill the cache.
    std::vector<double> Times;
    for (unsigned Edit = 0; Edit < 2 + (2 * Repeats); ++Edit) {
      std::ofstream(Edited)
          << sourceText(Unit.File) << "\nstatic int edited() { " << Body.str()
          << " return " << Edit << "; }\n";
      Times.push_back(secondsOf(measure(Check)));
    }
    return median({Times.begin() + 2, Times.end()});
  }

  static void printRatio(const Twine &What, const Job &Unit, double Time,
                         double Other) {
    print(formatv("{0} ({1:f3} s, {2:f3} s, {3})", What.str(), Time, Other,
                  sys::path::filename(Unit.File))
              .str(),
          Time / Other);
  }

  void measureError(const Job &Unit) const {
    const double Sound = afterEdits(Unit, "", {"-p", Project.Path});
    printRatio("one parse error: times the same without", Unit,
               afterEdits(Unit, "undeclared();", {"-p", Project.Path}), Sound);
  }

  void measureDatabase(const Job &Unit) const {
    const std::string Large =
        writeLargeDatabase(Entries, LargeDatabase, Scratch);
    Words Flags = Unit.Command.CommandLine;
    Flags.front() = "--";
    const double WithFlags = afterEdits(Unit, "", Flags);
    printRatio("a database of 20,000 entries: times the same with flags", Unit,
               afterEdits(Unit, "", {"-p", Large}), WithFlags);
  }

  /// The time for made-up files, with the precompiled headers in place.
  [[nodiscard]] double timeOf(unsigned Files, unsigned Kernels) const {
    Words Arguments = {"--enable-check-profile"};
    for (unsigned File = 0; File < Files; ++File) {
      Arguments.push_back(formatv("{0}/made{1}.cu", Scratch, File));
      std::error_code Failure;
      raw_fd_ostream Out(Arguments.back(), Failure);
      for (unsigned Kernel = 0; Kernel < Kernels; ++Kernel)
        Out << formatv(R"(__global__ void mirror{0}(float *x) {{
  __shared__ float stage[256];
  stage[threadIdx.x] = x[blockIdx.x * 256 + threadIdx.x] + {0};
  __syncthreads();
  x[blockIdx.x * 256 + threadIdx.x] = stage[255 - threadIdx.x];
}
void run{0}(float *x, int blocks) {{ mirror{0}<<<blocks, 256>>>(x); }
)",
                       Kernel);
    }
    Arguments.emplace_back("--");
    return repeated(tidy(Arguments));
  }

  void measureScaling() const {
    print("1,000 kernels in a file: times 100",
          timeOf(1, 1000) / timeOf(1, 100));
    print("40 files: times 4", timeOf(40, 10) / timeOf(4, 10));
  }

  /// Edits a file that `timeOf` has made, by turns in an editor and on the
  /// disk.
  void measureEditor() const {
    constexpr unsigned Edits = 500, WarmUp = 10;
    const std::string File = Scratch + "/made0.cu";
    const std::string Text = sourceText(File);
    Editor Client(tidy({"--lsp", "--"}));
    std::vector<double> InEditor, ByCommand;
    double MemoryAtFirst = 0;
    for (unsigned Edit = 0; Edit < WarmUp + Edits; ++Edit) {
      const auto Started = std::chrono::steady_clock::now();
      Client.type(File, formatv("{0}int typed{1};", Text, Edit).str());
      Client.diagnostics(File);
      InEditor.push_back(std::chrono::duration<double>(
                             std::chrono::steady_clock::now() - Started)
                             .count());
      std::ofstream(File) << Text << "int saved" << Edit << ";";
      ByCommand.push_back(measure(tidy({File, "--"})).Seconds);
      if (Edit == WarmUp)
        MemoryAtFirst = Client.residentMebibytes();
    }
    print(
        formatv("an edit in the editor: times the command ({0:f3} s, {1:f3} s)",
                median(InEditor), median(ByCommand))
            .str(),
        median(InEditor) / median(ByCommand));
    print(formatv("the server's memory after 500 edits: times that before "
                  "({0:f1} MiB)",
                  MemoryAtFirst)
              .str(),
          Client.residentMebibytes() / MemoryAtFirst);
  }

  Database Project;
  std::vector<Job> Entries; ///< Those that are CUDA.
  /// Those that were measured by themselves, by their time after an edit.
  std::map<double, const Job *> ByTime;
  std::string Scratch;
  unsigned Jobs;
  std::vector<double> OverNvcc, OverParse, OverMemory;
};

Error runBenchmark() {
  Expected<Database> Project = loadDatabase(realPath(DatabasePath));
  if (!Project)
    return Project.takeError();
  SmallString<128> Scratch;
  if (const std::error_code Failure =
          sys::fs::createUniqueDirectory("cuda-tidy", Scratch))
    return createStringError("cannot make a scratch folder: " +
                             Failure.message());
  Error Result = Benchmark(std::move(*Project), Scratch.str().str()).run();
  std::ignore = sys::fs::remove_directories(Scratch);
  return Result;
}

} // namespace
} // namespace cudatidy::benchmark

int main(int Count, const char **Words) {
  cl::HideUnrelatedOptions(cudatidy::benchmark::Options);
  cl::ParseCommandLineOptions(Count, Words,
                              "times cuda-tidy beside its peers\n");
  Error Failure = cudatidy::benchmark::runBenchmark();
  if (!Failure)
    return 0;
  errs() << "cuda-tidy-benchmark: " << toString(std::move(Failure)) << '\n';
  return 2;
}
