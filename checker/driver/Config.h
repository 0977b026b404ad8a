// `.cuda-tidy`: clang-tidy's keys and look-up, and a few more keys. A mistake
// is an error.
#pragma once

#include "driver/OwnKeys.h"
#include "findings/Rule.h"

#include "clang-tidy/ClangTidyOptions.h"
#include "llvm/Support/Error.h"

#include <map>

namespace cudatidy {

struct Config : clang::tidy::ClangTidyOptions {
  OwnKeys Own;
  /// The parts of `Checks`, weakest first, each after where it was written.
  std::vector<std::pair<std::string, std::string>> ChecksByOrigin;

  /// Lets \p Stronger override or add to this.
  void merge(const Config &Stronger);
  /// As YAML that can be read back.
  [[nodiscard]] std::string asText() const;
  void noteChecksFrom(llvm::StringRef Origin);
  /// The file or option that turns on a rule which is on.
  [[nodiscard]] std::string whereEnabled(llvm::StringRef RuleName) const;
};

/// Reads one configuration by itself. \p File is its real path, or empty for
/// text from the command line.
llvm::Expected<Config> parseConfig(std::string Text, llvm::StringRef File,
                                   llvm::ArrayRef<const Rule *> Rules);

/// The configuration that the command line gives.
struct ConfigSources {
  std::optional<std::string> Text; ///< `--config`
  std::optional<std::string> File; ///< `--config-file`
  Config Overrides;                ///< `--checks` and the like.
};

/// Finds, checks and merges the configuration of each folder.
class ConfigFinder {
public:
  /// Fails on a mistake in \p Sources, and names it.
  static llvm::Expected<ConfigFinder>
  create(const ConfigSources &Sources, llvm::ArrayRef<const Rule *> Rules);

  /// What holds for the files of \p Folder, which is absolute. Every key that
  /// the driver reads has a value.
  llvm::Expected<Config> forFolder(llvm::StringRef Folder);

  /// The configuration files that have been read.
  [[nodiscard]] llvm::ArrayRef<std::string> files() const { return Files; }

private:
  explicit ConfigFinder(llvm::ArrayRef<const Rule *> Rules) : Rules(Rules) {}
  /// The defaults, under the files of \p Folder and those that it inherits.
  llvm::Expected<Config> fromFiles(llvm::StringRef Folder);

  llvm::ArrayRef<const Rule *> Rules;
  std::optional<Config> Given;
  Config Overrides;
  std::vector<std::string> Files;
  std::map<std::string, Config, std::less<>> Folders;
};

/// Those of \p Rules that \p Settings turns on.
std::vector<const Rule *> enabledRules(const Config &Settings,
                                       llvm::ArrayRef<const Rule *> Rules);

/// Says that no rule is called \p Name, and suggests one.
std::string unknownRule(llvm::StringRef Name,
                        llvm::ArrayRef<const Rule *> Rules);

/// Whether \p Text would overflow the stack of LLVM's YAML parser.
bool nestsTooDeeply(llvm::StringRef Text);

} // namespace cudatidy
