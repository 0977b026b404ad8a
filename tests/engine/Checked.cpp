#include "engine/Checked.h"

#include "driver/Analysis.h"
#include "findings/Rule.h"
#include "frontend/Parse.h"
#include "support/Paths.h"
#include "support/Workspace.h"

#include <gtest/gtest.h>

namespace cudatidy::test {
namespace {

using Visitor = llvm::function_ref<void(const KernelRun &)>;

class Relay : public Rule {
public:
  explicit Relay(Visitor Visit) : Rule({}), Visit(Visit) {}

  void checkKernel(const KernelRun &Run, Reporter & /*Report*/) const override {
    Visit(Run);
  }

private:
  Visitor Visit;
};

} // namespace

void forEachKernel(const std::string &Source, Visitor Visit) {
  const Workspace Here;
  Here.write("a.cu", Source);
  llvm::Expected<Unit> Parsed =
      parseUnit({Here.path(""), "a.cu", {"nvcc", "-arch=sm_90"}, ""},
                {.CacheDir = buildPath("test-cache")});
  ASSERT_TRUE(bool(Parsed)) << toString(Parsed.takeError());
  const Relay Each(Visit);
  ASSERT_TRUE(analyse(*Parsed, {&Each}, {}).Unexplained.empty());
}

} // namespace cudatidy::test
