// The table of calls: what a function of CUDA or of a library does with each
// argument, on which stream, and what it waits for.
#pragma once

#include "evaluator/Call.h"
#include "evaluator/library/rows/Script.h"
#include "trace/HostRun.h"

namespace cudatidy {

struct Row {
  /// Separated by spaces, and spelt as for a summary. `a{b,c}` is `ab ac`.
  llvm::StringRef Names;
  /// Names for the parameters, by position, where functions that differ in
  /// theirs share a row. The last ones may be left out if they start with `?`.
  /// The header's own names can always be used.
  llvm::StringRef Parameters;
  /// A row fits a function only if that has every parameter that this names.
  llvm::StringRef Does;
};

/// A phrase that rows share. One whose text is `returns(...)` is a function.
struct Shorthand {
  llvm::StringRef Name, Parameters, Does;
};

struct RowSet {
  Vendor Of;
  llvm::ArrayRef<Row> Rows;
  llvm::ArrayRef<Shorthand> Shorthands;
};

RowSet runtimeRows();
RowSet graphRows();
RowSet blasRows();
RowSet mathLibraryRows();
RowSet networkRows();
RowSet frameworkRows();
RowSet thrustRows();
RowSet cubRows();
llvm::ArrayRef<RowSet> allRows();

/// The names that \p Names stands for.
std::vector<std::string> expandNames(llvm::StringRef Names);
/// The parsed form of the text of a row, which has no mistake.
const Phrase &scriptOf(llvm::StringRef Does);
/// Null if there is none.
const Shorthand *findShorthand(llvm::StringRef Name);
/// What is wrong with the text of a row, as far as that shows by itself.
llvm::Error checkScript(llvm::StringRef Does);

struct FoundRow {
  Row Is;
  Vendor Of;
};
/// The first row that fits \p Callee: of \p Described, and then, if
/// \p BuiltIn, of the table.
std::optional<FoundRow> findRow(const clang::FunctionDecl &Callee,
                                llvm::ArrayRef<DescribedFunction> Described,
                                bool BuiltIn = true);

/// The summary of a function that has a row.
bool followRow(Evaluator &E, Call &C);

} // namespace cudatidy
