// Simplification must never change what a term is worth.
#include "logic/Rewrite.h"
#include "logic/Solver.h"

#include <gtest/gtest.h>
#include <random>

namespace cudatidy::test {
namespace {

/// A term, with its value worked out step by step beside it.
struct Sample {
  Term Built;
  int64_t Value;
};

Sample combine(unsigned Choice, const Sample &A, const Sample &B) {
  switch (Choice) {
  case 0:
    return {A.Built + B.Built, A.Value + B.Value};
  case 1:
    return {A.Built - B.Built, A.Value - B.Value};
  case 2:
    return {A.Built * B.Built, A.Value * B.Value};
  case 3:
    return B.Value == 0 ? A : Sample{A.Built / B.Built, A.Value / B.Value};
  case 4:
    return B.Value == 0 ? A : Sample{A.Built % B.Built, A.Value % B.Value};
  case 5:
    return {minimum(A.Built, B.Built), std::min(A.Value, B.Value)};
  case 6:
    return {bitAnd(A.Built, B.Built), A.Value & B.Value};
  case 7:
    return {bitXor(A.Built, B.Built), A.Value ^ B.Value};
  case 8:
    return {wrap(A.Built, 8, /*Signed=*/false), A.Value & 0xff};
  case 9:
    return {shiftRight(A.Built, A.Built.pool().constant(2)), A.Value >> 2};
  case 10:
    return {either(less(A.Built, B.Built), equal(A.Built, 3)),
            A.Value < B.Value || A.Value == 3 ? 1 : 0};
  default:
    return {select(lessOrEqual(A.Built, B.Built), B.Built, A.Built * 2),
            A.Value <= B.Value ? B.Value : A.Value * 2};
  }
}

TEST(Logic, TermsKeepTheirValuesRangesAndDivisors) {
  constexpr int64_t Largest = 1 << 20;
  // NOLINTNEXTLINE(*-random-generator-seed): the same cases each time.
  std::mt19937 Random(1);
  for (int Round = 0; Round < 2000; ++Round) {
    TermPool Pool;
    Assignment Values;
    std::vector<Sample> Known;
    for (const Range Allowed :
         {Range{0, 255}, Range{-100, 100}, Range{1, 1024}}) {
      const auto Value =
          Allowed.Low +
          static_cast<int64_t>(Random() % (Allowed.High - Allowed.Low + 1));
      Known.push_back({Pool.input(Allowed), Value});
      Values.set(Known.back().Built, Value);
    }
    for (const int64_t Value : {-4, 0, 1, 3, 8, 31, 32})
      Known.push_back({Pool.constant(Value), Value});
    for (int Step = 0; Step < 24; ++Step) {
      const unsigned Choice = Random() % 12;
      const Sample Left = Known[Random() % Known.size()];
      const Sample Made = combine(Choice, Left, Known[Random() % Known.size()]);
      ASSERT_EQ(Values.valueOf(Made.Built), Made.Value)
          << Round << " " << Choice;
      ASSERT_TRUE(Made.Built.range().contains(Made.Value))
          << Round << " " << Choice;
      ASSERT_TRUE(Made.Value == 0 || Made.Value % Made.Built.divisor() == 0);
      if (std::abs(Made.Value) < Largest)
        Known.push_back(Made);
    }
  }
}

TEST(Logic, TheSolverFindsWitnessesAndProvesAbsence) {
  TermPool Pool;
  Solver Logic;
  const Term N = Pool.input({1, 1 << 30}, "n");
  const Term Threads = (N + 255) / 256 * 256;
  const std::optional<Assignment> Ragged = Logic.satisfy(less(N, Threads));
  ASSERT_TRUE(Ragged);
  EXPECT_NE(Ragged.value_or(Assignment()).valueOf(N) % 256, 0);
  EXPECT_TRUE(Logic.isImpossible(less(Threads, N)));
  EXPECT_EQ(spell(less(N, Pool.constant(8))), "n <= 7");
}

} // namespace
} // namespace cudatidy::test
