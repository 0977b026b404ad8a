// Ctrl-C, SIGTERM, and a crash of the main process.
#include "support/Paths.h"
#include "support/Samples.h"

#include "llvm/Support/FormatVariadic.h"

namespace cudatidy::test {
namespace {

class Signals : public CommandTest {
protected:
  Signals() {
    // The cache answers for a.cu before any worker is waited for.
    write("a.cu", faulty());
    expectErrors(tidy({}), {"a.cu:1"});
    std::string Endless = "constexpr int f() { for (;;) {} }\n";
    for (int I = 0; I < 100000; ++I)
      Endless += llvm::formatv("constexpr int x{0} = f();\n", I);
    write("slow.cu", Endless);
    write("slower.cu", Endless);
    write("base.json", "{}");
  }

  /// Runs \p Kill once there is a worker. `cat` ends only when every process
  /// has let go of its input, so no worker can be left over.
  [[nodiscard]] Outcome stoppedBy(const std::string &Kill) const {
    return run({"bash", "-c",
                R"({ setsid "$0" -j3 --write-baseline=base.json &
until grep -qsx "PPid:.$!" /proc/[0-9]*/status; do sleep 0.05; done
)" + Kill + R"(
wait $!; echo "status $?"; } 3>&1 | cat)",
                buildPath("bin/cuda-tidy")});
  }
};

TEST_F(Signals, AnInterruptPrintsWhatIsKnownAndWritesNothing) {
  // A terminal signals the whole group.
  for (const auto &[Kill, Status] : std::map<std::string, std::string>{
           {"kill -INT -- -$!", "130"}, {"kill -TERM $!", "143"}}) {
    const Outcome Ran = stoppedBy(Kill);
    EXPECT_TRUE(Ran.Out.ends_with("status " + Status + "\n")) << Ran;
    EXPECT_EQ(Ran.places(), Strings{"a.cu:1"});
    EXPECT_TRUE(
        Ran.says("slow.cu: error: not checked: the run was interrupted\n"
                 "slow.cu: note: the same for 1 more file: slower.cu"))
        << Ran;
    EXPECT_EQ(read("base.json"), "{}");
    EXPECT_EQ(run({"ls"}).Out, "a.cu\nbase.json\nslow.cu\nslower.cu\n");
  }
}

TEST_F(Signals, ACrashSaysWhatWasBeingDone) {
  for (const std::string Signal : {"SEGV", "ABRT"}) {
    const Outcome Ran = stoppedBy("kill -" + Signal + " $!");
    EXPECT_EQ(Ran.Out, "status 2\n");
    EXPECT_TRUE(Ran.says("cuda-tidy: error: the check crashed (")) << Ran;
    EXPECT_TRUE(Ran.says(") while handing the units to workers\n")) << Ran;
  }
}

} // namespace
} // namespace cudatidy::test
