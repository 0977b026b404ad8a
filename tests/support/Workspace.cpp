#include "support/Workspace.h"

#include "driver/project/Database.h"
#include "support/Paths.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

#include <gtest/gtest.h>

using namespace llvm;

namespace cudatidy::test {

/// The findings in \p Out, or else its gaps.
static std::vector<Printed> printedIn(StringRef Out, bool Gaps) {
  const Regex Heading("^([^ ][^:]*):([0-9]+):[0-9]+: (error|warning|gap): (.*) "
                      "\\[([a-z-]+)(,.*)?\\]$");
  const Regex NoteLine("^[^ ][^:]*:[0-9]+:[0-9]+: note: (.*)$");
  std::vector<Printed> Found;
  for (const StringRef Line : split(Out, '\n')) {
    SmallVector<StringRef> Parts;
    if (Heading.match(Line, &Parts))
      Found.push_back({Parts[1].str(), unsigned(std::stoul(Parts[2].str())),
                       Parts[3].str(), Parts[4].str(), Parts[5].str()});
    else if (!Found.empty() && NoteLine.match(Line, &Parts))
      Found.back().Notes.push_back(Parts[1].str());
  }
  erase_if(Found, [&](const Printed &P) {
    return Gaps ? P.Level != "gap" : !P.Rule.starts_with("cuda-");
  });
  return Found;
}

std::vector<Printed> Outcome::findings() const {
  return printedIn(Out, /*Gaps=*/false);
}

std::vector<Printed> Outcome::gaps() const {
  return printedIn(Out, /*Gaps=*/true);
}

Strings Outcome::places() const {
  Strings Places;
  for (const Printed &F : findings())
    Places.push_back(F.File + ":" + std::to_string(F.Line));
  return Places;
}

bool Outcome::says(StringRef Text) const {
  return StringRef(Err).contains(Text);
}

std::ostream &operator<<(std::ostream &Stream, const Outcome &Ran) {
  return Stream << "exit " << Ran.Status << '\n' << Ran.Out << Ran.Err;
}

std::string readFile(const std::string &Path) {
  const auto Buffer = MemoryBuffer::getFile(Path);
  EXPECT_TRUE(Buffer) << "cannot read " << Path;
  return Buffer ? (*Buffer)->getBuffer().str() : "";
}

Workspace::Workspace() {
  SmallString<128> Made;
  if (sys::fs::createUniqueDirectory("cuda-tidy-test", Made))
    reportFatalUsageError("cannot make a temporary folder");
  Root = realPath(Made);
  // Keeps the search for a database from leaving the workspace.
  EXPECT_FALSE(sys::fs::create_directory(path(".git")));
}

Workspace::~Workspace() { EXPECT_FALSE(sys::fs::remove_directories(Root)); }

std::string Workspace::path(StringRef Relative) const {
  return Root + "/" + Relative.str();
}

void Workspace::write(StringRef Relative, StringRef Text) const {
  const std::string Path = path(Relative);
  ASSERT_FALSE(sys::fs::create_directories(sys::path::parent_path(Path)));
  std::error_code Failure;
  raw_fd_ostream File(Path, Failure);
  ASSERT_FALSE(Failure) << Path;
  File << Text;
}

std::string Workspace::read(StringRef Relative) const {
  return readFile(path(Relative));
}

Outcome Workspace::run(const Strings &Command, StringRef In) const {
  const std::string Folder = path(In);
  const std::string Out = path(".git/out"), Err = path(".git/err");
  write(".git/out", "");
  write(".git/err", "");
  // One cache for all tests, and not the user's.
  const std::string Cache = "XDG_CACHE_HOME=" + buildPath("test-cache");
  std::vector<StringRef> Words = {"env", "-C", Folder, Cache};
  append_range(Words, Command);
  const int Status =
      sys::ExecuteAndWait("/usr/bin/env", Words, std::nullopt,
                          {StringRef(), StringRef(Out), StringRef(Err)});
  return {Status, readFile(Out), readFile(Err)};
}

Outcome Workspace::tidy(Strings Arguments, StringRef In) const {
  Arguments.insert(Arguments.begin(), buildPath("bin/cuda-tidy"));
  return run(Arguments, In);
}

} // namespace cudatidy::test
