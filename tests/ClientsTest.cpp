// The integrations under their real clients. scripts/test-clients installs
// those and runs these tests; CTest leaves them out.
#include "driver/project/Database.h"
#include "support/Faults.h"
#include "support/Paths.h"
#include "support/Samples.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Process.h"

namespace cudatidy::test {
namespace {

class Client : public CommandTest {
protected:
  void succeed(const Strings &Command, llvm::StringRef In = ".") const {
    const Outcome Ran = run(Command, In);
    ASSERT_EQ(Ran.Status, 0) << Ran;
  }

  /// \p Command with the built program on PATH, and with Git set up.
  [[nodiscard]] Strings asUser(const Strings &Command,
                               bool Installed = true) const {
    write("gitconfig", "[user]\nname = test\nemail = test@example.invalid\n");
    Strings Words = {"env", "GIT_CONFIG_GLOBAL=" + path("gitconfig"),
                     "PRE_COMMIT_HOME=" + path("hooks"),
                     "PATH=" + (Installed ? buildPath("bin:") : "") +
                         llvm::sys::Process::GetEnv("PATH").value_or("")};
    llvm::append_range(Words, Command);
    return Words;
  }

  /// A repository `project` whose hook comes from a Git URL of \p Parts.
  void setUpHook(const Strings &Parts) const {
    succeed({"git", "init", "-q", "tool"});
    Strings Copy = {"env",
                    "-C",
                    sourcePath(""),
                    "cp",
                    "-r",
                    "--parents",
                    "-t",
                    path("tool"),
                    ".pre-commit-hooks.yaml",
                    "integrations/pre-commit"};
    llvm::append_range(Copy, Parts);
    succeed(Copy);
    succeed(
        asUser({"sh", "-c", "git add -A && git commit -m tool && git tag v0"}),
        "tool");
    write("project/.pre-commit-config.yaml",
          "repos:\n- repo: file://" + path("tool") +
              "\n  rev: v0\n  hooks:\n  - id: cuda-tidy\n");
    succeed({"git", "init", "-q"}, "project");
    succeed(asUser({"pre-commit", "install"}), "project");
  }

  [[nodiscard]] Outcome commit(bool Installed = true) const {
    return run(
        asUser({"sh", "-c", "git add -A && git commit -m change"}, Installed),
        "project");
  }

  static void expectStopped(const Outcome &Ran, llvm::StringRef Cause) {
    EXPECT_NE(Ran.Status, 0) << Ran;
    EXPECT_TRUE(Ran.says(Cause)) << Ran;
  }

  /// The file in build/packages whose name ends in \p Suffix.
  static std::string package(llvm::StringRef Suffix) {
    for (const std::string &Path : listFolder(buildPath("packages")))
      if (Path.ends_with(Suffix))
        return Path;
    return "missing" + Suffix.str();
  }

  /// Runs \p Program on a fault, with the checkout hidden under an empty
  /// folder.
  void expectStandsAlone(const Strings &Program) const {
    write("a.cu", faulty());
    Strings Words = {"unshare",
                     "-rm",
                     "sh",
                     "-c",
                     R"(mount -t tmpfs none "$0" && exec "$@" --no-cache a.cu)",
                     sourcePath("")};
    llvm::append_range(Words, Program);
    expectErrors(run(Words), {"a.cu:1"});
  }

