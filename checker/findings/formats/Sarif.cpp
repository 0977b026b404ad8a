#include "findings/Fixes.h"
#include "findings/Json.h"
#include "findings/RulePage.h"
#include "findings/TextOutput.h"
#include "findings/Unicode.h"
#include "findings/Wording.h"
#include "findings/formats/Formats.h"
#include "frontend/SourceFiles.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using json::Array;
using json::Object;

namespace cudatidy {
namespace {

constexpr StringRef RootName = "%SRCROOT%";

/// SARIF gives a meaning to braces, and to brackets in the form of a link.
Object message(StringRef Text) {
  const bool LikeLink = Text.contains("](");
  std::string Escaped;
  for (const char C : validUtf8(Text)) {
    if (C == '{' || C == '}')
      Escaped += C;
    else if (LikeLink && StringRef("[]\\").contains(C))
      Escaped += '\\';
    Escaped += C;
  }
  return Object{{"text", Escaped}};
}

Object region(const TextRange &Span) {
  return Object{{"startLine", Span.Begin.Line + 1},
                {"startColumn", Span.Begin.Column + 1},
                {"endLine", Span.End.Line + 1},
                {"endColumn", Span.End.Column + 1}};
}

Object descriptor(const Rule *R) {
  const RuleInfo &Info = R->info();
  return Object{
      {"id", Info.Name},
      {"shortDescription", Object{{"text", Info.Summary}}},
      {"fullDescription", Object{{"text", Info.Summary}}},
      {"help", Object{{"text", rulePage(Info)}, {"markdown", rulePage(Info)}}},
      {"defaultConfiguration", Object{{"enabled", Info.OnByDefault}}},
      {"properties", Object{{"tags", {"correctness", "cuda"}}}}};
}

class Writer {
public:
  explicit Writer(const Listing &All) : All(All) {}

  Object run() {
    Array Results, Notifications;
    for (const Finding &F : All.Findings)
      Results.push_back(result(F));
    for (const Problem &P : All.Problems)
      Notifications.push_back(notification("error", P.At, P.Message));
    for (const ReportedGap &Gap : All.Gaps) {
      Object Said = notification("note", Gap.At, withAdvice(Gap));
      Said["descriptor"] = Object{{"id", Gap.Kind}};
      Notifications.push_back(std::move(Said));
    }
    Object Driver{{"name", "cuda-tidy"},
                  {"semanticVersion", CUDA_TIDY_VERSION},
                  {"rules", jsonArray(All.Rules, descriptor)}};
    // Code scanning rejects the whole log of a run that did not succeed.
    Object Invocation{{"executionSuccessful", true},
                      {"toolExecutionNotifications", std::move(Notifications)}};
    const std::string Root =
        "file://" + percentEncoded(StringRef(All.Root).rtrim('/')) + "/";
    return Object{
        {"tool", Object{{"driver", std::move(Driver)}}},
        {"invocations", Array{std::move(Invocation)}},
        {"originalUriBaseIds", Object{{RootName, Object{{"uri", Root}}}}},
        {"columnKind", "utf16CodeUnits"},
        {"results", std::move(Results)}};
  }

private:
  [[nodiscard]] Object artifact(StringRef File) const {
    const std::string Path = percentEncoded(pathFrom(All.Root, File));
    if (Path.starts_with('/'))
      return Object{{"uri", "file://" + Path}};
    return Object{{"uri", Path}, {"uriBaseId", RootName}};
  }

  [[nodiscard]] Object location(const Location &At) const {
    Object Physical{{"artifactLocation", artifact(At.File)}};
    if (At.Line != 0)
      Physical["region"] = region(rangeOf(At));
    return Object{{"physicalLocation", std::move(Physical)}};
  }

  [[nodiscard]] Object notification(StringRef Level, const Location &At,
                                    StringRef Text) const {
    Object Said{{"level", Level}, {"message", message(Text)}};
    if (!At.File.empty())
      Said["locations"] = Array{location(At)};
    return Said;
  }

