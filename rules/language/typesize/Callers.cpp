// A call from another unit, compiled against another idea of the callee.
#include "language/typesize/Parts.h"
#include "summaries/ForeignCall.h"
#include "syntax/Syntax.h"
#include "trace/HostRun.h"

using llvm::formatv;

namespace cudatidy {
namespace {

std::string difference(const ParameterShape &Here,
                       const ParameterShape &There) {
  const bool Pointed = Here.Bytes == There.Bytes && !Here.Pointee.empty() &&
                       !There.Pointee.empty();
  const std::string &Own = Pointed ? Here.Pointee : Here.Type;
  const std::string &Other = Pointed ? There.Pointee : There.Type;
  const int64_t OwnBytes = Pointed ? Here.PointeeBytes : Here.Bytes;
  const int64_t OtherBytes = Pointed ? There.PointeeBytes : There.Bytes;
  if (Own != Other)
    return formatv("is '{0}' here and '{1}' in its caller", Here.Type,
                   There.Type);
  if (OwnBytes != OtherBytes)
    return formatv(
        "is '{0}', but '{1}' has {2} bytes here and {3} in its caller",
        Here.Type, Own, grouped(OwnBytes), grouped(OtherBytes));
  return formatv(
      "is '{0}', but the members of '{1}' lie at bytes {2:$[, ]} here "
      "and {3:$[, ]} in its caller",
      Here.Type, Own, llvm::iterator_range(Here.Offsets),
      llvm::iterator_range(There.Offsets));
}

} // namespace

void checkCaller(const ForeignCall &Foreign,
                 const clang::FunctionDecl &Definition, Reporter &Report) {
  const std::vector<ParameterShape> Own = shapesOf(Definition);
  std::string Problem =
      formatv("{0} takes {1} parameters here and {2} in its caller",
              quoted(Definition), Own.size(), Foreign.Parameters.size());
  if (Own.size() == Foreign.Parameters.size()) {
    // Another symbol means that any difference of type keeps it from linking.
    const bool SameSymbol = Foreign.Symbol == symbolOf(Definition);
    const auto [Here, There] = std::ranges::mismatch(
        Own, Foreign.Parameters, [&](const auto &A, const auto &B) {
          return agree(A, B) && (SameSymbol || A.Type == B.Type);
        });
    if (Here == Own.end())
      return;
    Problem = formatv("parameter {0} of {1} {2}", Here - Own.begin() + 1,
                      quoted(Definition), difference(*Here, *There));
  }
  clang::ASTContext &Context = Definition.getASTContext();
  Report.report(Level::Error, Place::of(Definition), Problem)
      .note(Foreign.Chain.front().At.in(Context),
            Foreign.isLaunch() ? "it is launched here" : "it is called here")
      .note(Foreign.Declaration.in(Context), "the caller sees this declaration")
      .note(Place::of(Definition), "have both files include one declaration, "
                                   "under the same macros and packing");
}

} // namespace cudatidy
