#include "driver/Analysis.h"

#include "findings/Reporter.h"
#include "findings/Rule.h"

namespace cudatidy {

Analysis analyse(const Unit &U, llvm::ArrayRef<const Rule *> Rules,
                 const AnalysisOptions &Options) {
  Reporter Report(Options.CheckOptions, Options.Possible);
  for (const Rule *R : Rules) {
    Report.setRule(*R);
    R->checkUnit(U, Report);
  }

  Analysis Result;
  auto KeepErrors = [&](const View &V) {
    for (const ParseError &Error : V.Errors)
      if (!Report.explains(Error))
        Result.Unexplained.push_back(Error);
  };
  for (const View &V : U.Devices)
    KeepErrors(V);
  if (U.SeparateHost)
    KeepErrors(*U.SeparateHost);
  Result.Findings = Report.takeFindings();
  return Result;
}

} // namespace cudatidy