  [[nodiscard]] Object fix(const Finding &F) const {
    std::map<std::string, Array> ByFile;
    for (const Edit &Change : editsOf(F))
      ByFile[Change.File].push_back(Object{
          {"deletedRegion", region(rangeOf(Change, sourceText(Change.File)))},
          {"insertedContent", Object{{"text", validUtf8(Change.Text)}}}});
    Array Changes;
    for (auto &[File, Replacements] : ByFile)
      Changes.push_back(Object{{"artifactLocation", artifact(File)},
                               {"replacements", std::move(Replacements)}});
    return Object{{"description", message(describeFix(F))},
                  {"artifactChanges", std::move(Changes)}};
  }

  /// A flow for each lane of the witness. A step's place in the schedule is its
  /// `executionOrder`.
  [[nodiscard]] Array threadFlows(const Evidence &Shown) const {
    Array Flows;
    for (const auto &[Lane, Name] : enumerate(Shown.Lanes)) {
      Array Steps;
      for (const auto &[Order, M] : enumerate(Shown.Moments)) {
        if (!is_contained(M.Lanes, Lane) || M.At.File.empty())
          continue;
        Object At = location(M.At);
        At["message"] = message(Name + ": " + M.Text);
        Steps.push_back(Object{{"location", std::move(At)},
                               {"executionOrder", Order},
                               {"importance", M.Plays == Moment::Part::Context
                                                  ? "important"
                                                  : "essential"}});
      }
      if (!Steps.empty())
        Flows.push_back(Object{{"message", message(Name)},
                               {"locations", std::move(Steps)}});
    }
    return Flows;
  }

  Object result(const Finding &F) {
    Array Related;
    for (const Note &N : F.Notes) {
      Object Added = location(N.At);
      Added["id"] = Related.size() + 1;
      Added["message"] = message(N.Message);
      Related.push_back(std::move(Added));
    }
    Object Result{{"ruleId", F.Rule},
                  {"level", F.isError() ? "error" : "warning"},
                  {"message", message(shownMessage(F))},
                  {"locations", Array{location(F.At)}},
                  {"relatedLocations", std::move(Related)}};
    const auto [Lines, IsNew] = Hashes.try_emplace(F.At.File);
    if (IsNew)
      Lines->second = lineHashes(sourceText(F.At.File));
    if (F.At.Line - 1 < Lines->second.size())
      Result["partialFingerprints"] =
          Object{{"primaryLocationLineHash", Lines->second[F.At.Line - 1]}};
    if (Array Flows = threadFlows(F.Shown); !Flows.empty())
      Result["codeFlows"] = Array{Object{{"threadFlows", std::move(Flows)}}};
    if (!F.Fix.empty())
      Result["fixes"] = Array{fix(F)};
    return Result;
  }

  const Listing &All;
  StringMap<std::vector<std::string>> Hashes;
};

} // namespace

std::vector<std::string> lineHashes(StringRef Content) {
  // A polynomial over the next 100 code units that are not blank.
  constexpr size_t Window = 100;
  constexpr uint64_t Base = 37;
  constexpr char16_t EndOfFile = 0xFFFF;
  std::u16string Units;
  std::vector<size_t> Starts = {0};
  char16_t Last = 0;
  for (const char16_t Unit : toUtf16(Content)) {
    const bool EndsPair = std::exchange(Last, Unit) == '\r' && Unit == '\n';
    if (EndsPair || Unit == ' ' || Unit == '\t')
      continue;
    Units += Unit == '\r' ? u'\n' : Unit;
    if (Units.back() == '\n')
      Starts.push_back(Units.size());
  }
  Units += EndOfFile;
  Units.append(Window, 0);

  std::vector<std::string> Hashes;
  std::map<uint64_t, unsigned> Seen;
  for (const size_t Start : Starts) {
    uint64_t Hash = 0;
    for (size_t I = 0; I < Window; ++I)
      Hash = (Hash * Base) + Units[Start + I];
    Hashes.push_back(formatv("{0:x-}:{1}", Hash, ++Seen[Hash]));
  }
  return Hashes;
}

void printSarif(raw_ostream &Out, const Listing &All) {
  const json::Value Log = Object{
      {"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/"
                  "schemas/sarif-schema-2.1.0.json"},
      {"version", "2.1.0"},
      {"runs", Array{Writer(All).run()}}};
  Out << formatv("{0:2}\n", Log);
}

} // namespace cudatidy
