// The rarer flags of clang-tidy.
#include "support/Json.h"
#include "support/Samples.h"

namespace cudatidy::test {
namespace {

using ClangTidyFlags = CommandTest;

TEST_F(ClangTidyFlags, ThoseWithoutAMeaningSaySo) {
  write("a.cu", faulty());
  for (const std::string Flag :
       {"--system-headers", "--load=x.so", "--experimental-custom-checks",
        "--enable-module-headers-parsing"}) {
    const Outcome Ran = tidy({Flag});
    expectErrors(Ran, {"a.cu:1"});
    EXPECT_TRUE(Ran.says("has no effect")) << Ran;
  }
  EXPECT_FALSE(tidy({"--system-headers=false"}).says("has no effect"));
  EXPECT_EQ(tidy({"--help-list"}).Status, 0);
}

TEST_F(ClangTidyFlags, NoChecksAndRemovedArguments) {
  write("a.cu", "#if ON\n" + faulty() + "\n#endif\n");
  expectErrors(tidy({"a.cu", "--", "-DON"}), {"a.cu:2"});
  expectClean(tidy({"--removed-arg=-DON", "a.cu", "--", "-DON"}));
  expectClean(tidy({"--checks=-*", "--allow-no-checks", "a.cu", "--", "-DON"}));
}

TEST_F(ClangTidyFlags, ExplainConfigNamesTheLastToTurnARuleOn) {
  write(".cuda-tidy", "Checks: -*,cuda-device-vla,cuda-warp-mask\n");
  EXPECT_EQ(tidy({"--explain-config", "--checks=cuda-warp-*"}).Out,
            "'cuda-device-vla' is enabled in the " + path(".cuda-tidy") +
                ".\n'cuda-warp-mask' is enabled in the command-line option "
                "'-checks'.\n");
}

TEST_F(ClangTidyFlags, OnlyFixedLinesAreFormatted) {
  auto Around = [](const std::string &Line) {
    return "int  x;\nvoid f(float *device) {\n  float host[1];\n"
           "  cudaMalloc(&device, 4);\n" +
           Line + "\n  cudaFree(device);\n}\n";
  };
  for (const std::string Flag : {"--fix-errors", "--fix-notes"}) {
    write("a.cu", Around("cudaMemcpy(host,device,4,cudaMemcpyHostToDevice);"));
    EXPECT_EQ(tidy({Flag, "--format-style=llvm"}).Status, 1);
    EXPECT_EQ(read("a.cu"),
              Around("  cudaMemcpy(host, device, 4, cudaMemcpyDeviceToHost);"));
  }
  write("a.cu", Fixable);
  expectRefused(tidy({"--fix", "--format-style=nobody"}), "style");
  EXPECT_EQ(read("a.cu"), Fixable);
}

TEST_F(ClangTidyFlags, ProfilesAreStoredAsJson) {
  write("a.cu", Correct);
  expectClean(tidy({"--enable-check-profile", "--store-check-profile=p"}));
  const llvm::json::Value Stored =
      parsed(run({"sh", "-c", "cat p/*-a.cu.json"}).Out);
  EXPECT_EQ(at(Stored, "file"), path("a.cu"));
  EXPECT_NE(at(Stored, "profile/time.cuda-tidy.parsing.wall"), "<missing>");
}

TEST_F(ClangTidyFlags, AnOverlayReplacesAFileAndIsNeverFixedIntoIt) {
  write("a.cu", Correct);
  write("other.txt", Fixable);
  write("o.yaml", "{version: 0, roots: [{type: file, name: '" + path("a.cu") +
                      "', external-contents: '" + path("other.txt") + "'}]}");
  expectErrors(tidy({"--vfsoverlay=o.yaml"}), {"a.cu:4"});
  expectRefused(tidy({"--vfsoverlay=o.yaml", "--fix"}), "no fix was made");
  EXPECT_EQ(read("a.cu"), Correct);
  expectRefused(tidy({"--vfsoverlay=a.cu"}), "is not an overlay");
}

} // namespace
} // namespace cudatidy::test
