// The engine, which runs one schedule, against an interpreter that runs them
// all: it must report exactly the pipelines that can go wrong, and show none of
// those safe.
#include "engine/Ring.h"
#include "engine/Checked.h"
#include "proof/Proof.h"
#include "support/Seed.h"

#include <gtest/gtest.h>

namespace cudatidy::test {
namespace {

struct Sample {
  std::string Text, Mishap;
};

bool isReported(const KernelRun &Run) {
  // The interpreter does not know what the slots hold.
  return llvm::any_of(Run.explored().Faults, [](const Fault &F) {
    return !isOnlyPossible(F.Assumes) && F.Is != Fault::Kind::Uninitialised;
  });
}

bool isShownSafe(const KernelRun &Run) {
  const OpenQuestions Open = prove(Run);
  return llvm::none_of(Run.Shape.Accesses, [&](const Access *A) {
    return isShared(*A) && A->Target->Name == "slot" && Open.contains(A);
  });
}

TEST(Engine, AgreesWithEveryInterleaving) {
  constexpr unsigned Kernels = 1000;
  std::mt19937 Random(seed());
  std::map<std::string, Sample> Samples;
  std::string Source;
  for (unsigned I = 0; I < Kernels; ++I) {
    const std::string Name = "k" + std::to_string(I);
    const int Mistakes = I % 4;
    const Ring Pipeline = Ring::random(Random, Mistakes);
    const Sample &Own =
        Samples[Name] = {Pipeline.text(Name), findMishap(Pipeline)};
    EXPECT_TRUE(Mistakes > 0 || Own.Mishap.empty()) << Own.Mishap << " in\n"
                                                    << Own.Text;
    Source += Own.Text;
  }
  unsigned Faulty = 0, Right = 0, Safe = 0;
  forEachKernel(Source, [&](const KernelRun &Run) {
    const Sample &Own = Samples.at(Run.Code.Kernel->getNameAsString());
    SCOPED_TRACE("with " + (Own.Mishap.empty() ? "no mishap" : Own.Mishap) +
                 ":\n" + Own.Text);
    EXPECT_EQ(isReported(Run), !Own.Mishap.empty());
    const bool IsSafe = isShownSafe(Run);
    EXPECT_FALSE(IsSafe && !Own.Mishap.empty());
    ++(Own.Mishap.empty() ? Right : Faulty);
    Safe += IsSafe ? 1 : 0;
  });
  EXPECT_EQ(Faulty + Right, Kernels);
  EXPECT_GT(std::min(Faulty, Right), Kernels / 4);
  EXPECT_GE(Safe * 10, Right * 8) << Right << " are right";
}

} // namespace
} // namespace cudatidy::test
