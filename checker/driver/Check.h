// The one call that checks a unit.
#pragma once

#include "driver/Config.h"
#include "driver/UnitResult.h"
#include "frontend/Parse.h"

namespace cudatidy {

/// What a job's file is to its project, which says what it means if the file
/// does not parse by itself.
enum class FileRole : uint8_t {
  Unit,           ///< A source, or a file that the user named. It must parse.
  LooseHeader,    ///< No unit includes it. It may lack declarations.
  IncludedHeader, ///< These flags leave it out. It may lack headers too.
};

/// Another unit, and the functions that it appears to define for this one.
struct Definer {
  clang::tooling::CompileCommand Command;
  std::vector<std::string> Functions;
};

/// A unit to check.
struct Job {
  std::string File; ///< Its real path.
  clang::tooling::CompileCommand Command;
  /// Headers that the user asked for, which this unit appears to include.
  std::vector<std::string> Headers;
  /// It was not asked for, and is checked only for what it passes to others.
  bool OnlyAsCaller = false;
  /// The functions of other units that it appears to call, sorted.
  std::vector<std::string> DefinedElsewhere;
  /// What other units pass to it.
  std::vector<ForeignCall> Callers;
  FileRole Role = FileRole::Unit;
  /// Parsed only if what one of their functions gives back matters.
  std::vector<Definer> Definers;

  bool operator<(const Job &Other) const {
    return std::tie(File, Command.Directory, Command.CommandLine) <
           std::tie(Other.File, Other.Command.Directory,
                    Other.Command.CommandLine);
  }
};

/// What holds for every unit of a run.
struct CheckSettings {
  llvm::ArrayRef<const Rule *> Rules; ///< The configuration chooses from these.
  ParseOptions Parsing;
  AnalysisOptions Analysing; ///< The configuration supplies `CheckOptions`.
  bool ListReads = false;    ///< Fill in `UnitResult::Reads`.
  bool Profile = false; ///< Time each unit, and take no result from the cache.
};

/// \p Command with the flags that \p Configured adds and removes.
clang::tooling::CompileCommand adjusted(clang::tooling::CompileCommand Command,
                                        const Config &Configured);

/// Parses and analyses a unit in this process. Prints and writes nothing.
UnitResult checkUnit(const Job &Work, const Config &Configured,
                     const CheckSettings &Settings);

} // namespace cudatidy
