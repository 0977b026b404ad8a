// The layers that hold no code of the project's, and so serve many files.
#pragma once

#include "frontend/Parse.h"
#include "frontend/preamble/HeaderIndex.h"
#include "frontend/preamble/Preamble.h"

namespace cudatidy {

/// Each as it stands between the angle brackets.
using HeaderNames = std::vector<std::string>;

/// The base, or system headers on top of it.
struct SystemLayer : Preamble {
  HeaderIndex Index;
  /// The project's `-D` and `-U` flags that it was made without.
  std::vector<std::string> LaterMacros;

  void attachTo(Session &S) const;
};

/// Gives one pass over one file its system layers. They are made without the
/// project's macros and include folders, so that files with different ones can
/// share them. Only a flag that turns out to bear on a header is put back.
class SystemHeaders {
public:
  /// \p Reads receives the paths at which a header would hide one of a layer's.
  SystemHeaders(const CacheFolder &Cache, const Compilation &C,
                const TargetArch *Device, Dependencies &Reads);

  /// Loads or builds the layer of those of \p Headers that parse; with none,
  /// the base. Null if the cache cannot supply it.
  std::shared_ptr<const SystemLayer> layerOf(HeaderNames Headers);

  /// The headers beyond the base that the file seems to include. Only the
  /// project's files are read, so a conditional may be guessed wrong.
  HeaderNames guess(const PassSetup &Setup);

  /// Those that at least two of the peers in \p Options seem to include, among
  /// the peers that have this file's base. The first to ask works it out.
  HeaderNames sharedBy(const ParseOptions &Options);

private:
  [[nodiscard]] bool keeps(llvm::StringRef Flag) const;
  [[nodiscard]] Compilation withoutProject(Compilation Whole) const;
  [[nodiscard]] std::vector<std::string>
  macrosLeftOut(const CommandLine &Line) const;
  std::shared_ptr<const SystemLayer>
  get(const std::shared_ptr<const SystemLayer> &Below,
      llvm::ArrayRef<std::string> Headers);
  bool keepFlagsThatBearOn(const SystemLayer &Layer);
  HeaderNames guess(const CommandLine &Line, const PassSetup &Setup);
  HeaderNames survey(const ParseOptions &Options);

  const CacheFolder &Cache;
  const Compilation &C;
  const TargetArch *Device;
  Dependencies &Reads;
  /// The macros and folders that have been put back.
  std::set<std::string, std::less<>> Kept;
  /// These two follow `Kept`.
  std::optional<PassSetup> Shared;
  std::shared_ptr<const SystemLayer> Base;
};

} // namespace cudatidy
