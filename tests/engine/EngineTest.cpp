// The engine against a plain interpreter, on random kernels: every witness must
// really fail, and nothing that is shown safe may.
#include "driver/Analysis.h"
#include "engine/Program.h"
#include "findings/Reporter.h"
#include "findings/Rule.h"
#include "frontend/Parse.h"
#include "proof/Proof.h"
#include "support/Paths.h"
#include "support/Seed.h"
#include "support/Workspace.h"

#include <gtest/gtest.h>

namespace cudatidy::test {
namespace {

constexpr int ElementBytes = sizeof(int);

/// What really happens in one program.
class Truth {
public:
  explicit Truth(const Program &P) {
    for (const Touch &T : interpret(P))
      ByElement[{T.At->Shared, T.Element}].push_back(T);
    for (const std::vector<Touch> &Same : llvm::make_second_range(ByElement))
      for (const Touch &T : Same)
        if (!FaultyLines.contains(T.At->Line) &&
            (!T.InBounds || llvm::any_of(Same, [&](const Touch &Other) {
              return T.racesWith(Other);
            })))
          FaultyLines.insert(T.At->Line);
  }

  [[nodiscard]] bool confirms(const Fault &F) {
    const std::vector<Touch> &Same =
        ByElement[{isShared(F.access()), F.Value / ElementBytes}];
    return llvm::any_of(Same, [&](const Touch &T) {
      return isAt(T, *F.At, F.Block, F.Thread) && fails(F, T, Same);
    });
  }

  std::set<unsigned> FaultyLines;

private:
  static bool isAt(const Touch &T, const Event &E, const Triple &Block,
                   int64_t Thread) {
    return T.Block == Block[0] && T.Thread == Thread &&
           T.At->Line == locate(E.At).Line;
  }

  static bool fails(const Fault &F, const Touch &T,
                    llvm::ArrayRef<Touch> Same) {
    if (F.Is == Fault::Kind::OutOfBounds)
      return !T.InBounds;
    if (F.Is == Fault::Kind::Race)
      return llvm::any_of(Same, [&](const Touch &Other) {
        return T.racesWith(Other) &&
               isAt(Other, *F.Other, F.OtherBlock, F.OtherThread);
      });
    // Touches are in each thread's own order.
    return llvm::none_of(Same, [&](const Touch &Other) {
      return Other.At->Is == Statement::Kind::Write && Other.Block == T.Block &&
             (Other.Thread == T.Thread ? &Other < &T
                                       : Other.Barriers < T.Barriers);
    });
  }

  std::map<std::pair<bool, int64_t>, std::vector<Touch>> ByElement;
};

struct Tally {
  unsigned Witnesses = 0, Safe = 0, FaultyKernels = 0, Caught = 0;
};

class Comparison : public Rule {
public:
  Comparison(const std::map<std::string, Program> &Programs, Tally &Seen)
      : Rule({}), Programs(Programs), Seen(Seen) {}

  void checkKernel(const KernelRun &Run, Reporter & /*Report*/) const override {
    const std::string Name = Run.Code.Kernel->getNameAsString();
    const Program &P = Programs.at(Name);
    Truth Real(P);
    SCOPED_TRACE(llvm::formatv("from line {0}:\n{1}",
                               locate(Place::of(*Run.Code.Kernel)).Line, P.Text)
                     .str());

    const std::vector<const Fault *> Faults =
        Run.faults({Fault::Kind::OutOfBounds, Fault::Kind::Race,
                    Fault::Kind::Uninitialised});
    for (const Fault *F : Faults)
      EXPECT_TRUE(Real.confirms(*F))
          << "fault of kind " << int(F->Is) << " on line "
          << locate(F->At->At).Line << ", thread " << F->Thread << " of block "
          << F->Block[0] << ", byte " << F->Value;
    EXPECT_TRUE(Run.faults({Fault::Kind::SkippedBarrier}).empty());
    Seen.Witnesses += Faults.size();
    Seen.FaultyKernels += Real.FaultyLines.empty() ? 0 : 1;
    Seen.Caught += Real.FaultyLines.empty() || Faults.empty() ? 0 : 1;

    const OpenQuestions Open = prove(Run);
    std::set<unsigned> Doubted;
    for (const Access *A : Run.Shape.Accesses)
      if (Open.contains(A))
        Doubted.insert(locate(A->At).Line);
      else
        ++Seen.Safe;
    for (const unsigned Line : Real.FaultyLines)
      EXPECT_TRUE(Doubted.contains(Line)) << "line " << Line << " is not safe";
  }

private:
  const std::map<std::string, Program> &Programs;
  Tally &Seen;
};

TEST(Engine, AgreesWithAnInterpreter) {
  constexpr unsigned Kernels = 150;
  std::mt19937 Random(seed());
  std::map<std::string, Program> Programs;
  std::string Source;
  for (unsigned I = 0; I < Kernels; ++I) {
    const std::string Name = "k" + std::to_string(I);
    (Programs[Name] = Program::random(Random)).print(Name, Source);
  }
  const Workspace Here;
  Here.write("a.cu", Source);
  llvm::Expected<Unit> Parsed =
      parseUnit({Here.path(""), "a.cu", {"nvcc"}, ""},
                {.CacheDir = buildPath("test-cache")});
  ASSERT_TRUE(bool(Parsed)) << toString(Parsed.takeError());
  Tally Seen;
  const Comparison Compare(Programs, Seen);
  ASSERT_TRUE(analyse(*Parsed, {&Compare}, {}).Unexplained.empty());
  // Silence would pass all of the above.
  EXPECT_GT(Seen.Witnesses, Kernels / 2);
  EXPECT_GT(Seen.Safe, Kernels / 2);
  EXPECT_GE(Seen.Caught * 100, Seen.FaultyKernels * 90);
}

} // namespace
} // namespace cudatidy::test
