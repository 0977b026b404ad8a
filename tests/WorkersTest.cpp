#include "driver/Workers.h"
#include "driver/UnitResult.h"

#include <gtest/gtest.h>

#include <unistd.h>

namespace cudatidy::test {
namespace {

/// Uses a mebibyte of stack for each level.
size_t descend(size_t Levels) {
  std::array<volatile char, 1U << 20U> Frame = {};
  Frame[Levels % Frame.size()] = 1;
  return Levels == 0 ? 0 : descend(Levels - 1) + Frame[Levels % Frame.size()];
}

TEST(Workers, OneDeathLosesNoOtherResult) {
  const std::string Large(1U << 22U, 'x');
  const std::vector<std::function<std::string()>> Tasks = {
      []() -> std::string { abort(); },
      [] { return std::to_string(descend(100)); },
      [] { return std::to_string(descend(1000000)); },
      []() -> std::string { _exit(3); }, [&] { return Large + "y"; }};
  std::vector<std::string> Results(Tasks.size());
  runInChildren(
      Tasks.size(), 2, [&](size_t I) { return Tasks[I](); },
      [&](size_t I, llvm::Expected<std::string> Result) {
        Results[I] = Result ? *Result : toString(Result.takeError());
      });
  EXPECT_EQ(Results[0], "the check crashed (Aborted)");
  EXPECT_EQ(Results[1], "100");
  EXPECT_EQ(Results[2], "the code nests too deeply");
  EXPECT_EQ(Results[3], "the check ended with status 3");
  EXPECT_TRUE(Results[4] == Large + "y");
}

TEST(Workers, AResultCrossesWholeOrNotAtAll) {
  const Location At = {"/\xE9.cu", 1, 2, 3, std::string("a\0b", 3)};
  const UnitResult Sent = {
      .Findings = {{At, "r", Level::Warning, "m", {{At, "n"}}, {{"f", 1, 2}}}},
      .Problems = {{At, "p"}},
      .Seen = {3, 2, 1},
      .Rows = {{.Name = "k", .Global = {1, 2, {{"why", 3}}}}},
      .Headers = {"h"}};
  const std::string Bytes = encode(Sent);
  const std::optional<UnitResult> Received = decode(Bytes);
  ASSERT_TRUE(Received);
  EXPECT_TRUE(Received->Findings == Sent.Findings);
  EXPECT_TRUE(Received->Problems == Sent.Problems);
  EXPECT_TRUE(Received->Rows == Sent.Rows);
  EXPECT_EQ(Received->Headers, Sent.Headers);
  EXPECT_EQ(Received->Seen.KnownBlock, 2U);
  for (size_t Size = 0; Size < Bytes.size(); ++Size)
    EXPECT_FALSE(decode(Bytes.substr(0, Size))) << Size;
}

} // namespace
} // namespace cudatidy::test
