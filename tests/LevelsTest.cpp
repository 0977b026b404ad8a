#include "verdict/Levels.h"

#include <gtest/gtest.h>

namespace cudatidy {
namespace {

TEST(Levels, TheBoldestAssumptionDecides) {
  using enum Assumption;
  EXPECT_EQ(certaintyOf({}), Certainty::Always);
  EXPECT_EQ(certaintyOf({Remainder, DataBranch}), Certainty::Sometimes);
  EXPECT_EQ(certaintyOf({Remainder, UnluckySize}), Certainty::Possible);
}

TEST(Levels, WhatIsOnlyPossibleSaysWhy) {
  for (uint8_t Number = 0; Number <= static_cast<uint8_t>(Assumption::Last);
       ++Number) {
    const Assumptions Made = {Assumption{Number}};
    EXPECT_TRUE(!isOnlyPossible(Made) || !describe(Made).empty())
        << int{Number};
  }
}

} // namespace
} // namespace cudatidy
