#include "OutputFiles.h"
#include "Reproducers.h"

#include "driver/project/Database.h"
#include "findings/TextOutput.h"
#include "findings/Unicode.h"
#include "findings/Wording.h"
#include "frontend/OutputFile.h"

#include "clang-tidy/ClangTidyProfiling.h"
#include "clang/Basic/MakeSupport.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudatidy {
namespace {

std::string forMake(StringRef Path) {
  SmallString<256> Quoted;
  clang::quoteMakeTarget(Path, Quoted);
  std::string Text;
  for (const char C : Quoted) {
    if (C == ':')
      Text += '\\';
    // Nothing escapes these. Make finds the file by the wildcard, and Ninja,
    // which does not, runs the step again.
    Text += StringRef("\n\r;|").contains(C) ? '?' : C;
  }
  return Text;
}

std::string targetOf(StringRef Depfile) {
  return forMake(Depfile.drop_back(sys::path::extension(Depfile).size())) + ':';
}

Error writeDepfile(const Invocation &Asked, const ConfigFinder &Configs,
                   const RunResult &Result) {
  // Build tools take `..` out of a path with no regard for links.
  std::set<std::string> Reads;
  for (const std::string &File :
       concat<const std::string>(Result.Reads, Configs.files()))
    Reads.insert(realPath(File));
  if (!Asked.Baseline.empty())
    Reads.insert(realPath(Asked.Baseline));
  std::string Text = targetOf(Asked.Depfile);
  // In the first word, `=` would make the rule an assignment.
  for (const bool WithEquals : {false, true})
    for (const StringRef File : Reads)
      if (File.contains('=') == WithEquals)
        Text += " \\\n  " + forMake(File);
  return writeWhole(Asked.Depfile, Text + '\n');
}

/// In the names and the form of clang-tidy's.
Error storeProfiles(StringRef Folder, const RunResult &Result) {
  if (const std::error_code Failure = sys::fs::create_directories(Folder))
    return createFileError(Folder, Failure);
  for (const auto &[File, Time] : Result.Times) {
    const clang::tidy::ClangTidyProfiling::StorageParams Stored(Folder, File);
    const json::Value Whole = json::Object{
        {"file", validUtf8(File)},
        {"timestamp", formatv("{0}", Stored.Timestamp)},
        {"profile",
         json::Object{
             {"time.cuda-tidy.parsing.wall", Time.Parsing.count()},
             {"time.cuda-tidy.analysis.wall", Time.Analysis.count()}}}};
    if (Error Failure =
            writeWhole(Stored.StoreFilename, formatv("{0:2}\n", Whole).str()))
      return Failure;
  }
  return Error::success();
}

struct Output {
  StringRef Flag, Noun;
  std::string Invocation::*Path;
  bool (*IsOwn)(StringRef Text, StringRef Path);
};

constexpr auto Outputs = std::to_array<Output>({
    {"write-baseline", "a baseline of this version", &Invocation::NewBaseline,
     [](StringRef Text, StringRef) { return Baseline::resembles(Text); }},
    {"export-fixes", "a file of exported fixes", &Invocation::ExportFixes,
     [](StringRef Text, StringRef) {
       return Text.consume_front("---") &&
              Text.ltrim().starts_with("MainSourceFile:");
     }},
    {"depfile", "that target's depfile", &Invocation::Depfile,
     [](StringRef Text, StringRef Path) {
       return Text.split('\n').first.rtrim(" \\\r").ends_with(
           targetOf(sys::path::filename(Path)));
     }},
});

/// Why \p Kind must not write to \p Path; empty if it may.
std::string objection(const Output &Kind, StringRef Path) {
  if (kindOf(Path) != FileKind::Other ||
      kindOf(realPath(Path)) != FileKind::Other)
    return "is a source file";
  if (sys::fs::is_directory(Path))
    return "is a folder";
  if (!sys::fs::is_regular_file(Path))
    return "";
  const auto Content = MemoryBuffer::getFile(Path);
  if (!Content)
    return "cannot be read";
  if (const StringRef Text = (*Content)->getBuffer();
      !Text.trim().empty() && !Kind.IsOwn(Text, Path))
    return ("is not " + Kind.Noun).str();
  return isReadOnly(Path) ? "is read-only" : "";
}

} // namespace

Error checkOutputFiles(const Invocation &Asked) {
  std::set<std::string> Taken;
  for (const Output &Kind : Outputs) {
    const std::string &Path = Asked.*Kind.Path;
    if (Path.empty() || Path == "-" || Path == "/dev/null")
      continue;
    const std::string Why = Taken.insert(realPath(Path)).second
                                ? objection(Kind, Path)
                                : "another flag writes too";
    if (!Why.empty())
      return createStringError(
          formatv("--{0} would overwrite '{1}', which {2}; name another file",
                  Kind.Flag, Path, Why));
  }
  return Error::success();
}

Error acceptFindings(const Invocation &Asked, RunResult &Result) {
  RunScope Scope = Result.Scope;
  for (const std::string &Path : Asked.Files.Paths)
    Scope.Folders.push_back(realPath(Path));
  if (Asked.Files.Paths.empty() && Asked.Files.Reason != Naming::Changed)
    Scope.Folders.push_back(realPath("."));
  Expected<size_t> Kept =
      Baseline::write(Result.Findings, Scope, realPath(Asked.NewBaseline));
  if (!Kept)
    return Kept.takeError();
  if (*Kept > 0 && !Asked.Quiet)
    printNotice(errs(), "the baseline keeps " + counted(*Kept, "finding") +
                            " in code that this run did not check in full");
  Result.InBaseline = std::exchange(Result.Findings, {}).size();
  return Error::success();
}

Error writeFiles(const Invocation &Asked, const ConfigFinder &Configs,
                 const RunResult &Result) {
  if (!Asked.ExportFixes.empty())
    if (Error Failure = exportFixes(Result.Findings, Asked.ExportFixes))
      return Failure;
  if (!Asked.Reproducers.empty())
    if (Error Failure = writeReproducers(Asked, Result.Findings))
      return Failure;
  if (!Asked.ProfileFolder.empty())
    if (Error Failure = storeProfiles(Asked.ProfileFolder, Result))
      return Failure;
  return Asked.Depfile.empty() ? Error::success()
                               : writeDepfile(Asked, Configs, Result);
}

} // namespace cudatidy
