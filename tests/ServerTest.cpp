// The language server, message by message.
#include "../benchmarks/Editor.h"
#include "support/Faults.h"
#include "support/Json.h"
#include "support/Paths.h"
#include "support/Samples.h"

#include <filesystem>

namespace cudatidy::test {
namespace {

using benchmark::Editor;
using llvm::json::Object;
using llvm::json::Value;

class Server : public CommandTest {
protected:
  Value check(const std::string &Name, const std::string &Text) {
    Client.type(path(Name), Text);
    return Client.diagnostics(path(Name));
  }

  Value askAt(llvm::StringRef Method, const std::string &Name, int Line) {
    const Value Position = Object{{"line", Line}, {"character", 0}};
    return Client.ask(
        Method,
        Object{{"textDocument", Object{{"uri", Editor::uriOf(path(Name))}}},
               {"position", Position},
               {"range", Object{{"start", Position}, {"end", Position}}}});
  }

  Editor Client{{path(""),
                 {buildPath("bin/cuda-tidy"), "--lsp", "--stdio",
                  "--cache-dir=" + buildPath("test-cache/cuda-tidy")}}};
  const Value None = llvm::json::Array();
};

TEST_F(Server, ChecksUnsavedTextAndCountsInUtf16) {
  write("é a.cu", Correct);
  const Value Found = check("é a.cu", Fixable);
  EXPECT_EQ(at(Found, "0/code"), "cuda-memcpy-direction");
  EXPECT_EQ(at(Found, "0/range/start"), R"({"character":7,"line":3})");
  EXPECT_EQ(at(Found, "0/relatedInformation/0/location/uri"),
            Editor::uriOf(path("é a.cu")));
  EXPECT_TRUE(at(Found, "0/codeDescription/href")
                  .ends_with("/rules/cuda-memcpy-direction.md"));
  EXPECT_EQ(check("é a.cu", Correct), None);
}

TEST_F(Server, OffersTheFixAndTheSuppression) {
  check("new.cu", Fixable);
  const Value Actions = askAt("textDocument/codeAction", "new.cu", 3);
  EXPECT_EQ(at(Actions, "result/0/title"),
            "Change to 'cudaMemcpyDeviceToHost'");
  EXPECT_NE(at(Actions, "result/0/edit").find(R"("start":{"character":35,)"),
            std::string::npos);
  const std::string Comment = " // NOLINT(cuda-memcpy-direction)";
  EXPECT_NE(at(Actions, "result/1/edit").find(Comment), std::string::npos);
  EXPECT_EQ(at(askAt("textDocument/codeAction", "new.cu", 0), "result"), "[]");
  std::string Silenced = Fixable;
  EXPECT_EQ(
      check("new.cu", Silenced.insert(Silenced.find("Device);") + 8, Comment)),
      None);
}

TEST_F(Server, OpensAPictureAndAReproducer) {
  check("a.cu", Race);
  const Value Actions = askAt("textDocument/codeAction", "a.cu", 6);
  for (const auto &[Action, Start] :
       {std::pair("result/1/command", "<!doctype html>"),
        {"result/2/command", "// A reproducer"}}) {
    Client.ask("workspace/executeCommand", parsed(at(Actions, Action)));
    const Value Request = Client.receive();
    EXPECT_EQ(at(Request, "method"), "window/showDocument");
    const std::filesystem::path File =
        at(Request, "params/uri").substr(strlen("file://"));
    const std::string Text = readFile(File);
    ASSERT_TRUE(Text.starts_with(Start));
    EXPECT_NE(Text.find("reads 'stage[63]'"), std::string::npos);
    std::filesystem::remove(File);
    std::filesystem::remove(File.parent_path());
  }
}

TEST_F(Server, HoverGivesTheKernelsRow) {
  check("a.cu", Correct + "\nvoid run(int *p) { fine<<<4, 96>>>(p); }\n");
  for (const int Line : {0, 2})
    EXPECT_NE(
        at(askAt("textDocument/hover", "a.cu", Line), "result/contents/value")
            .find("Block            96\n"),
        std::string::npos);
  EXPECT_EQ(at(askAt("textDocument/hover", "a.cu", 1), "result"), "null");
}

TEST_F(Server, AnUnsavedHeaderReachesItsIncluders) {
  write("size.h", "#define SIZE 4\n");
  write("a.cu", "#include \"size.h\"\nstruct S { char b[SIZE]; };\n"
                "__global__ void k(S) {}\n");
  EXPECT_EQ(check("a.cu", read("a.cu")), None);
  EXPECT_EQ(at(check("size.h", "#define SIZE 40000\n"), "0"), "<missing>");
  while (at(Client.diagnostics(path("a.cu")), "0/code") !=
         "cuda-kernel-param-size")
    ASSERT_EQ(at(askAt("nothing", "a.cu", 0), "error/code"), "-32601");
}

TEST_F(Server, OnlyTheLatestTextIsAnswered) {
  // This text would never be done with.
  Client.type(path("a.cu"), "#include __FILE__\n#include __FILE__\n");
  EXPECT_EQ(at(check("a.cu", faulty()), "0/code"), "cuda-kernel-param-size");
}

TEST_F(Server, SurvivesHalfTypedCodeCrashesAndBadMessages) {
  const Value Broken = check("a.cu", faulty() + "\nvoid f() { int x = ; }\n");
  EXPECT_EQ(at(Broken, "0/code"), "cuda-kernel-param-size");
  EXPECT_EQ(at(Broken, "1/message"),
            "not fully checked, because of 1 parse error");
  EXPECT_EQ(at(Broken, "2"), "<missing>");
  EXPECT_TRUE(at(check("a.cu", "#pragma clang __debug crash\n"), "0/message")
                  .starts_with("not checked: the check crashed"));
  Client.sendRaw("{\"half");
  EXPECT_EQ(at(Client.receive(), "error/code"), "-32700");
  Client.tell("textDocument/didChange", 7);
  EXPECT_EQ(check("a.cu", Correct), None);
  EXPECT_EQ(at(Client.ask("shutdown", nullptr), "result"), "null");
}

TEST_F(Server, TakesAUriWithoutAnAuthority) {
  const std::string Uri = "file:" + path("a.cu");
  Client.tell(
      "textDocument/didOpen",
      Object{{"textDocument",
              Object{{"uri", Uri}, {"version", 1}, {"text", faulty()}}}});
  const Value Published = Client.receive();
  EXPECT_EQ(at(Published, "params/uri"), Uri);
  EXPECT_EQ(at(Published, "params/diagnostics/0/code"),
            "cuda-kernel-param-size");
}

TEST_F(Server, AGapIsAHint) {
  const Value Found = check("a.cu", WithGap);
  EXPECT_EQ(at(Found, "0/severity"), "4");
  EXPECT_EQ(at(Found, "0/code"), "opaque-call");
  EXPECT_EQ(at(Found, "0/range/start/line"), "4");
  EXPECT_EQ(check("a.cu", Correct), None);
}

TEST_F(Server, LeavesPlainCppAlone) {
  EXPECT_EQ(check("a.cpp", "#include <absent.h>\n"), None);
}

} // namespace
} // namespace cudatidy::test
