#include "findings/Fixes.h"

#include "findings/TextOutput.h"
#include "frontend/OutputFile.h"

#include "clang/Tooling/DiagnosticsYaml.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

#include <map>
#include <set>

using namespace llvm;
namespace tooling = clang::tooling;

namespace cudatidy {
namespace {

/// Whether the result would depend on which of the two is made first.
bool clash(const Edit &A, const Edit &B) {
  if (A == B || A.File != B.File)
    return false;
  if (A.Length == 0 && B.Length == 0)
    return A.Offset == B.Offset;
  return A.Offset < B.Offset + B.Length && B.Offset < A.Offset + A.Length;
}

/// The fixes that can be made together.
struct Selection {
  std::map<std::string, std::set<Edit>> ByFile;
  std::vector<const Finding *> Taken, Conflicts;

  void offer(const Finding &F) {
    const std::vector<Edit> Edits = editsOf(F);
    if (Edits.empty())
      return;
    if (any_of(Edits, [&](const Edit &E) { return clashes(E); })) {
      Conflicts.push_back(&F);
      return;
    }
    for (const Edit &E : Edits)
      ByFile[E.File].insert(E);
    Taken.push_back(&F);
  }

  [[nodiscard]] bool clashes(const Edit &New) const {
    const auto Made = ByFile.find(New.File);
    return Made != ByFile.end() &&
           any_of(Made->second, [&](const Edit &E) { return clash(E, New); });
  }
};

/// \p Text with the line ends that \p Content uses.
std::string withLineEndsOf(StringRef Content, StringRef Text) {
  return join(split(Text, '\n'), Content.detectEOL());
}

/// Each file is read once.
class Contents {
public:
  StringRef of(const std::string &Path) {
    const auto [Slot, IsNew] = Read.try_emplace(Path);
    if (IsNew)
      if (auto Buffer = MemoryBuffer::getFile(Path))
        Slot->second = (*Buffer)->getBuffer();
    return Slot->second;
  }

private:
  std::map<std::string, std::string> Read;
};

Error checkEditable(const std::string &Path, StringRef Content,
                    const Edit &Change, sys::TimePoint<> CheckedAt) {
  sys::fs::file_status Status;
  if (const std::error_code Failure = sys::fs::status(Path, Status))
    return errorCodeToError(Failure);
  if (!sys::fs::can_write(Path) || !(Status.permissions() & sys::fs::all_write))
    return createStringError("it is read-only");
  // A time in the future comes from another machine's clock, not from an edit.
  const sys::TimePoint<> Modified = Status.getLastModificationTime();
  if ((Modified > CheckedAt && Modified <= std::chrono::system_clock::now()) ||
      size_t(Change.Offset) + Change.Length > Content.size())
    return createStringError("it changed while it was being checked");
  return Error::success();
}

std::string edited(StringRef Content, const std::set<Edit> &Edits) {
  std::string Result = Content.str();
  for (const Edit &E : reverse(Edits))
    Result.replace(E.Offset, E.Length, withLineEndsOf(Content, E.Text));
  return Result;
}

Error fill(int Descriptor, StringRef Content, const std::string &Original) {
  sys::fs::file_status Status;
  if (const std::error_code Failure = sys::fs::status(Original, Status))
    return errorCodeToError(Failure);
  raw_fd_ostream Out(Descriptor, /*shouldClose=*/false);
  Out << Content;
  Out.flush();
  if (const std::error_code Failure = Out.error()) {
    Out.clear_error();
    return errorCodeToError(Failure);
  }
  // Only root may give a file away, so this is allowed to fail.
  std::ignore = sys::fs::changeFileOwnership(Descriptor, Status.getUser(),
                                             Status.getGroup());
  return errorCodeToError(
      sys::fs::setPermissions(Descriptor, Status.permissions()));
}

Error replaceFile(const std::string &Path, StringRef Content) {
  Expected<sys::fs::TempFile> Temporary =
      sys::fs::TempFile::create(Path + ".fix-%%%%%%");
  if (!Temporary)
    return Temporary.takeError();
  if (Error Failure = fill(Temporary->FD, Content, Path))
    return joinErrors(std::move(Failure), Temporary->discard());
  return Temporary->keep(Path);
}

tooling::DiagnosticMessage messageAt(const Location &At, StringRef Text,
                                     Contents &Files) {
  tooling::DiagnosticMessage Message(Text);
  Message.FilePath = At.File;
  const StringRef Content = Files.of(At.File);
  StringRef Rest = Content;
  for (unsigned Line = 1; Line < At.Line; ++Line)
    Rest = Rest.split('\n').second;
  Message.FileOffset = Content.size() - Rest.size() + At.Column - 1;
  return Message;
}

} // namespace

std::vector<Edit> editsOf(const Finding &F) {
  std::vector<Edit> Edits;
  for (const Edit &Next : F.Fix) {
    const auto Same = find_if(Edits, [&](const Edit &E) {
      return E.File == Next.File && E.Offset == Next.Offset && E.Length == 0 &&
             Next.Length == 0;
    });
    if (Same == Edits.end())
      Edits.push_back(Next);
    else
      Same->Text += Next.Text;
  }
  return Edits;
}

std::string describeFix(const Finding &F) {
  const std::vector<Edit> Edits = editsOf(F);
  if (Edits.size() != 1 || Edits.front().Text.empty())
    return "Fix this " + F.Rule + " finding";
  return formatv(Edits.front().Length == 0 ? "Insert '{0}'" : "Change to '{0}'",
                 StringRef(Edits.front().Text).trim());
}

std::vector<const Finding *> conflictingFixes(ArrayRef<Finding> Findings) {
  Selection Chosen;
  for (const Finding &F : Findings)
    Chosen.offer(F);
  return Chosen.Conflicts;
}

FixOutcome applyFixes(ArrayRef<Finding> Findings, sys::TimePoint<> CheckedAt) {
  FixOutcome Outcome;
  std::set<std::string> Refused;
  auto Succeeds = [&](const std::string &Path, Error Failure) {
    if (!Failure)
      return true;
    const std::string Why = toString(std::move(Failure));
    if (Refused.insert(Path).second)
      Outcome.Problems.push_back({{Path}, "no fix was made here: " + Why});
    return false;
  };

  Contents Files;
  Selection Chosen;
  for (const Finding &F : Findings)
    if (all_of(F.Fix, [&](const Edit &E) {
          return Succeeds(
              E.File, checkEditable(E.File, Files.of(E.File), E, CheckedAt));
        }))
      Chosen.offer(F);

  std::set<std::string> Written;
  for (const auto &[Path, Edits] : Chosen.ByFile)
    if (Succeeds(Path, replaceFile(Path, edited(Files.of(Path), Edits))))
      Written.insert(Path);
  Outcome.Files = Written.size();
  Outcome.Applied = count_if(Chosen.Taken, [&](const Finding *F) {
    return all_of(F->Fix,
                  [&](const Edit &E) { return Written.contains(E.File); });
  });
  return Outcome;
}

Error exportFixes(ArrayRef<Finding> Findings, StringRef Path) {
  Contents Files;
  const std::vector<const Finding *> Conflicts = conflictingFixes(Findings);
  tooling::TranslationUnitDiagnostics All;
  for (const Finding &F : Findings) {
    tooling::Diagnostic &Entry = All.Diagnostics.emplace_back(
        F.Rule,
        F.Severity == Level::Error ? tooling::Diagnostic::Error
                                   : tooling::Diagnostic::Warning,
        /*BuildDirectory=*/"");
    Entry.Message = messageAt(F.At, shownMessage(F), Files);
    for (const Note &N : F.Notes)
      Entry.Notes.push_back(messageAt(N.At, N.Message, Files));
    if (is_contained(Conflicts, &F))
      continue;
    for (const Edit &E : editsOf(F))
      if (Error Failure = Entry.Message.Fix[E.File].add(
              {E.File, E.Offset, E.Length,
               withLineEndsOf(Files.of(E.File), E.Text)}))
        return Failure;
  }
  std::string Text;
  raw_string_ostream Out(Text);
  yaml::Output Yaml(Out);
  Yaml << All;
  return writeWhole(Path, Text);
}

} // namespace cudatidy
