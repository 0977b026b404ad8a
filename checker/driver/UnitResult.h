// What checking one unit gives: plain data, which can cross a pipe or be kept.
#pragma once

#include "driver/Analysis.h"
#include "findings/Problem.h"

#include <chrono>

namespace cudatidy {

class Checkout;
struct Plan;

struct Timing {
  std::chrono::duration<double> Parsing{}, Analysis{};
};

struct MissingHeader {
  Location At; ///< The line of the unit's own file that leads to it.
  std::string Name;
  std::string From; ///< The file that includes it.
};

struct UnitResult {
  /// Before NOLINT and the filters, which depend on more than the unit.
  std::vector<Finding> Findings;
  /// Empty only if all of the unit was checked.
  std::vector<Problem> Problems;
  std::vector<ReportedGap> Gaps;
  Coverage Seen;
  std::vector<KernelRow> Rows;
  std::vector<ForeignCall> Calls;   ///< See `Analysis`.
  std::vector<std::string> Matched; ///< Likewise.
  /// Those of the job's headers that the unit turned out to include.
  std::vector<std::string> Headers;
  /// The files that the result rests on. Only if asked for.
  std::vector<std::string> Reads;
  /// See `Checksums`; for the files that the fixes edit.
  std::vector<std::pair<std::string, uint64_t>> ToEdit;
  /// These join `Problems` once the cache is behind them, since what is said of
  /// them rests on the whole tree.
  std::vector<MissingHeader> Missing;
  std::vector<Location> Instantiated; ///< See `Analysis`.
  std::string Trace;                  ///< Likewise.
  bool Parsed = false;                ///< With errors or without.
  /// It is a header that does not parse by itself, which is no problem.
  bool NeedsIncluder = false;
  Timing Time; ///< Only if asked for.
};

/// Bytes that only the same build of the program can read back. They are not
/// JSON, because paths and source lines need not be UTF-8. With \p Home, they
/// do not depend on where that checkout is.
std::string encode(UnitResult Result, const Checkout *Home = nullptr);

std::string encode(std::vector<ForeignCall> Calls,
                   const Checkout *Home = nullptr);
/// The same for two calls that differ only in their places and names.
std::string encodeValues(ForeignCall Call);

/// Nothing if \p Bytes is cut short.
std::optional<UnitResult> decode(llvm::StringRef Bytes,
                                 const Checkout *Home = nullptr);

/// The jobs and links of \p Work. Decoding changes nothing if it fails.
std::string encodeJobs(const Plan &Work);
bool decodeJobs(llvm::StringRef Bytes, Plan &Work);

/// The result of a unit of which nothing could be checked.
UnitResult notChecked(const std::string &File, const llvm::Twine &Why);

/// What a worker made of \p File, or else how it failed.
UnitResult resultFrom(llvm::Expected<std::string> Bytes,
                      const std::string &File);

} // namespace cudatidy