  /// Checks a file with the program under \p Prefix, and looks at what it loads
  /// and reads. The system's libraries are put in its way.
  void expectBringsItsLibraries(const std::string &Prefix) const {
    write("a.cu", Race);
    const Outcome Ran = run(
        {"env", "LD_DEBUG=libs", "LD_LIBRARY_PATH=/usr/lib/x86_64-linux-gnu",
         Prefix + "/bin/cuda-tidy", "--no-cache", "--depfile=a.d",
         "--cuda-path=" + cudaHeaders(), "a.cu"});
    expectErrors(Ran, {"a.cu:7"});
    Strings Loaded;
    for (const llvm::StringRef Line : llvm::split(Ran.Err, '\n'))
      if (const llvm::StringRef Path = Line.split("calling init: ").second;
          Path.contains("z3") || Path.contains("LLVM") ||
          Path.contains("clang"))
        Loaded.push_back(realPath(Path));
    EXPECT_EQ(Loaded,
              Strings{realPath(path(Prefix + "/lib/cuda-tidy/libz3.so.4"))});
    EXPECT_NE(read("a.d").find("/lib/cuda-tidy/clang/"), std::string::npos);
    EXPECT_EQ(read("a.d").find("/llvm-"), std::string::npos);
  }
};

using Optional = Client;

TEST_F(Client, PreCommitStopsACommitUntilTheFaultIsFixed) {
  setUpHook({});
  write("project/size.h", "#define SIZE 40000\n");
  write("project/src/a.cu",
        "#include \"../size.h\"\nstruct S { char b[SIZE]; };\n"
        "__global__ void k(S) {}\n");
  expectStopped(commit(), "[cuda-kernel-param-size]");
  write("project/size.h", "#define SIZE 4\n");
  EXPECT_EQ(commit().Status, 0);
  write("project/size.h", "#define SIZE 50000\n");
  expectStopped(commit(), "src/a.cu:3");

  write("project/size.h", "#define SIZE 8\n");
  write("project/.cuda-tidy", "Checks: cuda-unchecked-error\n");
  write("project/b.cu", Unchecked);
  expectStopped(commit(), "[cuda-unchecked-error,-warnings-as-errors]");
  write("project/b.cu", "void f() { broken; }\n");
  expectStopped(commit(), "b.cu: error: not fully checked");
  write("project/.pre-commit-config.yaml",
        read("project/.pre-commit-config.yaml") +
            "    args: [--allow-unchecked]\n");
  const Outcome Allowed = commit();
  EXPECT_EQ(Allowed.Status, 0) << Allowed;
  EXPECT_TRUE(Allowed.says("b.cu: error: not fully checked")) << Allowed;
}

TEST_F(Client, PipInstallsAWheelThatStandsAlone) {
  uint64_t Bytes = 0;
  ASSERT_FALSE(llvm::sys::fs::file_size(package(".whl"), Bytes));
  EXPECT_LT(Bytes, 100'000'000U);
  succeed({"/usr/bin/python3", "-m", "venv", "new env"});
  succeed({"new env/bin/pip", "install", "--no-index", package(".whl")});
  expectBringsItsLibraries("new env");

  succeed({"mkdir", "tarball"});
  succeed({"tar", "-xf", package(".tar.gz"), "--strip-components=1"},
          "tarball");
  expectBringsItsLibraries("tarball");
  for (const std::string Part : {"bin/cuda-tidy", "lib/cuda-tidy", "share"})
    succeed({"diff", "-r", "tarball/" + Part, "new env/" + Part});
  EXPECT_NE(
      read("tarball/share/doc/cuda-tidy/licenses/libz3-dev").find("Microsoft"),
      std::string::npos);

  succeed({"new env/bin/pip", "uninstall", "--yes", "cuda-tidy"});
  EXPECT_FALSE(llvm::sys::fs::exists(path("new env/lib/cuda-tidy")));
}

TEST_F(Client, PreCommitInstallsAWheelOnce) {
  setUpHook({});
  const std::string Config = read("project/.pre-commit-config.yaml");
  auto CommitWith = [&](const std::string &Wheel) {
    write("project/.pre-commit-config.yaml",
          Config + "    args: ['--wheel=" + Wheel +
              "', '--cuda-path=" + cudaHeaders() + "']\n");
    return commit(/*Installed=*/false);
  };
  write("project/a.cu", faulty());
  expectStopped(CommitWith("./cuda_tidy-0-py3-none-any.whl"), "No such file");
  const Outcome First = CommitWith(package(".whl"));
  expectStopped(First, "[cuda-kernel-param-size]");
  EXPECT_TRUE(First.says("installed once")) << First;
  write("project/a.cu", Correct);
  const Outcome Second = CommitWith(package(".whl"));
  EXPECT_TRUE(Second.Status == 0 && !Second.says("installed once")) << Second;
}

TEST_F(Client, NeovimShowsAFindingAndAppliesItsFix) {
  const std::string Manual = readFile(sourcePath("docs/integrations.md"));
  write("a.cu", Correct);
  write("edit.txt", Fixable);
  write(
      "test.lua",
      llvm::StringRef(Manual).split("```lua").second.split("```").first.str() +
          R"(
local function await(what, holds) assert(vim.wait(120000, holds), what) end
vim.cmd('filetype on | edit a.cu')
vim.api.nvim_buf_set_lines(0, 0, -1, true, vim.fn.readfile('edit.txt'))
await('no finding', function() return #vim.diagnostic.get(0) == 1 end)
local found = vim.diagnostic.get(0)[1]
local line = vim.fn.getline(found.lnum + 1)
io.write(found.code, ' at ', line:sub(found.col + 1, found.col + 10), '\n')
vim.api.nvim_win_set_cursor(0, {found.lnum + 1, found.col})
vim.lsp.buf.code_action({apply = true, filter = function(a) return a.isPreferred end})
await('not cleared', function()
  return vim.fn.getline(found.lnum + 1) ~= line and #vim.diagnostic.get(0) == 0
end)
io.write(vim.fn.getline(found.lnum + 1), '\n')
)");
  const Outcome Ran = run(asUser({"XDG_STATE_HOME=" + path("state"), "nvim",
                                  "--clean", "--headless", "-l", "test.lua"}));
  EXPECT_EQ(Ran.Out,
            "cuda-memcpy-direction at cudaMemcpy\n"
            "/*😀*/ cudaMemcpy(host, device, 4, cudaMemcpyDeviceToHost);\n")
      << Ran;
  EXPECT_EQ(read("a.cu"), Correct);
}

TEST_F(Client, ChromiumFiltersTheReportAndDrawsItsPictures) {
  write("overrun.cu", Overrun);
  write("race.cu", Race);
  write("deadlock.cu", Deadlock);
  write("wait.cu", MissingWait);
  std::string Many = "struct Big { char bytes[40000]; };\n";
  for (int I = 0; I < 2000; ++I)
    Many += "__global__ void k" + std::to_string(I) +
            "(Big) {} // </script><img src=x>\n";
  write("<img src=x onerror=alert(1)>.cu", Many);
  write("report.html", tidy({"--format=html", ".", "--", "-arch=sm_90"}).Out);
  succeed({"npm", "--prefix", sourcePath("integrations/vscode"), "run",
           "test-report", "--", path("report.html")});
}

TEST_F(Client, TheValidatorAcceptsTheSarif) {
  const std::string Tool = sourcePath("integrations/vscode/node_modules/");
  write("a b.cu", Fixable + readFile(sourcePath("examples/reduce.cu")) +
                      "void broken() { {x}; }\n");
  const std::string Log = tidy({"--format=sarif"}).Out;
  auto Validate = [&](const std::string &Text) {
    write("log.sarif", Text);
    return run({"env", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1",
                Tool + "@microsoft/sarif-multitool-linux/Sarif.Multitool",
                "validate", "log.sarif", "--level", "Error", "--rule-kind",
                "Sarif;Gh"})
        .Out;
  };
  const std::string Verdict = Validate(Log);
  EXPECT_NE(Verdict.find("Analysis completed successfully"), std::string::npos)
      << Verdict;
  EXPECT_EQ(Verdict.find(": error "), std::string::npos) << Verdict;
  std::string Wrong = Log;
  Wrong.replace(Wrong.find("\"startLine\""), 11, "\"firstLine\"");
  EXPECT_NE(Validate(Wrong).find(": error "), std::string::npos);
}

TEST_F(Optional, VsCodeShowsAFindingAndAppliesItsFix) {
  succeed({"npm", "--prefix", sourcePath("integrations/vscode"), "test", "--",
           package(".vsix"), buildPath("bin/cuda-tidy"), path("code"),
           buildPath("vscode.png")});
}

TEST_F(Optional, PackageForDebianStandsAlone) {
  succeed({"apt-get", "install", "--simulate", package(".deb")});
  succeed({"dpkg-deb", "--extract", package(".deb"), "root"});
  expectStandsAlone({path("root/usr/bin/cuda-tidy")});
}

TEST_F(Optional, PackageForCondaBringsTheCudaHeaders) {
  succeed({"rattler-build", "publish", package(".conda"), "--to",
           "file://" + path("channel")});
  succeed({"micromamba", "create", "-qy", "-p", path("env"),
           "--override-channels", "-c", "file://" + path("channel"), "-c",
           "conda-forge", "cuda-tidy"});
  expectStandsAlone(
      {"env", "CUDA_TIDY_IGNORE_INSTALLED_CUDA=1", path("env/bin/cuda-tidy")});
}

TEST_F(Optional, PackageFromAGitUrlIsBuiltOnceByTheHook) {
  setUpHook({"CMakeLists.txt", "LICENSE", "benchmarks", "checker", "cmake",
             "docs", "integrations/cmake", "integrations/wheel", "rules",
             "scripts", "tools"});
  write("project/a.cu", faulty());
  const Outcome First = commit(/*Installed=*/false);
  expectStopped(First, "[cuda-kernel-param-size]");
  EXPECT_TRUE(First.says("built once")) << First;
  succeed({"rm", "-r", "-f", "tool"});
  write("project/a.cu", Correct);
  const Outcome Second = commit(/*Installed=*/false);
  EXPECT_TRUE(Second.Status == 0 && !Second.says("built once")) << Second;
  expectStandsAlone(
      {"sh", "-c", R"(exec hooks/*/build/bin/cuda-tidy "$@")", "-"});
}

} // namespace
} // namespace cudatidy::test
