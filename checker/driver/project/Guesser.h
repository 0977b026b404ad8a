// Jobs for the files that no database lists, and for those around a file.
#pragma once

#include "driver/project/Database.h"
#include "driver/project/Plan.h"

namespace cudatidy {

/// Callers are looked for among this many units around each folder.
constexpr size_t MostNeighbours = 400;

/// Higher for the unit whose flags are the likelier to suit \p File.
std::pair<bool, size_t> closeness(llvm::StringRef Unit, llvm::StringRef File);

/// The closest to \p File of the \p Units that \p Suits accepts.
template <typename Jobs>
const Job *closest(const Jobs &Units, llvm::StringRef File,
                   llvm::function_ref<bool(const Job &)> Suits) {
  const Job *Best = nullptr;
  for (const Job &Work : Units)
    if ((!Best || closeness(Work.File, File) > closeness(Best->File, File)) &&
        Suits(Work))
      Best = &Work;
  return Best;
}

/// Likewise among the entries of \p Known, of which it decodes few.
const Job *closestEntry(const Database &Known, llvm::StringRef File,
                        llvm::function_ref<bool(const Job &)> Suits);

class Guesser {
public:
  Guesser(const Request &Asked, IncludeScanner &Scanner);

  /// A job for a file that has no entry: with the flags after `--`, with those
  /// of the closest CUDA entry, or with those that its includes need.
  const Job &jobFor(const std::string &File, const Database &Known);

  /// Jobs for the files closest to \p File: those of \p Known, or else those of
  /// the tree that are of a \p Wanted kind.
  Units neighboursOf(llvm::StringRef File, const Database &Known,
                     bool (*Wanted)(FileKind));

  /// Changes when a file comes or goes in the tree that holds \p File.
  std::string keyOfTree(llvm::StringRef File);
  /// Whether a guess rests on what build folders hold.
  [[nodiscard]] bool lookedInBuilds() const;

  [[nodiscard]] Inferred inferredFor(const Job &Work) const {
    return InferredFor.lookup(Work.Command.Filename);
  }

  /// Whether `-p` names a compile_flags.txt in place of a database.
  [[nodiscard]] bool hasNamedFlags() const { return NamedFlags.has_value(); }

private:
  clang::tooling::CompileCommand inferCommand(const std::string &File);
  FlagInference &treeOf(llvm::StringRef File);

  const Request &Asked;
  IncludeScanner &Scanner;
  std::optional<FixedFlags> NamedFlags;
  std::map<std::string, FlagInference> Trees; ///< By root.
  std::map<std::pair<std::string, const Database *>, Job> Guesses;
  llvm::StringMap<Inferred> InferredFor; ///< By file, as its command spells it.
};

} // namespace cudatidy
