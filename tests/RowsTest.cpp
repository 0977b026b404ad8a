// The table of calls, and the keys of the configuration that add to it.
#include "evaluator/library/rows/Rows.h"
#include "evaluator/library/Summaries.h"
#include "frontend/Parse.h"
#include "support/Workspace.h"

#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "llvm/ADT/StringSet.h"

#include <gtest/gtest.h>

using namespace llvm;

namespace cudatidy::test {
namespace {

TEST(Rows, EveryScriptIsWellFormed) {
  for (const RowSet &Set : allRows()) {
    for (const Row &Each : Set.Rows)
      EXPECT_EQ(toString(checkScript(Each.Does)), "") << Each.Names.str();
    for (const Shorthand &Each : Set.Shorthands)
      EXPECT_EQ(toString(checkScript(Each.Does)), "") << Each.Name.str();
  }
}

/// Notes, for each name that functions may be listed under, whether a row fits
/// one of them.
struct Declarations : clang::DynamicRecursiveASTVisitor {
  bool VisitFunctionDecl(clang::FunctionDecl *Function) override {
    if (Function->getIdentifier())
      for (const std::string &Key : keysOf(*Function))
        Fits[Key] |= findRow(*Function, {}).has_value();
    return true;
  }

  StringMap<bool> Fits;
};

TEST(Rows, EachFitsItsHeader) {
  const Workspace Folder;
  std::string Code;
  for (const StringRef Header :
       {"cuda.h", "cublas_v2.h", "cufftXt.h", "curand.h", "cusparse.h",
        "cudnn.h", "nccl.h", "cub/cub.cuh", "thrust/sort.h", "thrust/gather.h",
        "thrust/scatter.h", "thrust/inner_product.h", "thrust/binary_search.h",
        "thrust/unique.h"})
    Code +=
        formatv("#if __has_include(<{0}>)\n#include <{0}>\n#endif\n", Header);
  Folder.write("all.cu", Code);
  Expected<Unit> Parsed =
      parseUnit({Folder.path("."),
                 Folder.path("all.cu"),
                 {"nvcc", "-std=c++17", "-c", Folder.path("all.cu")},
                 ""},
                {});
  ASSERT_TRUE(bool(Parsed)) << toString(Parsed.takeError());
  Declarations Seen;
  Seen.TraverseAST(*Parsed->host().Context);
  size_t Checked = 0;
  for (const RowSet &Set : allRows())
    for (const Row &Each : Set.Rows)
      for (const std::string &Name : expandNames(Each.Names))
        if (const auto Known = Seen.Fits.find(Name); Known != Seen.Fits.end()) {
          ++Checked;
          EXPECT_TRUE(Known->second) << Name;
        }
  EXPECT_GT(Checked, 600U);
}

class OwnRows : public testing::Test, public Workspace {};

TEST_F(OwnRows, AMistakeInTheConfigurationIsNamed) {
  write("a.cu", "__global__ void fine() {}\n");
  for (const auto &[Text, Cause] :
       std::vector<std::pair<std::string, std::string>>{
           {"Functions: [{Name: f, Does: 'reads(p'}]",
            "expected ')' at the end"},
           {"Functions: [{Name: f, Does: 'raeds(p)'}]",
            "'raeds' is not a term"},
           {"Functions: [{Name: f, Does: 'copies(p)'}]", "3 or more arguments"},
           {"Functions: [{Name: f, Does: '" + std::string(5000, '(') + "'}]",
            ""},
           {"Functions: [{Name: f}]", "'Does'"},
           {"Instantiate: ['f<int>; int x']",
            "not a name with template arguments"}}) {
    write(".cuda-tidy", Text);
    const Outcome Ran = tidy({});
    EXPECT_TRUE(Ran.Status == 2 && Ran.says(Cause)) << Ran;
  }
}

TEST_F(OwnRows, AnEntryThatMatchesNothingIsNamed) {
  write("a.cu", "void *take(int bytes);\nvoid f() { cudaFree(take(4)); }\n");
  write(".cuda-tidy",
        "Instantiate: [gone<int>]\n"
        "Functions: [{Name: take, Does: 'allocates(result, Device, size)'}]");
  const Outcome Ran = tidy({});
  EXPECT_TRUE(Ran.Status == 0 && Ran.says("instance 'gone<int>'") &&
              Ran.says("function 'take'"))
      << Ran;
  write(".cuda-tidy", tidy({"--dump-config"}).Out);
  EXPECT_TRUE(tidy({}).says("function 'take'"));
}

TEST_F(OwnRows, AnInstanceThatDoesNotCompileIsAnError) {
  write("a.cu",
        "template <int N> __global__ void k() { static_assert(N > 4); }");
  write(".cuda-tidy", "Instantiate: [k<2>]");
  const Outcome Ran = tidy({});
  EXPECT_TRUE(Ran.Status == 2 && Ran.says("static assertion")) << Ran;
}

} // namespace
} // namespace cudatidy::test
