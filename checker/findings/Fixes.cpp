#include "findings/Fixes.h"

#include "findings/TextOutput.h"
#include "frontend/OutputFile.h"

#include "clang/Format/Format.h"
#include "clang/Tooling/DiagnosticsYaml.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"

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
                    const Checksums &Checked) {
  if (isReadOnly(Path))
    return createStringError("it is read-only");
  const Checksums Then(Checked.lower_bound({Path, 0}),
                       Checked.upper_bound({Path, UINT64_MAX}));
  if (Then != Checksums{{Path, xxh3_64bits(Content)}})
    return createStringError("it changed while it was being checked");
  return Error::success();
}

Error rewrite(const std::string &Path, StringRef Content,
              const std::set<Edit> &Edits, StringRef StyleName) {
  std::string Text;
  std::vector<tooling::Range> Changed;
  size_t Copied = 0;
  for (const Edit &E : Edits) {
    const std::string New = withLineEndsOf(Content, E.Text);
    Text += Content.slice(Copied, E.Offset);
    Changed.emplace_back(Text.size(), New.size());
    Text += New;
    Copied = E.Offset + E.Length;
  }
  Text += Content.substr(Copied);
  Expected<clang::format::FormatStyle> Style =
      clang::format::getStyle(StyleName, Path, /*FallbackStyle=*/"none");
  if (!Style)
    return Style.takeError();
  return writeWhole(Path, cantFail(tooling::applyAllReplacements(
                              Text, reformat(*Style, Text, Changed, Path))));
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

FixOutcome applyFixes(ArrayRef<Finding> Findings, const Checksums &Checked,
                      StringRef Style) {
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
          return Succeeds(E.File,
                          checkEditable(E.File, Files.of(E.File), Checked));
        }))
      Chosen.offer(F);

  std::set<std::string> Written;
  for (const auto &[Path, Edits] : Chosen.ByFile)
    if (Succeeds(Path, rewrite(Path, Files.of(Path), Edits, Style)))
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
