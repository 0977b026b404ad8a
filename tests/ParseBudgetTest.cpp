// Files that would take Clang minutes are refused, and large ones are not.
#include "support/Samples.h"

#include "llvm/Support/FormatVariadic.h"

namespace cudatidy::test {
namespace {

using ParseLimits = CommandTest;

std::string repeated(const std::string &Text, unsigned Times) {
  std::string All;
  for (unsigned I = 0; I < Times; ++I)
    All += Text;
  return All;
}

std::string kernelWith(const std::string &Body) {
  return "__global__ void k(int *out, int n) { " + Body + " }\n";
}

/// `M<Levels>` stands for 2 to that power times \p Leaf.
std::string doubling(const std::string &Leaf, unsigned Levels) {
  std::string Text = "#define M0 " + Leaf + "\n";
  for (unsigned I = 0; I < Levels; ++I)
    Text += llvm::formatv("#define M{0} M{1} M{1}\n", I + 1, I);
  return Text;
}

TEST_F(ParseLimits, ALongChainIsRefused) {
  for (const char *Link : {"n + ", "int{1} * "}) {
    write("a.cu", kernelWith(repeated(Link, 200'000) + "n;"));
    expectRefused(tidy({"a.cu"}), "more than 50,000 arithmetic operators");
  }
  for (const char *Link : {"n && ", "if (n) ; else "}) {
    write("a.cu", kernelWith(repeated(Link, 200'000) + "n;"));
    expectRefused(tidy({"a.cu"}), "more than 10,000 operators or branches");
  }
}

TEST_F(ParseLimits, ManyShortChainsAreNot) {
  write("a.cu",
        "int table[] = {" + repeated("-1 + 2, ", 20'000) + "};\n" +
            "void f(int n) {" + repeated("if (n) { ++n; }", 11'000) + "}\n" +
            kernelWith("*out = " + repeated("out[1] * n + ", 12'000) + "n;"));
  expectClean(tidy({"a.cu"}));
}

TEST_F(ParseLimits, AMacroBombIsRefused) {
  for (const char *Use : {"void f() { M40 }", "#if M40 1\n#endif",
                          "#define SAME(x) x\nSAME(M40)"}) {
    write("a.cu", doubling("", 40) + Use);
    expectRefused(tidy({"a.cu"}), "more than 5 million tokens");
  }
}

TEST_F(ParseLimits, ATokenThatKeepsDoublingIsRefused) {
  write("a.cu", "#define PASTE(a, b) a##b\n#define TWICE(x) PASTE(x, x)\nint " +
                    repeated("TWICE(", 40) + "x" + repeated(")", 40) + ";");
  expectRefused(tidy({"a.cu"}), "a token of more than 256 KiB");
  write("data.cu", "#define DATA \"" + repeated("x", 300'000) +
                       "\"\nconst char *data = DATA;");
  expectClean(tidy({"data.cu"}));
}

TEST_F(ParseLimits, AnIncludeBombIsRefused) {
  write("a.cu", "#if __INCLUDE_LEVEL__ < 40\n" +
                    repeated("#include \"a.cu\"\n", 2) + "#endif\n");
  expectRefused(tidy({"a.cu"}), "more than 250,000 times");
}

} // namespace
} // namespace cudatidy::test
