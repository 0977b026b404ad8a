// The engine against a plain interpreter, on random kernels: every witness must
// really fail, an error must with any input, and nothing that is shown safe
// may.
#include "engine/Checked.h"
#include "engine/Program.h"
#include "findings/Reporter.h"
#include "proof/Proof.h"
#include "support/Seed.h"

#include <gtest/gtest.h>

namespace cudatidy::test {
namespace {

constexpr int ElementBytes = sizeof(int);

/// What really happens in one program, with one input.
class Truth {
public:
  Truth(const Program &P, const Inputs &Given) {
    for (const Touch &T : interpret(P, Given)) {
      ByElement[{T.At->Shared, T.Element}].push_back(T);
      Executed.emplace(T.At->Line, T.Block, T.Thread);
    }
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

  /// Whether the threads of \p F make its accesses, and yet all is well there.
  [[nodiscard]] bool refutes(const Fault &F) const {
    const unsigned Line = locate(F.At->At).Line;
    return !FaultyLines.contains(Line) &&
           Executed.contains({Line, F.Block[0], F.Thread}) &&
           (!F.Other || Executed.contains({locate(F.Other->At).Line,
                                           F.OtherBlock[0], F.OtherThread}));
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
             (Other.Thread == T.Thread ? &Other < &T : Other.precedes(T));
    });
  }

  std::map<std::pair<bool, int64_t>, std::vector<Touch>> ByElement;
  std::set<std::tuple<unsigned, int64_t, int64_t>> Executed;
};

constexpr std::array AllFlags = {Inputs::Flags::All, Inputs::Flags::Odd,
                                 Inputs::Flags::None};

/// What really happens in one program, with several inputs.
class Truths {
public:
  /// Tries the sizes around a block's, where a guard matters.
  explicit Truths(const Program &P) : P(P) {
    const int Threads = P.threads();
    for (const int N : {1, Threads - 1, Threads, Threads + 1, 3 * Threads})
      FaultyLines.insert_range(
          with({std::clamp(N, P.Least, P.Most)}).FaultyLines);
  }

  [[nodiscard]] bool confirm(const Fault &F, int N) {
    return P.Least <= N && N <= P.Most &&
           llvm::any_of(AllFlags, [&](Inputs::Flags Set) {
             return with({N, Set}).confirms(F);
           });
  }

  [[nodiscard]] bool refute(const Fault &F) const {
    return llvm::any_of(llvm::make_second_range(Known),
                        [&](const Truth &One) { return One.refutes(F); });
  }

  /// With any of those sizes. A flag that is not set only takes accesses away.
  llvm::DenseSet<unsigned> FaultyLines;

private:
  Truth &with(const Inputs &Given) {
    return Known.try_emplace(Given, P, Given).first->second;
  }

  const Program &P;
  std::map<Inputs, Truth> Known;
};

struct Tally {
  unsigned Witnesses = 0, Safe = 0, FaultyKernels = 0, Caught = 0;
};

class Comparison {
public:
  Comparison(const std::map<std::string, Program> &Programs, Tally &Seen)
      : Programs(Programs), Seen(Seen) {}

  void operator()(const KernelRun &Run) const {
    const std::string Name = Run.Code.Kernel->getNameAsString();
    const Program &P = Programs.at(Name);
    Truths Real(P);
    SCOPED_TRACE(llvm::formatv("from line {0}:\n{1}",
                               locate(Place::of(*Run.Code.Kernel)).Line, P.Text)
                     .str());

    const std::vector<const Fault *> Faults =
        Run.faults({Fault::Kind::OutOfBounds, Fault::Kind::Race,
                    Fault::Kind::Uninitialised});
    for (const Fault *F : Faults)
      checkWitness(P, *F, F->World->Values.valueOf(Run.Site.Arguments[1]),
                   Real);
    EXPECT_TRUE(Run.faults({Fault::Kind::SkippedBarrier, Fault::Kind::NotInMask,
                            Fault::Kind::LaneAbsent, Fault::Kind::SourceAbsent})
                    .empty());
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
  /// A known flaw: an ordinary size that happens not to fill the last block is
  /// not told from one that is certain not to.
  static bool hasChanceRemainder(const Program &P, const Fault &F, int64_t N) {
    return P.Least != P.Most && N % P.threads() != 0 &&
           F.World->Uneven == Scenario::Remainder::None;
  }

  static void checkWitness(const Program &P, const Fault &F, int64_t N,
                           Truths &Real) {
    SCOPED_TRACE(testing::Message()
                 << "fault of kind " << int(F.Is) << " on line "
                 << locate(F.At->At).Line << ", thread " << F.Thread
                 << " of block " << F.Block[0] << ", byte " << F.Value
                 << ", with n = " << N);
    EXPECT_TRUE(Real.confirm(F, N));
    if (certaintyOf(F.Assumes) == Certainty::Always &&
        F.Is != Fault::Kind::Uninitialised && !hasChanceRemainder(P, F, N))
      EXPECT_FALSE(Real.refute(F)) << "it is not certain";
  }

  const std::map<std::string, Program> &Programs;
  Tally &Seen;
};

TEST(Engine, AgreesWithAnInterpreter) {
  constexpr unsigned Kernels = 150;
  std::mt19937 Random(seed());
  std::map<std::string, Program> Programs;
  std::string Source = "#include <stdlib.h>\n";
  for (unsigned I = 0; I < Kernels; ++I) {
    const std::string Name = "k" + std::to_string(I);
    (Programs[Name] = Program::random(Random)).print(Name, Source);
  }
  Tally Seen;
  forEachKernel(Source, Comparison(Programs, Seen));
  // Silence would pass all of the above.
  EXPECT_GT(Seen.Witnesses, Kernels / 2);
  EXPECT_GT(Seen.Safe, Kernels / 2);
  EXPECT_GE(Seen.Caught * 100, Seen.FaultyKernels * 90);
}

} // namespace
} // namespace cudatidy::test
